"""A look at a table, before its columns and codes are chosen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from xlbayes.codes import code
from xlbayes.errors import fold
from xlbayes.progress import Progress, unwatched
from xlbayes.tables.columns import Codes
from xlbayes.tables.frames import to_frame
from xlbayes.tables.table import EmptyTable, TableSource, column, read_table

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
    encoding: str  # empty unless it is a text file


def read(source: TableSource, sheet: str | None, encoding: str | None) -> Preview:
    """With no columns to look for, the header is the first of the widest rows."""
    table = read_table(source, [], sheet, encoding)
    _, *columns = table.read(*map(column, range(len(table.header))))
    head = to_frame([table.header, *pl.DataFrame(columns).head(SHOWN).rows()], like=source)
    named = zip(table.header, columns, strict=True)
    codes = {name: _counted(name, cells) for name, cells in named if name}
    return Preview(head, len(columns[0]), codes, list(table.notes), table.encoding)


def pooled(
    paths: Sequence[Path], sheet: str | None, encoding: str | None, progress: Progress = unwatched
) -> Preview:
    """The first file's head, with the rows and codes of them all. Empty files are passed over."""
    found, empty = [], []
    for done, path in enumerate(paths, 1):
        try:
            found.append(read(path, sheet, encoding))
        except EmptyTable as error:
            empty.append(error)
        progress(done, len(paths))
    if not found:
        raise empty[0]
    names: dict[str, str] = {}
    columns = defaultdict(list)
    for each in found:
        for name, counts in each.codes.items():
            columns[names.setdefault(fold(name), name)].append(counts)
    return replace(
        found[0],
        rows=sum(each.rows for each in found),
        codes={name: _added(counts) for name, counts in columns.items()},
        notes=[*(note for each in found for note in each.notes), *map(str, empty)],
        encoding=min((each.encoding for each in found), key=is_unicode),
    )


def is_unicode(encoding: str) -> bool:
    """Whether a table that was read in this encoding can be read in no other."""
    return not encoding or encoding.startswith("utf")


def _added(counts: Sequence[dict[str, int]]) -> dict[str, int]:
    labels: dict[str, str] = {}
    total: Counter[str] = Counter()
    for each in counts:
        for label, rows in each.items():
            total[labels.setdefault(code(label), label)] += rows
    return dict(total) if all(counts) and len(total) <= MOST_CODES else {}


def _counted(name: str, cells: pl.Series) -> dict[str, int]:
    if cells.n_unique() > MOST_CODES:
        return {}
    found = Codes.of(name, cells.cast(pl.Categorical))
    return dict(zip(found.labels, found.counts, strict=True))
