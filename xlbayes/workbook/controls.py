"""Scroll bars as the file format holds them: a VML drawing, which openpyxl cannot write."""

from collections.abc import Callable
from html import escape

from lxml import etree
from openpyxl.utils import quote_sheetname

from xlbayes.workbook.cell import Cell
from xlbayes.workbook.page import Box, Page, ScrollBar

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_TYPES = "[Content_Types].xml"
_VML = "application/vnd.openxmlformats-officedocument.vmlDrawing"
_DRAWING = """<xml xmlns:v="urn:schemas-microsoft-com:vml" \
xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:x="urn:schemas-microsoft-com:office:excel">
<o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="{number}"/></o:shapelayout>
<v:shapetype id="_x0000_t201" coordsize="21600,21600" o:spt="201" path="m,l,21600r21600,l21600,xe">
<v:stroke joinstyle="miter"/><v:path shadowok="f" o:extrusionok="f" strokeok="f" fillok="f" \
o:connecttype="rect"/><o:lock v:ext="edit" shapetype="t"/></v:shapetype>
{shapes}</xml>"""
_SHAPE = """<v:shape id="_x0000_s{id}" type="#_x0000_t201" alt="{label}" style="position:absolute;\
margin-left:{left:g}pt;margin-top:{top:g}pt;width:{width:g}pt;height:{height:g}pt" \
o:insetmode="auto"><o:lock v:ext="edit" rotation="t" text="t"/>
<x:ClientData ObjectType="Scroll"><x:Anchor>{anchor}</x:Anchor><x:PrintObject>False</x:PrintObject>
<x:FmlaLink>{link}</x:FmlaLink><x:Val>{value}</x:Val><x:Min>0</x:Min><x:Max>{steps}</x:Max>
<x:Inc>1</x:Inc><x:Page>{page}</x:Page><x:Horiz/><x:Dx>16</x:Dx></x:ClientData></v:shape>
"""
_INSET = 2  # pixels


def add_scroll_bars(
    parts: dict[str, bytes], number: int, page: Page, value_of: Callable[[Cell], str]
) -> None:
    """Add those of the `number`th sheet. `value_of` gives the text that stands for a cell."""
    shapes = "".join(
        _shape(page, bar, 1024 * number + at, value_of(bar.start))
        for at, bar in enumerate(page.scroll_bars, 1)
    )
    drawing = f"xl/drawings/vmlDrawing{number}.vml"
    parts[drawing] = _DRAWING.format(number=number, shapes=shapes).encode()
    sheet, links = f"xl/worksheets/sheet{number}.xml", f"xl/worksheets/_rels/sheet{number}.xml.rels"
    parts[sheet] = with_element(
        parts[sheet], "legacyDrawing", {f"{{{_RELATIONSHIPS}}}id": "controls"}
    )
    link = {"Id": "controls", "Type": f"{_RELATIONSHIPS}/vmlDrawing", "Target": f"/{drawing}"}
    parts[links] = with_element(parts.get(links, _NO_LINKS), "Relationship", link)
    if _VML.encode() not in parts[_TYPES]:
        parts[_TYPES] = with_element(
            parts[_TYPES], "Default", {"Extension": "vml", "ContentType": _VML}
        )


def with_element(xml: bytes, tag: str, attributes: dict[str, str]) -> bytes:
    """A part, with one more element at its end."""
    root = etree.fromstring(xml)
    etree.SubElement(root, etree.QName(etree.QName(root).namespace, tag), attributes)
    return etree.tostring(root, encoding="utf-8")


def _shape(page: Page, bar: ScrollBar, shape: int, value: str) -> str:
    row, column, _, columns = bar.box
    left, top = page.size(Box(1, 1, row - 1, column - 1))
    width, height = page.size(bar.box)
    jump = max(1, bar.steps // 50)
    last = column + columns - 1
    right = page.widths[last] - 2 * _INSET
    anchor = [column - 1, 2 * _INSET, row - 1, _INSET, last - 1, right, row - 1, height - _INSET]
    position = f"${bar.position.letter}${bar.position.row}"
    return _SHAPE.format(
        id=shape,
        label=escape(bar.label),
        left=0.75 * (left + 2 * _INSET),
        top=0.75 * (top + _INSET),
        width=0.75 * (width - 4 * _INSET),
        height=0.75 * (height - 2 * _INSET),
        anchor=", ".join(map(str, anchor)),
        # LibreOffice takes a link with no sheet's name to mean the first sheet.
        link=escape(f"{quote_sheetname(page.name)}!{position}", quote=False),
        value=value,
        # In LibreOffice the thumb stops a page short of the end.
        steps=bar.steps + jump,
        page=jump,
    )
