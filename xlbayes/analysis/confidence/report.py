"""The workbook of the confidence analysis."""

from dataclasses import replace
from math import ceil, floor

import numpy as np

from xlbayes.analysis.confidence.compute import ConfidenceResult
from xlbayes.analysis.ratings.one_group import OneGroup
from xlbayes.analysis.results.report import finish
from xlbayes.charts.detection import diagonal
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import if_error
from xlbayes.workbook import style
from xlbayes.workbook.cell import Whole
from xlbayes.workbook.chart import Axis, Chart, Marker, Series, points, share
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book

_MARKERS: tuple[Marker, ...] = ("circle", "diamond", "square", "triangle")


def report(found: ConfidenceResult) -> Book:
    """The workbook of a confidence analysis."""
    view = OneGroup(found, "Confidence", "How confidence follows right and wrong answers")
    _type2_roc(view)
    pages = [view.results, _efficiency(found), view.board, view.counts]
    return finish(found, "Confidence and metacognition", pages)


def _efficiency(found: ConfidenceResult) -> Dashboard:
    board = Dashboard("Meta-d′ and d′", "A point for each group that could be fitted.")
    board.heading("How to read it")
    board.note(
        "On the dashed line, confidence uses all the evidence that the answers did: the M-ratio "
        "is 1. Below it, confidence tells right answers from wrong ones less well than it could.",
        lines=5,
    )
    at = found.table[0].index("dprime"), found.table[0].index("meta_d")
    pairs = np.array([[row[each] for each in at] for row in found.table[1:]], float)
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
    chart = Chart(
        "Meta-d′ against d′",
        "A point for each group, beside the line on which meta-d′ equals d′.",
        Axis("Sensitivity of the answers, d′", low, high),
        Axis("Sensitivity of confidence, meta-d′", low, high),
        series,
    )
    board.show([chart], within=SQUARE)
    return board


def _conditions(found: ConfidenceResult) -> list[str]:
    """Each group's entry in the legend. Where there would be too many, all share one."""
    columns, start = found.groups.columns, 1 if found.request.participant else 0
    names = [
        ", ".join(map("{}: {}".format, columns[start:], key[start:])) for key in found.groups.keys
    ]
    if all(names) and len(set(names)) <= len(style.SERIES):
        return names
    return [f"Each {' × '.join(columns)}" if columns else "All rows"] * len(names)


def _type2_roc(view: OneGroup) -> None:
    board = view.board
    board.heading("Its fit")
    view.result("Sensitivity d′", "dprime")
    view.result("Meta-d′", "meta_d")
    view.result("M-ratio", "m_ratio")
    view.result("Type 2 AUC", "type2_auc")
    view.trials_and_note()
    board.note("The Counts sheet numbers the groups.")

    levels = len(view.noise) // 2
    table = board.table("Type 2 ROC", levels + 1)

    def shares(kind: str, noes: list[Num], yeses: list[Num]) -> Whole:
        """Of these answers, the share at or above each level of confidence, from the surest."""
        answers = (noes[level] + yeses[-1 - level] for level in range(levels))
        sums = table.stack(f"{kind} answers, from the surest").running_totals(answers)
        return table.stack(f"{kind} share", [if_error(n / sums[-1], np.nan) for n in sums]).whole

    wrong, right = (
        shares("Wrong", view.signal, view.noise),
        shares("Right", view.noise, view.signal),
    )
    chart = Chart(
        "Type 2 ROC",
        "The shares of right and of wrong answers at or above each level of confidence.",
        share("Wrong answers at least this sure"),
        share("Right answers at least this sure"),
        [
            diagonal(board, "Chance"),
            Series(wrong, right, "Observed", style.BLUE, marker="circle", size=7),
        ],
    )
    board.show([chart], within=SQUARE)
