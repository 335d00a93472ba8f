"""A workbook's cells, found by their names wherever a layout has put them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from html import unescape
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree

from xlbayes.classroom.marking.cells import entry_in, shared_strings, typed
from xlbayes.questions.question import Entry
from xlbayes.tables import archive
from xlbayes.tables.addresses import address, column_number
from xlbayes.tables.sheets import Sheets, sheet_parts

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)
#: 'Sheet'!$C$5 in xlsx, and $'Sheet'.$C$5 in ods. Of a range, its first cell.
_TARGET = re.compile(r"\$?(?:'((?:[^']|'')+)'|([^'!.]+))[!.]\$?([A-Z]{1,3})\$?(\d{1,7})\b")
_NAME = re.compile(r'definedName\b[^>]*?\sname="([^"]*)"[^>]*>([^<]*)')
_ROOT = re.compile(rb"<((\w+:|)worksheet)\b[^>]*>")
_SLASH = ord("/")  # which ends an empty element
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Place(NamedTuple):
    """A cell, with its row and column counted from 1."""

    row: int
    column: int


class NamedCells:
    """An open xlsx or ods file."""

    def __init__(self, data: bytes, parts: ZipFile) -> None:
        self._data, self._parts = data, parts
        self._is_ods = "content.xml" in parts.namelist()
        #: For each sheet, where its names point.
        self.sheets = (
            _ods_names(archive.part(parts, "content.xml"))
            if self._is_ods
            else _xlsx_names(archive.part(parts, "xl/workbook.xml"))
        )

    def read(self, sheet: str, places: Collection[Place]) -> dict[Place, Entry]:
        """What these cells hold. A blank is ""."""
        found = self._from_ods(sheet, places) if self._is_ods else self._from_xlsx(sheet, places)
        return {place: found.get(place, "") for place in places}

    def _from_ods(self, sheet: str, places: Collection[Place]) -> dict[Place, Entry]:
        rows = self._ods.rows(sheet)
        return {
            place: typed(text)
            for place in places
            for cells in rows[place.row - 1 : place.row]
            for text in cells[place.column - 1 : place.column]
            if text.strip()
        }

    def _from_xlsx(self, sheet: str, places: Collection[Place]) -> dict[Place, Entry]:
        """Only the wanted cells are parsed, since a game's workings are most of its sheet."""
        xml = archive.part(self._parts, sheet_parts(self._parts)[sheet])
        if not (root := _ROOT.search(xml)):
            return {}
        found, after, end = {}, 0, b"</%bc>" % root[2]
        for mark, place in _marks(tuple(places)):
            if (at := xml.find(mark, after)) >= 0:
                after = xml.index(b">", at) + 1
                if xml[after - 2] != _SLASH:
                    piece = xml[xml.rindex(b"<", 0, at) : xml.index(end, at) + len(end)]
                    cell, entry = _parsed(root[0], piece, root[1])
                    found[place] = entry_in(cell, self._strings) if entry is None else entry
        return found

    @cached_property
    def _strings(self) -> list[str]:
        return shared_strings(self._parts)

    @cached_property
    def _ods(self) -> Sheets:
        return Sheets(self._data)


@lru_cache(16)
def _marks(places: tuple[Place, ...]) -> list[tuple[bytes, Place]]:
    """What tells each cell in a sheet's XML, in the order in which they come."""
    return [(f' r="{address(*place)}"'.encode(), place) for place in sorted(places)]


@lru_cache(4096)  # a class gives the same few answers again and again
def _parsed(root: bytes, piece: bytes, tag: bytes) -> tuple[etree._Element, Entry | None]:
    """A cell, and its entry unless that is among its file's shared strings."""
    cell = etree.fromstring(b"%b%b</%b>" % (root, piece, tag), _PARSER)[0]
    return cell, None if cell.get("t") == "s" else entry_in(cell, [])


def _xlsx_names(book: bytes) -> dict[str, dict[str, Place]]:
    return _defined(book[book.find(b"definedNames") : book.rfind(b"definedNames")])


@lru_cache(16)  # a class's workbooks nearly all have the same names
def _defined(names: bytes) -> dict[str, dict[str, Place]]:
    return _by_sheet((name, unescape(target)) for name, target in _NAME.findall(names.decode()))


def _ods_names(content: bytes) -> dict[str, dict[str, Place]]:
    return _by_sheet(
        (each.get(f"{_ODS}name", ""), each.get(f"{_ODS}cell-range-address", ""))
        for each in etree.fromstring(content, _PARSER).iter(f"{_ODS}named-range")
    )


def _by_sheet(targets: Iterable[tuple[str, str]]) -> dict[str, dict[str, Place]]:
    sheets = defaultdict[str, dict[str, Place]](dict)
    for name, target in targets:
        if found := _TARGET.match(target):
            sheet = found[2] or found[1].replace("''", "'")
            sheets[sheet][name.lower()] = Place(int(found[4]), column_number(found[3].encode()))
    return dict(sheets)
