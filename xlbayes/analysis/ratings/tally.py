"""How often each group used each category, from surest noise to surest signal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.ratings.bins import in_bins, on_bins
from xlbayes.analysis.ratings.read import tables
from xlbayes.analysis.reading.classes import MISSING, ONE
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.reading.measures import Role, Scale
from xlbayes.analysis.results.account import Account, account_of, answered, meant
from xlbayes.analysis.results.wording import short
from xlbayes.engine.binormal import MAX_CATEGORIES
from xlbayes.errors import InputError, listing

MAX_COUNTS = 20_000_000  # groups times categories


@dataclass(frozen=True)
class Rated:
    """The counts, and sentences for a methods section."""

    categories: list[str]
    counts: NDArray[np.int64]  # by group, noise then signal, and category
    sentences: list[str]
    account: Account


def rated(dataset: Dataset[Request]) -> Rated:
    """Count the ratings in trials, or add up tables of counts."""
    data, grouped, truth = dataset.rows, dataset.design.groups, dataset.truth
    scale, column, how = _scale(dataset)
    size = len(scale.names)
    _check_size(grouped, size)
    if truth:
        kinds = np.where(scale.rank < 0, 2 * size, (truth.side == ONE) * size + scale.rank)
        counts = grouped.tally(kinds, 2 * size + 1, data.weight)[:, :-1].reshape(-1, 2, size)
        data = data.counting(scale.rank < 0, f"{column} is missing")
        coded = meant("signal", truth)
        how = f"{truth.sentence('A trial had a signal', 'noise')} {how}"
    else:
        noise, signal = both = dataset.with_role(Role.COUNT)
        counts = np.stack([grouped.tally(scale.rank, size, each.values) for each in both], axis=1)
        coded = f"signal trials were counted in {short(signal.name)}"
        how = f"{noise.name} counted the noise trials, and {signal.name} the signal trials."
    has_commas = any("," in name for name in scale.names)
    listed = listing(f"“{name}”" if has_commas else name for name in scale.names)
    categories = f"From surest noise to surest signal, the categories were: {listed}."
    sentences = [*data.methods(), how, *on_bins(dataset), categories, grouped.pooled]
    ends = (
        f"ratings ran from “{short(scale.names[0])}” (surest noise) to “{short(scale.names[-1])}”"
    )
    read = answered(dataset.answers) if dataset.answers else ends
    account = account_of(data, int(counts.sum()), "trial", coded, read)
    return Rated(scale.names, counts, sentences, account)


def _scale(dataset: Dataset[Request]) -> tuple[Scale, str, str]:
    """The scale, the columns that it was read from, and a sentence on how."""
    found, answers = dataset.with_role(Role.RATING, Role.CONFIDENCE), dataset.answers
    if not found:
        rank = np.zeros(len(dataset.rows), np.intp)
        for table in (each for own in tables(dataset) for each in own):
            rank[table] = np.arange(len(table))
        rows = Scale(rank, [f"row {number}" for number in range(1, rank.max() + 2)])
        return in_bins(dataset, rows), "", ""
    (measure,) = found
    if not answers:
        how = f"Ratings were read from {measure.name}."
        return in_bins(dataset, measure.scale()), measure.name, how
    answered = answers.side != MISSING
    sure = in_bins(dataset, measure.scale(answered), answered)
    size = len(sure.names)
    rank = np.where(answers.side == ONE, size + sure.rank, size - 1 - sure.rank)
    rank[(answers.side == MISSING) | (sure.rank < 0)] = -1
    names = [*(f"no {n}" for n in reversed(sure.names)), *(f"yes {n}" for n in sure.names)]
    how = f"{answers.how.removesuffix('.')}; it was joined with {measure.name} into one scale."
    return Scale(rank, names), f"{answers.source.name} or {measure.name}", how


def _check_size(grouped: Groups, categories: int) -> None:
    if categories > 2 * MAX_CATEGORIES or len(grouped) * categories > MAX_COUNTS:
        raise InputError(
            f"{categories:,} ratings in each of {len(grouped):,} groups are too many to fit."
        )
