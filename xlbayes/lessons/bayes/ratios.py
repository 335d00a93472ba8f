"""Odds and likelihood ratios on a sheet, which says in words where one is no number."""

from dataclasses import replace

from xlbayes.engine.bayes import likelihood_ratio, to_odds, updated_odds
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import is_number
from xlbayes.lessons.bayes.inputs import CANNOT_OCCUR
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell
from xlbayes.workbook.dashboard import Dashboard, Unless

INFINITE = "infinite"
RATIO = replace(style.RESULT, number="[>=1000]0.0E+00;[>=0.001]0.000;0.0E+00")


def prior_odds(board: Dashboard, prior: Cell) -> Cell:
    """Place the row of the prior odds."""
    return board.result(
        "Prior odds", to_odds(prior), "prior_odds", RATIO.number, [(prior == 1, INFINITE)]
    )


def no_ratio(p_if_true: Num, p_if_false: Num) -> Unless:
    """What to show in place of a likelihood ratio."""
    return [
        ((p_if_true == 0) & (p_if_false == 0), CANNOT_OCCUR),
        (~is_number(likelihood_ratio(p_if_true, p_if_false)), INFINITE),
    ]


def no_odds(before: Cell, ratio: Cell) -> Unless:
    """What to show in place of updated odds. Either cell may hold words itself."""
    infinite = (before == INFINITE) | (ratio == INFINITE)
    contradiction = infinite & ((before == 0) | (ratio == 0))
    return [
        ((before == CANNOT_OCCUR) | (ratio == CANNOT_OCCUR) | contradiction, CANNOT_OCCUR),
        (infinite | ~is_number(updated_odds(before, ratio)), INFINITE),
    ]
