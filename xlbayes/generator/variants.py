"""A template made definite: the values of each student's, or each scenario's, workbook."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import cycle
from typing import NamedTuple, NoReturn

from xlbayes.chunks import chunks
from xlbayes.errors import InputError, fold, listing, place
from xlbayes.formula.evaluate import Values
from xlbayes.formula.sheet import shown
from xlbayes.generator import data, layout
from xlbayes.generator.as_shown import AsShown
from xlbayes.generator.assignment import Assignment
from xlbayes.generator.draws import Check, Draw, draw, input_check, variable_check
from xlbayes.generator.randomness import Randomness
from xlbayes.generator.student import Student
from xlbayes.generator.template import Template
from xlbayes.lessons.lesson import inputs_of
from xlbayes.questions import sheet
from xlbayes.questions.language import StudentError
from xlbayes.settings import named, within
from xlbayes.workbook.cell import Value
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import Book
from xlbayes.workbook.values import Copy

_MADE_UP_STUDENTS = 200


class VariantRequest(NamedTuple):
    """The student and the given values that a variant is to be made for."""

    student: Student
    settings: Mapping[str, object]  # which overrule the template's
    where: str  # the request came from, for messages


@dataclass(frozen=True, slots=True)
class Variant:
    """One student's numbers, questions and answers."""

    student: Student
    values: dict[str, Value]  # of the inputs that are set, and the variables
    fingerprint: str
    answers: tuple[Value, ...]
    #: Its texts and data, by the names of their fields.
    content: Copy = field(default_factory=dict, compare=False)
    #: The id that its numbers follow from, if that is not the student's own: a teammate's, or
    #: another identifier that was typed in the class's one file.
    drawn_for: str = ""


