"""Each group's choices and payoffs, in the order in which they were made."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.choices import ChoicesRequest
from xlbayes.analysis.reading.classes import ONE
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.observations import Mask
from xlbayes.catalog.arguments import Floats
from xlbayes.errors import count
from xlbayes.tables.numbers import blank


class Choices(NamedTuple):
    """The series of all groups, end to end."""

    problems: NDArray[np.intp]  # of each series
    conditions: list[tuple[str, ...]]  # each one's values of the factors
    lengths: NDArray[np.intp]
    risky: Mask
    payoffs: Floats  # NaN where none was seen
    afresh: Mask | None  # the first choice of each game, where there are games
    sentences: list[str]


def choices_of(dataset: Dataset[ChoicesRequest]) -> Choices:
    """The series, with sentences on how they were read."""
    data, design, taken = dataset.rows, dataset.design, dataset.truth
    assert taken
    (paid, *trials), grouped = dataset.measures, design.groups
    each = f"Each {' × '.join(grouped.columns)} was one series of choices ({len(grouped):,} in all)"
    series = each if grouped.columns else "The rows were one series of choices"
    sentences = [
        *data.methods(),
        f"{taken.sentence('A choice was risky', 'safe')} {series}, in the order of "
        f"{' and then '.join(trial.name for trial in trials) or 'the rows'}.",
    ]
    afresh = None
    if dataset.games is not None:
        afresh = np.diff(dataset.games[design.order], prepend=-1) != 0
        game = " × ".join(data.header[name] for name in dataset.request.reset)
        sentences.append(
            f"Values started afresh in each {game} ({count(afresh.sum(), 'game')} in all), while a "
            "series had one set of parameters and one pair of tops for all its games."
        )
    payoffs = paid.values
    if (
        dataset.request.no_payoff == "zero"
        and (empty := blank(data.texts(paid.column).cells)).any()
    ):
        payoffs = np.where(empty, 0, payoffs)
        sentences.append(
            f"An empty {paid.name} was read as 0 ({count(int(empty.sum()), 'choice')})."
        )
    if absent := int(np.isnan(payoffs).sum()):
        sentences.append(
            f"{paid.name} was missing for {count(absent, 'choice')}. Such a choice was fitted, but "
            "changed no value."
        )
    conditions = [tuple(key[at] for at in design.factors) for key in grouped.keys]
    risky, lengths = (taken.side == ONE)[design.order], np.bincount(grouped.index)
    return Choices(
        design.condition_index, conditions, lengths, risky, payoffs[design.order], afresh, sentences
    )
