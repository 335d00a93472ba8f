"""Signal detection: counts from trials."""

from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog import cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import GroupLabels, Label, Labels
from xlbayes.errors import InputError, brief


class TrialCounts(NamedTuple):
    """The four outcomes of yes/no trials, a row for each group."""

    group: NDArray[np.object_]
    hits: Floats
    misses: Floats
    false_alarms: Floats
    correct_rejections: Floats


@cell_function(
    example=(["old", "old", "old", "new", "new"], ["old", "old", "new", "new", "new"], "old"),
    gives="whole",
)
def sdt_counts(
    stimuli: Annotated[Any, Labels("What each trial presented")],
    responses: Annotated[Any, Labels("What was answered")],
    signal: Annotated[Any, Label("The stimulus of a signal trial", omitted="")],
    yes: Annotated[Any, Label("The response that means yes", omitted="it is the signal's")] = None,
    groups: Annotated[Any, GroupLabels("Whose trial it was, or its condition")] = None,
) -> TrialCounts:
    """Hits, misses, false alarms and correct rejections, from columns of trials.

    Each group gets a row, in the order in which they first occur. A trial with a blank in any
    column is left out.
    """
    signals, noises = stimuli.classes(signal)
    responses = replace(responses, codes=np.where(signals | noises, responses.codes, np.nan))
    yeses, noes = responses.classes(signal if yes is None else yes)
    if yes is None and noes.any() and not yeses.any():
        only = responses.name(noes.argmax())  # which may be a yes in another code
        if not stimuli.has(only) and (signal, only) != (1, 0):
            raise InputError(f"Say which response means yes: none is {brief(signal)}.")
    if groups is None:
        names, index = ["all"], np.zeros(len(stimuli))
    else:
        names, index = groups.spellings, groups.codes
    if not (used := (yeses | noes) & (index == index)).any():
        raise InputError("There are no trials: every row has a blank.")
    kinds = (4 * index + 2 * noises + noes)[used].astype(np.intp)
    counts = np.bincount(kinds, minlength=4 * len(names)).reshape(-1, 4)
    return TrialCounts(np.array(names, object), *counts.T.astype(float))
