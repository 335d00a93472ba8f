"""A spreadsheet's arithmetic, which hides the error of holding decimals in binary.

It follows LibreOffice, and has two rules. Numbers that agree in their first 48 bits are equal,
so their difference is 0. And a number is rounded to 15 digits before it is made whole or made text.
"""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any, TypeAlias

import numpy as np

_Floats: TypeAlias = Any  # a number, or an array of them

_SAME = 2.0**-48
_DIGITS = 15
_ROUNDUP_DIGITS = 12  # later ones do not make ROUNDUP go up
_EXACT = 2.0**53  # a float holds every whole number below this
_LARGE = 2.0**41  # a number past this is left as it is


def is_same(a: _Floats, b: _Floats) -> _Floats:
    """0.1 + 0.2 is the same as 0.3. Whole numbers that a float holds exactly are told apart."""
    size = np.minimum(abs(a), abs(b))
    is_near = abs(a - b) < _SAME * size
    if np.any(is_near):
        is_near = is_near & ~((a == np.floor(a)) & (b == np.floor(b)) & (size < _EXACT))
    return is_near | (a == b)


def comparing(comparison: np.ufunc) -> Callable[..., _Floats]:
    """A comparison for which numbers that are the same are tied. Text is compared as it is."""

    def compute(a: _Floats, b: _Floats) -> _Floats:
        if object in (a.dtype, b.dtype):
            return comparison(a, b)
        return comparison(a, np.where(is_same(a, b), a, b))

    return compute


def subtract(a: _Floats, b: _Floats) -> _Floats:
    """0.3 − 0.1 − 0.2 is 0."""
    return np.where(is_same(a, b), 0.0, a - b)


def add(a: _Floats, b: _Floats) -> _Floats:
    return subtract(a, -b)


def total(terms: _Floats) -> _Floats:
    """The sum along the last axis, whose error does not grow with the number of terms."""
    size = abs(terms).sum(-1, keepdims=True)
    coarse = (terms + 4 * size) - 4 * size  # on one grid, so that these add up exactly
    found = coarse.sum(-1) + (terms - coarse).sum(-1)
    gains = (size[..., 0] + found) / 2
    return np.where(is_same(gains, gains - found), 0.0, found)


def significant(value: _Floats) -> _Floats:
    """Rounded to 15 significant digits, so that 0.29 × 100 is 29."""
    return _to_digits(value, _DIGITS, lambda x: np.trunc(x + np.copysign(0.5, x)))


def counting(compute: Callable[..., _Floats], *positions: int) -> Callable[..., _Floats]:
    """A function that makes the arguments at these positions whole, given them to 15 digits."""
    return lambda *args: compute(
        *(significant(arg) if at in positions else arg for at, arg in enumerate(args))
    )


def floor(value: _Floats) -> _Floats:
    return np.floor(significant(value))


def remainder(value: _Floats, divisor: _Floats) -> _Floats:
    """It has the divisor's sign. That of 0.3 and 0.1 is 0."""
    left = subtract(value, floor(value / divisor) * divisor)
    return np.where(left * divisor < 0, 0.0, left)


def round_half_up(value: _Floats, decimals: _Floats) -> _Floats:
    """Halves go away from 0."""
    return _rounded(value, decimals, lambda size: floor(size + 0.5))


def round_down(value: _Floats, decimals: _Floats) -> _Floats:
    return _rounded(value, decimals, floor)


def round_up(value: _Floats, decimals: _Floats) -> _Floats:
    is_cut = (decimals < _ROUNDUP_DIGITS) & (value != np.floor(value))
    value = np.where(is_cut, _to_digits(value, _ROUNDUP_DIGITS, floor), value)
    return _rounded(value, decimals, lambda size: -floor(-size))


def as_text(value: float) -> str:
    """A number as & writes it."""
    if value % 1 == 0 and abs(value) < _EXACT:
        return str(int(value))
    short = Decimal(str(value)).normalize(Context(_DIGITS, ROUND_HALF_UP))
    return f"{short:f}" if -15 < short.adjusted() < _DIGITS else f"{short:E}"


def _to_digits(value: _Floats, digits: int, whole: Callable[[_Floats], _Floats]) -> _Floats:
    decimals = digits - 1 - np.floor(np.log10(abs(value)))
    short = _shifted(whole(_shifted(value, decimals)), -decimals)
    return np.where(np.isfinite(short) & (abs(value) <= _LARGE), short, value)


def _rounded(value: _Floats, decimals: _Floats, whole: Callable[[_Floats], _Floats]) -> _Floats:
    decimals = np.trunc(significant(decimals))
    size = _shifted(abs(value), decimals)
    return np.where(size >= 2.0**52, value, np.sign(value) * _shifted(whole(size), -decimals))


def _shifted(value: _Floats, places: _Floats) -> _Floats:
    """Times a power of ten. It divides for a negative one, since no float is exactly 0.1."""
    scale = 10.0 ** abs(places)
    return np.where(places < 0, value / scale, value * scale)
