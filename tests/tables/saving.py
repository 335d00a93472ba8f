"""One table, in each ordinary way that people save it."""

import csv
import io
import re
from xml.sax.saxutils import escape
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import range_boundaries


def as_csv(rows, separator=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def as_xlsx(rows, merged=(), **other_sheets):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(
            [float(c) if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", c) else c for c in row]
        )
    for cells in merged:
        book.active.merge_cells(cells)
    for name, others in other_sheets.items():
        sheet = book.create_sheet(name, 0)
        for row in others:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_ods(rows, merged=(), after="", manifest=""):
    """`after` is the XML of further rows."""
    spans = {
        (top, left): f' table:number-rows-spanned="{bottom - top + 1}"'
        f' table:number-columns-spanned="{right - left + 1}"'
        for left, top, right, bottom in map(range_boundaries, merged)
    }
    xml = ""
    for top, row in enumerate(rows, 1):
        xml += "<table:table-row>"
        for left, cell in enumerate(row or [""], 1):
            xml += ods_cell(cell, spans.get((top, left), ""))
        xml += "</table:table-row>"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile(buffer := io.BytesIO(), "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        file.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet">{xml}{after}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def ods_cell(value, attributes=""):
    if not value:
        return f"<table:table-cell{attributes}/>"
    return (
        f'<table:table-cell office:value-type="string"{attributes}>'
        f"<text:p>{escape(value).replace(' ', '<text:s/>')}</text:p></table:table-cell>"
    )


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
    "ods": as_ods,
    "xlsx with a title and notes": lambda rows: as_xlsx(_titled(rows), Notes=[["Read me"]]),
}
