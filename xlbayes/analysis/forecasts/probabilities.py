"""A column of forecasts as probabilities, whether they were written as such or as percentages."""

from typing import NamedTuple

import numpy as np
import polars as pl

from xlbayes.analysis import sentinels
from xlbayes.analysis.data import Data, Rows
from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.groups import Groups
from xlbayes.catalog.arguments import Floats
from xlbayes.errors import AmbiguityError, Reading, count, listing, pick
from xlbayes.tables.numbers import Notation, Written, as_written, fractions

_MOST_CODES = 4  # different values out of range that may all mean "missing"


class Forecast(NamedTuple):
    """A probability for each row, and how it was read."""

    name: str
    values: Floats  # NaN where missing
    methods: list[str]


def read(
    request: ForecastsRequest, data: Data, grouped: Groups, column: str, happened: Rows
) -> Forecast:
    """Asks about values that are no probabilities, or may have been meant otherwise."""
    name = data.header[column]
    percent = name in {data.header[pick(n, request.forecast, "forecast")] for n in request.percent}
    notation = Notation(request.bare or ("percent" if percent else ""), request.thousands)
    written = as_written(data.texts(column), notation)
    values, signed = written.values, bool(written.unit)
    _check_range(data, column, written, 100 if percent or signed else 1)
    if not (percent or signed):
        return Forecast(name, values, [])
    methods = [f"The values of {name} were read as percentages."]
    probabilities = fractions(pl.Series(values)).to_numpy()
    unsigned = ~data.texts(column).cells.str.contains("%", literal=True).to_numpy()
    if sentinels.is_long_code(np.fmax.reduce(values[unsigned], initial=0)):
        tally = sentinels.Tally.of(values, happened.astype(float))
        sentinels.check(data, column, written, tally, request.real, ratings=False)
    if request.up_to_one != "percent" and not request.bare:
        small = _up_to_one(data, grouped, values, unsigned)
        if small.any() and not request.up_to_one:
            raise _two_scales(data, column, small & (values > 0), values > 1)
        if small.any():
            probabilities = np.where(small, values, probabilities)
            methods.append(
                f"In files or groups where none was above 1 ({count(int(small.sum()), 'row')}), "
                "they were read as probabilities."
            )
    return Forecast(name, probabilities, methods)


def _check_range(data: Data, column: str, written: Written, top: int) -> None:
    values, name, texts = written.values, data.header[column], data.texts(column)
    outside = (values < 0) | (values > top)
    if not outside.any():
        return
    odd, percentages = np.unique(values[outside]), (values > 1) & (values <= 100)
    impossible = odd[(odd < 0) | (odd > 100)]
    readings = []
    if top == 1 and percentages.any() and len(impossible) <= _MOST_CODES:
        small = (values > 0) & (values <= 1)
        example = f"{values[small.argmax() if small.any() else percentages.argmax()]:.15g}"
        meaning = f"They are all percentages, so {example} is {example}%"
        if len(impossible):
            missing = _as_missing(name, impossible, written.unit)
            meaning, options = f"{meaning}, and {missing.meaning}", missing.options
            readings.append(Reading(meaning, {"percent": name, **options}))
        else:
            readings.append(Reading(meaning, {"percent": name}))
    if len(odd) <= _MOST_CODES and ((values >= 0) & (values <= top)).any():
        readings.append(_as_missing(name, odd, written.unit))
    raise AmbiguityError(
        f"{texts.first(pl.Series(outside))}, but a forecast runs from 0 to "
        f"{'1' if top == 1 else '100%'}. It is outside that range in "
        f"{count(int(outside.sum()), 'row')} of {int((values == values).sum()):,}.",
        "What are these values?",
        [*readings, Reading("Slips, odds or a mix of scales: write probabilities in the file")],
    )


def _as_missing(name: str, codes: Floats, unit: str) -> Reading:
    labels = [f"{each:.15g}" for each in codes]
    spellings = [*labels, *(f"{each}%" for each in labels)] if unit else labels
    return Reading(
        f"{listing(labels)} {'marks' if len(labels) == 1 else 'mark'} a missing value",
        {"missing": [f"{name}={each}" for each in spellings]},
    )


def _up_to_one(data: Data, grouped: Groups, values: Floats, unsigned: Rows) -> Rows:
    """The rows of each file or group that seems to hold probabilities, where others do not."""
    large = (values > 1) | ~unsigned
    small = np.zeros(len(values), bool)
    if large.any():
        for part in (data.file_index, grouped.index):
            has_fractions = np.bincount(part, (values > 0) & (values < 1)) > 0
            small |= (has_fractions & (np.bincount(part, large) == 0))[part]
    return small


def _two_scales(data: Data, column: str, small: Rows, large: Rows) -> AmbiguityError:
    texts = data.texts(column)
    other = f", while {texts.first(pl.Series(large))}" if large.any() else ""
    return AmbiguityError(
        f"{texts.first(pl.Series(small))}, and nothing in its file or group is above 1{other}.",
        "What are the forecasts of such files or groups?",
        [
            Reading("Probabilities, so 0.5 is 50%", {"up_to_one": "fraction"}),
            Reading("Percentages too, so 0.5 is 0.5%", {"up_to_one": "percent"}),
        ],
    )
