"""Bytes as text."""

import codecs
from contextlib import suppress
from pathlib import Path

from xlbayes.errors import InputError, option

_MARKS = {b"\xef\xbb\xbf": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
USUAL_ENCODINGS = {
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1252": "Western European",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac_roman": "old Mac",
    "gbk": "Chinese",
    "cp932": "Japanese",
}
ENCODINGS = ", ".join(f"{name} ({script})" for name, script in USUAL_ENCODINGS.items())


def decode(data: bytes, path: Path) -> str:
    """The text of a file whose encoding the user cannot name."""
    return decoded(data, path)[0]


def decoded(
    data: bytes, path: Path, encoding: str | None = None, advice: str = ""
) -> tuple[str, str]:
    """A file's text and its codec: Unicode if it is that, or else `encoding` or cp1252."""
    try:
        "a".encode(other := encoding or "cp1252")  # fails for codecs such as zip, too
    except (LookupError, ValueError):
        raise InputError(
            f"{option('encoding', encoding)} is not a known encoding. Usual ones are {ENCODINGS}."
        ) from None
    marked = [name for mark, name in _MARKS.items() if data.startswith(mark)]
    for name in marked or ["utf-8", other]:
        with suppress(UnicodeError):
            if "\0" not in (text := data.decode(name))[:1000]:
                return text.removeprefix("\ufeff"), codecs.lookup(name).name
    named = f" in {encoding}" if encoding else ""
    raise InputError(f"{path} is not readable text{named}. Save it as UTF-8.{advice}")
