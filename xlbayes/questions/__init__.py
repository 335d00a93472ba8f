"""Questions for students: a module a kind, which says how it is asked and how it is marked."""

from collections.abc import Mapping
from typing import Any

from xlbayes.errors import fold, pick
from xlbayes.questions.choice import ChoiceQuestion
from xlbayes.questions.number import NumberQuestion
from xlbayes.questions.question import Question, points_of
from xlbayes.questions.text import TextQuestion
from xlbayes.settings import checked, within

__all__ = ["KINDS", "ChoiceQuestion", "NumberQuestion", "Question", "TextQuestion", "question_from"]

KINDS: dict[str, type[Question]] = {
    each.kind: each for each in (NumberQuestion, ChoiceQuestion, TextQuestion)
}


def question_from(settings: Mapping[str, Any]) -> Question:
    """The question that a template's settings describe."""
    kinds = [str(value) for name, value in settings.items() if fold(name) == "kind"]
    rest = {name: value for name, value in settings.items() if fold(name) != "kind"}
    usual = "choice" if "choices" in map(fold, rest) else "number"
    with within("kind"):
        kind = pick(kinds[0], KINDS, "kind of question") if kinds else usual
    question = checked(rest, KINDS[kind])
    if question.ticked_lines and "points" not in map(fold, rest):
        question.points = points_of(question.ticked_lines.values())
    return question
