"""The student estimates ten posteriors, and only then sees Bayes' and the other methods'."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from xlbayes.catalog import Domain
from xlbayes.engine import decision, utility_loss
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.sheet import first_of, how_many, if_error, index, is_number, join, rounded
from xlbayes.lessons.bayes.resemblance import RIVALS, Rival, at_place, chart, comparison, leaves_out
from xlbayes.lessons.bayes.towns import TOWNS, Town, drawn
from xlbayes.lessons.lesson import SEED, sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.dashboard import STAGE, Dashboard, Unless
from xlbayes.workbook.diagrams import header, spans

#: Each column of the table of towns: its width and its header.
_COLUMNS = {
    "town": (2, ""),
    "prior": (3, "Prior:\nwet\ndays"),
    "if_wet": (3, "If wet:\nchance\nof a fall"),
    "if_dry": (3, "If dry:\nchance\nof a fall"),
    "estimate": (3, "Type the\nchance\nof rain"),
    "yours": (2, "You"),
    "bayes": (3, "Bayes"),
    "loss": (3, "Your loss"),
    "nearest": (6, "The method\nnearest to you"),
}
_WIDTHS = [width for width, _ in _COLUMNS.values()]
_PLACES = dict(zip(_COLUMNS, spans(STAGE, _WIDTHS), strict=True))
_LEFT = 2  # the column where words begin
_HEADER_ROWS = 4
_ABOVE_TOWNS = STAGE.row + _HEADER_ROWS
_WORDS = 5  # the rows under the chart
_SHARE = style.DATUM.showing("0%")


@sheet(
    "Be the Forecaster",
    "Estimate ten probabilities yourself, then see whether you think like Bayes or a shortcut.",
    "Type your estimate for each of the ten towns. Go by feel: the point is to see how you think.",
    "P(wet | fell) = prior × if wet / (prior × if wet + (1 − prior) × if dry)",
)
def forecaster(board: Dashboard) -> None:
    board.heading("Inputs")
    seed = board.input(SEED)
    board.note("To replay, clear your estimates, then change the seed.", lines=1)
    board.gap()
    board.heading("Your task")
    task = (
        "You forecast the weather for ten towns. Each has a barometer, which falls more often "
        "before wet days than before dry ones. Today it fell in every town. How likely is rain "
        "tomorrow? For 70%, type 70, 70% or 0.7."
    )
    board.put(board.row, _LEFT, task, style.PROSE, across=3, down=5)
    board.row += 5

    towns = _towns(board, drawn(board, seed))
    yours, unread = _estimates(board)
    answered = board.result("Towns done, of 10", how_many(Whole(*yours)), "answered", style.WHOLE)
    # A single answer would teach the rest, so all stay hidden until the last estimate is in.
    hidden = board.advice("wait", [(answered < len(TOWNS), "?")])
    bayes, *others = RIVALS
    posteriors = _column(board, bayes.name, [bayes.estimate(*town) for town in towns], hidden)
    estimates = {bayes.name: posteriors, **_below(board, others, towns, hidden)}
    _name_forecasts(board, "bayes_says", posteriors, hidden)
    _name_forecasts(board, "you_say", yours, hidden)
    lost = [utility_loss(*pair) for pair in zip(posteriors, yours, strict=True)]
    losses = _column(board, "loss", lost, hidden, style.DATUM.showing("0.00"))
    top = _ABOVE_TOWNS + len(TOWNS) + 2
    place, verdict = comparison(board, top, yours, estimates, losses, hidden)
    by_town = zip(TOWNS, *estimates.values(), strict=True)
    chosen = [board.long_step(f"chosen_{town}", at_place(place, each)) for town, *each in by_town]
    nearest = _column(board, "nearest", chosen, hidden)

    board.gap()
    next_step = first_of(
        (unread > 0, join("Town ", unread, ": type a chance from 0 to 100, such as 70 for 70%.")),
        (hidden == "", verdict),
        otherwise=_question(board, towns, yours),
    )
    message = board.sentence(board.long_step("next_step", next_step), "message", lines=6)
    message.style = replace(style.VERDICT, vertical="top")
    board.gap()
    board.heading("What is at stake")
    board.note(
        "You forecast rain where your estimate is above 50%. A right forecast has a utility of 1, "
        "and a wrong one 0. Where you forecast as Bayes does, you lose nothing. Elsewhere your "
        "loss is the utility that Bayes can expect, less yours.",
        lines=4,
    )
    board.note(
        "These towns are chosen to tell the methods apart, so the shortcuts lose more here than "
        "they usually do.",
    )
    beside = STAGE._replace(
        column=STAGE.column + sum(_WIDTHS), columns=STAGE.columns - sum(_WIDTHS)
    )
    board.show(
        [chart(board, posteriors, yours, nearest)],
        [leaves_out(board, place)],
        heights=[STAGE.rows - _WORDS, _WORDS],
        within=beside,
    )


def _below(
    board: Dashboard, methods: Sequence[Rival], towns: Sequence[Town], hidden: Cell
) -> dict[str, list[Cell]]:
    """A table under the stage, with a row of estimates for each method."""
    top, widths = STAGE.row + STAGE.rows + 1, [10, *[3] * len(TOWNS)]
    label, *places = spans(STAGE, widths)
    header(board, STAGE, top, widths, ["Estimates, by town", *TOWNS])
    estimates = {}
    for row, method in enumerate(methods, top + 1):
        board.put(row, label[0], method.label, across=label[1])
        estimates[method.name] = [
            board.result_at(
                row, column, method.estimate(*town), _SHARE, across, f"{method.name}_{n}", hidden
            )
            for n, town, (column, across) in zip(TOWNS, towns, places, strict=True)
        ]
    return estimates


def _column(
    board: Dashboard,
    name: str,
    values: Sequence[Num],
    hidden: Cell | Unless = (),
    look: style.Style = _SHARE,
) -> list[Cell]:
    """A column of the table of towns. Its cells are named `name_1` and so on."""
    column, across = _PLACES[name]
    return [
        board.result_at(_ABOVE_TOWNS + town, column, value, look, across, f"{name}_{town}", hidden)
        for town, value in zip(TOWNS, values, strict=True)
    ]


def _towns(board: Dashboard, cases: Sequence[Town]) -> list[Town]:
    """The table's headers, and the cells that state each case."""
    for first, last, title in [
        ("town", "yours", "Ten towns where the barometer fell"),
        ("bayes", "nearest", "Shown after all ten"),
    ]:
        left = _PLACES[first][0]
        board.put(STAGE.row, left, title, style.HEADING, across=sum(_PLACES[last]) - left)
    for name, (column, across) in _PLACES.items():
        text = _COLUMNS[name][1]
        board.put(STAGE.row + 1, column, text, style.HEADER, across=across, down=_HEADER_ROWS)
    column, across = _PLACES["town"]
    for town in TOWNS:
        board.put(_ABOVE_TOWNS + town, column, town, _SHARE.showing("0"), across=across)
    given = [
        _column(board, name, values)
        for name, values in zip(Town._fields, zip(*cases, strict=True), strict=True)
    ]
    return [Town(*cells) for cells in zip(*given, strict=True)]


