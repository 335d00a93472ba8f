"""What someone typed into a workbook's cells, as opposed to what the cells now show."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any, Literal, NamedTuple, TypeAlias
from zipfile import ZipFile

from openpyxl import load_workbook

from xlbayes.errors import InputError
from xlbayes.files import MB
from xlbayes.files.alike import DAMAGE
from xlbayes.tables import archive

MAX_UNPACKED, MAX_ROWS, COLUMNS = 10 * MB, 10_000, 100
_LAST_ROW = 2**20
_PREFIX = re.compile(r'("[^"]*")|_xl(?:fn|udf|ws|l)\.', re.I)
_LITERAL = re.compile(r'"[^"]*"|\\.')  # in a number format


class Typed(NamedTuple):
    """A filled cell. A percentage is text with its sign, and so are TRUE and FALSE."""

    value: str | float
    kind: Literal["plain", "formula", "date", "error"] = "plain"


#: A sheet's filled cells, by row and then by column.
Grid: TypeAlias = dict[int, dict[int, Typed]]


def grids(data: bytes) -> dict[str, Grid]:
    """Each sheet of an xlsx file, as far as its first `COLUMNS` columns."""
    with archive.workbook(data, MAX_UNPACKED) as parts, warnings.catch_warnings(action="ignore"):
        if "content.xml" in parts.namelist():
            raise InputError("It is an OpenDocument file. Use Save As, and choose .xlsx.")
        for entry in parts.infolist():  # one that holds more than it claims fails here
            archive.part(parts, entry)
        try:
            book = load_workbook(BytesIO(data), read_only=True, keep_links=False)
            return {sheet.title: dict(_rows(sheet)) for sheet in book.worksheets}
        except TypeError as error:  # openpyxl's word for XML that breaks its schema
            raise ValueError from error


def without_formulas(data: bytes, sheet: str) -> list[list[object]]:
    """A sheet's cells, with None for those that are empty or hold a formula."""
    rows = load_workbook(BytesIO(data), read_only=True)[sheet].iter_rows()
    return [[None if cell.data_type == "f" else cell.value for cell in row] for row in rows]


def percentages(data: bytes, sheet: str | None, column: int) -> set[tuple[int, float]] | None:
    """The row and value of each number that a column shows as a percentage, on one sheet or all.

    Only in xlsx can they be found. None means that another kind of workbook may have some.
    """
    with suppress(*DAMAGE), ZipFile(BytesIO(data)) as parts:
        if "content.xml" in parts.namelist():  # ods
            xml = parts.read("content.xml").partition(f'table:name="{sheet or ""}'.encode())[2]
            own = xml.partition(b"</table:table>")[0] if sheet else xml
            return None if b'value-type="percentage"' in own else set()
        book = load_workbook(BytesIO(data), read_only=True, data_only=True)
        return {
            (cell.row, cell.value)
            for each in ([book[sheet]] if sheet else book.worksheets)
            for (cell,) in each.iter_rows(min_col=column + 1, max_col=column + 1)
            if isinstance(cell.value, int | float) and "%" in cell.number_format
        }
    return None


def _rows(sheet: Any) -> Iterator[tuple[int, dict[int, Typed]]]:
    sheet.reset_dimensions()
    above, found = None, 0
    for number, row in enumerate(sheet.iter_rows(max_col=COLUMNS, max_row=_LAST_ROW), 1):
        if row is above:  # a run of absent rows
            continue
        above, found = row, found + 1
        if found > MAX_ROWS:
            raise InputError(
                f"Its sheet {sheet.title} has more than the limit of {MAX_ROWS:,} rows."
            )
        filled = [cell for cell in row if cell.value is not None and str(cell.value).strip()]
        if filled:
            yield number, {cell.column: _typed(cell) for cell in filled}


def _typed(cell: Any) -> Typed:
    value = cell.value
    match cell.data_type:
        case "f":
            formula = str(getattr(value, "text", value))  # an array formula is an object
            if formula in ("=TRUE()", "=FALSE()"):  # how LibreOffice stores a typed TRUE
                return Typed(formula[1:-2])
            return Typed(_PREFIX.sub(lambda found: found[1] or "", formula), "formula")
        case "b":
            return Typed(str(value).upper())
        case "d":
            return Typed(str(value), "date")
        case "e":
            return Typed(value, "error")
        case "n" if "%" in _LITERAL.sub("", cell.number_format):
            return Typed(f"{100 * value:.15g}%")
    return Typed(value.replace("_x000D_", "") if isinstance(value, str) else value)
