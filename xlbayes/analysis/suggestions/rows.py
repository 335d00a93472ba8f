"""Which rows of an export are the trials, and the filters that leave only those."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlbayes.analysis.reading.classes import Level
from xlbayes.analysis.reading.observations import Mask
from xlbayes.analysis.suggestions import roles
from xlbayes.analysis.suggestions.sample import Column, Sample, has

#: Columns that say which part of a session, or which screen of a trial, a row is from.
_PART = re.compile(
    r"(\w+ )?(block|phase|task|part|stage|section|display|screen|zone|routine)( type| name)?"
    r"|(trial|response|event|row) ?type|trial (name|tag|id)|status|distribution channel"
)
_NO_TRIAL = (
    rf"{roles.PRACTICE}|train\w*|demo|examples?|tutorial|instr\w*|fixation|study|encoding"
    r"|preview|survey test"
)
_LOOP = re.compile(r".+\.this(Trial)?N")  # PsychoPy fills it in the rows of that loop alone
_ASIDE = 0.3  # of the rows at most, for practice that is named in any other column
_MOST_PARTS = 15  # More are items, and an item that nobody got right is still a trial.
_LIST = 20  # rows at least, which do not all have one stimulus by chance
_MAIN = 0.75  # of the answers at least, in the one loop that holds the trials


class Filter(NamedTuple):
    """A parameter's values, and the rows that pass them."""

    parameter: str
    values: list[str]
    passes: Mask


def trials_of(sample: Sample) -> tuple[Sample, dict[str, list[str]]]:
    """The rows that are trials, and the keywords that choose them."""
    filters = list(_by_words(sample))
    answered = _answered(sample, np.all([sample.files.rows, *(f.passes for f in filters)], axis=0))
    if answered.any():
        rules = _by_loops, _by_answers, _by_classes
        filters[:0] = [each for rule in rules for each in rule(sample, answered)]
    kept = np.ones(len(sample), bool)
    keywords: dict[str, list[str]] = {}
    for parameter, values, passes in sorted(filters, key=lambda each: each.passes.sum()):
        if 0 < (kept & passes).sum() < kept.sum():
            kept &= passes
            keywords[parameter] = [*keywords.get(parameter, []), *values]
    return sample.keep(kept), keywords


def _only(column: Column, kept: list[Level]) -> Filter:
    """By naming what is kept or what is not, whichever is shorter."""
    others = [each for each in column.levels if each not in kept]
    is_shorter = len(kept) <= len(others) and all(each.label for each in kept)
    sign, levels = ("=", kept) if is_shorter or any(v.blank for v in others) else ("!=", others)
    return Filter("where", [f"{column.name}{sign}{v.label}" for v in levels], column.among(*kept))


def _by_words(sample: Sample) -> Iterator[Filter]:
    """Rows that are called practice or the like, and second tries."""
    for column in sample:
        if _LOOP.fullmatch(column.name) and has(_NO_TRIAL, column.words):
            yield Filter("where", [f"{column.name}="], ~column.filled)
        is_part, levels = _PART.fullmatch(column.words), column.levels
        if re.fullmatch(r"(is )?(practi[cs]e|training)( trial)?", column.words):
            aside = [v for v in levels if v.code in ("1", "yes", "y", "practice")]
        elif column.words == "attempt":
            aside = [v for v in column.values if v.code != "1"]
        elif column.words == "status" and any(each.name == "ResponseId" for each in sample):
            aside = [v for v in column.values if v.code not in ("0", "ip address", "4", "imported")]
        else:
            aside = [v for v in levels if roles.named(_NO_TRIAL if is_part else roles.PRACTICE, v)]
            aside = aside if is_part or sum(v.rows for v in aside) < _ASIDE * len(sample) else []
        if 0 < len(aside) < len(levels):
            yield _only(column, [each for each in levels if each not in aside])


def _answered(sample: Sample, kept: Mask) -> Mask:
    """Some rows that are surely trials: those with a right answer, or one of the commonest."""
    rest, rows = sample.keep(kept), np.zeros(len(sample), bool)
    if correct := roles.CORRECT.best(rest):
        rows[kept] = roles.rightly(correct)
    elif response := roles.RESPONSE.best(rest):
        rows[kept] = response.among(*sorted(response.values, key=lambda each: each.rows)[-2:])
    elif rating := roles.RATING.best(rest):
        rows[kept] = rating.filled
    return rows


def _by_answers(sample: Sample, answered: Mask) -> Iterator[Filter]:
    """Screens and parts on which nobody answers."""
    for column in sample:
        is_part = _PART.fullmatch(column.words) and 0 < len(column.levels) <= _MOST_PARTS
        if is_part and not len(column.known) and not roles.meant(column.pair, roles.STIMULI):
            yield _only(column, [v for v in column.levels if (column.among(v) & answered).any()])


def _by_classes(sample: Sample, answered: Mask) -> Iterator[Filter]:
    """Phases that show one of the two stimuli alone, as when a list is learned."""
    truths = (each for each in roles.TRUTH.ranked(sample) if not roles.RESPONSE.score(each))
    if not (truth := next(filter(roles.is_surely_truth, truths), None)):
        return
    shown = [truth.among(each) & answered for each in truth.pair]
    for column in (each for each in sample if has("phase|part|task|display", each.words)):
        rows = {v: sorted((column.among(v) & each).sum() for each in shown) for v in column.levels}
        kept = [each for each, (fewer, more) in rows.items() if fewer or 0 < more < _LIST]
        if any(fewer for fewer, _ in rows.values()):
            yield _only(column, kept)


def _by_loops(sample: Sample, answered: Mask) -> Iterator[Filter]:
    """The innermost loop that has most of the answers."""
    loops = (each for each in sample.columns[::-1] if _LOOP.fullmatch(each.name))
    if main := [each for each in loops if each.filled[answered].mean() >= _MAIN]:
        loop = min(main, key=lambda each: each.filled.sum())
        yield Filter("require", [loop.name], loop.filled)
