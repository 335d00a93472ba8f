"""From rows to outcomes and forecasts, which may be probabilities or percentages."""

from dataclasses import replace

import numpy as np

from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.forecasts.times import times_of
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import Coding, are_opposites, levels_of, with_truth
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import design_of
from xlbayes.analysis.reading.filters import observations
from xlbayes.analysis.reading.measures import Measure, Role, in_numbers
from xlbayes.analysis.reading.observations import Mask
from xlbayes.errors import InputError, option, pick

_NOISE = 1e-9  # by which a program's arithmetic may carry a forecast past 0 or 1


def read(request: ForecastsRequest) -> Dataset[ForecastsRequest]:
    """Each forecast is in the units that it was written in."""
    shared = [name for name in (request.cluster, request.time) if name]
    data = observations(request, [request.outcome], request.forecast, also=shared)
    if len({data.header[name] for name in shared}) > 1:
        raise InputError(
            f"Give {option('time')} or {option('cluster')}, not both. With {option('time')}, the "
            "rows of one time are a cluster already."
        )
    if request.time:
        texts = data.texts(request.time)
        undated = data.empty(request.time) | texts.cells.is_in(texts.missing).to_numpy()
        data = data.keep(~undated, f"{data.header[request.time]} is missing")
    data, outcome = with_truth(
        data, Coding(request.outcome, request.event, request.nonevent, "event", "nonevent")
    )
    present = {each.code for each in levels_of(outcome.found) if not each.blank}
    is_named = present <= {*outcome.one, *outcome.other}
    if len(present) == 1 and (is_named or any(are_opposites(min(present), e) for e in outcome.one)):
        # The event always happened, or never did, and the forecasts can still be scored.
        outcome = replace(
            outcome,
            needs_both=False,
            other=outcome.others,
            unnamed=[v for v in outcome.unnamed if v.blank],
        )
    percent = {data.header[pick(name, request.forecast, "forecast")] for name in request.percent}
    forecasts = []
    for name, column in {data.header[each]: each for each in request.forecast}.items():
        bare = request.bare or ("percent" if name in percent else "")
        found = in_numbers(data, column, Role.FORECAST, request.notation._replace(bare=bare))
        is_percent = name in percent or bool(found.unit)
        inside = found.values.clip(0, 100 if is_percent else 1)
        values = np.where(abs(found.values - inside) < _NOISE, inside, found.values)
        forecasts.append(replace(found, values=values, is_percent=is_percent))
    design = design_of(data)
    if request.time:
        order = np.lexsort((times_of(data, request.time), design.groups.index))
        design = replace(design, order=order)
    return Dataset(request, data, design, outcome, None, tuple(forecasts))


def unsigned(dataset: Dataset[Request], forecast: Measure) -> Mask:
    """The rows that have no percent sign."""
    return ~dataset.rows.texts(forecast.column).cells.str.contains("%", literal=True).to_numpy()


def up_to_one(dataset: Dataset[Request], forecast: Measure) -> Mask:
    """Among percentages, the rows of each file or group that seems to hold probabilities."""
    values, small = forecast.values, np.zeros(len(forecast.values), bool)
    if forecast.is_percent and (large := (values > 1) | ~unsigned(dataset, forecast)).any():
        for part in (dataset.rows.file_index, dataset.design.groups.index):
            has_fractions = np.bincount(part, (values > 0) & (values < 1)) > 0
            small |= (has_fractions & (np.bincount(part, large) == 0))[part]
    return small
