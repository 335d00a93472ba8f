"""Blackboard: the Grade Center's download, which is tab-separated text even when named .xls."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from xlbayes.classroom.platforms.platform import Platform, Rows, Sender, present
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
    account = account_header = "username"
    ungraded = ("", "-", "needs grading", "needs marking", "in progress")

    def exported(self, table: Table, rows: Rows) -> bool:
        return table.has("username") and (
            table.has("last access") or any(map(_GRADES.search, table.header))
        )

    def is_student(self, table: Table, cells: Sequence[str]) -> bool:
        return not cells[table.find("username")].endswith("_previewuser")

    def senders(self, place: str) -> list[Sender]:
        """The assignment's title, and the username or group after it, may both hold underscores."""
        if not (file := _FILE.match(place)):
            return []
        words, stamp, time = file[1].split("_"), file[0].rpartition("_")[2], None
        with suppress(ValueError):
            time = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        order = float(stamp.replace("-", ""))
        senders = (
            self._sender(place, "_".join(words[at:]), "", order) for at in range(1, len(words))
        )
        return [each._replace(time=time) for each in senders]

    def is_receipt(self, path: str) -> bool:
        return bool(_RECEIPT.search(path))

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        stated = _GRADES.search(table.header[column])
        return _THOUSANDS.sub("", stated[1]) if stated else ""

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int]:
        return [*present(table, *_WHO), column]
