"""Whom the student of Be the Forecaster resembles: Bayes, a shortcut, or a common mistake."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from xlbayes.engine import bayes_post, sum_pros_cons, take_average, utility_loss, weighted_update
from xlbayes.engine.shortcuts import (
    EVIDENCE_WEIGHT,
    METHODS,
    PRIOR_WEIGHT,
    equal_priors,
    likelihood_alone,
    prior_alone,
)
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.sheet import (
    average,
    charted,
    first_of,
    is_number,
    join,
    rounded,
    smallest,
    total,
)
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import STAGE, Dashboard, Figure
from xlbayes.workbook.diagrams import header, spans
from xlbayes.workbook.page import Box


class Rival(NamedTuple):
    """A method that the student is compared with."""

    name: str  # of its cells
    label: str
    header: str
    rule: str
    estimate: Callable[[Num, Num, Num], Num]  # from a town's prior, if wet and if dry
    leaves_out: str


RIVALS = [
    Rival(
        "bayes",
        METHODS["posterior"],
        "Bayes",
        "The equation above",
        bayes_post,
        "Bayes' theorem leaves nothing out. It weighs how often it rains, how often the barometer "
        "falls before rain, and how often it falls before a dry day.",
    ),
    Rival(
        "average",
        METHODS["average"],
        "Average",
        "(prior + if wet) / 2",
        lambda prior, if_wet, _: take_average(prior, if_wet),
        "Taking the average leaves out the false alarms: how often the barometer falls before a "
        "dry day. The rarer they are, the more a fall tells you.",
    ),
    Rival(
        "weighted",
        METHODS["weighted"],
        "Weighted",
        f"{PRIOR_WEIGHT} × prior + {EVIDENCE_WEIGHT} × if wet",
        lambda prior, if_wet, _: weighted_update(prior, if_wet),
        "The weighted update leaves out the false alarms: how often the barometer falls before a "
        "dry day. It trusts a poor barometer as much as a good one.",
    ),
    Rival(
        "pros_cons",
        METHODS["pros_cons"],
        "Pros and cons",
        "Bayes, with + in place of ×",
        sum_pros_cons,
        "Summing uses all three numbers, but leaves out that they multiply. One very small chance "
        "can settle the matter, and a sum stays too near 50%.",
    ),
    Rival(
        "likelihood",
        "The likelihood alone",
        "Likelihood alone",
        "if wet",
        likelihood_alone,
        "The chance of a fall before rain is not the chance of rain after a fall. To swap them is "
        "the inverse fallacy. It leaves out the base rate, which is how often it rains at all, "
        "and the falls before dry days.",
    ),
    Rival(
        "prior_alone",
        "The prior alone",
        "Prior alone",
        "prior",
        prior_alone,
        "The prior alone leaves out the evidence. The barometer falls more often before wet days "
        "than before dry ones, so after a fall rain is more likely than usual.",
    ),
    Rival(
        "equal_priors",
        "Bayes with equal priors",
        "Equal priors",
        "if wet / (if wet + if dry)",
        equal_priors,
        "Equal priors weigh the barometer rightly, but leave out the base rate, which is how often "
        "it rains at all. Where rain is rare, even a good barometer gives many false alarms.",
    ),
]
_WIDTHS = [10, 9, 4, 5]  # of the comparison's columns
CLOSE = 0.1  # the largest mean gap that counts as a likeness


class Likeness(NamedTuple):
    """The method nearest to the student. Of two that are as near, it is the first in RIVALS."""

    place: Cell  # in RIVALS, from 1
    verdict: Num


def at_place(place: Cell, values: Sequence[Num]) -> Num:
    """One of a value for each of the RIVALS, or "" while there is no place."""
    return first_of(*((place == at, value) for at, value in enumerate(values, 1)), otherwise="")


def comparison(
    board: Dashboard,
    top: int,
    yours: Sequence[Cell],
    estimates: dict[str, list[Cell]],
    losses: Sequence[Cell],
    hidden: Cell,
) -> Likeness:
    """A table of each method's gap to the student and its loss, from row `top`."""
    label, rule, gap, loss = spans(STAGE, _WIDTHS)
    board.put(top, STAGE.column, "Whom do you resemble?", style.HEADING, across=sum(_WIDTHS[:2]))
    header(board, STAGE._replace(column=gap[0]), top, _WIDTHS[2:], ["Mean gap", "Utility lost"])
    table = board.table("Town by town")

    def each_town(title: str, values: Sequence[Num]) -> Whole:
        return table.stack(title, [IF(hidden == "", value, "") for value in values]).whole

    def show(row: int, place: tuple[int, int], value: Num, name: str, number: str) -> Cell:
        look = style.RESULT.showing(number)
        return board.result_at(row, place[0], value, look, place[1], name, hidden)

    gaps = []
    for row, method in enumerate(RIVALS, top + 1):
        theirs = estimates[method.name]
        board.put(row, label[0], method.label, across=label[1])
        board.put(row, rule[0], method.rule, replace(style.LEAD, shrink=True), across=rule[1])
        apart = [abs(a - b) for a, b in zip(yours, theirs, strict=True)]
        mean_gap = average(each_town(f"Gap: {method.header}", apart))
        gaps.append(show(row, gap, mean_gap, f"{method.name}_gap", style.PERCENT))
        lost = [utility_loss(*pair) for pair in zip(estimates["bayes"], theirs, strict=True)]
        in_all = 0 if method.name == "bayes" else total(each_town(f"Loss: {method.header}", lost))
        show(row, loss, in_all, f"{method.name}_loss", "0.00")
    row = top + 1 + len(RIVALS)
    board.put(row, label[0], "You", replace(style.LABEL, bold=True), across=label[1])
    your_loss = show(row, loss, total(Whole(*losses)), "your_loss", "0.00")

    least = smallest(Whole(*gaps))
    nearest = [(rounded(gap - least, 9) == 0, at) for at, gap in enumerate(gaps, 1)]
    first = IF(hidden == "", first_of(*nearest[:-1], otherwise=len(RIVALS)), "")
    place = board.long_step("nearest_place", first)
    chosen = board.long_step("nearest", at_place(place, [method.label for method in RIVALS]))
    resembles = board.result("The method nearest to you", chosen, "resembles", "General", hidden)
    verdict = join(
        IF(
            rounded(least, 9) <= CLOSE,
            "The method most like you: ",
            "No method is close to you. The nearest: ",
        ),
        *(resembles, ". Its estimates differ from yours by ", rounded(100 * least, 1)),
        " percentage points on average. ",
        IF(
            your_loss == 0,
            "You made the same forecast as Bayes in every town, and lost no utility.",
            join(
                *("You lost ", rounded(your_loss, 2), " in utility: of ten forecasts, you can "),
                "expect that many fewer to come true than Bayes can.",
            ),
        ),
    )
    return Likeness(place, verdict)


