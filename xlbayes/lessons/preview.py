"""A sheet as its reader sees it, worked out from its page without writing a workbook."""

import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, ge, gt, lt
from typing import NamedTuple

from xlbayes.charts.drawing import render
from xlbayes.charts.images import Figure
from xlbayes.charts.plot import Plot, plot_of
from xlbayes.formula.expr import Expr
from xlbayes.questions.wording import Shown
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Value
from xlbayes.workbook.dashboard import STAGE, Dashboard
from xlbayes.workbook.page import Page
from xlbayes.workbook.values import CellValues

_SECTION = re.compile(r"(?:\[([<>]=?)(.+?)\])?([^;]+)")  # of a number format, with its condition
_COMPARE = {">=": ge, ">": gt, "<": lt}


class Line(NamedTuple):
    """A row of a sheet's words or results."""

    label: str
    values: list[str]
    is_header: bool = False  # whether the values name the columns under them


class Section(NamedTuple):
    """A heading, and the rows under it."""

    heading: str
    lines: list[Line]


class Preview:
    """What a page shows for some values of its inputs."""

    def __init__(self, page: Page, inputs: Mapping[str, Value]) -> None:
        self._page, self._values = page, CellValues([inputs])
        self.is_live = isinstance(page, Dashboard)
        has_entries = any(cell.accepts and cell.name not in page.inputs for cell in page.cells)
        self.is_game = self.is_live and has_entries

    @property
    def lead(self) -> str:
        """What the sheet says to try."""
        return self._first(style.LEAD)

    @property
    def alert(self) -> str:
        """Why the sheet gives no results, or ""."""
        return self._first(style.ALERT)

    @property
    def labels(self) -> dict[str, str]:
        """For each input beside the charts, its words on the sheet, which may follow the inputs."""
        return {
            asked.name: self._text(label) if len(rest) == 1 else asked.label
            for label, *rest in self._rows
            for cell in rest
            if isinstance(asked := cell.content, Field) and asked.name in self._page.inputs
        }

    @property
    def columns(self) -> list[str]:
        """The headers of the sheet's `grid`."""
        headers = {cell.column: cell for cell in self._page.cells if cell.style == style.HEADER}
        return [self._text(headers[cell.column]) for row in grid(self._page)[:1] for cell in row]

    @property
    def sections(self) -> list[Section]:
        """A live sheet's results, and any other's words. An unplayed game has only its notes."""
        if self.is_game:
            notes = [self._text(row[0]) for row in self._rows if row[0].style == style.NOTE]
            return [Section("", [Line(note, []) for note in notes if note])]
        self._work_out()
        sections = [Section("", [])]
        for first, *rest in self._rows:
            if first.style.edge_colour == style.HEADING.edge_colour:
                sections.append(Section(self._text(first), []))
            elif line := (self._result if self.is_live else self._words)(first, rest):
                sections[-1].lines.append(line)
        return [each for each in sections if each.lines]

    def figures(self) -> Iterator[Figure]:
        """Each chart that has something to show, drawn when it is asked for."""
        self._work_out()
        for number, (chart, _) in enumerate(self._page.charts, 1):
            plot = plot_of(chart, "", self._values, 0)
            if any(each.width or each.marker or each.filled for each, *_ in plot.traces):
                yield Figure(str(number), chart.title, plot.alt, _svg(_Comparable.of(plot)))

    def _result(self, first: Cell, rest: list[Cell]) -> Line | None:
        if first.style == style.SHORT_HEADER:
            return Line("", [self._text(cell) for cell in (first, *rest)], is_header=True)
        if rest and not rest[0].accepts:
            return Line(self._text(first), [self._text(cell) for cell in rest])
        verdict = self._text(first) if first.style == style.VERDICT else ""
        return Line(verdict, []) if verdict else None

    def _words(self, first: Cell, rest: list[Cell]) -> Line | None:
        prose = [self._text(cell) for cell in rest if cell.style.wrap and not cell.accepts]
        label = self._text(first)
        return Line(label, prose) if label and first.style != style.LEAD else None

    @property
    def _rows(self) -> list[list[Cell]]:
        """Under the title, and to the left of any charts."""
        last = STAGE.column - 1 if self.is_live else self._page.last_column
        cells = [cell for cell in self._page.cells if cell.row > 1 and cell.column <= last]
        return _in_rows(cells)

    def _work_out(self) -> None:
        for cell in self._page.cells:
            if isinstance(cell.content, Expr):
                self._values(cell)

    def _first(self, look: style.Style) -> str:
        return next((self._text(cell) for cell in self._page.cells if cell.style == look), "")

    def _text(self, cell: Cell) -> str:
        value = self._values(cell).item(0)
        if isinstance(value, str) or value != value:
            return value.strip() if isinstance(value, str) else ""
        number_format = next(
            rest
            for sign, bound, rest in _SECTION.findall(cell.style.number)
            if not sign or _COMPARE[sign](value, float(bound))
        )
        return Shown(cell, number_format).text(value).replace("-", "−")


@dataclass(frozen=True)
class _Comparable:
    """A plot that equals any other of the same chart with the same values."""

    plot: Plot = field(compare=False)  # which keeps its chart alive, and so its ids unique
    content: Hashable

    @classmethod
    def of(cls, plot: Plot) -> "_Comparable":
        traces = (
            (id(series), name, x.tobytes(), y.tobytes()) for series, name, x, y in plot.traces
        )
        return cls(plot, (id(plot.chart), *plot.categories.items(), *traces))


@lru_cache(100)
def _svg(shown: _Comparable) -> str:
    """Drawing is most of a preview's time, and an input often changes only some of the charts."""
    return render(shown.plot, "svg")[0].decode()


def grid(page: Page) -> list[list[Cell]]:
    """The inputs that stand in a table of their own, such as pieces of evidence, a row each."""
    return _in_rows([c for c in page.cells if c.column >= STAGE.column and c.name in page.inputs])


def _in_rows(cells: list[Cell]) -> list[list[Cell]]:
    ordered = sorted(cells, key=attrgetter("row", "column"))
    return [list(row) for _, row in groupby(ordered, attrgetter("row"))]
