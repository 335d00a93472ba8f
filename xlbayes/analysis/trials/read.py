"""From rows to stimuli and answers."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from xlbayes.analysis.options.parameters import sides
from xlbayes.analysis.reading.answers import answers_of
from xlbayes.analysis.reading.classes import MISSING, Coding, with_truth
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import design_of
from xlbayes.analysis.reading.filters import observations
from xlbayes.analysis.trials import TrialsRequest
from xlbayes.errors import InputError, brief, listing, option


def read(request: TrialsRequest) -> Dataset[TrialsRequest]:
    """The trials, with yes and no swapped where the request says so."""
    swapped = defaultdict(list)
    for typed in request.swap_keys:
        name, equals, value = sides(typed)
        if not equals:
            raise InputError(f"{option('swap_keys')} {brief(typed)} must be COLUMN=VALUE.")
        swapped[name].append(value)
    grouping = replace(request, by=[*request.by, *request.shared_noise])
    data = observations(grouping, request.coded_columns(), also=list(swapped))
    if request.is_scored_only:
        return Dataset(request, data, design_of(data), None, answers_of(data, None, request))
    data, truth = with_truth(
        data, Coding(request.stimulus, request.signal, request.noise, "signal", "noise")
    )
    answers = answers_of(data, truth, request)
    if swapped:
        rows = np.any([data.among(n, values, "swap_keys") for n, values in swapped.items()], axis=0)
        which = (f"{data.header[name]} was {listing(each)}" for name, each in swapped.items())
        answers = replace(
            answers,
            side=answers.side ^ (rows & (answers.side != MISSING)),
            how=f"{answers.how} Yes and no were swapped where {' or '.join(which)}.",
        )
    return Dataset(request, data, design_of(data), truth, answers)
