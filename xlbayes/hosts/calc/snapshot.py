"""A sheet's values as an xlsx file. Calc's own export and openpyxl would both round the numbers."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TypeAlias
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from xlbayes import files
from xlbayes.tables.addresses import address, column_letters

_OPEN_XML = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_OPEN_XML}/spreadsheetml/2006/main"'
_LINK = f"{_OPEN_XML}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_OPEN_XML}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">
<Relationship Id="book" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/></Relationships>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">
<Relationship Id="sheet" Type="{_LINK}/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="styles" Type="{_LINK}/styles" Target="styles.xml"/></Relationships>""",
    # Its formats are General, a date and a time.
    "xl/styles.xml": f"""<styleSheet {_MAIN}><fonts><font/></fonts>
<fills><fill><patternFill/></fill></fills><borders><border/></borders>
<cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>""",
}
_DAY_ZERO = date(1899, 12, 30)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Corners: TypeAlias = tuple[int, int, int, int]  # top, left, bottom, right; from 0


class Snapshot(msgspec.Struct):
    """A sheet from A1 on. Dates, times and logical values are numbers, which `kinds` marks."""

    document: str
    name: str
    rows: list[list[float | str | None]]
    kinds: list[tuple[str, Corners]]
    errors: list[tuple[str, Corners]]
    merges: list[Corners]
    day_zero: date


def save(sheet: Snapshot, folder: Path) -> Path:
    """Write the sheet into a file named after it and its document."""
    name = files.safe_name(f"{sheet.document[: max(25, 57 - len(sheet.name))]} - {sheet.name}")
    title = quoteattr(_NOT_XML.sub(" ", sheet.name[:31]))
    parts = _PARTS | {
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINK}"><sheets>'
        f'<sheet name={title} sheetId="1" r:id="sheet"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": "".join(_worksheet(sheet)),
    }
    with ZipFile(path := folder / f"{name}.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for part, text in parts.items():
            archive.writestr(part, text)
    return path


def _worksheet(sheet: Snapshot) -> Iterator[str]:
    kinds, errors = _by_cell(sheet.kinds), _by_cell(sheet.errors)
    shift = (sheet.day_zero - _DAY_ZERO).days
    letters = [column_letters(column + 1) for column in range(len(sheet.rows[0]))]
    yield f"<worksheet {_MAIN}><sheetData>"
    for row, values in enumerate(sheet.rows):
        yield f'<row r="{row + 1}">'
        for column, value in enumerate(values):
            start = f'<c r="{letters[column]}{row + 1}"'
            if error := errors.get((row, column)):
                yield f'{start} t="e"><v>{error}</v></c>'
            elif isinstance(value, float):
                yield f"{start}{_number(value, kinds.get((row, column)), shift)}</c>"
            elif value:
                text = escape(_NOT_XML.sub(" ", value))
                yield f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        yield "</row>"
    yield "</sheetData>"
    if sheet.merges:
        yield "<mergeCells>"
        for top, left, bottom, right in sheet.merges:
            first, last = address(top + 1, left + 1), address(bottom + 1, right + 1)
            yield f'<mergeCell ref="{first}:{last}"/>'
        yield "</mergeCells>"
    yield "</worksheet>"


def _number(value: float, kind: str | None, shift: int) -> str:
    if kind == "date":
        return f' s="1"><v>{value + shift}</v>'
    if kind == "time":
        return f' s="2"><v>{value}</v>'
    if kind == "logical" and value in (0, 1):
        return f' t="b"><v>{value:.0f}</v>'
    return f"><v>{value}</v>"


def _by_cell(blocks: list[tuple[str, Corners]]) -> dict[tuple[int, int], str]:
    return {
        (row, column): text
        for text, (top, left, bottom, right) in blocks
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }
