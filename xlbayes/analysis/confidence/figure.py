"""The main figure of the confidence analysis."""

from dataclasses import replace
from math import ceil, floor

import numpy as np

from xlbayes.analysis.confidence.compute import ConfidenceResult
from xlbayes.analysis.results.estimates_plot import columns_of, with_level
from xlbayes.analysis.results.means_plot import main_means
from xlbayes.analysis.results.wording import named
from xlbayes.charts.detection import diagonal
from xlbayes.errors import count
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Marker, points
from xlbayes.workbook.dashboard import Dashboard

_MARKERS: tuple[Marker, ...] = ("circle", "diamond", "square", "triangle")
#: One person's ratio can be huge where their d′ is near 0, and would leave no room for the rest.
_USUAL_RATIOS = -0.5, 2.5


def main_chart(board: Dashboard, found: ConfidenceResult) -> Chart | None:
    """The group's M-ratio or, failing that, type 2 AUC; or else each meta-d′ against its d′."""
    if chart := main_means(board, found, "m_ratio", _USUAL_RATIOS):
        return with_level(board, chart, 1, "Meta-d′ equals d′")
    if chart := main_means(board, found, "type2_auc"):
        return with_level(board, chart, 0.5, "Chance")
    has_fit = np.isfinite(columns_of(found, "meta_d")).any()
    return efficiency_chart(board, found) if has_fit else None


def efficiency_chart(board: Dashboard, found: ConfidenceResult) -> Chart:
    """A point for each group that could be fitted."""
    pairs = columns_of(found, "dprime", "meta_d")
    fitted = ~np.isnan(pairs).any(axis=1)
    low, high = floor(pairs[fitted].min(initial=0)), ceil(pairs[fitted].max(initial=1))
    series = [diagonal(board, "M-ratio of 1", low, high)]
    names = np.array(_conditions(found))
    for number, name in enumerate(dict.fromkeys(names[fitted].tolist())):
        dprime, meta_d = pairs[fitted & (names == name)].T
        table = board.table("Groups", len(dprime))
        x, y = table.column("d′", dprime), table.column("Meta-d′", meta_d)
        marker = _MARKERS[number % len(_MARKERS)]
        series.append(replace(points(x, y, name, style.SERIES[number], marker, 7), opacity=0.75))
    return Chart(
        "Meta-d′ against d′",
        f"Meta-d′ is below d′ in {(pairs[:, 1] < pairs[:, 0]).sum():,} of "
        f"{count(int(fitted.sum()), 'fit')}. Each is a point, beside the line of equality.",
        Axis("Sensitivity of the answers, d′", low, high),
        Axis("Sensitivity of confidence, meta-d′", low, high),
        series,
    )


def _conditions(found: ConfidenceResult) -> list[str]:
    """Each group's entry in the legend. Where there would be too many, all share one."""
    columns, start = found.groups.columns, 1 if found.request.participant else 0
    names = [", ".join(named(columns[start:], key[start:])) for key in found.groups.keys]
    if all(names) and len(set(names)) <= len(style.SERIES):
        return names
    return [f"Each {' × '.join(columns)}" if columns else "All rows"] * len(names)
