"""The catalogue's functions in formula text, computed for many students at once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import and_

import numpy as np

from xlbayes.catalog.arguments import Column, Number
from xlbayes.catalog.function import Arguments, CellFunction, Parameter
from xlbayes.errors import InputError
from xlbayes.formula import sheet
from xlbayes.formula.evaluate import InCells, Values
from xlbayes.formula.expr import Apply, Constant, Expr, Op, Ref, lift
from xlbayes.formula.parse import FormulaFunction
from xlbayes.formula.sheet import numbers


@dataclass(frozen=True)
class Computed:
    """A cell function on the parameters that a formula gives it. It gives NaN where it refuses."""

    function: CellFunction
    parameters: Sequence[Parameter]
    field: int | None = None  # the column that is wanted, if the function gives a table

    def __call__(self, *values: Values) -> Values:
        function, kinds = self.function, [p.kind for p in self.parameters]
        if (
            function.gives == "each"
            and self.field is None
            and all(type(kind) is Number for kind in kinds)
        ):
            with suppress(InputError):
                return self._at_once(np.broadcast_arrays(*map(numbers, values)))
        results = []
        for copy in range(max(map(len, values))):
            try:
                results.append(self.of_copy([each[copy % len(each)] for each in values]))
            except InputError:
                results.append(np.full(1, np.nan))
        longest = max(map(len, results))
        return np.array([np.append(each, [np.nan] * (longest - len(each))) for each in results])

    def in_cells(self, *values: Values) -> Values:
        """What its plain formula gives in a spreadsheet, where it has one.

        So rates of 0.8 and 0.2 have a criterion of 0, and not of a little less.
        """
        result = self(*values)
        if result.dtype == object or (formula := self._formula(values)) is None:
            return result
        found = numbers(_OnArguments()(formula))
        return np.where(np.isnan(result + found), result, found)

    def _formula(self, values: Sequence[Values]) -> Expr | None:
        if self.function.gives != "each":
            return None
        given: Arguments = {}
        with suppress(InputError, TypeError):  # Numpy code with no formula raises TypeError.
            for p, each in zip(self.parameters, values, strict=True):
                if p.is_number:
                    given[p.name] = _Argument(numbers(each))
                elif isinstance(p.kind, Column) or each.size > 1:
                    return None
                else:
                    given[p.name] = p.kind.check(p.name, each.item())
            traced = self.function.body(**given)
            return lift(traced if self.field is None else traced[self.field])
        return None

    def of_copy(self, values: Sequence[Values]) -> Values:
        """The result for one student, or the error that says why there is none."""
        if any((each != each).any() for each in values):
            return np.full(1, np.nan)
        given = {
            p.name: [None if value == "" else value for value in each.tolist()]
            if isinstance(p.kind, Column) or each.size > 1
            else each.item()
            for p, each in zip(self.parameters, values, strict=True)
        }
        result = self.function.call(given)
        found = np.atleast_1d(result if self.field is None else result[self.field])
        return found.astype(object if found.dtype.kind in "UO" else float)

    def _at_once(self, arrays: Sequence[Values]) -> Values:
        pairs = list(zip(self.parameters, arrays, strict=True))
        good = reduce(and_, (p.kind.domain.holds(each) for p, each in pairs))  # type: ignore[union-attr]
        result = np.full(good.shape, np.nan)
        if good.any():
            result[good] = self.function.compute({p.name: each[good] for p, each in pairs})
        return result


class _Argument(Ref):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.values = values


class _OnArguments(InCells):
    def look_up(self, ref: Ref) -> Values:
        assert isinstance(ref, _Argument)
        return ref.values


def in_formulas(function: CellFunction) -> FormulaFunction:
    """What the function's name stands for in formula text."""
    return FormulaFunction(partial(_call, function), function.required, len(function.parameters))


class TableCall(Ref):
    """A call that gives a table under a header row. Only INDEX can use it."""

    def __init__(self, computed: Computed, args: list[Expr]) -> None:
        super().__init__()
        self.computed, self.args = computed, args


def index(source: Expr, row: Expr, column: Expr | None = None) -> Expr:
    """INDEX, of a column or of a function's table."""
    if not isinstance(source, TableCall):
        if column is not None:
            raise InputError(
                "INDEX takes a column's number only after a function that gives a table."
            )
        return Apply(sheet.index, [source, row])
    fields = source.computed.function.fields
    if not (isinstance(column, Constant) and column.value in range(1, len(fields) + 1)):
        raise InputError(f"INDEX needs the number of one of these columns: {', '.join(fields)}.")
    field = replace(source.computed, field=int(column.value) - 1)
    return Apply(sheet.index, [_applied(field, source.args), row - 1])


def _call(function: CellFunction, *args: Expr | None) -> Expr:
    given = [(p, arg) for p, arg in zip(function.parameters, args, strict=False) if arg is not None]
    computed = Computed(function, [p for p, _ in given])
    return (TableCall if function.fields else _applied)(computed, [arg for _, arg in given])


def _applied(computed: Computed, args: list[Expr]) -> Expr:
    names = ",".join(p.name for p in computed.parameters)
    spelling = f"{computed.function.name}[{names};{computed.field}]"
    return Apply(Op(spelling, computed, takes_text=True, in_cells=computed.in_cells), args)
