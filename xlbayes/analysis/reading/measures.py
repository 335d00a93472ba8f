"""A column of numbers, or of ordered words, in the role that an analysis gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.engine.binormal import MAX_CATEGORIES
from xlbayes.errors import InputError, option
from xlbayes.tables.numbers import NotANumber, Notation, as_written

MAX_COUNT = 1e15


class Role(Enum):
    """What a column's numbers are."""

    RATING = auto()
    CONFIDENCE = auto()
    COUNT = auto()
    SCORE = auto()
    FORECAST = auto()
    PAYOFF = auto()
    TRIAL = auto()


class Scale(NamedTuple):
    """Each row's category, or -1 where it is missing, and the categories from the lowest."""

    rank: NDArray[np.intp]
    names: list[str]


@dataclass(frozen=True, eq=False)
class Measure:
    """A number for each row, with NaN where it is missing."""

    role: Role
    column: str  # as the user typed it
    name: str  # as the file spells it
    values: Floats
    unit: Literal["", "%"] = ""
    words: Sequence[str] = ()  # if the values are their ranks
    signs: pl.Series | None = None  # such as <, where some values are limits of measurement
    is_percent: bool = False  # of a forecast, with the sign or without

    @cached_property
    def distinct(self) -> tuple[Floats, NDArray[np.intp]]:
        """The different values from the lowest, and which each row has, or -1."""
        missing = np.isnan(self.values)
        used = np.unique(self.values[~missing])
        return used, np.where(missing, -1, used.searchsorted(self.values))

    def scale(self, rows: Mask | None = None) -> Scale:
        """The values as categories. Any that none of the `rows` has is dropped, unless all are."""
        if self.words:
            return Scale(np.nan_to_num(self.values, nan=-1).astype(np.intp), list(self.words))
        used, rank = self.distinct
        kept = (
            np.bincount((rank if rows is None else rank[rows]) + 1, minlength=len(used) + 1)[1:] > 0
        )
        if kept.any() and not kept.all():
            used, rank = used[kept], np.append(np.where(kept, kept.cumsum() - 1, -1), -1)[rank]
        return Scale(rank, [f"{value:.15g}{self.unit}" for value in used])


def in_numbers(data: Observations, column: str, role: Role, notation: Notation) -> Measure:
    """A column's numbers, in the units that they were written in."""
    return Measure(role, column, data.header[column], *as_written(data.texts(column), notation))


def in_counts(data: Observations, column: str, notation: Notation) -> Measure:
    """Numbers of trials or cases."""
    counts = in_numbers(data, column, Role.COUNT, notation)
    if counts.unit:
        raise InputError(f"{counts.name} has percentages. Give the numbers of trials.")
    if (bad := (counts.values < 0) | (counts.values > MAX_COUNT) | (counts.values % 1 != 0)).any():
        raise InputError(
            f"{data.place(int(bad.argmax()))}: a count must be a whole number. Type 0 for none."
        )
    return counts


def in_categories(
    data: Observations, column: str, role: Role, order: Sequence[str], notation: Notation
) -> Measure:
    """Ratings: words if there is an `order`, and otherwise a few numbers, or a slider's."""
    if order:
        return in_words(data, column, role, order)
    try:
        ratings = in_numbers(data, column, role, notation)
    except NotANumber as error:
        raise InputError(
            f"{error} If the ratings are words, list them with {option('order')}, lowest first."
        ) from None
    if not (size := len(ratings.distinct[0])):
        raise InputError(f"{ratings.name} has no ratings in the rows that are left.")
    if size > MAX_CATEGORIES and not data.request.slider_levels:
        raise InputError(
            f"{ratings.name} has {size:,} different values, but ratings need from 3 to "
            f"{MAX_CATEGORIES}. To cut a slider into levels, add {option('bins', '6')}. For a "
            "continuous score, use: xlbayes analyze roc"
        )
    return ratings


def folded(confidence: Measure, side: NDArray[np.int8]) -> Measure:
    """A scale from surely one answer to surely the other, as the distance from its middle."""
    values = confidence.values
    ends = sides_apart(confidence, side) or (np.nanmin(values), np.nanmax(values))
    return replace(confidence, values=abs(values - sum(ends) / 2), words=())


def sides_apart(confidence: Measure, side: NDArray[np.int8]) -> tuple[float, float] | None:
    """The two values between which the answer changes, if each answer keeps to its own half."""
    yes, no = (confidence.values[side == each] for each in (0, 1))
    for lower, upper in [(no, yes), (yes, no)]:
        ends = np.fmax.reduce(lower, initial=np.nan), np.fmin.reduce(upper, initial=np.nan)
        if ends[0] < ends[1]:
            return ends
    return None


def in_words(data: Observations, column: str, role: Role, order: Sequence[str]) -> Measure:
    """Words ranked by the user's `order`, which is a list or one text with commas."""
    found, missing = data.codes(column), set(map(code, data.missing(column)))
    names = _split(order[0], found.labels) if len(order) == 1 else [each.strip() for each in order]
    ranks = {code(name): rank for rank, name in enumerate(names)}
    placed = (
        usual or each in ranks or each in missing
        for each, usual in zip(found.codes, found.missing, strict=True)
    )
    if not all(placed) or len(ranks) < len(names):
        raise InputError(
            f"{option('order')} must list each value of {found.name} once, lowest first. It has: "
            f"{found.found()}. Name any that marks a missing value with {option('missing')}."
        )
    rank = [np.nan if each in missing else ranks.get(each, np.nan) for each in found.codes]
    return Measure(role, column, found.name, np.array(rank, float)[found.index], words=names)


def _split(typed: str, labels: Sequence[str]) -> list[str]:
    """Split at commas, except those inside a label."""

    def parts(text: str) -> tuple[str, ...]:
        return tuple(code(part.strip(" \"'")) for part in text.split(","))

    known = {parts(label): label for label in labels if "," in label}
    longest = max(map(len, known), default=1)
    pieces, spelled, names = typed.split(","), parts(typed), []
    at, unused = 0, False
    while at < len(pieces):
        size = next((n for n in range(longest, 1, -1) if spelled[at : at + n] in known), 0)
        if size:
            names.append(known[spelled[at : at + size]])
        elif known and unused and pieces[at].startswith(" ") and pieces[at].strip() not in labels:
            names[-1] += f",{pieces[at]}"  # of a label that nobody chose
        else:
            names.append(pieces[at].strip())
        at, unused = at + (size or 1), not size and names[-1] not in labels
    return names
