"""Rows that each stand for a number of cases. Where `counts` is None, every row is one case."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog import Column, Domain
from xlbayes.catalog.arguments import Floats
from xlbayes.errors import InputError
from xlbayes.formula.expr import Num

MOST_CASES = 1e18  # so that their number fits in an integer

Counts = Annotated[
    Num, Column("How many cases each row stands for; 1 if omitted", Domain(0, 1e15, whole=True))
]


def within_limit(counts: Num) -> Num:
    """The same counts, unless they add up to too many."""
    if np.nansum(counts) > MOST_CASES:
        raise InputError(f"The counts add up to more than {MOST_CASES:g}, which is the limit.")
    return counts


def counts_of(rows: NDArray[Any], counts: Floats | None) -> Floats | None:
    """The counts of some rows, which are given as a mask or by number."""
    return None if counts is None else counts[rows]


def cases_in(rows: NDArray[np.bool_], counts: Floats | None) -> int:
    """How many cases these rows stand for."""
    return int(np.count_nonzero(rows) if counts is None else np.nansum(counts[rows]))


@dataclass(frozen=True)
class Counted:
    """Some values, and how many cases have each. To count cases by value, they must be sorted."""

    values: Floats
    counts: Floats | None

    @property
    def cases(self) -> int:
        """How many cases there are in all."""
        return int(self.before(len(self.values)))

    @cached_property
    def mean(self) -> float:
        """The mean over the cases."""
        return np.average(self.values, weights=self.counts)

    def variance_of_mean(self) -> float:
        """The square of the mean's standard error, if the cases are independent."""
        squares = Counted((self.values - self.mean) ** 2, self.counts)
        return squares.mean / (self.cases - 1)

    def take(self, rows: NDArray[np.intp]) -> "Counted":
        """These rows, in this order."""
        return Counted(self.values[rows], counts_of(rows, self.counts))

    def before(self, row: Num) -> Num:
        """How many cases the rows before this one stand for."""
        return row if self.counts is None else self._running[row]

    def below(self, value: Num) -> Num:
        """How many cases have a lower value."""
        return self.before(self.values.searchsorted(value))

    def up_to(self, value: Num) -> Num:
        """How many cases have this value or a lower one."""
        return self.before(self.values.searchsorted(value, "right"))

    def value_of(self, case: int) -> Num:
        """The value of a case, numbered from 0, or infinity if there are too few cases."""
        row = case if self.counts is None else self._running.searchsorted(case, "right") - 1
        return self.values[row] if row < len(self.values) else np.inf

    @cached_property
    def _running(self) -> Num:
        """The cases before each row, and then all of them."""
        return None if self.counts is None else np.append(0, self.counts.cumsum())


def ranked(values: Floats, rows: NDArray[np.bool_], counts: Floats | None) -> Counted:
    """The values of some rows, lowest first."""
    found = Counted(values.compress(rows), counts_of(rows, counts))
    if counts is not None:
        return found.take(found.values.argsort())
    found.values.sort()
    return found
