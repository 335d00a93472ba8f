"""Canvas: the gradebook export."""

import re
from collections.abc import Sequence

from xlbayes.classroom.platforms.platform import (
    Added,
    Platform,
    Rows,
    Sender,
    grade_in,
    needed,
    present,
)
from xlbayes.errors import InputError, fold
from xlbayes.tables.table import Table

#: The columns that its importer needs, in its order. Section follows them.
_WHO = [
    "student", "lastname", "firstname", "id", "sis user id", "sis login id", "integration id",
    "root account",
]  # fmt: skip
_GRADES = re.compile(r".+ \(\d+\)")
_FILE = re.compile(r"(?!(?:late_)?anon_)([^_]*)_(late_)?(\d+)_(\d+)_", re.I)
_TEST_STUDENT = {"student test", "test student"}
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")  # the test student's, in every language


class Canvas(Platform):
    """Students are known by the number in the ID column."""

    name = "Canvas"
    feedback_upload = '"Re-Upload Submissions", on the assignment page'
    account, account_header = "canvas id", "id"

    def exported(self, table: Table, rows: Rows) -> bool:
        """Even if columns were deleted or moved."""
        has_points = any(fold(cell) == "points possible" for cells in rows[:3] for cell in cells)
        has_grades = has_points or any(map(_GRADES.fullmatch, table.header))
        is_named = table.has("student") or table.has("lastname")
        return table.has("id") and (
            has_points or (is_named and (has_grades or table.has("section")))
        )

    def is_student(self, table: Table, cells: Sequence[str]) -> bool:
        """Not the rows of points and posting policies, nor the test student."""
        name = " ".join(cells[at] for at in present(table, *_WHO[:3]))
        return (
            bool(cells[table.find("id")])
            and fold(name.replace(",", " ")) not in _TEST_STUDENT
            and not any(_TEST_LOGIN.fullmatch(cells[at]) for at in present(table, *_WHO))
        )

    def senders(self, place: str) -> list[Sender]:
        """An anonymous download names nobody."""
        if not (file := _FILE.match(place)):
            return []
        sender = self._sender(place, file[3], file[1], float(file[4]))
        return [sender._replace(is_late=bool(file[2]))]

    def feedback_path(self, sender: Sender, name: str) -> str:
        """Canvas gives it the submission's name, and as an .ods a workbook would not open."""
        return sender.place if sender.place.lower().endswith((".xlsx", ".zip")) else ""

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        ids = table.find("id")
        above = [cells[column] for cells in rows if not cells[ids]]
        if column in present(table, *_WHO, "section") or "(read only)" in map(fold, above):
            raise InputError(
                f"Canvas takes no grades in the column {table.header[column]!r}. "
                "Name the assignment's own column."
            )
        return next((cell for cell in above if grade_in(cell) is not None), "")

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int | Added]:
        names: Sequence[int | Added] = present(table, *_WHO[:3]) or [Added("Student")]
        return [*names, *present(table, *_WHO[3:]), needed(table, Added("Section")), column]
