"""A long column of text as numbers."""

import re
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.codes import PLAIN_NUMBER, code
from xlbayes.errors import AmbiguityError, InputError, Reading, brief, count, option
from xlbayes.numerals import floats
from xlbayes.tables.columns import absent

_MARKS = {"comma": ",", "point": "."}
_GROUPED = {
    "comma": r"^[+−-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$",
    "point": r"^[+−-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}
_ERROR = re.compile(r"#[\w/¡¿]+[!?]|#N[VDB]|#{3,}|Err:\d+")  # such as #DIV/0!, in any language
_LEAP = 10  # 980 beside 1.250 is asked about, but not 4 beside 2.125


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
            f"{found}, which is not a number. Correct it or, if it marks a missing value, "
            f"add {self.leave_out}."
        )


def blank(column: pl.Series) -> NDArray[np.bool_]:
    """Which cells are empty, or hold a usual spelling of a missing value."""
    return absent(column.str.strip_chars()).to_numpy()


def numbers(texts: Texts, notation: Notation | None = None) -> NDArray[np.float64]:
    """NaN where a value is missing, and 0.5 for 50%."""
    values, unit = as_written(texts, notation)
    return fractions(pl.Series(values)).to_numpy() if unit else values


def as_written(texts: Texts, notation: Notation | None = None) -> Written:
    """A column's numbers. Where the caller takes no `notation`, questions offer no option."""
    named = (code(each) for each in texts.missing if "%" not in each)
    codes = [float(each) for each in named if PLAIN_NUMBER.fullmatch(each)]
    bare, thousands = notation or Notation()
    digits, signed = texts.cells, pl.repeat(False, len(texts.cells), eager=True)
    values = digits.cast(pl.Float64, strict=False)
    if values.null_count() or not values.is_finite().all() or thousands:
        texts = texts._replace(cells=texts.cells.str.strip_chars())
        digits, signed = _digits(texts, codes, thousands)
        values = floats(digits)
        if (unread := (digits != "") & ~values.is_finite().fill_null(False)).any():
            if not thousands and (readings := _groupings(digits.filter(unread))):
                raise _ask(f"{texts.first(unread)}.", "How should it be read?", readings, notation)
            found, cell = texts.first(unread), texts.cells.filter(unread)[0]
            if not _ERROR.fullmatch(cell):
                raise NotANumber(found, cell)
            raise InputError(
                f"{found}, a spreadsheet's error value. Mend the formula that gave it or, to leave "
                f"such cells out, add {option('missing', cell)}."
            )
        if not thousands:
            _check_commas(texts, digits, notation)
    elif codes:
        values = values.set(values.is_in(codes), None)
    if not thousands:
        _check_leap(texts, digits, values.abs(), notation)
    if not signed.any():
        return Written(values.to_numpy(), "")
    if bare == "fraction":
        return Written(values.zip_with(~signed, fractions(values)).to_numpy(), "")
    if not bare:
        _check_signs(texts, signed, ~signed & (values != 0).fill_null(False), notation)
    return Written(values.to_numpy(), "%")


def _digits(texts: Texts, codes: list[float], thousands: str) -> tuple[pl.Series, pl.Series]:
    """The cells without percent signs, thousands marks and missing values, and which had a sign."""
    signed = texts.cells.str.ends_with("%")
    digits = texts.cells.str.strip_chars_end("% \u00a0\u202f")
    empty = absent(texts.cells, texts.missing)
    if codes:  # A missing-value code says nothing of how the other numbers are written.
        empty |= floats(digits).is_in(codes).fill_null(False) & ~signed
    digits = texts.cells.zip_with(digits == "", digits).set(empty, "")
    if mark := _MARKS.get(thousands):
        marked = digits.filter(digits.str.contains(mark, literal=True))
        if marked.str.contains(_GROUPED[thousands]).all():  # in another column it may not be so
            digits = digits.str.replace_all(mark, "", literal=True)
    return digits, signed & ~empty


def fractions(percentages: pl.Series) -> pl.Series:
    """`numerals.from_percent`, for a whole column at once."""
    return (percentages / 100).round_sig_figs(15)


def _groupings(digits: pl.Series) -> list[Reading]:
    """A reading for each mark that splits every one of these into thousands."""
    return [
        Reading(f"The {mark} marks thousands", {"thousands": mark})
        for mark, way in _GROUPED.items()
        if digits.str.contains(way).all()
    ]


def _check_commas(texts: Texts, digits: pl.Series, notation: Notation | None) -> None:
    """Ask about commas beside points, and commas that always stand before three digits."""
    commas, points = (digits.str.contains(mark, literal=True) for mark in ",.")
    if not commas.any():
        return
    readings = _groupings(digits.filter(commas))
    if points.any():
        evidence = f"{texts.first(commas)}, but {texts.first(points)}."
        readings += _groupings(digits.filter(points))
        readings.append(Reading("Both marks are decimal marks", {"thousands": "none"}))
    elif readings and not texts.decimal_comma:
        evidence = f"{texts.first(commas)}, where the comma could mark thousands or decimals."
        readings.append(Reading("The comma marks decimals", {"thousands": "none"}))
    else:
        return
    raise _ask(evidence, "How should they be read?", readings, notation)


def _check_leap(
    texts: Texts, digits: pl.Series, sizes: pl.Series, notation: Notation | None
) -> None:
    """Ask where every mark could group thousands, and a number without one is far larger."""
    if (sizes >= 1000).any() or not (sizes >= _LEAP).any():
        return
    marked = digits.str.contains_any([".", ","]) & sizes.is_not_null()
    if not marked.any() or not _groupings(digits.filter(marked).head(100)):
        return
    large = ~marked & (sizes >= _LEAP * sizes.filter(marked).to_numpy().min()).fill_null(False)
    if large.any() and (readings := _groupings(digits.filter(marked))):
        readings.append(Reading("It marks decimals", {"thousands": "none"}))
        evidence = f"{texts.first(marked)}, but {texts.first(large)}."
        raise _ask(evidence, "What does the mark before three digits mean?", readings, notation)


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
