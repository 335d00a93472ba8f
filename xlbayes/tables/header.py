"""Which of a table's first rows is its header, and which rows under it are not data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

from xlbayes.errors import fold

SEARCHED = 100  # rows
FILLED = "filled"  # a column of a data frame with numbers: whether a row holds anything
LABELS_WITHIN = 6  # rows under a header, with any empty ones
END = "END OF FILE"  # Gorilla closes an export with a row that has only this, in its first cell
_QUALTRICS = {"responseid", "startdate", "enddate", "recordeddate"}


class Header(NamedTuple):
    """The row that serves best as a header."""

    named: int  # how many of the wanted columns it has
    filled: int
    at: int
    cells: list[str]  # empty if the table is


class Body(NamedTuple):
    """A header and the rows under it, from any format. A file's rows are counted from 1."""

    header: list[str]
    header_row: int
    first_row: int
    #: Strict CSV, or else columns named "0", "1", …, with one more than the header has.
    rows: bytes | pl.LazyFrame
    notes: list[str]


def find(rows: Iterable[Sequence[str]], names: set[str]) -> Header:
    """The first row with the most of the folded `names`, or if none has any, the widest."""

    def merit(row: Header) -> tuple[int, int]:
        return row.named, min(row.filled, 2) if row.named else row.filled  # one cell is a title

    best, top = Header(0, 0, 0, []), []
    for at, cells in enumerate(islice(rows, SEARCHED)):
        if any(row := [cell.strip() for cell in cells]):
            top.append(
                Header(len(names.intersection(map(fold, row))), sum(map(bool, row)), at, row)
            )
            best = max(best, top[-1], key=merit)
            if merit(best) == (len(names), 2) and names:  # which no later row can beat
                break
    return best if best.named or not top else _above(best, top)


def _above(widest: Header, top: list[Header]) -> Header:
    """The header over the widest row, if that is a row of data.

    Data are wider than their header where a column has no name, or a note stands beside them.
    """
    cells = [shapes(row.cells) for row in top]
    seen, at = Counter(cell for row in cells for cell in row), top.index(widest)
    columns = Counter(column for row in cells[at:] for column, _ in row)
    usual = sorted(column for column, rows in columns.items() if 2 * rows > len(cells) - at)[1:]
    unnamed = [len(set(usual) - set(dict(row))) for row in cells[:at]]
    if at and min(unnamed) <= len(usual) // 3 and any(seen[cell] > 1 for cell in cells[at]):
        return top[unnamed.index(min(unnamed))]._replace(filled=widest.filled)
    return widest


def shapes(row: Sequence[str]) -> list[tuple[int, str]]:
    """Each filled cell's column, and one spelling for values that differ only in their numbers."""
    return [(at, re.sub(r"-?\d[\d.]*", "0", cell.strip())) for at, cell in enumerate(row) if cell]


def label_rows(header: Sequence[str], under: Sequence[Sequence[str]]) -> int:
    """How many of the rows `under` a header it takes to pass Qualtrics' texts and import ids."""
    filled = [(count, row) for count, row in enumerate(under, 1) if "".join(row).strip()][:2]
    under = [row for _, row in filled]
    for count, row in filled:
        if any(cell.startswith(('{"ImportId":', "{'ImportId':")) for cell in row):
            return count
    if not under:
        return 0
    has_questions = any(re.fullmatch(r"Q\d+(_\w+)?", name) for name in header)
    for at, (name, label) in enumerate(zip(header, under[0], strict=False)):
        name, label = (fold(each).replace(" ", "") for each in (name, label))
        repeated = name == label and (name in _QUALTRICS or (has_questions and name))
        # The labels may be in any language, but every response's id begins alike.
        is_id = [row[at].startswith("R_") for row in under if at < len(row)]
        if repeated or (name in ("responseid", "v1") and label and is_id == [False, True]):
            return filled[0][0]
    return 0


def label_notes(labels: int) -> list[str]:
    """What to tell the user of the rows that `label_rows` found."""
    return ["Skipped the Qualtrics labels under the header."] if labels else []
