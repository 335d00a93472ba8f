"""Workbooks of long lists, whose cells may be typed in, or be formulas with stored values."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from openpyxl.cell import Cell
from openpyxl.utils import get_column_letter as letter
from openpyxl.worksheet.datavalidation import DataValidation

from xlbayes.workbook import package, style
from xlbayes.workbook.cell import Value
from xlbayes.workbook.style import Style
from xlbayes.workbook.text import as_xml, clean, inline, literals
from xlbayes.workbook.zipping import zipped

__all__ = ["Formula", "ListColumn", "ListSheet", "Rule", "letter", "list_workbook", "quoted"]

_LINE, _TALLEST = 15, 409  # points


class Formula(NamedTuple):
    """A formula without its =, and what it comes to."""

    text: str
    value: Value


class Rule(NamedTuple):
    """What may be typed in a column: a formula about its cell in row 2."""

    formula: str
    message: str


class ListColumn(NamedTuple):
    """A header, and how the cells under it look."""

    header: str
    width: float  # in characters; 0 hides it
    look: Style = style.PROSE
    rule: Rule | None = None


@dataclass
class ListSheet:
    """Rows under a header that stays in view."""

    columns: Sequence[ListColumn]
    rows: Sequence[Sequence[Value | Formula]] = field(default_factory=list)
    hidden: bool = False


def quoted(text: str) -> str:
    """Text in a formula, in pieces that are short enough for Excel."""
    pieces = (piece.replace('"', '""') for piece in literals(text))
    return "&".join(f'"{piece}"' for piece in pieces) or '""'


def list_workbook(title: str, sheets: Mapping[str, ListSheet]) -> bytes:
    """openpyxl writes all but the rows, since it cannot store a formula's value."""
    workbook = package.empty_workbook()
    looks = [_set_up(workbook.create_sheet(name), each) for name, each in sheets.items()]
    parts = package.saved(workbook, title)
    for number, (sheet, styles) in enumerate(zip(sheets.values(), looks, strict=True), 1):
        add_rows(parts, number, _area(sheet), _rows(sheet, styles))
    return zipped(parts.items())


def add_rows(parts: dict[str, bytes], sheet: int, area: str, rows: Iterable[str]) -> None:
    """Put the XML of rows under a sheet's header, so that the sheet fills `area`."""
    name = f"xl/worksheets/sheet{sheet}.xml"
    xml = re.sub(r'(?<=<dimension ref=")[^"]*', area, parts[name].decode())
    parts[name] = xml.replace("</sheetData>", f"{''.join(rows)}</sheetData>").encode()


def _area(sheet: ListSheet) -> str:
    return f"A1:{letter(len(sheet.columns))}{len(sheet.rows) + 1}"


def _set_up(target: Any, sheet: ListSheet) -> list[int]:
    """Returns the number of each column's style."""
    target.freeze_panes = "B2"
    package.print_wide(target, one_page=False)
    if sheet.hidden:
        target.sheet_state = "hidden"
    else:
        target.auto_filter.ref = _area(sheet)
    target.row_dimensions[1].height = 3 * _LINE  # two lines, and the filter buttons
    styles = []
    for at, column in enumerate(sheet.columns, 1):
        heading, sample = target.cell(1, at, clean(column.header)), Cell(target, 1, 1)
        heading.data_type = "s"
        look = replace(style.HEADING, align=column.look.align, wrap=True, vertical="top")
        package.dress(heading, look)
        package.dress(sample, column.look)
        styles.append(sample.style_id)
        longest = max(map(len, column.header.split()))
        size = target.column_dimensions[letter(at)]
        size.width, size.hidden = max(column.width, longest + 5), not column.width
        if column.rule:
            rule = DataValidation("custom", column.rule.formula, error=column.rule.message)
            rule.showErrorMessage = True
            rule.add(f"{letter(at)}2:{letter(at)}{len(sheet.rows) + 1}")
            target.add_data_validation(rule)
    return styles


def _rows(sheet: ListSheet, styles: Sequence[int]) -> Iterator[str]:
    letters = [letter(at) for at in range(1, len(styles) + 1)]
    wrapped = [(at, c.width) for at, c in enumerate(sheet.columns) if c.look.wrap and c.width]
    for number, row in enumerate(sheet.rows, 2):
        lines = max((_lines(row[at], width) for at, width in wrapped if row[at]), default=1)
        height = f' ht="{min(lines * _LINE + 3, _TALLEST)}" customHeight="1"' if lines > 1 else ""
        yield f'<row r="{number}"{height}>'
        for column, look, content in zip(letters, styles, row, strict=True):
            yield f'<c r="{column}{number}" s="{look}"{cell_xml(content)}'
        yield "</row>"


def _lines(content: Value | Formula, width: float) -> int:
    text = content.value if isinstance(content, Formula) else content
    return sum(int(len(line) * 1.05 / width) + 1 for line in str(text).split("\n"))


def cell_xml(content: Value | Formula) -> str:
    """The rest of a `<c` element, after its address and style."""
    if isinstance(content, Formula):
        kind = ' t="str"' if isinstance(content.value, str) else ""
        return f"{kind}><f>{as_xml(content.text)}</f><v>{as_xml(str(content.value))}</v></c>"
    if not isinstance(content, str):
        return f"><v>{content}</v></c>"
    return inline(content)
