"""From confidence ratings to the unequal-variance model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis import scales, sentinels
from xlbayes.analysis.coding import MISSING, ONE, Coded, Coding, classify, stimuli
from xlbayes.analysis.data import Data
from xlbayes.analysis.groups import Groups, groups
from xlbayes.analysis.ratings import RatingsRequest
from xlbayes.analysis.ratings import counts as count_tables
from xlbayes.analysis.result import Result
from xlbayes.analysis.scales import Scale
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.engine import sdt_fit
from xlbayes.engine.ratings import MAX_CATEGORIES, RatingFit
from xlbayes.errors import DomainError, InputError, listing, option
from xlbayes.tables.numbers import Notation
from xlbayes.tables.output import Row

MAX_COUNTS = 20_000_000  # groups times categories


@dataclass(frozen=True, repr=False, eq=False)
class RatingsResult(Result):
    """A fit for each group, and the counts that it was fitted to."""

    categories: list[str]
    counts: NDArray[np.int64]  # by group, noise then signal, and category


@dataclass(frozen=True)
class _Reader:
    """What the user said of how the ratings are written."""

    order: Sequence[str]
    real: Sequence[str]
    notation: Notation

    def as_codes(self, column: str) -> list[str]:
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


def analyze(request: RatingsRequest) -> RatingsResult:
    """Fit the unequal-variance model to ratings, to answers with confidences, or to counts."""
    stimulus, signal, counts = request.stimulus, request.signal, request.counts
    rating, response, confidence = request.rating, request.response, request.confidence
    order = [each for each in request.order if each]
    reader = _Reader(order, request.real, Notation(request.bare, request.thousands))
    if counts:
        if not (stimulus or signal or response or confidence) and (rating or not order):
            return _from_counts(request, counts, rating, reader)
    elif stimulus and signal:
        shown = Coding(stimulus, signal, request.noise, "signal", "noise")
        if rating and not (response or confidence):
            return _from_ratings(request, shown, rating, reader)
        if response and confidence and not rating:
            answered = Coding(response, request.yes or signal, request.no, "yes", "no")
            return _from_confidence(request, shown, answered, confidence, reader)
    raise InputError(
        f"Give {option('stimulus')} and {option('signal')} with either {option('rating')}, or "
        f"{option('response')} and {option('confidence')}. For a table of counts, give "
        f"{option('counts')} instead, and {option('rating')} if you give {option('order')}."
    )


def _from_ratings(
    request: RatingsRequest, stimulus: Coding, rating: str, reader: _Reader
) -> RatingsResult:
    data = Data(request, [stimulus.column, *reader.as_codes(rating)], [rating])
    shown, name = stimuli(data, stimulus), data.header[rating]
    scale = reader.scale(data, rating, (shown.side == ONE).astype(float), None)
    return _from_trials(data, shown, scale, name, f"Ratings were read from {name}.")


def _from_confidence(
    request: RatingsRequest, stimulus: Coding, response: Coding, confidence: str, reader: _Reader
) -> RatingsResult:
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
        raise InputError(
            f"{name} has negative values, so it is not unsigned. Give it as {option('rating')} "
            f"or, if they mark missing values, name them with {option('missing')}."
        )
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


def _from_counts(
    request: RatingsRequest, columns: Sequence[str], rating: str, reader: _Reader
) -> RatingsResult:
    if rating:
        data = Data(request, reader.as_codes(rating), [*columns, rating])
        nothing = np.zeros(len(data))
        rated = reader.scale(data, rating, nothing, nothing).rank >= 0
        data.keep(rated, f"{data.header[rating]} is missing")
        both, grouped = count_tables.read(data, columns, reader.notation, reader.real), groups(data)
        scale = reader.scale(data, rating, both[1], both.sum(axis=0))
    else:
        others = [] if request.one_scale else count_tables.other_columns(request, columns)
        data = Data(request, [], [*columns, *others])
        both, grouped = count_tables.read(data, columns, reader.notation, reader.real), groups(data)
        scale = count_tables.by_position(data, grouped, both)
        if not request.one_scale:
            count_tables.check_not_stacked(data, grouped, both, others)
            count_tables.check_row_labels(data, both, others, reader.real)
    _check_size(grouped, scale)
    counts = np.stack(
        [grouped.tally(scale.rank, len(scale.names), weights) for weights in both], axis=1
    )
    noise, signal = (data.header[name] for name in columns)
    how = f"{noise} counted the noise trials, and {signal} the signal trials."
    return _fitted(data, grouped, scale.names, counts, how)


def _check_size(grouped: Groups, scale: Scale) -> None:
    if len(scale.names) > 2 * MAX_CATEGORIES or len(grouped) * len(scale.names) > MAX_COUNTS:
        raise InputError(
            f"{len(scale.names):,} ratings in each of {len(grouped):,} groups are too many to fit."
        )


def _from_trials(data: Data, shown: Coded, scale: Scale, column: str, how: str) -> RatingsResult:
    grouped, size = groups(data), len(scale.names)
    _check_size(grouped, scale)
    kinds = np.where(scale.rank < 0, 2 * size, (shown.side == ONE) * size + scale.rank)
    counts = grouped.tally(kinds, 2 * size + 1)
    data.left_out[f"{column} is missing"] += int(counts[:, -1].sum())
    how = (
        f"A trial had a signal if {shown.column} was {shown.one}, and noise if it was "
        f"{shown.other}. {how}"
    )
    return _fitted(data, grouped, scale.names, counts[:, :-1].reshape(-1, 2, size), how)


def _fitted(
    data: Data, grouped: Groups, categories: list[str], counts: NDArray[np.int64], how: str
) -> RatingsResult:
    extras = ["noise_trials", "signal_trials", "categories", "note"]
    table: list[Row] = [[*grouped.columns, *RatingFit._fields, *extras]]
    for key, both in zip(grouped.keys, counts, strict=True):
        try:
            fit = sdt_fit(*both)
            note = "below chance: the scale may run the other way" if fit.mu < 0 else ""
        except DomainError as error:
            fit, note = RatingFit(*[np.nan] * len(RatingFit._fields)), str(error)
        used = " < ".join(
            name for name, trials in zip(categories, both.sum(axis=0), strict=True) if trials
        )
        table.append([*key, *fit, *both.sum(axis=1).tolist(), used, note])
    scale = f"From surest noise to surest signal, the categories were: {_listed(categories)}."
    if not counts.sum(axis=1).all():
        scale += " Those that a group never used were dropped from its fit."
    methods = [
        *data.account(),
        how,
        scale,
        grouped.pooled,
        "The unequal-variance normal model was fitted by maximum likelihood, with no correction to "
        "the counts. Noise has mean 0 and standard deviation 1; mu and sigma are the signal's.",
    ]
    return RatingsResult(data.request, grouped, table, methods, categories, counts)


def _listed(categories: list[str]) -> str:
    has_commas = any("," in name for name in categories)
    return listing(f"“{name}”" if has_commas else name for name in categories)
