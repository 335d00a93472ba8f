"""Commands that analyse a user's own data."""

from xlbayes.cli.analyze import ratings, roc, trials
from xlbayes.cli.analyze.shared import analyze

__all__ = ["analyze", "ratings", "roc", "trials"]
