"""The versions of a quiz: each one's texts, answers and workbook."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

from xlbayes.chunks import chunks
from xlbayes.generator.as_shown import AsShown
from xlbayes.generator.assignment import Worked
from xlbayes.generator.randomness import Randomness
from xlbayes.generator.student import Student
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator, VariantRequest
from xlbayes.lessons.lesson import START
from xlbayes.questions import Question, sheet
from xlbayes.questions.question import Alternative, Verdict
from xlbayes.workbook.cell import Value
from xlbayes.workbook.compiled import CompiledWorkbook


class Item(NamedTuple):
    """One question in one version."""

    question: Question
    text: str
    known: list[Alternative]  # the right answer first
    solution: str


class Version(NamedTuple):
    """The whole assignment, with one draw of its numbers."""

    instructions: str
    items: list[Item]
    workbook: bytes  # empty where there is no sheet to give


def generator_for(template: Template) -> Generator:
    """A generator with the quiz's own seed, so that no version repeats a student's workbook."""
    return Generator(template, Randomness(json.dumps(["quiz", template.seed, template.title])))


def versions_of(generator: Generator, count: int) -> Iterator[Version]:
    """The first `count` versions. Each is the same however many are made."""
    assignment, definitions = generator.assignment, generator.assignment.definitions
    pages = [page for page in generator.book.pages if page.name not in (START, sheet.SHEET)]
    compiled = CompiledWorkbook(replace(generator.book, pages=pages)) if pages else None
    for ids in chunks([f"version {n}" for n in range(1, count + 1)], definitions.at_once):
        variants = generator.variants([VariantRequest(Student(id), {}, id) for id in ids])
        scope = definitions.scope(generator.randomness, ids, [each.values for each in variants])
        worked = assignment.worked(scope)
        # Answers from the numbers as they are shown count as much as those from the exact ones.
        as_shown = AsShown(assignment, scope)
        from_shown = as_shown.followed() if as_shown.is_rounded else [[] for _ in worked]
        copies = [generator.fields(each) for each in variants]
        workbooks = compiled.fill_all(copies) if compiled else repeat(b"")
        for at, (copy, workbook) in enumerate(zip(copies, workbooks, strict=False)):
            questions = zip(assignment.questions, worked, from_shown, strict=True)
            items = [_item(at, *each) for each in questions]
            yield Version(str(copy[sheet.INSTRUCTIONS]), items, workbook)


def _item(at: int, question: Question, worked: Worked, from_shown: list[list[Value]]) -> Item:
    exact = [worked.answers, *(values for values, _ in worked.mistakes)]
    known = []
    for answers, *mistakes in filter(None, (exact, from_shown)):
        known.append(Alternative(answers[at], 1, Verdict.RIGHT))
        for number, values in enumerate(mistakes):
            credit, feedback = question.mistakes[number].credit, worked.mistakes[number][1][at]
            known.append(Alternative(values[at], credit, Verdict.MISTAKE, feedback, number))
    return Item(question, worked.texts[at], known, worked.solutions[at])