def leaves_out(board: Dashboard, place: Cell) -> Figure:
    """What the student's way of answering leaves out, in words."""
    words = board.long_step("left_out", at_place(place, [method.leaves_out for method in RIVALS]))

    def draw(box: Box) -> None:
        look = replace(style.VERDICT, vertical="top")
        cell = board.result_at(box.row, box.column + 1, words, look, name="leaves_out")
        cell.span = (box.rows, box.columns - 1)

    return draw


def chart(
    board: Dashboard, posteriors: Sequence[Cell], yours: Sequence[Cell], nearest: Sequence[Cell]
) -> Chart:
    """The student's estimates, and those of the nearest method, against the true posteriors."""
    diagonal = board.table("Bayes' line", 2).steps("Chance", 0, 1)
    table = board.table("The chart's points")
    shown = [IF(is_number(p), cell, "") for p, cell in zip(posteriors, yours, strict=True)]
    x, theirs, own = (
        table.stack(title, [charted(value) for value in values]).whole
        for title, values in [("Bayes", posteriors), ("Nearest", nearest), ("You", shown)]
    )
    return Chart(
        "Each estimate beside Bayes'",
        "Your ten estimates and those of the method nearest to you, against the posterior by "
        "Bayes' theorem. It is empty until all ten are typed.",
        Axis("Chance of rain by Bayes' theorem", 0, 1, 0.2, "0%"),
        Axis("Estimate", 0, 1, 0.2, "0%"),
        [
            Series(diagonal, diagonal, "Bayes", style.BEST, 1.5),
            points(x, theirs, "Nearest", style.ORANGE, "triangle", size=11),
            points(x, own, "You", style.CHOSEN, size=7),
        ],
    )
