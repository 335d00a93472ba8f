"""A column of ordered categories, in numbers or in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.data import Data
from xlbayes.codes import code
from xlbayes.engine.ratings import MAX_CATEGORIES
from xlbayes.errors import InputError, option
from xlbayes.tables.numbers import NotANumber, Notation, Written, as_written


@dataclass(frozen=True)
class Scale:
    """The categories, lowest first, and each row's."""

    rank: NDArray[np.intp]  # -1 where it is missing
    names: list[str]


def in_words(data: Data, column: str, order: Sequence[str]) -> Scale:
    """By the user's `order`: a label each, or one text with commas between the labels."""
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
    rank = [-1 if each in missing else ranks.get(each, -1) for each in found.codes]
    return Scale(np.array(rank)[found.index], names)


def _split(typed: str, labels: Sequence[str]) -> list[str]:
    """At commas, except those inside a label."""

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


def rating_numbers(data: Data, column: str, notation: Notation) -> Written:
    """A column of ratings that has no `order`."""
    try:
        return as_written(data.texts(column), notation)
    except NotANumber as error:
        raise InputError(
            f"{error} If the ratings are words, list them with {option('order')}, lowest first."
        ) from None


def in_numbers(name: str, written: Written) -> tuple[Scale, NDArray[np.float64]]:
    """By size, and the number of each category."""
    values = written.values
    used = np.unique(values[~np.isnan(values)])
    if not 0 < len(used) <= MAX_CATEGORIES:
        raise InputError(
            f"{name} has {len(used):,} different values, but ratings need from 3 to "
            f"{MAX_CATEGORIES}. For a continuous score, use: xlbayes analyze roc"
        )
    rank = np.where(np.isnan(values), -1, used.searchsorted(values))
    return Scale(rank, [f"{value:.15g}{written.unit}" for value in used]), used
