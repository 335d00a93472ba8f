"""Codes whose meaning a column does not settle."""

import re
from collections.abc import Collection
from typing import NamedTuple

#: A code in no more than this share of a column's real values may be a stray one.
RARE = 0.1
_NO_ANSWER = re.compile(
    r"timed?[ _-]?out|too[ _-]?(slow|late)|no[ _-]?(resp(onse)?|answer|key|press)|nr|missed|"
    r"missing|omission|omitted|skip(ped)?|unknown|undefined|pending|[?-]+|-9+|99+|-?88+"
)
_ODD_IF_RARE = {"-1", "9", "catch", "filler", "practice"}
_OPPOSITES = [
    set(pair.split("/"))
    for pair in [
        "1/0", "1/2", "y/n", "yes/no", "old/new", "o/n", "t/f", "present/absent", "signal/noise",
        "same/different", "left/right", "positive/negative", "pos/neg", "go/nogo", "j/n", "ja/nein",
    ]
]  # fmt: skip


class Value(NamedTuple):
    """One of a column's codes."""

    code: str
    label: str
    rows: int
    blank: bool  # one of the usual spellings of a missing value

    @property
    def is_absence(self) -> bool:
        return self.blank or means_no_answer(self.code)


def means_no_answer(code: str) -> bool:
    """Whether this is a word or number that people use for a missing value."""
    return bool(_NO_ANSWER.fullmatch(code))


def may_be_stray(
    other: Value, ones: Collection[Value], blanks: int, expected: Collection[str], is_answer: bool
) -> bool:
    """Whether a column's only unnamed code may not be its other side.

    `blanks` counts its blank cells, and `expected` holds codes that would be no surprise.
    """
    named = {each.code for each in ones}
    natural = other.code in expected or any({other.code, one} in _OPPOSITES for one in named)
    rare = other.rows <= RARE * (other.rows + sum(each.rows for each in ones))
    swamped = blanks > 3 * other.rows
    if natural:
        return swamped and (is_answer or other.rows <= 2)
    if means_no_answer(other.code):
        return True
    if is_answer:
        return rare or blanks > other.rows or (other.code == "-1" and "1" not in named)
    # A class may well be small, and rows between the trials have no stimulus.
    if other.rows <= 2:
        return rare or swamped
    return rare and (swamped or other.code in _ODD_IF_RARE)
