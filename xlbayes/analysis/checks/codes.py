"""Codes whose meaning a column of two classes does not settle."""

from collections.abc import Collection, Iterable

import numpy as np

from xlbayes.analysis.checks import filters
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.answers import keys_pressed
from xlbayes.analysis.reading.classes import (
    OTHER,
    Classes,
    Level,
    are_opposites,
    levels_of,
    means_no_answer,
)
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.observations import Observations
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, listing, option
from xlbayes.tables.columns import is_missing, quoted, shown

_RARE = 0.1  # A code in no more than this share of a column's real values may be a stray one.
_MOST_READINGS = 4  # that take one code alone as the other side
_ODD_IF_RARE = {"-1", "9", "catch", "filler", "practice"}


def named_code_is_absent(dataset: Dataset[Request]) -> InputError | None:
    """A code that the user named is not in its column. One of two answers need not be."""
    for each in dataset.classes:
        coding = each.coding
        named = [(coding.one, coding.one_option)] if each.needs_both or not each.other else []
        named += [(coding.other, coding.other_option)] if each.needs_both else []
        for values, parameter in named:
            if absent := [value for value in values if code(value) not in each.found.codes]:
                return each.found.lacks(absent[0], option(parameter) if parameter else "")
    return None


def doubtful_second_code(dataset: Dataset[Request]) -> AmbiguityError | None:
    """The other side may be the blank cells, and the code that is left a stray one."""
    for classes in dataset.classes:
        lost, rest = dataset.unfilterable(classes), classes.rest
        blanks = _blanks(classes, lost)
        if classes.other:
            is_doubtful = blanks and not rest and _has_more_spellings(dataset.rows, classes, blanks)
        elif len(rest) == 1:
            is_response = dataset.truth and classes is not dataset.truth
            expected = dataset.truth.others if dataset.truth and is_response else ()
            is_doubtful = _may_be_stray(classes, _rows(blanks), expected)
        else:
            is_doubtful = _rows(blanks) > _rows(rest) and not (classes.needs_both and rest)
        if is_doubtful:
            return _question(classes, lost, [*blanks, *rest])
    return None


def more_than_two_codes(dataset: Dataset[Request]) -> InputError | None:
    """Only the user can say which side a third code is on."""
    for each in dataset.classes:
        if len({level.code for level in each.rest}) > (not each.other):
            options = map(option, filter(None, [each.coding.one_option, each.coding.other_option]))
            return InputError(
                f"{each.name} has more than two codes: {each.found.found()}. Place each of the "
                f"others with {listing(options)} or {option('missing')}."
            )
    return None


def one_class_only(dataset: Dataset[Request]) -> InputError | None:
    """Nothing can be told apart."""
    for each in dataset.classes:
        if each.needs_both and OTHER not in each.side:
            return InputError(
                f"{each.name} has one class only, and both are needed. It has: "
                f"{each.found.found()}."
            )
    return None


