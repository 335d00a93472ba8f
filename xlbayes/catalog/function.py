"""A cell function: its parameters, and its calls on cells and on Python values."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_
from typing import Any, Literal

import numpy as np

from xlbayes.catalog import series
from xlbayes.catalog.arguments import Column, Kind, Number
from xlbayes.errors import DomainError, InputError, brief
from xlbayes.formula.expr import Call, Num, lift

Arguments = dict[str, Any]

#: "each": a result for each element of the number arguments. "whole": one table or column, from
#: single numbers. "rows": like "whole", with a result for each row of the data columns.
Gives = Literal["each", "whole", "rows"]

REQUIRED = inspect.Parameter.empty
CATALOGUE: dict[str, "CellFunction"] = {}


@dataclass(frozen=True)
class Parameter:
    """One argument of a cell function."""

    name: str
    kind: Kind
    default: Any

    @property
    def optional(self) -> bool:
        return self.default is not REQUIRED

    @cached_property
    def is_number(self) -> bool:
        """Whether it takes single numbers, as opposed to a column or an option."""
        return type(self.kind) is Number


@dataclass(frozen=True)
class Needs:
    """A condition on several arguments, which `test` takes by their names.

    For an optional argument, `test` has a default of its own.
    """

    test: Callable[..., Num]
    words: str  # what is wrong when it fails

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.test).parameters)

    def holds(self, arguments: Arguments) -> Num:
        return self.test(*(arguments[name] for name in self.names if name in arguments))


@dataclass(frozen=True)
class CellFunction:
    """An entry of the catalogue, from which every form of the function is made."""

    name: str
    body: Callable[..., Any]
    parameters: tuple[Parameter, ...]
    fields: tuple[str, ...]  # of the NamedTuple that it returns, if it does
    example: tuple[Any, ...]
    closed_form: bool
    gives: Gives
    needs: tuple[Needs, ...]
    undefined: str  # where else the result is undefined, in words

    @property
    def record(self) -> Any:
        """The NamedTuple that it returns, or None."""
        return self.body.__annotations__["return"] if self.fields else None

    @cached_property
    def required(self) -> int:
        """How many arguments must be given."""
        return sum(not p.optional for p in self.parameters)

    @cached_property
    def _paired(self) -> dict[str, Column]:
        return {
            p.name: p.kind for p in self.parameters if isinstance(p.kind, Column) and p.kind.paired
        }

    def trace(self, given: Arguments) -> Call:
        """The call on symbolic cells, which gives a formula."""
        if not self.closed_form:
            raise TypeError(f"{self.name} is not a closed form, so it has no formula")
        args = [lift(given[p.name]) if p.name in given else None for p in self.parameters]
        return Call(self.name, args, lift(self.body(**given)))

    def align(self, arguments: Arguments) -> None:
        """Give the paired data columns one length."""
        if not self._paired:
            return
        lengths = {name: len(arguments[name]) for name in self._paired if name in arguments}
        rows = max(lengths.values(), default=0)
        for name, length in lengths.items():
            if length == 1 and self._paired[name].repeats:
                arguments[name] = np.repeat(arguments[name], rows)
            elif length != rows:
                found = ", ".join(f"{key} has {count}" for key, count in lengths.items())
                raise InputError(f"The columns must be equally long, but {found}.")

    @np.errstate(all="ignore")
    def compute(self, arguments: Arguments) -> Any:
        """The result for checked arguments, with NaN where it is undefined."""
        result = self.body(**arguments)
        if not self.needs or (good := self._meets(arguments)).all():
            return result
        if self.fields:
            if self.gives != "each":
                raise self._undefined(arguments, ~good)
            return type(result)(*(np.where(good, field, np.nan) for field in result))
        return np.where(good, result, np.nan)

    def blank_rows(self, arguments: Arguments) -> Num:
        """The rows of data that have no result because a value is missing."""
        if self.gives != "rows":
            return np.False_
        columns = [p.name for p in self.parameters if isinstance(p.kind, Column)]
        return np.any([np.isnan(arguments[name]) for name in columns if name in arguments], axis=0)

    def call(self, given: Arguments) -> Any:
        """The call on Python values."""
        arguments: Arguments = {
            p.name: p.kind.check(p.name, given[p.name]) for p in self.parameters if p.name in given
        }
        shape = self._shape(arguments)
        self.align(arguments)
        if self.gives == "rows":
            shape = arguments[next(iter(self._paired))].shape
        leading = self._leading_series(given, shape) if shape or self._paired else None
        result = self.compute(arguments)
        if self.fields:
            if self.needs and not (good := self._meets(arguments)).all():
                raise self._undefined(arguments, ~good, shape, leading)
            fields = zip(self.fields, result, strict=True)
            return type(result)(*(series.like(leading, k, _field(v, shape)) for k, v in fields))
        if not shape and self.gives == "each" and abs(result) < np.inf:
            return float(result)
        finite = np.isfinite(result)
        if not finite.all() and (bad := ~finite & ~self.blank_rows(arguments)).any():
            raise self._undefined(arguments, bad, shape, leading)
        return series.like(leading, self.name.lower(), np.asarray(result, dtype=float))

    def _leading_series(self, given: Arguments, shape: tuple[int, ...]) -> Any:
        """The Series whose index the result gets, if any. Indexes that differ are refused."""
        if not any(hasattr(each, "to_numpy") for each in given.values()):
            return None
        numbers = {p.name: given.get(p.name) for p in self.parameters if p.is_number}
        columns = {name: given.get(name) for name in self._paired}
        series.check_indexes(numbers)
        series.check_indexes(columns)
        return series.leading(columns if self.gives == "rows" else numbers, shape)

    def _meets(self, arguments: Arguments) -> Num:
        return reduce(and_, (need.holds(arguments) for need in self.needs))

    def _shape(self, arguments: Arguments) -> tuple[int, ...]:
        shapes = {
            p.name: arguments[p.name].shape
            for p in self.parameters
            if p.is_number and p.name in arguments and arguments[p.name].ndim
        }
        if not shapes:
            return ()
        if self.gives != "each":
            raise InputError(f"{next(iter(shapes))} must be a single number in {self.name}.")
        try:
            return np.broadcast_shapes(*shapes.values())
        except ValueError:
            found = ", ".join(f"{name} is {shape}" for name, shape in shapes.items())
            raise InputError(f"The shapes do not fit together: {found}.") from None

    def _undefined(
        self, arguments: Arguments, bad: Num, shape: tuple[int, ...] = (), leading: object = None
    ) -> DomainError:
        """The error for the first element that has no result."""
        bad = np.broadcast_to(bad, shape) if shape else bad
        at = series.place(leading, bad) if shape else ""
        first = {
            p.name: np.broadcast_arrays(arguments[p.name], bad)
            for p in self.parameters
            if p.is_number and p.name in arguments
        }
        values = {name: value[where][0] for name, (value, where) in first.items()}
        why = next((need.words for need in self.needs if not need.holds(values)), self.undefined)
        listed = ", ".join(f"{name}={brief(float(value))}" for name, value in values.items())
        why = why or "the calculation needs a number too large or too small to hold"
        return DomainError(f"{self.name}({listed}) is undefined{at}: {why}.")


def _field(field: Any, shape: tuple[int, ...]) -> Any:
    """One field of a result in the arguments' shape, with NaN for infinities."""
    array = np.asarray(field)
    if array.dtype.kind == "f":
        array = np.where(np.isinf(array), np.nan, array)
    if shape:
        return np.broadcast_to(array, shape).copy()
    return array if array.ndim else array.item()
