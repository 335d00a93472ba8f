"""The main figure of the roc analysis: sensitivity against 1 − specificity."""

from collections.abc import Sequence

import numpy as np

from xlbayes.analysis.results.curves_plot import MOST_CURVES, Condition, line, mean_curves
from xlbayes.analysis.results.estimates_plot import rows_chart, spoken, with_level
from xlbayes.analysis.results.means_plot import main_means
from xlbayes.analysis.results.wording import named
from xlbayes.analysis.roc.compute import RocResult, curve
from xlbayes.analysis.roc.cutoffs import BEFOREHAND, YOUDEN
from xlbayes.charts.detection import diagonal
from xlbayes.workbook import style
from xlbayes.workbook.chart import Chart, Marker, Series, points, share
from xlbayes.workbook.dashboard import Dashboard

#: By how a cut-off was chosen. The smaller are drawn later, so that none hides another.
_MARKS: dict[str, tuple[str, str, Marker, int]] = {
    BEFOREHAND: ("Chosen beforehand", style.ORANGE, "diamond", 13),
    "specificity": ("At the specificity", style.SKY, "triangle", 10),
    YOUDEN: ("Best cut-off", style.CHOSEN, "circle", 5),
}


def main_chart(board: Dashboard, found: RocResult) -> Chart | None:
    """The curves, or the participants' mean curves; or the areas, where curves are too many."""
    groups = found.groups
    if not any(sample.areas for sample in found.samples):
        return None
    if has_mean_curves(found):
        return _mean_curves(board, found)
    if len(groups) == 1 or len(found.table) - 1 <= MOST_CURVES:
        board.groups = [groups.name(0)] if groups.columns and len(groups) == 1 else []
        return curves_chart(board, found, range(len(groups)))
    chart = main_means(board, found, "auc")
    chart = chart or rows_chart(board, found, "auc", apart=len(found.scores) > 1)
    return with_level(board, chart, 0.5, "Chance")


def has_mean_curves(found: RocResult) -> bool:
    """Whether there are participants, in few enough conditions to tell apart."""
    across = found.across_several
    return bool(across and len(across.conditions) <= MOST_CURVES)


def curves_chart(board: Dashboard, found: RocResult, groups: Sequence[int]) -> Chart:
    """Each score's curve in these groups, with its cut-offs."""
    series: list[Series] = []
    names, areas = [], []
    for at in groups:
        sample = found.samples[at]
        for score, area in sample.areas.items():
            name = named(found.groups.columns, sample.key) if len(groups) > 1 else []
            names.append(", ".join([*name, score] if len(found.scores) > 1 else name) or score)
            areas.append([area.auc, area.auc_low, area.auc_high])
            drawn = curve(sample.labels, sample.scores[score], sample.counts)
            series.append(line(board, len(series), f"{names[-1]} (AUC {area.auc:.2f})", drawn))
    keys = {found.samples[at].key for at in groups}
    for kind, (title, shade, marker, size) in _MARKS.items():
        if marked := [c for c in found.rules if c.key in keys and c.chosen.startswith(kind)]:
            table = board.table(title, len(marked))
            hits, rejections = np.transpose([each.measures.estimate[:2] for each in marked])
            x, y = table.column("x", 1 - rejections), table.column("y", hits)
            series.append(points(x, y, title, shade, marker, size))
    said = f" {spoken(names, areas, 'Areas')}" if names else ""
    return _chart(board, "ROC curves", said, series)


def _mean_curves(board: Dashboard, found: RocResult) -> Chart:
    across, scores = found.across, list(found.scores)
    assert across
    conditions = []
    for key, condition in across.conditions.items():
        score, samples = key[-1], [found.samples[row // len(scores)] for row in condition.members]
        if own := [curve(s.labels, s.scores[score], s.counts) for s in samples if score in s.areas]:
            parts = named(across.columns[:-1], key)
            name = ", ".join([*parts, score] if len(scores) > 1 else parts) or score
            conditions.append(Condition(name, own, across.means[key][0]))
    series, said = mean_curves(board, conditions)
    return _chart(board, "Mean ROC curves", said, series)


def _chart(board: Dashboard, title: str, said: str, series: list[Series]) -> Chart:
    return Chart(
        title,
        f"Sensitivity against 1 − specificity, beside the diagonal of chance.{said}",
        share("1 − specificity"),
        share("Sensitivity"),
        [diagonal(board, "Chance"), *series],
    )
