"""The value that a spreadsheet would give a formula, for many copies of a workbook at once.

A value is an array of (copies, rows), either of which may be 1. NaN is an error, a logical
value is 0 or 1, and an array that may hold text has the dtype `object`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlbayes.formula.expr import IF, Apply, Constant, Expr, Op, Ref, parts
from xlbayes.formula.sheet import numbers

Values: TypeAlias = NDArray[Any]


class Evaluator(ABC):
    """Computes each part of a formula once. A subclass says what references hold."""

    def __init__(self) -> None:
        self._known: dict[str, Values] = {}

    @abstractmethod
    def look_up(self, ref: Ref) -> Values: ...

    def computing(self, op: Op) -> Callable[..., Any]:
        """What computes an operator: by default, plain binary arithmetic."""
        return op.compute

    def __call__(self, expr: Expr) -> Values:
        if expr.key not in self._known:
            with np.errstate(all="ignore"):
                for part in parts(expr, lambda part: part.key in self._known):
                    self._known[part.key] = self._compute(part)
        return self._known[expr.key]

    def _compute(self, expr: Expr) -> Values:
        if isinstance(expr, Apply):
            args = [self._known[arg.key] for arg in expr.args]
            return _apply(expr.op, self.computing(expr.op), args)
        if isinstance(expr, Constant):
            return column_of([np.nan if expr.value in (np.inf, -np.inf) else expr.value])
        assert isinstance(expr, Ref)
        return self.look_up(expr)


class InCells(Evaluator):
    """Computes with a spreadsheet's arithmetic, in which INT(0.29 * 100) is 29."""

    def computing(self, op: Op) -> Callable[..., Any]:
        return op.in_cells or op.compute


def column_of(values: Sequence[object]) -> Values:
    """One value for each copy."""
    return np.array([values], dtype=object if str in map(type, values) else float).T


def _apply(op: Op, compute: Callable[..., Any], args: list[Values]) -> Values:
    if op is IF:
        return _chosen(numbers(args[0]), *args[1:])
    if not op.takes_text:
        args = [numbers(arg) for arg in args]
    result: Values = np.asarray(compute(*args))
    if op.logical and (op.precedence or not op.takes_text):
        for arg in args:  # a comparison with an error is that error
            result = np.where(arg != arg, np.nan, result)
    return result if result.dtype == object else np.where(np.isinf(result), np.nan, result)


def _chosen(condition: Values, if_true: Values, if_false: Values) -> Values:
    """IF. Where every row takes one branch, its numbers keep their fast dtype."""
    first = condition.item(0)
    if first == first and (condition.size == 1 or (condition == first).all()):
        branch = if_true if first else if_false
        shape = np.broadcast(condition, if_true, if_false).shape
        return branch if branch.shape == shape else np.broadcast_to(branch, shape)
    return np.where(np.isnan(condition), np.nan, np.where(condition, if_true, if_false))
