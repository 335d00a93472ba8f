"""A workbook's XML, with a mark at each place where a value belongs."""

import re
from collections.abc import Iterator
from html import unescape
from io import BytesIO
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from xlbayes.errors import NA
from xlbayes.numerals import in_full
from xlbayes.workbook import package
from xlbayes.workbook.cell import Cell, Value
from xlbayes.workbook.chart import Chart, Data
from xlbayes.workbook.chart_writer import address, whole
from xlbayes.workbook.controls import add_scroll_bars
from xlbayes.workbook.page import Book, Page
from xlbayes.workbook.text import MARK, as_xml, clean

_CHART = "http://schemas.openxmlformats.org/drawingml/2006/chart"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_STRETCH = re.compile(rb"(?s).{1,200000}[^<]*")  # XML is cut this much at a time, to save memory.
_SOURCE = re.compile("<(num|str)Ref><f>(.*?)</f>")


class Part(NamedTuple):
    """A part of the file as a pattern for %, and the slot that fills each of its places."""

    pattern: bytes
    slots: NDArray[np.intp]


class Slots:
    """The cells that need values, and each part of the file cut at their slots."""

    def __init__(self, book: Book) -> None:
        charts = [chart for page in book.pages for chart, _ in page.charts]
        self.cells = [cell for page in book.pages for cell in page.cells if cell.constants is None]
        # Slot i is the i-th value of those cells, and slot i + size its type.
        *starts, self.size = accumulate((cell.rows for cell in self.cells), initial=0)
        self.start = {cell.key: start for cell, start in zip(self.cells, starts, strict=True)}

        parts = package.parts(book, {cell.key: self._numbers(cell) for cell in self.cells})
        for number, page in enumerate(book.pages, 1):
            if page.scroll_bars:
                add_scroll_bars(parts, number, page, lambda cell: _slot(self.start[cell.key]))
        for number, page in enumerate((page for page in book.pages if page.charts), 1):
            name = f"xl/drawings/drawing{number}.xml"
            parts[name] = _with_alt_texts(parts[name], page)
        for number, chart in enumerate(charts, 1):
            name = f"xl/charts/chart{number}.xml"
            parts[name] = self._with_points(_with_opacity(parts[name], chart), chart)
        self.parts = {name: _cut(parts.pop(name)) for name in list(parts)}

    def _numbers(self, cell: Cell) -> tuple[range, range]:
        """The slots of a cell's values, and of their types."""
        value = self.start[cell.key]
        kind = value + self.size
        return range(value, value + cell.rows), range(kind, kind + cell.rows)

    def _with_points(self, xml: bytes, chart: Chart) -> bytes:
        sources = {address(data): whole(data) for data in _data(chart)}

        def cached(source: re.Match[str]) -> str:
            kind, cells = source[1], sources[unescape(source[2])].cells
            points = [point for cell in cells for point in self._points(cell)]
            body = "".join(f'<pt idx="{i}"><v>{point}</v></pt>' for i, point in enumerate(points))
            return f'{source[0]}<{kind}Cache><ptCount val="{len(points)}"/>{body}</{kind}Cache>'

        return _SOURCE.sub(cached, xml.decode()).encode()

    def _points(self, cell: Cell) -> Iterator[str]:
        if (constants := cell.constants) is not None:
            return map(_point, constants)
        return map(_slot, self._numbers(cell)[0])


def _point(value: Value) -> str:
    if isinstance(value, str):
        return as_xml(value)
    return in_full(float(value) + 0.0) if value == value else NA


def _with_opacity(xml: bytes, chart: Chart) -> bytes:
    root = etree.fromstring(xml)
    for element, series in zip(root.iter(f"{{{_CHART}}}ser"), chart.series, strict=True):
        if series.opacity < 1:  # which openpyxl cannot write
            colour = next(element.iter(f"{{{_DRAWING}}}srgbClr"))
            etree.SubElement(colour, f"{{{_DRAWING}}}alpha", val=str(round(series.opacity * 1e5)))
    return etree.tostring(root, encoding="utf-8")


def _cut(xml: bytes) -> Part:
    """Marked XML, as a pattern and its slots."""
    pattern, slots, mark = BytesIO(), [np.empty(0, np.intp)], MARK.encode()
    for stretch in _STRETCH.finditer(xml):
        # A type's slot takes in the whole attribute: some programs read a blank with t="n" as 0.
        marked = stretch[0].replace(b' t="' + mark, mark).replace(mark + b'"', mark)
        pieces = marked.replace(b"%", b"%%").split(mark)
        pattern.write(b"%b".join(pieces[::2]))
        slots.append(np.fromiter(map(int, pieces[1::2]), np.intp))
    return Part(pattern.getvalue(), np.concatenate(slots))


def _slot(index: int) -> str:
    return f"{MARK}{index}{MARK}"


def _data(chart: Chart) -> Iterator[Data]:
    for series in chart.series:
        yield from (data for data in (series.x, series.y, series.name) if not isinstance(data, str))


def _with_alt_texts(xml: bytes, page: Page) -> bytes:
    drawing = etree.fromstring(xml)
    for element, (chart, _) in zip(drawing.iter("{*}cNvPr"), page.charts, strict=True):
        element.set("name", clean(chart.title))
        element.set("descr", clean(chart.description))
    return etree.tostring(drawing, encoding="utf-8")
