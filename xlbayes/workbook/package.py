"""The parts of an xlsx file: everything but the stored values. openpyxl writes all but cells."""

import re
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree
from openpyxl import Workbook
from openpyxl.cell import Cell as StyledCell
from openpyxl.styles import DEFAULT_FONT, Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from xlbayes.catalog import help, lambdas
from xlbayes.engine import CATALOGUE
from xlbayes.errors import InputError
from xlbayes.workbook.arrays import made_dynamic
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.chart_writer import write_chart
from xlbayes.workbook.page import LINE, Book, Page
from xlbayes.workbook.rows import Rows, SlotNumbers
from xlbayes.workbook.style import Style
from xlbayes.workbook.text import clean
from xlbayes.workbook.zipping import EPOCH, UNSEALED

_FONT_ORDER = ["b", "i", "u", "sz", "color", "name", "family", "scheme"]


class DefaultFont(NamedTuple):
    """Columns are measured in this font's digits, whatever font their cells have."""

    font: Font
    beside_charts: float  # the pixels that a digit counts for, on a page that has charts
    elsewhere: float


#: Where Calibri is missing, DejaVu Sans stands in, and columns widen by a quarter with their text.
_CALIBRI = DefaultFont(DEFAULT_FONT, 7, 7)
#: That would push charts off the screen. Verdana's digits are as wide as those of DejaVu Sans,
#: and are 8 pixels in Excel. Pages without charts have width to spare for the wider text.
_VERDANA = DefaultFont(Font("Verdana", 9, family=2), 8, 7.5)


def empty_workbook() -> Workbook:
    """Without the sheet that openpyxl begins with."""
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    return workbook


def parts(book: Book, slots: SlotNumbers | None = None) -> dict[str, bytes]:
    """A book's XML, by the name of each part."""
    workbook = empty_workbook()
    # Excel is not asked to recalculate an add-in's functions, though it may do so all the same.
    workbook.calculation.fullCalcOnLoad = book.formulas != "addin"
    sheets = [workbook.create_sheet(page.name) for page in book.pages]

    @cache
    def style_id(look: Style) -> int:
        dress(sample := StyledCell(sheets[0], 1, 1), look)
        return sample.style_id

    default_font = _VERDANA if any(page.charts for page in book.pages) else _CALIBRI
    cells = [Rows(page, book.formulas, style_id, slots or {}) for page in book.pages]
    for sheet, page, rows in zip(sheets, book.pages, cells, strict=True):
        _add_objects(sheet, page, rows)
        _set_up(sheet, page, default_font)
    if book.formulas == "lambda":
        for name, function in CATALOGUE.items():
            if function.closed_form:
                about = f"{help.signature(function)}: {help.summary(function)}"
                workbook.defined_names[name] = DefinedName(
                    name, about, attr_text=lambdas.definition(function)
                )
    found = saved(workbook, book.title, default_font)
    for number, rows in enumerate(cells, 1):
        name = f"xl/worksheets/sheet{number}.xml"
        found[name] = rows.within(found[name])
    return made_dynamic(found)


def saved(workbook: Workbook, title: str, default_font: DefaultFont = _CALIBRI) -> dict[str, bytes]:
    """A workbook's parts, with nothing in them that depends on the time.

    openpyxl passes each sheet through a temporary file, so callers add users' rows afterwards.
    """
    workbook.properties.title, workbook.properties.creator = clean(title)[:255], "xlbayes"
    workbook.properties.identifier = UNSEALED
    workbook.properties.created = workbook.properties.modified = EPOCH
    buffer = BytesIO()
    try:
        ExcelWriter(workbook, ZipFile(buffer, "w")).save()
    except (OSError, etree.SerialisationError):  # lxml reports a full disk as the second
        raise InputError(
            "Cannot write in the system's temporary folder. Make room on its disk, and try again."
        ) from None
    with ZipFile(buffer) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    # openpyxl writes a font's settings in an order that the schema does not allow.
    styles = etree.fromstring(found["xl/styles.xml"])
    default = next(styles.iter("{*}font"))
    default[:] = [
        etree.Element(etree.QName(default.nsmap[None], each.tag), each.attrib)
        for each in default_font.font.to_tree()
    ]
    for font in styles.iter("{*}font"):
        font[:] = sorted(font, key=lambda child: _FONT_ORDER.index(etree.QName(child).localname))
    return found | {"xl/styles.xml": etree.tostring(styles)}


