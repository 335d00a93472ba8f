"""A closed form as a named LAMBDA, with the checks and errors of the cell function."""

from functools import reduce
from operator import and_, or_

import numpy as np

from xlbayes.catalog.arguments import Number, Option
from xlbayes.catalog.function import Arguments, CellFunction, Parameter
from xlbayes.errors import NUM, VALUE
from xlbayes.formula.expr import IF, Expr, Num, Op, Ref
from xlbayes.formula.render import Renderer
from xlbayes.formula.sheet import first_of, if_error, is_number


class _Word(Ref):
    """Formula text that stands as it is."""

    def __init__(self, text: str) -> None:
        self.key = text


def _only_written(name: str) -> Op:
    """A function that is never worked out here, since values come from the traced body."""
    return Op(name, np.asarray)


_omitted, _let, _lambda, _make_array = (
    _only_written(f"_xlfn.{name}") for name in ["ISOMITTED", "LET", "LAMBDA", "MAKEARRAY"]
)
_type, _trim, _index, _max = map(_only_written, ["TYPE", "TRIM", "INDEX", "MAX"])
_NA, _NUM, _VALUE = _Word("NA()"), _Word(NUM), _Word(VALUE)
_ARRAY = 64  # what TYPE says of a range
_SIDES = "rows", "columns"


def _variable(*words: str) -> _Word:
    return _Word(f"_xlpm.{'_'.join(words)}")


def definition(function: CellFunction) -> str:
    """The text of the defined name, as the file format spells it.

    AND, OR, MIN and MAX would collapse a range, so each element is worked out on its own. MAP
    cannot do that, since it does not stretch a number, a row or a column to fit the others.
    """
    names: list[Expr] = []
    fits = []
    for side in _SIDES:
        size, lengths = _variable("all", side), []
        for p in function.parameters:
            given, length = _variable(p.name), _variable(p.name, side)
            names += [length, IF(_type(given) == _ARRAY, _only_written(side.upper())(given), 1)]
            fits.append((length == 1) | (length == size) if p.is_number else length == 1)
            lengths.append(length)
        names += [size, _max(*lengths)]
    rows, columns = (_variable("all", side) for side in _SIDES)
    element = _variable("element")
    only = _only_written(element.key)(_Word("1"), 1)
    result = IF(rows * columns == 1, only, _make_array(rows, columns, element))
    body = _let(*names, element, _element(function), IF(reduce(and_, fits), result, _VALUE))
    render = Renderer(lambda expr: expr.key if isinstance(expr, _Word) else None, undefined=NUM)
    declared = [f"{'_xlop' if p.optional else '_xlpm'}.{p.name}" for p in function.parameters]
    return f"_xlfn.LAMBDA({','.join(declared)},{render(body)})"


def _element(function: CellFunction) -> Num:
    """A LAMBDA that gives the result in one row and column."""
    place = [_variable("down"), _variable("across")]
    names: list[Expr] = []
    used: Arguments = {}
    for p in function.parameters:
        given, value = _variable(p.name), _variable(p.name, "here")
        at = [
            np.minimum(to, _variable(p.name, side)) for to, side in zip(place, _SIDES, strict=True)
        ]
        picked = IF(_type(given) == _ARRAY, _index(given, *at), given)
        if p.optional and p.default is not None:
            picked = IF(_omitted(given), p.default, picked)
        names += [value, picked]
        used[p.name] = _trim(value) if isinstance(p.kind, Option) else value
    result = _result(function, used, [p.name for p in function.parameters if p.default is None])
    for p in reversed(function.parameters):
        result = _if_usable(p, _variable(p.name, "here"), result)
    return _lambda(*place, _let(*names, result))


def allowed(function: CellFunction, arguments: Arguments) -> list[Num]:
    """What must hold of arguments that are known to be numbers."""
    numbers = [p for p in function.parameters if isinstance(p.kind, Number) and p.name in arguments]
    conditions = [c for p in numbers for c in p.kind.domain.conditions(arguments[p.name])]  # type: ignore[union-attr]
    return [*conditions, *(need.holds(arguments) for need in function.needs)]


def _result(function: CellFunction, arguments: Arguments, may_be_none: list[str]) -> Num:
    """An argument whose absence changes the mathematics gives the formula two branches."""
    if may_be_none:
        name, *rest = may_be_none
        without = {key: value for key, value in arguments.items() if key != name}
        branches = _result(function, without, rest), _result(function, arguments, rest)
        return IF(_omitted(_variable(name)), *branches)
    value = if_error(function.trace(arguments), _NUM)
    conditions = allowed(function, arguments)
    return IF(reduce(and_, conditions), value, _NUM) if conditions else value


def _if_usable(p: Parameter, value: Expr, result: Num) -> Num:
    """The result, or the error for a bad argument. Comparing with "" passes an error on."""
    if isinstance(p.kind, Option):
        usable = if_error(reduce(or_, (_trim(value) == word for word in p.kind.choices)), False)
    else:
        usable = is_number(value)
    usable = _omitted(_variable(p.name)) | usable if p.default is None else usable
    return first_of((usable, result), (value == "", _NA), otherwise=_VALUE)
