"""Settings as people write them, checked against msgspec structs."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec

from xlbayes import numerals
from xlbayes.catalog.arguments import Domain, is_number, to_float
from xlbayes.errors import InputError, brief, pick, place

T = TypeVar("T")
S = TypeVar("S", bound=msgspec.Struct)
_ANY_NUMBER = Domain()

_KINDS = {
    str: "text in quotes",
    float: "a number",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [brackets]",
}
_SECTION = "a [section], or settings in {braces}"


@contextmanager
def within(*keys: str | int) -> Iterator[None]:
    """Record which setting an error is in, so that a workbook's reader can name its cell."""
    try:
        yield
    except InputError as error:
        error.setting = (*keys, *error.setting)
        raise


def named(given: Mapping[str, T], known: Iterable[str], kind: str) -> dict[str, T]:
    """The same values under the known names, which the keys may spell in any letter case."""
    found, known = {}, list(known)
    for key, value in given.items():
        with within(key):
            if (name := pick(key, known, kind)) in found:
                raise InputError(f"The {kind} {name} is given twice. Remove one.")
        found[name] = value
    return found


def checked(given: Mapping[str, Any], struct: type[S]) -> S:
    """The settings as a struct. Letter case is ignored, and a number may be typed as text."""
    fields = _fields(struct)
    settings = named(given, fields, "setting")
    converted = {}
    for name, field in fields.items():
        with within(name):
            if name in settings:
                converted[field.name] = _converted(name, settings[name], field.type)
            elif field.required:
                raise InputError(f"{name} is missing. Give one.")
    return struct(**converted)


@cache
def _fields(struct: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct)}


def _converted(name: str, value: Any, annotation: Any) -> Any:
    if type(None) in (options := get_args(annotation)):
        return None if value is None else _converted(name, value, options[0])
    kind, *meta = options if get_origin(annotation) is Annotated else [annotation]
    if _is_struct(kind) and isinstance(value, dict | msgspec.Struct):
        with place(name):
            return checked(
                value if isinstance(value, dict) else msgspec.structs.asdict(value), kind
            )
    if get_origin(kind) is list and _is_struct(get_args(kind)[0]) and isinstance(value, list):
        return [_item(name, at, item, get_args(kind)[0]) for at, item in enumerate(value)]
    if kind is float and isinstance(value, str):
        value = numerals.number(value, name)
    elif kind is str and type(value) in (int, float):
        value = repr(value)
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        wanted = meta[0].description if meta else _KINDS.get(get_origin(kind) or kind, _SECTION)
        raise InputError(f"{name} is {brief(value)}, but must be {wanted}.") from None


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def _item(name: str, at: int, value: Any, kind: Any) -> Any:
    with within(at):
        return _converted(f"{name} {at + 1}", value, kind)


def number(name: str, value: object, domain: Domain = _ANY_NUMBER) -> float:
    """A number, which may have been typed as text."""
    value = numerals.number(value, name) if isinstance(value, str) else value
    if not is_number(value) or not domain.holds(to_float(value)):
        raise InputError(f"{name} is {brief(value)}, but must be {domain}.")
    return to_float(value)
