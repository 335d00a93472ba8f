"""A class list or a table of scenarios, including the platforms' exports as they come."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from xlbayes.classroom import platforms
from xlbayes.classroom.platforms import MOODLE
from xlbayes.errors import InputError, fold, listing, option
from xlbayes.generator.variants import Request, Student
from xlbayes.tables.table import Table, TableSource, read_table

MAX_ROWS = 100_000


@dataclass(frozen=True)
class Roster:
    """The workbooks that a table asks for."""

    source: str
    requests: list[Request]
    id_column: str
    platform: str
    notes: list[str]


def read_roster(
    source: TableSource,
    settable: Collection[str],
    id_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    moodle: bool = False,
) -> Roster:
    """`settable` names the inputs and variables that a column may set."""
    headers = [id_column] if id_column else platforms.ID_HEADERS
    table = read_table(source, [*headers, "name", *settable], sheet, encoding)
    path, numbered = table.path, table.rows()
    if len(numbered) > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    rows = [cells for _, cells in numbered]
    if moodle and not MOODLE.could_have_exported(table, rows):
        raise InputError(
            f"{path} is not Moodle's offline grading worksheet, which {option('moodle')} needs."
        )
    platform = MOODLE if moodle else platforms.exporter(table, rows)
    ids = table.find(id_column) if id_column else platform.id_column(table, rows)
    if ids is None:
        raise InputError(
            f"{path} has no column called id. Name one with {option('id')}, "
            f"from: {listing(filter(None, table.header))}."
        )
    names = platform.name_columns(table, rows)
    columns = _setting_columns(table, settable, [ids, *names])

    requests, row_of = [], dict[str, int]()
    notes = list(table.notes)
    if columns:
        notes.append(f"Columns that set values: {', '.join(columns)}.")
    for row, cells in numbered:
        if not platform.is_student(table, cells):
            notes.append(f"Skipped row {row}, which is not a student: {next(filter(None, cells))}")
            continue
        student = Student(
            platform.student_id(cells[ids]),
            " ".join(cells[at] for at in names).strip(),
            platform.account(table, cells),
        )
        _check_id(f"{path}, row {row}", student.id, table.header[ids])
        if twin := row_of.get(fold(student.id)):
            raise InputError(
                f"{path}, rows {twin} and {row} have the same id, {student.id!r}. Change one."
            )
        settings = {name: table.with_point(cells[at]) for name, at in columns.items() if cells[at]}
        requests.append(Request(student, settings, f"{path}, row {row} ({student.id})"))
        row_of[fold(student.id)] = row
    if not requests:
        raise InputError(f"{path} has no rows under its header.")
    return Roster(str(path), requests, table.header[ids], platform.name, notes)


def _check_id(where: str, student: str, header: str) -> None:
    if not student:
        raise InputError(f"{where} has no {header}. Fill it in, or delete the row.")
    if fold(student) in ("total", "sum", "mean", "average"):
        raise InputError(f"{where} is a {student}, not a student. Delete the row.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student):
        raise InputError(
            f"{where}: a spreadsheet has rounded the id to {student}. "
            "Export the list again, and do not save it from the spreadsheet."
        )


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
