"""An assignment's questions, and the sheet that asks them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from xlbayes.catalog import Domain
from xlbayes.classroom.answer import Answer, variable
from xlbayes.classroom.settings import named, number, setting
from xlbayes.classroom.tolerance import Tolerance
from xlbayes.errors import InputError, brief, fold, place
from xlbayes.lessons.problems import NUMBER, QUESTION
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.page import Page

SHEET = "Questions"
MAX_QUESTIONS = 200

# Marking finds its way by these labels, so handed-out work depends on them.
STUDENT_ID, STUDENT_NAME, FINGERPRINT = "Student ID", "Name", "Fingerprint"
QUESTION_ID, YOUR_ANSWER, POINTS = "Question", "Your answer", "Points"

_BRACES = re.compile(r"\{([^{}]*)\}")
_TAKEN = {"id", "name", "total", "status"}


@dataclass(frozen=True)
class Question:
    id: str
    text: str  # with {variables} spelled as the template declares them
    answer: Answer
    tolerance: Tolerance
    points: float

    @property
    def variables(self) -> list[str]:
        """Those that its text shows."""
        return _BRACES.findall(self.text)

    def worded(self, values: Mapping[str, Value]) -> str:
        return _BRACES.sub(lambda match: shown(values.get(match[1], match[0])), self.text)

    @property
    def field(self) -> str:
        return f"question {self.id}"


def shown(value: Value) -> str:
    return value if isinstance(value, str) else f"{value + 0.0:.12g}"


def read_questions(entries: list[Any], variables: Collection[str]) -> list[Question]:
    if len(entries) > MAX_QUESTIONS:
        raise InputError(f"It has more than the limit of {MAX_QUESTIONS} questions.")
    questions: dict[str, Question] = {}
    for position, entry in enumerate(entries, 1):
        with place(f"question {position}"):
            if not isinstance(entry, dict):
                raise InputError("Begin each question with the line [[questions]].")
            question = _question(
                named(entry, ["id", "text", "answer", "tolerance", "points"], "setting"),
                position,
                variables,
            )
            if fold(question.id) in questions.keys() | _TAKEN:
                raise InputError(f"The id {question.id!r} is already in use. Choose another.")
            questions[fold(question.id)] = question
    return list(questions.values())


def _question(entry: dict[str, Any], position: int, variables: Collection[str]) -> Question:
    def spelled(match: re.Match[str]) -> str:
        inside = match[1].strip()
        if inside.isidentifier():
            return f"{{{variable(inside, variables)}}}"
        if set(re.findall(r"\w+", fold(inside))) & set(map(fold, variables)):
            raise InputError(
                f"{match[0]} cannot be shown. Braces hold the name of one variable, and nothing "
                "else."
            )
        return match[0]

    name = str(entry.get("id", f"q{position}"))
    if not re.fullmatch(r"\w{1,40}", name, re.A):
        raise InputError(
            f"id is {brief(name)}, but may hold only letters, digits and _, 40 at most."
        )
    if type(entry.get("answer")) in (int, float):
        entry["answer"] = repr(entry["answer"])
    return Question(
        name,
        _BRACES.sub(spelled, setting(entry, "text", str)),
        Answer(setting(entry, "answer", str), variables),
        Tolerance.of(entry.get("tolerance", "")),
        number("points", entry.get("points", 1), Domain(0, 1e6)),
    )


def page(title: str, questions: Sequence[Question]) -> Page:
    sheet = Page(SHEET, title, [110, 620, 130, 190, 70])
    sheet.long = True
    for label in (STUDENT_ID, STUDENT_NAME, FINGERPRINT):
        sheet.line(
            (label, replace(style.LABEL, bold=True)), (Field(label), style.LABEL.showing("@"))
        )
    sheet.gap()
    sheet.paragraph(
        "Type one number in each yellow cell: 0.25, or 25% with its sign. It counts as right "
        "within the tolerance. Keep the labels on this sheet as they are, and hand the file in as "
        ".xlsx."
    )
    left, middle = style.HEADING, replace(style.HEADING, align="center")
    sheet.line(
        (QUESTION_ID, left),
        ("", left),
        (YOUR_ANSWER, middle),
        ("Tolerance", middle),
        (POINTS, middle),
    )
    plain = style.DATUM.showing("General")
    for question in questions:
        longest = _BRACES.sub("0" * 12, question.text)
        _, _, typed, _, _ = sheet.line(
            (question.id, NUMBER),
            (Field(question.field), QUESTION),
            (Field(f"answer {question.id}", domain=Domain()), style.INPUT),
            (Field(f"tolerance {question.id}"), plain),
            (question.points, plain),
            fit=[longest],
        )
        typed.name = f"answer_{question.id}"
    return sheet
