from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from xlbayes.engine.bayes import from_odds, likelihood_ratio, updated_odds
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted, how_many, if_error, is_number, join, product
from xlbayes.lessons.bayes.inputs import CANNOT_OCCUR, EVENT, HUNDREDTHS, PRIOR, chance_of, no
from xlbayes.lessons.bayes.ratios import INFINITE, RATIO, no_odds, no_ratio, prior_odds
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Value, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, share
from xlbayes.workbook.dashboard import STAGE, Dashboard, Unless
from xlbayes.workbook.diagrams import spans
from xlbayes.workbook.page import Box

PIECES = 20
_WIDTHS = [1, 7, 7, 7, 4, 3, 4]
_TYPED = 3  # the columns that a likelihood keeps beside its slider
_NUMBER, _SEEN, _IF_TRUE, _IF_FALSE, _RATIO, _ODDS, _POSTERIOR = spans(STAGE, _WIDTHS)
_HEADER = STAGE.row + 1  # two rows tall
_EXAMPLES: dict[int, tuple[Value, Value, Value]] = {
    1: ("A first warning", 0.7, 0.3),
    2: ("A second warning", 0.6, 0.2),
    3: ("Some good news", 0.2, 0.5),
}


class _Piece(NamedTuple):
    unused: Num
    ratio: Cell
    odds: Cell
    posterior: Cell


@sheet(
    "Evidence",
    "Up to 20 pieces of evidence, each multiplying the odds by its likelihood ratio.",
    "Add evidence in the yellow rows. Then change its order: the path changes, but does the end?",
    "posterior odds = prior odds × LR₁ × LR₂ × …,   where LR = P(E | H) / P(E | not H)",
)
def evidence(board: Dashboard) -> None:
    board.heading("Inputs")
    event = board.input(EVENT)
    prior = board.input(PRIOR, join("Prior P(", event, ")"))
    board.gap()
    board.heading("All the evidence together")
    start = prior_odds(board, prior)

    _headings(board, event)
    pieces = []
    so_far: Num = start
    for number in range(1, PIECES + 1):
        before = board.step(f"odds_before_{number}", so_far)
        pieces.append(piece := _piece(board, number, before))
        so_far = np.where(piece.unused, before, piece.odds)

    ratio = _combined(board, [piece.ratio for piece in pieces])
    odds = board.result(
        "Posterior odds",
        updated_odds(start, ratio),
        "posterior_odds",
        RATIO.number,
        no_odds(start, ratio),
    )
    board.result(
        chance_of(event, "all the evidence"),
        from_odds(odds),
        "posterior",
        unless=_no_posterior(odds),
    )
    board.gap()
    board.note(
        "H is the event, and E a piece of evidence. Odds are p / (1 − p), and a probability is "
        "odds / (1 + odds). A likelihood ratio (LR) above 1 speaks for the event, one below 1 "
        "against it, and a ratio of 1 changes nothing.",
        lines=4,
    )
    board.note(
        "Each posterior is the prior for the next piece. That is right only if the pieces are "
        "independent once the truth is known: two reports of one rumour count as one.",
        lines=4,
    )
    grid = sum(_WIDTHS)
    beside = Box(STAGE.row, STAGE.column + grid, PIECES + 3, STAGE.columns - grid)
    board.show([_path(board, prior, pieces)], within=beside)


def _headings(board: Dashboard, event: Cell) -> None:
    title = "Each piece of evidence, and how likely it is"
    board.put(STAGE.row, STAGE.column, title, style.HEADING, across=sum(_WIDTHS))
    texts = ["", "What was seen", join("If ", event), join("If ", no(event))]
    texts += ["Its ratio, LR", "Odds after it", "Posterior"]
    for (column, across), text in zip(spans(STAGE, _WIDTHS), texts, strict=True):
        board.put(_HEADER, column, text, style.HEADER, across=across, down=2)


