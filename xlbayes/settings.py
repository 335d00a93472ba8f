"""Settings as people write them, checked against msgspec structs."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec

from xlbayes.catalog.arguments import Domain, is_number, to_float
from xlbayes.errors import InputError, brief, pick
from xlbayes.tables import text

T = TypeVar("T")
S = TypeVar("S", bound=msgspec.Struct)
ANY = Domain()

_KINDS = {
    str: "text in quotes",
    float: "a number",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [brackets]",
    dict: "a [section]",
}


def named(given: Mapping[str, T], known: Iterable[str], kind: str) -> dict[str, T]:
    """`given`, under the known names that its keys spell."""
    found, known = {}, list(known)
    for key, value in given.items():
        if (name := pick(key, known, kind)) in found:
            raise InputError(f"The {kind} {name} is given twice. Remove one.")
        found[name] = value
    return found


def checked(given: Mapping[str, Any], struct: type[S]) -> S:
    """Names may be in any letter case, and a number may be typed as text or text as a number."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(struct)}
    settings = named(given, fields, "setting")
    for name, field in fields.items():
        if field.required and name not in settings:
            raise InputError(f"{name} is missing. Add a line that begins {name} =")
    return struct(**{fields[n].name: _converted(n, v, fields[n].type) for n, v in settings.items()})


def _converted(name: str, value: Any, annotation: Any) -> Any:
    kind, *meta = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    if kind is float and isinstance(value, str):
        value = text.number(value, name)
    elif kind is str and type(value) in (int, float):
        value = repr(value)
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        wanted = meta[0].description if meta else _KINDS[get_origin(kind) or kind]
        raise InputError(f"{name} is {brief(value)}, but must be {wanted}.") from None


def number(name: str, value: object, domain: Domain = ANY) -> float:
    """A number, which may have been typed as text."""
    value = text.number(value, name) if isinstance(value, str) else value
    if not is_number(value) or not domain.holds(to_float(value)):
        raise InputError(f"{name} is {brief(value)}, but must be {domain}.")
    return to_float(value)
