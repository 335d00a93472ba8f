"""A template made definite: the values of each student's, or each scenario's, workbook."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast, get_args

from xlbayes.errors import InputError, fold, listing, pick, place
from xlbayes.formula.sheet import shown
from xlbayes.generator.assignment import Assignment
from xlbayes.generator.draws import Check, draw, input_check, variable_check
from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import ANSWERS, PROBLEMS, START, Sheet, inputs_of
from xlbayes.questions import sheet
from xlbayes.questions.language import Scope, StudentError
from xlbayes.settings import named
from xlbayes.workbook.cell import Value
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import Book, Formulas


@dataclass(frozen=True, slots=True)
class Student:
    """A row of a class list, or of a table of scenarios."""

    id: str
    name: str = ""
    account: str = ""  # on the learning platform


class Request(NamedTuple):
    """A workbook that is wanted."""

    student: Student
    settings: Mapping[str, object]  # which overrule the template's
    where: str  # it came from, for messages


@dataclass(frozen=True, slots=True)
class Variant:
    """One student's numbers, questions and answers."""

    student: Student
    values: dict[str, Value]  # of the inputs that are set, and the variables
    fingerprint: str
    answers: tuple[Value, ...]
    texts: tuple[str, ...] = field(default=(), compare=False)


class Generator:
    """Checks a template, and makes its variants and their workbooks."""

    def __init__(self, template: Template) -> None:
        self.template = template = template.changed()
        with place(template.source):
            self.assignment = Assignment(template)
            self.book = self._book()
            inputs, variables = inputs_of(self.book), set(map(fold, template.variables))
            given = named(template.inputs, inputs, "input")
            if clashes := [name for name in given if name in variables]:
                raise InputError(
                    f"{clashes[0]} is both an input and a variable. Rename the variable."
                )
            #: Those that can be set. No sheet opens with a variable's value, and so its answer.
            self.inputs = {name: each for name, each in inputs.items() if name not in variables}
            #: For each input and variable, what refuses a value that is not allowed.
            self.checks: dict[str, Check] = {n: input_check(f) for n, f in self.inputs.items()}
            self.checks |= {n: variable_check(n, template.variables) for n in template.variables}
            given |= template.variables
            self._draws = {n: draw(n, rule, self.checks[n]) for n, rule in given.items()}
            drawn = [name for name, each in self._draws.items() if each.count > 1]
            self.assignment.check_shown(drawn)
            if drawn and not (template.seed or template.questions):  # a key can keep one
                raise InputError(
                    f"It draws {listing(drawn, 3)} at random, but has no seed. "
                    'Add a line seed = "any secret text" above [inputs].'
                )

    @cached_property
    def compiled(self) -> CompiledWorkbook:
        return CompiledWorkbook(self.book)

    def variants(self, requests: Sequence[Request]) -> list[Variant]:
        """Every answer is worked out, so a fault for any student is found here."""
        everyones = [self._values(request) for request in requests]
        if not self.template.questions or not requests:
            return [Variant(r.student, v, "", ()) for r, v in zip(requests, everyones, strict=True)]
        variables = {name: [each[name] for each in everyones] for name in self.template.variables}
        scope = Scope(len(requests), variables)
        try:
            answers, texts = self.assignment.answers(scope), self.assignment.texts(scope)
        except InputError as error:
            student = error.student if isinstance(error, StudentError) else None
            where = self.template.source if student is None else requests[student].where
            raise InputError(f"{where}: {error}") from None
        return [
            Variant(
                request.student,
                values,
                self._fingerprint(request.student, values, asked),
                right,
                asked,
            )
            for request, values, right, asked in zip(
                requests,
                everyones,
                zip(*answers, strict=True),
                zip(*texts, strict=True),
                strict=True,
            )
        ]

    def fields(self, variant: Variant) -> dict[str, Value]:
        """What goes into the workbook: never a variable, the seed or an answer."""
        fields = {name: value for name, value in variant.values.items() if name in self.inputs}
        fields |= zip(map(sheet.text_field, self.template.questions), variant.texts, strict=True)
        return fields | {
            sheet.STUDENT_ID: variant.student.id,
            sheet.STUDENT_NAME: variant.student.name,
            sheet.FINGERPRINT: variant.fingerprint,
        }

    def _values(self, request: Request) -> dict[str, Value]:
        seed, student = self.template.seed, request.student.id
        with place(request.where):
            values = {n: each.for_student(seed, student, n) for n, each in self._draws.items()}
            return values | {n: self.checks[n](value) for n, value in request.settings.items()}

    def _fingerprint(
        self, student: Student, values: Mapping[str, Value], texts: Sequence[str]
    ) -> str:
        """Of the questions and numbers, not the seed or answers. The recipe can never change."""
        asked = sorted(zip((each.id for each in self.template.questions), texts, strict=True))
        numbers = sorted((name, shown(value)) for name, value in values.items() if value != "")
        digest = hashlib.sha256(json.dumps([fold(student.id), asked, numbers]).encode()).digest()
        code = base64.b32encode(digest).decode()
        return f"X{code[:4]}-{code[4:9]}-{code[9:14]}"

    def _book(self) -> Book:
        template, lesson = self.template, LESSONS[self.template.lesson]
        title = template.title or lesson.title
        formulas = cast(Formulas, pick(template.formulas, get_args(Formulas), "kind of formulas"))
        known = [*lesson.sheet_names, sheet.SHEET] if template.questions else lesson.sheet_names
        listed = lesson.sheet_names if template.sheets is None else template.sheets
        names = list(dict.fromkeys(pick(name, known, "sheet") for name in listed))
        if not template.questions:
            if not names:
                raise InputError("sheets is empty. Name at least one, or remove the line.")
            return lesson.book(title, names, formulas, sliders=template.sliders)
        about = "Your own questions. Type your answers there."
        asking = Sheet(sheet.SHEET, about, lambda _: self.assignment.page(title))
        rest = [name for name in names if name not in (START, PROBLEMS, ANSWERS, sheet.SHEET)]
        first = [START, sheet.SHEET] if START in names else [sheet.SHEET]
        return lesson.book(title, first + rest, formulas, asking, sliders=template.sliders)