def key_or_timeout(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Beside a column of accuracy, a key is sometimes right and a timeout never is."""
    if not (dataset.answers and (keys := dataset.answers.keys)):
        return None
    data, lost, scored = dataset.rows, dataset.unfilterable(), dataset.answers.source
    placed = set(map(code, [*keys.one, *keys.other, *data.missing(keys.column)]))
    found, gone, pressed = (
        data.codes(keys.column),
        lost.codes(keys.column),
        keys_pressed(data, keys, scored),
    )
    are_several = sum(right for *_, right in pressed) > 1
    doubtful = [
        label
        for label, is_blank, right in pressed
        if code(label) not in placed and (right if is_blank else are_several and not right)
    ]
    unplaced = [v.is_absence and v.code not in {*placed, *found.codes} for v in levels_of(gone)]
    withheld = np.array(unplaced, bool)[gone.index] & filters.scored_right(lost, scored)
    doubtful += [gone.labels[at] for at in np.unique(gone.index[withheld])]
    if not doubtful:
        return None
    return AmbiguityError(
        f"{found.name} has {found.found()}. By {scored.name}, an answer is sometimes right and a "
        f"timeout never, but {quoted(doubtful)} looks like one and is scored like the other.",
        "Which is it?",
        [
            Reading(
                "It is an answer",
                {"no": doubtful} | filters.keeping(lost, filters.at_fault(lost, withheld)),
            ),
            Reading("It is missing", {"missing": [f"{found.name}={v}" for v in doubtful]}),
        ],
    )


def _blanks(classes: Classes, lost: Observations) -> list[Level]:
    """The unnamed codes that look like no value, with the rows that a filter dropped too."""
    column = classes.coding.column
    named = {*classes.one, *classes.other, *map(code, lost.missing(column))}
    gone = (v for v in levels_of(lost.codes(column)) if v.is_absence and v.code not in named)
    found: dict[str, Level] = {}
    for each in [*(v for v in classes.unnamed if v.blank), *gone]:
        before = found.get(each.code, each._replace(rows=0))
        found[each.code] = before._replace(rows=before.rows + each.rows)
    return list(found.values())


def _has_more_spellings(data: Observations, classes: Classes, blanks: list[Level]) -> bool:
    """Where no key press is an answer, programs and their versions log it differently."""
    if classes.needs_both or not all(map(is_missing, classes.coding.other)):
        return False
    if _rows(blanks) > _RARE * sum(classes.found.counts):
        return True
    with_blanks, with_other = (
        set(data.file_index[np.isin(classes.found.codes, list(codes))[classes.found.index]])
        for codes in ([each.code for each in blanks], classes.other)
    )
    return not with_blanks <= with_other


def _may_be_stray(classes: Classes, blanks: int, expected: Collection[str]) -> bool:
    """`blanks` counts the blank cells, and `expected` holds codes that would be no surprise."""
    (other,), is_answer = classes.rest, not classes.needs_both
    ones = [each for each in levels_of(classes.found) if each.code in classes.one]
    named = {each.code for each in ones}
    natural = other.code in expected or any(are_opposites(other.code, one) for one in named)
    rare = other.rows <= _RARE * (other.rows + _rows(ones))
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


def _question(classes: Classes, lost: Observations, unplaced: list[Level]) -> AmbiguityError:
    unplaced = sorted(unplaced, key=lambda each: -each.rows)
    parameter, gone = classes.coding.other_option, lost.codes(classes.coding.column)

    def reading(chosen: list[Level]) -> Reading:
        labels = [each.label for each in chosen]
        others = [each.label for each in unplaced if each not in chosen]
        rows = np.isin(gone.codes, [each.code for each in chosen])[gone.index]
        filtered = filters.at_fault(lost, rows) if 2 * lost.total(rows) > _rows(chosen) else []
        options = {parameter: labels} if labels else {}
        options |= filters.keeping(lost, filtered, [f"{classes.name}={each}" for each in others])
        sides = [(labels, f"“{parameter}”"), (others, "missing")]
        return Reading(", and ".join(f"{quoted(v)} is {what}" for v, what in sides if v), options)

    readings = [reading([each]) for each in unplaced[:_MOST_READINGS]]
    if len(unplaced) > 1:
        readings.append(reading(unplaced))
    only_one = Reading("There is one class only: add rows of the other to the file")
    readings.append(only_one if classes.needs_both else reading([]))
    placed = [
        each for each in levels_of(classes.found) if each.code in {*classes.one, *classes.other}
    ]
    counts = listing((f"{shown(v.label)} ({v.rows:,})" for v in [*placed, *unplaced]), 30)
    return AmbiguityError(
        f"{classes.name} has {counts}.", f"What counts as “{parameter}”?", readings
    )


def _rows(levels: Iterable[Level]) -> int:
    return sum(each.rows for each in levels)
