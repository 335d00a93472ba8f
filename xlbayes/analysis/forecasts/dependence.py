"""Which forecasts are not independent, and what the methods say of that."""

from typing import NamedTuple

import numpy as np

from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.forecasts.times import times_of
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.observations import Mask
from xlbayes.engine.dependence import Cases
from xlbayes.errors import count, option


class Dependence(NamedTuple):
    """The rows, with their clusters or times."""

    cases: Cases
    sentence: str
    unit: str = "case"  # the name of what is sampled
    tested: bool = True
    unknown: Mask | None = None  # the rows that lack a cluster


def dependence_of(dataset: Dataset[ForecastsRequest]) -> Dependence:
    """By the times or the clusters that the request names, if it names any."""
    request, data, design = dataset.request, dataset.rows, dataset.design
    cases = Cases(design.groups.index, len(design.groups), design.weight)
    if request.time:
        name = data.header[request.time]
        sentence = (
            f"Standard errors are Newey and West's (1987), over the T values of {name} in order, "
            "with the rows of each taken together. The lag is 4(T/100)^(2/9), rounded down, or "
            "longer where neighbouring errors are strongly correlated, and there are "
            "1 + 2T/(3(lag + 1)) degrees of freedom."
        )
        series = cases._replace(units=times_of(data, request.time), in_series=True)
        return Dependence(series, sentence, name)
    if request.cluster:
        found = data.levels(request.cluster)
        unknown = np.array(found.missing)[found.index]
        sentence = (
            f"Standard errors come from leaving out one {found.name} at a time, with one degree "
            "of freedom less than there are of them."
        )
        if unknown.any():
            sentence += (
                f" The comparisons leave out {count(data.total(unknown), 'case')} without one; "
                "elsewhere these are one cluster."
            )
        units = np.where(unknown, len(found.codes), found.index).astype(np.intp)
        return Dependence(cases._replace(units=units), sentence, found.name, unknown=unknown)
    if design.pooled:
        people = data.header[design.pooled]
        sentence = (
            f"Intervals and tests are left out, because rows of one {people} are not independent. "
            f"If the people forecast the same events, name the events' column with "
            f"{option('cluster')} or {option('time')}. If each had events of their own, add "
            f"{option('cluster', people)}."
        )
        return Dependence(cases, sentence, tested=False)
    return Dependence(cases, "Intervals and tests take the cases to be independent.")
