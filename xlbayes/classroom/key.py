"""The key: a workbook, for the teacher only, of every student's numbers and answers."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from xlbayes import files
from xlbayes.classroom.paper import Paper, Student
from xlbayes.classroom.questions import shown
from xlbayes.classroom.settings import number
from xlbayes.classroom.tolerance import Tolerance
from xlbayes.errors import InputError, place
from xlbayes.tables.sheets import Sheets
from xlbayes.workbook.cell import Value
from xlbayes.workbook.plain import plain_workbook

FORMAT = "1"
_MAX_BYTES = 200 * files.MB
_WHO = ["id", "name", "account", "fingerprint"]
_ANSWER, _NUMBER, _TEXT = "answer: ", "number: ", "text: "  # what begins the other headers
_ABOUT = (
    "Keep this file from students. To correct it, edit the template and run xlbayes batch again."
)


class Item(NamedTuple):
    id: str
    text: str
    answer: str
    tolerance: Tolerance
    points: float


@dataclass(frozen=True)
class Key:
    title: str
    id_column: str
    items: list[Item]
    papers: list[Paper]
    platform: str = ""  # that the class list came from
    handed_out: bool = False  # in a zip for that platform
    seed: str = ""  # if the template has no secret one of its own
    edited: bool = field(default=False, compare=False)  # by hand, since it was written

    @property
    def checksum(self) -> str:
        """Of what marking depends on."""
        items = [
            (item.id, shown(item.tolerance.written), shown(item.points)) for item in self.items
        ]
        papers = [
            (p.student.id, p.fingerprint, [f"{a:.6g}" for a in p.answers]) for p in self.papers
        ]
        return "X" + hashlib.sha256(json.dumps([items, papers]).encode()).hexdigest()[:16]


def to_xlsx(key: Key) -> bytes:
    kinds = dict.fromkeys(
        (_TEXT if isinstance(value, str) else _NUMBER, name)
        for p in key.papers
        for name, value in p.values.items()
    )
    students: list[list[Value]] = [
        [*_WHO, *(_ANSWER + item.id for item in key.items), *(kind + name for kind, name in kinds)]
    ]
    for p in key.papers:
        values = [
            value if isinstance(value := p.values.get(name, ""), str) == (kind == _TEXT) else ""
            for kind, name in kinds
        ]
        students.append(
            [p.student.id, p.student.name, p.student.account, p.fingerprint, *p.answers, *values]
        )
    about = [
        ["xlbayes key", _ABOUT],
        ["format", FORMAT],
        ["title", key.title],
        ["id column", key.id_column],
        ["platform", key.platform],
        ["handed out there", "yes" if key.handed_out else "no"],
        ["seed", key.seed],
        ["checksum", key.checksum],
    ]
    items = [[i.id, i.text, i.answer, i.tolerance.written, i.points] for i in key.items]
    return plain_workbook(
        key.title, {"Students": students, "Questions": [Item._fields, *items], "About": about}
    )


def read(path: Path) -> Key:
    data = files.read(path, _MAX_BYTES)
    with place(path):
        book = Sheets(data)
        try:
            return _read(book)
        except (LookupError, StopIteration):
            raise InputError(
                "It is not a key. Give the -KEY-private.xlsx file that xlbayes batch wrote."
            ) from None


def _records(book: Sheets, sheet: str) -> list[dict[str, str]]:
    rows = (row for row in (book.rows(sheet) if sheet in book.names else []) if any(row))
    header = next(rows)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _read(book: Sheets) -> Key:
    about = {row["xlbayes key"]: list(row.values())[1] for row in _records(book, "About")}
    if about["format"] != FORMAT:
        raise InputError(f"This xlbayes reads keys of format {FORMAT} only. Upgrade xlbayes.")
    items = [
        Item(
            row["id"],
            row["text"],
            row["answer"],
            Tolerance.of(row["tolerance"]),
            number(f"{row['id']}'s points", row["points"]),
        )
        for row in _records(book, "Questions")
    ]
    papers = []
    for row in _records(book, "Students"):
        values: dict[str, Value] = {}
        for header, text in row.items():
            if text and header.startswith((_NUMBER, _TEXT)):
                values[header.partition(": ")[2]] = (
                    number(header, text) if header.startswith(_NUMBER) else text
                )
        answers = tuple(
            number(f"{row['id']}'s answer to {item.id}", row[_ANSWER + item.id]) for item in items
        )
        papers.append(
            Paper(
                Student(row["id"], row["name"], row.get("account", row.get("moodle", ""))),
                values,
                row["fingerprint"],
                answers,
            )
        )
    platform = about.get("platform", "Moodle" if any(p.student.account for p in papers) else "")
    handed_out = about.get("handed out there", "yes") == "yes"  # where it is not known, it may be
    key = Key(
        about["title"],
        about["id column"],
        items,
        papers,
        platform,
        handed_out,
        about.get("seed", ""),
    )
    return replace(key, edited=key.checksum != about["checksum"])
