"""The groups that `by` makes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.reading.files import FILE
from xlbayes.analysis.reading.names import EMPTY
from xlbayes.analysis.reading.observations import Observations
from xlbayes.errors import InputError, count, listing, option

MAX_GROUPS = 100_000


@dataclass(frozen=True)
class Groups:
    """A group for each combination of values that occurs."""

    columns: list[str]
    keys: list[tuple[str, ...]]
    index: NDArray[np.intp]  # of each row's group
    pooled: str  # in words
    values: Sequence[Sequence[str]] = ()  # of each column, in order

    def __len__(self) -> int:
        return len(self.keys)

    def tally(
        self, kinds: NDArray[np.integer], size: int, weights: NDArray[np.float64] | None = None
    ) -> NDArray[np.int64]:
        """How many rows of each kind each group has."""
        counts = np.bincount(self.index * size + kinds, weights, len(self) * size)
        return counts.reshape(-1, size).astype(np.int64)

    def rows(self) -> list[NDArray[np.intp]]:
        """The rows of each group."""
        return np.split(self.index.argsort(kind="stable"), np.bincount(self.index).cumsum()[:-1])

    def over(self, columns: Collection[int]) -> NDArray[np.intp]:
        """A number for each group, shared by those that differ only in these columns."""
        kept = [at for at in range(len(self.columns)) if at not in columns]
        numbers: dict[tuple[str, ...], int] = {}
        rests = (tuple(key[at] for at in kept) for key in self.keys)
        return np.array([numbers.setdefault(rest, len(numbers)) for rest in rests])

    def only(self, kept: NDArray[np.bool_]) -> "Groups":
        """These groups alone. The rows of the others get the index -1."""
        index = np.where(kept, kept.cumsum() - 1, -1)[self.index]
        return replace(self, keys=list(compress(self.keys, kept)), index=index)

    def name(self, group: int) -> str:
        """A group in words."""
        return (
            ", ".join(
                f"{column} {value}"
                for column, value in zip(self.columns, self.keys[group], strict=True)
            )
            or "All rows"
        )


def distinct(values: NDArray[np.intp], limit: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The different values, which are under `limit`, and which of them each row has."""
    if limit > len(values):
        return np.unique(values, return_inverse=True)
    used = np.bincount(values) > 0  # counting is faster than sorting
    return np.flatnonzero(used), (used.cumsum() - 1)[values]


def groups(data: Observations) -> Groups:
    """The groups of the rows that are left."""
    index, columns, values = np.zeros(len(data), np.intp), [], []
    keys: list[tuple[str, ...]] = [()]
    for name in {data.header[name]: name for name in data.request.by}.values():
        found = data.levels(name)
        width = len(found.codes)
        present, index = distinct(index * width + found.index, len(keys) * width)
        if len(present) > MAX_GROUPS:
            raise InputError(
                f"{option('by', name)} makes more than the limit of {MAX_GROUPS:,} groups. "
                "Leave it out."
            )
        values.append([label or EMPTY for label in found.labels])
        keys = [(*keys[each // width], values[-1][each % width]) for each in present.tolist()]
        columns.append(found.name)
    files = len(data.paths)
    across = f" across {count(files, 'file')}" if files > 1 and FILE not in columns else ""
    if columns:
        each = f"{' × '.join(columns)} ({count(len(keys), 'group')})"
        pooled = f"Rows were pooled{across} within each {each}, and over every other column."
    else:
        pooled = f"All rows were pooled{across}."
    if between := listing(data.header[name] for name in data.request.between):
        pooled += f" Each value of {between} had people of its own."
    return Groups(columns, keys, index, pooled, values)
