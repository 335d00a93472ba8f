"""Brightspace: the grades export, whose ids begin with #."""

import re

from xlbayes.classroom.platforms.platform import Added, Platform, Rows, Sender, needed, present
from xlbayes.tables.table import Table

_END = Added("End-of-Line Indicator", "#")
_FOLDER = re.compile(r"(?:^|/)(\d+)-\d+ - ([^/]+?) ?- [^/]*\d{4}")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    rf"- (?:(\d\d?) )?({'|'.join(_MONTHS)})[a-z]*\.?(?: (\d\d?))?,? (\d{{4}}) "
    r"(\d\d?)[:_.]?(\d\d)\b ?([ap]m)?"
)
_MAXIMUM = re.compile(r"MaxPoints:\s*(\d+(?:[.,]\d+)?)", re.I)


class Brightspace(Platform):
    """A download shows only each student's name."""

    name = "Brightspace"
    feedback_upload = '"Add Feedback Files", above the submissions'
    id_headers = ("orgdefinedid", "username")
    account = "brightspace folder"  # a number that no export shows
    has_folders = True

    def exported(self, table: Table, rows: Rows) -> bool:
        has_grades = any(map(_MAXIMUM.search, table.header))
        return has_grades or table.has(_END.header) or table.has("orgdefinedid")

    def student_id(self, cell: str) -> str:
        return cell.removeprefix("#")

    def senders(self, place: str) -> list[Sender]:
        folder = _FOLDER.match(place)
        return (
            [self._sender(place, f"user {folder[1]}", folder[2], _order(place))] if folder else []
        )

    def is_receipt(self, path: str) -> bool:
        return path.rpartition("/")[2].lower() == "index.html" and not _FOLDER.search(path)

    def feedback_path(self, sender: Sender, name: str) -> str:
        return f"{sender.place}/{name.replace('#', '_')}"

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        stated = _MAXIMUM.search(table.header[column])
        return stated[1] if stated else ""

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int | Added]:
        return [*present(table, *self.id_headers), column, needed(table, _END)]


def _order(folder: str) -> float | None:
    """From a date in English, such as Oct 5, 2026 900 AM."""
    if not (date := _DATE.search(" ".join(folder.lower().split()))):
        return None
    before, month, after, year, hour, minute, half = date.groups()
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
    return float(f"{year}{_MONTHS.index(month):02}{int(before or after or 0):02}{hours:02}{minute}")
