"""Numbers that cannot be what their column is said to hold."""

import numpy as np
import polars as pl

from xlbayes.analysis.checks.skipping import skipping
from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.forecasts.read import up_to_one
from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.ratings import RatingsRequest
from xlbayes.analysis.reading.classes import MISSING
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.measures import Role, sides_apart
from xlbayes.analysis.roc import RocRequest
from xlbayes.analysis.roc.read import limits_of
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, count, listing, option

_MOST_CODES = 4  # different values out of range that may all mean "missing"


def forecast_out_of_range(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A forecast is below 0, or above 1 or 100%."""
    for each in dataset.with_role(Role.FORECAST):
        values, top = each.values, 100 if each.is_percent else 1
        if not (outside := (values < 0) | (values > top)).any():
            continue
        odd, percentages = np.unique(values[outside]), (values > 1) & (values <= 100)
        impossible = odd[(odd < 0) | (odd > 100)]
        readings = []
        if top == 1 and percentages.any() and len(impossible) <= _MOST_CODES:
            small = (values > 0) & (values <= 1)
            example = f"{values[small.argmax() if small.any() else percentages.argmax()]:.15g}"
            meaning, options = f"They are all percentages, so {example} is {example}%", {}
            if len(impossible):
                missing = _as_missing(each.name, impossible, each.unit)
                meaning, options = f"{meaning}, and {missing.meaning}", dict(missing.options)
            readings.append(Reading(meaning, {"percent": each.name, **options}))
        if len(odd) <= _MOST_CODES and ((values >= 0) & (values <= top)).any():
            readings.append(_as_missing(each.name, odd, each.unit))
        return AmbiguityError(
            f"{dataset.rows.texts(each.column).first(pl.Series(outside))}, but a forecast runs "
            f"from 0 to {'1' if top == 1 else '100%'}. It is outside that range in "
            f"{count(int(outside.sum()), 'row')} of {int((values == values).sum()):,}.",
            "What are these values?",
            [*readings, Reading("Slips, odds or a mix of scales: write probabilities in the file")],
        )
    return None


def _as_missing(name: str, codes: Floats, unit: str) -> Reading:
    labels = [f"{each:.15g}" for each in codes]
    spellings = [*labels, *(f"{each}%" for each in labels)] if unit else labels
    return Reading(
        f"{listing(labels)} {'marks' if len(labels) == 1 else 'mark'} a missing value",
        {"missing": [equation(name, each) for each in spellings]},
    )


def probabilities_among_percentages(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Some files or groups have no forecast above 1, where others have percentages."""
    request = dataset.request
    if not isinstance(request, ForecastsRequest) or request.up_to_one or request.bare:
        return None
    for each in dataset.measures:
        if (small := up_to_one(dataset, each)).any():
            texts, large = dataset.rows.texts(each.column), each.values > 1
            other = f", while {texts.first(pl.Series(large))}" if large.any() else ""
            return AmbiguityError(
                f"{texts.first(pl.Series(small & (each.values > 0)))}, and nothing in its file or "
                f"group is above 1{other}.",
                "What are the forecasts of such files or groups?",
                [
                    Reading("Probabilities, so 0.5 is 50%", {"up_to_one": "fraction"}),
                    Reading("Percentages too, so 0.5 is 0.5%", {"up_to_one": "percent"}),
                ],
            )
    return None


def two_sided_confidence(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Each answer has its own half of the scale, as where 1 is surely new and 6 surely old."""
    for each in dataset.with_role(Role.CONFIDENCE):
        assert dataset.answers
        ends, used = sides_apart(each, dataset.answers.side), each.distinct[0]
        if ends and min((used <= ends[0]).sum(), (used >= ends[1]).sum()) > 1:
            low, high = (each.words[int(at)] if each.words else f"{at:g}" for at in ends)
            return AmbiguityError(
                f"{each.name} is {low} or less with one answer, and {high} or more with the other.",
                "What does it measure?",
                [
                    Reading("From surely one answer to surely the other", {"two_sided": True}),
                    skipping("How sure the answer was", two_sided_confidence),
                ],
            )
    return None


def negative_confidence(dataset: Dataset[Request]) -> InputError | None:
    """A confidence is negative, though confidence in an answer has no sign."""
    for each in dataset.with_role(Role.CONFIDENCE):
        assert dataset.answers
        lowest = np.fmin.reduce(each.values[dataset.answers.side != MISSING], initial=0)
        real = map(code, dataset.request.real_numbers)
        if lowest < 0 and code(f"{lowest:.15g}{each.unit}") not in real:
            is_rated = isinstance(dataset.request, RatingsRequest)
            mend = f"Give it as {option('rating')}" if is_rated else "Remove the signs"
            return InputError(
                f"{each.name} has negative values, so it is not unsigned. {mend} or, if they mark "
                f"missing values, name them with {option('missing')}."
            )
    return None


def values_within_a_limit(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Beside <0.5, a measured 0.3 may be lower or higher."""
    if not isinstance(dataset.request, RocRequest) or dataset.request.limits:
        return None
    for each in dataset.measures:
        texts = dataset.rows.texts(each.column)
        for limit in limits_of(each, texts):
            if limit.inside.any():
                nearest = limit.beyond & (each.values == limit.value)
                return AmbiguityError(
                    f"{texts.first(pl.Series(nearest))}, but "
                    f"{texts.first(pl.Series(limit.inside))}, so their order is unknown.",
                    "How should they be ranked?",
                    [
                        Reading(f"Tie all values {limit.rule}, measured or not", {"limits": "tie"}),
                        Reading(
                            f"Rank those reported {limit.word} a limit {limit.end}",
                            {"limits": "ends"},
                        ),
                    ],
                )
    return None
