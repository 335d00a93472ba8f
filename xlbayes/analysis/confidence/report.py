"""The workbook of the confidence analysis."""

import numpy as np

from xlbayes.analysis.confidence.compute import ConfidenceResult
from xlbayes.analysis.confidence.figure import efficiency_chart
from xlbayes.analysis.ratings.one_group import OneGroup
from xlbayes.analysis.results.answer import whole_report
from xlbayes.charts.detection import diagonal
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import if_error
from xlbayes.workbook import style
from xlbayes.workbook.cell import Whole
from xlbayes.workbook.chart import Chart, Series, share
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book


def report(found: ConfidenceResult) -> Book:
    """The workbook of a confidence analysis."""
    view = OneGroup(found, "Confidence", "How confidence follows right and wrong answers")
    _type2_roc(view)
    pages = [view.results, _efficiency(found), view.board, view.counts]
    return whole_report(found, "Confidence and metacognition", pages)


def _efficiency(found: ConfidenceResult) -> Dashboard:
    board = Dashboard("Meta-d′ and d′", "A point for each group that could be fitted.")
    board.heading("How to read it")
    board.note(
        "On the dashed line, confidence uses all the evidence that the answers did: the M-ratio "
        "is 1. Below it, confidence tells right answers from wrong ones less well than it could.",
        lines=5,
    )
    board.show([efficiency_chart(board, found)], within=SQUARE)
    return board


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
