"""A question's answer: a formula of catalogue functions, variables, numbers and arithmetic.

It is read as a cell reads it, so -2^2 is 4 and 2^3^2 is 64.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from xlbayes.engine import CATALOGUE
from xlbayes.errors import InputError, brief, pick
from xlbayes.workbook.cell import Value

MAX_LENGTH, MAX_DEPTH = 2000, 64

_TOKEN = re.compile(r'"[^"]*"|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|[^\W\d]\w*|\S')
_OPERATORS = {
    "+": (1, np.add),
    "-": (1, np.subtract),
    "*": (2, np.multiply),
    "/": (2, np.divide),
    "^": (3, np.power),
}
_ARITHMETIC = {"ABS": np.abs, "EXP": np.exp, "LN": np.log, "SQRT": np.sqrt}


class Answer:
    def __init__(self, text: str, variables: Collection[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"The answer is longer than the limit of {MAX_LENGTH:,} characters.")
        self.text, self._variables = text, variables
        self._tokens = [
            "",
            *reversed(_TOKEN.findall(text.strip().removeprefix("=").replace("−", "-"))),
        ]
        #: Postfix: a variable's name, or a function and how many values it takes off the stack.
        self._steps: list[str | tuple[Callable[..., Any], int]] = []
        self._expression(0, 1)
        self._expect("")

    @property
    def variables(self) -> list[str]:
        return [step for step in self._steps if isinstance(step, str)]

    def __call__(self, values: Mapping[str, Value]) -> float:
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for step in self._steps:
                if isinstance(step, str):
                    stack.append(values[step])
                else:
                    function, count = step
                    stack[len(stack) - count :] = [function(*stack[len(stack) - count :])]
        return _number(stack[0])

    def _expression(self, depth: int, level: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"The answer nests brackets more than {MAX_DEPTH} deep.")
        negative = False
        while self._tokens[-1] in ("+", "-"):
            negative ^= self._tokens.pop() == "-"
        self._operand(depth)
        while self._take("%"):
            self._arithmetic(lambda x: x / 100, 1)
        if negative:
            self._arithmetic(np.negative, 1)
        while self._tokens[-1] in _OPERATORS and _OPERATORS[self._tokens[-1]][0] >= level:
            binding, operator = _OPERATORS[self._tokens.pop()]
            self._expression(depth, binding + 1)
            self._arithmetic(operator, 2)

    def _operand(self, depth: int) -> None:
        token = self._tokens[-1]
        if self._take("("):
            self._expression(depth + 1, 1)
            self._expect(")")
        elif self._take("{"):
            self._steps.append((lambda *items: list(items), self._list(depth, "}")))
        elif token.isidentifier():
            self._tokens.pop()
            if self._take("("):
                self._call(
                    pick(token, [*CATALOGUE, *_ARITHMETIC], "function"), self._list(depth, ")")
                )
            else:
                self._steps.append(variable(token, self._variables))
        elif re.match(r'".*"|\.?\d', token, re.S):
            value = token[1:-1] if self._tokens.pop().startswith('"') else float(token)
            self._steps.append((lambda: value, 0))
        else:
            raise self._unexpected("a number, a variable or a function")

    def _list(self, depth: int, closing: str) -> int:
        count = 0
        while not count or self._take(",") or self._take(";"):
            if closing == ")" and self._tokens[-1] in (",", ";", ")"):
                self._steps.append((lambda: None, 0))  # an omitted argument
            else:
                self._expression(depth + 1, 1)
            count += 1
        self._expect(closing)
        return count

    def _call(self, name: str, count: int) -> None:
        parameters = CATALOGUE[name].parameters if name in CATALOGUE else ()
        least, most = sum(not p.optional for p in parameters) or 1, len(parameters) or 1
        if not least <= count <= most:
            wanted = f"{least}" if least == most else f"{least} to {most}"
            raise InputError(
                f"{name} takes {wanted} arguments, not {count}. Write decimals with a point."
            )
        if name in _ARITHMETIC:
            self._arithmetic(_ARITHMETIC[name], 1)
            return

        def call(*args: Any) -> Any:
            pairs = zip(parameters, args, strict=False)
            return CATALOGUE[name].call(
                {p.name: a for p, a in pairs if a is not None or not p.optional}
            )

        self._steps.append((call, count))

    def _arithmetic(self, operator: Callable[..., Any], count: int) -> None:
        self._steps.append((lambda *args: _number(operator(*map(_number, args))), count))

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
        return InputError(f"The answer {brief(self.text)} {found} where it needs {wanted}.")


def variable(name: str, variables: Collection[str]) -> str:
    try:
        return pick(name, variables, "variable")
    except InputError as error:
        raise InputError(f"{error} Questions see only what is under [variables].") from None


def _number(value: Any) -> float:
    if not isinstance(value, float):
        what = brief(value) if isinstance(value, str | None) else "several values"
        raise InputError(f"The answer has {what} where it needs one number.")
    if not np.isfinite(value):
        raise InputError("The answer is undefined, as after a division by 0.")
    return float(value)
