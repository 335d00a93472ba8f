"""A look at a table, before its columns and codes are chosen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.reading import items
from xlbayes.analysis.reading.files import FILE, without_footers
from xlbayes.errors import fold
from xlbayes.progress import Progress, unwatched
from xlbayes.tables.columns import Codes
from xlbayes.tables.frames import to_frame
from xlbayes.tables.table import (
    PART,
    ROW,
    EmptyTable,
    Table,
    TableSource,
    column,
    read_table,
    read_together,
    runs,
)

SHOWN = 20  # rows
MOST_CODES = 200
_SAMPLED = 4000  # rows in all, unless that leaves a file fewer than _FEWEST
_FEWEST = 40


@dataclass(frozen=True)
class Preview:
    """A table as it was read."""

    head: Any  # a data frame of its first rows, as text
    rows: int  # in all
    #: For each named column, how many rows have each code. Empty if there are over MOST_CODES.
    #: A survey also has the columns of its stacked `items`.
    codes: dict[str, dict[str, int]]
    notes: list[str]
    encoding: str  # empty unless it is a text file
    sample: pl.DataFrame  # the named columns in rows from all over the tables, as text
    sample_files: pl.Series  # where each of those rows is from, named as `by` would name it


def pooled(
    sources: Sequence[TableSource],
    sheet: str | None,
    encoding: str | None,
    progress: Progress = unwatched,
) -> Preview:
    """The first table's head, with the rows and codes of them all. Empty files are passed over."""
    head, rows, encodings, empty = None, 0, [], []
    notes: list[str] = []
    samples, origins = [], []
    names: dict[str, str] = {}
    cells: dict[str, Counter[str] | None] = {}  # None once a column has too many

    def tables() -> Iterator[Table]:
        for done, source in enumerate(sources, 1):
            try:
                yield read_table(source, [], sheet, encoding)
            except EmptyTable as error:
                empty.append(error)
            progress(done, len(sources))

    for run in runs(tables()):
        header = run[0].header
        frame = without_footers(run, read_together(run, *map(column, range(len(header)))))
        sizes, frame = np.bincount(frame[PART], minlength=len(run)), frame.drop(ROW, PART)
        if head is None:
            head = to_frame([header, *frame.head(min(SHOWN, sizes[0])).rows()], like=sources[0])
        rows += len(frame)
        alike = Counter(map(fold, set(header)))
        own = {}
        for name, each in dict(zip(header, frame, strict=True)).items():
            first = name if alike[fold(name)] > 1 else names.setdefault(fold(name), name)
            cells[first] = _with(cells.get(first, Counter()), each)
            own[first] = each
        sampled = []
        for table, size, start in zip(run, sizes, sizes.cumsum() - sizes, strict=True):
            sampled.append(start + _spread(size, max(_SAMPLED // len(sources), _FEWEST)))
            origins += [str(table.path)] * len(sampled[-1])
            notes += table.notes
            encodings.append(table.encoding)
        samples.append(pl.DataFrame(own)[np.concatenate(sampled)])
    if head is None:
        raise empty[0]
    cells |= _of_items(cells, rows)
    codes = {name: _by_code(name, counts) for name, counts in cells.items() if name}
    sample = pl.concat(samples, how="diagonal").drop("", strict=False).rechunk().fill_null("")
    files = pl.Series("filename" if FILE in names else FILE, origins, pl.String)
    notes += map(str, empty)
    return Preview(head, rows, codes, notes, min(encodings, key=is_unicode), sample, files)


def _of_items(cells: dict[str, Counter[str] | None], rows: int) -> dict[str, Counter[str] | None]:
    kinds = items.items_of(list(cells))
    answers = sum((cells[name] or Counter() for name in kinds), Counter[str]())
    found: dict[str, Counter[str] | None] = {
        items.NAME: Counter(dict.fromkeys(kinds, rows)),
        items.KIND: Counter({kind: n * rows for kind, n in Counter(kinds.values()).items()}),
        items.ANSWER: answers if len(answers) <= MOST_CODES else None,
    }
    return found if kinds else {}


def _spread(rows: int, most: int) -> NDArray[np.int64]:
    """Some rows, in order. They are drawn, since even steps could keep time with a design.

    A large sample begins with the first rows, and so has all the trials of a few people.
    """
    first = min(rows, max(0, most - _SAMPLED // 2))
    drawn = np.random.default_rng(0).choice(rows - first, min(rows, most) - first, replace=False)
    return np.concatenate([np.arange(first), first + np.sort(drawn)])


def is_unicode(encoding: str) -> bool:
    """Whether a table that was read in this encoding can be read in no other."""
    return not encoding or encoding.startswith("utf")


def _with(counts: Counter[str] | None, cells: pl.Series) -> Counter[str] | None:
    if counts is None or cells.n_unique() > MOST_CODES:
        return None
    counts.update(dict(cells.value_counts().iter_rows()))
    return counts if len(counts) <= MOST_CODES else None


def _by_code(name: str, counts: Counter[str] | None) -> dict[str, int]:
    if not counts:
        return {}
    found = Codes.of(name, pl.Series(list(counts), dtype=pl.Categorical))
    rows = np.bincount(found.index, list(counts.values())).astype(int)
    return dict(zip(found.labels, rows.tolist(), strict=True))
