"""A class list or a platform's export, and whom each of its rows describes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from xlbayes.classroom import platforms
from xlbayes.classroom.platforms.platform import Platform
from xlbayes.classroom.register import Register
from xlbayes.errors import InputError, fold
from xlbayes.generator.student import Identifier, Student
from xlbayes.tables.table import Table, TableSource, read_table

MAX_ROWS = 100_000
_ID_HEADER = re.compile(
    r"(.* )?(id|id number|e-?mail( address)?|user ?name|login|orgdefinedid)|student (number|no\.?)"
)
_ID_VALUE = re.compile(r"[^@\s]+@[^@\s]+|#?[a-z]*\d{5,}[a-z]*", re.I)
_SUMMARY = re.compile(r"(total|sum|mean|average|count)(\s*[:=(\d].*)?|\d+ (students|rows)")


class ListRow(NamedTuple):
    """One row of a list."""

    number: int
    cells: list[str]


class ClassList:
    """A table with a row for each student, which may come from a platform."""

    def __init__(self, table: Table, platform: Platform | None = None) -> None:
        self.table = table
        every = [ListRow(*each) for each in table.rows()]
        if len(every) > MAX_ROWS:
            raise InputError(
                f"{table.path} has more than the limit of {MAX_ROWS:,} rows. Split it."
            )
        body = [row for row in every if not _is_summary(row.cells)]
        cells = [row.cells for row in body]
        self.platform = platform or platforms.exporter(table, cells)
        #: The cells of the rows that are no header, summary or note, for the platform to look at.
        self.cells = self.platform.own_rows(table, cells)
        own = set(map(tuple, self.cells))
        #: The students' rows, and the others.
        self.rows = [
            row
            for row in body
            if tuple(row.cells) in own and self.platform.is_student(table, row.cells)
        ]
        numbers = {row.number for row in self.rows}
        self.skipped = [row for row in every if row.number not in numbers]
        self.names = self.platform.name_columns(table, self.cells)
        self.ids = self.platform.id_column(table, [row.cells for row in self.rows])
        self.groups = self.platform.group_column(table)

    @classmethod
    def read(cls, source: TableSource, encoding: str | None = None) -> "ClassList":
        """From a file."""
        return cls(read_table(source, platforms.HEADERS, None, encoding))

    def identifying(self, register: Register, but: Collection[int] = ()) -> list[int]:
        """The columns that identify students: by their headers, or by what they hold."""
        return [
            at
            for at, header in enumerate(self.table.header)
            if at not in (*but, *self.names, self.groups)
            and (
                at == self.ids
                or _ID_HEADER.fullmatch(fold(header))
                or self._holds_ids(at, register)
            )
        ]

    def people(self, columns: Sequence[int]) -> list[Student]:
        """What each row says. A value that several rows share identifies nobody."""
        table, platform = self.table, self.platform
        found = [platform.identifiers(table, cells, columns) for _, cells in self.rows]
        counts = Counter[Identifier](each for own in found for each in set(own))
        return [
            Student(
                "" if self.ids is None else platform.student_id(cells[self.ids]),
                " ".join(cells[at] for at in self.names).strip(),
                tuple(each for each in own if each.value.strip("-") and counts[each] == 1),
                "" if self.groups is None else cells[self.groups],
            )
            for (_, cells), own in zip(self.rows, found, strict=True)
        ]

    def rows_of(self, register: Register) -> dict[int, tuple[int, Student]]:
        """For each student of a class who surely has a row: its position, and what it says."""
        people = self.people(self.identifying(register))
        found = (match.student for match in register.identify(people))
        return {at: (row, people[row]) for row, at in enumerate(found) if at is not None}

    def _holds_ids(self, column: int, register: Register) -> bool:
        """Either they look like ids, or they are those of half the class, each once."""
        values = [cells[column] for _, cells in self.rows if cells[column]]
        if not values or len(set(values)) < len(values):
            return False
        known = sum(register.with_id(value) is not None for value in values)
        is_known = known > 0 and 2 * known >= min(len(register.students), len(self.rows))
        return is_known or all(map(_ID_VALUE.fullmatch, values))


def _is_summary(cells: list[str]) -> bool:
    """Whether a row sums the list up."""
    first, *others = filter(None, cells)
    return bool(_SUMMARY.fullmatch(fold(first))) and not any(c.isalpha() for c in "".join(others))
