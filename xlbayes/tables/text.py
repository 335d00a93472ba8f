"""Bytes as text, and text as numbers."""

import codecs
import math
import re
from pathlib import Path
from typing import NamedTuple

from xlbayes.codes import THOUSANDS
from xlbayes.errors import InputError, brief, option
from xlbayes.numerals import from_percent

_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)", re.I | re.A)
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


class EncodingError(InputError):
    """Bytes that are not text in any of the encodings tried."""


class Decoded(NamedTuple):
    """A file's text, and the name of the codec that writes it as it was."""

    text: str
    encoding: str


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    """The text of a file. `encoding` is for one that is not Unicode."""
    return decoded(data, path, encoding).text


def decoded(data: bytes, path: Path, encoding: str | None = None) -> Decoded:
    """As `decode`, with the encoding that was used."""
    from charset_normalizer import from_bytes  # which building a lesson never needs

    allowed = ["utf_8", "utf_16", _codec(encoding or "cp1252")]
    matches = from_bytes(data, cp_isolation=allowed, threshold=1)
    readable = [each for each in matches if "\0" not in str(each)[:1000]]
    match = max(readable, key=lambda each: each.encoding == "utf_8", default=None)  # not by chance
    if match is None:
        raise EncodingError(
            f"{path} is not readable text{f' in {encoding}' if encoding else ''}. Save it as UTF-8."
        )
    name = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else codecs.lookup(match.encoding).name
    return Decoded(str(match).removeprefix("\ufeff"), name)


def _codec(name: str) -> str:
    try:
        "a".encode(name)  # fails for codecs that are not for text, such as zip
    except (LookupError, ValueError):
        raise InputError(
            f"{option('encoding', name)} is not a known encoding. Usual ones are {ENCODINGS}."
        ) from None
    return codecs.lookup(name).name


def number(text: str, what: str) -> float:
    """A typed number: 0.69, 0,69 and 69% are the same."""
    match = _NUMBER.fullmatch(text.strip().replace("−", "-"))
    if not match:
        raise InputError(f"{what} is {brief(text)}, but must be a number.")
    digits, percent = match.groups()
    if THOUSANDS.fullmatch(digits):
        readings = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
        raise InputError(f"{what} is {brief(text)}, which could be {readings}. Write one of those.")
    value = float(digits.replace(",", "."))
    if not math.isfinite(value):
        raise InputError(f"{what} is {brief(text)}, which is too large for a number.")
    return from_percent(value) if percent else value
