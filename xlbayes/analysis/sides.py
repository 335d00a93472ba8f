"""Sorting a column's codes into two sides, without guessing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.data import Data
from xlbayes.errors import InputError, listing
from xlbayes.tables.columns import code

ONE, OTHER, MISSING = 0, 1, 2


class Placing(NamedTuple):
    """What the user said of a column, and the options that said it."""

    column: str
    one: Sequence[str]
    other: Sequence[str]
    one_option: str
    other_option: str


@dataclass(frozen=True)
class Sides:
    column: str
    side: NDArray[np.int8]  # of each row
    one: str  # in words
    other: str


def sides(data: Data, placing: Placing, *, need_both: bool = True) -> Sides:
    found = data.codes(placing.column)
    one, other, missing = (
        set(map(code, each)) for each in (placing.one, placing.other, data.missing(placing.column))
    )
    if one & other:
        raise InputError(
            f"{placing.one_option} and {placing.other_option} both name {listing(one & other)}."
        )
    if need_both or not other:  # an observer may never have given one of the answers
        found.check(placing.one, placing.one_option)
    if need_both:
        found.check(placing.other, placing.other_option)
    rest = (
        {c for c, usual in zip(found.codes, found.missing, strict=True) if not usual}
        - one
        - other
        - missing
    )
    if len(rest) > (not other):
        raise InputError(
            f"{found.name} has more than two codes: {found.found()}. Place each of the others with "
            f"{placing.one_option}, {placing.other_option} or --missing."
        )
    placed = [
        ONE if c in one else OTHER if c in other or (c in rest and not usual) else MISSING
        for c, usual in zip(found.codes, found.missing, strict=True)
    ]
    if need_both and OTHER not in placed:
        raise InputError(
            f"{found.name} has one class only, and both are needed. It has: {found.found()}. "
            f"If one of these is the other class, name it with {placing.other_option}."
        )

    def words(side: int, named: Sequence[str]) -> str:
        labels = [
            label for label, at in zip(found.labels, placed, strict=True) if at == side
        ] or named
        return " or ".join(f"“{label}”" for label in labels) or "nothing found"

    return Sides(
        found.name,
        np.array(placed, np.int8)[found.index],
        words(ONE, placing.one),
        words(OTHER, placing.other),
    )
