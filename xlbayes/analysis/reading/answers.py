"""Yes and no, from a column of responses or from whether each answer was right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.options.request import AnswersRequest
from xlbayes.analysis.reading.classes import MISSING, ONE, Classes, Coding, classify, levels_of
from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.codes import code
from xlbayes.errors import InputError, option
from xlbayes.tables.columns import quoted

RIGHT = {"1", "correct", "right", "yes", "y", "t", "hit", "cr", "correct rejection"}
WRONG = {"0", "incorrect", "wrong", "error", "no", "n", "f", "miss", "fa", "false alarm"}


@dataclass(frozen=True)
class Answers:
    """ONE for yes, OTHER for no or MISSING in each row. Without stimuli, ONE is a right answer."""

    side: NDArray[np.int8]
    source: Classes  # the responses, or right and wrong
    how: str  # sentences on how they were read
    is_accuracy: bool = False
    keys: Coding | None = None  # the responses, where they only show timeouts


def answers_of(data: Observations, truth: Classes | None, request: AnswersRequest) -> Answers:
    """The answers, from whichever columns the request names."""
    keys = Coding(request.response, request.yes, request.no, "yes", "no")
    if not request.correct:
        return from_responses(data, keys._replace(one=request.yes or request.signal))
    return _from_accuracy(
        data, truth, request.correct, request.incorrect, keys if keys.column else None
    )


def from_responses(data: Observations, coding: Coding) -> Answers:
    """The answers in a column of responses."""
    said = classify(data, coding, needs_both=False)
    return Answers(said.side, said, said.sentence("The answer was yes", "no"))


def _from_accuracy(
    data: Observations,
    truth: Classes | None,
    correct: str,
    incorrect: Sequence[str],
    keys: Coding | None,
) -> Answers:
    """A right answer is the stimulus's side, and a wrong one the other."""
    found = data.codes(correct)
    named = set(map(code, incorrect))
    # In a column of errors, 1 is wrong and so 0 is right.
    usual_right, usual_wrong = (WRONG, set()) if named & RIGHT else (RIGHT, WRONG)
    right = [each for each in found.codes if each in usual_right - named]
    wrong = [*(each for each in found.codes if each in usual_wrong), *incorrect]
    if not right and not wrong:
        raise InputError(
            f"{option('correct')}: {found.name} must hold 1 and 0, TRUE and FALSE, or correct and "
            f"incorrect. It has: {found.found()}."
        )
    scored = classify(
        data,
        Coding(correct, right or ["0" if "1" in named else "1"], wrong, "", "incorrect"),
        needs_both=False,
    )
    unanswered = scored.side == MISSING
    if truth:
        how = scored.sentence("The answer was taken to match the stimulus", "to be the other one")
    else:
        how = scored.sentence("The answer was right", "wrong")
    if keys:
        pressed = data.codes(keys.column)
        timeouts = _timeouts(data, keys, scored)
        unanswered |= timeouts[pressed.index]
        labels = quoted(np.array(pressed.labels, object)[timeouts])
        how += (
            f" There was no answer if {pressed.name} was {labels}."
            if labels
            else f" {pressed.name} showed no timeouts."
        )
    else:
        how += f" Without {option('response')}, a timeout that was scored as wrong is an answer."
    said = truth.side ^ scored.side if truth else scored.side
    side = np.where(unanswered, MISSING, said).astype(np.int8)
    return Answers(side, scored, how, True, keys)


def keys_pressed(data: Observations, keys: Coding, scored: Classes) -> list[tuple[str, bool, bool]]:
    """Each response's label, whether it looks like a timeout, and whether it was ever right."""
    found = data.codes(keys.column)
    ever_right = np.bincount(found.index[scored.side == ONE], minlength=len(found.codes)) > 0
    return [
        (each.label, each.is_absence or (each.code == "-1" and not right), right)
        for each, right in zip(levels_of(found), ever_right.tolist(), strict=True)
    ]


def _timeouts(data: Observations, keys: Coding, scored: Classes) -> Mask:
    """Which of the responses' codes mean that there was no answer."""
    answers, missing = (
        set(map(code, each)) for each in ([*keys.one, *keys.other], data.missing(keys.column))
    )
    return np.array(
        [
            code(label) not in answers and (is_blank or code(label) in missing)
            for label, is_blank, _ in keys_pressed(data, keys, scored)
        ]
    )
