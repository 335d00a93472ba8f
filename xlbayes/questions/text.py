"""A question that is answered in the student's own words, and marked by the teacher."""

from dataclasses import replace

from xlbayes.errors import InputError
from xlbayes.questions.question import Mark, Question, Verdict
from xlbayes.workbook import style
from xlbayes.workbook.cell import Value

IN_WORDS = "In your own words"  # Handed-out sheets have this beside the cell.


class TextQuestion(Question, kw_only=True):
    """An answer in words."""

    kind = "text"
    look = replace(style.INPUT, wrap=True, shrink=False, align="left", vertical="top")
    lines = 6
    is_essay = True
    how = "Write in words where you are asked to, all in the one cell."

    @property
    def hint(self) -> str:
        return IN_WORDS

    def check(self) -> None:
        if self.mistakes:
            raise InputError(
                "An answer in words is marked by you, so it can have no mistakes listed."
            )

    def unexpected(self, entry: Value, answer: Value) -> Mark:
        return Mark(entry, Verdict.CHECK, why="it is in words")
