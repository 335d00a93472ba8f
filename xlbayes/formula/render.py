"""A formula as text."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from xlbayes.formula.expr import NEGATE, Apply, Call, Constant, Expr
from xlbayes.numerals import in_full

_SUM, _SIGNED, _POWER, _ATOM = 3, 4, 5, 9


@dataclass(frozen=True)
class Renderer:
    """Writes formulas as a file spells them."""

    #: The reference to a cell that already holds this expression, if there is one.
    reference: Callable[[Expr], str | None]
    #: Write `SDT_HIT(…)` in place of its mathematics.
    by_name: bool = False
    undefined: str = "NA()"

    def __call__(self, expr: Expr) -> str:
        return self._render(expr)[0]

    def _render(self, expr: Expr) -> tuple[str, int]:
        """The text, and how tightly it binds."""
        if found := self.reference(expr):
            return found, _ATOM
        if isinstance(expr, Constant):
            text = self._constant(expr.value)
            return text, _SIGNED if text.startswith("-") else _ATOM
        if isinstance(expr, Call):
            if not self.by_name:
                return self._render(expr.body)
            listed = ",".join("" if arg is None else self(arg) for arg in expr.args)
            return f"{expr.name}({listed.rstrip(',')})", _ATOM
        assert isinstance(expr, Apply)
        if expr.op is NEGATE:
            text, binding = self._render(expr.args[0])
            # IronCalc drops the brackets of -(…), and spreadsheets read -x^2 as (-x)^2.
            return (f"-{text}", _SIGNED) if binding == _ATOM else (f"0-({text})", _SUM)
        if level := expr.op.precedence:
            left = self._operand(expr.args[0], level + (level == _POWER))
            right = self._operand(expr.args[1], level + 1)
            right = f"({right})" if right.startswith("-") and level >= _SUM else right
            return left + expr.op.spelling + right, level
        return f"{expr.op.spelling}({','.join(map(self, expr.args))})", _ATOM

    def _operand(self, expr: Expr, at_least: int) -> str:
        text, binding = self._render(expr)
        return text if binding >= at_least else f"({text})"

    def _constant(self, value: float | str) -> str:
        if isinstance(value, str):
            return '"' + value.replace('"', '""') + '"'
        if isinstance(value, bool):
            return str(value).upper()
        return self.undefined if math.isnan(value) else in_full(value).upper()
