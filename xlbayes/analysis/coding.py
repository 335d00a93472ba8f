"""Sorting a column's codes into two sides, such as signal and noise, without guessing."""

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis import unjudged
from xlbayes.analysis.data import Data
from xlbayes.analysis.stray_codes import RARE, Value, may_be_stray, means_no_answer
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, listing, option
from xlbayes.tables.columns import Codes, is_missing, quoted, shown

ONE, OTHER, MISSING = 0, 1, 2
_MOST_READINGS = 4  # that take one code alone as the other side


class Coding(NamedTuple):
    """Which codes the user put on each side, and the parameters that did so."""

    column: str
    one: Sequence[str]
    other: Sequence[str]
    one_option: str
    other_option: str


@dataclass(frozen=True)
class Coded:
    """The side of each row."""

    column: str
    side: NDArray[np.int8]
    one: str  # in words
    other: str
    one_codes: Set[str]
    other_codes: Set[str]


def classify(
    data: Data,
    coding: Coding,
    *,
    need_both: bool = True,
    expected: Collection[str] = (),
    ask_later: bool = False,
) -> Coded:
    """Each row's side.

    `need_both` is false for answers, of which an observer may have given only one. A code in
    `expected` is a likely other side. With `ask_later`, and rows left on both sides, the caller
    asks about lopsided filters.
    """
    column = _Column(data, coding, need_both)
    found, one, other = column.found, column.one, column.other
    one_option, other_option = column.options
    if one & other:
        raise InputError(f"{one_option} and {other_option} both name {listing(one & other)}.")
    if not (ask_later and column.has_both):
        column.ask_about_filters()
    if need_both or not other:
        found.check(coding.one, one_option)
    if need_both:
        found.check(coding.other, other_option)
    column.ask_about_codes(expected)
    rest = {each.code for each in column.rest}
    if len(rest) > (not other):
        raise InputError(
            f"{found.name} has more than two codes: {found.found()}. Place each of the others with "
            f"{listing(filter(None, column.options))} or {option('missing')}."
        )
    placed = [
        ONE if c in one else OTHER if c in other or (c in rest and not usual) else MISSING
        for c, usual in zip(found.codes, found.missing, strict=True)
    ]
    if need_both and OTHER not in placed:
        raise InputError(
            f"{found.name} has one class only, and both are needed. It has: {found.found()}."
        )
    data.narrow_unjudged(coding.column, one | other | rest)

    def words(side: int, named: Sequence[str]) -> str:
        labels = [label for label, at in zip(found.labels, placed, strict=True) if at == side]
        return quoted(labels or named) or "nothing found"

    return Coded(
        found.name,
        np.array(placed, np.int8)[found.index],
        words(ONE, coding.one),
        words(OTHER, coding.other),
        one,
        other | rest,
    )


def stimuli(data: Data, coding: Coding, *, ask_later: bool = False) -> Coded:
    """Rows without a stimulus are no trials, and leave the data."""
    found = classify(data, coding, ask_later=ask_later)
    known = found.side != MISSING
    data.keep(known, f"{found.column} is missing")
    return replace(found, side=found.side[known])


def values_of(found: Codes) -> list[Value]:
    """A column's codes, with their counts."""
    return list(map(Value, found.codes, found.labels, found.counts, found.missing))


