"""What a learning platform must say about itself. The defaults are those of a plain table."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from xlbayes.errors import InputError
from xlbayes.tables import text
from xlbayes.tables.output import to_csv
from xlbayes.tables.table import Table

Rows: TypeAlias = Sequence[Sequence[str]]

_NAMES = [
    ["name"],
    ["full name"],
    ["student"],
    ["student name"],
    ["first name", "last name"],
    ["first name", "surname"],
    ["firstname", "lastname"],
]


class Sender(NamedTuple):
    """Who handed a file in, as the platform's download names them."""

    accounts: tuple[str, ...]  # more than one where the file's name can be split in several ways
    name: str = ""
    order: float | None = None  # higher for a file that was handed in later


class Platform:
    """Its class list, the names of its downloaded files, and its grade upload."""

    name = ""
    #: Headers that may hold the students' ids, the best first.
    id_headers: Sequence[str] = ("id", "identifier")
    #: Whether a download has a folder for each student.
    has_folders = False
    #: Whether students' accounts, and the ids in its export, are new in each assignment.
    renumbers = False
    #: Whether it ignores a grade above the maximum.
    skips_excess = False
    #: Where a teacher uploads a zip of feedback; "" if it takes none.
    feedback_upload = ""
    #: What stands in a grade's cell before there is a grade.
    ungraded: Sequence[str] = ("", "-")

    def exported(self, table: Table, rows: Rows) -> bool:
        """Whether the table is this platform's class list or gradebook."""
        return True

    def id_column(self, table: Table, rows: Rows) -> int | None:
        return next((table.find(name) for name in self.id_headers if table.has(name)), None)

    def name_columns(self, table: Table, rows: Rows) -> list[int]:
        return next(([*map(table.find, each)] for each in _NAMES if all(map(table.has, each))), [])

    def student_id(self, cell: str) -> str:
        return cell

    def account(self, table: Table, cells: Sequence[str]) -> str:
        """What the platform calls this student in the names of downloaded files."""
        return ""

    def is_student(self, table: Table, cells: Sequence[str]) -> bool:
        return True

    def sender(self, path: str) -> Sender | None:
        """None unless the path is named as this platform's downloads are."""
        return None

    def is_receipt(self, path: str) -> bool:
        """Whether the platform, and no student, put this file in the download."""
        return False

    def feedback_path(self, handed_in: str, sender: Sender, name: str) -> str:
        """Where the feedback file `name` goes in a zip for the platform; "" if nowhere.

        `handed_in` is the download's file or folder whose name gave the sender.
        """
        return ""

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        """The highest grade of a column, as it is written; "" if there is none."""
        return ""

    def is_locked(self, table: Table, cells: Sequence[str]) -> bool:
        return False

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int]:
        """The columns to send back beside the ids and grades. Any that is sent can be changed."""
        return [at for at in range(len(table.header)) if not any(_escaped(r[at]) for r in rows)]

    def upload_advice(self, table: Table, rows: Rows, graded: Rows) -> list[str]:
        """What to know before uploading these `graded` rows, after a hand-out on this platform."""
        return []


def _escaped(cell: str) -> bool:
    return to_csv([[cell]], encoding="utf-8").count(b"'") > cell.count("'")


def grade_in(cell: str) -> float | None:
    """The number in a gradebook's cell, if it holds one. Its last mark is the decimal one."""
    try:
        return text.number(re.sub(r"[.,](?=.*[.,])", "", cell).replace(",", "."), "")
    except InputError:
        return None
