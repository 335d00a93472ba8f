"""What students typed in a workbook: on the sheets that carry a label, or in certain cells.

In xlsx only what is wanted is parsed. No table library tells a formula without a stored value
from a blank, and one stray cell in a far corner must not cost a gigabyte.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias
from zipfile import ZipFile

from lxml import etree

from xlbayes.errors import InputError
from xlbayes.files import MB
from xlbayes.numerals import in_full
from xlbayes.questions.question import Entry, Unusable
from xlbayes.tables import archive
from xlbayes.tables.addresses import address, column_number
from xlbayes.tables.formats import OLE
from xlbayes.tables.sheets import Sheets, sheet_parts

MAX_UNPACKED = 100 * MB
_MAX_PARSED = 20 * MB

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_ROOT = re.compile(rb"<((\w+:|)worksheet)\b[^>]*>")


Rows: TypeAlias = list[dict[int, Entry]]  # each row's filled cells, by column


class Place(NamedTuple):
    """A cell, with its row and column counted from 1."""

    row: int
    column: int


class _LoneCell(NamedTuple):
    element: etree._Element
    entry: Entry | None  # None if it is among its file's shared strings


_EMPTY = _LoneCell(etree.Element("c"), "")


def sheets_with(label: str, data: bytes) -> list[Rows]:
    """The sheets of an xlsx, ods or xls file on which a cell holds this label."""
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
    strings = _shared_strings(parts)
    indices = b"|".join(b"%d" % at for at, text in enumerate(strings) if text == label)
    reference = re.compile(rb't="s"[^>]*>\s*<[\w:]*v>(?:%b)<' % indices)
    sheets = (archive.part(parts, n) for n in names if re.search(r"worksheets/[^/]+\.xml$", n))
    return [
        _rows(_parse(xml), strings)
        for xml in sheets
        if label.encode() in xml or (indices and reference.search(xml))
    ]


def entries_at(parts: ZipFile, sheet: str, places: Collection[Place]) -> dict[Place, Entry]:
    """What these cells of an xlsx file hold. One whose address is not written is left out."""
    xml = archive.part(parts, sheet_parts(parts)[sheet])
    strings = cache(lambda: _shared_strings(parts))
    return {
        place: _entry_in(cell, strings()) if entry is None else entry
        for place, (cell, entry) in _cells_at(xml, tuple(places))
    }


def _cells_at(xml: bytes, places: tuple[Place, ...]) -> Iterator[tuple[Place, _LoneCell]]:
    """Each cell is found by its address, since reading a whole game takes ten times as long."""
    if not (root := _ROOT.search(xml)):
        return
    opening, tag, prefix = root[0], root[1], root[2]
    cell_end, searched = b"</%bc>" % prefix, 0
    for attribute, place in _address_attributes(places):
        if (at := xml.find(attribute, searched)) < 0:
            continue
        searched = xml.index(b">", at) + 1
        if xml.endswith(b"/>", 0, searched):  # as an empty cell does
            yield place, _EMPTY
        else:
            cell = xml[xml.rindex(b"<", 0, at) : xml.index(cell_end, at) + len(cell_end)]
            yield place, _lone_cell(opening, cell, tag)


@lru_cache(16)
def _address_attributes(places: tuple[Place, ...]) -> list[tuple[bytes, Place]]:
    """How each cell's address is written in a sheet, in the order in which the cells come."""
    return [(f' r="{address(*place)}"'.encode(), place) for place in sorted(places)]


@lru_cache(4096)  # A class gives the same few answers again and again.
def _lone_cell(opening: bytes, cell: bytes, tag: bytes) -> _LoneCell:
    """A cell is parsed inside its sheet's own tags, which declare its namespaces."""
    element = etree.fromstring(b"%b%b</%b>" % (opening, cell, tag), _PARSER)[0]
    return _LoneCell(element, None if element.get("t") == "s" else _entry_in(element, []))


def _shared_strings(parts: ZipFile) -> list[str]:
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
            given = _ADDRESS.fullmatch(cell.get("r", ""))
            column = column_number(given[1].encode()) if given else column + 1
            if len(cell) and (entry := _entry_in(cell, strings)) != "":
                cells[column] = entry
        rows.append(cells)
    return rows


def _entry_in(cell: etree._Element, strings: list[str]) -> Entry:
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
    if kind == "str":
        return stored.strip()
    return Unusable("a date" if kind == "d" else stored, stored)
