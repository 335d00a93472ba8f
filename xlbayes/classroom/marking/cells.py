"""The filled cells of those sheets of a workbook that carry a label.

In xlsx only those sheets are parsed. No table library tells a formula without a stored value
from a blank, and one stray cell in a far corner must not cost a gigabyte.
"""

import re
from contextlib import suppress
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from xlbayes.errors import InputError
from xlbayes.files import MB
from xlbayes.numerals import in_full
from xlbayes.questions.question import Entry, Unusable
from xlbayes.tables import archive
from xlbayes.tables.addresses import column_number
from xlbayes.tables.formats import OLE
from xlbayes.tables.sheets import Sheets

MAX_UNPACKED = 100 * MB
_MAX_PARSED = 20 * MB

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")


Rows: TypeAlias = list[dict[int, Entry]]  # each row's filled cells, by column


def sheets_with(label: str, data: bytes) -> list[Rows]:
    """From xlsx, ods or xls."""
    if not data.startswith(OLE):
        with archive.workbook(data, MAX_UNPACKED) as parts:
            if any(name.endswith("workbook.xml") for name in parts.namelist()):
                return _from_xlsx(label, parts)
    book = Sheets(data)
    return [
        [{at: typed(text) for at, text in enumerate(row) if text.strip()} for row in rows]
        for rows in map(book.rows, book.names)
        if any(label in row for row in rows)
    ]


def typed(text: str) -> Entry:
    """A number if the sheet's reader would have written that number so."""
    with suppress(ValueError):
        if text[-1].isdigit() and in_full(float(text)) == text:
            return float(text)
    return text.strip()


def _from_xlsx(label: str, parts: ZipFile) -> list[Rows]:
    names = parts.namelist()
    strings = shared_strings(parts)
    indices = b"|".join(b"%d" % at for at, text in enumerate(strings) if text == label)
    reference = re.compile(rb't="s"[^>]*>\s*<[\w:]*v>(?:%b)<' % indices)
    sheets = (archive.part(parts, n) for n in names if re.search(r"worksheets/[^/]+\.xml$", n))
    return [
        _rows(_parse(xml), strings)
        for xml in sheets
        if label.encode() in xml or (indices and reference.search(xml))
    ]


def shared_strings(parts: ZipFile) -> list[str]:
    """The texts that an xlsx file's cells refer to by number."""
    shared = [name for name in parts.namelist() if name.lower().endswith("sharedstrings.xml")]
    return [_text(item) for name in shared for item in _parse(archive.part(parts, name))]


def _parse(xml: bytes) -> etree._Element:
    if len(xml) > _MAX_PARSED:
        raise InputError(f"Its Questions sheet is larger than the limit of {_MAX_PARSED // MB} MB.")
    return etree.fromstring(xml, _PARSER)


def _text(item: etree._Element) -> str:
    return "".join(t.text or "" for t in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")))


def _rows(sheet: etree._Element, strings: list[str]) -> Rows:
    rows = []
    for row in sheet.iter("{*}row"):
        cells, column = {}, 0
        for cell in row.iterfind("{*}c"):
            address = _ADDRESS.fullmatch(cell.get("r", ""))
            column = column_number(address[1].encode()) if address else column + 1
            if len(cell) and (entry := entry_in(cell, strings)) != "":
                cells[column] = entry
        rows.append(cells)
    return rows


def entry_in(cell: etree._Element, strings: list[str]) -> Entry:
    """What a cell of an xlsx file holds."""
    kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
    if kind == "inlineStr":
        return "".join(map(_text, cell.iterfind("{*}is"))).strip()
    if not stored:
        unsaved = cell.find("{*}f") is not None and (kind != "str" or stored is None)
        return Unusable("a formula with no stored value") if unsaved else ""
    if kind == "s":
        return strings[int(stored)].strip()
    if kind == "n":
        return float(stored)
    if kind == "b":
        return Unusable("TRUE or FALSE", "TRUE" if stored.strip() == "1" else "FALSE")
    return (
        stored.strip() if kind == "str" else Unusable("a date" if kind == "d" else stored, stored)
    )
