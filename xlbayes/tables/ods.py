"""What the workbook reader does not tell of an OpenDocument file: merged cells, and extent."""

from io import BytesIO

from lxml import etree

from xlbayes.tables.extent import Extent, Merge

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def survey(content: bytes) -> dict[str, list[Merge]]:
    """Each sheet's merges. The reader loads every sheet, so any that is too large is refused."""
    sheets = {}
    merges: list[Merge] = []
    extent, row = Extent(), 0
    tags = (f"{_TABLE}table", f"{_TABLE}table-row")
    for _, element in etree.iterparse(BytesIO(content), tag=tags, resolve_entities=False):
        if element.tag == tags[0]:
            name = element.get(f"{_TABLE}name", "")
            extent.check(name)
            sheets[name] = merges
            merges, extent, row = [], Extent(), 0
        else:
            height, column = _number(element, "rows-repeated"), 0
            for cell in element:
                width = _number(cell, "columns-repeated")
                if cell.get(_TYPE):
                    extent.add(row + height, column + width, height * width)
                    down, across = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
                    if down * across > 1:
                        merges.append(
                            Merge(row, column, row + max(down, height) - 1, column + across - 1)
                        )
                column += width
            row += height
        element.clear()
    return sheets


def _number(element: etree._Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", "1")))