class Generator:
    """Checks a template, and makes its variants and their workbooks."""

    def __init__(self, template: Template, randomness: Randomness | None = None) -> None:
        self.template = template = template.changed()
        self.randomness = randomness or Randomness(template.seed)
        #: Whether students already have this wording, so that it is too late to refuse it.
        self._is_issued = template.is_of_older_set
        with template.placed():
            self.assignment = Assignment(template)
            if template.questions and not template.is_of_older_set:
                self.assignment.check_braces(template.title)
            whole = layout.book(template, self.assignment)
            self.book = layout.handed_out(whole, template)
            variables = set(map(fold, template.variables))
            #: Those that can be set. No sheet opens with a variable's value, and so its answer.
            self.inputs = {
                n: each for n, each in inputs_of(self.book).items() if n not in variables
            }
            #: For each input and variable, what refuses a value that is not allowed.
            self.checks: dict[str, Check] = {}
            #: The values that each may take, if the template sets it.
            self.draws: dict[str, Draw] = {}
            self._add_inputs(whole, variables)
            self._add_variables()
            self._check_drawn()

    def _add_inputs(self, whole: Book, variables: set[str]) -> None:
        """`whole` also has the lesson's sheets that students do not get."""
        every_input = inputs_of(whole)
        with within("inputs"):
            given = named(self.template.inputs, every_input, "input")
        if clashes := [name for name in given if name in variables]:
            raise InputError(f"{clashes[0]} is both an input and a variable. Rename the variable.")
        self.checks |= {name: input_check(fields) for name, fields in self.inputs.items()}
        for name in every_input:
            if name not in self.inputs and name not in variables:
                self.checks[name] = partial(_refuse_left_out, name, whole)
        for name, rule in given.items():
            with within("inputs", name):
                self.draws[name] = draw(name, rule, self.checks[name])

    def _add_variables(self) -> None:
        variables = self.template.variables
        for name in self.assignment.definitions.given:
            with within("variables", name):
                self.checks[name] = variable_check(name, variables)
                self.draws[name] = draw(name, variables[name], self.checks[name])

    def _check_drawn(self) -> None:
        drawn = [name for name, each in self.draws.items() if each.count > 1]
        self.assignment.check_shown(drawn)
        # An assignment needs no seed of its own, since its key keeps a secret one.
        if drawn and not (self.template.seed or self.template.questions):
            raise InputError(
                f"It draws {listing(drawn, 3)} at random, but has no seed. "
                'Add a line seed = "any secret text" above [inputs].'
            )

    @cached_property
    def compiled(self) -> CompiledWorkbook:
        return CompiledWorkbook(self.book)

    def go_on_from(self, issued: Template) -> None:
        """Take note of the template that a set was handed out with."""
        old, new = (
            [each.instructions, *(question.text for question in each.questions)]
            for each in (issued, self.template)
        )
        self._is_issued |= old == new

    def variants(self, requests: Sequence[VariantRequest]) -> list[Variant]:
        """Every formula is worked out, so a fault for any student is found here."""
        if not self.template.questions:
            return [Variant(each.student, self._values(each), "", ()) for each in requests]
        definitions = self.assignment.definitions
        if len(requests) * definitions.rows * len(definitions.visible) > data.MAX_VALUES:
            raise InputError(
                f"The class's data would have more than the limit of {data.MAX_VALUES:,} values. "
                "Use fewer rows, or split the class."
            )
        if requests and not self._is_issued:
            self._check_rounding(requests)
        groups = chunks(requests, definitions.at_once)
        return [variant for group in groups for variant in self._variants(group)]

    def fields(self, variant: Variant) -> Copy:
        """What goes into the workbook: never a variable, the seed or an answer."""
        return {
            **{name: value for name, value in variant.values.items() if name in self.inputs},
            **variant.content,
            sheet.STUDENT_ID: variant.student.id,
            sheet.STUDENT_NAME: variant.student.name,
            sheet.FINGERPRINT: variant.fingerprint,
        }

    def _check_rounding(self, requests: Sequence[VariantRequest]) -> None:
        """Try made-up students, since a small class draws few of the numbers that are possible."""
        assignment, randomness = self.assignment, Randomness("")
        if all(each.is_exact and not each.format for each in assignment.pieces):
            return
        students = min(_MADE_UP_STUDENTS, assignment.definitions.at_once)
        ids = [str(number) for number in range(students)]
        given = [
            self._values(request._replace(student=Student(id)), randomness)
            for id, request in zip(ids, cycle(requests))
        ]
        with self.template.placed(), suppress(StudentError):
            AsShown(assignment, assignment.definitions.scope(randomness, ids, given)).check()

    def _values(
        self, request: VariantRequest, randomness: Randomness | None = None
    ) -> dict[str, Value]:
        student = request.student.id
        with place(request.where):
            values = {
                name: each.value((randomness or self.randomness).index(student, name, each.count))
                for name, each in self.draws.items()
            }
            return values | {n: self.checks[n](value) for n, value in request.settings.items()}

    def _variants(self, requests: Sequence[VariantRequest]) -> Iterator[Variant]:
        assignment, definitions = self.assignment, self.assignment.definitions
        given = [self._values(request) for request in requests]
        with self.template.placed():
            try:
                scope = definitions.scope(self.randomness, [r.student.id for r in requests], given)
                worked = assignment.worked(scope)
                with assignment.in_text(None):
                    instructions = assignment.instructions.each(scope)
            except StudentError as error:
                with place(requests[error.student].where):
                    raise
            if not self._is_issued:
                AsShown(assignment, scope).check()
        for at, (request, values) in enumerate(zip(requests, given, strict=True)):
            values |= {
                name: (scope.issued or scope).values[name].item(at, 0)
                for name in definitions.derived
            }
            texts = [each.texts[at] for each in worked]
            columns = {data.field(name): scope.values[name][at] for name in definitions.visible}
            fingerprint = self._fingerprint(
                request.student, values, texts, instructions[at], columns.values()
            )
            answers = tuple(each.answers[at] for each in worked)
            content = {
                **dict(zip(map(sheet.text_field, assignment.questions), texts, strict=True)),
                **columns,
                sheet.INSTRUCTIONS: instructions[at],
            }
            yield Variant(request.student, values, fingerprint, answers, content)

    def _fingerprint(
        self,
        student: Student,
        values: Mapping[str, Value],
        texts: Sequence[str],
        instructions: str,
        columns: Iterable[Values],
    ) -> str:
        """A hash of the questions and numbers, not the seed or answers. It can never change.

        With data, it leaves out the variables, which could be found from it by trying each value.
        """
        asked = sorted(
            (each.id, text, *each.field("").choices)
            for each, text in zip(self.template.questions, texts, strict=True)
        )
        numbers = sorted(
            (name, shown(value))
            for name, value in values.items()
            if value != "" and (name in self.inputs or not self.template.data)
        )
        digest = hashlib.sha256(json.dumps([fold(student.id), asked, numbers]).encode())
        if self.template.data:
            digest.update(instructions.encode())
            for column in columns:
                if column.dtype == object:
                    digest.update(json.dumps(list(map(shown, column))).encode())
                else:  # Single precision is the same on every machine.
                    digest.update(column.astype("<f4").tobytes())
        return fingerprint_of("X", digest.digest())


def _refuse_left_out(name: str, lesson: Book, _value: object) -> NoReturn:
    """The check of an input whose sheets students do not get."""
    first = next(page.name for page in lesson.pages if name in page.inputs)
    raise InputError(
        f"{name} is an input of a sheet that students do not get. Name that sheet in the template, "
        f'as in sheets = ["{first}"], or do not set {name}.'
    )


def fingerprint_of(letter: str, digest: bytes) -> str:
    """A digest as a student's workbook shows it."""
    code = base64.b32encode(digest).decode()
    return f"{letter}{code[:4]}-{code[4:9]}-{code[9:14]}"
