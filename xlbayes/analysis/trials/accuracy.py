"""Yes and no, worked out from whether each answer was right."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis import unjudged
from xlbayes.analysis.coding import MISSING, ONE, OTHER, Coded, Coding, classify, values_of
from xlbayes.analysis.data import Data
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, count, option
from xlbayes.tables.columns import quoted

_RIGHT = {"1", "correct", "right", "yes", "y", "t", "hit", "cr", "correct rejection"}
_WRONG = {"0", "incorrect", "wrong", "error", "no", "n", "f", "miss", "fa", "false alarm"}


def from_accuracy(
    data: Data, shown: Coded, correct: str, incorrect: Sequence[str], response: Coding | None
) -> tuple[NDArray[np.int8], str]:
    """The side of each answer, and a sentence on how it was found."""
    found = data.codes(correct)
    right = [each for each in found.codes if each in _RIGHT]
    wrong = [*(each for each in found.codes if each in _WRONG), *incorrect]
    if not right and not wrong:
        raise InputError(
            f"{option('correct')}: {found.name} must hold 1 and 0, TRUE and FALSE, or correct and "
            f"incorrect. It has: {found.found()}."
        )
    coding = Coding(correct, right or ["1"], wrong, "", "incorrect")
    scored = classify(data, coding, need_both=False)
    unanswered = scored.side == MISSING
    how = (
        f"The answer was taken to match the stimulus if {scored.column} was {scored.one}, and to "
        f"be the other one if it was {scored.other}. "
    )
    if response:
        timeouts, labels = _timeouts(data, response, correct, scored)
        unanswered |= timeouts
        name = data.header[response.column]
        how += (
            f"There was no answer if {name} was {labels}."
            if labels
            else f"{name} showed no timeouts."
        )
    else:
        how += f"Without {option('response')}, a timeout that was scored as wrong is an answer."
    answers = np.where(unanswered, MISSING, shown.side ^ scored.side).astype(np.int8)
    lost = _unjudged_but_right(data, correct, scored)
    if lost.any() and not (ONE in answers and OTHER in answers):
        rows = f"{count(int(lost.sum()), 'row')} scored as right, leaving one answer only"
        raise unjudged.question(data, unjudged.at_fault(data, lost), rows)
    return answers, how


def _unjudged_but_right(data: Data, correct: str, scored: Coded) -> NDArray[np.bool_]:
    lost = data.unjudged(correct)
    return np.isin(lost.codes, list(scored.one_codes))[lost.index]


def _timeouts(
    data: Data, response: Coding, correct: str, scored: Coded
) -> tuple[NDArray[np.bool_], str]:
    """The rows in which the response shows that there was no answer, and its codes in words."""
    found = data.codes(response.column)
    answers = set(map(code, [*response.one, *response.other]))
    missing = set(map(code, data.missing(response.column)))
    unjudged.ask_if_lopsided(data, response.column, answers)
    ever_right = np.bincount(found.index[scored.side == ONE], minlength=len(found.codes)) > 0
    keys = int(ever_right.sum())
    absent, doubtful = [], []
    for value, right in zip(values_of(found), ever_right, strict=True):
        blank = value.is_absence or (value.code == "-1" and not right)
        absent.append(value.code not in answers and (blank or value.code in missing))
        if value.code not in answers | missing and (right if blank else keys > 1 and not right):
            doubtful.append(value.label)
    lost = data.unjudged(response.column)
    unplaced = [
        v.is_absence and v.code not in {*answers, *missing, *found.codes} for v in values_of(lost)
    ]
    withheld = np.array(unplaced, bool)[lost.index] & _unjudged_but_right(data, correct, scored)
    doubtful += [lost.labels[at] for at in np.unique(lost.index[withheld])]
    if doubtful:
        raise AmbiguityError(
            f"{found.name} has {found.found()}. By {scored.column}, an answer is sometimes right "
            f"and a timeout never, but {quoted(doubtful)} looks like one and is scored like the "
            "other.",
            "Which is it?",
            [
                Reading(
                    "It is an answer",
                    {"no": doubtful} | unjudged.keeping(data, unjudged.at_fault(data, withheld)),
                ),
                Reading("It is missing", {"missing": [f"{found.name}={v}" for v in doubtful]}),
            ],
        )
    data.narrow_unjudged(
        response.column,
        {*answers, *(v.code for v in values_of(lost) if not v.is_absence)} - missing,
    )
    labels = [label for label, none in zip(found.labels, absent, strict=True) if none]
    return np.array(absent)[found.index], quoted(labels)
