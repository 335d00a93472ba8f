"""Which rows are from one case or person, and so are not independent."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.reading.names import person_column
from xlbayes.analysis.reading.observations import Observations
from xlbayes.analysis.roc import RocRequest
from xlbayes.codes import code
from xlbayes.errors import count, fold, option
from xlbayes.tables.numbers import blank

Index = NDArray[np.int64]  # a number for each row's value, or -1 where it has none

_NUMBER = r"[ _.-]?(id|no|nr|num|number|code)"
_CASE = re.compile(
    rf"p?id|(case|specimen|donor|animal)({_NUMBER})?|(sample|record|image|lesion){_NUMBER}"
)


@dataclass(frozen=True)
class Cases:
    """The columns that identify rows, and what follows from them for intervals."""

    columns: dict[str, Index] = field(default_factory=dict)
    cluster: str = ""  # the one that intervals allow for
    withheld: bool = False  # whether no interval can allow for them
    methods: str = ""


def names_cases(column: str) -> bool:
    """Whether a column is named like a participant's or a case's."""
    return bool(person_column([column]) or _CASE.fullmatch(fold(column)))


def find(
    request: RocRequest, data: Observations, grouped: Groups, used: NDArray[np.bool_]
) -> Cases:
    """Judged on the `used` rows."""
    cluster = request.cluster
    taken = {data.header[name] for name in [request.label, *request.score, *request.by]}
    columns = {data.header[cluster]: data.levels(cluster).index.astype(np.int64)} if cluster else {}
    named = list(columns)
    for name in filter(None, [*data.files.others, data.files.people]):
        if data.header[name] not in {*columns, *taken}:
            found = index(data, name)
            is_class = fold(name) == "case" and found.max() < 2  # case or control
            if not is_class and found.max() + 1 < (found >= 0).sum():
                columns[data.header[name]] = found
    group = grouped.index[used]
    within = {name: _within(group, index[used]) for name, index in columns.items()}
    repeating = [name for name in within if name in named or _repeats(group, within[name])]
    columns = {name: np.where(used, index, -1) for name, index in columns.items()}
    if not repeating:
        return Cases(columns)
    widest = next(
        (a for a in repeating if all(_nested(within[b], within[a]) for b in repeating)), ""
    )
    if not widest:
        fewest = min(repeating[len(named) :], key=lambda name: columns[name].max())
        why = f"rows repeat over {' and '.join(repeating)}, and neither lies within the other"
        return _withheld(columns, why, f"add {option('by', fewest)}")
    if (within[widest] < 0).any():
        why = f"rows of one {widest} are not independent, and some rows have no {widest}"
        return _withheld(columns, why, f"fill it in, or add {option('cluster', widest)}")
    clusters = len(np.unique(columns[widest][used]))
    if not used.any() or np.bincount(within[widest]).max() == 1:
        return Cases(columns, methods=f"No {widest} had more than one row in a group.")
    return Cases(
        columns,
        widest,
        methods=f"Rows of one {widest} were not taken as independent: every interval and test "
        f"allows for these {count(clusters, 'cluster')}.",
    )


def _withheld(columns: dict[str, Index], why: str, mend: str) -> Cases:
    methods = f"Intervals and tests are left out, because {why}. To get them, {mend}."
    return Cases(columns, withheld=True, methods=methods)


def index(data: Observations, name: str) -> Index:
    """P1 and p1 are one value, and so are 01, 1 and 1.0. There may be a million of them."""
    texts = data.texts(name)
    written = texts.cells.cast(pl.String)
    missing = pl.Series(list(map(code, texts.missing)), dtype=pl.String)
    cells = written.cast(pl.Int64, strict=False)
    if cells.null_count():
        cells = written.str.strip_chars().str.to_lowercase()
        if cells.str.contains(r"^0|[.,]0+$").any():
            cells = cells.str.replace(r"^0*(\d+)([.,]0+)?$", "$1")
        absent = pl.Series(blank(cells)) | cells.is_in(missing.to_list())
    else:
        absent = cells.is_in(missing.cast(pl.Int64, strict=False).drop_nulls().to_list())
    return (cells.set(absent, None).rank("dense").cast(pl.Int64) - 1).fill_null(-1).to_numpy()


def _within(group: NDArray[np.intp], index: Index) -> Index:
    """The values numbered afresh, so that no two groups have one in common."""
    known, found = index >= 0, np.full(len(index), -1)
    pairs = group * (index.max(initial=0) + 1) + index
    found[known] = np.unique(pairs[known], return_inverse=True)[1]
    return found


def _repeats(group: NDArray[np.intp], index: Index) -> bool:
    """Whether a group pools several values, of which one has several rows."""
    known = index >= 0
    rows = np.bincount(index[known])[index[known]]
    return bool(((rows > 1) & (rows < np.bincount(group[known])[group[known]])).any())


def _nested(inner: Index, outer: Index) -> bool:
    """Whether rows that share `inner` always share `outer`."""
    known = inner >= 0
    home = np.zeros(inner.max(initial=0) + 1, np.int64)
    home[inner[known]] = outer[known]
    return bool((home[inner[known]] == outer[known]).all())
