"""Judging rows by `where` and `require`."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.errors import InputError, brief, option
from xlbayes.tables import text
from xlbayes.tables.numbers import blank, numbers

if TYPE_CHECKING:
    from xlbayes.analysis.data import Data

Rows: TypeAlias = NDArray[np.bool_]

_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==|=|<|>)(.*)", re.S)
_COMPARE = {"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal}
_NO_TIME = (0, -1, -99, -999)  # what programs log as the time of a key that was never pressed


class _Filter(NamedTuple):
    column: str
    passes: Rows
    unjudged: Rows  # those that fail for want of a value
    reason: str


class Condition(NamedTuple):
    """One of `where`, such as rt>150."""

    column: str
    sign: str
    value: str

    @classmethod
    def of(cls, typed: str) -> "Condition":
        """From the user's text."""
        if not (match := _CONDITION.fullmatch(typed)):
            raise InputError(
                f"{option('where')} {brief(typed)} is not a condition. Write COLUMN=VALUE, or use "
                "!=, < or >."
            )
        return cls(match[1].strip(), match[2].replace("==", "="), match[3].strip())

    @property
    def compares(self) -> bool:
        """Whether it takes its column as numbers, not codes."""
        return self.sign in _COMPARE


def no_rows_left(rows: int, reason: str) -> InputError:
    """The refusal of data whose last rows are all left out."""
    return InputError(f"No rows are left: in all {rows:,}, {reason}.")


class Filtering:
    """Which rows pass the filters, and which fail only for want of a value."""

    def __init__(
        self,
        data: "Data",
        conditions: Sequence[Condition],
        analysed: Sequence[str],
        keep_empty: Collection[str],
        drop_empty: Collection[str],
    ) -> None:
        self._data, self._analysed = data, analysed
        self._keep_empty, self._drop_empty = keep_empty, drop_empty
        self.passed, self.possible = np.ones((2, len(data)), bool)  # possible: or never judged
        filtered = [*data.request.require, *(each.column for each in conditions)]
        #: For each filtered column, the rows that it could not judge.
        self.wanting = {data.header[name]: np.zeros(len(data), bool) for name in filtered}
        #: For a filtered column, the numbers that it holds where no key was pressed.
        self.stand_ins: dict[str, list[str]] = {}
        for each in self._matches(conditions):
            self._apply(*each)
        for condition in conditions:
            if condition.compares:
                self._apply(*self._comparison(*condition))

    def _apply(self, name: str, passes: Rows, unjudged: Rows, reason: str) -> None:
        column, passed = self._data.header[name], self.passed
        if column in self._keep_empty:
            passes = passes | unjudged
        elif column in self._drop_empty:
            unjudged = passes
        else:
            self.wanting[column] |= unjudged
        if not (passed & passes).any():
            raise no_rows_left(passed.sum(), reason)
        self._data.left_out[reason] += int((passed & ~passes).sum())
        passed[~passes] = self.possible[~(passes | unjudged)] = False

    def _matches(self, conditions: Sequence[Condition]) -> Iterator[_Filter]:
        data = self._data
        for name in data.request.require:
            empty = blank(data.texts(name).cells)
            yield _Filter(name, ~empty, empty, f"{name} is empty")
        for name in dict.fromkeys(name for name, sign, _ in conditions if sign == "="):
            values = [value for each, sign, value in conditions if (each, sign) == (name, "=")]
            passes = data.among(name, values, "where")
            reason = f"{name} is not {' or '.join(values)}"
            yield _Filter(name, passes, data.empty(name) & ~passes, reason)
        for name, sign, value in conditions:
            if sign == "!=":
                passes = ~data.among(name, [value], "where")
                yield _Filter(name, passes, np.zeros(len(data), bool), f"{name} is {value}")

    def _comparison(self, name: str, sign: str, value: str) -> _Filter:
        data, wanted = self._data, self.passed
        cells, missing, decimal_comma, where = data.texts(name)
        if not wanted.all():  # text in a row that is already out must do no harm
            is_number = cells.cast(pl.Float64, strict=False).is_finite().fill_null(False)
            cells = cells.set(~(is_number | pl.Series(wanted)), "")
        values = numbers(cells, missing, decimal_comma, where)
        passes = _COMPARE[sign](values, text.number(value, f"{option('where')} {name}{sign}"))
        timeless = ~passes & np.isin(values, _NO_TIME)
        if timeless.any():
            timeless &= np.any([data.empty(each) for each in self._analysed], axis=0)
            stand_ins = [f"{each:g}" for each in np.unique(values[timeless])]
            self.stand_ins.setdefault(data.header[name], []).extend(stand_ins)
        return _Filter(name, passes, np.isnan(values) | timeless, f"{name} is not {sign} {value}")
