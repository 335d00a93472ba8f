"""The answer from probability forecasts."""

from math import isnan

from xlbayes.analysis.forecasts.compute import ForecastsResult
from xlbayes.analysis.results import headline as shared
from xlbayes.analysis.results.findings import Measure, column, records
from xlbayes.analysis.results.rounding import percent
from xlbayes.analysis.results.wording import Wordings, short

_BRIER = Measure("brier", "the Brier score", 3, is_error=True)
_SKILL = Measure("skill", "the skill against the base rate")


def headline(result: ForecastsResult) -> str:
    """It gives the Brier score."""
    tests = [] if result.across_several else records(result.comparisons)
    within = " within each group" * (len(result.groups) > 1)
    backwards = (area < 0.5 for area in column(result.table, "auc"))
    return shared.written(
        result,
        *shared.finding(result, _BRIER, tests, f"after Holm's adjustment{within}"),
        shared.aside(result, _SKILL),
        _likelihoods(result),
        _dependence(result),
        shared.caution(result, backwards, "events had the lower forecasts (AUC under 0.5)"),
        sample="",
    )


def _likelihoods(result: ForecastsResult) -> Wordings:
    """The two likelihoods that update a prior, if the results have only one row."""
    if_true, if_false = (column(result.table, name) for name in ("p_if_true", "p_if_false"))
    if if_true[1:] or isnan(if_true[0] + if_false[0]):
        return []
    return [
        f"A forecast of {result.threshold:g} or more came before {percent(if_true[0])} of events "
        f"and {percent(if_false[0])} of other cases.",
        "",
    ]


def _dependence(result: ForecastsResult) -> Wordings:
    """What the intervals allow for."""
    cases, _, unit, tested, _ = result.dependence
    if not tested:
        return shared.pooled(result)
    if not shared.has_interval(result, _BRIER):
        return []
    if cases.units is None:
        return ["Cases were taken as independent.", ""]
    kind = "a time series" if cases.in_series else "clusters"
    return [f"Intervals allow for {kind} ({short(unit, 3)})."]
