"""A user's table, from text, a workbook or a data frame. Every cell stays text, even 007 and NA."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl

from xlbayes import files
from xlbayes.errors import InputError, brief, fold, listing, option, pick, place
from xlbayes.numerals import in_doubt, with_point
from xlbayes.tables import delimited, formats, frames, spreadsheet, text
from xlbayes.tables.header import END, FILLED, Body
from xlbayes.tables.sheets import Sheets
from xlbayes.tables.source import TableSource as TableSource
from xlbayes.tables.source import is_path
from xlbayes.tables.source import name_of as name_of

MAX_BYTES = 1000 * files.MB
ROW = "row"  # a row's number, as a spreadsheet shows it
PART = "part"  # which of the tables that were read together a row is from
_TOGETHER = 8 * files.MB  # of text in one query, unless it is all one table's
_CASES = (str, str.lower, str.upper, str.capitalize, " {}".format)  # of a name in a later header


class EmptyTable(InputError):
    """A file with nothing in it, not even a header."""


@dataclass(frozen=True)
class Table:
    """A header, and the rows under it, which are read on demand."""

    path: Path  # for messages; see `name_of`
    header: list[str]
    header_row: int
    separator: str  # "" for a workbook or a frame
    _body: Body
    notes: list[str]  # what the user should know of how it was read; `read` may add to them
    encoding: str  # what its text was read as; "" for a workbook or a frame

    def find(self, name: str) -> int:
        """The position of a column, whatever its letter case."""
        with place(self.path):
            spelled = fold(pick(name, filter(None, self.header), "column"))
            found = [index for index, each in enumerate(self.header) if fold(each) == spelled]
            exact = [index for index in found if self.header[index] == name]
            if len(found) > 1 and len(exact) != 1:
                raise InputError(f"More than one column is called {name!r}. Rename the others.")
        return (exact or found)[0]

    def with_point(self, cell: str) -> str:
        """Semicolons separate cells where commas mark decimals, so 1,234 is not in doubt there."""
        return with_point(cell) if self.separator == ";" and in_doubt(cell) else cell

    def has(self, name: str) -> bool:
        """Whether there is such a column."""
        return fold(name) in map(fold, self.header)

    def read(self, *wanted: pl.Expr, most: int | None = None) -> pl.DataFrame:
        """ROW and the wanted columns (see `column`), for each row that is not empty."""
        return read_together([self], *wanted, most=most).drop(PART)

    def _repeated_headers(self, named: pl.Expr, most: int | None) -> list[int]:
        """Those of the `named` rows that are the header again, as where files were joined."""
        rows = _scan([self], most)[0].filter(named).with_columns(pl.col(ROW) + self._body.first_row)
        header, repeats = [*map(fold, self.header), ""], []
        # Only names with a letter count, since a table of counts may be headed 1, 2, 3.
        names = {name for name in header if re.search(r"[^\W\d]", name)}
        most_names = max(1, 0.7 * len(names))
        alike = rows.fill_null("").group_by(pl.exclude(ROW)).agg(ROW).sort(pl.col(ROW).list.min())
        for *written, numbers in alike.collect().iter_rows():
            cells = [fold(cell.strip('\ufeff"')) for cell in written]
            filled = list(filter(None, cells))
            if names and cells == header:
                repeats += numbers
            elif len(set(filled)) == len(filled) and len(names & {*filled}) > most_names:
                raise InputError(
                    f"{self.path}, row {min(numbers)} is a second header, whose columns differ "
                    "from the first. Keep each table in a file of its own, or give every part "
                    "the same columns in the same order."
                )
        note = f"{self.path.name}: Skipped the repeated header in row {listing(repeats, 5)}."
        if repeats and note not in self.notes:
            self.notes.append(note)
        return repeats

    def rows(self) -> list[tuple[int, list[str]]]:
        """The number and trimmed cells of each row that is not empty."""
        frame = self.read(*(column(index).str.strip_chars() for index in range(len(self.header))))
        return [(row, cells) for row, *cells in frame.iter_rows()]


def runs(tables: Iterable[Table]) -> Iterator[list[Table]]:
    """The tables in order, in runs that share a header and so can be read together."""
    run: list[Table] = []
    size = 0
    for table in tables:
        rows = table._body.rows
        own = len(rows) if isinstance(rows, bytes) else _TOGETHER + 1
        is_like = run and (run[0].header, run[0].separator) == (table.header, table.separator)
        if run and not (is_like and size + own <= _TOGETHER):
            yield run
            run, size = [], 0
        run.append(table)
        size += own
    if run:
        yield run


def read_together(run: Sequence[Table], *wanted: pl.Expr, most: int | None = None) -> pl.DataFrame:
    """As `Table.read`, for one of the `runs`. PART says which of its tables each row is from.

    A query costs more than a small file's rows do, so the tables share one.
    """
    header, (rows, starts) = run[0].header, _scan(run, most)
    filled = [pl.col(str(at)).str.strip_chars() != "" for at in range(len(header) + 1)]
    first = pl.col("0")
    filled[0] &= first != END
    # A first cell that begins with anything but a space spares a look at the others.
    used = pl.when(first >= "!", first != END).then(True).otherwise(pl.any_horizontal(filled))
    spellings = [case(name) for name in header if name for case in _CASES]
    names = pl.lit(spellings, pl.List(pl.String))
    named = first.is_in(names) | pl.col("1").is_in(names)
    if FILLED in rows.collect_schema():  # a header has no place among stored numbers
        used, named = pl.col(FILLED), pl.lit(False)
    marks = filled[-1].alias("beyond"), named.alias("named")
    frame = rows.filter(used).select(ROW, *wanted, *marks).collect(engine="streaming")

    sizes = np.diff([*frame[ROW].search_sorted(pl.Series(starts, dtype=pl.UInt32)), len(frame)])
    firsts = np.array([table._body.first_row for table in run], np.uint32)
    shifts = (firsts - np.array(starts, np.uint32)).repeat(sizes)  # which wrap round, and back
    parts = np.arange(len(run), dtype=np.int32).repeat(sizes)
    frame = frame.with_columns(pl.col(ROW) + pl.Series(shifts), pl.Series(PART, parts))
    if frame["named"].any():
        kept = np.ones(len(frame), bool)
        for part in np.unique(frame[PART].filter(frame["named"])):
            own = slice(sizes[:part].sum(), sizes[: part + 1].sum())
            kept[own] = ~np.isin(frame[ROW][own], run[part]._repeated_headers(named, most))
        frame = frame.filter(kept)
    if frame["beyond"].any():
        part, row = frame.filter("beyond").select(PART, ROW).row(0)
        raise InputError(
            f"{run[part].path}, row {row} has more cells than the header. Name every column, and "
            f"put quotes round any value that holds {run[part].separator!r}."
        )
    return frame.drop("beyond", "named")


def _scan(run: Sequence[Table], most: int | None) -> tuple[pl.LazyFrame, list[int]]:
    """The rows under a ROW that counts from 0, and the first of each table's."""
    rows, starts = run[0]._body.rows, [0]
    if isinstance(rows, bytes):
        texts = [cast(bytes, table._body.rows) for table in run]
        rows, starts = delimited.scan(texts, run[0].separator, len(run[0].header))
    return (rows if most is None else rows.head(most)).with_row_index(ROW), starts


