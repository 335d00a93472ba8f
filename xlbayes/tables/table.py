"""A user's table, from CSV, TSV or xlsx. Every cell stays text, so 007 and NA stay as they are."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from xlbayes import files
from xlbayes.errors import InputError, fold, listing, pick, place
from xlbayes.tables.sheets import Sheets
from xlbayes.tables.text import THOUSANDS, decode

MAX_BYTES = 1000 * files.MB
ROW = "row"  # a row's number, as a spreadsheet shows it
_SEARCHED = 100  # rows, for the header
_SEPARATORS = ";\t,|"  # a single column is read with the first, which keeps its decimal commas


class EmptyTable(InputError):
    """A file with nothing in it, not even a header."""


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    header_row: int
    separator: str  # "" for a workbook
    _body: pl.LazyFrame  # its columns are named "0", "1", …, with one more than the header has
    notes: Sequence[str] = ()  # what the user should know of how it was read
    encoding: str = ""  # what its text was read as; "" for a workbook

    def find(self, name: str) -> int:
        with place(self.path):
            spelled = fold(pick(name, filter(None, self.header), "column"))
            found = [index for index, each in enumerate(self.header) if fold(each) == spelled]
            exact = [index for index in found if self.header[index] == name]
            if len(found) > 1 and len(exact) != 1:
                raise InputError(f"More than one column is called {name!r}. Rename the others.")
        return (exact or found)[0]

    def with_point(self, cell: str) -> str:
        """Semicolons separate cells where commas mark decimals, so 1,234 is not in doubt there."""
        return (
            cell.replace(",", ".") if self.separator == ";" and THOUSANDS.fullmatch(cell) else cell
        )

    def has(self, name: str) -> bool:
        return fold(name) in map(fold, self.header)

    def read(self, *wanted: pl.Expr) -> pl.DataFrame:
        """ROW and the wanted columns (see `column`), for each row that is not empty."""
        filled = [
            pl.col(str(index)).str.strip_chars() != "" for index in range(len(self.header) + 1)
        ]
        # A first cell that begins with anything but a space spares a look at the others.
        used = pl.when(pl.col("0") >= "!").then(True).otherwise(pl.any_horizontal(filled))
        rows = self._body.with_row_index(ROW, self.header_row + 1).filter(used)
        try:
            frame = rows.select(ROW, *wanted, filled[-1].alias("beyond")).collect(
                engine="streaming"
            )
        except pl.exceptions.ComputeError:
            raise InputError(
                f'{self.path} has a quotation mark (") that is not closed, or is inside a value. '
                "Remove it, or save the file again from a spreadsheet."
            ) from None
        if frame["beyond"].any():
            raise InputError(
                f"{self.path}, row {frame.filter('beyond')[ROW][0]} has more cells than the "
                "header. Name every column, and put quotes round any value that holds "
                f"{self.separator!r}."
            )
        return frame.drop("beyond")

    def rows(self) -> list[tuple[int, list[str]]]:
        frame = self.read(*(column(index).str.strip_chars() for index in range(len(self.header))))
        return [(row, cells) for row, *cells in frame.iter_rows()]


def column(index: int) -> pl.Expr:
    return pl.col(str(index)).fill_null("")


def read_table(
    path: Path, expected: Iterable[str], sheet: str | None = None, encoding: str | None = None
) -> Table:
    """The header is the first row with the most of the `expected` column names."""
    names = set(map(fold, expected))
    data = files.read(path, MAX_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        with place(path):
            return _from_workbook(path, Sheets(data), names, sheet)
    text = decode(data, path, encoding)
    del data
    if "\n" not in text:
        text = text.replace("\r", "\n")
    text = text.replace("\r\r\n", "\r\n")  # as Python's csv module often writes on Windows
    lines = re.findall(r"[^\n]*\n|[^\n]+", text[: files.MB])
    try:
        _, separator, at, header, used = max(
            (_csv_header(lines, separator, names) for separator in _SEPARATORS),
            key=lambda found: found[0],
        )
    except csv.Error:
        raise InputError(f"{path} is not a table. Save it as CSV or xlsx.") from None
    if not header:
        raise EmptyTable(f"{path} is empty. It needs a header row, and rows under it.")
    text = text[sum(map(len, lines[:used])) :]
    if f'{separator} "' in lines[used - 1]:  # typed with a space before each quoted value
        text = text.replace(f'{separator} "', f'{separator}"')
    text = separator.join(map(str, range(len(header) + 1))) + "\n" + text
    body = pl.scan_csv(
        text.encode(), separator=separator, infer_schema=False, truncate_ragged_lines=True
    )
    return Table(path, header, at + 1, separator, body)


def _header(
    rows: Sequence[Sequence[str]], names: set[str]
) -> tuple[tuple[int, int], int, list[str]]:
    """How well the best row serves as a header, its index, and its names."""
    scores = [
        (len(names & set(map(fold, row))), sum(bool(cell.strip()) for cell in row)) for row in rows
    ]
    if not scores:
        return (0, 0), 0, []
    # Among rows that name no column, the widest is the likeliest.
    at = max(range(len(rows)), key=lambda i: scores[i] if not scores[i][0] else (scores[i][0], 0))
    return scores[at], at, [cell.strip() for cell in rows[at]] if scores[at][1] else []


def _csv_header(
    lines: list[str], separator: str, names: set[str]
) -> tuple[tuple[int, int], str, int, list[str], int]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records = [(row, reader.line_num) for row in islice(reader, _SEARCHED)]
    score, at, header = _header([row for row, _ in records], names)
    return score, separator, at, header, records[at][1] if records else 0


def _from_workbook(path: Path, book: Sheets, names: set[str], sheet: str | None) -> Table:
    sheets = {
        name: book.rows(name)
        for name in ([pick(sheet, book.names, "sheet")] if sheet else book.visible)
    }
    headers = {
        name: found
        for name, rows in sheets.items()
        if (found := _header(rows[:_SEARCHED], names))[2]
    }
    if not headers:
        raise EmptyTable("It is empty. It needs a header row, and rows under it.")
    most = max(score[0] for score, _, _ in headers.values())
    name, *others = (name for name, (score, _, _) in headers.items() if score[0] == most)
    if others and most:
        raise InputError(f"Its sheets {listing([name, *others])} all fit. Choose one with --sheet.")
    _, at, header = headers[name]
    schema = {str(index): pl.String for index in range(len(header))}
    body = pl.LazyFrame(sheets[name][at + 1 :], schema, orient="row")
    return Table(path, header, at + 1, "", body.with_columns(pl.lit("").alias(str(len(header)))))