def _piece(board: Dashboard, number: int, before: Cell) -> _Piece:
    """One row of the grid, given the odds that the rows above it leave."""
    row = _HEADER + 1 + number
    seen, if_true, if_false = _EXAMPLES.get(number, ("", "", ""))

    def likelihood(name: str, default: Value, which: str, column: int, across: int) -> Cell:
        label = f"Piece {number}: its likelihood if {which}"
        field = Field(
            f"{name}_{number}", default, label, PROBABILITY, optional=True, slider=HUNDREDTHS
        )
        slider = Box(row, column + _TYPED, 1, across - _TYPED)
        return board.input_at(row, column, field, across, slider)

    def working(name: str, value: Num, unless: Unless, column: int, across: int) -> Cell:
        # A space, because empty advice would mean that there is a number to show.
        advice = board.advice(f"no_{name}_{number}", [(unused, " "), *unless])
        look = replace(style.DATUM, number=RATIO.number)
        return board.result_at(row, column, value, look, across, f"{name}_{number}", advice)

    board.put(row, _NUMBER[0], number, style.WORKING)
    name = Field(f"seen_{number}", seen, f"Piece {number}: what was seen", optional=True)
    board.input_at(row, _SEEN[0], name, _SEEN[1])
    pair = (
        likelihood("p_if_true", if_true, "true", *_IF_TRUE),
        likelihood("p_if_false", if_false, "false", *_IF_FALSE),
    )
    unused = pair[0] == ""
    board.require(
        if_error(np.where(unused, pair[1] == "", pair[1] != ""), True),
        f"Piece {number} needs both likelihoods, or neither.",
    )
    ratio = working("ratio", likelihood_ratio(*pair), no_ratio(*pair), *_RATIO)
    # Odds lose nothing, where a posterior that has rounded to 1 could never come back.
    odds = working("odds", updated_odds(before, ratio), no_odds(before, ratio), *_ODDS)
    instead = board.advice(f"no_posterior_{number}", _no_posterior(odds))
    chance = np.where(is_number(odds), from_odds(odds), instead)
    column, across = _POSTERIOR
    posterior = board.result_at(row, column, chance, style.RESULT, across, f"posterior_{number}")
    return _Piece(unused, ratio, odds, posterior)


def _no_posterior(odds: Cell) -> Unless:
    return [(odds == INFINITE, 1), (odds == CANNOT_OCCUR, CANNOT_OCCUR)]


def _combined(board: Dashboard, ratios: list[Cell]) -> Cell:
    """The row of all the likelihood ratios multiplied."""

    def some_are(value: Value) -> Num:
        return reduce(or_, (ratio == value for ratio in ratios))

    column = Whole(*ratios)
    unless = [
        (some_are(CANNOT_OCCUR) | (some_are(INFINITE) & some_are(0)), CANNOT_OCCUR),
        (some_are(INFINITE), INFINITE),
        (how_many(column) == 0, 1),
        (if_error(product(column) > 1e308, True), INFINITE),
    ]
    return board.result(
        "× every likelihood ratio", product(column), "likelihood_ratio", RATIO.number, unless
    )


def _path(board: Dashboard, prior: Cell, pieces: list[_Piece]) -> Chart:
    """An unused row repeats the point before it, so the axis ends with the evidence."""
    table = board.table("The running posterior", PIECES + 1)
    across, up = table.stack("Piece"), table.stack("Posterior")
    x, y = across.add(0), up.add(prior)
    for number, piece in enumerate(pieces, 1):
        x = across.add(np.where(piece.unused, x, number))
        y = up.add(np.where(piece.unused, y, charted(piece.posterior)))
    return Chart(
        "The running posterior",
        "The probability of the event before the evidence, and after each piece.",
        Axis("Piece of evidence (0 is the prior)", 0, step=2),
        share("Probability of the event"),
        [Series(across.whole, up.whole, colour=style.BLUE, marker="circle", size=7)],
    )