def column(index: int) -> pl.Expr:
    """The cells of a column as they were written, spaces included."""
    return pl.col(str(index)).fill_null("")


def read_table(
    source: TableSource,
    expected: Iterable[str],
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """A file's header is its first row with the most of the `expected` column names."""
    path, names = name_of(source), set(map(fold, expected))
    if not is_path(source):
        return _table(path, frames.read(source), [])
    data = files.read(path, MAX_BYTES)
    formats.check(path, data)
    notes, separator, read_as = [], "", ""
    if formats.is_workbook(data):
        with place(path):
            body = spreadsheet.read(Sheets(data), names, sheet)
    else:
        advice = f" Or name its encoding with {option('encoding')}: {text.ENCODINGS}."
        content, read_as = text.decoded(data, path, encoding, advice)
        del data
        if not encoding and not read_as.startswith("utf"):
            notes.append(_encoding_note(path, content))
        with place(path):
            separator, body = delimited.read(content, names)
    return _table(path, body, notes, separator, read_as)


def sheet_names(path: Path, *, hidden: bool = False) -> list[str]:
    """A workbook's sheets, by default only the visible ones. A text file has none."""
    data = files.read(path, MAX_BYTES)
    formats.check(path, data)
    if not formats.is_workbook(data):
        return []
    with place(path):
        sheets = Sheets(data)
    return sheets.names if hidden else sheets.visible


def _table(
    path: Path, body: Body | None, notes: list[str], separator: str = "", encoding: str = ""
) -> Table:
    if body is None:
        raise EmptyTable(f"{path} is empty. It needs a header row, and rows under it.")
    notes += [f"{path.name}: {note}" for note in body.notes]
    return Table(path, body.header, body.header_row, separator, body, notes, encoding)


def _encoding_note(path: Path, content: str) -> str:
    """No detector is reliable on a short list, but its owner can tell at a glance."""
    at = accent.start() if (accent := re.search(r"[^\0-\x7f]", content)) else 0
    cells = re.split(r'[,;|"\t\r\n]', content[max(0, at - 30) : at + 30])
    example = min(cells, key=str.isascii)
    return (
        f"{path.name} is not Unicode, so it was read as Western European, which gives "
        f"{brief(example)}. If that is garbled, name the encoding, as in "
        f"{option('encoding', 'cp1250')} for Central European."
    )
