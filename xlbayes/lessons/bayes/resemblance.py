"""Whom the student of Be the Forecaster resembles: Bayes, or one of the shortcuts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from xlbayes.engine import utility_loss
from xlbayes.engine.shortcuts import EVIDENCE_WEIGHT, METHODS, PRIOR_WEIGHT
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
from xlbayes.workbook.chart import Axis, Chart, Marker, Series, points
from xlbayes.workbook.dashboard import STAGE, Dashboard
from xlbayes.workbook.diagrams import header, spans


class Rival(NamedTuple):
    """A method that the student is compared with."""

    name: str  # of its cells
    label: str
    header: str
    rule: str


RIVALS = [
    Rival("bayes", METHODS["posterior"], "Bayes", "The equation above"),
    Rival("average", METHODS["average"], "Average", "(prior + if wet) / 2"),
    Rival(
        "weighted",
        METHODS["weighted"],
        "Weighted",
        f"{PRIOR_WEIGHT} × prior + {EVIDENCE_WEIGHT} × if wet",
    ),
    Rival("pros_cons", METHODS["pros_cons"], "Pros and cons", "Bayes, with + in place of ×"),
]
_SHORTCUT_MARKS: list[tuple[str, Marker]] = [
    (style.ORANGE, "square"),
    (style.SKY, "triangle"),
    (style.GREEN, "diamond"),
]
_CLOSE = 0.1  # the largest mean gap that counts as a likeness


def comparison(
    board: Dashboard,
    top: int,
    yours: Sequence[Cell],
    estimates: dict[str, list[Cell]],
    losses: Sequence[Cell],
    hidden: Cell,
) -> Num:
    """Each method's gap to the student and its loss, from row `top`. Returns them in words."""
    widths = [10, 10, 6, 4]
    label, rule, gap, loss = spans(STAGE, widths)
    board.put(top, STAGE.column, "Whom do you resemble?", style.HEADING, across=sum(widths))
    header(board, STAGE, top + 1, widths, ["", "", "Mean gap to you", "Utility lost"])
    table = board.table("Town by town")

    def each_town(title: str, values: Sequence[Num]) -> Whole:
        return table.stack(title, [IF(hidden == "", value, "") for value in values]).whole

    def show(row: int, place: tuple[int, int], value: Num, name: str, number: str) -> Cell:
        look = style.RESULT.showing(number)
        return board.result_at(row, place[0], value, look, place[1], name, hidden)

    gaps = []
    for row, method in enumerate(RIVALS, top + 2):
        theirs = estimates[method.name]
        board.put(row, label[0], method.label, across=label[1])
        board.put(row, rule[0], method.rule, replace(style.LEAD, shrink=True), across=rule[1])
        apart = [abs(a - b) for a, b in zip(yours, theirs, strict=True)]
        mean_gap = average(each_town(f"Gap: {method.header}", apart))
        gaps.append(show(row, gap, mean_gap, f"{method.name}_gap", style.PERCENT))
        lost = [utility_loss(*pair) for pair in zip(estimates["bayes"], theirs, strict=True)]
        in_all = 0 if method.name == "bayes" else total(each_town(f"Loss: {method.header}", lost))
        show(row, loss, in_all, f"{method.name}_loss", "0.00")
    row = top + 2 + len(RIVALS)
    board.put(row, label[0], "You", replace(style.LABEL, bold=True), across=label[1])
    your_loss = show(row, loss, total(Whole(*losses)), "your_loss", "0.00")

    least = smallest(Whole(*gaps))
    nearest = [
        (rounded(gap - least, 9) == 0, method.label)
        for gap, method in zip(gaps, RIVALS, strict=True)
    ]
    chosen = IF(hidden == "", first_of(*nearest[:-1], otherwise=nearest[-1][1]), "")
    board.put(row + 2, label[0], "The method nearest to you", across=label[1])
    place = rule[0], sum(widths[1:])
    resembles = show(row + 2, place, board.long_step("nearest", chosen), "resembles", "General")
    return join(
        IF(
            rounded(least, 9) <= _CLOSE,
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


def chart(board: Dashboard, yours: Sequence[Cell], estimates: dict[str, list[Cell]]) -> Chart:
    """Everyone's estimates against the true posteriors."""
    diagonal = board.table("Bayes' line", 2).steps("Chance", 0, 1)
    table = board.table("The chart's points")
    x, *shortcuts = (
        table.stack(method.header, [charted(cell) for cell in estimates[method.name]]).whole
        for method in RIVALS
    )
    shown = [
        charted(IF(is_number(posterior), cell, ""))
        for posterior, cell in zip(estimates["bayes"], yours, strict=True)
    ]
    return Chart(
        "Each estimate beside Bayes'",
        "Your ten estimates and each shortcut's, against the posterior by Bayes' theorem. It is "
        "empty until all ten are typed.",
        Axis("Chance of rain by Bayes' theorem", 0, 1, 0.2, "0%"),
        Axis("Estimate", 0, 1, 0.2, "0%"),
        [
            Series(diagonal, diagonal, "Bayes", style.BEST, 1.5),
            *(
                points(x, y, method.header, *mark, size=7)
                for method, y, mark in zip(RIVALS[1:], shortcuts, _SHORTCUT_MARKS, strict=True)
            ),
            points(x, table.stack("You", shown).whole, "You", style.CHOSEN),
        ],
    )
