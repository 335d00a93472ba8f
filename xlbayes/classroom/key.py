"""The key: a workbook, for the teacher only, of every student's numbers and answers."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xlbayes import files
from xlbayes.classroom.paper import Paper, Student
from xlbayes.classroom.questions import shown
from xlbayes.classroom.settings import number
from xlbayes.errors import InputError, place
from xlbayes.tables.sheets import Sheets
from xlbayes.workbook.cell import Value
from xlbayes.workbook.listing import listing

FORMAT = "1"
_MAX_BYTES = 200 * files.MB
_WHO = ["id", "name", "moodle", "fingerprint"]
_ANSWER, _NUMBER, _TEXT = "answer: ", "number: ", "text: "  # what begins the other headers
_ABOUT = (
    "Keep this file from students. To correct it, edit the template and run xlbayes batch again."
)


class Item(NamedTuple):
    id: str
    text: str
    answer: str
    tolerance: float
    points: float


@dataclass(frozen=True)
class Key:
    title: str
    id_column: str
    items: list[Item]
    papers: list[Paper]
    edited: bool = field(default=False, compare=False)  # by hand, since it was written

    @property
    def checksum(self) -> str:
        """Of what marking depends on."""
        items = [(item.id, shown(item.tolerance), shown(item.points)) for item in self.items]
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
            [p.student.id, p.student.name, p.student.moodle, p.fingerprint, *p.answers, *values]
        )
    about = [
        ["xlbayes key", _ABOUT],
        ["format", FORMAT],
        ["title", key.title],
        ["id column", key.id_column],
        ["checksum", key.checksum],
    ]
    return listing(
        key.title, {"Students": students, "Questions": [Item._fields, *key.items], "About": about}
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
            *(number(f"{row['id']}'s {n}", row[n]) for n in ("tolerance", "points")),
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
                Student(row["id"], row["name"], row["moodle"]), values, row["fingerprint"], answers
            )
        )
    key = Key(about["title"], about["id column"], items, papers)
    return Key(key.title, key.id_column, items, papers, edited=key.checksum != about["checksum"])
