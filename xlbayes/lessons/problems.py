"""The Problems and Answers sheets."""

from collections.abc import Sequence
from dataclasses import replace

from xlbayes.questions import Question
from xlbayes.questions.language import Scope, read
from xlbayes.questions.sheet import LABEL, TEXT
from xlbayes.workbook import style
from xlbayes.workbook.cell import Value
from xlbayes.workbook.page import Page

_LEFT, _MIDDLE = style.HEADING, replace(style.HEADING, align="center")
_REMARK = replace(style.VERDICT, size=10, align="center", edges="b")
_FORMULA = replace(TEXT, size=10, colour=style.GREY)


def problems_page(questions: Sequence[Question]) -> Page:
    """The exercises, each with a cell that checks what is typed."""
    page = Page("Problems", "Problems", [30, 720, 190, 250])
    page.paragraph(
        "Use the other sheets to find each answer, and type it in the yellow cell.", style.LEAD
    )
    page.gap()
    page.line(("", _LEFT), ("Problem", _LEFT), ("Your answer", _MIDDLE), ("Check", _MIDDLE))
    for number, question in enumerate(questions, 1):
        field = question.field(f"problem_{number}")
        *_, typed, remark = page.line(
            (number, LABEL), (question.text, TEXT), (field, question.look), ("", _REMARK)
        )
        typed.name = field.name
        remark.content = question.self_check(typed, _answer(question))
    return page


def answers_page(questions: Sequence[Question]) -> Page:
    """Each exercise's answer, its reason, and the functions that give it."""
    page = Page("Answers", "Answers", [30, 90, 720, 340])
    page.paragraph("Try each problem before you read its answer.", style.LEAD)
    page.gap()
    page.line(("", _LEFT), ("Answer", _MIDDLE), ("Why", _LEFT), ("With xlbayes functions", _LEFT))
    for number, question in enumerate(questions, 1):
        page.line(
            (number, LABEL),
            (_answer(question), style.RESULT),
            (question.solution, TEXT),
            (question.formula, _FORMULA),
        )
    return page


def _answer(question: Question) -> Value:
    return Scope().each(read(question.formula))[0] if question.formula else ""
