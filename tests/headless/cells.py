"""A workbook's cells, read from its XML. openpyxl takes five times as long over a lesson."""

from functools import cache
from io import BytesIO
from zipfile import ZipFile

from lxml import etree
from openpyxl.utils import coordinate_to_tuple

from tests.support import sheet_parts

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
CELL, FORMULA, VALUE, TEXT = (MAIN + tag for tag in "cfvt")
row_and_column = cache(coordinate_to_tuple)


def read(data):
    """Each cell's (sheet, row, column), its stored value or "", and its XML. Dates stay numbers."""
    with ZipFile(BytesIO(data)) as archive:

        def part(name):
            return etree.fromstring(archive.read(name))

        has_strings = "xl/sharedStrings.xml" in archive.namelist()
        strings = list(map(_text, part("xl/sharedStrings.xml"))) if has_strings else []
        for title, name in sheet_parts(archive).items():
            for cell in part(name).iter(CELL):
                if len(cell):
                    yield (title, *row_and_column(cell.get("r"))), _value(cell, strings), cell


def _text(element):
    return "".join(run.text or "" for run in element.iter(TEXT))


def _value(cell, strings):
    kind, last = cell.get("t", "n"), cell[-1]
    if kind == "inlineStr":
        return _text(last)
    if last.tag != VALUE or not (text := last.text):
        return ""
    match kind:
        case "n":
            return int(text) if text.lstrip("-").isdigit() else float(text)
        case "s":
            return strings[int(text)]
        case "b":
            return text == "1"
    return text