class _Column:
    """A column's codes, by what the user has said of them."""

    def __init__(self, data: Data, coding: Coding, need_both: bool) -> None:
        self._data, self._coding, self._need_both = data, coding, need_both
        self._parameter = coding.other_option
        names = coding.one_option, self._parameter
        self.options = [option(name) if name else "" for name in names]
        self.found = data.codes(coding.column)
        self.one, self.other = set(map(code, coding.one)), set(map(code, coding.other))
        named = self.one | self.other | set(map(code, data.missing(coding.column)))
        self._values = values_of(self.found)
        self._lost = data.unjudged(coding.column)
        self._kept = [each for each in self._values if each.code not in named]
        self._dropped = [each for each in values_of(self._lost) if each.code not in named]
        self.rest = [each for each in self._kept if not each.blank]
        others = self.other or {each.code for each in self.rest}
        self.has_both = all(side & set(self.found.codes) for side in (self.one, others))

    def ask_about_filters(self) -> None:
        answers = self.one | self.other
        if not self.other:
            answers |= {each.code for each in self.rest if not means_no_answer(each.code)}
            if not (self._need_both and self.rest):  # the other side may be gone altogether
                answers |= {
                    each.code
                    for each in self._dropped
                    if each.rows > _rows(self.rest) and not each.is_absence
                }
        unjudged.ask_if_lopsided(self._data, self._coding.column, answers)

    def ask_about_codes(self, expected: Collection[str]) -> None:
        absences: dict[str, Value] = {}
        for each in [
            *(v for v in self._kept if v.blank),
            *(v for v in self._dropped if v.is_absence),
        ]:
            before = absences.get(each.code, each._replace(rows=0))
            absences[each.code] = before._replace(rows=before.rows + each.rows)
        blanks = list(absences.values())
        if self.other:
            if blanks and not self.rest and self._other_may_have_more_spellings(blanks):
                raise self._question(blanks)
        elif len(self.rest) == 1:
            ones = [each for each in self._values if each.code in self.one]
            if may_be_stray(self.rest[0], ones, _rows(blanks), expected, not self._need_both):
                raise self._question([*blanks, *self.rest])
        elif _rows(blanks) > _rows(self.rest) and not (self._need_both and self.rest):
            raise self._question([*blanks, *self.rest])

    def _other_may_have_more_spellings(self, blanks: list[Value]) -> bool:
        """Where no key press is an answer, programs and their versions log it differently."""
        if self._need_both or not all(map(is_missing, self._coding.other)):
            return False
        if _rows(blanks) > RARE * len(self._data):
            return True
        files = self._data.file_index
        with_blanks, with_other = (
            set(np.unique(files[np.isin(self.found.codes, list(codes))[self.found.index]]))
            for codes in ([each.code for each in blanks], self.other)
        )
        return not with_blanks <= with_other

    def _question(self, unplaced: list[Value]) -> AmbiguityError:
        unplaced = sorted(unplaced, key=lambda each: -each.rows)
        choices = [[each] for each in unplaced[:_MOST_READINGS]]
        if len(unplaced) > 1:
            choices.append(unplaced)
        readings = [self._reading(chosen, unplaced) for chosen in choices]
        if self._need_both:
            readings.append(Reading("There is one class only: add rows of the other to the file"))
        else:
            readings.append(self._reading([], unplaced))
        placed = [each for each in self._values if each.code in self.one | self.other]
        counts = listing((f"{shown(v.label)} ({v.rows:,})" for v in [*placed, *unplaced]), 30)
        return AmbiguityError(
            f"{self.found.name} has {counts}.", f"What counts as “{self._parameter}”?", readings
        )

    def _reading(self, chosen: list[Value], unplaced: list[Value]) -> Reading:
        labels = [each.label for each in chosen]
        others = [each.label for each in unplaced if each not in chosen]
        lost = np.isin(self._lost.codes, [each.code for each in chosen])[self._lost.index]
        filtered = unjudged.at_fault(self._data, lost) if 2 * lost.sum() > _rows(chosen) else []
        options = {self._parameter: labels} if labels else {}
        options |= unjudged.keeping(
            self._data, filtered, [f"{self.found.name}={v}" for v in others]
        )
        meanings = [
            f"{quoted(named)} is {meaning}"
            for named, meaning in [(labels, f"“{self._parameter}”"), (others, "missing")]
            if named
        ]
        return Reading(", and ".join(meanings), options)


def _rows(values: Iterable[Value]) -> int:
    return sum(each.rows for each in values)
