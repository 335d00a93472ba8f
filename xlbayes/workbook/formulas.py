"""The text of each formula on a page."""

import re
from collections.abc import Iterator
from functools import partial

from openpyxl.utils import quote_sheetname

from xlbayes.engine import CATALOGUE
from xlbayes.formula.expr import Expr, Ref
from xlbayes.formula.render import Renderer
from xlbayes.workbook.cell import Cell, Neighbour, Whole
from xlbayes.workbook.page import Formulas, Page

# A column is rendered once, with these standing for its own row and those either side.
_ROW = {-1: "\x01", 0: "\x02", 1: "\x03"}
#: By an expression's key, the cells that hold it. Each is listed under the table or advice whose
#: cells may refer to it, or under None if any cell may.
_Held = dict[str, dict[object, Cell]]


def formulas(page: Page, mode: Formulas) -> Iterator[tuple[Cell, list[str]]]:
    """Each cell that holds a formula, with the text for each of its rows."""
    for cell, pattern in patterns(page, mode):
        yield cell, ["=" + in_row(pattern, row) for row in range(cell.row, cell.row + cell.rows)]


def in_row(pattern: str, row: int) -> str:
    """A formula's text in one row, without its =."""
    return pattern.format(row - 1, row, row + 1)


def patterns(page: Page, mode: Formulas) -> Iterator[tuple[Cell, str]]:
    """Each cell that holds a formula, with what `in_row` makes its text from."""
    held: _Held = {}
    for cell in page.cells:
        if cell.is_stored or cell.is_spilled or not isinstance(cell.content, Expr):
            continue
        render = Renderer(partial(_reference, cell, held), cell.by_name and mode != "native")
        text = render(cell.content).replace("{", "{{").replace("}", "}}")
        for offset, mark in _ROW.items():
            text = text.replace(mark, f"{{{offset + 1}}}")
        yield cell, text
        if cell.holds is not None:
            table = cell.table if cell.rows > 1 else None
            held.setdefault(cell.holds.key, {}).setdefault(table or _advice(cell), cell)


def is_call(cell: Cell, text: str) -> bool:
    """Whether a cell's formula calls an xlbayes function by its name."""
    return cell.by_name and not CATALOGUE.keys().isdisjoint(re.findall(r"(\w+)\(", text))


def _advice(cell: Cell) -> str | None:
    return None if cell.unless is None else cell.unless.key


def _reference(source: Cell, held: _Held, expr: Expr) -> str | None:
    """How `source` refers to this part of its formula; None if it must be written out."""
    target = expr
    if holders := held.get(expr.key):
        scopes = None, source.table, _advice(source)
        target = next((holders[scope] for scope in scopes if scope in holders), expr)
    if not isinstance(target, Ref):
        return None
    match target:
        case Whole():
            return _sheet(source, target.cells[0]) + target.address
        case Neighbour():
            return target.cell.letter + _ROW[target.offset]
        case Cell() if target.rows > 1:
            assert target.table is source.table, "a column is read row by row in its own table only"
            return target.letter + _ROW[0]
        case Cell():
            name = target.name if target.sheet == source.sheet else None
            return name or f"{_sheet(source, target)}${target.letter}${target.row}"
    return None


def _sheet(source: Cell, target: Cell) -> str:
    return "" if target.sheet == source.sheet else quote_sheetname(target.sheet) + "!"
