"""Forecasts that are taken to be independent, though their errors follow the calendar."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtr

from xlbayes.analysis.checks.skipping import skipping
from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.forecasts.times import date_orders
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import ONE
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.catalog.arguments import Floats
from xlbayes.errors import AmbiguityError, Reading, fold
from xlbayes.tables.numbers import blank

_TIME = re.compile(r"date|day|week|month|quarter|year|period|time")
_CHANCE = 0.001


def errors_follow_the_dates(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Beside the forecasts is a column of dates, and their errors are correlated in that order."""
    request, truth = dataset.request, dataset.truth
    if not (isinstance(request, ForecastsRequest) and truth) or request.time or request.cluster:
        return None
    for name, cells in dataset.rows.glimpse.items():
        rows = np.flatnonzero(~blank(cells))
        if (times := _times(name, cells.gather(rows))) is None:
            continue
        # Rows of one date may have been sorted by their forecast or outcome.
        order = np.lexsort((np.random.default_rng(0).random(len(rows)), times))
        rows, times = rows[order], times[order]
        for each in dataset.measures:
            errors = each.values[rows] / (100 if each.is_percent else 1) - (truth.side[rows] == ONE)
            made = ~np.isnan(errors)
            if _is_correlated(abs(errors[made]), times[made]):
                return AmbiguityError(
                    f"The errors of {each.name} are alike in rows of the same or the next {name}, "
                    "so intervals that take the rows to be independent would be too narrow.",
                    "Are the rows a series in time?",
                    [
                        Reading(f"Yes, in the order of {name}", {"time": name}),
                        skipping("No, they are independent", errors_follow_the_dates),
                    ],
                )
    return None


def _times(name: str, cells: pl.Series) -> NDArray[np.intp] | None:
    """Numbers are taken for times only if the column's name says so."""
    if cells.n_unique() < 2:
        return None
    if orders := date_orders(cells):
        return orders[0]
    values = cells.cast(pl.Int64, strict=False)
    return values.to_numpy() if _TIME.fullmatch(fold(name)) and not values.null_count() else None


def _is_correlated(sizes: Floats, times: NDArray[np.intp]) -> bool:
    """In neighbouring rows, or by Kruskal and Wallis's test in the rows of one time.

    Ranks keep two large errors that meet by chance from deciding it.
    """
    ranks = pl.Series(sizes.round(12)).rank().to_numpy() - (len(sizes) + 1) / 2
    if len(set(times)) < 2 or not (squares := ranks @ ranks):
        return False
    _, time, rows = np.unique(times, return_inverse=True, return_counts=True)
    between = (np.bincount(time, ranks) ** 2 / rows).sum() / squares * (len(ranks) - 1)
    neighbours = ranks[1:] @ ranks[:-1] / squares * np.sqrt(len(ranks))
    return bool(ndtr(-neighbours) < _CHANCE or chdtrc(len(rows) - 1, between) < _CHANCE)
