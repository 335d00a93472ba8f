"""Signs that the rows, the people or the columns are not what the request takes them for."""

import math
import re
from collections import Counter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.checks.skipping import skipping
from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import ONE, OTHER
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.errors import AmbiguityError, InputError, Reading, fold, listing

_COUNT = re.compile(r"(n|num|number|count|freq|frequency|total)([ _.]?(of )?(trials|cases|obs))?s?")
_GROUP = re.compile(r"((age|patient|participant)[ _.-]?)?group|cohort|arm|population|sex|gender")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")
_DISTINCT = 0.75  # of the rows, above which a column's different values are no categories
_FULL = 0.9  # of all combinations, in a table of counts whose column has an unusual name
_FEWEST_SCREENS = 12  # So many wrong answers in a row come by chance once in 4,000 times.
_SCREENS = 0.45  # of the rows, since each trial has at least one other screen


def one_column_in_two_roles(dataset: Dataset[Request]) -> InputError | None:
    """One column is named for two things, such as the stimulus and the response."""
    design, keys = dataset.design, dataset.answers.keys if dataset.answers else None
    typed = filter(None, [keys.column if keys else "", dataset.request.weights])
    names = [each.name for each in dataset.classes] + [each.name for each in dataset.measures]
    names += [dataset.rows.header[each] for each in typed]
    names += filter(None, [design.unit_name])
    name, times = Counter(names).most_common(1)[0]
    if times == 1:
        return None
    return InputError(f"The column {name} is named for two things. Name another for one of them.")


def rounded_ids(dataset: Dataset[Request]) -> InputError | None:
    """A spreadsheet saves a long number as 4.10257E+11, which several people may then share."""
    data, design = dataset.rows, dataset.design
    ids = design.pooled, getattr(dataset.request, "cluster", "")
    for name, spelled in data.header.items():
        if spelled == design.unit_name or name in ids:
            cells = data.texts(name).cells.head(1000).unique().cast(pl.String)
            if rounded := sorted(filter(_ROUNDED.fullmatch, cells)):
                return InputError(
                    f"{spelled} has {listing(rounded, 3)}: a spreadsheet has rounded the ids, so "
                    "different people may have the same. Use the file as it was before it was "
                    "saved from the spreadsheet."
                )
    return None


def rows_stand_for_many(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Each combination of values has one row, and beside it stands a whole number."""
    truth, glimpse = next(iter(dataset.classes), None), dataset.rows.glimpse
    if not truth or dataset.design.order is not None or dataset.request.weights or not glimpse:
        return None
    size = len(next(iter(glimpse.values())))
    observed = [each.side for each in dataset.classes[1:]] + [m.values for m in dataset.measures]
    for name, cells in glimpse.items():
        counts = cells.cast(pl.UInt64, strict=False)
        if counts.null_count() or not (counts > 1).any():
            continue
        labels = [c for n, c in glimpse.items() if n != name and 2 * c.n_unique() <= size]
        given: list[pl.Series | NDArray[Any]] = [*labels, dataset.design.groups.index, truth.side]
        columns = [*given, *observed]
        rows = pl.DataFrame({str(at): each[:size] for at, each in enumerate(columns)})
        # In a log, a trial's number tells the rows apart whatever was shown or observed.
        are_numbered = rows[:, : len(given) - 1].is_unique().all()
        is_continuous = any(each.n_unique() > _DISTINCT * size for each in rows[:, len(given) :])
        if rows.is_duplicated().any() or are_numbered or is_continuous:
            continue
        is_full = size >= _FULL * math.prod(each.n_unique() for each in rows)
        if _COUNT.fullmatch(fold(name)) or is_full:
            return AmbiguityError(
                f"Each combination of values has one row, with a whole number under {name}.",
                "How many trials or cases is a row?",
                [
                    Reading(f"As many as {name} says", {"count": name}),
                    skipping("One", rows_stand_for_many),
                ],
            )
    return None


def rows_are_not_trials(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Some programs write a row for every screen, and score those without an answer as wrong."""
    answers = dataset.answers
    if not (answers and answers.is_accuracy) or answers.keys:
        return None
    for name, cells in sorted(dataset.rows.glimpse.items(), key=lambda each: each[1].n_unique()):
        scored = answers.source.side[: len(cells)]
        answered = cells.filter(scored == ONE).unique().sort().to_list()
        screens = ~cells.is_in(answered).to_numpy() & (scored == OTHER)
        enough = max(_FEWEST_SCREENS, _SCREENS * len(cells))
        if not 0 < len(answered) <= 3 or screens.sum() < enough:
            continue
        # A column of feedback also tells the wrong rows, but all of them, and in no rhythm.
        if (~screens & (scored == OTHER)).any() or len(set(np.diff(np.flatnonzero(~screens)))) == 1:
            return AmbiguityError(
                f"None of the {screens.sum():,} rows in which {name} is not {listing(answered)} "
                "is scored as right.",
                "Are those rows trials?",
                [
                    Reading("They are not", {"where": [equation(name, each) for each in answered]}),
                    skipping("They are wrong answers", rows_are_not_trials),
                ],
            )
    return None


def numbers_restart_in_groups(dataset: Dataset[Request]) -> AmbiguityError | None:
    """The same participant has several values of a column such as group."""
    design = dataset.design
    if design.unit is None:
        return None
    columns = design.groups.columns
    within = [columns[at] for at in design.factors if at not in design.between]
    for name, cells in dataset.rows.glimpse.items():
        if _GROUP.fullmatch(fold(name)):
            people = design.people[design.groups.index[: len(cells)]]
            pairs = pl.DataFrame({"who": people, "value": cells}).filter(cells != "").unique()
            within += [name] if pairs["who"].is_duplicated().any() else []
    for name in filter(lambda each: _GROUP.fullmatch(fold(each)), within):
        return AmbiguityError(
            f"The same {design.unit_name} is found with more than one {name}.",
            "Is that one person?",
            [
                Reading(f"No, each {name} has its own people", {"between": name}),
                skipping("Yes", numbers_restart_in_groups),
            ],
        )
    return None
