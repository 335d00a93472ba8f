"""From rows to outcomes and forecasts, which may be probabilities or percentages."""

from dataclasses import replace

import numpy as np

from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import Coding, with_truth
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import design_of
from xlbayes.analysis.reading.filters import observations
from xlbayes.analysis.reading.measures import Measure, Role, in_numbers
from xlbayes.analysis.reading.observations import Mask
from xlbayes.errors import pick


def read(request: ForecastsRequest) -> Dataset[ForecastsRequest]:
    """Each forecast is in the units that it was written in."""
    cluster = [request.cluster] if request.cluster else []
    data = observations(request, [request.outcome], request.forecast, also=cluster)
    data, outcome = with_truth(
        data, Coding(request.outcome, request.event, request.nonevent, "event", "nonevent")
    )
    percent = {data.header[pick(name, request.forecast, "forecast")] for name in request.percent}
    forecasts = []
    for name, column in {data.header[each]: each for each in request.forecast}.items():
        bare = request.bare or ("percent" if name in percent else "")
        found = in_numbers(data, column, Role.FORECAST, request.notation._replace(bare=bare))
        forecasts.append(replace(found, is_percent=name in percent or bool(found.unit)))
    return Dataset(request, data, design_of(data), outcome, None, tuple(forecasts))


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
