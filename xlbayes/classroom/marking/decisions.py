"""The teacher's decisions, read from a gradebook or any table, and stored as CSV."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from xlbayes import files
from xlbayes.errors import AmbiguityError, InputError, place
from xlbayes.tables import text
from xlbayes.tables.output import to_csv
from xlbayes.tables.source import TableSource, is_path
from xlbayes.tables.table import read_table, sheet_names

SHEET = "Decisions"
#: What stands in a question's place in a decision on a student's total, or on which file to mark.
TOTAL, FILE = "total", "which file"
_HEADER = ["id", "question", "points", "comment", "earlier", "entry code"]
_GUARD = re.compile(r"^'(?=\s*[=@+-])")  # that keeps text in a CSV file from being a formula


class Decision(NamedTuple):
    """Points, a comment or both, for one student's question."""

    id: str
    question: str
    points: float | None = None
    comment: str = ""
    earlier: str = ""  # what was decided before the entry changed
    code: str = ""  # of the entry that it was made on; "" for whatever is there
    where: str = ""  # for messages

    @property
    def is_empty(self) -> bool:
        return self.points is None and not self.comment and not self.earlier


def read(source: TableSource) -> list[Decision]:
    """The rows in which something is decided."""
    is_gradebook = is_path(source) and SHEET in sheet_names(Path(source), hidden=True)
    try:
        table = read_table(source, _HEADER, SHEET if is_gradebook else None)
    except AmbiguityError as error:
        raise InputError(f"{error.evidence} Name the one to use {SHEET}.") from None
    for needed in ("id", "question", "comment" if table.has("comment") else "points"):
        table.find(needed)
    columns = [table.find(name) if table.has(name) else None for name in _HEADER]
    if columns[2] is None and len(table.header) > 3:  # they may be under another header
        table.find("points")
    found = []
    for row, cells in table.rows():
        if table.separator:
            cells[:] = (_GUARD.sub("", cell) for cell in cells)
        student, question, typed, comment, earlier, code = (
            "" if at is None else cells[at] for at in columns
        )
        where = f"{table.path}, row {row}"
        with place(where):
            points = points_in(table.with_point(typed), "points")
        found.append(Decision(student, question, points, comment, earlier, code, where))
    return [each for each in found if not each.is_empty]


def points_in(typed: str, what: str) -> float | None:
    """The points that the teacher typed, if any."""
    if typed.endswith("%"):
        raise InputError(f"{what} is {typed}. Give points, not a percentage.")
    return text.number(typed, what) if typed else None


def store(path: Path, decisions: Iterable[Decision]) -> None:
    """Replace a CSV file of decisions."""
    rows = (["" if cell is None else cell for cell in each[:-1]] for each in decisions)
    files.write(path, to_csv([_HEADER, *rows]), force=True)
