"""Checking the names and values that a template gives."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from xlbayes.catalog.arguments import Domain, is_number, to_float
from xlbayes.errors import InputError, brief, pick
from xlbayes.tables import text
from xlbayes.workbook.cell import Field, Value

T = TypeVar("T")
ANY = Domain()

_KINDS = {
    str: "text in quotes",
    list: "a list in [brackets]",
    dict: "a [section]",
    int: "a whole number",
}


def named(given: Mapping[str, T], known: Iterable[str], kind: str) -> dict[str, T]:
    """`given`, under the known names that its keys spell."""
    found, known = {}, list(known)
    for key, value in given.items():
        if (name := pick(key, known, kind)) in found:
            raise InputError(f"The {kind} {name} is given twice. Remove one.")
        found[name] = value
    return found


def setting(settings: Mapping[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    value = settings.get(name, default)
    if value is None:
        raise InputError(f"{name} is missing. Add a line that begins {name} =")
    if type(value) is not kind:
        raise InputError(f"{name} is {brief(value)}, but must be {_KINDS[kind]}.")
    return value


def number(name: str, value: object, domain: Domain = ANY) -> float:
    """A number, which may have been typed as text."""
    value = text.number(value, name) if isinstance(value, str) else value
    if not is_number(value) or not domain.holds(to_float(value)):
        raise InputError(f"{name} is {brief(value)}, but must be {domain}.")
    return to_float(value)


def field_value(field: Field, value: object) -> Value:
    if field.domain:
        return "" if field.optional and value == "" else number(field.name, value, field.domain)
    if not isinstance(value, str):
        raise InputError(f"{field.name} is {brief(value)}, but must be text in quotes.")
    return pick(value, field.choices, field.name) if field.choices else value
