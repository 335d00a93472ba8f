"""Run a class."""

from xlbayes.app.pages.classes import deciding, marking, results, setting
from xlbayes.app.pages.classes.common import pages

__all__ = ["deciding", "marking", "pages", "results", "setting"]
