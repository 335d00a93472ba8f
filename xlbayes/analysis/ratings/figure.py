"""The main figure of the ratings analysis."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.ratings.compute import RatingsResult
from xlbayes.analysis.results.curves_plot import MOST_CURVES, Condition, Curve, mean_curves
from xlbayes.analysis.results.estimates_plot import columns_of, rows_chart, spoken, with_level
from xlbayes.analysis.results.means_plot import main_means
from xlbayes.analysis.results.wording import named
from xlbayes.charts.detection import roc_chart, roc_curve
from xlbayes.workbook import style
from xlbayes.workbook.chart import Chart, Series, points
from xlbayes.workbook.dashboard import Dashboard


def main_chart(board: Dashboard, found: RatingsResult) -> Chart | None:
    """The participants' sensitivity; or else each group's curve, if they are few."""
    for name, chance in [("da", 0), ("auc_empirical", 0.5)]:
        if chart := main_means(board, found, name):
            return with_level(board, chart, chance, "Chance")
    if len(found.groups) <= len(style.SERIES):
        return _curves(board, found)
    return with_level(board, rows_chart(board, found, "da"), 0, "Chance")


def mean_curves_chart(board: Dashboard, found: RatingsResult) -> Chart | None:
    """The participants' observed curves and their mean, in few enough conditions to tell apart."""
    across = found.across_several
    if not across or len(across.conditions) > MOST_CURVES:
        return None
    conditions, area = [], across.measures.index("auc_empirical")
    for key, condition in across.conditions.items():
        if own := [
            _observed(each) for each in found.counts[condition.members] if each.any(1).all()
        ]:
            name = ", ".join(named(across.columns, key)) or "Mean"
            conditions.append(Condition(name, own, across.means[key][area]))
    if not conditions:
        return None
    series, said = mean_curves(board, conditions)
    return replace(
        roc_chart(board, series, "Mean ROC curves"),
        description=f"Hit rate against false-alarm rate at each rating.{said}",
    )


def _observed(counts: NDArray[np.int64]) -> Curve:
    """The shares of noise and of signal trials at or above each rating, and above them all."""
    above = np.column_stack([counts[:, ::-1].cumsum(axis=1)[:, ::-1], [0, 0]])
    noise, signal = above / above[:, :1]
    return noise, signal


def _curves(board: Dashboard, found: RatingsResult) -> Chart | None:
    series, names, areas = [], [], []
    fits = columns_of(found, "mu", "sigma", "auc_empirical")
    for at, (counts, (mu, sigma, area)) in enumerate(zip(found.counts, fits, strict=True)):
        if not counts.any(axis=1).all():
            continue
        name = ", ".join(named(found.groups.columns, found.groups.keys[at])) or "All rows"
        is_alone, colour = len(fits) == 1, style.SERIES[at]
        if np.isfinite(mu + sigma):
            series.append(Series(*roc_curve(board, mu, sigma), "Fitted" * is_alone, colour))
        noise, signal = (each[-2::-1][: max(len(each) - 2, 1)] for each in _observed(counts))
        table = board.table(name, len(noise))
        observed = table.column("False alarms", noise), table.column("Hits", signal)
        series.append(points(*observed, "Observed" if is_alone else name, colour, size=7))
        names.append(name)
        areas.append([area, np.nan, np.nan])
    if not series:
        return None
    return replace(
        roc_chart(board, series, "Observed and fitted ROC"),
        description="Hit rate against false-alarm rate at each rating, with any fitted curve. "
        + spoken(names, areas, "Areas under the points"),
    )
