"""Each student's own data: its settings, and the sheet that holds it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct

from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.page import Page

SHEET = "Data"
MAX_ROWS, MAX_COLUMNS = 5000, 50
#: In the data of a whole class.
MAX_VALUES = 50_000_000

_VALUE = style.Style(align="center")


class DataTable(Struct, kw_only=True):
    """A table whose columns are formulas. Hidden ones are never written into a student's file."""

    rows: Annotated[
        int,
        Meta(ge=2, le=MAX_ROWS, description=f"a whole number from 2 to the limit of {MAX_ROWS:,}"),
    ]
    columns: Annotated[
        dict[str, str | float],
        Meta(
            min_length=1,
            max_length=MAX_COLUMNS,
            description=f"from 1 formula to the limit of {MAX_COLUMNS}",
        ),
    ]
    hide: Annotated[list[str], Meta(description="a list of names in [brackets]")] = []


def field(column: str) -> str:
    """The name of the field that holds a column."""
    return f"column {column}"


def page(columns: Sequence[str], rows: int) -> Page:
    """The header is the first row, so that any program reads the sheet as a table."""
    sheet = Page(SHEET, None, [])
    sheet.widths = {at: max(110, 9 * len(name) + 20) for at, name in enumerate(columns, 1)}
    sheet.last_column, sheet.frozen_rows, sheet.long = len(columns), 1, True
    for at, name in enumerate(columns, 1):
        sheet.put(1, at, name, replace(style.HEADING, align="center"))
        sheet.put(2, at, Field(field(name)), _VALUE).rows = rows
    return sheet
