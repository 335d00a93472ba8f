"""Each student's own numbers."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from msgspec import Struct, field

from xlbayes.catalog import Domain
from xlbayes.errors import InputError, brief, fold, pick, place
from xlbayes.questions.language import names_in, read
from xlbayes.settings import checked, named, number
from xlbayes.workbook.cell import Field, Value

#: Gives a value in its proper form, or refuses it.
Check: TypeAlias = Callable[[object], Value]


class _Choice(Struct):
    choose: list[Any]


class _Derived(Struct):
    formula: str


class _Steps(Struct):
    low: float = field(name="from")
    to: float
    step: float


@dataclass(frozen=True)
class Draw:
    """The values that an input or a variable may take. A fixed one has only one."""

    count: int
    value: Callable[[int], Value]


def formula_of(rule: object) -> str | None:
    """A derived variable's formula."""
    if not (isinstance(rule, dict) and "formula" in map(fold, rule)):
        return None
    return checked(rule, _Derived).formula


def draw(name: str, given: Any, check: Check) -> Draw:
    """A template's value for `name`."""
    if not isinstance(given, dict):
        return _one_of([check(given)])
    with place(name):
        rule = named(given, ["choose", "from", "to", "step"], "setting")
        if rule.keys() == {"choose"}:
            if not (choices := checked(rule, _Choice).choose):
                raise InputError("choose is empty. List the values to choose from.")
            return _one_of([check(choice) for choice in choices])
        if rule.keys() != {"from", "to", "step"}:
            raise InputError("Write { choose = [1, 2, 3] } or { from = 1, to = 3, step = 0.5 }.")
        ends = checked(rule, _Steps)
        # As fractions, so that 0.1 + 2 × 0.1 is 0.3.
        low = Fraction(repr(number("from", ends.low)))
        high = Fraction(repr(number("to", ends.to, Domain(ends.low))))
        step = Fraction(repr(number("step", ends.step, Domain(0, strict=True))))
        unit = low.denominator * step.denominator  # in which both are whole, and quick to add
        first, each = int(low * unit), int(step * unit)
        steps = Draw((high - low) // step + 1, lambda index: check((first + index * each) / unit))
        for index in (0, 1 % steps.count, steps.count - 1):  # Each of these is checked.
            steps.value(index)
        return steps


def _one_of(values: list[Value]) -> Draw:
    return Draw(len(values), values.__getitem__)


def input_check(fields: Sequence[Field]) -> Check:
    """An input's value must suit every sheet that has it."""
    return lambda value: [_field_value(each, value) for each in fields][-1]


def _field_value(field: Field, value: object) -> Value:
    if field.domain:
        return "" if field.optional and value == "" else number(field.name, value, field.domain)
    if not isinstance(value, str):
        raise InputError(f"{field.name} is {brief(value)}, but must be text in quotes.")
    return pick(value, field.choices, field.name) if field.choices else value


def variable_check(name: str, variables: Mapping[str, Any]) -> Check:
    """A variable holds text only if the template gives it words."""
    rule = variables[name]
    choices = next(iter(rule.values()), None) if isinstance(rule, dict) else [rule]
    texts = [each for each in choices if isinstance(each, str)] if isinstance(choices, list) else []
    if formulas := [text for text in texts if _is_formula(text, variables)]:
        raise InputError(
            f"The variable {name} is {brief(formulas[0])}, which would be shown as text and "
            'not worked out. Write it as { formula = "…" }, or in a workbook under Formula.'
        )
    if any(sign.isalpha() for text in texts for sign in text):
        return lambda value: value if isinstance(value, str) else number(name, value)
    return partial(number, name)


def _is_formula(text: str, variables: Mapping[str, Any]) -> bool:
    with suppress(InputError):
        formula = read(text.replace("{", "(").replace("}", ")"), variables)
        return bool(re.search("[-−+*/^({=]", text)) and (bool(names_in(formula)) or "(" in text)
    return False
