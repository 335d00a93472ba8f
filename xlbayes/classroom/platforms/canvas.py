"""Canvas: the gradebook export."""

import re
from collections.abc import Sequence

from xlbayes.classroom.platforms.platform import Platform, Rows, Sender, grade_in
from xlbayes.errors import InputError, fold
from xlbayes.tables.table import Table

_STARTS = (["student", "id"], ["lastname", "firstname", "id"])
_FILE = re.compile(r"(?:^|/)([^/_]*)_(?:late_)?(\d+)_(\d+)_", re.I)
_TEST_STUDENT = {"student test", "test student"}
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")  # the test student's, in every language


class Canvas(Platform):
    """Students are known by the number in the ID column."""

    name = "Canvas"
    feedback_upload = '"Re-Upload Submissions", on the assignment page'

    def exported(self, table: Table, rows: Rows) -> bool:
        header = [fold(each) for each in table.header]
        return table.has("section") and any(header[: len(each)] == each for each in _STARTS)

    def account(self, table: Table, cells: Sequence[str]) -> str:
        return cells[table.find("id")]

    def is_student(self, table: Table, cells: Sequence[str]) -> bool:
        """Not the rows of points and posting policies, nor the test student."""
        ids = table.find("id")
        return (
            bool(cells[ids])
            and fold(" ".join(cells[:ids]).replace(",", " ")) not in _TEST_STUDENT
            and not any(map(_TEST_LOGIN.fullmatch, cells[: table.find("section")]))
        )

    def sender(self, path: str) -> Sender | None:
        file = _FILE.search(path)
        return Sender((file[2],), file[1], float(file[3])) if file else None

    def feedback_path(self, handed_in: str, sender: Sender, name: str) -> str:
        """Canvas gives it the submission's name, and as an .ods a workbook would not open."""
        return handed_in if handed_in.lower().endswith((".xlsx", ".zip")) else ""

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        ids = table.find("id")
        above = [cells[column] for cells in rows if not cells[ids]]
        if column <= table.find("section") or "(read only)" in map(fold, above):
            raise InputError(
                f"Canvas takes no grades in the column {table.header[column]!r}. "
                "Name the assignment's own column."
            )
        return next((cell for cell in above if grade_in(cell) is not None), "")

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int]:
        return list(range(table.find("section") + 1))
