"""ROC curves of several participants: each condition's mean, over a thin line for each person."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from xlbayes.analysis.results.estimates_plot import spoken
from xlbayes.analysis.results.means_plot import MOST_LINES
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.means import MeanSummary
from xlbayes.workbook import style
from xlbayes.workbook.chart import Series
from xlbayes.workbook.dashboard import Dashboard

Curve: TypeAlias = tuple[Floats, Floats]  # false-alarm and hit rates, from 1 down to 0

MOST_CURVES = 2 * len(style.SERIES)  # that colours and dashes tell apart
AVERAGED = (
    "Mean curves are averaged across the diagonal (Chen and Samuelson, 2014), so that the area "
    "under each is the participants' mean area."
)
_STEPS = 300


class Condition(NamedTuple):
    """The participants' curves in one condition, and the mean of their areas."""

    name: str
    curves: list[Curve]
    area: MeanSummary


def mean_curve(curves: list[Curve]) -> Curve:
    """Averaged along lines that cross the diagonal, so that its area is the mean of theirs."""
    sums = np.linspace(0, 2, _STEPS + 1)
    x = np.mean([np.interp(sums, (x + y)[::-1], x[::-1]) for x, y in curves], axis=0)
    return x, sums - x


def mean_curves(board: Dashboard, conditions: Sequence[Condition]) -> tuple[list[Series], str]:
    """The series, and a sentence on their areas. People are drawn if there is room."""
    thin: list[Series] = []
    bold: list[Series] = []
    lines = sum(len(each.curves) for each in conditions)
    for at, (name, curves, area) in enumerate(conditions):
        for curve in curves if lines <= MOST_LINES else ():
            own = line(board, at, "" if thin else "Each participant", curve)
            thin.append(replace(own, width=0.75, opacity=0.35 if lines <= 24 else 0.2))
        mean = line(board, at, f"{name} (AUC {area.mean:.2f})", mean_curve(curves))
        bold.append(replace(mean, width=2.5))
    names = [each.name for each in conditions]
    areas = [[area.mean, area.low, area.high] for *_, area in conditions]
    return [*thin, *bold], f" {spoken(names, areas, 'Mean areas')}" if names else ""


def line(board: Dashboard, at: int, name: str, curve: Curve) -> Series:
    """A curve in the colour and dashes of its place among the others."""
    table = board.table(name or "One participant", len(curve[0]))
    x, y = table.column("1 − specificity", curve[0]), table.column("Sensitivity", curve[1])
    lap, colour = divmod(at, len(style.SERIES))
    return Series(x, y, name, style.SERIES[colour], dashed=bool(lap))