def _add_objects(sheet: Any, page: Page, rows: Rows) -> None:
    """Add the names, links, validations, merged ranges and charts."""
    lists = _Lists(sheet, rows, max(page.widths) + 2)
    for cell in page.cells:
        if cell.name or cell.link or cell.accepts:
            _attach(sheet, cell, lists)
    sheet.merged_cells.ranges.update(map(CellRange, rows.merged))  # merge_cells is slow
    for chart, box in page.charts:
        sheet.add_chart(write_chart(chart, box, page.size(box)))


def _attach(sheet: Worksheet, cell: Cell, lists: "_Lists") -> None:
    """Its name, link and validation."""
    where = f"{cell.letter}{cell.row}"
    if cell.name:
        target = f"{quote_sheetname(sheet.title)}!${cell.letter}${cell.row}"
        sheet.defined_names[cell.name] = DefinedName(cell.name, attr_text=target)
    if cell.link:
        sheet[where].hyperlink = Hyperlink(where, f"{quote_sheetname(cell.link)}!A1")
    if cell.accepts and (rule := _validation(cell.accepts, where, lists)):
        rule.add(where)
        sheet.add_data_validation(rule)


class _Lists:
    """The choices of drop-down lists. Those that cannot be written inline are hidden in row 1."""

    def __init__(self, sheet: Worksheet, rows: Rows, column: int) -> None:
        self._sheet, self._rows, self._column = sheet, rows, column

    def source(self, choices: Sequence[str]) -> str:
        inline = ",".join(choices)
        if len(inline) <= 255 and not any(re.search('[,;"\n]|^[=+@-]', each) for each in choices):
            return f'"{clean(inline)}"'
        first = self._column
        for choice in choices:
            self._rows.put_text(1, self._column, choice)
            self._sheet.column_dimensions[get_column_letter(self._column)].hidden = True
            self._column += 1
        return f"${get_column_letter(first)}$1:${get_column_letter(self._column - 1)}$1"


def _validation(field: Field, where: str, lists: _Lists) -> DataValidation | None:
    if domain := field.domain:
        low, high = (repr(min(max(end, -1e300), 1e300)) for end in (domain.low, domain.high))
        if domain.strict:
            rule = DataValidation("custom", f"AND({where}>{low},{where}<{high})")
        else:
            rule = DataValidation("whole" if domain.whole else "decimal", low, high)
    elif field.choices:
        rule = DataValidation("list", lists.source(field.choices))
    else:
        return None
    rule.promptTitle = rule.errorTitle = field.name[:32]
    words = clean(f"Type {field.allowed}.")
    rule.prompt = rule.error = words if len(words) <= 255 else "Choose from the list."
    rule.showErrorMessage = rule.allowBlank = True
    rule.showInputMessage = bool(field.label)  # beside an answer, it would cover the next one
    return rule


def dress(cell: Any, look: Style) -> None:
    """Give an openpyxl cell a style."""
    cell.font = _font(look.font, look.size, look.bold, look.colour, look.underline)
    cell.alignment = _alignment(
        look.align, look.vertical, wrapText=look.wrap, shrinkToFit=look.shrink
    )
    cell.number_format = look.number
    cell.border = _border(look.edges, look.edge_colour)
    if look.fill:
        cell.fill = _fill("solid", f"FF{look.fill}")


# openpyxl is slow to make these, and slower to tell that two which were made apart are equal.
_alignment, _fill = cache(Alignment), cache(PatternFill)


@cache
def _font(name: str, size: float, bold: bool, colour: str, underline: bool) -> Font:
    return Font(name, size, bold, color=f"FF{colour}", u="single" if underline else None)


@cache
def _border(edges: str, colour: str) -> Border:
    sides = (Side("thin", f"FF{colour}") if each in edges else Side() for each in "lrtb")
    return Border(*sides)  # type: ignore[arg-type]


def _set_up(sheet: Worksheet, page: Page, default_font: DefaultFont) -> None:
    sheet.sheet_view.showGridLines, sheet.sheet_view.zoomScale = False, page.zoom
    sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = LINE * 0.75, True
    digit = default_font.beside_charts if page.charts else default_font.elsewhere
    for column, pixels in page.widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = pixels / digit
    if page.frozen_rows:
        sheet.freeze_panes = f"A{page.frozen_rows + 1}"
    sheet.print_area = f"A1:{get_column_letter(page.last_column)}{page.last_row}"
    print_wide(sheet, one_page=not page.long)


def print_wide(sheet: Any, *, one_page: bool) -> None:
    """Print in landscape, one page across."""
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", int(one_page)
    sheet.page_margins = PageMargins(0.4, 0.4, 0.4, 0.4)
