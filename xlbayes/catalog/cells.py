"""A call from a cell: ranges in, and numbers or error strings out. Every host comes through here.

An argument is a value, a row of values or a list of rows; None on its own is an omitted one.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Column, Floats, Number, is_number, to_float
from xlbayes.catalog.function import Arguments, CellFunction, Parameter
from xlbayes.catalog.labels import Labels
from xlbayes.errors import NA, NUM, VALUE, InputError

Result: TypeAlias = float | str | list[list[float | str]]

MAX_CELLS = 5_000_000  # in one result
ERRORS = ("", NA, NUM, VALUE, "#DIV/0!", "#NAME?", "#NULL!", "#REF!")
_CODES = {error: code for code, error in enumerate(ERRORS) if error}
_BLANK = len(ERRORS)  # shown as #N/A, but a data column leaves it out
_SHOWN = np.array([*ERRORS, NA], dtype=object)
_COM_ERRORS = range(-2146826288, -2146826188)  # xlwings passes #SPILL! and the like as integers


class _CellError(Exception):
    """The whole result is this error."""


class _Range(NamedTuple):
    cells: list[Any]
    shape: tuple[int, int]


def call(function: CellFunction, args: Sequence[Any]) -> Result:
    """What the cell shows."""
    try:
        if (single := _single_numbers(function, args)) is not None:
            result = float(function.compute(single))
            return result + 0.0 if abs(result) < np.inf else NUM
        return _call(function, args)
    except _CellError as error:
        return str(error)
    except InputError as error:
        return error.in_cell


def _single_numbers(function: CellFunction, args: Sequence[Any]) -> Arguments | None:
    """The arguments of the commonest call: one good number each, for one result."""
    if function.fields or function.gives != "each":
        return None
    arguments = {}
    for p, value in zip(function.parameters, args, strict=False):
        if value is None and p.optional:
            continue
        if (
            type(value) is list
            and len(value) == 1
            and type(value[0]) is list
            and len(value[0]) == 1
        ):
            value = value[0][0]
        if not (type(value) is float and type(p.kind) is Number and p.kind.domain.holds(value)):
            return None
        arguments[p.name] = np.float64(value)
    return arguments


def _call(function: CellFunction, args: Sequence[Any]) -> Result:
    given = [
        (p, _range(value))
        for p, value in zip(function.parameters, args, strict=False)
        if value is not None or not p.optional
    ]
    shape = _shape(function, [cells.shape for p, cells in given if p.is_number])
    arguments: Arguments = {}
    # Each element's error is that of its leftmost bad argument, as an index of ERRORS.
    codes = np.zeros(shape, np.uint8)
    in_domain = np.ones(shape, bool)
    for p, cells in given:
        if type(p.kind) is Number:
            arguments[p.name], found = _numbers(cells)
            in_domain &= p.kind.domain.holds(arguments[p.name])
            if found is not None:
                codes = np.where(codes, codes, found)
        elif codes.size > 1 or not codes.any():
            arguments[p.name] = _whole(p, cells)
    codes[~in_domain & (codes == 0)] = _CODES[NUM]
    if codes.size == 1 and codes.any():
        return str(_SHOWN[codes.item()])
    function.align(arguments)
    numbers = [p.name for p, _ in given if p.is_number]
    if codes.any():  # bad elements never reach the function
        good = codes == 0
        for name in numbers:
            arguments[name] = np.broadcast_to(arguments[name], shape)[good]
    elif codes.size == 1:
        arguments |= {name: arguments[name][0, 0] for name in numbers}
    result = function.compute(arguments)
    if function.gives == "each":
        if function.fields:
            return _table(function, [_spread(field, codes).ravel() for field in result])
        shown = _spread(result, codes)
        return shown.item() if shown.size == 1 else shown.tolist()  # type: ignore[no-any-return]
    if function.fields:
        return _table(function, [_shown(np.atleast_1d(field)) for field in result])
    shown = _shown(result, np.where(function.blank_rows(arguments) & np.isnan(result), _BLANK, 0))
    across = any(isinstance(p.kind, Column) and cells.shape[1] > 1 for p, cells in given)
    return shown.reshape((1, -1) if across else (-1, 1)).tolist()  # type: ignore[no-any-return]


def _range(value: Any) -> _Range:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return _Range([value], (1, 1))
    kinds = set(map(type, value))
    rows = value if kinds <= {list, tuple} else [value]
    widths = set(map(len, rows))
    if len(widths) != 1 or 0 in widths:
        raise _CellError(VALUE)
    return _Range(list(chain.from_iterable(rows)), (len(rows), widths.pop()))


def _shape(function: CellFunction, shapes: list[tuple[int, int]]) -> tuple[int, ...]:
    try:
        rows, columns = np.broadcast_shapes((1, 1), *shapes)
    except ValueError:
        raise _CellError(VALUE) from None
    if (function.fields and columns > 1) or (function.gives != "each" and rows * columns > 1):
        raise _CellError(VALUE)
    if rows * columns > MAX_CELLS:
        raise _CellError(NUM)
    return rows, columns


def _fault(value: object) -> int:
    """The code of a blank or an error, and 0 for any other value."""
    if isinstance(value, str):
        if value in ("#SPILL!", "#CALC!"):
            return _CODES[VALUE]
        return _CODES.get(value, 0) if value else _BLANK
    if type(value) is int and value in _COM_ERRORS:
        return _CODES[VALUE]
    return _BLANK if value is None else 0


def _numbers(cells: _Range) -> tuple[Floats, NDArray[np.uint8] | None]:
    """The numbers, with NaN for anything else, and then the code of each cell's fault."""
    values = cells.cells
    if set(map(type, values)) == {float}:
        return np.array(values).reshape(cells.shape), None
    codes = np.zeros(len(values), np.uint8)
    for index in [index for index, value in enumerate(values) if type(value) is not float]:
        value = values[index]
        codes[index] = code = _fault(value) or (0 if is_number(value) else _CODES[VALUE])
        values[index] = np.nan if code else to_float(value)
    return np.array(values).reshape(cells.shape), codes.reshape(cells.shape)


