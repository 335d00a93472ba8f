"""Formulas that write numbers into text, with a decimal point in every language."""

import math
import re
from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np

from xlbayes.formula.expr import IF, Num, Op, lift
from xlbayes.formula.sheet import CONCATENATE, is_number, log10, rounded, shown
from xlbayes.workbook.text import clean, literals

_NUMBER = re.compile(r"(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?)")


def _op(spelling: str, arguments: int, compute: Callable[..., float | str]) -> Op:
    def passing_errors(*args: float | str) -> float | str:
        return compute(*args) if all(each == each for each in args) else math.nan

    return Op(spelling, np.frompyfunc(passing_errors, arguments, 1), takes_text=True)


def _fixed(value: float | str, decimals: float, plain: bool) -> float | str:
    if isinstance(value, str):
        return math.nan
    return f"{value + 0.0:{'' if plain else ','}.{int(decimals)}f}"


length = _op("LEN", 1, lambda text: len(shown(text)))
middle = _op("MID", 3, lambda text, at, size: text[int(at) - 1 :][: int(size)])
right = _op("RIGHT", 2, lambda text, size: shown(text)[-int(size) :])
find = _op("FIND", 2, lambda part, text: text.find(part) + 1 or math.nan)
substitute = _op("SUBSTITUTE", 3, lambda text, old, new: shown(text).replace(old, new))
# TEXT is no use: its formats are read in the language of whoever opens the file.
_FIXED = _op("FIXED", 3, _fixed)


def joined(pieces: Iterable[Num]) -> Num:
    """Texts of any length and formulas, end to end."""
    short: list[Num] = []
    for piece in pieces:
        if isinstance(piece, str):
            short += literals(clean(piece))
        else:
            short.append(piece)
    return reduce(CONCATENATE, short)


def written(value: Num, number_format: str = "", digits: int = 12) -> Num:
    """A cell as a question shows it: in a format, or else to so many digits."""
    power = IF(value == 0, 0, np.floor(log10(abs(value))))
    decimals = len(re.split("[%E]", number_format.upper())[0].partition(".")[2])
    if not number_format:
        short = rounded(value, np.maximum(digits - 1 - power, 0))
        text = substitute(CONCATENATE(short, ""), _point(), ".")
    elif "E" in number_format.upper():
        sign, size = IF(power < 0, "E-", "E+"), right(1000 + abs(power), 2)
        text = joined([_with_decimals(value / 10**power, decimals, False), sign, size])
    elif "%" in number_format:
        text = joined([_with_decimals(value * 100, decimals, "," in number_format), "%"])
    else:
        text = _with_decimals(value, decimals, "," in number_format)
    return IF(is_number(value), text, value)


def _point() -> Num:
    """The decimal mark of whoever opens the file."""
    return middle(_FIXED(lift(0.5), 1, True), 2, 1)


def _with_decimals(value: Num, decimals: int, is_grouped: bool) -> Num:
    text = _FIXED(rounded(value, decimals), decimals, not is_grouped)
    if not is_grouped:
        return substitute(text, _point(), ".")
    comma = middle(right(_FIXED(lift(1e6), 0, False), 4), 1, 1)
    return substitute(substitute(substitute(text, _point(), "|"), comma, ","), "|", ".")


def reads_as(text: str, expected: str) -> bool:
    """Whether the words and numbers are the same.

    Programs spell 1e-05 in different ways, and round a half in the seventh digit differently.
    """
    ours, theirs = (_NUMBER.split("".join(clean(t).lower().split())) for t in (text, expected))
    return ours[::2] == theirs[::2] and all(map(_same_number, ours[1::2], theirs[1::2]))


def _same_number(first: str, second: str) -> bool:
    a, b = (float(each.replace(",", "")) for each in (first, second))
    return first == second or math.isclose(a, b, rel_tol=1e-5 if a % 1 else 0, abs_tol=1e-12)
