"""A class list or a table of scenarios, including the platforms' exports as they come."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from xlbayes.classroom import platforms
from xlbayes.classroom.lists import ClassList
from xlbayes.classroom.platforms import MOODLE
from xlbayes.classroom.register import Register
from xlbayes.errors import InputError, fold, listing, option
from xlbayes.generator.variants import VariantRequest
from xlbayes.tables.table import Table, TableSource, read_table


@dataclass(frozen=True)
class Roster:
    """The workbooks that a table asks for."""

    source: str
    requests: list[VariantRequest]
    id_headers: list[str]  # of the columns that identify students, with that of the ids first
    platform: str
    notes: list[str]


def read_roster(
    source: TableSource,
    settable: Collection[str],
    id_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    moodle: bool = False,
    register: Register | None = None,
) -> Roster:
    """`settable` names the inputs and variables that a column may set.

    `register` has the students of an earlier run, whose ids may stand under any header.
    """
    headers = [id_column, "name"] if id_column else platforms.HEADERS
    table = read_table(source, [*headers, *settable], sheet, encoding)
    path, listed = table.path, ClassList(table, MOODLE if moodle else None)
    if moodle:
        _check_worksheet(listed)
    ids = listed.ids = table.find(id_column) if id_column else listed.ids
    if ids is None:
        raise InputError(
            f"{path} has no column called id. Name one with {option('id')}, "
            f"from: {listing(filter(None, table.header))}."
        )
    columns = _setting_columns(table, settable, [ids, *listed.names])
    identifying = listed.identifying(register or Register([]), but=columns.values())
    identifying = [ids, *(at for at in identifying if at != ids)]

    requests, row_of = [], dict[str, int]()
    notes = list(table.notes)
    if columns:
        notes.append(f"Columns that set values: {', '.join(columns)}.")
    for row, cells in listed.skipped:
        notes.append(f"Skipped row {row}, which is not a student: {next(filter(None, cells))}")
    for (row, cells), student in zip(listed.rows, listed.people(identifying), strict=True):
        _check_id(f"{path}, row {row}", student.id, table.header[ids])
        if twin := row_of.get(fold(student.id)):
            raise InputError(
                f"{path}, rows {twin} and {row} have the same id, {student.id!r}. Change one."
            )
        settings = {name: table.with_point(cells[at]) for name, at in columns.items() if cells[at]}
        requests.append(VariantRequest(student, settings, f"{path}, row {row} ({student.id})"))
        row_of[fold(student.id)] = row
    if not requests:
        raise InputError(f"{path} has no rows under its header.")
    id_headers = [table.header[at] for at in identifying]
    return Roster(str(path), requests, id_headers, listed.platform.name, notes)


def _check_worksheet(listed: ClassList) -> None:
    path = listed.table.path
    if not MOODLE.could_have_exported(listed.table, listed.cells):
        raise InputError(
            f"{path} is not Moodle's offline grading worksheet, which {option('moodle')} needs."
        )
    if listed.groups is not None:
        raise InputError(
            f"{path} is the worksheet of a group assignment, in which Moodle gives no file to a "
            f"single student. Use {option('one_file', True)} instead of {option('moodle', True)}."
        )


def _check_id(where: str, student: str, header: str) -> None:
    if not student:
        raise InputError(f"{where} has no {header}. Fill it in, or delete the row.")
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
