"""One table, in each ordinary way that people save it."""

import csv
import io
import re

import openpyxl


def as_csv(rows, separator=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def as_xlsx(rows, **other_sheets):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(
            [float(c) if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", c) else c for c in row]
        )
    for name, others in other_sheets.items():
        sheet = book.create_sheet(name, 0)
        for row in others:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _commas(rows):
    return [[re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


def _titled(rows):
    return [["Exported on Monday, in the lab; draft"], [], *rows]


WAYS = {
    "bom": lambda rows: as_csv(rows, end="\r\n").encode("utf-8-sig"),
    "windows": lambda rows: as_csv(rows, end="\r\n").encode("cp1252"),
    "unicode text": lambda rows: as_csv(rows, "\t", "\r\n").encode("utf-16"),
    "old mac": lambda rows: as_csv(rows, end="\r").encode(),
    "european": lambda rows: as_csv(_commas(rows), ";").encode("cp1252"),
    "quoted commas": lambda rows: as_csv(_commas(rows), quoting=csv.QUOTE_ALL).encode(),
    "sep line": lambda rows: ("sep=;\n" + as_csv(rows, ";")).encode(),
    "pipes": lambda rows: as_csv(rows, "|").rstrip().encode(),
    "spaces": lambda rows: as_csv([[f" {cell} " for cell in row] for row in rows]).encode(),
    "capitals": lambda rows: as_csv([[cell.upper() for cell in rows[0]], *rows[1:]]).encode(),
    "empty rows": lambda rows: as_csv(
        [[], rows[0], [], *rows[1:2], [""] * len(rows[0]), *rows[2:], []]
    ).encode(),
    "empty columns": lambda rows: as_csv([["", *row, "", ""] for row in rows]).encode(),
    "title": lambda rows: as_csv(_titled(rows)).encode(),
    "xlsx": as_xlsx,
    "xlsx with a title and notes": lambda rows: as_xlsx(_titled(rows), Notes=[["Read me"]]),
}
