"""Dynamic-array formulas as the file format holds them. Excel takes any other formula for one of
the older kind, and shows a call in it as `=@SDT_HIT(…)`, cut to its first value."""

from xlbayes.workbook.controls import with_element

_METADATA = "xl/metadata.xml"
_LINKS, _TYPES = "xl/_rels/workbook.xml.rels", "[Content_Types].xml"
_LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sheetMetadata"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
_DYNAMIC = b"""<metadata xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" \
xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray">\
<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" \
pasteAll="1" pasteValues="1" merge="1" splitFirst="1" rowColShift="1" clearFormats="1" \
clearComments="1" assign="1" coerce="1" cellMeta="1"/></metadataTypes>\
<futureMetadata name="XLDAPR" count="1"><bk><extLst>\
<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}">\
<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata>\
<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>"""


def made_dynamic(parts: dict[str, bytes]) -> dict[str, bytes]:
    """A workbook's parts, with what its array formulas' `cm` refers to, if it has any."""
    if not any(b'<f t="array"' in xml for xml in parts.values()):
        return parts
    link = {"Id": "metadata", "Type": _LINK, "Target": "metadata.xml"}
    kind = {"PartName": f"/{_METADATA}", "ContentType": _TYPE}
    return {
        **parts,
        _METADATA: _DYNAMIC,
        _LINKS: with_element(parts[_LINKS], "Relationship", link),
        _TYPES: with_element(parts[_TYPES], "Override", kind),
    }
