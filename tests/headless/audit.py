"""What Excel is known to refuse or to draw wrongly, checked on the file itself."""

import re
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula import Tokenizer
from openpyxl.utils import FORMULAE
from openpyxl.worksheet.cell_range import CellRange

from tests.headless.books import formulas, stored
from tests.headless.cases import agree
from tests.support import load, without_charts
from xlbayes.engine import CATALOGUE

NEWER = {"_xlfn.BETA.DIST"}  # functions since Excel 2007, which need the prefix
REFERENCE = re.compile(r"\$?[A-Z]{1,3}\$?\d+(:\$?[A-Z]{1,3}\$?\d+)?")


def audit(path, mode="native"):
    from openxml_audit import OpenXmlValidator  # here, for tests that run without it on Windows

    # Its one remark on openpyxl's inline strings is that Excel will save them another way.
    errors = [e for e in OpenXmlValidator().validate(path).errors if "inline-string" not in str(e)]
    assert not errors, [str(error) for error in errors[:5]]
    values = stored(Path(path).read_bytes())
    _check_formulas(
        load(without_charts(path), values=False),
        {*FORMULAE, *NEWER, *(CATALOGUE if mode != "native" else ())},
    )
    with ZipFile(path) as archive:
        for name in archive.namelist():
            root = etree.fromstring(archive.read(name))
            if name.startswith("xl/charts/chart"):
                _check_chart(root, values)
            elif name.startswith("xl/drawings/drawing"):
                assert all(frame.get("descr") for frame in root.iter("{*}cNvPr"))
            elif name.startswith("xl/worksheets/sheet"):
                _check_stored(root)
                _check_calls(root, archive.namelist())


def _check_formulas(workbook, functions):
    shapes = {
        (sheet, re.sub(r"(?<=[A-Z])\d+\b", "9", text))
        for (sheet, _, _), text in formulas(workbook).items()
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
                names = workbook[other.strip("'") or sheet].defined_names
                assert REFERENCE.fullmatch(target) or target in names, text
    for sheet in workbook:
        for name in sheet.defined_names:
            assert not re.fullmatch(r"[a-z]{1,3}\d+|r\d*(c\d*)?|c\d*", name, re.I)


def _check_stored(sheet):
    for cell in sheet.iter("{*}c"):
        if cell.find("{*}f") is not None and cell.get("t") != "str":
            assert re.fullmatch(r"-?[\d.]+(e[+-]?\d+)?|#N/A", cell.findtext("{*}v") or ""), (
                cell.get("r")
            )


def _check_calls(sheet, parts):
    """Calls by name, and nothing else, are dynamic arrays, and none touches a merged cell."""
    merged = [CellRange(area.get("ref")) for area in sheet.iter("{*}mergeCell")]
    for formula in sheet.iterfind(".//{*}c/{*}f"):
        cell = formula.getparent()
        if CATALOGUE.keys().isdisjoint(re.findall(r"(\w+)\(", formula.text or "")):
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
        sheet, cells = ref.findtext("{*}f").rsplit("!", 1)
        expected = [values.get((sheet.strip("'"), *at)) for at in CellRange(cells).cells]
        cached = [point.text for point in ref.iter("{*}v")]
        if ref.tag.endswith("numRef"):
            cached = [text if text == "#N/A" else float(text) for text in cached]
        assert agree(cached, expected), ref.findtext("{*}f")
