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
    return Op(name, np.asarray)  # a LAMBDA's value is that of its traced body


_omitted, _let, _type, _trim = map(_only_written, ["_xlfn.ISOMITTED", "_xlfn.LET", "TYPE", "TRIM"])
_NA, _NUM, _VALUE = _Word("NA()"), _Word(NUM), _Word(VALUE)
_ARRAY = 64  # what TYPE says of a range


def definition(function: CellFunction) -> str:
    """The text of the defined name, as the file format spells it."""
    given = {p.name: _Word(f"_xlpm.{p.name}") for p in function.parameters}
    defaulted = [p for p in function.parameters if p.optional and p.default is not None]
    used: Arguments = given | {p.name: _Word(f"_xlpm.{p.name}_used") for p in defaulted}
    result = _result(function, used, [p.name for p in function.parameters if p.default is None])
    for p in defaulted:
        value = _trim(given[p.name]) if isinstance(p.kind, Option) else given[p.name]
        result = _let(used[p.name], IF(_omitted(given[p.name]), p.default, value), result)
    for p in reversed(function.parameters):
        result = _if_usable(p, given[p.name], result)
    result = IF(reduce(or_, (_type(each) == _ARRAY for each in given.values())), _VALUE, result)
    render = Renderer(lambda expr: expr.key if isinstance(expr, _Word) else None, undefined=NUM)
    declared = [f"{'_xlop' if p.optional else '_xlpm'}.{p.name}" for p in function.parameters]
    return f"_xlfn.LAMBDA({','.join(declared)},{render(result)})"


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
        return IF(_omitted(arguments[name]), *branches)
    value = if_error(function.trace(arguments), _NUM)
    conditions = allowed(function, arguments)
    return IF(reduce(and_, conditions), value, _NUM) if conditions else value


def _if_usable(p: Parameter, value: Expr, result: Num) -> Num:
    """Comparing with "" both finds a blank and passes an error on."""
    if isinstance(p.kind, Option):
        usable = if_error(reduce(or_, (_trim(value) == word for word in p.kind.choices)), False)
    else:
        usable = is_number(value)
    usable = _omitted(value) | usable if p.optional else usable
    return first_of((usable, result), (value == "", _NA), otherwise=_VALUE)
