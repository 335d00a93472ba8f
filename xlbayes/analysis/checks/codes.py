"""Codes whose meaning a column of two classes does not settle."""

from collections.abc import Iterable

import numpy as np

from xlbayes.analysis.checks import filters
from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.answers import keys_pressed
from xlbayes.analysis.reading.classes import OTHER, Classes, Level, are_opposites, levels_of
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.observations import Observations
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, listing, option
from xlbayes.tables.columns import is_missing, quoted, shown

_RARE = 0.1  # A code in no more than this share of a column's real values may be a stray one.
_FEW_SLIPS = 5  # More presses of one key than this are no slips of the finger.
_SWAMPED = 3  # times as many blanks as the second code has rows
_MOST_READINGS = 4  # that take one code alone as the other side
_ODD_IF_RARE = {"-1", "9", "catch", "filler", "practice"}


def named_code_is_absent(dataset: Dataset[Request]) -> InputError | None:
    """A code that the user named is not in its column."""
    for each in dataset.classes:
        coding = each.coding  # An observer need not have given both answers.
        named = [(coding.one, coding.one_option)] if each.needs_both or not each.other else []
        named += [(coding.other, coding.other_option)] if each.needs_both else []
        for values, parameter in named:
            if absent := [value for value in values if code(value) not in each.found.codes]:
                return each.found.lacks(absent[0], option(parameter) if parameter else "")
    return None


def doubtful_second_code(dataset: Dataset[Request]) -> AmbiguityError | None:
    """The blank cells may be the second answer or class, or the second code a stray one."""
    for classes in dataset.classes:
        lost, rest = dataset.unfilterable(classes), classes.rest
        blanks = _blanks(classes, lost)
        if classes.other:
            is_doubtful = not rest and _has_more_spellings(dataset.rows, classes, blanks)
        elif len(rest) == 1:
            is_doubtful = _may_be_stray(dataset, classes, _rows(blanks))
        else:
            is_doubtful = _rows(blanks) > _rows(rest) and not (classes.needs_both and rest)
        if is_doubtful:
            return _question(classes, lost, [*blanks, *rest])
    return None


def more_than_two_codes(dataset: Dataset[Request]) -> InputError | None:
    """A column of two answers or classes has a third code."""
    for each in dataset.classes:
        if len({level.code for level in each.rest}) > (not each.other):
            options = map(option, filter(None, [each.coding.one_option, each.coding.other_option]))
            return InputError(
                f"{each.name} has more than two codes: {each.found.found()}. Place each of the "
                f"others with {listing(options)} or {option('missing')}."
            )
    return None


def one_class_only(dataset: Dataset[Request]) -> InputError | None:
    """The stimuli, labels, outcomes or choices are all the same."""
    for each in dataset.classes:
        if each.needs_both and OTHER not in each.side:
            return InputError(
                f"{each.name} has one class only, and both are needed. It has: "
                f"{each.found.found()}."
            )
    return None


def key_or_timeout(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A response looks like a timeout but is scored as right, or like a key but never is."""
    if not (dataset.answers and (keys := dataset.answers.keys)):
        return None
    data, scored = dataset.rows, dataset.answers.source
    placed = set(map(code, [*keys.one, *keys.other, *data.missing(keys.column)]))
    lost = filters.scored_right(dataset.unfilterable(), scored)
    found, gone = data.codes(keys.column), lost.codes(keys.column)
    pressed = keys_pressed(data, keys, scored)
    are_several = sum(right for *_, right in pressed) > 1
    doubtful = [
        label
        for label, is_blank, right in pressed
        if code(label) not in placed and (right if is_blank else are_several and not right)
    ]
    withheld = [
        v for v in levels_of(gone) if v.is_absence and v.code not in {*placed, *found.codes}
    ]
    doubtful += [each.label for each in withheld]
    if not doubtful:
        return None
    kept = filters.keeping(lost, filters.at_fault(lost, keys.column, withheld))
    return AmbiguityError(
        f"{found.name} has {found.found()}. By {scored.name}, an answer is sometimes right and a "
        f"timeout never, but {quoted(doubtful)} looks like one and is scored like the other.",
        "Which is it?",
        [
            Reading("It is an answer", {"no": doubtful} | kept),
            Reading("It is missing", {"missing": [equation(found.name, v) for v in doubtful]}),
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
    if not blanks or classes.needs_both or not all(map(is_missing, classes.coding.other)):
        return False
    is_blank = np.isin(classes.found.codes, [each.code for each in blanks])[classes.found.index]
    excess = (is_blank - _RARE) * (1 if data.weight is None else data.weight)
    in_one_file = np.bincount(data.file_index, excess).max() > 0
    return bool(in_one_file) or _rows(blanks) > _RARE * sum(classes.found.counts)


def _may_be_stray(dataset: Dataset[Request], classes: Classes, blanks: int) -> bool:
    """Whether the one unnamed code may not be the other side, beside so many blank cells."""
    (other,), is_answer = classes.rest, not classes.needs_both
    ones = _rows(each for each in levels_of(classes.found) if each.code in classes.one)
    rare, swamped = other.rows <= _RARE * (other.rows + ones), blanks > _SWAMPED * other.rows
    names_a_stimulus = is_answer and dataset.truth and other.code in dataset.truth.others
    if names_a_stimulus or any(are_opposites(other.code, one) for one in classes.one):
        return swamped and (is_answer or other.rows <= 2)
    if other.is_absence or (is_answer and other.code == "-1" and "1" not in classes.one):
        return True
    if is_answer:
        return (rare and other.rows <= _FEW_SLIPS) or blanks > other.rows
    # A class may well be small, and rows between the trials have no stimulus.
    return (
        (rare or swamped) if other.rows <= 2 else rare and (swamped or other.code in _ODD_IF_RARE)
    )


def _question(classes: Classes, lost: Observations, unplaced: list[Level]) -> AmbiguityError:
    unplaced = sorted(unplaced, key=lambda each: -each.rows)
    parameter = classes.coding.other_option

    def reading(chosen: list[Level]) -> Reading:
        labels = [each.label for each in chosen]
        others = [each.label for each in unplaced if each not in chosen]
        filtered = filters.at_fault(lost, classes.coding.column, chosen)
        options = {parameter: labels} if labels else {}
        options |= filters.keeping(
            lost, filtered, [equation(classes.name, each) for each in others]
        )
        sides = [(labels, f"“{parameter}”"), (others, "missing")]
        return Reading(", and ".join(f"{quoted(v)} is {what}" for v, what in sides if v), options)

    readings = [reading([each]) for each in unplaced[:_MOST_READINGS]]
    if len(unplaced) > 1:
        readings.append(reading(unplaced))
    only_one = Reading("There is one class only: add rows of the other to the file")
    readings.append(only_one if classes.needs_both else reading([]))
    placed = [v for v in levels_of(classes.found) if v.code in {*classes.one, *classes.other}]
    counts = listing((f"{shown(v.label)} ({v.rows:,})" for v in [*placed, *unplaced]), 30)
    question = f"What counts as “{parameter}”?"
    return AmbiguityError(f"{classes.name} has {counts}.", question, readings)


def _rows(levels: Iterable[Level]) -> int:
    return sum(each.rows for each in levels)
