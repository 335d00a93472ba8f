"""Results so far below chance that the keys were probably the other way round."""

import numpy as np

from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.files import FILE
from xlbayes.analysis.trials import TrialsRequest
from xlbayes.analysis.trials.outcomes import OUTCOMES, far_below_chance, outcomes_of
from xlbayes.errors import AmbiguityError, Reading, listing


def reversed_keys_are_pooled(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A file or person who is far below chance would be pooled with others who are not."""
    data, grouped, request = dataset.rows, dataset.design.groups, dataset.request
    if not isinstance(request, TrialsRequest):
        return None
    if request.below_chance == "keep" or request.is_scored_only:
        return None
    units = []
    if people := dataset.design.pooled:
        found = data.codes(people)
        units.append((people, found.labels, found.index))
    if len(data.paths) > 1 and FILE not in grouped.columns:
        units.append((data.files.file_option, data.files.names, data.file_index))
    for name, labels, index in units:
        counts = np.bincount(
            index * OUTCOMES + outcomes_of(dataset), data.weight, OUTCOMES * len(labels)
        )
        with np.errstate(all="ignore"):
            below = far_below_chance(*counts.reshape(-1, OUTCOMES)[:, :4].T)
        if below.any() and grouped.tally(below[index].astype(int), 2).all(axis=1).any():
            named = [labels[at] for at in np.flatnonzero(below)]
            return AmbiguityError(
                f"{name} {listing(named, 10)} is far below chance, and would be pooled with "
                "others.",
                "Were the keys the other way round?",
                [
                    Reading("They were", {"swap_keys": [equation(name, each) for each in named]}),
                    Reading("Show each apart", {"by": name}),
                    Reading("They were not, so pool them", {"below_chance": "keep"}),
                ],
            )
    return None
