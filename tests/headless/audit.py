"""What Excel is known to refuse or to draw wrongly, checked on the file itself."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula import Tokenizer
from openpyxl.utils import FORMULAE
from openpyxl.worksheet.cell_range import CellRange

from tests.headless import cells
from tests.headless.cases import agree
from tests.support import rewritten
from xlbayes.engine import CATALOGUE

NEWER = {"_xlfn.BETA.DIST"}  # functions since Excel 2007, which need the prefix
REFERENCE = re.compile(r"\$?[A-Z]{1,3}\$?\d+(:\$?[A-Z]{1,3}\$?\d+)?")
NUMBER = re.compile(r"-?[\d.]+(e[+-]?\d+)?|#N/A")
#: In each, the first group counts in full, and the second without its digits.
_CELL = re.compile(rb'(?s)<c r="[A-Z]+\d+"( s="\d+"|)([^>]*?/>|.*?</c>)')
_ROW = re.compile(rb'<row r="\d+"([^>]*)>()</row>')
_POINT = re.compile(rb'(?s)<pt idx="\d+"()>(.*?)</pt>')
_DIGITS = re.compile(rb"\d+")


def audit(path, mode="native"):
    _check_schema(path)
    values, formulas = {}, {}
    for place, value, cell in cells.read(path):
        if value != "":
            values[place] = value
        if cell[0].tag == cells.FORMULA:
            formulas[place] = f"={cell[0].text or ''}"
            assert cell.get("t") == "str" or NUMBER.fullmatch(cell[-1].text or ""), place
    functions = {*FORMULAE, *NEWER, *(CATALOGUE if mode != "native" else ())}
    _check_formulas(formulas, cells.names(path), functions)
    with ZipFile(path) as archive:
        styles = len(etree.fromstring(archive.read("xl/styles.xml")).find("{*}cellXfs"))
        for name in archive.namelist():
            root = etree.fromstring(archive.read(name))
            if name.startswith("xl/charts/chart"):
                _check_chart(root, values)
            elif name.startswith("xl/drawings/drawing"):
                assert all(frame.get("descr") for frame in root.iter("{*}cNvPr"))
            elif name.startswith("xl/worksheets/sheet"):
                merged = [CellRange(area.get("ref")) for area in root.iter("{*}mergeCell")]
                _check_grid(root, merged, styles)
                _check_calls(root, merged, archive.namelist())


def _check_schema(path):
    """The validator is slow over thousands of cells, so it sees one of each kind."""
    from openxml_audit import OpenXmlValidator  # here, for tests that run without it on Windows

    def thinned(xml):
        return _one_of_each(_POINT, _one_of_each(_ROW, _one_of_each(_CELL, xml)))

    with TemporaryDirectory() as folder:
        (sample := Path(folder, "sample.xlsx")).write_bytes(rewritten(path, "xl/", thinned))
        errors = OpenXmlValidator().validate(sample).errors
    # Its one remark on openpyxl's inline strings is that Excel will save them another way.
    assert not [str(error) for error in errors if "inline-string" not in str(error)][:5]


def _one_of_each(element, xml):
    """Without the elements that differ from an earlier one only in their place and their digits."""
    seen = set()

    def once(found):
        is_new = (kind := (found[1], _DIGITS.sub(b"9", found[2]))) not in seen
        seen.add(kind)
        return found[0] * is_new

    return element.sub(once, xml)


def _check_formulas(formulas, names, functions):
    shapes = {
        (sheet, re.sub(r"(?<=[A-Z])\d+\b", "9", text)) for (sheet, _, _), text in formulas.items()
    }
    for sheet, text in shapes:
        assert len(text) <= 8192
        for token in Tokenizer(text).items:
            if token.type == "FUNC" and token.subtype == "OPEN":
                assert token.value[:-1] in functions, text
            elif token.subtype == "TEXT":
                assert len(token.value) <= 257, text
            elif token.subtype == "RANGE":
                other, _, target = token.value.rpartition("!")
                known = names[other.strip("'") or sheet]
                assert REFERENCE.fullmatch(target) or target in known, text
    for own in names.values():
        for name in own:
            assert not re.fullmatch(r"[a-z]{1,3}\d+|r\d*(c\d*)?|c\d*", name, re.I)


def _check_grid(sheet, merged, styles):
    """Cells are in order, no merge hides one, and each style and shared formula exists."""
    rows = list(sheet.iter(cells.MAIN + "row"))
    assert _rises([int(row.get("r")) for row in rows])
    for row in filter(len, rows):
        own, columns = zip(*(cells.row_and_column(cell.get("r")) for cell in row), strict=True)
        assert set(own) == {int(row.get("r"))}
        assert _rises(columns)
    assert max(map(int, set(sheet.xpath("//@s", smart_strings=False))), default=0) < styles
    covered = {place for area in merged for place in list(area.cells)[1:]}
    assert covered.isdisjoint(map(cells.row_and_column, sheet.xpath("*/*/*[*]/@r")))
    shared = sheet.xpath("//@si", smart_strings=False)
    assert sorted(set(shared)) == sorted(sheet.xpath("//@ref/../@si"))


def _rises(numbers):
    return list(numbers) == sorted(set(numbers))


def _check_calls(sheet, merged, parts):
    """Calls by name, and nothing else, are dynamic arrays, and none touches a merged cell."""
    for formula in sheet.iter(cells.FORMULA):
        cell, text = formula.getparent(), formula.text
        if not text or CATALOGUE.keys().isdisjoint(re.findall(r"\b(\w+)\(", text)):
            assert cell.get("cm") is None, formula.text
            assert formula.get("t") in (None, "shared"), formula.text
        else:
            assert (cell.get("cm"), formula.get("t")) == ("1", "array"), formula.text
            assert formula.get("ref").split(":")[0] == cell.get("r")
            assert all(map(CellRange(formula.get("ref")).isdisjoint, merged)), formula.text
            assert "xl/metadata.xml" in parts


def _check_chart(chart, values):
    def settings(tag):
        return [element.get("val") for element in chart.iterfind(f".//{tag.replace('/', '/{*}')}")]

    has_areas = chart.find(".//{*}areaChart") is not None
    lines = len(chart.findall(".//{*}ser")) - len(chart.findall(".//{*}areaChart/{*}ser"))
    plots = max(1, len(chart.findall(".//{*}scatterChart")))  # a second one names categories
    hidden = settings("{*}catAx/delete") + settings("{*}valAx/delete")
    assert hidden == ["0", "0", "1", "0"][: 2 * plots]
    assert settings("{*}tickLblPos") == ["nextTo", "nextTo"] * plots
    assert settings("{*}axPos") == ["b", "l", "t", "r"][: 2 * plots]
    assert settings("{*}title/overlay") == ["0"] * len(chart.findall(".//{*}title"))
    assert settings("{*}legend/overlay") == ["0"] * len(chart.findall(".//{*}legend"))
    assert settings("{*}roundedCorners") == ["0"]
    assert settings("{*}varyColors") == (["0", "0"] if has_areas else ["0"] * plots)
    assert settings("{*}ser/smooth") == ["0"] * lines
    assert settings("{*}scatterStyle") == ([] if has_areas else ["lineMarker"] * plots)
    for ref in chart.iter("{*}numRef", "{*}strRef"):
        sheet, area = ref.findtext("{*}f").rsplit("!", 1)
        expected = [values.get((sheet.strip("'"), *at)) for at in CellRange(area).cells]
        assert ref.xpath(".//@idx") == list(map(str, range(len(expected))))
        cached = [point.text for point in ref.iter("{*}v")]
        if ref.tag.endswith("numRef"):
            cached = [text if text == "#N/A" else float(text) for text in cached]
        assert agree(cached, expected), ref.findtext("{*}f")
