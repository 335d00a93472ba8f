"""The cells of a workbook's sheets (xlsx, xls or ods), as rows of text."""

import re
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xlbayes.errors import InputError
from xlbayes.files import MB
from xlbayes.numerals import in_full
from xlbayes.tables import archive, extent, ods
from xlbayes.tables.extent import Extent, Merge
from xlbayes.tables.formats import OLE, PASSWORD

MAX_UNPACKED = 500 * MB

_NO_VALUE = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)
_LOCKED = f"It is a password-protected workbook. {PASSWORD}"


class Sheet(NamedTuple):
    """Rows of equal length from A1 on, and the merges among them."""

    rows: list[list[str]]
    merges: list[Merge]


class Sheets:
    """An open workbook."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._parts: dict[str, str] = {}  # of an xlsx file, by sheet
        self._ods_merges: dict[str, list[Merge]] | None = None
        if not data.startswith(OLE):
            with archive.workbook(data, MAX_UNPACKED) as parts:
                self._survey(parts)
        try:
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        except PasswordError:
            raise InputError(_LOCKED) from None
        except (CalamineError, OSError):
            raise InputError("It is not a readable workbook. Save it as .xlsx.") from None
        self.names = self._book.sheet_names
        self.visible = [
            sheet.name
            for sheet in self._book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]

    def rows(self, name: str) -> list[list[str]]:
        """A sheet's cells. Merged ones have their value in the first only."""
        return self.sheet(name).rows

    def sheet(self, name: str) -> Sheet:
        """A sheet's cells, and which of them are merged."""
        merged = self._check(name) if name in self._parts else self._ods_merges is None
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=merged)
            if not self._parts and self._ods_merges is None:
                _check_loaded(sheet)
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        except (CalamineError, OSError):
            raise InputError(f"Its sheet {name} is damaged. Open it and save it again.") from None
        rows = [[cell if type(cell) is str else _text(cell) for cell in row] for row in cells]
        merges = (
            [Merge(*start, *end) for start, end in sheet.merged_cell_ranges]
            if merged
            else (self._ods_merges or {}).get(name, [])
        )
        height, width = len(rows), len(rows[0]) if rows else 0
        return Sheet(
            rows,
            [
                Merge(top, left, min(bottom, height - 1), min(right, width - 1))
                for top, left, bottom, right in merges
                if top < height and left < width
            ],
        )

    def _survey(self, parts: ZipFile) -> None:
        names = parts.namelist()
        if "content.xml" in names:
            if b"encryption-data" in archive.part(parts, "META-INF/manifest.xml"):
                raise InputError(_LOCKED)
            self._ods_merges = ods.survey(archive.part(parts, "content.xml"))
        elif "encrypted-package" in names:
            raise InputError(_LOCKED)
        elif "xl/workbook.bin" not in names:
            self._parts = sheet_parts(parts)
        # An entry that holds more than it claims fails here, or for a sheet in `_check`.
        for name in set(names) - set(self._parts.values()):
            archive.part(parts, name)

    def _check(self, name: str) -> bool:
        """Refuse an xlsx sheet that cannot be read rightly, or say whether it has merged cells."""
        with archive.workbook(self._data, MAX_UNPACKED) as parts:
            xml = archive.part(parts, self._parts[name])
        extent.of_xlsx(xml).check(name)
        if b"</f>" in xml and (unsaved := _NO_VALUE.search(xml)):
            raise InputError(
                f"On its sheet {name}, the formula in {unsaved[1].decode()} has no stored value. "
                "Open the workbook in a spreadsheet and save it."
            )
        return b"mergeCell" in xml


def sheet_parts(parts: ZipFile) -> dict[str, str]:
    """The entry of an xlsx file that holds each sheet."""
    parser = etree.XMLParser(resolve_entities=False)
    book, links = (
        etree.fromstring(archive.part(parts, name), parser)
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    entries = {name.lower(): name for name in parts.namelist()}
    found = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        for key, link in sheet.items():
            if str(key).endswith("}id") and (target := targets.get(str(link))):
                path = "xl/" + target.lower().removeprefix("/").removeprefix("xl/")
                found[sheet.get("name", "")] = entries[path]
    return found


def _check_loaded(sheet: CalamineSheet) -> None:
    """A binary sheet can be measured only once it is loaded."""
    if sheet.start and sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > extent.SMALL:
        Extent(
            (row, column)
            for row, cells in enumerate(sheet.iter_rows(), 1)
            if cells.count("") < len(cells)
            for column, cell in enumerate(cells, sheet.end[1] + 2 - len(cells))
            if cell != ""
        ).check(sheet.name)


def _text(value: object) -> str:
    if isinstance(value, float):
        return in_full(value)
    if isinstance(value, CellError):
        return value.value
    return str(value).upper() if isinstance(value, bool) else str(value)
