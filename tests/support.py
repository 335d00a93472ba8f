"""What tests in several folders share."""

import csv
import os
import re
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from lxml import etree

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
NO_DRAWING = '<wsDr xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"/>'
MERGED = re.compile(rb"(?s)<mergeCells.*</mergeCells>")  # which openpyxl is slow to load
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

# Fisher's examples at d' = 2, recomputed with mpmath: prior, payoffs, best c, and at that c the
# expected utility, its variance and P(signal | yes); then the best c for utility over variance.
FISHER = [
    (0.5, (10, -10, -5, 5), -0.3465735903, 5.325708433, 34.13682968, 0.7801278693, -0.3465735903),
    (0.85, (10, -10, -5, 5), -1.213874118, 8.144865681, 22.41116304, 0.9053200738, -1.213874118),
    (0.5, (50, -10, -5, 5), -0.8958797346, 24.33767599, 635.3919579, 0.679243621, -0.5015410351),
    (
        0.01,
        (100, -1000, -50, 100),
        1.301344843,
        91.61045161,
        7650.58089,
        0.2650757603,
        0.3746950079,
    ),
    (
        0.05,
        (100, -1000, -50, 100),
        0.4760044072,
        73.52133783,
        18953.03671,
        0.3448746105,
        -0.3542427317,
    ),
]


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/{name}, which is not part of the project")
    return SHARED / name


def shared_rows(name):
    with shared(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def need(found, what):
    """Skip without a program, except in CI, which has installed it."""
    if not found:
        (pytest.fail if os.environ.get("XLBAYES_NO_SKIP") else pytest.skip)(f"needs {what}")
    return found


def load(source, *, values=True):
    """With its formulas a workbook is whole, to be saved again. Its values need less."""
    if values:
        source = rewritten(without_charts(source), "xl/worksheets/sheet", partial(MERGED.sub, b""))
    source = BytesIO(source) if isinstance(source, bytes) else source
    return openpyxl.load_workbook(source, data_only=values)


def opened(source):
    return ZipFile(BytesIO(source) if isinstance(source, bytes) else source)


def sheet_parts(archive):
    """Each sheet's title, and the name of its part."""
    links = etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): "xl/" + link.get("Target").removeprefix("/xl/") for link in links}
    sheets = etree.fromstring(archive.read("xl/workbook.xml")).iter("{*}sheet")
    return {sheet.get("name"): parts[sheet.get(RELATION)] for sheet in sheets}


def without_charts(source):
    """Charts change no cell, and take a third of the time of openpyxl and LibreOffice."""
    return rewritten(source, "xl/drawings/drawing", lambda _: NO_DRAWING)


def rewritten(source, start, change):
    """The file, with a change to each part whose name has this start."""
    with opened(source) as whole, ZipFile(copy := BytesIO(), "w") as changed:
        for name in whole.namelist():
            part = whole.read(name)
            changed.writestr(name, change(part) if name.startswith(start) else part)
    return copy.getvalue()


def named(sheet, name):
    """The cell that a sheet-scoped name stands for."""
    return sheet[sheet.defined_names[name].attr_text.split("!")[1].replace("$", "")]


def contents(workbook):
    return {
        (sheet.title, cell.row, cell.column): cell.value
        for sheet in workbook
        for cell in sheet._cells.values()
        if cell.value not in (None, "")
    }
