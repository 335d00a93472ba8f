"""The sheet that asks an assignment's questions."""

from collections.abc import Sequence
from dataclasses import replace

from xlbayes.questions.question import Question
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.page import Page

# Marking finds its way by these labels, so handed-out work depends on them.
SHEET = "Questions"
STUDENT_ID, STUDENT_NAME, FINGERPRINT = "Student ID", "Name", "Fingerprint"
QUESTION_ID, YOUR_ANSWER, POINTS = "Question", "Your answer", "Points"

TEXT = replace(style.PROSE, vertical="center", edges="b")
LABEL = replace(TEXT, bold=True, colour=style.NAVY)


def text_field(question: Question) -> str:
    """The name of the field that holds a student's own wording."""
    return f"question {question.id}"


def page(title: str, questions: Sequence[Question], longest: Sequence[str]) -> Page:
    """`longest` has each question's text at about its longest."""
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
    for question, text in zip(questions, longest, strict=True):
        _, _, typed, _, _ = sheet.line(
            (question.id, LABEL),
            (Field(text_field(question)), TEXT),
            (question.field(f"answer {question.id}"), question.look),
            (question.hint, plain),
            (question.points, plain),
            fit=[text],
        )
        typed.name = f"answer_{question.id}"
    return sheet
