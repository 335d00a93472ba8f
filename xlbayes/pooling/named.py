"""A workbook's cells, found by their names wherever a layout has put them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from zipfile import ZipFile

from lxml import etree

from xlbayes.classroom.marking.cells import Place, entries_at, typed
from xlbayes.questions.question import Entry
from xlbayes.tables import archive
from xlbayes.tables.addresses import column_number
from xlbayes.tables.sheets import Sheets

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)
#: 'Sheet'!$C$5 in xlsx, and $'Sheet'.$C$5 in ods. Of a range, its first cell.
_TARGET = re.compile(r"\$?(?:'((?:[^']|'')+)'|([^'!.]+))[!.]\$?([A-Z]{1,3})\$?(\d{1,7})\b")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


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
        found = {} if self._is_ods else entries_at(self._parts, sheet, places)
        # An xlsx file need not write a cell's address, so the rest are found by their positions.
        if rest := [place for place in places if place not in found]:
            found |= self._by_position(sheet, rest)
        return {place: found.get(place, "") for place in places}

    def _by_position(self, sheet: str, places: Collection[Place]) -> dict[Place, Entry]:
        rows = self._whole.rows(sheet)
        return {
            place: typed(text)
            for place in places
            for cells in rows[place.row - 1 : place.row]
            for text in cells[place.column - 1 : place.column]
            if text.strip()
        }

    @cached_property
    def _whole(self) -> Sheets:
        return Sheets(self._data)


@lru_cache(16)  # A class's workbooks are often alike in this part.
def _xlsx_names(book: bytes) -> dict[str, dict[str, Place]]:
    return _by_sheet(
        (each.get("name", ""), each.text or "")
        for each in etree.fromstring(book, _PARSER).iter("{*}definedName")
    )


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
