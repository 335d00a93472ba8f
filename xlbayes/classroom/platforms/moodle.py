"""Moodle: the offline grading worksheet, whose headers follow the site's language."""

import re
from collections.abc import Sequence

from xlbayes.classroom.platforms.platform import Platform, Rows, Sender, grade_in
from xlbayes.errors import InputError, fold
from xlbayes.tables.table import Table

_PARTICIPANT = re.compile(r"\D+?(\d+)")
_FOLDER = re.compile(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_")
_NEVER = "-"
_MODIFIED = re.compile(r"-|(?=.*\d{4}).{,80}\d[:.h] ?\d\d.{,20}")
_STATUS = re.compile(r"(stat|stan|stav|estad|estat|état|tila|durum|состояние|статус)\w*")


class Moodle(Platform):
    """Students are participants, numbered afresh for each assignment."""

    name = "Moodle"
    feedback_upload = '"Upload multiple feedback files in a zip", in the same assignment'
    has_folders = renumbers = skips_excess = True

    def exported(self, table: Table, rows: Rows) -> bool:
        return self.could_have_exported(table, rows) and (
            table.has("identifier") or bool(_modified(table, rows))
        )

    def could_have_exported(self, table: Table, rows: Rows) -> bool:
        return len(table.header) > 1 and all(_PARTICIPANT.fullmatch(cells[0]) for cells in rows)

    def id_column(self, table: Table, rows: Rows) -> int:
        return table.find("id") if table.has("id") else 0

    def name_columns(self, table: Table, rows: Rows) -> list[int]:
        """The second column, except in an anonymous worksheet, which has the status there."""
        if named := super().name_columns(table, rows):
            return named
        repeats = 2 * len({cells[1] for cells in rows}) <= len(rows)
        return [] if repeats or _STATUS.fullmatch(fold(table.header[1])) else [1]

    def account(self, table: Table, cells: Sequence[str]) -> str:
        """The participant's number, which is new in each assignment."""
        return _PARTICIPANT.sub(r"\1", cells[0])

    def sender(self, path: str) -> Sender | None:
        folder = _FOLDER.search(path)
        return Sender((folder[2],), folder[1]) if folder else None

    def is_receipt(self, path: str) -> bool:
        return "_assignsubmission_onlinetext" in path

    def folder(self, name: str, account: str) -> str:
        """Where a student's files go in a zip for Moodle, which splits this at underscores."""
        return f"{name.replace('_', ' ').strip() or 'Participant'}_{account}_assignsubmission_file"

    def feedback_path(self, handed_in: str, sender: Sender, name: str) -> str:
        """By the number that the work came with: the class list's may be another assignment's."""
        return f"{self.folder(sender.name, sender.accounts[0])}/{name}"

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        if table.has("scale"):
            raise InputError(
                f"{table.path} is graded on a scale of words, which points cannot fill. "
                "In Moodle, set the assignment's grade type to Point."
            )
        at = _maximum_column(table, rows, column)
        return "" if at is None else rows[0][at]

    def is_locked(self, table: Table, cells: Sequence[str]) -> bool:
        header = "grade can be changed"
        return table.has(header) and fold(cells[table.find(header)]) == "no"

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int]:
        maximum = _maximum_column(table, rows, column)
        kept = [0, *self.name_columns(table, rows), *_modified(table, rows)]
        return kept if maximum is None else [*kept, maximum]

    def upload_advice(self, table: Table, rows: Rows, graded: Rows) -> list[str]:
        """A hand-out stamps every grade, and Moodle skips a row that is older than its stamp."""
        if not any(cells[at] == _NEVER for at in _modified(table, rows) for cells in graded):
            return []
        return [
            f"Moodle would skip these grades: {table.path} was downloaded before the workbooks "
            "were handed out. Download the worksheet again and repeat this, or when you upload, "
            'tick "Allow updating records that have been modified more recently".'
        ]


def _modified(table: Table, rows: Rows) -> list[int]:
    """The columns that say when the submission and the grade last changed."""
    return [
        at
        for at, header in enumerate(table.header)
        if fold(header).startswith("last modified")
        or (at > 1 and all(_MODIFIED.fullmatch(cells[at]) for cells in rows))
    ]


def _maximum_column(table: Table, rows: Rows, column: int) -> int | None:
    """In any language it follows the grade, and is the same in every row."""
    at = table.find("maximum grade") if table.has("maximum grade") else column + 1
    values = {grade_in(cells[at]) for cells in rows} if at < len(table.header) else set()
    return at if len(values) == 1 and None not in values else None
