"""The answer from confidence ratings."""

from xlbayes.analysis.ratings.compute import RatingsResult
from xlbayes.analysis.results import headline as shared
from xlbayes.analysis.results.findings import Measure, column
from xlbayes.analysis.results.rounding import ALPHA

_DA, _SIGMA = Measure("da", "dₐ"), Measure("sigma", "the SD ratio σ")
_AREA = Measure("auc_empirical", "the empirical AUC", 3)


def headline(result: RatingsResult) -> str:
    """It gives dₐ, or else the area, which needs no fit."""
    if shared.is_estimated(result, _DA):
        parts = [*shared.finding(result, _DA), shared.aside(result, _SIGMA)]
    else:
        why = "dₐ is not given, since the model could not be fitted"
        if result.across_several:
            why = "The model is not summarised, since it fails for too many sessions like these"
        parts = [[f"{why}."], *shared.finding(result, _AREA)]
    backwards = (mu < 0 for mu in column(result.table, "mu"))
    rejected = (p < ALPHA for p in column(result.table, "p_fit"))
    return shared.written(
        result,
        *parts,
        shared.pooled(result),
        shared.caution(result, backwards, "dₐ is below 0, so the scale may be reversed"),
        [*shared.caution(result, rejected, "the model fits poorly (p < .05)"), ""],
    )
