"""The key: a workbook, for the teacher only, of every student's numbers and answers."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from xlbayes import files
from xlbayes.chunks import chunks
from xlbayes.classroom import platforms
from xlbayes.classroom.register import Register
from xlbayes.codes import code
from xlbayes.errors import InputError, fold, place
from xlbayes.formula.sheet import shown
from xlbayes.generator.assignment import Assignment, Worked
from xlbayes.generator.one_file.randomness import SheetRandomness
from xlbayes.generator.randomness import Randomness
from xlbayes.generator.student import Identifier, Student
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Variant
from xlbayes.questions import Question
from xlbayes.questions.language import Scope
from xlbayes.settings import number
from xlbayes.tables.sheets import Sheets
from xlbayes.workbook.cell import Value
from xlbayes.workbook.plain import plain_workbook

FORMAT = 3
_CELL = 30_000  # characters of the template in each cell
_MAX_BYTES = 200 * files.MB
_WHO = ["id", "name", "identifiers", "group", "fingerprint"]
_ASKED = ["id", "text", "answer", "tolerance", "points", "kind"]
_ANSWER, _NUMBER, _TEXT = "answer: ", "number: ", "text: "  # what begins the other headers
_ABOUT = (
    "Keep this file from students. To correct it, edit the template and run xlbayes batch again."
)


@dataclass(frozen=True)
class Key:
    """What marking needs to know of a set."""

    title: str
    #: With the seed that was used. A key of format 1 has only its questions and variables' names.
    template: Template
    variants: list[Variant]
    platform: str = ""  # that the class list came from
    seed: str = ""  # if the template has no secret one of its own
    one_file: bool = False  # for the whole class, whose formulas draw the numbers
    name: str = field(default="", compare=False)  # of the set, from its file's name
    edited: bool = field(default=False, compare=False)  # by hand, since it was written

    @property
    def questions(self) -> list[Question]:
        return self.template.questions

    @cached_property
    def worth(self) -> float:
        """The most that a total can be."""
        return round(sum(question.points for question in self.questions), 10)

    @cached_property
    def daily_penalty(self) -> float | None:
        """The points that each late day costs, if there is such a rule."""
        return self.template.rules.daily_penalty(self.worth)

    @cached_property
    def shares(self) -> list[int]:
        """The positions of the questions whose answer is from 0 to 1 for every student."""
        return [
            at
            for at, question in enumerate(self.questions)
            if question.is_numeric and all(0 <= float(v.answers[at]) <= 1 for v in self.variants)
        ]

    @cached_property
    def assignment(self) -> Assignment:
        with self.template.placed():
            return Assignment(self.template)

    @cached_property
    def register(self) -> Register:
        return Register([variant.student for variant in self.variants])

    @property
    def randomness(self) -> Randomness:
        return (SheetRandomness if self.one_file else Randomness)(self.template.seed)

    def worked(
        self, variants: Sequence[Variant]
    ) -> Iterator[tuple[Sequence[Variant], Scope, list[Worked]]]:
        """Some students at a time, with their data made again and their questions worked out."""
        definitions = self.assignment.definitions
        for group in chunks(variants, definitions.at_once):
            ids = [each.drawn_for or each.student.id for each in group]
            values = [dict.fromkeys(definitions.given, "") | each.values for each in group]
            with self.template.placed():
                scope = definitions.scope(self.randomness, ids, values)
                worked = self.assignment.worked(scope)
            yield group, scope, worked

    @property
    def rows(self) -> list[list[Value]]:
        """The rows of its Questions sheet."""
        return [
            [q.id, q.text, q.formula, q.written_tolerance, q.points, q.kind] for q in self.questions
        ]

    @property
    def checksum(self) -> str:
        """A hash of all that marking depends on, which shows whether the key was edited."""
        asked = [(q.id, shown(q.written_tolerance), shown(q.points)) for q in self.questions]
        answers = [
            (
                v.student.id,
                v.fingerprint,
                [_for_checksum(q, a) for q, a in zip(self.questions, v.answers, strict=True)],
            )
            for v in self.variants
        ]
        return "X" + hashlib.sha256(json.dumps([asked, answers]).encode()).hexdigest()[:16]

    def to_xlsx(self) -> bytes:
        about = [
            ["xlbayes key", _ABOUT],
            ["format", str(FORMAT)],
            ["title", self.title],
            ["platform", self.platform],
            ["seed", self.seed],
            ["dice", "formulas" if self.one_file else "sha"],
            ["begun before format 3", "yes" if self.template.is_of_older_set else "no"],
            ["checksum", self.checksum],
        ]
        stored = json.dumps(self.template.settings)
        # The bar at the end of each piece keeps a space before it from being trimmed.
        pieces = [[piece + "|"] for piece in chunks(stored, _CELL)]
        return plain_workbook(
            self.title,
            {
                "Students": self._students(),
                "Questions": [_ASKED, *self.rows],
                "About": about,
                "Template": [["settings"], *pieces],
            },
        )

    def _students(self) -> list[list[Value]]:
        numbers = [
            {_header(n, value): value for n, value in v.values.items()} for v in self.variants
        ]
        headers = dict.fromkeys(header for each in numbers for header in each)
        rows: list[list[Value]] = [[*_WHO, *(_ANSWER + q.id for q in self.questions), *headers]]
        for variant, own in zip(self.variants, numbers, strict=True):
            student, values = variant.student, (own.get(header, "") for header in headers)
            known = "\n".join(f"{kind}: {value}" for kind, value in student.identifiers)
            who = [student.id, student.name, known, student.group, variant.fingerprint]
            rows.append([*who, *variant.answers, *values])
        return rows


def _for_checksum(question: Question, answer: Value) -> str:
    return f"{answer:.6g}" if question.is_numeric else code(shown(answer))


def _header(name: str, value: Value) -> str:
    return (_TEXT if isinstance(value, str) else _NUMBER) + name


def read_key(path: Path) -> Key:
    """The key in a file, of any released format."""
    data = files.read(path, _MAX_BYTES)
    with place(path):
        book = Sheets(data)
        try:
            return replace(_read(book), name=path.name.partition("-KEY-private")[0])
        except (LookupError, StopIteration, json.JSONDecodeError, TypeError):
            raise InputError(
                "It is not a key. Give the -KEY-private.xlsx file that xlbayes batch wrote."
            ) from None


def _records(book: Sheets, sheet: str) -> list[dict[str, str]]:
    rows = (row for row in (book.rows(sheet) if sheet in book.names else []) if any(row))
    header = next(rows)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _read(book: Sheets) -> Key:
    about = {row["xlbayes key"]: list(row.values())[1] for row in _records(book, "About")}
    if about["format"] not in map(str, range(1, FORMAT + 1)):
        raise InputError(f"This xlbayes reads keys up to format {FORMAT} only. Upgrade xlbayes.")
    asked, students = _records(book, "Questions"), _records(book, "Students")
    if about["format"] == "1":
        headers = [header for header in students[0] if header.startswith((_NUMBER, _TEXT))]
        variables = {header.partition(": ")[2]: 0 for header in headers}
        settings: dict[str, Any] = {"lesson": "sdt", "variables": variables, "questions": []}
    else:
        settings = json.loads("".join(row["settings"][:-1] for row in _records(book, "Template")))
    # The sheet comes last, so that a tolerance or points corrected there are used.
    stored = {each["id"]: each for each in settings["questions"]}
    settings["questions"] = [
        stored.get(row["id"], {}) | {name: row[name] for name in _ASKED if row.get(name)}
        for row in asked
    ]
    template = Template.of(settings, "its template")
    if about.get("begun before format 3", "yes") == "yes":
        template = template.of_older_set()
    platform = about.get("platform", "Moodle" if any(row.get("moodle") for row in students) else "")
    variants = [
        _variant(row, _student(row, platform, about.get("id column", "")), template.questions)
        for row in students
    ]
    one_file = about.get("dice") == "formulas"
    key = Key(about["title"], template, variants, platform, about.get("seed", ""), one_file)
    if key.checksum != about["checksum"]:
        return replace(key, edited=True)
    return _recalculated(key) if about["format"] == "2" else key


def _recalculated(key: Key) -> Key:
    """Format 2 did not work its answers out as a spreadsheet does."""
    variants = [
        replace(variant, answers=tuple(each.answers[at] for each in worked))
        for group, _, worked in key.worked(key.variants)
        for at, variant in enumerate(group)
    ]
    return replace(key, variants=variants)


def _student(row: dict[str, str], platform_name: str, id_column: str) -> Student:
    """Formats 1 and 2 kept only the id, and the account on the platform."""
    if "identifiers" in row:
        known = [Identifier(*line.split(": ", 1)) for line in row["identifiers"].splitlines()]
        return Student(row["id"], row["name"], tuple(known), row["group"])
    platform, account = platforms.named(platform_name), row.get("account", row.get("moodle", ""))
    known = [platform.identifier(id_column, row["id"]), Identifier(platform.account, fold(account))]
    return Student(row["id"], row["name"], tuple({each: None for each in known if each.value}))


def _variant(row: dict[str, str], student: Student, questions: list[Question]) -> Variant:
    values = {
        header.partition(": ")[2]: number(header, text) if header.startswith(_NUMBER) else text
        for header, text in row.items()
        if text and header.startswith((_NUMBER, _TEXT))
    }
    texts = [row[_ANSWER + question.id] for question in questions]
    answers = tuple(
        number(f"{row['id']}'s answer to {q.id}", text) if q.is_numeric else text
        for q, text in zip(questions, texts, strict=True)
    )
    return Variant(student, values, row["fingerprint"], answers)
