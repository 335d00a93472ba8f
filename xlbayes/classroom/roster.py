"""A class list or a table of scenarios, including Moodle's and Canvas's exports as they come."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from xlbayes.classroom.paper import Student
from xlbayes.errors import InputError, fold
from xlbayes.tables.table import Table, read_table

MAX_ROWS = 100_000

_IDS = ["id", "identifier"]
_NAMES = [
    ["name"],
    ["full name"],
    ["student"],
    ["student name"],
    ["first name", "last name"],
    ["first name", "surname"],
]
_PARTICIPANT = re.compile(r"\D+?(\d+)")  # "Participant 123", in any language
_TEST_STUDENT = {"student, test", "test student"}


@dataclass(frozen=True)
class Entry:
    row: int
    student: Student
    settings: dict[str, str]


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    id_column: str
    notes: list[str]


def read_roster(
    path: Path, settable: Collection[str], id_column: str | None, sheet: str | None, moodle: bool
) -> Roster:
    table = read_table(path, [*([id_column] if id_column else _IDS), "name", *settable], sheet)
    rows = table.rows()
    if len(rows) > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    first_column = [cells[0] for _, cells in rows]
    # Moodle's headers follow the site's language, but it always begins: identifier, full name.
    is_moodle = (
        len(table.header) > 1
        and all(map(_PARTICIPANT.fullmatch, first_column))
        and (moodle or table.has("identifier"))
    )
    if moodle and not is_moodle:
        raise InputError(f"{path} is not Moodle's offline grading worksheet, which --moodle needs.")
    ids = _id_column(table, id_column, is_moodle)
    names = next(
        ([table.find(n) for n in each] for each in _NAMES if all(map(table.has, each))),
        [1] * is_moodle,
    )
    columns = _setting_columns(table, settable, [ids, *names])
    is_canvas = [fold(each) for each in table.header[:2]] == ["student", "id"] and table.has(
        "section"
    )

    entries: dict[str, Entry] = {}
    notes = [f"Columns that set values: {', '.join(columns)}."] if columns else []
    for row, cells in rows:
        if is_canvas and (not cells[1] or fold(cells[0]) in _TEST_STUDENT):
            notes.append(f"Skipped row {row}, which is not a student: {next(filter(None, cells))}")
            continue
        if not cells[ids]:
            raise InputError(
                f"{path}, row {row} has no {table.header[ids]}. Fill it in, or delete the row."
            )
        if fold(cells[ids]) in ("total", "sum", "mean", "average"):
            raise InputError(f"{path}, row {row} is a {cells[ids]}, not a student. Delete the row.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", cells[ids]):
            raise InputError(
                f"{path}, row {row}: a spreadsheet has rounded the id to {cells[ids]}. "
                "Export the list again, and do not save it from the spreadsheet."
            )
        if twin := entries.get(fold(cells[ids])):
            raise InputError(
                f"{path}, rows {twin.row} and {row} have the same id, {cells[ids]!r}. Change one."
            )
        participant = _PARTICIPANT.fullmatch(cells[0]) if is_moodle else None
        student = Student(
            cells[ids],
            " ".join(cells[i] for i in names).strip(),
            participant[1] if participant else "",
        )
        entries[fold(student.id)] = Entry(
            row,
            student,
            {name: table.with_point(cells[i]) for name, i in columns.items() if cells[i]},
        )
    if not entries:
        raise InputError(f"{path} has no rows under its header.")
    return Roster(list(entries.values()), table.header[ids], notes)


def _id_column(table: Table, chosen: str | None, is_moodle: bool) -> int:
    if name := chosen or next(filter(table.has, _IDS), None):
        return table.find(name)
    if is_moodle:
        return 0
    columns = ", ".join(filter(None, table.header))
    raise InputError(f"{table.path} has no column called id. Name one with --id, from: {columns}.")


def _setting_columns(table: Table, settable: Collection[str], used: list[int]) -> dict[str, int]:
    """A column that nearly names an input is refused, since its values would be lost unseen."""
    columns = {name: table.find(name) for name in settable if table.has(name)}
    spellings = {fold(name): name for name in settable}
    for index, header in enumerate(table.header):
        spelled = fold(header).replace(" ", "_")
        near = get_close_matches(spelled, spellings, 1, 0.85)
        if near and index not in (*used, *columns.values()):
            raise InputError(
                f"{table.path} has a column {header!r}. Did you mean {spellings[near[0]]!r}? "
                "Correct it, or give it a clearly different name."
            )
    return columns
