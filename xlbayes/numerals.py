"""Numbers as people write them."""

import math
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from xlbayes.errors import InputError, brief

if TYPE_CHECKING:
    import polars as pl

#: A number in lower case with a decimal point, and its percent sign if it has one.
NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?(\d+))?)\s*(%?)", re.A)
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # 1,234 is not surely 1.234
#: Digits in threes with a mark between them, and any decimals after the other mark.
_GROUPED = re.compile(r"([+−-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d*)?", re.A)


def with_point(text: str) -> str:
    """The text with a point for a decimal comma, and a hyphen for a minus sign."""
    return text.replace(",", ".").replace("−", "-")


def floats(cells: "pl.Series") -> "pl.Series":
    """A column of text as numbers, by the rule of `with_point`. Any other cell is null."""
    plain = cells.str.replace(",", ".", literal=True).str.replace("−", "-", literal=True)
    return plain.cast(float, strict=False)


def in_doubt(text: str) -> bool:
    """Whether a number's comma could mark thousands as well as decimals."""
    return bool(THOUSANDS.fullmatch(text.replace("−", "-").removesuffix("%").strip()))


def number(text: str, what: str) -> float:
    """A typed number: 0.69, 0,69 and 69% are the same."""
    match = NUMBER.fullmatch(with_point(text.strip().lower()))
    if not match:
        raise InputError(f"{what} is {brief(text)}, but must be a number.")
    digits, _, percent = match.groups()
    if in_doubt(text.strip()):
        readings = f"{digits.replace('.', '')} or {digits}"
        raise InputError(f"{what} is {brief(text)}, which could be {readings}. Write one of those.")
    value = float(digits)
    if not math.isfinite(value):
        raise InputError(f"{what} is {brief(text)}, which is too large for a number.")
    return from_percent(value) if percent else value


def readings(text: str) -> list[float]:
    """Every number that typed text could mean: two for 1.000, one for 0.250 or 1.000,5."""
    text = " ".join(text.split())
    spellings = [text]
    if grouped := _GROUPED.fullmatch(text):
        spellings.append(grouped[1].replace(grouped[2], "") + (grouped[3] or ""))
    found = []
    for each in spellings:
        with suppress(InputError):
            found.append(number(with_point(each), ""))
    return found


def beyond_doubt(value: float) -> str:
    """The number as text that has one reading only, such as 1.2340 for 1.234."""
    text = in_full(value)
    return f"{text}0" if len(readings(text)) > 1 else text


def in_full(number: object) -> str:
    """The number as text, with every digit that it needs, and no point if it is whole."""
    return str(number).removesuffix(".0")


def from_percent(percentage: float) -> float:
    """The share, rounded so that 57.3% gives exactly 0.573."""
    return float(f"{percentage / 100:.15g}")
