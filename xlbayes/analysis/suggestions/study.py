"""The columns that all analyses share: who answered what, to which stimulus, in which condition."""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.reading.classes import Level
from xlbayes.analysis.reading.observations import Mask
from xlbayes.analysis.suggestions import roles
from xlbayes.analysis.suggestions.roles import TRUTH
from xlbayes.analysis.suggestions.rows import trials_of
from xlbayes.analysis.suggestions.sample import Column, Sample, combinations, has

#: A call's keywords. A column or a level stands for its name, and None for what is not settled.
Keywords: TypeAlias = dict[str, Any]

CLEAR = 3  # standard errors, by which the data must show which way a scale runs
_SLACK = 1.1  # since a key may have two spellings, or change hands for a few people
_TELLING = 8  # right answers of one person
_FEWEST_ROWS = 2  # of a participant, on average
_PEOPLE = (
    r"(response|run|session) id|name|initials"
    r"|(student|child|player|user|respondent|radiologist|clinician|animal|mouse|rat)( id| name)?"
)
_MOST_COUNTED = 20_000  # observations, to which a table of counts is scaled down


class Study:
    """What a sample's names and values settle."""

    def __init__(self, sample: Sample, rows: int) -> None:
        """The whole table has so many `rows`."""
        self.sample, self.filters = trials_of(sample)
        self.size = rows * len(self.sample) / max(len(sample), 1)  # of its trials, roughly
        self.correct = roles.CORRECT.best(self.sample)
        self.response = roles.RESPONSE.best(self.sample)

    @cached_property
    def person(self) -> Column | None:
        """The column that tells people apart, if there are several people."""
        several = [c for c in self.sample if roles.is_person(c) or has(f"^({_PEOPLE})$", c.words)]
        several = [c for c in several if c.distinct > 1 and c.filled.mean() > 0.5]
        return max(several, key=_as_participant, default=None)

    @cached_property
    def participant(self) -> Column | None:
        """The people, if each has several rows. Failing that, each file is a person's."""
        for each in filter(None, [self.person, self.sample.files]):
            # An id that always has the same stimulus is an item's.
            is_item = self.truth and combinations(each, self.truth) == combinations(each)
            if 1 < each.distinct <= self.size / _FEWEST_ROWS and not is_item:
                return each
        return None

    @cached_property
    def truth(self) -> Column | None:
        """The column of two stimuli or classes. Where answers were scored, it explains how."""
        others = [each for each in self.sample if each not in (self.response, self.correct)]
        possible = list(filter(roles.could_be_truth, others))
        if self.correct and self.response:
            possible.sort(key=lambda c: (not roles.meant(c.pair, roles.MEANINGS), -TRUTH.score(c)))
            return next(filter(self._explains_scoring, possible), None)
        found = TRUTH.ranked(possible)
        if self.correct or self.response:  # An experiment has other columns of 0 and 1.
            found = list(filter(roles.is_surely_truth, found))
        if len(found) > 1 and combinations(*found[:2]) == combinations(found[0]):
            del found[1]  # which says the same in other words
        return TRUTH.best(found)

    def _explains_scoring(self, truth: Column) -> bool:
        """Whether each person has a key of its own for each stimulus, which is always right."""
        assert self.correct
        assert self.response
        who, right = self.person or self.sample.files, roles.rightly(self.correct) & truth.filled
        seen = pl.DataFrame({"who": who.cells, "n": right}).select(pl.col("n").sum().over("who"))
        times = seen.to_series().to_numpy()  # A person with few rows fits any column.
        right &= times >= min(_TELLING, times.max())
        each = min(combinations(who, column, rows=right) for column in (truth, self.response))
        both = who, truth, self.response
        is_paired = combinations(*both, rows=right) <= _SLACK * each
        is_decided = combinations(*both, self.correct) <= _SLACK * combinations(*both)
        return bool(right.any()) and is_paired and is_decided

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

    def lead(self, numbers: NDArray[np.float64]) -> float:
        """By how many standard errors each row's number ranks higher with the signal."""
        if not (self.truth and self.signal):
            return 0
        counts = np.nan_to_num(self.count.numbers) if self.count else np.ones(len(numbers))
        times = np.ceil(counts * min(1, _MOST_COUNTED / counts.sum())).astype(int)
        times *= self.truth.among(*self.truth.pair) & ~np.isnan(numbers)
        ranks = pl.Series(numbers.repeat(times)).rank().to_numpy()
        side = self.truth.among(self.signal).repeat(times)
        if side.all() or not side.any() or not ranks.std():
            return 0
        return float(np.corrcoef(ranks, side)[0, 1] * np.sqrt(len(side) - 1))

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
        if not (found := roles.meant(response.pair, meanings)):
            return None
        # The question may have been "Is it new?", and then the signal gets fewer of these.
        is_borne_out = self.lead(response.among(found[0]).astype(float)) > 0
        return found[0] if found[1] == self.meaning or is_borne_out else None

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
            is_named = [has(roles.CONDITION.names, c.words) for c in (*found, each)]
            is_weaker = is_named[0] and not is_named[-1]
            if is_crossed and is_new and not is_weaker and _is_filled(each, rows):
                found.append(each)
        return found[:2]

    def missing(self, *columns: Column | None) -> list[str]:
        """Codes such as "timeout", which an analysis would not take as missing by itself."""
        return [
            equation(column.name, level.label)
            for column in columns
            if column
            for level in column.levels
            if level.is_absence and not level.blank
        ]


def _as_participant(column: Column) -> tuple[bool, bool]:
    """Readers judge patients, and Gorilla's public id may be the same for several people."""
    is_plain = not has("patient|public", column.words) and column.words != "id"
    return is_plain, roles.is_person(column)


def _is_filled(column: Column, rows: Mask) -> bool:
    """A condition may be called None, so only empty cells count against it."""
    return bool((column.cells.filter(rows) != "").to_numpy().mean() > 0.9)
