"""Moodle: the offline grading worksheet and the gradebook's export, in the site's language."""

import re
from collections.abc import Sequence
from datetime import timedelta
from statistics import mode

from xlbayes.classroom.platforms.dates import in_english
from xlbayes.classroom.platforms.platform import (
    Added,
    ListedStatus,
    Platform,
    Rows,
    Sender,
    Span,
    grade_in,
    present,
)
from xlbayes.classroom.register import PARTICIPANT
from xlbayes.errors import InputError, fold
from xlbayes.generator.student import Identifier
from xlbayes.tables.table import Table

_PARTICIPANT = re.compile(r"\D+?(\d+)")
_FOLDER = re.compile(r"(.*?)_(\d+)_assignsubmission_")
_MODIFIED = re.compile(r"-|(?=.*\d{4}).{,80}\d[:.h] ?\d\d.{,20}")
_STATUS = re.compile(r"(stat|stan|stav|estad|estat|état|tila|durum|состояние|статус)\w*")
_DOWNLOADED = re.compile(r"1\d{9}")  # seconds since 1970
_LATE = re.compile(r"(\d{1,3}) (day|hour|min|sec)s?(?: (\d\d?) (hour|min|sec)s?)? late")
_SECONDS = {"day": 86_400, "hour": 3600, "min": 60, "sec": 1}
_YEAR = re.compile(r"\d{4}")
#: Newer versions skip a grade of 0. Moodle keeps five decimals, so it stores this as 0.
_ZERO = "0.000001"


class Moodle(Platform):
    """Students are participants, numbered afresh for each assignment."""

    name = "Moodle"
    feedback_upload = '"Upload multiple feedback files in a zip", in the same assignment'
    account = PARTICIPANT
    has_folders = skips_excess = True
    lateness_advice = ", so add a fresh grading worksheet to the files"

    def exported(self, table: Table, rows: Rows) -> bool:
        return self.could_have_exported(table, rows) and (
            table.has("identifier") or bool(_time_columns(table, self.own_rows(table, rows)))
        )

    def could_have_exported(self, table: Table, rows: Rows) -> bool:
        at, own = _participant_column(table), self.own_rows(table, rows)
        return len(table.header) > 1 and all(_PARTICIPANT.fullmatch(cells[at]) for cells in own)

    def own_rows(self, table: Table, rows: Rows) -> Rows:
        """Those with the usual word for a participant, if only they have the times of a worksheet.

        Other lists have ids such as s1 too, and must lose no student whose id looks different.
        """
        found = (_PARTICIPANT.fullmatch(cells[_participant_column(table)]) for cells in rows)
        words = [each[0].removesuffix(each[1]) if each else "" for each in found]
        usual = mode(filter(None, words)) if any(words) else ""
        own = [cells for cells, word in zip(rows, words, strict=True) if word == usual]
        is_worksheet = table.has("last modified (grade)") or (
            _status_column(table) is not None
            and len(_time_columns(table, own)) > len(_time_columns(table, rows))
        )
        return own if usual and is_worksheet else rows

    def id_column(self, table: Table, rows: Rows) -> int:
        return table.find("id") if table.has("id") else _participant_column(table)

    def name_columns(self, table: Table, rows: Rows) -> list[int]:
        """The second column, except in an anonymous worksheet, which has the status there."""
        if named := super().name_columns(table, rows):
            return named
        repeats = 2 * len({cells[1] for cells in rows}) <= len(rows)
        return [] if repeats or table.has("identifier") or _status_column(table) == 1 else [1]

    def identifiers(
        self, table: Table, cells: Sequence[str], columns: Sequence[int]
    ) -> list[Identifier]:
        at = _participant_column(table)
        others = super().identifiers(table, cells, [each for each in columns if each != at])
        return [*others, Identifier(PARTICIPANT, _PARTICIPANT.sub(r"\1", cells[at]))]

    def statuses(self, table: Table, rows: Rows) -> list[ListedStatus | None]:
        """A status reads "Draft (not submitted)" or "Submitted for grading - 3 hours late".

        In other languages too, only a draft has brackets, and only the times have digits.
        """
        if (at := _status_column(table)) is None:
            return super().statuses(table, rows)
        submitted = _time_columns(table, rows)[:-1]
        return [_listed_status(cells[at], [cells[when] for when in submitted]) for cells in rows]

    def senders(self, place: str) -> list[Sender]:
        folder = _FOLDER.match(place)
        return [self._sender(place, folder[2], folder[1])] if folder else []

    def is_receipt(self, path: str) -> bool:
        return "_assignsubmission_onlinetext" in path

    def folder(self, name: str, account: str) -> str:
        """Where a student's files go in a zip for Moodle, which splits this at underscores."""
        return f"{name.replace('_', ' ').strip() or 'Participant'}_{account}_assignsubmission_file"

    def feedback_path(self, sender: Sender, name: str) -> str:
        """By the number that the work came with: the class list's may be another assignment's."""
        return f"{self.folder(sender.person.name, sender.person.newest(PARTICIPANT))}/{name}"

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

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int | Added]:
        maximum, modified = _maximum_column(table, rows, column), _time_columns(table, rows)
        kept = {_participant_column(table), *self.name_columns(table, rows), column, *modified}
        needed = [] if modified else [Added("Last modified (grade)", "-")]
        return [*sorted(kept if maximum is None else kept | {maximum}), *needed]

    def written(self, grade: float, decimal_mark: str) -> str:
        """Every language reads a point, and English reads 33,5 as 33."""
        return super().written(grade, ".") if grade else _ZERO

    def upload_advice(self, table: Table, column: int) -> list[str]:
        return [
            'When you upload it, tick "Allow updating records that have been modified more '
            'recently in Moodle than in the spreadsheet". Otherwise Moodle may skip these grades.'
        ]


