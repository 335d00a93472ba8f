"""A long column of text as numbers."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.codes import PLAIN_NUMBER, code
from xlbayes.errors import AmbiguityError, InputError, Reading, brief, count, option
from xlbayes.numerals import THOUSANDS, floats
from xlbayes.tables.columns import absent

_MARKS = {"comma": ",", "point": "."}
_GROUPED = {
    "comma": r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$",
    "point": r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}


class Texts(NamedTuple):
    """A column's cells, with what is needed to read them."""

    cells: pl.Series
    missing: Collection[str]
    decimal_comma: bool
    where: Callable[[int], str]  # names a row's cell, for messages

    def first(self, rows: pl.Series) -> str:
        """The first of these rows, in words."""
        row = rows.arg_true()[0]
        return f"{self.where(row)} is {brief(self.cells[row])}"


class Notation(NamedTuple):
    """What the user said of a column that writes its numbers in two ways."""

    bare: str = ""  # what numbers without % are among percentages: "percent" or "fraction"
    thousands: str = ""  # "comma", "point" or "none"


class Written(NamedTuple):
    """Numbers in the units that they were written in, with NaN where one is missing."""

    values: NDArray[np.float64]
    unit: Literal["", "%"]


class NotANumber(InputError):
    """A cell that holds neither a number nor a missing value."""

    def __init__(self, found: str, text: str) -> None:
        self.found, self.leave_out = found, option("missing", text[:80])
        super().__init__(
            f"{found}, which is not a number. Correct it or, if it marks a missing value, add "
            f"{self.leave_out}."
        )


def blank(column: pl.Series) -> NDArray[np.bool_]:
    """Which cells are empty, or hold a usual spelling of a missing value."""
    return absent(column.str.strip_chars()).to_numpy()


def numbers(
    column: pl.Series, missing: Collection[str], decimal_comma: bool, where: Callable[[int], str]
) -> NDArray[np.float64]:
    """NaN where a value is missing, and 0.5 for 50%. `where` names a row's cell, for messages."""
    values, unit = as_written(Texts(column, missing, decimal_comma, where))
    return fractions(pl.Series(values)).to_numpy() if unit else values


def as_written(texts: Texts, notation: Notation | None = None) -> Written:
    """A column's numbers. Where the caller takes no `notation`, questions offer no option."""
    named = (code(each) for each in texts.missing if "%" not in each)
    codes = [float(each) for each in named if PLAIN_NUMBER.fullmatch(each)]
    values = texts.cells.cast(pl.Float64, strict=False)
    if values.null_count() or not values.is_finite().all() or (notation and notation.thousands):
        return _as_typed(texts._replace(cells=texts.cells.str.strip_chars()), codes, notation)
    return Written((values.set(values.is_in(codes), None) if codes else values).to_numpy(), "")


def _as_typed(texts: Texts, codes: list[float], notation: Notation | None) -> Written:
    empty, signed = absent(texts.cells, texts.missing), texts.cells.str.ends_with("%")
    digits = texts.cells.str.replace("−", "-", literal=True).str.strip_chars_end("% \u00a0\u202f")
    # A missing-value code says nothing of how the other numbers are written.
    empty |= floats(digits).is_in(codes).fill_null(False) & ~signed
    digits = digits.set(empty, "")
    thousands = notation.thousands if notation else ""
    if thousands in _MARKS:
        marked = digits.filter(digits.str.contains(_MARKS[thousands], literal=True))
        if marked.str.contains(_GROUPED[thousands]).all():  # in another column it may not be so
            digits = digits.str.replace_all(_MARKS[thousands], "", literal=True)
    values = floats(digits)
    if (unread := ~empty & ~values.is_finite().fill_null(False)).any():
        if not thousands and (mark := _grouping(digits.filter(unread))):
            raise _ask(
                f"{texts.first(unread)}.",
                "How should it be read?",
                [Reading(f"The {mark} marks thousands", {"thousands": mark})],
                notation,
            )
        raise NotANumber(texts.first(unread), texts.cells.filter(unread)[0])
    if not thousands:
        _check_marks(texts, digits, notation)
    signed &= ~empty
    if not signed.any():
        return Written(values.to_numpy(), "")
    bare = notation.bare if notation else ""
    if bare == "fraction":
        return Written(values.zip_with(~signed, fractions(values)).to_numpy(), "")
    if not bare:
        _check_signs(texts, signed, ~signed & (values != 0).fill_null(False), notation)
    return Written(values.to_numpy(), "%")


def fractions(percentages: pl.Series) -> pl.Series:
    """`numerals.from_percent`, for a whole column at once."""
    return (percentages / 100).round_sig_figs(15)


def _grouping(digits: pl.Series) -> str | None:
    """The mark that splits each of these into thousands."""
    return next((mark for mark, way in _GROUPED.items() if digits.str.contains(way).all()), None)


def _check_marks(texts: Texts, digits: pl.Series, notation: Notation | None) -> None:
    commas, points = (digits.str.contains(mark, literal=True) for mark in ",.")
    if not commas.any():
        return
    if points.any():
        evidence = f"{texts.first(commas)}, but {texts.first(points)}."
    elif (
        not texts.decimal_comma
        and digits.filter(commas).str.contains(f"^{THOUSANDS.pattern}$").all()
    ):
        evidence = f"{texts.first(commas)}, where the comma could mark thousands or decimals."
    else:
        return
    readings = [
        Reading(f"The {mark} marks thousands", {"thousands": mark})
        for mark, rows in [("comma", commas), ("point", points)]
        if rows.any() and _grouping(digits.filter(rows))
    ]
    decimals = "Both marks are decimal marks" if points.any() else "The comma marks decimals"
    readings.append(Reading(decimals, {"thousands": "none"}))
    raise _ask(evidence, "How should they be read?", readings, notation)


def _check_signs(
    texts: Texts, signed: pl.Series, bare: pl.Series, notation: Notation | None
) -> None:
    if not bare.any():
        return
    example, *others = texts.cells.filter(bare).unique(maintain_order=True).head(2)
    readings = [
        Reading(f"Percentages too, so {example} is {example}%", {"bare": "percent"}),
        Reading("Plain numbers, so 1 is 100%", {"bare": "fraction"}),
    ]
    if not others:
        readings.append(Reading(f"{example} marks a missing value", {"missing": example}))
    raise _ask(
        f"{texts.first(bare)}, but {count(int(signed.sum()), 'other row')} of that column "
        f"{'has' if signed.sum() == 1 else 'have'} a percent sign.",
        "What are the numbers without one?",
        readings,
        notation,
    )


def _ask(
    evidence: str, question: str, readings: list[Reading], notation: Notation | None
) -> AmbiguityError:
    if notation is None:
        readings = [Reading(each.meaning) for each in readings]
        mend = Reading("Whichever it is, write the whole column one way in the file")
    else:
        mend = Reading("Something else: write the whole column one way in the file")
    return AmbiguityError(evidence, question, [*readings, mend])
