"""Sheets to project: a question, the class's answer in words, and one or two large charts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from xlbayes.analysis.inference.participants import ParticipantTables
from xlbayes.analysis.results.means_plot import means_chart
from xlbayes.charts.parts import by_category
from xlbayes.pooling.conditions import MOST_CONDITIONS, Condition, alike
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.page import LINE, Box, Page

#: At this zoom the type is large, and a slide still fits a window of 1366 × 768.
_ZOOM = 125
_TITLE_HEIGHT, _ROWS, _WIDTHS = 30, 17, [240, 375, 375]
_COLOURS = style.BLUE, style.RED, style.GREEN, style.ORANGE
_ANSWER = replace(style.PROSE, size=12)
_KEY = replace(style.PROSE, size=9, bold=True)
_LARGEST_TYPE = 13  # in points
_STROKES = 40  # that shade one bar


class Deck:
    """The slides, and one sheet with the numbers behind their charts."""

    def __init__(self, conditions: Sequence[Condition], across: ParticipantTables | None) -> None:
        self.conditions, self.across = conditions, across
        self.alike = alike(conditions)
        self.slides: list[Page] = []
        self.board = Dashboard("Chart data", "The numbers behind the charts are to the right.")

    def colour(self, condition: Condition) -> str:
        names = [each.name for each in self.alike or self.conditions]
        return _COLOURS[names.index(condition.name)] if condition.name in names else style.GREY

    def add(self, name: str, question: str, answer: Sequence[str], charts: Sequence[Chart]) -> None:
        """A slide, with the sentences of its answer beside the charts, and a key to the groups."""
        page, words = self._slide(name, question), "\n\n".join(filter(None, answer))
        keyed = self.conditions if len(self.conditions) > 1 else []
        lines = 2 if len(keyed) < MOST_CONDITIONS else 1
        rows = _ROWS - lines * len(keyed)
        # Larger type takes both more lines and taller ones, hence the square root.
        room = LINE * rows / page.height_of(words, 2)
        size = min(int(style.PROSE.size * room**0.5), _LARGEST_TYPE)
        page.put(2, 2, words, replace(_ANSWER, size=size), down=rows)
        for at, each in enumerate(keyed):
            key = f"{each.label} ({each.size:,}): {each.inputs}"
            look = replace(_KEY, colour=self.colour(each), wrap=lines > 1, shrink=lines == 1)
            page.put(2 + rows + lines * at, 2, key, look, down=lines)
        across = 2 // len(charts)
        page.charts = [(chart, Box(2, at, _ROWS, across)) for at, chart in enumerate(charts, 3)]

    def add_bars(
        self,
        name: str,
        question: str,
        answer: str,
        chart: Chart,
        bars: Sequence[tuple[str, float, str]],
    ) -> None:
        """A slide with one wide chart, which is given a bar for each name, height and colour."""
        # A bar is shaded by a thin line that runs up and down, since the ends of a thick one
        # overshoot in some programs.
        across = np.linspace(-0.25, 0.25, _STROKES).repeat(2)
        up = np.resize([0, 1, 1, 0], 2 * _STROKES)
        shaded = [
            Series(*self.data(label, x + across, height * up), colour=colour, width=1.5)
            for x, (label, height, colour) in enumerate(bars, 1)
            if height > 0
        ]
        chart = by_category(self.board, replace(chart, series=shaded), [bar[0] for bar in bars])
        page = self._slide(name, question)
        page.put(2, 2, answer, _ANSWER, across=len(_WIDTHS), down=2)
        page.charts = [(chart, Box(4, 2, _ROWS - 2, len(_WIDTHS)))]

    def _slide(self, name: str, question: str) -> Page:
        self.slides.append(page := Page(name, question, _WIDTHS))
        page.zoom, page.heights = _ZOOM, {1: _TITLE_HEIGHT}
        return page

    def data(self, title: str, x: ArrayLike, y: ArrayLike) -> tuple[Cell, Cell]:
        """Two columns for a series."""
        table = self.board.table(title, np.size(x))
        return table.column("x", np.ravel(x)), table.column("y", np.ravel(y))

    def crowd(self, x: ArrayLike, y: ArrayLike, colour: str, size: int = 6) -> Series:
        """Players' points. They are in no legend, since the slide's key gives their colours."""
        data = self.data("Players", *np.unique([np.ravel(x), np.ravel(y)], axis=1))
        return Series(*data, "", colour, width=0, opacity=0.55, marker="circle", size=size)

    def means(self, measure: str, title: str, axis: Axis) -> Chart:
        """The analyses' chart of each condition's players, mean and interval."""
        assert self.across
        at, keys = self.across.measures.index(measure), list(self.across.conditions)
        chart = means_chart(self.board, self.across, at, keys)
        players, *rest = chart.series
        series = [
            replace(players, colour=style.SKY),
            *(replace(each, colour=style.NAVY) for each in rest),
        ]
        return replace(chart, title=title, x=replace(chart.x, title=""), y=axis, series=series)

    def difference(self, measure: str, number: str = ".2f") -> str:
        """The analyses' test of two conditions, in words."""
        if not self.across or len(self.alike) < 2:
            return ""
        if len(self.alike) > 2:
            return "The sheet “Conditions compared” tests each pair of groups."
        header, *rows = self.across.comparisons.rows
        for row in (dict(zip(header, each, strict=True)) for each in rows):
            if row["measure"] == measure and not np.isnan(p := float(row["p"])):
                gap, low, high = (
                    signed(float(row[at]), number) for at in ("difference", "low", "high")
                )
                chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
                chance = chance.replace(" ", "\N{NO-BREAK SPACE}")
                interval = f"95% interval {low} to {high}, {chance}"
                return f"{row['a']} − {row['b']}: {gap} ({interval})."
        return ""


def in_front(front: Sequence[Series], behind: Sequence[Series]) -> list[Series]:
    """Excel draws the last series on top and LibreOffice the first, so `front` is at both ends."""
    return [*(replace(each, name="") for each in front), *behind, *front]


def signed(value: float, number: str = ".2f") -> str:
    """The number with a true minus sign, or "undefined" for NaN."""
    return "undefined" if np.isnan(value) else format(value, f"z{number}").replace("-", "−")


def mean(values: ArrayLike) -> float:
    """The mean of the values that are not NaN."""
    known = np.ravel(values)[~np.isnan(np.ravel(values))]
    return float(known.mean()) if len(known) else np.nan
