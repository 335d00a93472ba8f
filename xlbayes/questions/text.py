"""A question that is answered in the student's own words, and marked by the teacher."""

from dataclasses import replace

from xlbayes.questions.question import Mark, Question, Verdict
from xlbayes.workbook import style
from xlbayes.workbook.cell import Value


class TextQuestion(Question, kw_only=True):
    """An answer in words."""

    kind = "text"
    look = replace(style.INPUT, wrap=True, shrink=False)

    @property
    def hint(self) -> str:
        return "In your own words"

    def mark(self, entry: Value, answer: Value) -> Mark:
        return Mark(entry, Verdict.CHECK, why="it is in words")
