"""A workbook's XML as openpyxl writes it, with a mark at each place where a value belongs."""

import re
from collections.abc import Iterator
from itertools import accumulate

from lxml import etree

from xlbayes.formula.expr import Expr
from xlbayes.workbook import package
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Chart, Data
from xlbayes.workbook.chart_writer import address, whole
from xlbayes.workbook.controls import add_scroll_bars
from xlbayes.workbook.page import Book, Page

_SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_CHART = "http://schemas.openxmlformats.org/drawingml/2006/chart"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_MARK = "\ufdd0"  # package.clean keeps it out of users' text
# A type's slot takes in the whole attribute: some programs read an empty cell with t="n" as 0.
_SLOT = re.compile(f'(?: t=")?{_MARK}([0-9]+){_MARK}"?'.encode())


class Slots:
    """The cells that need values, and each part of the file cut at their slots."""

    def __init__(self, book: Book) -> None:
        charts = [chart for page in book.pages for chart, _ in page.charts]
        charted = {
            cell.key for chart in charts for data in _data(chart) for cell in whole(data).cells
        }
        self.cells = [
            cell
            for page in book.pages
            for cell in page.cells
            if isinstance(cell.content, Expr | Field) or cell.key in charted
        ]
        # Slot i is the i-th value of those cells, and slot i + size its type.
        *starts, self.size = accumulate((cell.rows for cell in self.cells), initial=0)
        self.start = {cell.key: start for cell, start in zip(self.cells, starts, strict=True)}

        parts = package.parts(book)
        for number, page in enumerate(book.pages, 1):
            if page.scroll_bars:
                add_scroll_bars(parts, number, page, lambda cell: _slot(self.start[cell.key]))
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
        #: By name: text, a slot's number, text, and so on.
        self.pieces = {name: _SLOT.split(xml) for name, xml in parts.items()}

    def _open_cells(self, sheet: etree._Element, page: Page) -> None:
        slots = {
            f"{cell.letter}{cell.row + offset}": self.start[cell.key] + offset
            for cell in page.cells
            if isinstance(cell.content, Expr | Field)
            for offset in range(cell.rows)
        }
        for element in sheet.iter(f"{_SHEET}c"):
            if (slot := slots.get(element.get("r", ""))) is not None:
                element.set("t", _slot(slot + self.size))
                (element[-1] if len(element) else element).text = _slot(slot)  # <v>, or a field

    def _open_chart(self, root: etree._Element, chart: Chart) -> None:
        sources = {address(data): whole(data) for data in _data(chart)}
        for kind in ("num", "str"):
            for ref in root.iter(f"{{{_CHART}}}{kind}Ref"):
                cells = sources[ref[0].text or ""].cells
                slots = [self.start[cell.key] + row for cell in cells for row in range(cell.rows)]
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


def _describe(drawing: etree._Element, page: Page) -> None:
    for element, (chart, _) in zip(drawing.iter("{*}cNvPr"), page.charts, strict=True):
        element.set("name", package.clean(chart.title))
        element.set("descr", package.clean(chart.description))
