"""Confidence ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.data import Data, Request
from xlbayes.analysis.findings import Findings
from xlbayes.analysis.groups import Groups, groups
from xlbayes.analysis.sides import MISSING, ONE, Placing, Sides, sides
from xlbayes.analysis.trials import stimuli
from xlbayes.engine import sdt_fit
from xlbayes.engine.ratings import MAX_CATEGORIES, RatingFit
from xlbayes.errors import DomainError, InputError, listing
from xlbayes.tables.columns import code
from xlbayes.tables.output import Row

MAX_COUNTS = 20_000_000  # groups times categories


@dataclass(frozen=True)
class Ratings(Findings):
    categories: list[str]
    counts: NDArray[np.int64]  # by group, noise then signal, and category


@dataclass(frozen=True)
class _Scale:
    rank: NDArray[np.intp]  # of each row, or -1 where it is missing
    names: list[str]


def from_ratings(request: Request, stimulus: Placing, rating: str, order: Sequence[str]) -> Ratings:
    data = Data(request, [stimulus.column, *[rating] * bool(order)], [rating])
    shown = stimuli(data, stimulus)
    return _from_trials(
        data,
        shown,
        _scale(data, rating, order),
        data.header[rating],
        f"Ratings were read from {data.header[rating]}.",
    )


def from_confidence(
    request: Request, stimulus: Placing, response: Placing, confidence: str, order: Sequence[str]
) -> Ratings:
    data = Data(
        request, [stimulus.column, response.column, *[confidence] * bool(order)], [confidence]
    )
    shown = stimuli(data, stimulus)
    answered, sure = sides(data, response, need_both=False), _scale(data, confidence, order)
    if not order and sure.names[0].startswith("-"):
        raise InputError(
            f"{data.header[confidence]} has negative values, so it is not unsigned. Give it as "
            "--rating."
        )
    size = len(sure.names)
    rank = np.where(answered.side == ONE, size + sure.rank, size - 1 - sure.rank)
    rank[(answered.side == MISSING) | (sure.rank < 0)] = -1
    names = [
        *(f"no {name}" for name in reversed(sure.names)),
        *(f"yes {name}" for name in sure.names),
    ]
    how = (
        f"The answer was yes if {answered.column} was {answered.one}, and no if it was "
        f"{answered.other}; it was joined with {data.header[confidence]} into one scale."
    )
    return _from_trials(
        data, shown, _Scale(rank, names), f"{answered.column} or {data.header[confidence]}", how
    )


def from_counts(
    request: Request, noise: str, signal: str, rating: str | None, order: Sequence[str]
) -> Ratings:
    labelled = [rating] if rating else []
    data = Data(request, labelled * bool(order), [noise, signal, *labelled])
    if rating:
        data.keep(_scale(data, rating, order).rank >= 0, f"{data.header[rating]} is missing")
    both, grouped = np.array([data.numbers(noise), data.numbers(signal)]), groups(data)
    if (bad := ((both < 0) | (both > 1e15) | (both % 1 != 0)).any(axis=0)).any():
        raise InputError(
            f"{data.place(int(bad.argmax()))}: a count must be a whole number. Type 0 for none."
        )
    scale = _scale(data, rating, order) if rating else _by_position(data, grouped, both)
    _check_size(grouped, scale)
    counts = np.stack(
        [grouped.tally(scale.rank, len(scale.names), weights) for weights in both], axis=1
    )
    how = (
        f"{data.header[noise]} counted the noise trials, and {data.header[signal]} the signal "
        "trials."
    )
    return _fitted(data, grouped, scale.names, counts, how)


def _scale(data: Data, column: str, order: Sequence[str]) -> _Scale:
    if order:
        found, missing = data.codes(column), set(map(code, data.missing(column)))
        ranks = {code(name): rank for rank, name in enumerate(order)}
        unplaced = [
            c
            for c, usual in zip(found.codes, found.missing, strict=True)
            if not (usual or c in ranks or c in missing)
        ]
        if unplaced or len(ranks) < len(order):
            raise InputError(
                f"--order must list each value of {found.name} once. It has: {found.found()}."
            )
        return _Scale(
            np.array([ranks.get(each, -1) for each in found.codes])[found.index], list(order)
        )
    try:
        values = data.numbers(column)
    except InputError as error:
        raise InputError(f"{error} If the ratings are words, list them with --order.") from None
    used = np.unique(values[~np.isnan(values)])
    if not 0 < len(used) <= MAX_CATEGORIES:
        raise InputError(
            f"{data.header[column]} has {len(used):,} different values, but ratings need from 3 to "
            f"{MAX_CATEGORIES}. For a continuous score, use: xlbayes analyze roc"
        )
    return _Scale(
        np.where(np.isnan(values), -1, used.searchsorted(values)), [f"{value:g}" for value in used]
    )


def _by_position(data: Data, grouped: Groups, both: NDArray[np.float64]) -> _Scale:
    rank = np.zeros(len(data), np.intp)
    for rows in grouped.rows():
        for table in np.split(rows, np.flatnonzero(np.diff(data.file_index[rows])) + 1):
            rank[table] = np.arange(len(table))
            if len(table) > 3 and (2 * both[:, table[-1]] == both[:, table].sum(axis=1)).all():
                raise InputError(
                    f"{data.place(int(table[-1]))} looks like a row of totals. Delete it or, if it "
                    "is a rating, name the column of ratings with --rating."
                )
    return _Scale(rank, [f"row {number}" for number in range(1, rank.max() + 2)])


def _check_size(grouped: Groups, scale: _Scale) -> None:
    if len(scale.names) > 2 * MAX_CATEGORIES or len(grouped) * len(scale.names) > MAX_COUNTS:
        raise InputError(
            f"{len(scale.names):,} ratings in each of {len(grouped):,} groups are too many to fit."
        )


def _from_trials(data: Data, shown: Sides, scale: _Scale, column: str, how: str) -> Ratings:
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
) -> Ratings:
    table: list[Row] = [
        [
            *grouped.columns,
            *RatingFit._fields,
            "noise_trials",
            "signal_trials",
            "categories",
            "note",
        ]
    ]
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
    methods = [
        *data.account(),
        how,
        f"From surest noise to surest signal, the categories were: {listing(categories)}. "
        "Those that a group never used were dropped from its fit.",
        grouped.pooled,
        "The unequal-variance normal model was fitted by maximum likelihood, with no correction to "
        "the counts. Noise has mean 0 and standard deviation 1; mu and sigma are the signal's.",
    ]
    return Ratings(grouped, table, methods, categories, counts)
