"""How values and lists are written in the cells of a template workbook."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from xlbayes import numerals
from xlbayes.errors import InputError, brief, fold, pick

_ITEM = re.compile(r'\s*("(?:[^"\\]|\\.)*"(?=[ \t]*(?:[;\n]|$))|[^;\n]+)')
_SWITCH = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def value(typed: str | float) -> str | float:
    """A number however it is typed, or else text. Anything in quotes is text."""
    if not isinstance(typed, str):
        return typed
    with suppress(InputError):
        number = numerals.number(typed, "")
        return int(number) if number.is_integer() and abs(number) < 1e15 else number
    return _unquoted(typed.strip())


def choice(typed: str) -> str | float:
    """As `value`, but students must read it as it was typed, so 0.50 and 50% stay text."""
    for kind in (int, float):
        with suppress(ValueError):
            if repr(kind(typed)) == typed and typed[-1].isdigit():
                return kind(typed)
    return {"True": True, "False": False}.get(typed, _unquoted(typed))


def _unquoted(typed: str) -> str:
    with suppress(ValueError):
        return str(json.loads(typed)) if typed.startswith('"') else typed
    return typed


def items(typed: str | float, read: Callable[[str], Any]) -> list[Any]:
    """A list with semicolons or line breaks between its items."""
    found = [each.strip() for each in _ITEM.findall(str(typed).strip()) if each.strip()]
    if len(found) == 1 and "," in found[0] and not found[0].startswith('"'):
        raise InputError(f"{brief(typed)} is only one item. Put a semicolon between the items.")
    return [read(each) for each in found]


def switch(typed: str | float) -> bool:
    """Yes or no."""
    return _SWITCH[pick(fold(str(typed)), _SWITCH, "answer")]


def written(given: object, read: Callable[[str], Any] = value) -> str:
    """The text that `read` takes for this, alone or in a list."""
    if isinstance(given, str) and (
        read(given) != given or re.search(r'^$|^[\s"]|[;\n]|\s$', given)
    ):
        return json.dumps(given, ensure_ascii=False)
    return str(given)


def listed(given: Iterable[object], read: Callable[[str], Any] = value) -> str:
    """The text that `items` takes for these."""
    texts = [written(each, read) for each in given]
    if len(texts) == 1 and "," in texts[0] and not texts[0].startswith('"'):
        return json.dumps(texts[0], ensure_ascii=False)
    return "; ".join(texts)
