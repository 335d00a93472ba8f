"""A look at a table, before its columns and codes are chosen."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from xlbayes.tables.columns import Codes
from xlbayes.tables.frames import to_frame
from xlbayes.tables.table import TableSource, column, read_table

SHOWN = 20  # rows
MOST_CODES = 200


@dataclass(frozen=True)
class Preview:
    """A table as it was read."""

    head: Any  # a data frame of its first rows, as text
    rows: int  # in all
    #: For each named column, how many rows have each code. Empty if there are over MOST_CODES.
    codes: dict[str, dict[str, int]]
    notes: list[str]


def read(source: TableSource, sheet: str | None, encoding: str | None) -> Preview:
    """With no columns to look for, the header is the first of the widest rows."""
    table = read_table(source, [], sheet, encoding)
    _, *columns = table.read(*map(column, range(len(table.header))))
    head = to_frame([table.header, *pl.DataFrame(columns).head(SHOWN).rows()], like=source)
    named = zip(table.header, columns, strict=True)
    codes = {name: _counted(name, cells) for name, cells in named if name}
    return Preview(head, len(columns[0]), codes, list(table.notes))


def _counted(name: str, cells: pl.Series) -> dict[str, int]:
    if cells.n_unique() > MOST_CODES:
        return {}
    found = Codes.of(name, cells.cast(pl.Categorical))
    return dict(zip(found.labels, found.counts, strict=True))
