"""A table in a workbook: its sheet, its header, and its rows with merged cells filled in."""

import polars as pl

from xlbayes.errors import AmbiguityError, Reading, fold, listing, pick
from xlbayes.tables import header
from xlbayes.tables.extent import Merge
from xlbayes.tables.header import Body, Header
from xlbayes.tables.sheets import Sheet, Sheets


def read(book: Sheets, names: set[str], sheet: str | None) -> Body | None:
    """The table on the named sheet, or on the visible one that has the most of the `names`."""
    titles = [pick(sheet, book.names, "sheet")] if sheet else book.visible
    sheets = {title: book.sheet(title) for title in titles}
    headers = {title: found for title in titles if (found := _header(sheets[title], names)).cells}
    if not headers:
        return None
    most = max(found.named for found in headers.values())
    fitting = [title for title, found in headers.items() if found.named == most]
    if most and len(fitting) > 1:
        raise AmbiguityError(
            f"Its sheets {listing(fitting)} all fit.",
            "Which one holds the table?",
            [Reading(f"The sheet {title}", {"sheet": title}) for title in fitting],
        )
    return _body(sheets[fitting[0]], headers[fitting[0]], names)


def _header(sheet: Sheet, names: set[str]) -> Header:
    """A name that is merged down counts in each of its rows. One merged across counts once."""
    top = [list(row) for row in sheet.rows[: header.SEARCHED]]
    for merge in sheet.merges:
        for row in top[merge.top + 1 : merge.bottom + 1]:
            row[merge.left] = top[merge.top][merge.left]
    return header.find(top, names)


def _body(sheet: Sheet, found: Header, names: set[str]) -> Body:
    rows, cells = sheet.rows, found.cells
    tall = [m.bottom for m in sheet.merges if m.top <= found.at and fold(cells[m.left]) in names]
    last = max([found.at, *tall])
    for lower in rows[found.at + 1 : last + 1]:  # a header of several tiers
        cells = [
            name if fold(name) in names else under.strip() or name
            for name, under in zip(cells, lower, strict=True)
        ]
    labels = header.label_rows(cells, rows[last + 1 : last + 1 + header.LABELS_WITHIN])
    first = last + labels + 1
    _fill(rows, [merge for merge in sheet.merges if merge.top >= first], found.filled)
    schema = {str(index): pl.String for index in range(len(cells))}
    frame = pl.LazyFrame(rows[first:], schema, orient="row")
    frame = frame.with_columns(pl.lit("").alias(str(len(cells))))
    return Body(cells, found.at + 1, first + 1, frame, header.label_notes(labels))


def _fill(rows: list[list[str]], merges: list[Merge], width: int) -> None:
    """Give each cell of a merge its value, in the rows that hold something of their own."""
    for top, left, bottom, right in merges:
        span = right - left + 1
        if span >= width > 2:  # a heading or a footnote across the table
            continue
        value = rows[top][left]
        for row in rows[top : bottom + 1]:
            if row is rows[top] or any(row[:left]) or any(row[right + 1 :]):
                row[left : right + 1] = [value] * span
