"""Run a class. Importing a module adds its pages to the blueprint."""

from xlbayes.app.pages.classes import deciding, handout, overview, results
from xlbayes.app.pages.classes.common import pages

__all__ = ["deciding", "handout", "overview", "pages", "results"]
