"""A column's codes sorted into two sides, such as signal and noise."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.reading.observations import Observations
from xlbayes.codes import code
from xlbayes.errors import InputError, listing, option
from xlbayes.tables.columns import Codes, quoted

ONE, OTHER, MISSING = 0, 1, 2
_NO_ANSWER = re.compile(
    r"timed?[ _-]?out|too[ _-]?(slow|late)|no[ _-]?(resp(onse)?|answer|key|press)|nr|missed|"
    r"missing|omission|omitted|skip(ped)?|unknown|undefined|pending|[?-]+|-9+|99+|-?88+"
)
_OPPOSITES = [
    set(pair.split("/"))
    for pair in [
        "1/0", "1/2", "y/n", "yes/no", "old/new", "o/n", "t/f", "present/absent", "signal/noise",
        "same/different", "left/right", "positive/negative", "pos/neg", "go/nogo", "j/n", "ja/nein",
        "f/j", "d/k", "s/l", "a/l", "q/p", "e/i", "z/m", "x/m", "c/m",  # a key for each hand
    ]
]  # fmt: skip


class Coding(NamedTuple):
    """Which codes the user put on each side, and the parameters that did so."""

    column: str
    one: Sequence[str]
    other: Sequence[str]
    one_option: str
    other_option: str


class Level(NamedTuple):
    """One of a column's codes."""

    code: str
    label: str
    rows: int
    blank: bool  # one of the usual spellings of a missing value

    @property
    def is_absence(self) -> bool:
        return self.blank or means_no_answer(self.code)


@dataclass(frozen=True)
class Classes:
    """The side of each row. Any code that the user did not place is on the other side."""

    coding: Coding
    found: Codes  # before any row was left out for having neither side
    side: NDArray[np.int8]
    one: Set[str]  # the codes that the user named
    other: Set[str]
    unnamed: list[Level]  # those that are neither named nor given as missing, blanks included
    needs_both: bool  # An observer may have given only one answer, but a study has both stimuli.

    @property
    def name(self) -> str:
        return self.found.name

    @property
    def rest(self) -> list[Level]:
        """The unnamed codes that are not blank."""
        return [each for each in self.unnamed if not each.blank]

    @property
    def others(self) -> Set[str]:
        """Every code of the other side."""
        return {*self.other, *(each.code for each in self.rest)}

    def words(self, side: int) -> str:
        """The codes of a side, for a sentence."""
        codes, named = (
            (self.one, self.coding.one) if side == ONE else (self.other, self.coding.other)
        )
        rest = self.rest if side == OTHER else []
        labels = [v.label for v in levels_of(self.found) if v.code in codes or v in rest]
        return quoted(labels or named) or "nothing found"

    def sentence(self, one: str, other: str) -> str:
        """For the methods: which codes gave `one`, and which gave the `other`."""
        first, second = self.words(ONE), self.words(OTHER)
        return f"{one} if {self.name} was {first}, and {other} if it was {second}."


def classify(data: Observations, coding: Coding, *, needs_both: bool = True) -> Classes:
    """Each row's side."""
    found = data.codes(coding.column)
    one, other = set(map(code, coding.one)), set(map(code, coding.other))
    if one & other:
        both = " and ".join(option(each) for each in (coding.one_option, coding.other_option))
        raise InputError(f"{both} both name {listing(one & other)}.")
    named, levels = one | other | set(map(code, data.missing(coding.column))), levels_of(found)
    unnamed = [each for each in levels if each.code not in named]
    rest = {each for each in unnamed if not each.blank}
    sides = [
        ONE if v.code in one else OTHER if v.code in other or v in rest else MISSING for v in levels
    ]
    side = np.array(sides, np.int8)[found.index]
    return Classes(coding, found, side, one, other, unnamed, needs_both)


def with_truth(data: Observations, coding: Coding) -> tuple[Observations, Classes]:
    """Rows without a stimulus, outcome or choice are no trials, and leave the data."""
    classes = classify(data, coding)
    known = classes.side != MISSING
    if not known.any():
        classes.found.check(coding.one, option(coding.one_option))
    data = data.keep(known, f"{classes.name} is missing")
    return data, replace(classes, side=classes.side[known])


def levels_of(found: Codes) -> list[Level]:
    """A column's codes, with their counts."""
    return list(map(Level, found.codes, found.labels, found.counts, found.missing))


def means_no_answer(code: str) -> bool:
    """Whether this is a word or number that people use for a missing value."""
    return bool(_NO_ANSWER.fullmatch(code))


def are_opposites(one: str, other: str) -> bool:
    """Whether two codes are a usual pair, such as y and n."""
    return {one, other} in _OPPOSITES
