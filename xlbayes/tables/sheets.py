"""The cells of a workbook's sheets, as rows of text."""

import re
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from xlbayes.errors import InputError
from xlbayes.files import MB
from xlbayes.tables import archive

MAX_UNPACKED = 500 * MB
MAX_CELLS = 50_000_000  # from A1 to the furthest cell, all of which the reader sets aside room for

_NO_VALUE = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


class Sheets:
    def __init__(self, data: bytes) -> None:
        with archive.workbook(data, MAX_UNPACKED) as parts:
            for name in parts.namelist():
                if (xml := archive.part(parts, name)) and "worksheets/" in name:
                    _check(xml)
        try:
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        except CalamineError:
            raise InputError("It is not a readable workbook. Save it as .xlsx.") from None
        self.names = self._book.sheet_names
        self.visible = [
            s.name for s in self._book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
        ]

    def rows(self, name: str) -> list[list[str]]:
        try:
            cells = self._book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
        except CalamineError:
            raise InputError(f"Its sheet {name} is damaged. Open it and save it again.") from None
        return [[cell if type(cell) is str else _text(cell) for cell in row] for row in cells]


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, CellError):
        return value.value
    return str(value).upper() if isinstance(value, bool) else str(value)


def _check(sheet: bytes) -> None:
    if _extent(sheet) > MAX_CELLS:
        raise InputError(
            f"A sheet spans more than {MAX_CELLS:,} cells. "
            "Delete any stray cell far from the table, or save the table as CSV."
        )
    if b"</f>" in sheet and (unsaved := _NO_VALUE.search(sheet)):
        raise InputError(
            f"The formula in {unsaved[1].decode()} has no stored value. "
            "Open the workbook in a spreadsheet and save it."
        )


def _extent(xml: bytes) -> int:
    """At least the rows times the columns that a sheet's cells reach."""
    columns = max(map(column_number, {b"Z", *re.findall(rb' r="([A-Z]{2,3})\d', xml)}))
    return columns * max(
        map(int, re.findall(rb'<(?:\w+:)?row [^>]*?r="(\d{1,12})"', xml)), default=1
    )


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
