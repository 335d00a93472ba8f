"""A template made definite: the values of one student's, or one scenario's, workbook."""

import base64
import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from xlbayes.classroom import questions
from xlbayes.classroom.draws import draw
from xlbayes.classroom.settings import field_value, named, number
from xlbayes.classroom.template import Template
from xlbayes.errors import InputError, fold, listing, place
from xlbayes.lessons.lesson import inputs_of
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import Formulas


@dataclass(frozen=True, slots=True)
class Student:
    id: str
    name: str = ""
    account: str = ""  # on the learning platform


@dataclass(frozen=True, slots=True)
class Paper:
    student: Student
    values: dict[str, Value]  # of the inputs that are set, and the variables
    fingerprint: str
    answers: tuple[float, ...]


class Setter:
    """Sets the papers of one template."""

    def __init__(self, template: Template, formulas: Formulas | None = None) -> None:
        self.template, self.book = template, template.book(formulas)
        self.inputs = inputs_of(self.book)
        #: For each input and variable, what refuses a value that is not allowed.
        self.checks: dict[str, Callable[[object], Value]] = {
            name: partial(_input, fields) for name, fields in self.inputs.items()
        }
        with place(template.source):
            if clashes := [name for name in template.variables if fold(name) in self.inputs]:
                raise InputError(
                    f"The variable {clashes[0]} has the name of an input, so a sheet would open "
                    "with the answer showing. Rename the variable."
                )
            self.checks |= {
                name: _variable(name, rule) for name, rule in template.variables.items()
            }
            given = named(template.inputs, self.inputs, "input") | template.variables
            self._draws = {
                name: draw(name, rule, self.checks[name]) for name, rule in given.items()
            }
            drawn = [name for name, each in self._draws.items() if each.count > 1]
            self.check_shown(drawn)
            if drawn and not (template.seed or template.questions):  # a key can keep one
                raise InputError(
                    f"It draws {listing(drawn, 3)} at random, but has no seed. "
                    'Add a line seed = "any secret text" above [inputs].'
                )

    def check_shown(self, personal: Collection[str]) -> None:
        """A student must be shown each of their own numbers that an answer depends on."""
        shown = {name for question in self.template.questions for name in question.variables}
        for question in self.template.questions:
            if hidden := [n for n in question.answer.variables if n in personal and n not in shown]:
                raise InputError(
                    f"The answer to {question.id} uses {hidden[0]}, which differs between students "
                    f"but is shown to none. Put {{{hidden[0]}}} in a question's text."
                )

    @cached_property
    def compiled(self) -> CompiledWorkbook:
        return CompiledWorkbook(self.book)

    def paper(self, student: Student, overrides: Mapping[str, object]) -> Paper:
        seed = self.template.seed
        values = {
            name: each.for_student(seed, student.id, name) for name, each in self._draws.items()
        }
        values |= {name: self.checks[name](value) for name, value in overrides.items()}
        answers = []
        for question in self.template.questions:
            with place(f"question {question.id}"):
                answers.append(question.answer(values))
        return Paper(student, values, self._fingerprint(student, values), tuple(answers))

    def _fingerprint(self, student: Student, values: Mapping[str, Value]) -> str:
        """Of the questions and numbers, not the seed or answers. The recipe can never change."""
        if not self.template.questions:
            return ""
        asked = sorted((each.id, each.worded(values)) for each in self.template.questions)
        numbers = sorted(
            (name, questions.shown(value)) for name, value in values.items() if value != ""
        )
        digest = hashlib.sha256(json.dumps([fold(student.id), asked, numbers]).encode()).digest()
        code = base64.b32encode(digest).decode()
        return f"X{code[:4]}-{code[4:9]}-{code[9:14]}"

    def fields(self, paper: Paper) -> dict[str, Value]:
        """What goes into the workbook: never a variable, the seed or an answer."""
        fields = {name: value for name, value in paper.values.items() if name in self.inputs}
        fields |= {each.field: each.worded(paper.values) for each in self.template.questions}
        fields |= {f"tolerance {q.id}": q.tolerance.told for q in self.template.questions}
        return fields | {
            questions.STUDENT_ID: paper.student.id,
            questions.STUDENT_NAME: paper.student.name,
            questions.FINGERPRINT: paper.fingerprint,
        }


def _variable(name: str, rule: object) -> Callable[[object], Value]:
    """A variable holds text only if the template gives it words."""
    choices = next(iter(rule.values()), None) if isinstance(rule, dict) else [rule]
    if isinstance(choices, list) and any(
        isinstance(c, str) and any(map(str.isalpha, c)) for c in choices
    ):
        return lambda value: value if isinstance(value, str) else number(name, value)
    return partial(number, name)


def _input(fields: list[Field], value: object) -> Value:
    """An input's value must suit every sheet that has it."""
    checked, *_ = (field_value(field, value) for field in fields)
    return checked
