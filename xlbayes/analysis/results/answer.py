"""A report's first sheet: the headline, the one figure that shows it, and the main tables."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from xlbayes.analysis.labels import label
from xlbayes.analysis.results.excerpt import Excerpt
from xlbayes.analysis.results.report import finish
from xlbayes.analysis.results.result import Result
from xlbayes.formula.expr import Num
from xlbayes.workbook import style
from xlbayes.workbook.chart import Chart
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.page import LETTER, LINE, Book, Box, Page
from xlbayes.workbook.style import Style

#: The headline and a square or oblong chart fit a window of 1366 × 768, under a ribbon.
_WORDS, _SQUARE, _OBLONG = 520, 560, 660  # their widths, in pixels
_TOP, _ROWS = 3, 19  # the row above them, and their height
_NARROWEST, _WIDEST = 76, 220  # of a column, in pixels
_DRAWN = 0.9  # the least share of a column's width that Calc gives it beside a chart
_MOST_ROWS = 40  # of a table
_ONLY_IN_FULL = "wide", "reliability", "criteria"
_OF_THE_GROUP = "Panel", "Learners", "Summary", "ANOVA", "Conditions compared"  # sheets
_NUMBER = re.compile(r"[−-]?(0|[1-9]\d{0,8}|(?=\.))(\.\d{1,6})?")
_HEADER = replace(style.HEADER, align="left")
_DATUM = replace(style.DATUM, align="left", number="General", wrap=True, shrink=False)
_MEANING = replace(style.NOTE, size=9, wrap=False)
_LEAD = "The main results, as they were when this report was made. The other sheets have the rest."


class _Answer(Page):
    def size(self, box: Box) -> tuple[int, int]:
        """A chart is sized as Calc draws it, which is narrowest, so that its legend fits."""
        width, height = super().size(box)
        return int(_DRAWN * width), height


def whole_report(
    result: Result,
    title: str,
    pages: Sequence[Page],
    sentences: Sequence[Num] | None = None,
    summary: Page | None = None,
) -> Book:
    """The workbook of `finish`, with the Answer sheet in front and the group's tables next."""
    book = finish(result, title, pages, sentences, summary)
    board = Dashboard("Chart data", "The numbers behind the first sheet's chart are to the right.")
    chart = result.main_chart(board)
    tables = [
        each for name, each in result.excerpts(_MOST_ROWS).items() if name not in _ONLY_IN_FULL
    ]
    page = _Answer("Answer", title, _widths(tables))
    page.long, page.groups = True, board.groups
    page.put(2, 2, _LEAD, style.LEAD)
    _add_headline(page, result.headline, chart)
    header = list(map(str, result.table[0]))
    measures = dict(label(name, header) for name in result.measures)
    known = set(result.groups.columns)
    for table in tables:
        _add_table(page, table)
        terms = dict(zip(table.header, table.meanings, strict=True))
        terms |= {text: measures[text] for row in table.rows for text in row if text in measures}
        _add_meanings(page, {term: meaning for term, meaning in terms.items() if term not in known})
        known |= terms.keys()
    rest = sorted(book.pages, key=lambda each: each.name not in _OF_THE_GROUP)
    return replace(book, pages=[page, *rest, *([board] if chart else [])])


def _widths(tables: list[Excerpt]) -> list[int]:
    """The tables share their columns. More are added where the figure needs them."""
    lengths = (
        [max(map(len, each)) for each in zip(t.header, *t.rows, strict=True)] for t in tables
    )
    longest = map(max, zip_longest(*lengths, fillvalue=0))
    widths = [int(np.clip(LETTER * each / _DRAWN + 14, _NARROWEST, _WIDEST)) for each in longest]
    return widths + [_NARROWEST] * ((_WORDS + _OBLONG - sum(widths)) // _NARROWEST + 1)


def _add_headline(page: Page, headline: str, chart: Chart | None) -> None:
    edges = np.cumsum([0, *(page.widths[at] for at in range(2, page.last_column + 1))])

    def columns(pixels: int) -> int:
        return int(np.abs(edges - pixels).argmin())

    across = columns(_WORDS if chart else _WORDS + _OBLONG)
    for size in range(13, 7, -1):
        scale = size / style.PROSE.size
        lines = _lines(headline, edges[across] / scale)
        if (rows := int(lines * scale) + 1) <= _ROWS:
            break
    rows = max(rows, _ROWS) if chart else rows
    look = replace(style.PROSE, size=size, colour=style.NAVY)
    page.put(_TOP + 1, 2, headline, look, across=across, down=rows)
    page.heights[_TOP] = LINE if page.groups else LINE // 2
    for group in page.groups:
        page.put(_TOP, 2 + across, f"The figure: {group}", style.LEAD)
    if chart:
        is_square = (chart.x.low, chart.x.high) == (chart.y.low, chart.y.high)
        end = columns(min(edges[across] + (_SQUARE if is_square else _OBLONG), _WORDS + _OBLONG))
        page.charts.append((chart, Box(_TOP + 1, 2 + across, _ROWS, end - across)))
    page.row = _TOP + 1 + rows


def _add_table(page: Page, table: Excerpt) -> None:
    page.gap()
    page.put(page.row, 2, table.caption, replace(style.HEADING, size=13, edges=""))
    page.row += 1
    for at, row in enumerate([table.header, *table.rows]):
        for column, text in enumerate(row, 2):
            page.put(page.row, column, *(_cell(text) if at else (text, _HEADER)))
            if (lines := _lines(text, page.widths[column])) > 1:
                page.heights[page.row] = max(page.heights.get(page.row, 0), min(lines, 27) * LINE)
        page.row += 1


def _add_meanings(page: Page, terms: dict[str, str]) -> None:
    for term, meaning in terms.items():
        if meaning:
            page.put(page.row, 2, f"{term}: {meaning}", _MEANING)
            page.heights[page.row] = 15
            page.row += 1


def _lines(text: str, width: float) -> int:
    letters = int(_DRAWN * width / LETTER)
    return 1 if len(text) <= letters else len(textwrap.wrap(text, letters))


def _cell(text: str) -> tuple[float | str, Style]:
    """A rounded figure as a number that looks the same, since Excel marks digits kept as text."""
    if not (number := _NUMBER.fullmatch(text)):
        return text, _DATUM
    whole, decimals = number[1], number[2] or ""
    shown = ("0" if whole else "#") + re.sub(r"\d", "0", decimals)
    return float(text.replace("−", "-")), _DATUM.showing(shown)
