"""Codes that are clear by themselves, but doubtful beside the other columns."""

import numpy as np

from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import ONE, OTHER, are_opposites
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.measures import Role
from xlbayes.codes import PLAIN_NUMBER
from xlbayes.errors import AmbiguityError, InputError, Reading
from xlbayes.tables.columns import NONE

_MANY = 0.1  # of the rows


def none_may_be_a_class(dataset: Dataset[Request]) -> AmbiguityError | None:
    """None is Python's missing value, but beside "mild" and "severe" it is a grade."""
    truth = dataset.truth
    if not truth or dataset.with_role(Role.PAYOFF):  # There, None is a key that was not pressed.
        return None
    rows = sum(each.rows for each in truth.unnamed if each.label == NONE)
    is_pair = any(are_opposites(one, other) for one in truth.one for other in truth.others)
    if rows < max(_MANY * sum(truth.found.counts), 3) or is_pair:
        return None
    parameter = truth.coding.other_option
    return AmbiguityError(
        f"{truth.name} has {truth.found.found()}.",
        f"What does {NONE} mean?",
        [
            Reading(f"It is “{parameter}”", {parameter: [*(v.label for v in truth.rest), NONE]}),
            Reading("It is missing", {"missing": [equation(truth.name, NONE)]}),
        ],
    )


def shifted_codes(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Stimuli 0 and 1 and responses 1 and 2 share a code, which means the opposite in each."""
    truth, answers = dataset.truth, dataset.answers
    if not (truth and answers) or answers.is_accuracy or getattr(dataset.request, "yes", []):
        return None
    said = answers.source
    stimuli, responses = ({*c.one, *c.others} & {*c.found.codes} for c in (truth, said))
    is_numeric = all(map(PLAIN_NUMBER.fullmatch, stimuli | responses))
    if not (is_numeric and len(stimuli) == len(responses) == 2 and len(stimuli & responses) == 1):
        return None
    low, middle, high = sorted(map(float, stimuli | responses))
    if {middle} != set(map(float, stimuli & responses)) or middle - low != high - middle:
        return None
    return AmbiguityError(
        f"{truth.name} has {truth.found.found()}, but {said.name} has {said.found.found()}.",
        "Which response means that there was a signal?",
        [Reading(each, {"yes": each}) for each in sorted(responses, key=float)],
    )


def no_score_in_a_class(dataset: Dataset[Request]) -> InputError | None:
    """No case of one class has a score."""
    truth, scores = dataset.truth, dataset.with_role(Role.SCORE)
    if not (truth and scores):
        return None
    for side in (ONE, OTHER):
        given = (~np.isnan(s.values) if s.signs is None else True for s in scores)
        if not any((each & (truth.side == side)).any() for each in given):
            return InputError(
                f"No row in which {truth.name} is {truth.words(side)} has a score, and both "
                "classes are needed. Check the columns, and any filter."
            )
    return None