class MoodleGradebook(Platform):
    """The export of a course's gradebook, which states no maximum and no participant's number."""

    name = "Moodle's gradebook"
    id_headers = ("email address", "id number", "username")
    erases = True

    def exported(self, table: Table, rows: Rows) -> bool:
        """Its last column is the time of the download."""
        times = [cells[-1] for cells in rows if _DOWNLOADED.fullmatch(cells[-1])]
        is_stamped = 2 * len(times) > max(len(rows), 2) and len(set(times)) == 1
        return is_stamped or any(header.endswith(" (Real)") for header in table.header)

    def id_column(self, table: Table, rows: Rows) -> int | None:
        emails = (at for at, header in enumerate(table.header) if "mail" in fold(header))
        return next(emails, super().id_column(table, rows))

    def name_columns(self, table: Table, rows: Rows) -> list[int]:
        return super().name_columns(table, rows) or [0, 1]

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        header = table.header[column]
        if header.endswith(("(Percentage)", "(Letter)", "(Feedback)")) or "Course total" in header:
            raise InputError(f"Moodle takes no points in {header!r}. Name the grade item's column.")
        return ""

    def upload_columns(self, table: Table, rows: Rows, column: int) -> list[int]:
        ids = self.id_column(table, rows)
        who = self.name_columns(table, rows) + present(table, *self.id_headers)
        return [*sorted({*who, *([] if ids is None else [ids])}), column]

    def written(self, grade: float, decimal_mark: str) -> str:
        return super().written(grade, ".")

    def upload_advice(self, table: Table, column: int) -> list[str]:
        advice = "Import it under Grades, matching users by email address."
        if table.header[column].startswith("Assignment:"):
            advice += (
                " That overrides the assignment's own grades, which its worksheet can then no "
                "longer change. To avoid that, fill in the assignment's worksheet instead."
            )
        return [advice]


def _listed_status(status: str, submitted: list[str]) -> ListedStatus | None:
    """`submitted` has the time of the submission, if the worksheet still has that column."""
    first, *rest = status.split(" - ")
    notes = tuple(part for part in rest if re.search(r"\d|late$", part))
    lengths = [part for part in notes if not _YEAR.search(part)]  # An extension has a date.
    has_extension = len(lengths) < len(notes)
    if "-" in submitted or fold(first) == "no submission":
        return ListedStatus(is_awaited=True) if has_extension and not lengths else None
    is_english = fold(first) in ("submitted for grading", "draft (not submitted)")
    is_clear = is_english or (submitted and first and not any(map(str.isdigit, first)))
    late = _late(" - ".join(lengths)) if is_clear else None
    time = in_english(submitted[0]) if submitted else None
    return ListedStatus("(" in first, notes, status, late, time, has_extension)


def _late(words: str) -> Span | None:
    """Moodle keeps a length's largest unit and the next, so "3 days" may be 59 minutes more."""
    if not words:
        return Span()
    if not (found := _LATE.fullmatch(fold(words))):
        return None
    large, unit, small, small_unit = found.groups()
    least = int(large) * _SECONDS[unit] + int(small or 0) * _SECONDS.get(small_unit, 0)
    step = max((each for each in _SECONDS.values() if each < _SECONDS[unit]), default=1)
    return Span(timedelta(seconds=least), timedelta(seconds=least + step - 1))


def _participant_column(table: Table) -> int:
    return table.find("identifier") if table.has("identifier") else 0


def _status_column(table: Table) -> int | None:
    return next((at for at, h in enumerate(table.header) if _STATUS.fullmatch(fold(h))), None)


def _time_columns(table: Table, rows: Rows) -> list[int]:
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
