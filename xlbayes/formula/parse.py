"""Formula text, read as a cell reads it: -2^2 is 4, and 2^3^2 is 64."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from xlbayes.errors import InputError, brief, pick
from xlbayes.formula.expr import NEGATE, UFUNCS, Apply, Constant, Expr
from xlbayes.formula.sheet import ARRAY, CONCATENATE, as_in_cells

MAX_LENGTH, MAX_DEPTH = 2000, 64

_TOKEN = re.compile(
    r'"(?:[^"]|"")*"|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|[^\W\d]\w*(?:[\w.]*(?=\s*\())?|<=|>=|<>|\S'
)
OPERATORS = {
    op.spelling: as_in_cells(op) if op.logical else op
    for op in (*UFUNCS.values(), CONCATENATE)
    if op.precedence
}
_SIGNS = str.maketrans({"−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "<>"})


class FormulaFunction(NamedTuple):
    """What a function's name stands for in formula text."""

    build: Callable[..., Expr]  # from its arguments; those after the first `least` may be None
    least: int = 1
    most: int = 1


def parse(text: str, name: Callable[[str], Expr], functions: Mapping[str, FormulaFunction]) -> Expr:
    """`name` gives what any other word stands for."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula is longer than the limit of {MAX_LENGTH:,} characters.")
    return _Parser(text, name, functions).whole()


class _Parser:
    def __init__(
        self, text: str, name: Callable[[str], Expr], functions: Mapping[str, FormulaFunction]
    ) -> None:
        self._text, self._name, self._functions = text, name, functions
        tokens = _TOKEN.findall(text.strip().removeprefix("="))
        self._tokens = ["", *(t if t[0] == '"' else t.translate(_SIGNS) for t in reversed(tokens))]

    def whole(self) -> Expr:
        expr = self._expression(0)
        self._expect("")
        return expr

    def _expression(self, depth: int, level: int = 1) -> Expr:
        if depth > MAX_DEPTH:
            raise InputError(f"The formula nests brackets more than {MAX_DEPTH} deep.")
        negative = False
        while self._tokens[-1] in ("+", "-"):
            negative ^= self._tokens.pop() == "-"
        left = self._operand(depth + 1)
        while self._take("%"):
            left = Apply(UFUNCS[np.divide], [left, Constant(100.0)])
        if negative:
            left = Apply(NEGATE, [left])
        while (op := OPERATORS.get(self._tokens[-1])) and op.precedence >= level:
            self._tokens.pop()
            left = Apply(op, [left, self._expression(depth, op.precedence + 1)])
        return left

    def _operand(self, depth: int) -> Expr:
        token = self._tokens[-1]
        if self._take("("):
            inside = self._expression(depth)
            self._expect(")")
            return inside
        if self._take("{"):
            return Apply(ARRAY, [item for item in self._list(depth, "}") if item is not None])
        if re.match(r'".*"|\.?\d', token, re.S):
            self._tokens.pop()
            return Constant(token[1:-1].replace('""', '"') if token[0] == '"' else float(token))
        if not token.replace(".", "_").isidentifier() or token[0] == ".":
            raise self._unexpected("a number, a variable or a function")
        self._tokens.pop()
        if self._take("("):
            return self._call(pick(token, self._functions, "function"), depth)
        return self._name(token)

    def _list(self, depth: int, closing: str) -> list[Expr | None]:
        items: list[Expr | None] = []
        while not items or self._take(",") or self._take(";"):
            is_omitted = closing == ")" and self._tokens[-1] in (",", ";", ")")
            items.append(None if is_omitted else self._expression(depth))
        self._expect(closing)
        return items

    def _call(self, name: str, depth: int) -> Expr:
        build, least, most = self._functions[name]
        args = [] if self._take(")") else self._list(depth, ")")
        if not least <= len(args) <= most or any(arg is None for arg in args[:least]):
            wanted = f"{least}" if least == most else f"{least} to {most}"
            given = sum(arg is not None for arg in args)
            raise InputError(
                f"{name} takes {wanted} arguments, not {given}. Write decimals with a point."
            )
        return build(*args)

    def _take(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found and token:
            self._tokens.pop()
        return found

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._unexpected(repr(token) if token else "an operator or the end")

    def _unexpected(self, wanted: str) -> InputError:
        found = f"has {self._tokens[-1]!r}" if self._tokens[-1] else "ends"
        return InputError(f"The formula {brief(self._text)} {found} where it needs {wanted}.")
