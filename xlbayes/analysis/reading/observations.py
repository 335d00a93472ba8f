"""The rows that an analysis uses, and an account of those that it leaves out."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.options.parameters import sides
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.files import FILE, Files
from xlbayes.codes import code
from xlbayes.errors import InputError, count, fold, listing, option, pick
from xlbayes.tables.columns import Codes, absent, spelling
from xlbayes.tables.numbers import Texts
from xlbayes.tables.table import ROW

Mask: TypeAlias = NDArray[np.bool_]  # which rows

WEIGHT = "weight"  # the frame's column of how many trials or cases each row stands for


@dataclass(frozen=True, eq=False)
class Observations:
    """Some rows of the files. A column is named as the user typed it."""

    request: Request
    files: Files
    read: pl.DataFrame  # before any row was left out
    frame: pl.DataFrame
    left_out: Mapping[str, int] = field(default_factory=dict)  # by the reason
    #: The rows that failed the filters only because a value was empty. The column `empty NAME`
    #: says in which of them that was NAME's.
    unfilterable: pl.DataFrame = field(default_factory=pl.DataFrame)
    #: For a filtered column, the numbers that it holds where no key was pressed.
    stand_ins: Mapping[str, list[str]] = field(default_factory=dict)
    #: How many of the rows that count lack each of several columns, and what those columns hold.
    gaps: Mapping[str, int] = field(default_factory=dict)
    gaps_in: str = ""
    _known: dict[object, Codes] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def header(self) -> Mapping[str, str]:
        """Each column's name as the files spell it."""
        return self.files.header

    @cached_property
    def weight(self) -> NDArray[np.float64] | None:
        """How many trials or cases each row stands for; None if each is one."""
        return self.frame[WEIGHT].to_numpy() if WEIGHT in self.frame else None

    def total(self, rows: Mask) -> int:
        """How many trials or cases these rows are."""
        return int(rows.sum() if self.weight is None else self.weight[rows].sum())

    def keep(self, rows: Mask, reason: str) -> "Observations":
        """Only these rows. The methods give the `reason` for leaving out the others."""
        if not rows.any():
            raise no_rows_left(len(self), reason)
        if rows.all():
            return self
        return replace(self.counting(~rows, reason), frame=self.frame.filter(rows))

    def counting(self, rows: Mask, reason: str) -> "Observations":
        """Keep every row, but have the methods say that these were left out."""
        return replace(self, left_out=Counter(self.left_out) + Counter({reason: self.total(rows)}))

    def codes(self, name: str) -> Codes:
        """A column's different values, and which each row has."""
        return self._coded(name, code, self.weight)

    def levels(self, name: str) -> Codes:
        """As `codes`, for a column that makes groups. All its blank cells are one group."""
        return self._coded(name, spelling if self.is_exact(name) else group_code)

    def _coded(
        self, name: str, same: Callable[[str], str], weights: NDArray[np.float64] | None = None
    ) -> Codes:
        """Worked out once, since the reading and many checks ask for it."""
        if (name, same) not in self._known:
            cells = self.frame[f"code {name}"].cast(pl.Categorical)
            self._known[name, same] = Codes.of(self.header[name], cells, same, weights)
        return self._known[name, same]

    def is_exact(self, name: str) -> bool:
        """Whether each spelling in a column is a group of its own."""
        return name in self.files.file_columns or self.header[name] in self.named("exact")

    def among(self, name: str, values: Sequence[str], parameter: str) -> Mask:
        """The rows with any of the values, which were given as `parameter`."""
        found = self.levels(name)
        chosen = np.zeros(len(found.codes), bool)
        for value in values:
            same = np.array([each == spelling(value) for each in found.codes])
            if not same.any() or not self.is_exact(name):
                same = np.array([group_code(each) == group_code(value) for each in found.codes])
            if not same.any():
                raise found.lacks(value, option(parameter))
            chosen |= same
        return chosen[found.index]

    def texts(self, name: str) -> Texts:
        """A column's cells as they were written."""
        cells = self.frame[f"text {name}" if f"text {name}" in self.frame else f"code {name}"]
        return Texts(
            cells,
            self.missing(name),
            self.files.decimal_comma,
            lambda row: f"{self.place(row)}: {self.header[name]}",
        )

    def missing(self, name: str) -> list[str]:
        """The values that `missing` names for a column: VALUE for all, or COLUMN=VALUE for one."""
        return [
            value
            for column, equals, value in map(sides, self.request.missing)
            if not equals or fold(pick(column, self.header, "analysed column")) == fold(name)
        ]

    def named(self, parameter: str) -> set[str]:
        """The columns that a parameter names."""
        names = getattr(self.request, parameter)
        return {self.header[pick(name, self.header, "analysed column")] for name in names}

    def empty(self, name: str) -> Mask:
        """The rows in which a column of codes has a usual spelling of a missing value."""
        cells = self.frame[f"code {name}"].cast(pl.Categorical)
        distinct = cells.unique()
        missing = absent(distinct.cast(pl.String).str.normalize("NFKC").str.strip_chars())
        return np.isin(cells.to_physical(), distinct.filter(missing).to_physical())

    @cached_property
    def glimpse(self) -> dict[str, pl.Series]:
        """The columns that nobody named, in the first rows of these, as text."""
        seen = self.files.glimpse
        rows = self.frame.head(len(seen)).select(FILE, ROW)
        found = rows.join(seen, on=[FILE, ROW], maintain_order="left").drop(FILE, ROW)
        return {each.name.removeprefix("text "): each for each in found if len(each)}

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"{self.request.files[self.frame[FILE][row]]}, row {self.frame[ROW][row]}"

    @property
    def file_index(self) -> NDArray[np.int32]:
        """Which of the request's files each row is from."""
        return self.frame[FILE].to_numpy()

    @property
    def paths(self) -> list[Path]:
        """The files that had rows to read."""
        return [path for path in self.request.files if path not in self.files.aborted]

    @property
    def unused(self) -> list[Path]:
        """The files of which no row is left."""
        used = set(self.frame[FILE].unique())
        return [path for at, path in enumerate(self.request.files) if at not in used]

    def methods(self) -> list[str]:
        """Sentences for a methods section."""
        names = listing((path.name for path in self.paths), 12)
        sheet = f" (sheet {self.request.sheet})" if self.request.sheet else ""
        left_out = +Counter(self.left_out)
        reasons = "; ".join(f"{n:,} because {reason}" for reason, n in left_out.items())
        was = "was" if left_out.total() == 1 else "were"
        dropped = (
            f"Of these, {left_out.total():,} {was} left out: {reasons}."
            if left_out
            else "None was left out."
        )
        unused = [
            f"{path.name}, which {self.files.aborted.get(path, 'has no row that was kept')}"
            for path in self.unused
        ]
        read = f"The data were {count(len(self.files.frame), 'row')} from {names}{sheet}"
        if WEIGHT in self.read:
            column, total = self.header[self.request.weights], int(self.read[WEIGHT].sum())
            read += f", which by {column} stood for {count(total, 'observation')}"
        sentences = [
            f"{read}. {dropped}",
            *dict.fromkeys(self.files.notes),
        ]
        if unused:
            sentences.append(f"Files left out: {'; '.join(unused)}.")
        if gaps := listing(f"{rows:,} for {name}" for name, rows in self.gaps.items()):
            sentences.append(
                f"Rows that lacked a {self.gaps_in} counted for the others only: {gaps}."
            )
        return sentences

    def with_gaps(self, noun: str, lacking: Mapping[str, Mask]) -> "Observations":
        """As `counting`, for several columns. A row is left out only if it is `lacking` in all."""
        none = np.all(list(lacking.values()), axis=0)
        what = next(iter(lacking)) if len(lacking) == 1 else f"every {noun}"
        if none.all():
            raise no_rows_left(len(self), f"{what} is missing")
        alone = {name: n for name, rows in lacking.items() if (n := self.total(rows & ~none))}
        return replace(self.counting(none, f"{what} is missing"), gaps=alone, gaps_in=noun)


def no_rows_left(rows: int, reason: str) -> InputError:
    """The refusal of data whose last rows are all left out."""
    return InputError(f"No rows are left: in all {rows:,}, {reason}.")


def group_code(cell: str) -> str:
    """As `code`, but all blank cells are one group."""
    return code(cell.strip())
