"""The functions' types, as the stub that editors and type checkers read."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog import help
from xlbayes.catalog.arguments import Column, Floats, Option
from xlbayes.catalog.function import CellFunction, Parameter
from xlbayes.catalog.labels import Label, Labels

_HEAD = """\
# Written by docs/refresh.py from the catalogue. Do not edit.
# ruff: noqa
# fmt: off
# mypy: disable-error-code="overload-overlap"
# pyright: reportOverlappingOverload=false
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

class _HasArray(Protocol):
    def __array__(self) -> NDArray[Any]: ...

class _AnySeries(Protocol):
    @property
    def name(self) -> Any: ...
    def to_numpy(self) -> Any: ...

_Series = TypeVar("_Series", bound=_AnySeries)
_Real = TypeVar("_Real")
_Whole = TypeVar("_Whole")
_Floats: TypeAlias = NDArray[np.float64]
_Number: TypeAlias = float | np.floating[Any] | np.integer[Any] | Decimal | Fraction
_Lists: TypeAlias = Sequence[_Number] | Sequence[Sequence[_Number]]
_Numbers: TypeAlias = _Number | _Lists | NDArray[np.number[Any]]
_Column: TypeAlias = _Number | Sequence[_Number | np.bool_ | None] | NDArray[Any]
_Label: TypeAlias = str | _Number | np.bool_
_Labels: TypeAlias = list[Any] | tuple[Any, ...] | range | _HasArray
"""


class _Overload(NamedTuple):
    accepts: str  # what is added to the types of the arguments that shape the result
    real: str  # the type of the result's real numbers
    whole: str  # and of its whole ones


_SINGLE = _Overload("", "float", "int")
_ARRAY = _Overload("", "_Floats", "NDArray[np.int64]")
_SERIES = _Overload(" | _Series", "_Series", "_Series")
_OTHER = _Overload(" | _HasArray", "_Floats", "NDArray[np.int64]")


def text(functions: Collection[CellFunction]) -> str:
    """The whole of xlbayes/signatures.pyi."""
    records = dict.fromkeys(_record(each) for each in functions if each.record)
    names = "".join(f'    "{each.name.lower()}",\n' for each in functions)
    return "\n".join([_HEAD, *records, *map(_function, functions), f"__all__ = [\n{names}]\n"])


def _field_types(function: CellFunction) -> dict[str, str]:
    if function.gives == "each":
        names: dict[Any, str] = {int: "_Whole"}
        other = "_Real"
    else:
        names, other = {int: "int", float: "float", Floats: "_Floats"}, "NDArray[np.str_]"
        names[NDArray[np.object_]] = "NDArray[Any]"
    return {name: names.get(kind, other) for name, kind in function.record.__annotations__.items()}


def _record(function: CellFunction) -> str:
    fields = _field_types(function)
    variables = [each for each in ("_Real", "_Whole") if each in fields.values()]
    bases = f"NamedTuple, Generic[{', '.join(variables)}]" if variables else "NamedTuple"
    lines = "".join(f"    {name}: {kind}\n" for name, kind in fields.items())
    return f"class {function.record.__name__}({bases}):\n{lines}"


def _function(function: CellFunction) -> str:
    first, *others = _overloads(function)
    lines = [f'{first}\n    """{help.summary(function)}"""', *(f"{each} ..." for each in others)]
    return "".join(f"@overload\n{line}\n" if others else f"{line}\n" for line in lines)


def _overloads(function: CellFunction) -> Iterator[str]:
    if function.gives == "whole":
        cases = [_ARRAY]
    elif function.gives == "rows":
        cases = [_ARRAY, _SERIES, _OTHER]
    elif any(p.is_number for p in function.parameters):
        cases = [_SINGLE, _ARRAY, _SERIES, _OTHER]
    else:
        cases = [_SINGLE]
    for case in cases:
        parameters = ", ".join(_parameter(function, p, case) for p in function.parameters)
        _, real, whole = case
        result = real
        if function.record:
            used = _field_types(function).values()
            filled = [kind for name, kind in (("_Real", real), ("_Whole", whole)) if name in used]
            result = function.record.__name__ + (f"[{', '.join(filled)}]" if filled else "")
        yield f"def {function.name.lower()}({parameters}) -> {result}:"


def _parameter(function: CellFunction, p: Parameter, case: _Overload) -> str:
    if isinstance(p.kind, Label):
        kind = "_Label"
    elif isinstance(p.kind, Option):
        kind = f"Literal[{', '.join(map(repr, p.kind.choices))}] | str"
    elif isinstance(p.kind, Labels):
        kind = "_Labels"
    elif isinstance(p.kind, Column):
        kind = "_Column" + (case.accepts if function.gives == "rows" else " | _HasArray")
    elif function.gives == "each" and case != _SINGLE:
        kind = "_Numbers" + case.accepts
    else:
        kind = "_Number"
    return f"{p.name}: {kind} | None = {p.default!r}" if p.optional else f"{p.name}: {kind}"
