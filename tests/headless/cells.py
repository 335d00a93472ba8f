"""A workbook's cells, read and typed in its XML. openpyxl takes five times as long over either."""

from functools import cache
from typing import NamedTuple

from lxml import etree
from openpyxl.utils import coordinate_to_tuple
from openpyxl.workbook.defined_name import DefinedName

from tests.support import opened, rewritten, sheet_parts

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
CELL, FORMULA, VALUE, TEXT = (MAIN + tag for tag in "cfvt")
row_and_column = cache(coordinate_to_tuple)


def read(source, title=None):
    """Each cell's (sheet, row, column), its stored value or "", and its XML. Dates stay numbers."""
    with opened(source) as archive:
        has_strings = "xl/sharedStrings.xml" in archive.namelist()
        strings = list(map(_text, _part(archive, "xl/sharedStrings.xml"))) if has_strings else []
        parts = sheet_parts(archive)
        for sheet in [title] if title else parts:
            for cell in _part(archive, parts[sheet]).iter(CELL):
                if len(cell):
                    yield (sheet, *row_and_column(cell.get("r"))), _value(cell, strings), cell


def names(source):
    """For each sheet's title, what its own names stand for."""
    with opened(source) as archive:
        titles, workbook = list(sheet_parts(archive)), _part(archive, "xl/workbook.xml")
    found = {title: {} for title in titles}
    for name in workbook.iterfind(".//{*}definedName[@localSheetId]"):
        found[titles[int(name.get("localSheetId"))]][name.get("name")] = name.text
    return found


class Sheet:
    """One sheet's values, found as in openpyxl. An empty cell has None."""

    def __init__(self, source, title):
        self.cells = {(r, c): value for (_, r, c), value, _ in read(source, title) if value != ""}
        self.defined_names = {
            name: DefinedName(name, attr_text=target)
            for name, target in names(source)[title].items()
        }

    def __getitem__(self, address):
        return Cell(self, *row_and_column(address))

    @property
    def rows(self):
        height, width = map(max, zip(*self.cells, strict=True))
        return [[self.cells.get((r + 1, c + 1)) for c in range(width)] for r in range(height)]

    @property
    def columns(self):
        return list(zip(*self.rows, strict=True))


class Cell(NamedTuple):
    sheet: Sheet
    row: int
    column: int

    @property
    def value(self):
        return self.sheet.cells.get((self.row, self.column))

    def offset(self, rows, columns):
        return Cell(self.sheet, self.row + rows, self.column + columns)


def typed_in(source, title, entries):
    """The file with a number, a text, a logical value or None in each of these named cells."""
    targets = names(source)[title]
    with opened(source) as archive:
        sheet = _part(archive, part := sheet_parts(archive)[title])
    for name, entry in entries.items():
        address = targets[name].split("!")[1].replace("$", "")
        _put(sheet.find(f".//{CELL}[@r='{address}']"), entry)
    return rewritten(source, part, lambda _: etree.tostring(sheet))


def _put(cell, entry):
    cell[:] = []
    cell.attrib.pop("t", None)
    if isinstance(entry, str):
        cell.set("t", "inlineStr")
        etree.SubElement(etree.SubElement(cell, MAIN + "is"), TEXT).text = entry
    elif entry is not None:
        cell.set("t", "b" if isinstance(entry, bool) else "n")
        etree.SubElement(cell, VALUE).text = str(entry + 0)


def _part(archive, name):
    return etree.fromstring(archive.read(name))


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
