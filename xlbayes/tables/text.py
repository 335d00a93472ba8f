"""Bytes as text, and text as numbers."""

import math
import re
from pathlib import Path

from charset_normalizer import from_bytes

from xlbayes.errors import InputError, brief

_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)", re.I | re.A)
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", encoding or "cp1252"], threshold=1)
    match = max(matches, key=lambda each: each.encoding == "utf_8", default=None)  # never by chance
    if match is None or "\0" in str(match)[:1000]:
        raise InputError(f"{path} is not readable text. Save it as UTF-8.")
    return str(match).removeprefix("\ufeff")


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
    return float(f"{value / 100:.15g}") if percent else value
