"""Totals written into a learning platform's own export."""

import csv
import io
from pathlib import Path

from xlbayes import files
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking import Result
from xlbayes.classroom.questions import shown
from xlbayes.errors import InputError, count, fold, listing
from xlbayes.tables.output import to_csv
from xlbayes.tables.table import MAX_BYTES, Table, read_table
from xlbayes.tables.text import decode


def into_export(
    key: Key, results: list[Result], export: Path, name: str
) -> tuple[bytes, list[str]]:
    """The export with one column filled, and notes. A cell with no total stays as it was."""
    table = read_table(export, [name, key.id_column])
    if not table.separator:
        raise InputError(
            f"{export} is a workbook. Give --into the CSV file that the platform exports."
        )
    target, rows = table.find(name), table.rows()
    by_id = {fold(result.paper.student.id): result for result in results}
    ids = _id_column(table, rows, key, set(by_id))
    if target == ids:
        raise InputError(f"{name} is the column of ids. Give --column the one for the grades.")
    data = files.read(export, MAX_BYTES)
    text = decode(data, export)
    records = list(csv.reader(io.StringIO(text, newline=""), delimiter=table.separator))
    found = set()
    for record in records:
        result = by_id.get(fold(record[ids]).strip('"')) if len(record) > ids else None
        if result:
            found.add(fold(result.paper.student.id))
        if result and result.total is not None:
            record += [""] * (target + 1 - len(record))
            record[target] = shown(result.total).replace(
                ".", "," if table.separator == ";" else "."
            )
    absent = [result.paper.student.id for student, result in by_id.items() if student not in found]
    notes = [
        f"{export} has no row for {count(len(absent), 'student')}: {listing(absent, 20)}"
    ] * bool(absent)
    return to_csv(
        records, table.separator, "utf-8" if data == text.encode() else "utf-8-sig"
    ), notes


def _id_column(table: Table, rows: list[tuple[int, list[str]]], key: Key, ids: set[str]) -> int:
    """The column named as in the class list; failing that, the only one that holds the ids."""
    columns = [table.find(key.id_column)] if table.has(key.id_column) else range(len(table.header))
    holding = [
        index
        for index in columns
        if 2 * sum(fold(cells[index]) in ids for _, cells in rows) >= min(len(ids), len(rows))
    ]
    if len(holding) != 1:
        raise InputError(
            f"{table.path} has no column {key.id_column!r} with the key's ids. "
            "Export it from the same assignment as the class list."
        )
    return holding[0]
