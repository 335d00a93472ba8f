"""What the reports share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlbayes import __version__
from xlbayes.analysis.inference.participants import ParticipantTables
from xlbayes.analysis.results.means_plot import means_page
from xlbayes.analysis.results.result import Result
from xlbayes.errors import InputError
from xlbayes.formula.expr import IF, Num, lift
from xlbayes.formula.sheet import charted, if_error
from xlbayes.tables.output import Row
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.page import LETTER, Book, Page
from xlbayes.workbook.style import Style

MAX_ROWS = 10_000
UNDEFINED = "undefined"
COMPUTED = "Computed from the data when this report was made."

TEXT = replace(style.DATUM, align="left", number="General")
COUNT = style.DATUM.showing(style.WHOLE)
#: Of the columns of floats that three decimals would not suit, by header.
_FORMATS = {
    **dict.fromkeys(["p", "p_holm", "p_fit", "p_equal_variance", "auc_se"], style.ANY_SIZE),
    **dict.fromkeys(["best_for", "risky_top", "safe_top"], "General"),
    **dict.fromkeys(["df", "df1", "df2"], "#,##0.0"),
}


def check_size(rows: int) -> None:
    """Refuse a report that is too long to be of use."""
    if rows > MAX_ROWS:
        raise InputError(
            f"A workbook of {rows:,} rows is over the limit of {MAX_ROWS:,}. Write a .csv file "
            "instead."
        )


def table_page(name: str, lead: str, table: Sequence[Row], has_input: bool = False) -> Page:
    """A page with the table's header, and columns that suit its rows."""
    header, *rows = table
    widths = []
    for title, *values in zip(header, *rows[:500], strict=True):
        texts = (f"{value:,}" if isinstance(value, int) else value for value in values)
        longest = max((len(text) for text in texts if isinstance(text, str)), default=0)
        widths.append(int(np.clip(LETTER * max(len(str(title)), longest) + 16, 66, 640)))
    page = Page(name, name, widths)
    page.long = True
    page.put(2, 2, lead, style.LEAD)
    page.row = page.frozen_rows = 5 if has_input else 4
    for column, title in enumerate(header, 2):
        is_text = bool(rows) and isinstance(rows[0][column - 2], str)
        page.put(
            page.row,
            column,
            title,
            replace(style.HEADER, wrap=False, align="left" if is_text else "center"),
        )
    page.row += 1
    return page


def table_input(page: Page, field: Field) -> tuple[Cell, Num]:
    """The input above a table, and the condition that it is usable."""
    page.put(3, 2, field.label, replace(style.LABEL, bold=True), across=2)
    cell = page.put(3, 4, field, style.INPUT, across=2, name=field.name)
    page.put(3, 6, IF(field.usable(cell), "", f"It must be {field.allowed}."), style.ALERT)
    return cell, page.cells[-1] == ""


class Block:
    """Rows of a table page, filled a column at a time from the left."""

    def __init__(self, page: Page, rows: int, gate: Num = True) -> None:
        self._page, self._rows, self._gate = page, rows, lift(gate)
        self._top, self._column = page.row, 2
        page.row += rows

    def fixed(self, values: Row, undefined: str = UNDEFINED) -> Cell:
        """A plain value for each row."""
        first = next((value for value in values if value == value), None)
        look = TEXT if isinstance(first, str) else COUNT if isinstance(first, int) else style.DATUM
        return self._put([value if value == value else undefined for value in values], look)

    def live(self, value: Num, unless: Num = False, look: Style = style.DATUM) -> Cell:
        """A formula for every row. It says so where it is undefined, or where `unless` holds."""
        cell = self._put(
            IF(self._gate, IF(lift(unless), UNDEFINED, if_error(value, UNDEFINED)), ""), look
        )
        cell.holds = value
        return cell

    def for_chart(self, header: str, column: Cell) -> Cell:
        """A column again, beyond the printed ones, with #N/A where it has no number."""
        self._column = max(self._column, self._page.last_column + 2)
        if self._top == self._page.frozen_rows + 1:
            self._page.put(self._top - 1, self._column, header, style.WORKING)
        return self._put(charted(column), style.WORKING)

    def _put(self, content: Num, look: Style) -> Cell:
        cell = self._page.put(self._top, self._column, content, look)
        cell.rows, cell.table = self._rows, self
        self._column += 1
        return cell


def fixed_page(
    name: str, lead: str, table: Sequence[Row], undefined: str = UNDEFINED
) -> tuple[Page, dict[str, Cell]]:
    """A table of plain values, and its columns by header."""
    page = table_page(name, lead, table)
    block = Block(page, len(table) - 1)
    columns = {
        str(title): block.fixed(values, undefined) for title, *values in zip(*table, strict=True)
    }
    for title, cell in columns.items():
        if title in _FORMATS and _has_floats(cell):
            cell.style = style.DATUM.showing(_FORMATS[title])
    return page, columns


def _has_floats(column: Cell) -> bool:
    return any(isinstance(value, float) for value in column.constants or ())


def summary_lead(across: ParticipantTables) -> str:
    """The line above a summary."""
    lead = f"Each {across.who} counts once."
    if any(mean.low == mean.low for means in across.means.values() for mean in means):
        return f"{lead} low and high are the mean's 95% interval."
    return f"{lead} The means have no interval."


def _across_pages(across: ParticipantTables, summary: Page | None) -> tuple[list[Page], list[str]]:
    """The sheets across participants, and sentences on what they lack."""
    plot, sentences = means_page(across, COMPUTED)
    pages: list[Page] = []
    for table, lead in [
        (across.summary, summary_lead(across)),
        (across.anova, f"p is after any correction by epsilon. {COMPUTED}"),
        (across.comparisons, f"Each difference is a − b. {COMPUTED}"),
        (across.wide, f"A row for each participant, for other statistics programs. {COMPUTED}"),
    ]:
        if summary and table is across.summary:
            pages.append(summary)
        elif len(table.rows) > MAX_ROWS + 1:
            sentences.append(f"“{table.title}” is too long for a sheet. Write it as a .csv file.")
        elif len(table.rows) > 1:
            # Other programs would read a word as text, and many effects have no epsilon.
            undefined = "" if table is across.wide or table is across.anova else UNDEFINED
            pages.append(fixed_page(table.title, lead, table.rows, undefined)[0])
    return [*pages, plot] if plot.charts else pages, sentences


def finish(
    result: Result,
    title: str,
    pages: Sequence[Page],
    sentences: Sequence[Num] | None = None,
    summary: Page | None = None,
) -> Book:
    """The workbook: an analysis's own pages, those across participants, and the methods.

    Give `sentences` only if the methods are more than `result.all_sentences`, and `summary` to
    have a live one.
    """
    sentences = result.all_sentences if sentences is None else sentences
    if result.across:
        more, lacking = _across_pages(result.across, summary)
        pages, sentences = [*pages, *more], [*sentences, *lacking]
    methods = Page("Methods", "Methods", [900])
    for text in [*sentences, f"The analysis was made with xlbayes {__version__}."]:
        methods.paragraph(text)
        methods.heights.setdefault(methods.row - 1, 46)
    return Book(title, [*pages, methods])