def _whole(p: Parameter, cells: _Range) -> Any:
    """An argument that does not broadcast, so that a fault in it spoils the whole result."""
    if isinstance(p.kind, Labels):
        faults = [code for code in map(_fault, dict.fromkeys(cells.cells)) if code]
        if errors := [code for code in faults if code != _BLANK or len(cells.cells) == 1]:
            raise _CellError(_SHOWN[errors[0]])
        return p.kind.check(p.name, cells.cells if 1 in cells.shape else np.empty(cells.shape))
    if isinstance(p.kind, Column):
        values, codes = _numbers(cells)
        if codes is not None and (faults := codes[(codes != 0) & (codes != _BLANK)]).size:
            raise _CellError(_SHOWN[faults[0]])
        if values.size == 1 and codes is not None and codes.any():
            raise _CellError(NA)
        return p.kind.check(p.name, values)
    if len(cells.cells) > 1:
        raise _CellError(VALUE)
    if code := _fault(cells.cells[0]):
        raise _CellError(_SHOWN[code])
    return p.kind.check(p.name, cells.cells[0])


def _spread(result: Any, codes: NDArray[np.uint8]) -> NDArray[Any]:
    """The results of the good elements, among the errors of the others."""
    values = np.zeros(codes.shape)
    if codes.any():
        values[codes == 0] = result
    else:
        values += result
    return _shown(values, codes)


def _shown(values: NDArray[Any], codes: Any = 0) -> NDArray[Any]:
    """The values, with an error wherever there is a code or no finite number."""
    if values.dtype.kind in "UO":
        return values
    values = values.astype(float)
    values += 0.0  # no -0
    codes = np.where((codes == 0) & ~np.isfinite(values), _CODES[NUM], codes)
    if not codes.any():
        return values
    shown = values.astype(object)
    shown[codes != 0] = _SHOWN[codes[codes != 0]]
    return shown


def _table(function: CellFunction, columns: list[NDArray[Any]]) -> Result:
    return [list(function.fields), *map(list, zip(*(c.tolist() for c in columns), strict=True))]
