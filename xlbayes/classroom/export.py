"""Totals written into a learning platform's own export."""

import codecs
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
    unseen = {fold(result.paper.student.id): result for result in results}
    ids = _id_column(table, rows, key, set(unseen))
    if target == ids:
        raise InputError(f"{name} is the column of ids. Give --column the one for the grades.")
    data = files.read(export, MAX_BYTES)
    records = list(
        csv.reader(io.StringIO(decode(data, export), newline=""), delimiter=table.separator)
    )
    for row, cells in rows:
        result = unseen.pop(fold(cells[ids]), None)
        if result and result.total is not None:
            record = records[row - 1]
            record += [""] * (target + 1 - len(record))
            record[target] = shown(result.total).replace(
                ".", "," if table.separator == ";" else "."
            )
    absent = listing((result.paper.student.id for result in unseen.values()), 20)
    notes = [f"{export} has no row for {count(len(unseen), 'student')}: {absent}"] if unseen else []
    return to_csv(
        records, table.separator, "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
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
