"""Each student's own numbers."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from xlbayes.catalog import Domain
from xlbayes.classroom.settings import named, number, setting
from xlbayes.errors import InputError, fold, place
from xlbayes.workbook.cell import Value


@dataclass(frozen=True)
class Draw:
    """The values that an input or a variable may take. A fixed one has only one."""

    count: int
    value: Callable[[int], Value]

    def for_student(self, seed: str, student: str, name: str) -> Value:
        """Handed-out work depends on this recipe, so it can never change."""
        digest = hashlib.sha256(json.dumps([seed, fold(student), fold(name)]).encode()).digest()
        return self.value(int.from_bytes(digest, "big") % self.count)


def draw(name: str, given: Any, check: Callable[[object], Value]) -> Draw:
    """A template's value for `name`. `check` refuses a value that is not allowed."""
    if not isinstance(given, dict):
        return _one_of([check(given)])
    with place(name):
        rule = named(given, ["choose", "from", "to", "step"], "setting")
        if rule.keys() == {"choose"}:
            if not (choices := setting(rule, "choose", list)):
                raise InputError("choose is empty. List the values to choose from.")
            return _one_of([check(choice) for choice in choices])
        if rule.keys() != {"from", "to", "step"}:
            raise InputError("Write { choose = [1, 2, 3] } or { from = 1, to = 3, step = 0.5 }.")
        # As fractions, so that 0.1 + 2 × 0.1 is 0.3.
        low = Fraction(repr(number("from", rule["from"])))
        high = Fraction(repr(number("to", rule["to"], Domain(float(low)))))
        step = Fraction(repr(number("step", rule["step"], Domain(0, strict=True))))
        steps = Draw((high - low) // step + 1, lambda index: check(float(low + index * step)))
        for index in (0, 1 % steps.count, steps.count - 1):
            steps.value(index)
        return steps


def _one_of(values: list[Value]) -> Draw:
    return Draw(len(values), values.__getitem__)
