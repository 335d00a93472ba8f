"""A template as a file for Moodle's question bank."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import isclose
from pathlib import Path

from xlbayes import files
from xlbayes.errors import InputError, count, listing, option
from xlbayes.files import AnyPath
from xlbayes.generator.rules import Rules
from xlbayes.generator.template import Template, TemplateSource, template_from
from xlbayes.progress import Progress, unwatched
from xlbayes.quizzes import cloze
from xlbayes.quizzes.bank import Bank
from xlbayes.quizzes.versions import Version, generator_for, versions_of

MAX_VERSIONS = 500
MAX_BYTES = 50 * files.MB


@dataclass(frozen=True, repr=False)
class Quiz:
    """What `quiz` made."""

    path: Path
    versions: int
    mark: float  # what the random question is worth
    notes: list[str]

    def __repr__(self) -> str:
        return "\n".join([f"Wrote {count(self.versions, 'version')} in {self.path}", *self.notes])


def quiz(
    template: TemplateSource,
    output: AnyPath | None = None,
    *,
    versions: int = 30,
    force: bool = False,
    progress: Progress = unwatched,
) -> Quiz:
    """Write an assignment as Moodle XML, with a question for each version of its numbers.

    Parameters
    ----------
    template : a template file's path, or a Template
    output : where to write; by default, the template's name in the current folder
    versions : how many draws of the numbers and data to make
    force : replace a file that exists and differs
    progress : called with the versions made so far, and how many there will be
    """
    if not (isinstance(versions, int) and 1 <= versions <= MAX_VERSIONS):
        raise InputError(
            f"{option('versions')} is {versions!r}, but must be a whole number from 1 to the "
            f"limit of {MAX_VERSIONS}."
        )
    template = template_from(template).changed()
    source = Path(template.source)
    path = Path(output or f"{source.stem}.xml")
    files.ending(path, ".xml")
    files.protect({source: "the template itself"}, [path])
    if not template.questions:
        raise InputError(f"{source} has no questions. Give an assignment, or add some.")
    generator, made, size = generator_for(template), list[Version](), 0
    for version in versions_of(generator, versions):
        made.append(version)
        size += len(version.workbook) + sum(len(e.text + e.solution) for e in version.items)
        _check_size(size * versions / len(made), versions)  # an early estimate
        progress(len(made), versions)
    with template.placed():
        bank = Bank(_title(template), generator.assignment, made)
        data = bank.to_xml()
    _check_size(len(data), versions)
    files.write(path, data, force=force)
    return Quiz(path, versions, bank.mark, [*_steps(bank), *_cautions(template, bank, made)])


def _title(template: Template) -> str:
    """The title with a code of the template, since Moodle merges categories of one name."""
    code = sha256(json.dumps(template.settings, default=str).encode()).hexdigest()[:4]
    return f"{(template.title.strip() or Path(template.source).stem)[:100]} ({code})"


def _check_size(size: float, versions: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{count(versions, 'version')} would take more than the limit of "
            f"{MAX_BYTES // files.MB} MB. Ask for fewer, or use fewer rows or sheets."
        )


def _steps(bank: Bank) -> Iterator[str]:
    yield "It holds the answers. Import it into the question bank once, as Moodle XML."
    yield (
        f"Add one random question from {bank.versions_category} to the quiz, "
        f"and set its mark to {bank.mark:.12g}."
    )
    if bank.essays:
        yield f"After it, add {count(len(bank.essays), 'essay')} from {bank.essays_category}."
    yield (
        "Let Moodle show no answers until the quiz has closed and any workbooks of this assignment "
        "are in, since students can have the same numbers by chance."
    )


def _cautions(template: Template, bank: Bank, versions: Sequence[Version]) -> Iterator[str]:
    if bank.loses_follow_through:
        yield "Follow-through cannot carry over. Remove any promise of it from the instructions."
    different = {(v.instructions, v.workbook, *(e.text for e in v.items)) for v in versions}
    if len(different) < len(versions):
        yield f"The numbers repeat, which leaves {count(len(different), 'different version')}."
    if template.rules != Rules():
        yield "The template's rules cannot carry over. Use the quiz's own settings."
    if rounded := [
        question.id
        for question in template.questions
        if not all(isclose(cloze.percent(e.credit), 100 * e.credit) for e in question.mistakes)
    ]:
        yield f"In {listing(rounded)}, a mistake's credit is rounded to a whole percentage."
    for at, question in enumerate(template.questions):
        yield from question.warnings([version.items[at].known[0].value for version in versions])
