"""A question that is answered in the student's own words, and marked by the teacher."""

from dataclasses import replace
from string import ascii_uppercase

import msgspec

from xlbayes.errors import InputError, fold
from xlbayes.formula.sheet import shown
from xlbayes.questions.question import Mark, Question, RubricLine, Verdict, points_of
from xlbayes.settings import within
from xlbayes.workbook import style
from xlbayes.workbook.cell import Value

MAX_LINES = 20  # of a rubric
IN_WORDS = "In your own words"  # Handed-out sheets have this beside the cell.


class TextQuestion(Question, kw_only=True):
    """An answer in words."""

    kind = "text"
    look = replace(style.INPUT, wrap=True, shrink=False, align="left", vertical="top")
    lines = 6
    is_essay = True
    how = "Write in words where you are asked to, all in the one cell."

    rubric: list[RubricLine] = msgspec.field(default_factory=list)

    @property
    def ticked_lines(self) -> dict[str, RubricLine]:
        return dict(zip(ascii_uppercase, self.rubric, strict=False))

    @property
    def hint(self) -> str:
        return IN_WORDS

    def check(self) -> None:
        if self.mistakes:
            raise InputError(
                "An answer in words is marked by you, so it can have no mistakes listed."
            )
        different = {fold(line.text) for line in self.rubric if line.points} - {""}
        with within("rubric", 0):
            if not len(different) == len(self.rubric) <= MAX_LINES:
                raise InputError(
                    f"A rubric has up to {MAX_LINES} lines, each with a text of its own and "
                    "points above 0."
                )
        with within("points"):
            if self.rubric and (points := points_of(self.rubric)) != round(self.points, 10):
                raise InputError(
                    f"The lines of its rubric add up to {shown(points)}, but points is "
                    f"{shown(self.points)}. Make them agree."
                )

    def unexpected(self, entry: Value, answer: Value) -> Mark:
        return Mark(entry, Verdict.CHECK, why="it is in words")
