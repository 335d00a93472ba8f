"""Workbooks that carry a true value for every formula and chart.

openpyxl writes the file once. Its XML is then cut at each place where a value belongs, so that a
copy with other inputs costs only the arithmetic, the joining and the zipping.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from xml.sax.saxutils import escape

import msgspec
import numpy as np
from lxml import etree

from xlbayes.errors import NA, NUM, VALUE
from xlbayes.formula.expr import Apply, Expr
from xlbayes.workbook import package
from xlbayes.workbook.cell import Cell, Field, Value
from xlbayes.workbook.chart import Chart, Data
from xlbayes.workbook.chart_writer import address, whole
from xlbayes.workbook.controls import add_scroll_bars
from xlbayes.workbook.page import Book, Page
from xlbayes.workbook.values import CellValues, Copy

_SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_CHART = "http://schemas.openxmlformats.org/drawingml/2006/chart"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_MARK = "\ufdd0"  # package.clean keeps it out of users' text
# A type's slot takes in the whole attribute: some programs read an empty cell with t="n" as 0.
_SLOT = re.compile(f'(?: t=")?{_MARK}([0-9]+){_MARK}"?'.encode())
_ERROR = b"#N/A", b' t="e"'
AT_ONCE = 50  # copies computed together


class CompiledWorkbook:
    """A workbook laid out once, which `fill` turns into a file for any values of its fields."""

    def __init__(self, book: Book) -> None:
        charts = [chart for page in book.pages for chart, _ in page.charts]
        charted = {
            cell.key for chart in charts for data in _data(chart) for cell in whole(data).cells
        }
        self._cells = [
            cell
            for page in book.pages
            for cell in page.cells
            if isinstance(cell.content, Expr | Field) or cell.key in charted
        ]
        # Slot i is the i-th value of those cells, and slot i + size its type.
        *starts, self._size = accumulate((cell.rows for cell in self._cells), initial=0)
        self._start = {cell.key: start for cell, start in zip(self._cells, starts, strict=True)}

        parts = package.parts(book)
        # A scroll bar's position must be written with no decimal point.
        self._whole = {bar.start.key for page in book.pages for bar in page.scroll_bars}
        for number, page in enumerate(book.pages, 1):
            if page.scroll_bars:
                add_scroll_bars(parts, number, page, lambda cell: _slot(self._start[cell.key]))
        trees: dict[str, etree._Element] = {}

        def tree(name: str) -> etree._Element:
            return trees.setdefault(name, etree.fromstring(parts[name]))

        for number, page in enumerate(book.pages, 1):
            self._open_cells(tree(f"xl/worksheets/sheet{number}.xml"), page)
        for number, page in enumerate((page for page in book.pages if page.charts), 1):
            _describe(tree(f"xl/drawings/drawing{number}.xml"), page)
        for number, chart in enumerate(charts, 1):
            self._open_chart(tree(f"xl/charts/chart{number}.xml"), chart)
        parts |= {name: etree.tostring(root, encoding="utf-8") for name, root in trees.items()}
        self._pieces = {name: _SLOT.split(xml) for name, xml in parts.items()}
        self._slots = {name: list(map(int, pieces[1::2])) for name, pieces in self._pieces.items()}

    def fill(self, copy: Copy) -> bytes:
        return next(self.fill_all([copy]))

    def fill_all(self, copies: Sequence[Copy]) -> Iterator[bytes]:
        for first in range(0, len(copies), AT_ONCE):
            for fillings in self._fillings(copies[first : first + AT_ONCE]):
                yield package.zipped(self._joined(fillings))

    def _fillings(self, copies: Sequence[Copy]) -> Iterator[list[bytes]]:
        """For each copy, what goes into each slot."""
        evaluate = CellValues(copies)
        numbers = np.zeros((len(copies), self._size))
        others, columns = [], []
        for cell in self._cells:
            values, start = evaluate(cell), self._start[cell.key]
            if cell.is_stored and cell.rows > 1 and values.dtype == float:
                columns.append((start, values + 0.0))
            elif (
                values.dtype == object
                or cell.is_stored
                or _is_logical(cell)
                or cell.key in self._whole
            ):
                others.append(
                    (cell, start, np.broadcast_to(values, (len(copies), cell.rows)).tolist())
                )
            else:
                numbers[:, start : start + cell.rows] = values
        for index, row in enumerate(numbers + 0.0):
            fillings = msgspec.json.encode(row.tolist())[1:-1].split(b",") + [b""] * self._size
            for slot in np.flatnonzero(np.isnan(row)).tolist():
                fillings[slot], fillings[slot + self._size] = _ERROR
            for start, values in columns:
                listed = msgspec.json.encode(values[index].tolist())[1:-1]
                written = b"<v>%b</v>" % listed.replace(b",", b"</v>,<v>")
                fillings[start : start + values.shape[1]] = written.replace(b".0<", b"<").split(
                    b","
                )
            for cell, start, rows in others:
                for slot, value in enumerate(rows[index], start):
                    fillings[slot], fillings[slot + self._size] = _stored(cell, value)
            yield fillings

    def _joined(self, fillings: list[bytes]) -> Iterator[tuple[str, bytes]]:
        for name, pieces in self._pieces.items():
            filled = pieces.copy()
            filled[1::2] = [fillings[slot] for slot in self._slots[name]]
            yield name, b"".join(filled)

    def _open_cells(self, sheet: etree._Element, page: Page) -> None:
        slots = {
            f"{cell.letter}{cell.row + offset}": self._start[cell.key] + offset
            for cell in page.cells
            if isinstance(cell.content, Expr | Field)
            for offset in range(cell.rows)
        }
        for element in sheet.iter(f"{_SHEET}c"):
            if (slot := slots.get(element.get("r", ""))) is not None:
                element.set("t", _slot(slot + self._size))
                (element[-1] if len(element) else element).text = _slot(slot)  # <v>, or a field

    def _open_chart(self, root: etree._Element, chart: Chart) -> None:
        sources = {address(data): whole(data) for data in _data(chart)}
        for kind in ("num", "str"):
            for ref in root.iter(f"{{{_CHART}}}{kind}Ref"):
                cells = sources[ref[0].text or ""].cells
                slots = [self._start[cell.key] + row for cell in cells for row in range(cell.rows)]
                body = "".join(f'<pt idx="{i}"><v>{_slot(s)}</v></pt>' for i, s in enumerate(slots))
                count = f'<ptCount val="{len(slots)}"/>'
                ref.append(
                    etree.fromstring(f'<{kind}Cache xmlns="{_CHART}">{count}{body}</{kind}Cache>')
                )
        for element, series in zip(root.iter(f"{{{_CHART}}}ser"), chart.series, strict=True):
            if series.opacity < 1:  # which openpyxl cannot write
                colour = next(element.iter(f"{{{_DRAWING}}}srgbClr"))
                etree.SubElement(
                    colour, f"{{{_DRAWING}}}alpha", val=str(round(series.opacity * 1e5))
                )


def _slot(index: int) -> str:
    return f"{_MARK}{index}{_MARK}"


def _data(chart: Chart) -> Iterator[Data]:
    for series in chart.series:
        yield from (data for data in (series.x, series.y, series.name) if not isinstance(data, str))


def _is_logical(cell: Cell) -> bool:
    return isinstance(cell.content, Apply) and cell.content.op.logical


def _stored(cell: Cell, value: Value) -> tuple[bytes, bytes]:
    """A value as XML, and its type."""
    given = cell.is_stored
    if isinstance(value, str):
        text = escape(package.clean(value)).encode()
        if cell.is_spilled and value in (NA, NUM, VALUE):
            return text, b' t="e"'
        if not given:
            return text, b' t="str"'
        return (
            (b'<is><t xml:space="preserve">%b</t></is>' % text, b' t="inlineStr"')
            if text
            else (b"", b"")
        )
    if value != value:
        return _ERROR
    if _is_logical(cell):
        return b"%d" % value, b' t="b"'
    number = msgspec.json.encode(float(value) + 0.0).removesuffix(b".0")
    return b"<v>%b</v>" % number if given else number, b""


def _describe(drawing: etree._Element, page: Page) -> None:
    for element, (chart, _) in zip(drawing.iter("{*}cNvPr"), page.charts, strict=True):
        element.set("name", package.clean(chart.title))
        element.set("descr", package.clean(chart.description))
