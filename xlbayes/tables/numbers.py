"""A long column of text as numbers."""

from collections.abc import Callable, Collection

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.errors import InputError, brief, fold
from xlbayes.tables.columns import _NONE, _PLAIN_NUMBER, MISSING, code
from xlbayes.tables.text import THOUSANDS


def _absent(texts: pl.Series, also: Collection[str] = ()) -> pl.Series:
    return texts.str.to_lowercase().is_in([*MISSING, *map(fold, also)]) | (texts == _NONE)


def blank(column: pl.Series) -> NDArray[np.bool_]:
    return _absent(column.str.strip_chars()).to_numpy()


def numbers(
    column: pl.Series, missing: Collection[str], decimal_comma: bool, where: Callable[[int], str]
) -> NDArray[np.float64]:
    """NaN where a value is missing. `where` names the place of a row, for messages."""
    values = column.cast(pl.Float64, strict=False)
    if values.null_count() or not values.is_finite().all():
        values = _as_typed(column.str.strip_chars(), missing, decimal_comma, where)
    found = values.to_numpy()
    codes = [float(each) for each in map(code, missing) if _PLAIN_NUMBER.fullmatch(each)]
    return np.where(np.isin(found, codes), np.nan, found) if codes else found


def _as_typed(
    texts: pl.Series, missing: Collection[str], decimal_comma: bool, where: Callable[[int], str]
) -> pl.Series:
    def refuse(rows: pl.Series, why: str) -> None:
        if rows.any():
            first = rows.arg_true()[0]
            raise InputError(f"{where(first)} is {brief(texts[first])}, {why}")

    absent = _absent(texts, missing)
    commas, points = (texts.str.contains(mark, literal=True) & ~absent for mark in ",.")
    digits = (
        texts.str.replace_many([",", "−"], [".", "-"]).str.strip_suffix("%").str.strip_chars_end()
    )
    values = digits.cast(pl.Float64, strict=False).set(absent, None)
    refuse(
        ~absent & ~values.is_finite().fill_null(False),
        "which is not a number. Correct it, or name it with --missing.",
    )
    if points.any():
        refuse(commas, "but other rows have a decimal point. Write them all one way.")
    if not decimal_comma and texts.filter(commas).str.contains(f"^{THOUSANDS.pattern}$").all():
        refuse(
            commas, "where the comma could mark thousands or decimals. Write it without a comma."
        )
    return values.zip_with(~texts.str.ends_with("%"), values / 100)
