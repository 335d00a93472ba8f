"""The sheet that asks an assignment's questions."""

from collections.abc import Sequence
from dataclasses import replace

from xlbayes.questions.question import Question
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.page import LINE, Page

# Marking finds its way by these labels, so handed-out work depends on them.
SHEET = "Questions"
STUDENT_ID, STUDENT_NAME, FINGERPRINT = "Student ID", "Name", "Fingerprint"
QUESTION_ID, YOUR_ANSWER, POINTS = "Question", "Your answer", "Points"
INSTRUCTIONS = "the instructions"  # the name of the field that holds them

TEXT = replace(style.PROSE, vertical="center", edges="b")
LABEL = replace(TEXT, bold=True, colour=style.NAVY)


def text_field(question: Question) -> str:
    """The name of the field that holds a student's own wording."""
    return f"question {question.id}"


def page(
    title: str, questions: Sequence[Question], longest: Sequence[str], instructions: str
) -> Page:
    """The sheet, with room for the `longest` wording of each question and the `instructions`."""
    roomy = any(
        q.lines > 1 or max(map(len, q.field("").choices), default=0) > 16 for q in questions
    )
    sheet = Page(SHEET, title, [110, *([470, 300] if roomy else [640, 130]), 190, 60])
    sheet.long = True
    for label in (STUDENT_ID, STUDENT_NAME, FINGERPRINT):
        sheet.line(
            (label, replace(style.LABEL, bold=True)), (Field(label), style.LABEL.showing("@"))
        )
    sheet.gap()
    if instructions:
        sheet.line((Field(INSTRUCTIONS), style.PROSE), fit=[instructions])
    how = " ".join(dict.fromkeys(question.how for question in questions))
    sheet.paragraph(
        f"Answer in the yellow cells. {how} Keep the labels on this sheet as they are, and hand "
        "the file in as .xlsx.",
        style.NOTE,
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
            fit=[text] if question.lines == 1 else [],
        )
        if question.lines > 1:
            sheet.heights[typed.row] = max(question.lines * LINE, sheet.height_of(text, 3))
        typed.name = f"answer_{question.id}"
    return sheet
