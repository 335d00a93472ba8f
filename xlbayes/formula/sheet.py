"""What spreadsheets have and numpy lacks: text among numbers, and errors as values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from xlbayes.formula import arithmetic
from xlbayes.formula.expr import IF, Num, Op

_number = np.frompyfunc(lambda value: np.nan if isinstance(value, str) else value, 1, 1)
_lower = np.frompyfunc(lambda value: value.casefold() if isinstance(value, str) else value, 1, 1)


def numbers(values: Num) -> NDArray[np.float64]:
    """Cell values as floats. NaN stands for an error, and for text."""
    values = np.asarray(values)
    return np.asarray(_number(values) if values.dtype == object else values, dtype=float)


def shown(value: float | str) -> str:
    """A value as text."""
    return value if isinstance(value, str) else f"{value + 0.0:.12g}"


def side_by_side(*blocks: Num) -> Num:
    """The rows of several columns as one column, in every copy."""
    copies = max(map(len, blocks))
    return np.hstack([np.broadcast_to(block, (copies, block.shape[1])) for block in blocks])


def _joining(written: Callable[[float], str]) -> np.ufunc:
    def joined(*both: float | str) -> float | str:
        if any(each != each for each in both):
            return np.nan
        return "".join(each if isinstance(each, str) else written(each) for each in both)

    return np.frompyfunc(joined, 2, 1)


def _round(value: Num, digits: Num) -> Num:
    """Halves go away from 0, even those such as 1.005 that are stored as a little less."""
    scale = 10.0 ** np.trunc(digits)
    return np.sign(value) * np.floor(abs(value) * scale * (1 + 2e-15) + 0.5) / scale


def as_in_cells(comparison: Op) -> Op:
    """A comparison that ignores letter case, and the 16th digit: 0.1 + 0.2 equals 0.3."""

    def compute(is_same: Callable[[Num, Num], Num], left: Num, right: Num) -> Num:
        tied = is_same(numbers(left), numbers(right))
        return np.where(
            tied,
            comparison.compute(0, 0),
            comparison.compute(_without_case(left), _without_case(right)),
        )

    return replace(
        comparison,
        compute=partial(compute, lambda a, b: abs(a - b) <= 4e-15 * abs(a)),
        in_cells=partial(compute, arithmetic.is_same),
    )


def _without_case(values: Num) -> Num:
    return _lower(values) if values.dtype == object else values


def _iferror(value: Num, fallback: Num) -> Num:
    failed = value != value
    if np.size(fallback) == 1 and not np.any(failed):  # so that numbers stay numbers
        return value
    return np.where(failed, fallback, value)


is_number = Op("ISNUMBER", lambda x: np.isfinite(numbers(x)), logical=True, takes_text=True)
if_error = Op("IFERROR", _iferror, takes_text=True)
CONCATENATE = Op("&", _joining(shown), 2, takes_text=True, in_cells=_joining(arithmetic.as_text))
ARRAY = Op("{}", side_by_side, takes_text=True)
rounded = Op("ROUND", _round, in_cells=arithmetic.round_half_up)
log10 = Op("LOG10", np.log10)

# These take a whole column, whose rows are the last axis.
largest = Op("MAX", lambda column: np.max(column, axis=-1, keepdims=True))
smallest = Op("MIN", lambda column: np.min(column, axis=-1, keepdims=True))
total = Op("SUM", lambda column: np.sum(column, axis=-1, keepdims=True))


def _of_numbers(spelling: str, statistic: Callable[..., Num], least: int) -> Op:
    """A statistic of a column that skips its text, and is an error with too few numbers."""

    def compute(column: Num) -> Num:
        rows = [row[~np.isnan(row)] for row in numbers(column)]
        return [[statistic(row) if len(row) >= least else np.nan] for row in rows]

    return Op(spelling, compute, takes_text=True)


def _index(column: Num, row: Num) -> Num:
    at = np.trunc(numbers(row)) - 1
    inside = (at >= 0) & (at < column.shape[-1])
    picked = np.take_along_axis(column, np.where(inside, at, 0).astype(int), axis=-1)
    return np.where(inside, picked, np.nan)


how_many = _of_numbers("COUNT", len, 0)
average = _of_numbers("AVERAGE", np.mean, 1)
spread = _of_numbers("STDEV", lambda row: row.std(ddof=1), 2)
product = _of_numbers("PRODUCT", np.prod, 1)
index = Op(
    "INDEX",
    _index,
    takes_text=True,
    in_cells=lambda column, row: _index(column, arithmetic.significant(numbers(row))),
)


def join(*texts: Num) -> Num:
    """Texts and text cells, end to end."""
    return reduce(lambda a, b: a + b if type(a) is type(b) is str else CONCATENATE(a, b), texts)


def charted(cell: Num) -> Num:
    """A cell's number, or the #N/A that charts skip where it shows words instead."""
    return IF(is_number(cell), cell, np.nan)


def first_of(*cases: tuple[Num, Num], otherwise: Num) -> Num:
    """The value paired with the first condition that holds."""
    for condition, value in reversed(cases):
        otherwise = IF(condition, value, otherwise)
    return otherwise


def _on_text(spelling: str, change: Callable[[str], str]) -> Op:
    """A function from text to text, which passes errors on."""
    each = np.frompyfunc(lambda value: change(shown(value)) if value == value else np.nan, 1, 1)
    return Op(spelling, each, takes_text=True)


lower_case = _on_text("LOWER", str.lower)
trimmed = _on_text("TRIM", lambda text: " ".join(filter(None, text.split(" "))))
#: How many cells of a column hold a text, which must be in their case and have no wildcards.
count_of = Op(
    "COUNTIF", lambda column, text: np.sum(column == text, axis=-1, keepdims=True), takes_text=True
)
