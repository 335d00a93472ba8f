"""Plain workbooks: sheets of values under a header row."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from openpyxl.utils import get_column_letter as letter
from openpyxl.worksheet.worksheet import Worksheet

from xlbayes.workbook import package, style
from xlbayes.workbook.cell import Value
from xlbayes.workbook.lists import add_rows, cell_xml
from xlbayes.workbook.text import clean
from xlbayes.workbook.zipping import zipped

Rows: TypeAlias = Sequence[Sequence[Value]]


def plain_workbook(title: str, sheets: Mapping[str, Rows]) -> bytes:
    """Each sheet's first row is its header."""
    workbook = package.empty_workbook()
    for name, rows in sheets.items():
        _set_up(workbook.create_sheet(name), rows)
    parts = package.saved(workbook, title)
    for number, rows in enumerate(sheets.values(), 1):
        add_rows(parts, number, f"A1:{letter(len(rows[0]))}{len(rows)}", _body(rows))
    return zipped(parts.items())


def _set_up(sheet: Worksheet, rows: Rows) -> None:
    sheet.freeze_panes = "A2"
    package.print_wide(sheet, one_page=False)
    for index, column in enumerate(zip(*rows[:201], strict=True), 1):
        longest = max(len(value if isinstance(value, str) else f"{value:.9g}") for value in column)
        sheet.column_dimensions[letter(index)].width = min(max(1.25 * longest + 3, 9), 90)
        heading = sheet.cell(1, index, clean(str(column[0])))
        heading.data_type = "s"  # even if it begins with =
        package.dress(heading, style.HEADING)


def _body(rows: Rows) -> Iterator[str]:
    for number, row in enumerate(rows[1:], 2):
        cells = (f'<c r="{letter(at)}{number}"{cell_xml(each)}' for at, each in enumerate(row, 1))
        yield f'<row r="{number}">{"".join(cells)}</row>'
