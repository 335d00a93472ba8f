"""A question that is answered from a drop-down list."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from xlbayes.codes import code
from xlbayes.errors import InputError, brief, fold, listing
from xlbayes.formula.sheet import shown
from xlbayes.questions.language import StudentError
from xlbayes.questions.question import Entry, Mark, Question, TemplateColumn, Unusable, Verdict
from xlbayes.settings import within
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field, Value

MAX_CHOICES = 50


class ChoiceQuestion(Question, kw_only=True):
    """One of a few choices. The answer is a choice, or a formula that gives one."""

    kind = "choice"
    look = style.INPUT.showing("@")  # as text, or Excel would make a date of 1/2
    how = "Where a cell has a list, click it and choose."
    columns = (
        TemplateColumn("choices", "Choices", 110, "For a drop-down list: yes; no", is_list=True),
    )

    choices: list[Any]
    answer: str

    @cached_property
    def _by_code(self) -> dict[str, str]:
        texts = (str(choice).strip() for choice in self.choices)
        return {code(text): text for text in texts}

    @property
    def formula(self) -> str:
        return self.answer

    @property
    def hint(self) -> str:
        return "Choose from the list"

    def as_formula(self, text: str, names: Collection[str]) -> str:
        if code(text) in self._by_code and fold(text) not in map(fold, names):
            return '"' + text.replace('"', '""') + '"'
        return text

    def check(self) -> None:
        is_plain = all(isinstance(choice, str | int | float) for choice in self.choices)
        different = len(self._by_code.keys() - {""})
        if not (is_plain and 2 <= different == len(self.choices) <= MAX_CHOICES):
            with within("choices"):
                raise InputError(f"choices must list from 2 to {MAX_CHOICES} different answers.")

    def check_answers(self, answers: Sequence[Value]) -> None:
        for student, answer in enumerate(answers):
            if self.understood(answer) is None:
                raise StudentError(
                    f"The answer is {brief(answer)}, which is not one of the choices: "
                    f"{listing(self._by_code.values())}.",
                    student,
                )

    def field(self, name: str) -> Field:
        return Field(name, choices=tuple(self._by_code.values()))

    def understood(self, entry: Entry) -> Value | None:
        return self._by_code.get(code(entry.text if isinstance(entry, Unusable) else shown(entry)))

    def is_right(self, value: Value, answer: Value) -> bool:
        return code(shown(value)) == code(shown(answer))

    def unexpected(self, entry: Value, answer: Value) -> Mark:
        if self.understood(entry) is None:
            return Mark(entry, Verdict.CHECK, why="it is not one of the choices")
        return Mark(entry, Verdict.WRONG, 0)
