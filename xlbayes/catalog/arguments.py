"""The kinds of argument, and how each is checked when it comes from Python."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from numbers import Real
from operator import and_
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.series import is_blank, place
from xlbayes.errors import DomainError, InputError, brief, pick
from xlbayes.formula.expr import Num

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Domain:
    """The numbers that are allowed. `strict` leaves out the ends."""

    low: float = -math.inf
    high: float = math.inf
    strict: bool = False
    whole: bool = False

    def conditions(self, x: Num) -> list[Num]:
        """All that must hold of a finite number, an array or a cell."""
        found = []
        if self.low > -math.inf:
            found.append(x > self.low if self.strict else x >= self.low)
        if self.high < math.inf:
            found.append(x < self.high if self.strict else x <= self.high)
        if self.whole:
            found.append(x == np.floor(x))
        return found

    def holds(self, x: Num) -> Num:
        return reduce(and_, self.conditions(x), abs(x) < math.inf)

    def __str__(self) -> str:
        noun = "a whole number" if self.whole else "a number"
        low, high = f"{self.low:,.15g}", f"{self.high:,.15g}"
        if self.low == -math.inf:
            return noun
        if self.high == math.inf:
            return f"{noun} above {low}" if self.strict else f"{noun} of {low} or more"
        if self.whole and self.high == self.low + 1:
            return f"{low} or {high}"
        return (
            f"{noun} above {low} and below {high}"
            if self.strict
            else f"{noun} from {low} to {high}"
        )


def is_number(value: object) -> bool:
    """Whether this is a real number. A logical value is not."""
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def to_float(value: Any) -> float:
    """A number as a float; infinite if it is too large for one."""
    try:
        return float(value)
    except OverflowError:
        return math.inf


def _floats(name: str, value: object, logical: bool = False) -> Floats:
    """Numbers from Python as an array, with NaN for blanks. `logical` lets True pass as 1."""
    listed = isinstance(value, list | tuple)
    if listed and set(map(type, value)) <= {float}:  # type: ignore[call-overload]
        return np.array(value)
    array = np.asarray(value, dtype=object if listed else None)  # or True would pass as 1
    if array.dtype.kind in ("fiub" if logical else "fiu"):
        return array.astype(float, copy=False)
    items = (array.astype(str) if array.dtype.kind in "mM" else array).ravel().tolist()
    samples = {type(item): item for item in items}
    blanks = {kind for kind, item in samples.items() if is_blank(item)}
    numbers = {kind for kind, item in samples.items() if is_number(item)}
    if logical:
        numbers |= {bool, np.bool_}
    if wrong := samples.keys() - blanks - numbers:
        bad = [type(item) in wrong for item in items]
        at = place(value, np.reshape(bad, array.shape))
        raise InputError(f"{name} is {brief(items[bad.index(True)])}{at}, but must be a number.")
    floats = [np.nan if type(item) in blanks else to_float(item) for item in items]
    return np.reshape(floats, array.shape)


@dataclass(frozen=True)
class Number:
    """A number. A range or an array in its place gives a result for each element."""

    help: str
    domain: Domain = Domain()

    @property
    def allowed(self) -> str:
        return str(self.domain)

    def check(self, name: str, value: object) -> Num:
        if type(value) in (float, int) and self.domain.holds(number := to_float(value)):
            return np.float64(number)
        array = _floats(name, value)
        self._refuse(name, value, array, self.domain.holds(array))
        return array

    def _refuse(self, name: str, value: object, array: Floats, good: Num) -> None:
        if not good.all():
            found = brief(float(array[~good][0])) + place(value, ~good)
            raise DomainError(f"{name} is {found}, but must be {self.domain}.")


@dataclass(frozen=True)
class Column(Number):
    """A column of data, taken whole. A blank in it reaches the function as NaN."""

    paired: bool = True  # its rows go with those of the function's other columns
    repeats: bool = False  # a single value stands for every row
    logical: bool = False  # in Python, True and False pass as 1 and 0

    @property
    def allowed(self) -> str:
        return f"a column or row, each {self.domain}"

    def check(self, name: str, value: object) -> Floats:
        array = flat(name, _floats(name, value, self.logical))
        self._refuse(name, value, array, self.domain.holds(array) | np.isnan(array))
        return array


@dataclass(frozen=True)
class Option:
    """One of a few words."""

    help: str
    choices: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return f"{', '.join(self.choices[:-1])} or {self.choices[-1]}"

    def check(self, name: str, value: object) -> str:
        return pick(str(value), self.choices, name)


def flat(name: str, array: NDArray[Any]) -> NDArray[Any]:
    """One column or row as a flat array. Any other shape is refused."""
    if sum(length > 1 for length in array.shape) > 1:
        raise InputError(f"{name} has the shape {array.shape}, but must be one column or row.")
    return array.ravel()


Kind: TypeAlias = Number | Option
