"""The catalogue's functions in formula text, computed for many students at once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from operator import and_

import numpy as np

from xlbayes.catalog.arguments import Column, Number
from xlbayes.catalog.function import CellFunction, Parameter
from xlbayes.errors import InputError
from xlbayes.formula.evaluate import Values
from xlbayes.formula.expr import Apply, Expr, Op
from xlbayes.formula.parse import Function
from xlbayes.formula.sheet import numbers


@dataclass(frozen=True)
class Computed:
    """A cell function on the parameters that a formula gives it. NaN is where it refuses."""

    function: CellFunction
    parameters: Sequence[Parameter]

    def __call__(self, *values: Values) -> Values:
        function, kinds = self.function, [p.kind for p in self.parameters]
        if function.gives == "each" and all(type(kind) is Number for kind in kinds):
            with suppress(InputError):
                return self._at_once(np.broadcast_arrays(*map(numbers, values)))
        results = []
        for copy in range(max(map(len, values))):
            try:
                results.append(self.of_copy([each[copy % len(each)] for each in values]))
            except InputError:
                results.append(np.full(1, np.nan))
        return np.array(np.broadcast_arrays(*results))

    def of_copy(self, values: Sequence[Values]) -> Values:
        """The result for one student, or the error that says why there is none."""
        if any((each != each).any() for each in values):
            return np.full(1, np.nan)
        given = {
            p.name: each.tolist() if isinstance(p.kind, Column) or each.size > 1 else each.item()
            for p, each in zip(self.parameters, values, strict=True)
        }
        return np.atleast_1d(self.function.call(given))

    def _at_once(self, arrays: Sequence[Values]) -> Values:
        pairs = list(zip(self.parameters, arrays, strict=True))
        good = reduce(and_, (p.kind.domain.holds(each) for p, each in pairs))  # type: ignore[union-attr]
        result = np.full(good.shape, np.nan)
        if good.any():
            result[good] = self.function.compute({p.name: each[good] for p, each in pairs})
        return result


def in_formulas(function: CellFunction) -> Function:
    """What the function's name stands for in formula text."""
    required = sum(not p.optional for p in function.parameters)
    return Function(partial(_call, function), required, len(function.parameters))


def _call(function: CellFunction, *args: Expr | None) -> Expr:
    if function.fields:
        raise InputError(f"{function.name} gives several values where one is needed.")
    given = [(p, arg) for p, arg in zip(function.parameters, args, strict=False) if arg is not None]
    parameters = [p for p, _ in given]
    spelling = f"{function.name}[{','.join(p.name for p in parameters)}]"
    op = Op(spelling, Computed(function, parameters), takes_text=True)
    return Apply(op, [arg for _, arg in given])
