"""Brightspace: the grades export, whose ids begin with #."""

import re

from xlbayes.classroom.platforms.platform import Platform, Rows, Sender
from xlbayes.tables.table import Table

_END = "end-of-line indicator"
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
    has_folders = True

    def exported(self, table: Table, rows: Rows) -> bool:
        return table.has(_END) or table.has("orgdefinedid")

    def id_column(self, table: Table, rows: Rows) -> int | None:
        """The first that every student has."""
        present = [table.find(name) for name in self.id_headers if table.has(name)]
        filled = (at for at in present if all(self.student_id(cells[at]) for cells in rows))
        return next(filled, present[0] if present else None)

    def student_id(self, cell: str) -> str:
        return cell.removeprefix("#")

    def sender(self, path: str) -> Sender | None:
        """The number is one that no export shows, so the name is what finds the student."""
        folder = _FOLDER.search(path)
        return Sender((f"user {folder[1]}",), folder[2], _order(path)) if folder else None

    def is_receipt(self, path: str) -> bool:
        return path.rpartition("/")[2].lower() == "index.html" and not self.sender(path)

    def feedback_path(self, handed_in: str, sender: Sender, name: str) -> str:
        return f"{handed_in}/{name.replace('#', '_')}"

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        stated = _MAXIMUM.search(table.header[column])
        return stated[1] if stated else ""

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int]:
        return [table.find(name) for name in (*self.id_headers, _END) if table.has(name)]


def _order(folder: str) -> float | None:
    """From a date in English, such as Oct 5, 2026 900 AM."""
    if not (date := _DATE.search(" ".join(folder.lower().split()))):
        return None
    before, month, after, year, hour, minute, half = date.groups()
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
    return float(f"{year}{_MONTHS.index(month):02}{int(before or after or 0):02}{hours:02}{minute}")
