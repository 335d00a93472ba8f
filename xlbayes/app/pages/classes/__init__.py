"""Run a class."""

from xlbayes.app.pages.classes import marking, results, setting
from xlbayes.app.pages.classes.common import pages

__all__ = ["marking", "pages", "results", "setting"]
