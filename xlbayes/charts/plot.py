"""A book's charts with their values worked out. This needs no matplotlib."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlbayes.formula.evaluate import Values
from xlbayes.formula.expr import Expr
from xlbayes.workbook.chart import Axis, Chart, Data, Series
from xlbayes.workbook.chart_writer import one_line
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.page import Book
from xlbayes.workbook.values import CellValues

MOST_GROUPS = 100
_PADDING = 0.035  # of an axis's range, so that a marker at its end is whole


class Trace(NamedTuple):
    """A series with its values. NaN is where it has none."""

    series: Series
    name: str
    x: Values
    y: Values


@dataclass(frozen=True)
class Plot:
    """What one image shows."""

    chart: Chart
    group: str
    traces: list[Trace]
    categories: dict[float, str]  # the labels along x, if they are not its numbers

    @property
    def full_title(self) -> str:
        return one_line(f"{self.chart.title}: {self.group}" if self.group else self.chart.title)

    @property
    def alt(self) -> str:
        return one_line(f"{self.full_title}. {self.chart.description}")

    @property
    def is_square(self) -> bool:
        x, y = ((axis.low, axis.high) for axis in (self.chart.x, self.chart.y))
        return self.chart.square or (x == y and None not in x)

    @property
    def ranges(self) -> list[tuple[float, float]]:
        """The ends of both axes. A line may run past a fixed end, but a marker moves it."""
        ranges = [
            _range(self.chart.x, [(trace.series, trace.x) for trace in self.traces]),
            _range(self.chart.y, [(trace.series, trace.y) for trace in self.traces]),
        ]
        if self.is_square:
            ranges = [(np.min(ranges), np.max(ranges))] * 2
        padding = 0 if self.traces[0].series.filled else _PADDING
        return [(a - padding * (b - a), b + padding * (b - a)) for a, b in ranges]


def alone(draw: Callable[[Dashboard], Chart | None]) -> Book:
    """A book of the one chart that `draw` may make on a page of its own."""
    board = Dashboard("Figure", "")
    if chart := draw(board):
        board.show([chart])
    return Book("", [board])


def plots(book: Book) -> Iterator[Plot]:
    """What each image shows. A chart with no value at all has no image.

    Nor has one with the title of the first, which is a report's main figure again. A page
    with several `groups` is drawn for each of the first `MOST_GROUPS`, with that group's number in
    its input `group`.
    """
    first = None
    numbers = range(1, min(max((len(p.groups) for p in book.pages), default=0), MOST_GROUPS) + 1)
    values = CellValues([{"group": number} for number in numbers] or [{}])
    for page in book.pages:
        if page.charts:
            for cell in page.cells:
                if isinstance(cell.content, Expr):
                    values(cell)
        for copy, group in enumerate(page.groups[:MOST_GROUPS] or [""]):
            if len(page.groups) > MOST_GROUPS:  # so that it is plain that some are not drawn
                group = f"{group} ({copy + 1} of {len(page.groups):,})"
            for chart, _ in page.charts:
                plot = plot_of(chart, group, values, copy)
                if plot.traces and plot.full_title != first:
                    first = first or plot.full_title
                    yield plot


def plot_of(chart: Chart, group: str, values: CellValues, copy: int) -> Plot:
    """The chart as one copy of its workbook shows it. Series with no point are left out."""

    def read(data: Data) -> Values:
        found = values(data)
        return np.asarray(found[copy if len(found) > 1 else 0])

    traces, categories = [], {}
    has_areas = any(series.filled for series in chart.series)
    for series in chart.series:
        name = one_line(series.name if isinstance(series.name, str) else str(read(series.name)[0]))
        x, y = read(series.x), _numbers(read(series.y))
        if has_areas:
            categories = {float(at): str(label) for at, label in enumerate(x) if label != ""}
            x = np.arange(len(x))
        x = _numbers(x)
        known = np.isfinite(x + y)
        if series.is_category:
            categories[x[0]] = name
        elif known.any():
            traces.append(Trace(series, name, *np.where(known, [x, y], np.nan)))
    return Plot(chart, group, traces, categories)


def _numbers(values: Values) -> Values:
    """Text and blanks are no points."""
    if values.dtype == object:
        values = np.array([np.nan if isinstance(value, str) else value for value in values])
    return np.asarray(values, float)


def _range(axis: Axis, drawn: list[tuple[Series, Values]]) -> tuple[float, float]:
    every = np.concatenate([values for _, values in drawn])
    ends = [
        np.nanmin(every) if axis.low is None else axis.low,
        np.nanmax(every) if axis.high is None else axis.high,
    ]
    shown = np.concatenate([ends, *(values for series, values in drawn if series.marker)])
    low, high = float(np.nanmin(shown)), float(np.nanmax(shown))
    return (low - 0.5, high + 0.5) if np.isclose(low, high, rtol=1e-9, atol=0) else (low, high)
