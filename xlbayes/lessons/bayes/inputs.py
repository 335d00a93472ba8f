"""Inputs that mean the same on several sheets."""

from typing import NamedTuple

from xlbayes.engine.quantities import PROBABILITY
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import join
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.dashboard import Dashboard, Unless

EVENT = Field("event", "recession", "The event")
HUNDREDTHS = (0, 1, 0.01)  # the slider of a probability
PRIOR = Field("prior", 0.2, "The prior", PROBABILITY, slider=HUNDREDTHS)
CANNOT_OCCUR = "cannot occur"


class Situation(NamedTuple):
    """An event, a piece of evidence, and their three probabilities."""

    event: Cell
    evidence: Cell
    prior: Cell
    p_if_true: Cell
    p_if_false: Cell

    @property
    def numbers(self) -> tuple[Cell, Cell, Cell]:
        return self.prior, self.p_if_true, self.p_if_false


def no(name: Cell) -> Num:
    """The words for its absence."""
    return join("no ", name)


def chance_of(what: Num, given: Num) -> Num:
    """The label P(what | given)."""
    return join("P(", what, " | ", given, ")")


def situation_inputs(board: Dashboard) -> Situation:
    """Place the five inputs."""
    board.heading("Inputs")
    event, evidence = board.input(EVENT), board.input(Field("evidence", "forecast", "The evidence"))
    if_true = Field(
        "p_if_true", 0.7, "The likelihood if the event is true", PROBABILITY, slider=HUNDREDTHS
    )
    if_false = Field(
        "p_if_false", 0.05, "The likelihood if it is false", PROBABILITY, slider=HUNDREDTHS
    )
    return Situation(
        event,
        evidence,
        board.input(PRIOR, join("Prior P(", event, ")")),
        board.input(if_true, chance_of(evidence, event)),
        board.input(if_false, chance_of(evidence, no(event))),
    )


def cannot_occur(prior: Num, p_if_true: Num, p_if_false: Num) -> Num:
    """Whether the evidence has no chance at all."""
    return ((prior == 0) | (p_if_true == 0)) & ((prior == 1) | (p_if_false == 0))


def impossible(prior: Num, p_if_true: Num, p_if_false: Num) -> Unless:
    """What to show in place of a posterior that is undefined."""
    return [(cannot_occur(prior, p_if_true, p_if_false), CANNOT_OCCUR)]
