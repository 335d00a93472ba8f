"""The main figure of the trials analysis."""

from dataclasses import replace

import numpy as np

from xlbayes.analysis.results.estimates_plot import columns_of, rows_chart, spoken, with_level
from xlbayes.analysis.results.means_plot import main_means
from xlbayes.analysis.trials.compute import TrialsResult
from xlbayes.analysis.trials.forced import ForcedChoiceResult
from xlbayes.charts.detection import mark, roc_chart, roc_curve
from xlbayes.engine.forced_choice import protocol
from xlbayes.engine.measures import separation
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import Dashboard


def main_chart(board: Dashboard, found: TrialsResult | ForcedChoiceResult) -> Chart | None:
    """d′, or the share of right answers, beside chance."""
    if isinstance(found, ForcedChoiceResult):
        return _shares(board, found)
    if len(found.groups) == 1 and np.isfinite(columns_of(found, "dprime")).all():
        return _one_group(board, found)
    chart = main_means(board, found, "dprime") or rows_chart(board, found, "dprime")
    return with_level(board, chart, 0, "Chance")


def _one_group(board: Dashboard, found: TrialsResult) -> Chart:
    names = "fa_rate", "hit_rate", "dprime", "dprime_low", "dprime_high"
    ((fa_rate, hit_rate, dprime, *ends),) = columns_of(found, *names)
    scale, said = separation(found.task), spoken(["d′"], [[dprime, *ends]])
    series = [Series(*roc_curve(board, dprime * scale), "Curve of this d′", style.BLUE)]
    series += [
        Series(*roc_curve(board, end * scale), "" if at else "Its 95% CI", style.SKY, 1)
        for at, end in enumerate(filter(np.isfinite, ends))
    ]
    series.append(mark(board, "Observed", fa_rate, hit_rate, style.CHOSEN))
    return replace(
        roc_chart(board, series, "Hits and false alarms"),
        description=f"A hit rate of {hit_rate:.2f} at a false-alarm rate of {fa_rate:.2f}, on the "
        f"ROC curve of equal sensitivity. {said}",
    )


def _shares(board: Dashboard, found: ForcedChoiceResult) -> Chart | None:
    """The panel's mean share of right answers, or else each group's."""
    title, axis = "Share of right answers", Axis("Right answers", 0, 1, 0.2, "0%")
    if chart := main_means(board, found, "share_right") or rows_chart(board, found, "share_right"):
        chart = replace(chart, title=title, y=axis)
    model = protocol(found.panel.task)
    if (similar := found.panel.similar) is not None:
        name = f"If {100 * similar:g}% can tell"
        chart = with_level(board, chart, model.share(similar), name, style.RED)
    return with_level(board, chart, model.chance, "Chance")
