"""A set as it will be: checked and worked out, with nothing written yet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from xlbayes import files
from xlbayes.classroom.handout.folder import Folder, OneFileFolder
from xlbayes.classroom.handout.reissue import EarlierSet
from xlbayes.classroom.handout.roster import Roster, read_roster
from xlbayes.classroom.key import Key
from xlbayes.errors import InputError, listing, option, place
from xlbayes.files import AnyPath
from xlbayes.generator.one_file.generator import OneFile
from xlbayes.generator.template import TemplateSource, template_from
from xlbayes.generator.variants import Generator, Variant
from xlbayes.questions import Question
from xlbayes.tables.table import TableSource, name_of
from xlbayes.workbook.cell import Value


class Answered(NamedTuple):
    """A question as one student will be asked it, with its answer and solution."""

    question: Question
    text: str
    answer: Value
    solution: str


@dataclass(frozen=True)
class Plan:
    """What a set will hold."""

    folder: Folder
    generator: Generator
    roster: Roster
    variants: list[Variant]
    key: Key | None  # None where there are no questions
    notes: list[str]
    moodle: bool
    force: bool
    supersedes_key: bool
    key_before: bytes  # as it was found

    def preview(self, variant: Variant) -> list[Answered]:
        """One student's questions."""
        if not self.key:
            return []
        _, _, worked = next(self.key.worked([variant]))
        return [
            Answered(question, each.texts[0], each.answers[0], each.solutions[0])
            for question, each in zip(self.key.questions, worked, strict=True)
        ]


def plan(
    template: TemplateSource,
    table: TableSource,
    output: AnyPath,
    *,
    id: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    moodle: bool = False,
    one_file: bool = False,
    force: bool = False,
    new_seed: str = "",
) -> Plan:
    """Check a set, with the parameters of `batch`.

    `new_seed` is used where a secret seed would be drawn, so that two plans give the same numbers.
    """
    if one_file and moodle:
        raise InputError(
            f"{option('moodle', True)} gives each student a file of their own, so it cannot go "
            f"with {option('one_file', True)}. Leave one out."
        )
    template = template_from(template).changed()
    inputs = {Path(template.source): "the template", name_of(table): "the class list"}
    folder, earlier, seed = (OneFileFolder if one_file else Folder)(Path(output)), None, ""
    key_before = folder.key_bytes()
    if template.questions:
        files.protect(inputs, [folder.key])
        earlier = EarlierSet(folder.key, force=force)
        earlier.check_kind(one_file)
        template = earlier.continued(template)
        seed = earlier.kept_seed(template, new_seed)
        with template.placed():
            questions = [earlier.as_told(question) for question in template.questions]
        template = template.changed(seed=seed or template.seed, questions=questions)
    generator = OneFile(template) if one_file else Generator(template)
    if earlier and earlier.key:
        generator.go_on_from(earlier.key.template)
    register = earlier.register if earlier else None
    roster = read_roster(table, generator.checks, id, sheet, encoding, moodle, register)
    with place(roster.source):
        columns = {name for each in roster.requests for name in each.settings}
        generator.assignment.check_shown(columns)
        if one_file and columns:
            raise InputError(
                f"It sets {listing(sorted(columns))} for each student, but one file holds no class "
                "list. Remove those columns, or give each student a file."
            )
    requests = earlier.as_issued(roster.requests) if earlier else roster.requests
    variants = generator.variants(requests)
    files.protect(inputs, [folder.moodle_zip, *map(folder.workbook, variants)])

    key, notes = None, [*roster.notes, *_warnings(template.questions, variants)]
    if earlier:
        key = Key(
            generator.book.title,
            generator.template,
            [*variants, *earlier.no_longer_listed(generator, variants)],
            roster.platform,
            seed=seed,
            one_file=one_file,
        )
        notes += earlier.notes
        if earlier.key and earlier.key.rows != key.rows:
            notes.append("The key now has your corrections.")
    supersedes_key = bool(earlier and earlier.is_superseded)
    return Plan(
        folder, generator, roster, variants, key, notes, moodle, force, supersedes_key, key_before
    )


def _warnings(questions: Sequence[Question], variants: Sequence[Variant]) -> Iterator[str]:
    for at, question in enumerate(questions):
        yield from question.warnings([variant.answers[at] for variant in variants])
