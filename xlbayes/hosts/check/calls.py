"""The calls that are checked: the lesson `functions`, and the cases that its examples lack."""

from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from xlbayes.catalog import cells
from xlbayes.engine import CATALOGUE
from xlbayes.formula.expr import IF, Apply, Call, Expr, lift
from xlbayes.lessons.functions import LESSON
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Value, Whole
from xlbayes.workbook.page import Page
from xlbayes.workbook.values import CellValues

_NAME, _RESULT = 2, 3  # columns
_BLANK, _OMITTED = "", None


class _Array(list[float]):
    """Numbers that reach the function as an array made in the formula, and not as a range."""


#: What else must survive the trip to Python and back. A list is a range.
_CASES: dict[str, tuple[str, list[Any]]] = {
    "a refusal": ("BAYES_POST", [20, 0.7]),
    "a refusal within a range": ("BAYES_POST", [[0.2, 20], 0.7]),
    "an array": ("SDT_HIT", [_Array([1, 2]), 0.5]),
    "an omitted argument": ("WEIGHTED_UPDATE", [0.2, 0.7, _OMITTED, 0.25]),
    "a blank argument": ("SDT_HIT", [_BLANK, 0.5]),
    "a blank within a range": ("MEAN_SUMMARY", [[1.2, _BLANK, 1.4, 2.3]]),
    "text for a number": ("SDT_HIT", ["one", 0.5]),
    "labels in any alphabet": ("SDT_COUNTS", [["a", "b"], ["y", "n"], "a", "y", ["É", "σ Ж"]]),
}


class Example(NamedTuple):
    """One call, and what it should give."""

    name: str
    stored: list[tuple[Cell, Value]]  # for each cell of its result
    #: Its result with one more row and column, and how many cells there should hold something.
    around: Whole
    filled: int


def calls_page(answers: Expr) -> tuple[Page, list[Example]]:
    """A sheet whose calls are made only while the add-in `answers`, so that none is cached."""
    page = LESSON.sheets[0].make("addin")
    page.name = "Calls"
    for cell in page.cells:
        cell.sheet = page.name
    title, lead, *_ = page.cells
    title.content, lead.content = page.name, "Change nothing here, or the results will differ."
    values = CellValues([{}])
    stored = {
        (cell.row, cell.column): values(cell).item()
        for cell in page.cells
        if cell.by_name or cell.is_spilled
    }
    names = {cell.key: _function(cell) for cell in page.cells if cell.by_name}
    page.gap()
    page.paragraph("Other kinds of argument and result", style.HEADING)
    for about, (function, args) in _CASES.items():
        name = f"{function} ({about})"
        first, results = _case(page, name, function, args)
        names[first.key] = name
        stored |= results

    at = {(c.row + down, c.column): c for c in page.cells for down in range(c.rows)}
    examples = []
    for first in (cell for cell in page.cells if cell.by_name):
        rows, columns = first.spill
        result = [(at[each], stored[each]) for each in _places(first, rows, columns)]
        near = [at[each] for each in _places(first, rows + 1, columns + 1) if each in at]
        corner = Cell(page.name, first.row + rows, first.column + columns, "", style.WORKING)
        filled = sum(cell.constants != [_BLANK] for cell in near)
        examples.append(Example(names[first.key], result, Whole(first, corner), filled))
    for cell in page.cells:
        if cell.by_name:
            cell.content = IF(answers, cell.content, "")
        elif cell.is_spilled:
            cell.content = lift("")
    return page, examples


def _function(cell: Cell) -> str:
    call = cell.content
    assert isinstance(call, Call | Apply)
    return call.name if isinstance(call, Call) else call.op.spelling


def _places(first: Cell, rows: int, columns: int) -> list[tuple[int, int]]:
    down, across = range(first.row, first.row + rows), range(first.column, first.column + columns)
    return list(product(down, across))


def _case(
    page: Page, name: str, function: str, args: list[Any]
) -> tuple[Cell, dict[tuple[int, int], Value]]:
    """Place arguments, and the call under them. Gives its first cell, and its values by place."""
    page.put(page.row, _NAME, name, replace(style.LABEL, bold=True))
    given = [_argument(page, column, arg) for column, arg in enumerate(args, _RESULT)]
    top = page.row + max(len(arg) if isinstance(arg, list) else 1 for arg in args)
    result = cells.call(
        CATALOGUE[function], [[[v] for v in arg] if isinstance(arg, list) else arg for arg in args]
    )
    rows = result if isinstance(result, list) else [[result]]
    first = page.put(top, _RESULT, Call(function, given, lift("")), style.RESULT)
    first.by_name, first.spill = True, (len(rows), len(rows[0]))
    places = _places(first, *first.spill)
    for place in places[1:]:
        page.put(*place, lift(""), style.RESULT).is_spilled = True
    page.row = top + len(rows) + 1
    return first, dict(zip(places, (value for row in rows for value in row), strict=True))


def _argument(page: Page, column: int, arg: Any) -> Expr | None:
    if arg is _OMITTED:
        return None
    cell = page.put(page.row, column, arg, style.INPUT)
    if isinstance(arg, _Array):
        return lift(abs(Whole(cell)))
    return Whole(cell) if isinstance(arg, list) else cell
