"""A sheet's cells as XML. openpyxl cannot store a formula's value, nor share a formula."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from html import escape
from io import BytesIO
from itertools import chain, count, product

from openpyxl.utils import get_column_letter

from xlbayes.workbook.cell import Cell, Value
from xlbayes.workbook.formulas import in_row, is_call, patterns
from xlbayes.workbook.page import LINE, Formulas, Page
from xlbayes.workbook.style import Style
from xlbayes.workbook.text import MARK, inline

#: For each row of a cell, by the cell's key: the numbers of the slots of its values and its types.
SlotNumbers = Mapping[str, tuple[range, range]]


_ByRow = Callable[[int], str]  # XML that is made only as its row is written, to save memory


class Rows:
    """The cells of one page, with a mark where each value belongs."""

    def __init__(
        self, page: Page, mode: Formulas, style_id: Callable[[Style], int], slots: SlotNumbers
    ) -> None:
        self._page, self._style_id, self._slots = page, style_id, slots
        self._grid: dict[int, dict[int, _ByRow]] = defaultdict(dict)
        self._shared = count()
        self.merged: list[str] = []
        formulas = {cell.key: pattern for cell, pattern in patterns(page, mode)}
        for cell in page.cells:
            self._add(cell, formulas.get(cell.key))

    def put_text(self, row: int, column: int, text: str) -> None:
        """Add a cell with no style."""
        self._grid[row][column] = partial(_element, column, inline(text))

    def within(self, sheet: bytes) -> bytes:
        """A sheet's XML, with these rows in place of its own."""
        head, tail = re.split(rb"(?s)<sheetData(?:/>|>.*</sheetData>)", sheet)
        if rows := self._grid:
            left, right = (end(map(end, rows.values())) for end in (min, max))
            used = _area(min(rows), left, max(rows), right)
            head = re.sub(rb'(?<=<dimension ref=")[^"]*', used.encode(), head)
        (xml := BytesIO()).writelines(
            chain([head, b"<sheetData>"], self._rows(), [b"</sheetData>", tail])
        )
        return xml.getvalue()

    def _rows(self) -> Iterator[bytes]:
        page = self._page
        heights = page.heights
        if not page.long:
            heights = {row: heights.get(row, LINE) for row in range(1, page.last_row + 1)}
        for row in sorted(self._grid.keys() | heights.keys()):
            height = f' ht="{heights[row] * 0.75:g}" customHeight="1"' if row in heights else ""
            cells = self._grid.get(row, {})
            xml = "".join([cells[column](row) for column in sorted(cells)])
            yield f'<row r="{row}"{height}>{xml}</row>'.encode()

    def _add(self, cell: Cell, pattern: str | None) -> None:
        is_array = pattern is not None and is_call(cell, pattern)
        look, (down, across) = cell.style, cell.span
        if is_array and down == 1 and across > 1:
            # Excel cannot merge an array. Text is not shrunk where it might be to one column.
            shrink = look.shrink and self._page.widths[cell.column] > 3 * LINE
            look = replace(look, align="centerContinuous", shrink=shrink)
            self._cover(cell, look)
        elif cell.span != (1, 1):
            self.merged.append(_block(cell.row, cell.column, cell.span))
            if look.edges:  # a border is drawn only where the covered cells have it too
                self._cover(cell, look)
        # cm marks an array formula as a dynamic one.
        attributes = f' s="{self._style_id(look)}"' + (' cm="1"' if is_array else "")
        letter, top, content = cell.letter, cell.row, self._content(cell, pattern, is_array)

        def xml(row: int) -> str:
            return f'<c r="{letter}{row}"{attributes}{content(row - top)}'

        for row in range(top, top + cell.rows):
            self._grid[row][cell.column] = xml

    def _cover(self, cell: Cell, look: Style) -> None:
        rest, (down, across) = f' s="{self._style_id(look)}"/>', cell.span
        rows, columns = range(cell.row, cell.row + down), range(cell.column, cell.column + across)
        for row, column in product(rows, columns):
            self._grid[row].setdefault(column, partial(_element, column, rest))

    def _content(self, cell: Cell, pattern: str | None, is_array: bool) -> _ByRow:
        """The rest of each `<c` element, by its row within the cell."""
        if (constants := cell.constants) is not None:
            return lambda at: _fixed(constants[at])
        formula = self._formula(cell, pattern, is_array) if pattern else lambda _: ""
        if cell.key not in self._slots:
            return lambda at: f">{formula(at)}</c>"
        values, kinds = self._slots[cell.key]
        start, end = ("", "") if cell.is_stored else ("<v>", "</v>")
        return lambda at: (
            f' t="{MARK}{kinds[at]}{MARK}">{formula(at)}{start}{MARK}{values[at]}{MARK}{end}</c>'
        )

    def _formula(self, cell: Cell, pattern: str, is_array: bool) -> _ByRow:
        pattern, top = escape(pattern, quote=False), cell.row
        if is_array:
            return lambda at: (
                f'<f t="array" ref="{_block(top + at, cell.column, cell.spill)}">'
                f"{in_row(pattern, top + at)}</f>"
            )
        if cell.rows == 1:
            return lambda _: f"<f>{in_row(pattern, top)}</f>"
        # Written once, as Excel saves a filled column.
        shared = f'<f t="shared" si="{next(self._shared)}"'
        area, others = _block(top, cell.column, (cell.rows, 1)), f"{shared}/>"
        return lambda at: others if at else f'{shared} ref="{area}">{in_row(pattern, top)}</f>'


def _element(column: int, rest: str, row: int) -> str:
    return f'<c r="{get_column_letter(column)}{row}"{rest}'


def _fixed(value: Value) -> str:
    if isinstance(value, str):
        return inline(value)
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    return f"><v>{value:.16g}</v></c>" if math.isfinite(value) else "/>"


def _block(row: int, column: int, size: tuple[int, int]) -> str:
    return _area(row, column, row + size[0] - 1, column + size[1] - 1)


def _area(top: int, left: int, bottom: int, right: int) -> str:
    first, last = f"{get_column_letter(left)}{top}", f"{get_column_letter(right)}{bottom}"
    return first if first == last else f"{first}:{last}"
