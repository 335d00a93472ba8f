"""Rows that do not make one series of choices for each person and problem."""

import re

import numpy as np
import polars as pl

from xlbayes.analysis.checks.skipping import skipping
from xlbayes.analysis.choices import ChoicesRequest
from xlbayes.analysis.choices.read import mixed
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.measures import Role
from xlbayes.errors import AmbiguityError, InputError, Reading, count, fold, listing, option
from xlbayes.tables.numbers import blank

_TRIAL = re.compile(r"(trial|round|period)s?[ _.-]?(n|no|nr|num|number|index)?|.*\.thisn")
_OFTEN = 0.4  # the share of rows in which a number falls; in shuffled rows it is a half


def several_people_in_a_series(dataset: Dataset[Request]) -> AmbiguityError | None:
    """One series would run through several people or files."""
    data, design = dataset.rows, dataset.design
    if not isinstance(dataset.request, ChoicesRequest) or design.unit is not None:
        return None
    if not (design.pooled or data.paths[1:]):
        return None
    column = design.pooled or data.files.file_option
    return AmbiguityError(
        f"There is more than one {column}.",
        "Are these different people?",
        [
            Reading("They are", {"participant": column}),
            skipping("They are one person's series", several_people_in_a_series),
        ],
    )


def rows_out_of_order(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A column numbers the trials, and the rows do not follow it."""
    if not isinstance(dataset.request, ChoicesRequest) or dataset.with_role(Role.TRIAL):
        return None
    for name, cells in dataset.rows.glimpse.items():
        numbers = cells.cast(pl.Float64, strict=False)
        if not _TRIAL.fullmatch(fold(name)) or numbers.null_count():
            continue
        rows = pl.DataFrame({"series": dataset.runs[: len(cells)], "at": numbers})
        falls = rows.select(pl.col("at").diff().over("series") < 0).to_series().fill_null(False)
        # Numbers that start again in each block fall now and then, and repeat.
        if falls.any() and (falls.sum() > _OFTEN * len(falls) or not rows.is_duplicated().any()):
            return AmbiguityError(
                f"{name} goes down in {dataset.rows.place(falls.arg_true()[0])}.",
                "In which order were the choices made?",
                [
                    Reading(f"In that of {name}", {"trial": name}),
                    skipping("In that of the rows", rows_out_of_order),
                ],
            )
    return None


def game_comes_back(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A game's value recurs after another's, as it does when each session numbers its own games."""
    if (games := dataset.games) is None:
        return None
    keys = [dataset.design.groups.index, *(each.values for each in dataset.with_role(Role.TRIAL))]
    order = np.lexsort(keys[::-1])
    if keys[1:] and np.all([np.diff(key[order]) == 0 for key in keys], 0).any():
        return None  # The trials are numbered within games, so their order across them is unknown.
    starts = order[np.diff(games[order], prepend=-1) != 0]
    again = np.delete(starts, np.unique(games[starts], return_index=True)[1])
    if not again.size:
        return None
    return AmbiguityError(
        f"A game comes back after another in {dataset.rows.place(int(again[0]))}. If the games' "
        f"numbers restart in each session, add the session's column as a second {option('reset')}.",
        "Is it the same game?",
        [skipping("It is, and learning goes on", game_comes_back)],
    )


def more_than_two_options(dataset: Dataset[Request]) -> InputError | None:
    """A series has more options than one risky and one safe."""
    request, grouped = dataset.request, dataset.design.groups
    if not (isinstance(request, ChoicesRequest) and dataset.truth):
        return None
    found = dataset.rows.codes(request.choice)
    if not (owners := mixed(2 * dataset.runs + dataset.truth.side, found.index)).size:
        return None
    rows = dataset.runs == owners[0] // 2
    group = int(grouped.index[rows.argmax()])
    taken = [found.labels[at] for at in np.unique(found.index[rows])]
    return InputError(
        f"{grouped.name(group)} has the choices {listing(taken)}, but a series has one risky "
        f"option and one safe one. Name the column that tells the problems apart with "
        f"{option('by')}, or write each option one way."
    )


def empty_payoffs(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Where no payoff is 0, an empty cell may stand for one."""
    data, request = dataset.rows, dataset.request
    if not isinstance(request, ChoicesRequest) or request.no_payoff:
        return None
    (payoffs,) = dataset.with_role(Role.PAYOFF)
    if not np.isnan(payoffs.values).any() or (payoffs.values == 0).any():
        return None
    if not (empty := blank(data.texts(payoffs.column).cells)).any():
        return None
    return AmbiguityError(
        f"{payoffs.name} is never 0, but is empty for {count(int(empty.sum()), 'choice')} "
        f"(first in {data.place(int(empty.argmax()))}).",
        "What did they pay?",
        [
            Reading("Nothing", {"no_payoff": "zero"}),
            Reading("The payoff was not seen", {"no_payoff": "unseen"}),
        ],
    )


def trial_number_twice(dataset: Dataset[Request]) -> InputError | None:
    """Two choices have the same place in a series."""
    data, grouped, order = dataset.rows, dataset.design.groups, dataset.design.order
    if not (trials := dataset.with_role(Role.TRIAL)) or order is None:
        return None
    keys = [dataset.runs, *(each.values for each in trials)]
    if not (same := np.all([np.diff(key[order]) == 0 for key in keys], 0)).any():
        return None
    first, second = order[same.argmax() :][:2].tolist()
    return InputError(
        f"{grouped.name(grouped.index[first])} has the same {listing(t.column for t in trials)} "
        f"twice: in {data.place(first)}, and in {data.place(second)}. If the numbers restart in "
        f"each block, give the block's column as an earlier {option('trial')}. If learning "
        f"restarts too, give it as {option('reset')}. If these are "
        f"different problems, add {option('by')}. If the rows are in order already, leave "
        f"{option('trial')} out."
    )
