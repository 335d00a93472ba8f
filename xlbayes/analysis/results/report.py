"""What the reports share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from xlbayes import __version__
from xlbayes.analysis.inference.participants import ParticipantTables
from xlbayes.analysis.labels import Label, label
from xlbayes.analysis.results.means_plot import means_page
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.rounding import P_VALUES
from xlbayes.errors import InputError, option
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
#: Number formats, for the columns that three decimals would not suit.
_FORMATS = {
    **dict.fromkeys(P_VALUES, style.ANY_SIZE),
    **dict.fromkeys(["best_for", "risky_top", "safe_top"], "General"),
    "auc_se": "0.0000",
    **dict.fromkeys(["df", "df1", "df2"], "#,##0.0"),
}


def check_size(rows: int) -> None:
    """Refuse a report whose main table is too long to be of use."""
    if rows > MAX_ROWS:
        raise InputError(
            f"A workbook of {rows:,} rows is over the limit of {MAX_ROWS:,}. Write a .csv file "
            "instead."
        )


def has_room(table: str, rows: int, sentences: list[str]) -> bool:
    """Whether another table gets a sheet. If it is too long, the methods say how to get it."""
    if rows > MAX_ROWS:
        sentences.append(
            f"The table {table} is too long for a sheet. Write it as a .csv file, with "
            f"{option('table', table)}."
        )
    return 0 < rows <= MAX_ROWS


class TablePage(Page):
    """A page of one table."""

    #: What its columns and measures are called and mean, by their names in a CSV file.
    terms: list[tuple[str, Label]]


def table_page(
    name: str, lead: str, table: Sequence[Row], has_input: bool = False, theirs: Iterable[str] = ()
) -> TablePage:
    """A page with the table's header under readers' names, and columns that suit its rows.

    The table may begin with any of the user's own columns, `theirs`, which keep their names.
    """
    names, rows = list(map(str, table[0])), table[1:]
    users = _users(names, theirs)
    terms = [(each, label(each, names[users:])) for each in names[users:]]
    header = [*names[:users], *(named.text for _, named in terms)]
    if "measure" in names[users:]:
        at = names.index("measure", users)
        terms += [(each, label(each, names)) for each in dict.fromkeys(str(r[at]) for r in rows)]
    widths = []
    for title, *values in zip(header, *rows[:500], strict=True):
        texts = (f"{value:,}" if isinstance(value, int) else value for value in values)
        longest = max((len(text) for text in texts if isinstance(text, str)), default=0)
        widths.append(int(np.clip(LETTER * max(_in_two_lines(str(title)), longest) + 16, 66, 640)))
    page = TablePage(name, name, widths)
    page.long, page.terms = True, terms
    page.put(2, 2, lead, style.LEAD)
    page.row = page.frozen_rows = 5 if has_input else 4
    for column, title in enumerate(header, 2):
        is_text = bool(rows) and isinstance(rows[0][column - 2], str)
        page.put(
            page.row, column, title, replace(style.HEADER, align="left" if is_text else "center")
        )
    page.heights[page.row] = 34
    page.row += 1
    return page


def _users(header: Row, theirs: Iterable[str]) -> int:
    """How many columns, from the left, are the user's own. They come in the order of `theirs`."""
    remaining = iter(theirs)
    return len(list(takewhile(lambda name: name in remaining, map(str, header))))


def _in_two_lines(title: str) -> int:
    """How many letters wide a title is, if it is broken at the best space."""
    breaks = (max(at, len(title) - at - 1) for at, letter in enumerate(title) if letter == " ")
    return min(breaks, default=len(title)) if len(title) > 8 else len(title)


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
    name: str,
    lead: str,
    table: Sequence[Row],
    theirs: Sequence[str] = (),
    undefined: str = UNDEFINED,
) -> tuple[Page, dict[str, Cell]]:
    """A table of plain values, and its columns by header."""
    page = table_page(name, lead, table, theirs=theirs)
    block, users = Block(page, len(table) - 1), _users(table[0], theirs)
    columns = {
        str(title): block.fixed(values if at < users else _as_read(title, values), undefined)
        for at, (title, *values) in enumerate(zip(*table, strict=True))
    }
    for title, cell in columns.items():
        if title in _FORMATS and _has_floats(cell):
            cell.style = style.DATUM.showing(_FORMATS[title])
    return page, columns


def _as_read(title: float | str, values: Row) -> Row:
    """Measures under readers' names, and 0 for what differs from it only by rounding."""
    if title == "measure":
        return [label(str(each)).text for each in values]
    if title in P_VALUES:
        return values
    return [0.0 if isinstance(each, float) and abs(each) < 1e-14 else each for each in values]


def _has_floats(column: Cell) -> bool:
    return any(isinstance(value, float) for value in column.constants or ())


def summary_lead(across: ParticipantTables) -> str:
    """The line above a summary."""
    lead = f"Each {across.who} counts once."
    if any(mean.low == mean.low for means in across.means.values() for mean in means):
        return lead
    return f"{lead} The means have no interval."


def _across_pages(across: ParticipantTables, summary: Page | None) -> tuple[list[Page], list[str]]:
    """The sheets across participants, and sentences on what they lack."""
    plot, sentences = means_page(across, COMPUTED)
    pages: list[Page] = []
    for table, lead in [
        (across.summary, summary_lead(across)),
        (across.anova, f"p is after any correction by ε. {COMPUTED}"),
        (across.comparisons, f"Each difference is A − B. {COMPUTED}"),
        (across.wide, f"A row for each participant, for other statistics programs. {COMPUTED}"),
    ]:
        if summary and table is across.summary:
            pages.append(summary)
        elif len(table.rows) > MAX_ROWS + 1:
            sentences.append(f"“{table.title}” is too long for a sheet. Write it as a .csv file.")
        elif len(table.rows) > 1:
            # Other programs would read a word as text, and many effects have no epsilon.
            undefined = "" if table is across.wide or table is across.anova else UNDEFINED
            theirs = list(map(str, table.rows[0])) if table is across.wide else across.columns
            pages.append(fixed_page(table.title, lead, table.rows, theirs, undefined)[0])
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
    return Book(title, [*pages, _terms(pages), methods])


def _terms(pages: Sequence[Page]) -> Page:
    terms = (term for page in pages if isinstance(page, TablePage) for term in page.terms)
    rows = dict.fromkeys((text, meaning, name) for name, (text, meaning) in terms if meaning)
    table = [("Term", "Meaning", "In CSV files and Python"), *sorted(rows, key=_by_term)]
    return fixed_page("Terms", "What the tables' columns and measures mean.", table)[0]


def _by_term(row: Sequence[str]) -> str:
    return row[0].casefold()
