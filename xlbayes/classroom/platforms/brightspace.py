"""Brightspace: the grades export, whose ids begin with #."""

import re
from datetime import timedelta

from xlbayes.classroom.platforms.dates import in_english
from xlbayes.classroom.platforms.platform import Added, Platform, Rows, Sender, needed, present
from xlbayes.tables.table import Table

_END = Added("End-of-Line Indicator", "#")
_FOLDER = re.compile(r"(?:^|/)(\d+)-\d+ - ([^/]+?) ?- [^/]*\d{4}")
_MAXIMUM = re.compile(r"MaxPoints:\s*(\d+(?:[.,]\d+)?)", re.I)


class Brightspace(Platform):
    """A download shows only each student's name."""

    name = "Brightspace"
    feedback_upload = '"Add Feedback Files", above the submissions'
    id_headers = ("orgdefinedid", "username")
    account = "brightspace folder"  # a number that no export shows
    has_folders = True
    cut_from_times = timedelta(seconds=59)

    def exported(self, table: Table, rows: Rows) -> bool:
        has_grades = any(map(_MAXIMUM.search, table.header))
        return has_grades or table.has(_END.header) or table.has("orgdefinedid")

    def student_id(self, cell: str) -> str:
        return cell.removeprefix("#")

    def senders(self, place: str) -> list[Sender]:
        if not (folder := _FOLDER.match(place)):
            return []
        time = in_english(place)
        order = float(f"{time:%Y%m%d%H%M}") if time else None
        return [self._sender(place, f"user {folder[1]}", folder[2], order)._replace(time=time)]

    def is_receipt(self, path: str) -> bool:
        return path.rpartition("/")[2].lower() == "index.html" and not _FOLDER.search(path)

    def feedback_path(self, sender: Sender, name: str) -> str:
        return f"{sender.place}/{name.replace('#', '_')}"

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        stated = _MAXIMUM.search(table.header[column])
        return stated[1] if stated else ""

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int | Added]:
        return [*present(table, *self.id_headers), column, needed(table, _END)]
