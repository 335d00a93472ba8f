"""The workings of Be the Observer: its readings, and the outcome of each answer.

Until the last answer is in, no cell holds which readings were signals, or anything that follows
from it: the truth is drawn afresh inside each formula that needs it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xlbayes.engine.readings import drawn_reading, yes_pays_more
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.pseudorandom import uniform
from xlbayes.formula.sheet import (
    first_of,
    how_many,
    index,
    lower_case,
    rounded,
    smallest,
    trimmed,
)
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.dashboard import Dashboard

TRIALS = 40
_HIDDEN = "?"
#: Each outcome, and the name of its count.
OUTCOMES = {
    "hit": "hits",
    "miss": "misses",
    "false alarm": "false_alarms",
    "correct rejection": "correct_rejections",
}


class Judge(NamedTuple):
    """The columns of one observer's trials."""

    name: str  # which begins the names of their results
    outcome: Cell
    payoff: Cell


class Game(NamedTuple):
    """The columns of the trials, and how far the student has got."""

    reading: Cell
    said_yes: Cell  # 1, 0, or "" until it is answered
    judges: tuple[Judge, Judge]  # the student, and the ideal observer
    answered: Cell
    next_trial: Cell
    pending: Cell  # what shows in place of each result


def _said_yes(response: Cell) -> Num:
    word = lower_case(trimmed(response))
    return first_of(
        ((word == "yes") | (word == "y"), 1), ((word == "no") | (word == "n"), 0), otherwise=""
    )


def play(
    board: Dashboard,
    responses: Sequence[Cell],
    seed: Cell,
    dprime: Cell,
    prior: Cell,
    payoffs: Sequence[Cell],
) -> Game:
    """Draw the readings, and score the responses to them once all are in."""
    table = board.table("The trials", TRIALS)
    trial = table.steps("Trial", 1, TRIALS)
    truth = uniform(seed, trial) < prior
    exact = drawn_reading(dprime, truth, uniform(seed, trial, stream=1))
    reading = table.column("Reading", rounded(exact, 2))

    answers = table.stack("As answered", [_said_yes(each) for each in responses]).whole
    said_yes = table.column("You said yes", index(answers, trial))
    waiting = table.column("Still to answer", IF(said_yes == "", trial, TRIALS + 1))
    answered = board.step("answered", how_many(answers))
    next_trial = board.step("next_trial", smallest(Whole(waiting)))
    pending = board.advice("pending", [(answered < TRIALS, _HIDDEN)])

    def revealed(title: str, value: Num) -> Cell:
        return table.column(title, IF(pending == "", value, ""))

    is_signal = revealed("Was a signal", IF(truth, 1, 0))
    ideal = revealed("Ideal said yes", IF(yes_pays_more(reading, dprime, prior, *payoffs), 1, 0))

    def judge(name: str, yes: Cell) -> Judge:
        def by_outcome(hit: Num, miss: Num, false_alarm: Num, rejection: Num) -> Num:
            return IF(is_signal == 1, IF(yes == 1, hit, miss), IF(yes == 1, false_alarm, rejection))

        return Judge(
            name,
            revealed(f"{name.capitalize()} outcome", by_outcome(*OUTCOMES)),
            revealed(f"{name.capitalize()} payoff", by_outcome(*payoffs)),
        )

    judges = judge("your", said_yes), judge("ideal", ideal)
    return Game(reading, said_yes, judges, answered, next_trial, pending)
