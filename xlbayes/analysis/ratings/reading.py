"""From rows of ratings, of answers with confidences, or of counts, to each group's counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis import scales, sentinels
from xlbayes.analysis.coding import MISSING, ONE, Coded, Coding, classify, stimuli
from xlbayes.analysis.confidence import ConfidenceRequest
from xlbayes.analysis.data import Data
from xlbayes.analysis.groups import Groups, groups
from xlbayes.analysis.ratings import RatingsRequest
from xlbayes.analysis.ratings import counts as count_tables
from xlbayes.analysis.request import Request
from xlbayes.analysis.scales import Scale
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.engine.binormal import MAX_CATEGORIES
from xlbayes.errors import InputError, listing, option
from xlbayes.tables.numbers import Notation

MAX_COUNTS = 20_000_000  # groups times categories


@dataclass(frozen=True)
class Rated:
    """How often each group used each category."""

    data: Data
    groups: Groups
    categories: list[str]
    counts: NDArray[np.int64]  # by group, noise then signal, and category
    how: str  # they were read, in words

    @property
    def sentences(self) -> list[str]:
        """For a methods section."""
        has_commas = any("," in name for name in self.categories)
        listed = listing(f"“{name}”" if has_commas else name for name in self.categories)
        scale = f"From surest noise to surest signal, the categories were: {listed}."
        return [*self.data.methods(), self.how, scale, self.groups.pooled]


@dataclass(frozen=True)
class Reader:
    """What the user said of how the ratings are written."""

    order: Sequence[str]
    real: Sequence[str]
    notation: Notation

    @classmethod
    def of(cls, request: RatingsRequest | ConfidenceRequest) -> "Reader":
        """As the request says."""
        order = [each for each in request.order if each]
        return cls(order, request.real, Notation(request.bare, request.thousands))

    def as_codes(self, column: str) -> list[str]:
        """The column, if it is to be read as words."""
        return [column] if self.order else []

    def scale(self, data: Data, column: str, positives: Floats, trials: Floats | None) -> Scale:
        """A row is one trial, or some `trials`, of which `positives` should be rated higher."""
        if self.order:
            return scales.in_words(data, column, self.order)
        written = scales.rating_numbers(data, column, self.notation)
        scale, values = scales.in_numbers(data.header[column], written)
        tally = sentinels.Tally.of_ranks(values, scale.rank, positives, trials)
        sentinels.check(data, column, written, tally, self.real, ratings=True)
        return scale


def read(request: RatingsRequest) -> Rated:
    """The counts, from whichever kind of data the request names."""
    stimulus, signal, counts = request.stimulus, request.signal, request.counts
    rating, response, confidence = request.rating, request.response, request.confidence
    reader = Reader.of(request)
    if counts:
        if not (stimulus or signal or response or confidence) and (rating or not reader.order):
            return _from_counts(request, counts, rating, reader)
    elif stimulus and signal:
        shown = Coding(stimulus, signal, request.noise, "signal", "noise")
        if rating and not (response or confidence):
            return _from_ratings(request, shown, rating, reader)
        if response and confidence and not rating:
            answered = Coding(response, request.yes or signal, request.no, "yes", "no")
            return from_confidence(request, shown, answered, confidence, reader)
    raise InputError(
        f"Give {option('stimulus')} and {option('signal')} with either {option('rating')}, or "
        f"{option('response')} and {option('confidence')}. For a table of counts, give "
        f"{option('counts')} instead, and {option('rating')} if you give {option('order')}."
    )


def _from_ratings(request: RatingsRequest, stimulus: Coding, rating: str, reader: Reader) -> Rated:
    data = Data(request, [stimulus.column, *reader.as_codes(rating)], [rating])
    shown, name = stimuli(data, stimulus), data.header[rating]
    scale = reader.scale(data, rating, (shown.side == ONE).astype(float), None)
    return _from_trials(data, shown, scale, name, f"Ratings were read from {name}.")


def from_confidence(
    request: Request, stimulus: Coding, response: Coding, confidence: str, reader: Reader
) -> Rated:
    """Answers and unsigned confidences, joined into one scale from surest no to surest yes."""
    data = Data(
        request, [stimulus.column, response.column, *reader.as_codes(confidence)], [confidence]
    )
    shown = stimuli(data, stimulus)
    answered = classify(data, response, need_both=False, expected=shown.other_codes)
    name, unanswered = data.header[confidence], answered.side == MISSING
    correct = answered.side == shown.side
    sure = reader.scale(data, confidence, correct.astype(float), (~unanswered).astype(float))
    lowest = sure.names[sure.rank[~unanswered & (sure.rank >= 0)].min(initial=len(sure.names) - 1)]
    if not reader.order and lowest.startswith("-") and code(lowest) not in map(code, reader.real):
        mend = (
            f"Give it as {option('rating')}"
            if isinstance(request, RatingsRequest)
            else "Remove the signs"
        )
        raise InputError(
            f"{name} has negative values, so it is not unsigned. {mend} "
            f"or, if they mark missing values, name them with {option('missing')}."
        )
    if not reader.order:
        sure = _among(sure, ~unanswered)
    size = len(sure.names)
    rank = np.where(answered.side == ONE, size + sure.rank, size - 1 - sure.rank)
    rank[unanswered | (sure.rank < 0)] = -1
    names = [
        *(f"no {name}" for name in reversed(sure.names)),
        *(f"yes {name}" for name in sure.names),
    ]
    how = (
        f"The answer was yes if {answered.column} was {answered.one}, and no if it was "
        f"{answered.other}; it was joined with {name} into one scale."
    )
    return _from_trials(data, shown, Scale(rank, names), f"{answered.column} or {name}", how)


def _among(scale: Scale, rows: NDArray[np.bool_]) -> Scale:
    """Without the categories that only other rows have, unless that leaves none."""
    used = np.bincount(scale.rank[rows] + 1, minlength=len(scale.names) + 1)[1:] > 0
    if used.all() or not used.any():
        return scale
    ranks = np.append(np.where(used, used.cumsum() - 1, -1), -1)
    return Scale(ranks[scale.rank], list(compress(scale.names, used)))


def _from_counts(
    request: RatingsRequest, columns: Sequence[str], rating: str, reader: Reader
) -> Rated:
    if rating:
        data = Data(request, reader.as_codes(rating), [*columns, rating], are_logs=False)
        nothing = np.zeros(len(data))
        rated = reader.scale(data, rating, nothing, nothing).rank >= 0
        data.keep(rated, f"{data.header[rating]} is missing")
        both, grouped = count_tables.read(data, columns, reader.notation, reader.real), groups(data)
        scale = reader.scale(data, rating, both[1], both.sum(axis=0))
    else:
        data = Data(request, [], columns, others=lambda _: not request.one_scale, are_logs=False)
        both, grouped = count_tables.read(data, columns, reader.notation, reader.real), groups(data)
        scale = count_tables.by_position(data, grouped, both)
        if not request.one_scale:
            count_tables.check_not_stacked(data, grouped, both)
            count_tables.check_row_labels(data, both, reader.real)
    _check_size(grouped, scale)
    counts = np.stack(
        [grouped.tally(scale.rank, len(scale.names), weights) for weights in both], axis=1
    )
    noise, signal = (data.header[name] for name in columns)
    how = f"{noise} counted the noise trials, and {signal} the signal trials."
    return Rated(data, grouped, scale.names, counts, how)


def _check_size(grouped: Groups, scale: Scale) -> None:
    if len(scale.names) > 2 * MAX_CATEGORIES or len(grouped) * len(scale.names) > MAX_COUNTS:
        raise InputError(
            f"{len(scale.names):,} ratings in each of {len(grouped):,} groups are too many to fit."
        )


def _from_trials(data: Data, shown: Coded, scale: Scale, column: str, how: str) -> Rated:
    grouped, size = groups(data), len(scale.names)
    _check_size(grouped, scale)
    kinds = np.where(scale.rank < 0, 2 * size, (shown.side == ONE) * size + scale.rank)
    counts = grouped.tally(kinds, 2 * size + 1)
    data.left_out[f"{column} is missing"] += int(counts[:, -1].sum())
    how = (
        f"A trial had a signal if {shown.column} was {shown.one}, and noise if it was "
        f"{shown.other}. {how}"
    )
    return Rated(data, grouped, scale.names, counts[:, :-1].reshape(-1, 2, size), how)
