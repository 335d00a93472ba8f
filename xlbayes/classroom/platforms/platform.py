"""What a learning platform must say about itself. The defaults are those of a plain table."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, TypeAlias

from xlbayes import numerals
from xlbayes.classroom.register import EMAIL
from xlbayes.errors import InputError, fold
from xlbayes.formula.sheet import shown
from xlbayes.generator.student import Identifier, Student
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
    ["given name", "family name"],
]
#: The header of a column of teams, in some languages.
_GROUP = re.compile(r"(team|gr[ou]+[ep]+[aeo]?|ryhmä|skupina|csoport|группа)([ _]name)?")


class Sender(NamedTuple):
    """Who handed a file in, as the platform's download names them: a student or a group."""

    platform: "Platform"
    person: Student
    place: str  # the file or folder whose name says so
    order: float | None = None  # higher for a file that was handed in later
    is_late: bool | None = None  # None where the platform's names never say
    time: datetime | None = None  # by the platform's clock


class Span(NamedTuple):
    """The least and the most that a length of time may be, where it was cut short."""

    least: timedelta = timedelta()
    most: timedelta = timedelta()


class ListedStatus(NamedTuple):
    """What a platform's list says of a student's submission."""

    is_draft: bool = False
    notes: tuple[str, ...] = ()  # such as how late it was
    status: str = ""  # in the list's own words
    late: Span | None = None  # None where those words cannot be read
    time: datetime | None = None  # by the clock of whoever downloaded the list
    has_extension: bool = False
    is_awaited: bool = False  # Nothing was handed in, but an extension has not yet run out.


class Added(NamedTuple):
    """A column that an upload needs, and that was cut from the export."""

    header: str
    cell: str = ""


class Platform:
    """Its class list, the names of its downloaded files, and its grade upload."""

    name = ""
    #: Headers that may hold the students' ids, the best first.
    id_headers: Sequence[str] = ("id", "identifier", "student id", "student number", "id number")
    #: Whether a download has a folder for each student.
    has_folders = False
    #: The kind of identifier that its downloads give, and the header under which its lists have it.
    account = account_header = ""
    #: Whether it ignores a grade above the maximum.
    skips_excess = False
    #: Whether an empty cell in an upload erases a grade.
    erases = False
    #: Where a teacher uploads a zip of feedback; "" if it takes none.
    feedback_upload = ""
    #: What stands in a grade's cell before there is a grade.
    ungraded: Sequence[str] = ("", "-")
    #: The most that is cut from the time in a download's names.
    cut_from_times = timedelta()
    #: How to learn who was late, where a download does not tell.
    lateness_advice = ""

    def exported(self, table: Table, rows: Rows) -> bool:
        """Whether the table is this platform's class list or gradebook."""
        return True

    def own_rows(self, table: Table, rows: Rows) -> Rows:
        """Without those that someone added to the export, such as a note."""
        is_full = [sum(map(bool, cells)) > 1 for cells in rows]
        if not self.name or 2 * sum(is_full) <= len(rows):
            return rows
        # A note is a row with one cell, which unlike an id has several words.
        return [r for r, full in zip(rows, is_full, strict=True) if full or " " not in "".join(r)]

    def id_column(self, table: Table, rows: Rows) -> int | None:
        """The first of the `id_headers` that is filled in for every student."""
        columns = present(table, *self.id_headers)
        filled = (at for at in columns if all(self.student_id(cells[at]) for cells in rows))
        return next(filled, columns[0] if columns else None)

    def name_columns(self, table: Table, rows: Rows) -> list[int]:
        return next(([*map(table.find, each)] for each in _NAMES if all(map(table.has, each))), [])

    def group_column(self, table: Table) -> int | None:
        return next((at for at, h in enumerate(table.header) if _GROUP.fullmatch(fold(h))), None)

    def student_id(self, cell: str) -> str:
        return cell

    def identifier(self, header: str, cell: str) -> Identifier:
        """What a cell under this header says of who a student is."""
        kind, value = fold(header).replace(":", ""), fold(self.student_id(cell))
        if self.account and kind == self.account_header:
            return Identifier(self.account, value)
        return Identifier(EMAIL if "mail" in kind else kind, value)

    def identifiers(
        self, table: Table, cells: Sequence[str], columns: Sequence[int]
    ) -> list[Identifier]:
        """Those in these columns of a row."""
        return [self.identifier(table.header[at], cells[at]) for at in columns]

    def statuses(self, table: Table, rows: Rows) -> list[ListedStatus | None]:
        """For each row; None where it tells of no submission, and of none to come."""
        return [None] * len(rows)

    def is_student(self, table: Table, cells: Sequence[str]) -> bool:
        return True

    def senders(self, place: str) -> list[Sender]:
        """Whom the name of a file or folder may mean, if it is named as in a download."""
        return []

    def _sender(self, place: str, account: str, name: str, order: float | None = None) -> Sender:
        return Sender(
            self, Student("", name, (Identifier(self.account, fold(account)),)), place, order
        )

    def is_receipt(self, path: str) -> bool:
        """Whether the platform, and no student, put this file in the download."""
        return False

    def feedback_path(self, sender: Sender, name: str) -> str:
        """Where the feedback file `name` goes in a zip for the platform; "" if nowhere."""
        return ""

    def maximum(self, table: Table, rows: Rows, column: int) -> str:
        """The highest grade of a column, as it is written; "" if there is none."""
        return ""

    def is_locked(self, table: Table, cells: Sequence[str]) -> bool:
        return False

    def upload_columns(self, table: Table, rows: Rows, column: int) -> Sequence[int | Added]:
        """The columns to send back. None is sent that would differ from the export's."""
        return [
            at
            for at in range(len(table.header))
            if at == column or not any(_would_change(cells[at]) for cells in rows)
        ]

    def written(self, grade: float, decimal_mark: str) -> str:
        """A grade as its importer takes it. The mark is the one that the export uses."""
        return shown(grade).replace(".", decimal_mark)

    def upload_advice(self, table: Table, column: int) -> list[str]:
        """What to know before uploading."""
        return []


def present(table: Table, *headers: str) -> list[int]:
    """The positions of those of the columns that the table has."""
    return [table.find(header) for header in headers if table.has(header)]


def needed(table: Table, column: Added) -> int | Added:
    """The position of a column, or the column to add."""
    return table.find(column.header) if table.has(column.header) else column


def _would_change(cell: str) -> bool:
    """Whether writing it adds the apostrophe that keeps text from being a formula."""
    return to_csv([[cell]], encoding="utf-8").count(b"'") > cell.count("'")


def grade_in(cell: str) -> float | None:
    """The number in a gradebook's cell, if it holds one. Its last mark is the decimal one."""
    try:
        return numerals.number(numerals.with_point(re.sub(r"[.,](?=.*[.,])", "", cell)), "")
    except InputError:
        return None
