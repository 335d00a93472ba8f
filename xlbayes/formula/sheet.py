"""What spreadsheets have and numpy lacks: text among numbers, and errors as values."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from xlbayes.formula.expr import IF, Num, Op

_number = np.frompyfunc(lambda value: np.nan if isinstance(value, str) else value, 1, 1)


def numbers(values: Num) -> NDArray[np.float64]:
    """Cell values as floats. NaN stands for an error, and for text."""
    values = np.asarray(values)
    return np.asarray(_number(values) if values.dtype == object else values, dtype=float)


def _iferror(value: Num, fallback: Num) -> Num:
    return np.where(value != value, fallback, value)


is_number = Op("ISNUMBER", lambda x: np.isfinite(numbers(x)), logical=True, takes_text=True)
if_error = Op("IFERROR", _iferror, takes_text=True)
_concatenate = Op("&", np.add, 2, takes_text=True)

# These take a whole column, whose rows are the last axis.
largest = Op("MAX", lambda column: np.max(column, axis=-1, keepdims=True))
smallest = Op("MIN", lambda column: np.min(column, axis=-1, keepdims=True))
total = Op("SUM", lambda column: np.sum(column, axis=-1, keepdims=True))


def join(*texts: Num) -> Num:
    """Texts and text cells, end to end."""
    return reduce(lambda a, b: a + b if type(a) is type(b) is str else _concatenate(a, b), texts)


def first_of(*cases: tuple[Num, Num], otherwise: Num) -> Num:
    """The value paired with the first condition that holds."""
    for condition, value in reversed(cases):
        otherwise = IF(condition, value, otherwise)
    return otherwise
