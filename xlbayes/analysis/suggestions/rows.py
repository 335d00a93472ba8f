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
    rf"{roles.PRACTICE}|train\w*|demo|examples?|tutorial|instr\w*|fixation|feedback|study|encoding"
    r"|preview|survey test"
)
_LOOP = re.compile(r".+\.this(Trial)?N")  # PsychoPy fills it in the rows of that loop alone
_ASIDE = 0.3  # of the rows at most, for practice that is named in any other column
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
        filters += [*_by_answers(sample, answered), *_by_loops(sample, answered)]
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
    return rows


def _by_answers(sample: Sample, answered: Mask) -> Iterator[Filter]:
    """Screens and parts on which nobody answers."""
    for column in sample:
        if _PART.fullmatch(column.words) and column.levels and not len(column.known):
            kept = [each for each in column.levels if (column.among(each) & answered).any()]
            if not roles.meant(column.pair, roles.STIMULI):
                yield _only(column, kept)


def _by_loops(sample: Sample, answered: Mask) -> Iterator[Filter]:
    """The innermost loop that has the answers, or else all loops but those of practice."""
    loops = [each for each in sample if _LOOP.fullmatch(each.name)][::-1]
    practice = [each for each in loops if has(_NO_TRIAL, each.words)]
    for each in practice:
        answered = answered & ~each.filled
    held = {each: (each.filled & answered).sum() for each in loops if each not in practice}
    if main := [each for each in held if held[each] >= max(1, _MAIN * answered.sum())]:
        loop = min(main, key=lambda each: each.filled.sum())
        yield Filter("require", [loop.name], loop.filled)
    for each in practice:
        yield Filter("where", [f"{each.name}="], ~each.filled)
