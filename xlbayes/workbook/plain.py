"""Plain workbooks: sheets of values under a header row."""

from collections.abc import Mapping, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from xlbayes.workbook import package, style
from xlbayes.workbook.cell import Value
from xlbayes.workbook.zipping import zipped


def plain_workbook(title: str, sheets: Mapping[str, Sequence[Sequence[Value]]]) -> bytes:
    """Each sheet's first row is its header."""
    workbook = Workbook(write_only=True)
    for name, (header, *rows) in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.freeze_panes = "A2"
        for index, column in enumerate(zip(header, *rows[:200], strict=True), 1):
            longest = max(
                len(value if isinstance(value, str) else f"{value:.9g}") for value in column
            )
            sheet.column_dimensions[get_column_letter(index)].width = min(
                max(1.25 * longest + 3, 9), 90
            )
        package.print_wide(sheet, one_page=False)
        package.start_writing(sheet).write_top()
        headings = [_text(sheet, str(value)) for value in header]
        for cell in headings:
            package.dress(cell, style.HEADING)
        sheet.append(headings)
        for row in rows:
            sheet.append(
                [_text(sheet, value) if isinstance(value, str) else value for value in row]
            )
    return zipped(package.saved(workbook, title).items())


def _text(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, package.clean(text) or None)
    if text:
        cell.data_type = "s"  # even if it begins with =
    return cell
