"""A template's questions, with their formulas read and checked."""

from collections.abc import Collection

from xlbayes.errors import InputError, place
from xlbayes.generator.template import Template
from xlbayes.questions import Question, sheet
from xlbayes.questions.language import Scope, Wording, names_in, read
from xlbayes.workbook.cell import Value
from xlbayes.workbook.page import Page


class Assignment:
    """What each student is asked, and what they should answer."""

    def __init__(self, template: Template) -> None:
        self.questions: list[Question] = template.questions
        self._texts, self._answers = [], []
        for question in self.questions:
            with place(f"question {question.id}"):
                self._texts.append(Wording(question.text, template.variables))
                self._answers.append(read(question.formula or '""', template.variables))
                question.check()

    def check_shown(self, personal: Collection[str]) -> None:
        """A student must be shown each of their own numbers that an answer depends on."""
        shown = {name for text in self._texts for each in text.formulas for name in names_in(each)}
        for question, answer in zip(self.questions, self._answers, strict=True):
            if hidden := [n for n in names_in(answer) if n in personal and n not in shown]:
                raise InputError(
                    f"The answer to {question.id} uses {hidden[0]}, which differs between students "
                    f"but is shown to none. Put {{{hidden[0]}}} in a question's text."
                )

    def page(self, title: str) -> Page:
        return sheet.page(title, self.questions, [text.longest for text in self._texts])

    def texts(self, scope: Scope) -> list[list[str]]:
        """For each question, its wording for each student."""
        return [text.each(scope) for text in self._texts]

    def answers(self, scope: Scope) -> list[list[Value]]:
        """For each question, each student's answer."""
        found = []
        for question, answer in zip(self.questions, self._answers, strict=True):
            with place(f"question {question.id}"):
                found.append(scope.each(answer))
                question.check_answers(found[-1])
        return found
