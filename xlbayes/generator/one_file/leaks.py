"""The check that no cell of the one file gives an answer away."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from xlbayes.errors import InputError, fold
from xlbayes.formula import arithmetic
from xlbayes.formula.evaluate import Values
from xlbayes.formula.sheet import numbers
from xlbayes.generator.assignment import Assignment
from xlbayes.generator.one_file.workings import Recalculated
from xlbayes.generator.randomness import Randomness
from xlbayes.questions import Question, sheet
from xlbayes.questions.language import StudentError
from xlbayes.settings import within
from xlbayes.workbook.cell import Cell, Value

_IDS = [f"s{number}" for number in range(40)]  # on which each cell is compared with each answer
_SCALES = (1, 100, 0.01)  # as it is, made a percentage, or read as one
_ROUNDINGS = (arithmetic.round_half_up, arithmetic.round_down, arithmetic.round_up)
_DECIMALS = np.arange(-3.0, 7)[:, None]
#: A cell gives an answer away if copying it fails this many times less often than any one guess.
_ADVANTAGE = 5


def check_answers(
    assignment: Assignment,
    randomness: Randomness,
    drawn: Callable[[str], Mapping[str, Value]],
    unshown: Sequence[tuple[str, Cell]],
) -> None:
    """No `unshown` cell may hold an answer that differs between students.

    `drawn` gives the variables of an id. An older set's file is already with its students, so
    it is refused only for what it was refused for then: holding the answer itself.
    """
    values = Recalculated([{sheet.STUDENT_ID: each} for each in _IDS])
    try:
        scope = assignment.definitions.scope(randomness, _IDS, list(map(drawn, _IDS)))
    except StudentError as error:
        raise InputError(f"{error} It must have a value for any id that is typed.") from None
    followed = assignment.followed(scope)
    held = [(name, values(cell).ravel()) for name, cell in unshown]
    is_new = not assignment.definitions.is_of_older_set
    copied = [(name, _ways_to_copy(each)) for name, each in held if is_new]
    for at, question in enumerate(assignment.questions):
        answers = followed[at][0]
        if len(set(answers)) == 1:
            continue
        with within("questions", at, "answer"):
            for name, each in held:
                if all(map(_is_same, each, answers)):
                    raise _refusal(question, f"is {name}")
            allowed = _fewest_misses(question, answers) // _ADVANTAGE
            for name, ways in copied:
                if any(_earns(question, entries, answers, allowed) for entries in ways):
                    raise _refusal(question, f"can be copied from {name}")


def _refusal(question: Question, how: str) -> InputError:
    return InputError(
        f"The answer to {question.id} {how}, which a cell of one file would hold for students "
        "to read. Ask for something else, or give each student a file."
    )


def _is_same(held: Value, answer: Value) -> bool:
    if isinstance(held, str) or isinstance(answer, str):
        return fold(str(held)) == fold(str(answer))
    return answer != answer or math.isclose(held, answer, rel_tol=1e-9)


def _ways_to_copy(held: Values) -> set[tuple[Value, ...]]:
    """What each student would type from a cell, for each way that differs between them."""
    with np.errstate(all="ignore"):
        ways = [held, *_rewritten(numbers(held))]
    return {entries for way in ways if len(set(entries := tuple(way.tolist()))) > 1}


def _rewritten(held: Values) -> Iterator[Values]:
    for value in (sign * scale * held for sign in (1, -1) for scale in _SCALES):
        yield value
        for rounding in _ROUNDINGS:
            yield from rounding(value, _DECIMALS)


def _fewest_misses(question: Question, answers: Sequence[Value]) -> int:
    """For how many students the best single guess is wrong."""
    return min(sum(not question.is_right(guess, each) for each in answers) for guess in answers)


def _earns(
    question: Question, entries: Sequence[Value], answers: Sequence[Value], misses: int
) -> bool:
    """Whether the entries are marked right, but for so many misses."""
    for entry, answer in zip(entries, answers, strict=True):
        misses -= not question.is_right(entry, answer)
        if misses < 0:
            return False
    return True
