"""The Problems and Answers sheets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xlbayes.formula.expr import Expr, Num, lift
from xlbayes.formula.sheet import first_of, is_number
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.page import Page

QUESTION = replace(style.PROSE, vertical="center", edges="b")
NUMBER = replace(QUESTION, bold=True, colour=style.NAVY)
REMARK = replace(style.VERDICT, size=10, align="center", edges="b")


@dataclass(frozen=True)
class Problem:
    text: str
    explanation: str
    answer: Expr | None = None  # None where the answer is in words
    tolerance: float = 0.005


def given(number: float) -> Num:
    """A number that stays in sight: a function called on it gives a formula, not a result."""
    return lift(number)


def ask(problems: Sequence[Problem]) -> Page:
    page = Page("Problems", "Problems", [30, 760, 220, 150])
    page.paragraph(
        "Use the other sheets to find each answer, and type it in the yellow cell.", style.LEAD
    )
    page.gap()
    for number, problem in enumerate(problems, 1):
        field = Field(f"problem_{number}")
        look = replace(style.INPUT, wrap=True, shrink=False)
        *_, typed, verdict = page.line(
            (number, NUMBER), (problem.text, QUESTION), (field, look), ("In your own words", REMARK)
        )
        typed.name = field.name
        if problem.answer is not None:
            verdict.content = first_of(
                (typed == "", f"To within {problem.tolerance:g}"),
                (~is_number(typed), "Type a number"),
                (abs(typed - problem.answer) <= problem.tolerance * (1 + 1e-9), "Right"),
                otherwise="Not yet",
            )
    return page


def answer(problems: Sequence[Problem]) -> Page:
    page = Page("Answers", "Answers", [30, 110, 1020])
    page.paragraph("Try each problem before you read its answer.", style.LEAD)
    page.gap()
    for number, problem in enumerate(problems, 1):
        value = "" if problem.answer is None else problem.answer
        _, cell, _ = page.line(
            (number, NUMBER), (value, style.RESULT), (problem.explanation, QUESTION)
        )
        cell.by_name = True
    return page
