"""The check that no cell of the one file gives an answer away."""

import math
from collections.abc import Callable, Mapping, Sequence

from xlbayes.errors import InputError, fold
from xlbayes.generator.assignment import Assignment
from xlbayes.generator.dice import Dice
from xlbayes.questions import sheet
from xlbayes.questions.language import StudentError
from xlbayes.settings import within
from xlbayes.workbook.cell import Cell, Value
from xlbayes.workbook.values import CellValues

_IDS = [f"s{number}" for number in range(40)]  # on which a cell must differ from each answer


def check_answers(
    assignment: Assignment,
    dice: Dice,
    drawn: Callable[[str], Mapping[str, Value]],
    unshown: Sequence[tuple[str, Cell]],
) -> None:
    """No `unshown` cell may hold an answer that differs between students.

    `drawn` gives the variables of an id.
    """
    values = CellValues([{sheet.STUDENT_ID: each} for each in _IDS])
    try:
        scope = assignment.definitions.scope(dice, _IDS, list(map(drawn, _IDS)))
    except StudentError as error:
        raise InputError(f"{error} It must have a value for any id that is typed.") from None
    followed = assignment.followed(scope, [[None] * len(_IDS)] * len(assignment.asked))
    for at, (answers, *_) in enumerate(followed):
        for name, cell in unshown if len(set(answers)) > 1 else []:
            if all(map(_is_same, values(cell).flat, answers)):
                with within("questions", at, "answer"):
                    raise InputError(
                        f"The answer to {assignment.questions[at].id} is {name}, which a "
                        "cell of one file would hold for students to read. Ask for something "
                        "else, or give each student a file."
                    )


def _is_same(held: Value, answer: Value) -> bool:
    if isinstance(held, str) or isinstance(answer, str):
        return fold(str(held)) == fold(str(answer))
    return answer != answer or math.isclose(held, answer, rel_tol=1e-9)
