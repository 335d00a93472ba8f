"""The columns that all analyses share: who answered what, to which stimulus, in which condition."""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from xlbayes.analysis.reading.classes import Level
from xlbayes.analysis.reading.names import participant_among
from xlbayes.analysis.reading.observations import Mask
from xlbayes.analysis.suggestions import roles
from xlbayes.analysis.suggestions.rows import trials_of
from xlbayes.analysis.suggestions.sample import Column, Sample, combinations, has, lead

#: A call's keywords. A column or a level stands for its name, and None for what is not settled.
Keywords: TypeAlias = dict[str, Any]

CLEAR = 3  # standard errors, by which the data must show which way a scale runs
_FEWEST_ROWS = 4  # of a person or a condition, on average
_SESSIONS = r"response id|(run|session) id|student( id)?|name|initials|animal|mouse|rat|player"


class Study:
    """What a sample's names and values settle."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.filters = trials_of(sample)
        self.correct = roles.CORRECT.best(self.sample)
        self.response = roles.RESPONSE.best(self.sample)

    @cached_property
    def person(self) -> Column | None:
        """The column that tells people apart, if there are several people."""
        several = [c for c in self.sample if roles.is_person(c) or has(f"^({_SESSIONS})$", c.words)]
        several = [c for c in several if c.distinct > 1 and c.filled.mean() > 0.5]
        if not several:
            return None
        at = participant_among([each.name for each in several])
        return max(several, key=roles.is_person) if at is None else several[at]

    @cached_property
    def participant(self) -> Column | None:
        """The people, if each has several rows. Failing that, each file is a person's."""
        found = self.person or self.sample.files
        return found if 1 < found.distinct <= len(self.sample) / _FEWEST_ROWS else None

    @cached_property
    def truth(self) -> Column | None:
        """The column of two stimuli or classes. Where answers were scored, it explains how."""
        others = [each for each in self.sample if each not in (self.response, self.correct)]
        found = [each for each in roles.TRUTH.ranked(others) if not roles.is_person(each)]
        if self.correct and self.response:
            return next(filter(self._explains_scoring, found), None)
        if self.correct or self.response:  # An experiment has other columns of 0 and 1.
            found = [each for each in found if roles.TRUTH.score(each) > 1.5]
        if len(found) > 1 and combinations(*found[:2]) == combinations(found[0]):
            del found[1]  # which says the same in other words
        return roles.TRUTH.best(found)

    def _explains_scoring(self, truth: Column) -> bool:
        """Whether each person has one right key for each stimulus, and another for the other."""
        assert self.correct
        assert self.response
        right = roles.rightly(self.correct) & truth.filled
        who = self.person or self.sample.files
        counts = [
            combinations(who, *each, rows=right)
            for each in ([truth], [self.response], [truth, self.response])
        ]
        # A ratio, since a key may have two spellings or change hands for a few people.
        return bool(right.any()) and counts[2] <= 1.1 * min(counts[:2])

    @cached_property
    def _meant(self) -> tuple[Level, roles.Meaning] | None:
        return roles.meant(self.truth.pair, roles.MEANINGS) if self.truth else None

    @property
    def signal(self) -> Level | None:
        """The truth's code for a signal, a positive case or the event."""
        return self._meant[0] if self._meant else None

    @property
    def meaning(self) -> roles.Meaning | None:
        return self._meant[1] if self._meant else None

    @property
    def is_experiment(self) -> bool:
        """Whether the truth is a stimulus that was presented, rather than a case's class."""
        named = self.truth and has(roles.STIMULUS, self.truth.words)
        return bool(named) or self.meaning in roles.STIMULI

    def lead(self, column: Column) -> float:
        """By how many standard errors a column's numbers are higher with the signal."""
        if not (self.truth and self.signal):
            return 0
        signal = self.truth.among(self.signal)
        return lead(column.numbers, signal, self.truth.among(*self.truth.pair) & ~signal)

    @cached_property
    def yes(self) -> Level | None:
        """The response that means a signal, by the scoring or else by its words."""
        truth, signal, response = self.truth, self.signal, self.response
        if not (truth and signal and response and self.meaning):
            return None
        if self.correct:
            hits = roles.rightly(self.correct) & truth.among(signal)
            keys = [each for each in response.values if (response.among(each) & hits).any()]
            return keys[0] if len(keys) == 1 else None
        if self.meaning == roles.GO and len(response.values) == 1:
            return response.values[0]
        meanings = [self.meaning]
        if self.meaning.is_detected:
            meanings += [each for each in (*roles.STIMULI, roles.YES_NO) if each.is_detected]
            # Otherwise 0 and 1 may be the places of two buttons.
            meanings += [roles.BINARY] if has(roles.SAID, response.words) else []
        found = roles.meant(response.pair, meanings)
        return found[0] if found else None

    @cached_property
    def count(self) -> Column | None:
        """The column of counts, in a table that has each combination once and is no log."""
        found = roles.COUNT.best(self.sample)
        others = [each for each in self.sample if each is not found]
        if not (found and others) or any(has("rt|trial|time", each.words) for each in others):
            return None
        is_table = combinations(self.sample.files, *others) == len(self.sample)
        return found if is_table and not roles.counts_up(found.known) else None

    def conditions(self, *taken: Column | None, classes: Column | None = None) -> list[Column]:
        """At most two columns that are named like conditions. Each value has both `classes`."""
        rows = classes.among(*classes.pair) if classes else np.ones(len(self.sample), bool)
        found: list[Column] = []
        for each in roles.CONDITION.ranked(c for c in self.sample if c not in taken):
            values = combinations(each, rows=rows)
            is_crossed = not classes or combinations(each, classes, rows=rows) >= 2 * values
            is_new = not found or combinations(*found, each) > max(combinations(*found), values)
            is_weaker = found and not has(roles.CONDITION.names, each.words)
            if is_crossed and is_new and not is_weaker and _is_filled(each, rows):
                found.append(each)
        return found[:2]

    def missing(self, *columns: Column | None) -> list[str]:
        """Codes such as "timeout", which an analysis would not take as missing by itself."""
        return [
            f"{column.name}={level.label}"
            for column in columns
            if column
            for level in column.levels
            if level.is_absence and not level.blank
        ]


def _is_filled(column: Column, rows: Mask) -> bool:
    """A condition may be called None, so only empty cells count against it."""
    return bool((column.cells.filter(rows) != "").to_numpy().mean() > 0.9)
