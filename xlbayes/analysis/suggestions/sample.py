"""A table's sampled rows, as the evidence that each column's name and values give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.reading.classes import Level, levels_of
from xlbayes.analysis.reading.observations import Mask
from xlbayes.tables.columns import Codes, absent

_MOST_LEVELS = 40
_NEARLY_ALL = 0.95  # of a column's values, so that a stray one does not hide what it is


def words_of(text: str) -> str:
    """In lower case with single spaces: corrAns is "corr ans", and key_resp2 is "key resp 2"."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+|%", text)).lower()


def has(pattern: str, words: str) -> bool:
    """Whether any of a pattern's alternatives is among the words, whole."""
    return bool(re.search(rf"(?<!\S)(?:{pattern})(?!\S)", words))


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Its values are looked at only when something is asked of them."""

    name: str
    words: str  # of the name
    whole: pl.Series
    rows: Mask  # those that are left

    @cached_property
    def cells(self) -> pl.Series:
        return self.whole.filter(self.rows)

    @cached_property
    def filled(self) -> Mask:
        return ~absent(self.cells.str.strip_chars()).to_numpy()

    @cached_property
    def distinct(self) -> int:
        """How many different values it has."""
        return self.cells.filter(self.filled).n_unique()

    @cached_property
    def _codes(self) -> Codes:
        few = self.cells if self.cells.n_unique() <= _MOST_LEVELS else self.cells.clear()
        return Codes.of(self.name, few.cast(pl.Categorical))

    @cached_property
    def levels(self) -> list[Level]:
        """Its codes in order, blanks included. A column with many has none."""
        return levels_of(self._codes)

    @cached_property
    def values(self) -> list[Level]:
        """The levels that do not stand for a missing value."""
        return [each for each in self.levels if not each.is_absence]

    @cached_property
    def pair(self) -> list[Level]:
        """The two values that nearly all rows have, if there are such."""
        two = sorted(self.values, key=lambda each: each.rows)[-2:]
        most = sum(each.rows for each in two) >= _NEARLY_ALL * sum(v.rows for v in self.values)
        return [each for each in self.values if each in two] if most and len(two) == 2 else []

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """NaN where a cell is no number, and everywhere unless nearly all values are numbers."""
        plain = self.cells.str.strip_chars(" %<>").str.replace(",", ".", literal=True)
        found = plain.cast(pl.Float64, strict=False).to_numpy()
        is_numeric = np.isfinite(found).sum() >= 0.9 * self.filled.sum()
        return np.where(np.isfinite(found) & is_numeric, found, np.nan)

    @cached_property
    def known(self) -> NDArray[np.float64]:
        """The numbers that there are."""
        return self.numbers[~np.isnan(self.numbers)]

    def among(self, *levels: Level) -> Mask:
        """The rows that have any of these levels."""
        return np.array([each in levels for each in self.levels], bool)[self._codes.index]


class Sample:
    """The rows that are left, by column."""

    def __init__(self, columns: list[Column], files: Column) -> None:
        self.columns, self.files = columns, files

    @classmethod
    def of(cls, frame: pl.DataFrame, files: pl.Series) -> "Sample":
        """`files` has the name of each row's file, under the name that `by` knows it by."""
        rows = np.ones(len(files), bool)
        *columns, last = (
            # Gorilla puts a word before the names of the experimenter's own columns.
            Column(each.name, words_of(each.name.removeprefix("Spreadsheet:")), each, rows)
            for each in (*frame, files)
        )
        return cls(columns, last)

    def __len__(self) -> int:
        return int(self.files.rows.sum())

    def __iter__(self) -> Iterator[Column]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> Column:
        return next(each for each in (*self, self.files) if each.name == name)

    def keep(self, kept: Mask) -> "Sample":
        """With only these of its rows."""
        rows = self.files.rows.copy()
        rows[rows] = kept
        *columns, files = (Column(c.name, c.words, c.whole, rows) for c in (*self, self.files))
        return Sample(columns, files)


def combinations(*columns: Column, rows: Mask | None = None) -> int:
    """How many different rows these columns have between them."""
    frame = pl.DataFrame({str(at): each.cells for at, each in enumerate(columns)})
    return (frame if rows is None else frame.filter(rows)).n_unique()
