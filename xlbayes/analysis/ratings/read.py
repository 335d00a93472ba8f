"""From rows of ratings, of answers with confidences, or of counts."""

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.ratings import RatingsRequest
from xlbayes.analysis.reading.answers import from_responses
from xlbayes.analysis.reading.classes import Coding, with_truth
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import design_of
from xlbayes.analysis.reading.filters import observations
from xlbayes.analysis.reading.measures import Role, folded, in_categories, in_counts
from xlbayes.errors import InputError, option


def read(request: RatingsRequest) -> Dataset[RatingsRequest]:
    """From whichever kind of data the request names."""
    stimulus, signal, rating = request.stimulus, request.signal, request.rating
    response, confidence, order = request.response, request.confidence, request.words
    of_trials = stimulus or signal or response or confidence or request.count
    if request.counts and not of_trials and (rating or not order):
        return _from_counts(request)
    has_one_scale = not (response or confidence) if rating else response and confidence
    if not request.counts and stimulus and signal and has_one_scale:
        column = rating or confidence
        codes = [stimulus, *filter(None, [response]), *([column] if order else [])]
        data = observations(request, codes, [column])
        data, truth = with_truth(data, Coding(stimulus, signal, request.noise, "signal", "noise"))
        keys = Coding(response, request.yes or signal, request.no, "yes", "no")
        answers = from_responses(data, keys) if response else None
        role = Role.RATING if rating else Role.CONFIDENCE
        scale = in_categories(data, column, role, order, request.notation)
        if answers and request.two_sided:
            scale = folded(scale, answers.side)
        return Dataset(request, data, design_of(data), truth, answers, (scale,))
    raise InputError(
        f"Give {option('stimulus')} and {option('signal')} with either {option('rating')}, or "
        f"{option('response')} and {option('confidence')}. For a table of counts, give "
        f"{option('counts')} instead, and {option('rating')} if you give {option('order')}."
    )


def _from_counts(request: RatingsRequest) -> Dataset[RatingsRequest]:
    rating, order, notation, scale = request.rating, request.words, request.notation, []
    if rating:
        data = observations(
            request, [rating] if order else [], [*request.counts, rating], are_logs=False
        )
        rated = ~np.isnan(in_categories(data, rating, Role.RATING, order, notation).values)
        data = data.keep(rated, f"{data.header[rating]} is missing")
        scale = [in_categories(data, rating, Role.RATING, order, notation)]
    else:
        data = observations(
            request, [], request.counts, others=lambda _: not request.one_scale, are_logs=False
        )
    counts = [in_counts(data, name, notation) for name in request.counts]
    return Dataset(request, data, design_of(data), measures=(*counts, *scale))


def tables(dataset: Dataset[Request]) -> list[list[NDArray[np.intp]]]:
    """The rows that each group has in each file. Without a column of ratings, each is a table."""
    files, groups = dataset.rows.file_index, dataset.design.groups
    return [np.split(rows, np.flatnonzero(np.diff(files[rows])) + 1) for rows in groups.rows()]