def _estimates(board: Dashboard) -> tuple[list[Cell], Cell]:
    """The estimates as probabilities, and the first town whose entry cannot be read, or 0."""
    column, across = _PLACES["estimate"]
    fields = [Field(f"estimate_{town}", domain=Domain(0, 100)) for town in TOWNS]
    typed = [
        board.entry(_ABOVE_TOWNS + town, column, field, across)
        for town, field in zip(TOWNS, fields, strict=True)
    ]
    numbers = board.table("Your entries").stack("Usable")
    usable = [
        numbers.add(IF(field.usable(cell), cell, ""))
        for field, cell in zip(fields, typed, strict=True)
    ]
    # Among entries such as 70, a 1 means 1%. Among 0.7 or 70%, it means certainty.
    in_percent = reduce(or_, (IF(is_number(each), each > 1, False) for each in usable))
    one = board.long_step("one_means", IF(in_percent, 0.01, 1))
    read = [
        IF(is_number(each), first_of((each > 1, each / 100), (each == 1, one), otherwise=each), "")
        for each in usable
    ]
    yours = _column(
        board,
        "yours",
        [board.long_step(f"read_{t}", r) for t, r in zip(TOWNS, read, strict=True)],
        look=style.RESULT.showing("0%"),
    )
    unread = [
        ((each == "") & if_error(cell != "", True), town)
        for town, cell, each in zip(TOWNS, typed, usable, strict=True)
    ]
    return yours, board.step(None, first_of(*unread, otherwise=0))


def _name_forecasts(board: Dashboard, name: str, chances: Sequence[Cell], hidden: Cell) -> None:
    """Steps that hold 1 for rain and 0 for none, for each town's loss to refer to."""
    for town, chance in zip(TOWNS, chances, strict=True):
        step = board.step(f"{name}_{town}", IF(hidden == "", decision(chance), ""))
        step.holds, step.unless = decision(chance), hidden


def _question(board: Dashboard, towns: Sequence[Town], yours: Sequence[Cell]) -> Num:
    """The first town still to do, in words."""
    blank = [(cell == "", town) for town, cell in zip(TOWNS, yours, strict=True)]
    town = board.long_step("next_town", first_of(*blank[:-1], otherwise=TOWNS[-1]))
    prior, if_wet, if_dry = (
        rounded(100 * index(Whole(*cells), town), 0) for cells in zip(*towns, strict=True)
    )
    return join(
        *("In town ", town, ", ", prior, "% of days are wet. The barometer falls before ", if_wet),
        *("% of the wet days, and before ", if_dry, "% of the dry days. It has just fallen. "),
        "What is the chance that tomorrow is wet?",
    )
