"""Blackboard: the Grade Center's download, which is tab-separated text even when named .xls."""

import re
from collections.abc import Sequence

from xlbayes.classroom.platforms.platform import Platform, Rows, Sender
from xlbayes.tables.table import Table

_WHO = ["last name", "first name", "username", "student id", "last access", "availability"]
_ATTEMPT = r"(?:^|/)([^/]+?)_[^\W\d_]+_\d{4}(?:-\d\d){5}"  # the word "attempt" is translated
_FILE, _RECEIPT = re.compile(_ATTEMPT), re.compile(_ATTEMPT + r"\.txt$")
_GRADES = re.compile(r"\[[^\[\]\d]*(\d+(?:[.,]\d+){,2})[^\[\]]*\]\s*\|\d+$")
_THOUSANDS = re.compile(r"[.,](?=\d\d0\b)")  # its decimals never end in 0


class Blackboard(Platform):
    """Students are known by their usernames."""

    name = "Blackboard"
    id_headers = ("id", "username")
    ungraded = ("", "-", "needs grading", "needs marking", "in progress")

    def exported(self, table: Table, rows: Rows) -> bool:
        return table.has("username") and (
            table.has("last access") or any(map(_GRADES.search, table.header))
        )

    def account(self, table: Table, cells: Sequence[str]) -> str:
        return cells[table.find("username")]

    def is_student(self, table: Table, cells: Sequence[str]) -> bool:
        return not self.account(table, cells).endswith("_previewuser")

    def sender(self, path: str) -> Sender | None:
        """The assignment's title and the username may both hold underscores."""
        if not (file := _FILE.search(path)):
            return None
        words = file[1].split("_")
        accounts = tuple("_".join(words[at:]) for at in range(1, len(words)))
        return Sender(accounts, order=float(file[0].rpartition("_")[2].replace("-", "")))

    def is_receipt(self, path: str) -> bool:
        return bool(_RECEIPT.search(path))

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        stated = _GRADES.search(table.header[column])
        return _THOUSANDS.sub("", stated[1]) if stated else ""

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int]:
        return [table.find(name) for name in _WHO if table.has(name)]
