"""Every workbook there is, and inputs to try in it."""

import random
from functools import cache, lru_cache

from lxml import etree
from openpyxl.worksheet.cell_range import CellRange

from tests.headless import cells as xml
from tests.headless.cases import agree
from tests.support import ROOT, rewritten
from xlbayes.generator.build import workbook
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import inputs_of
from xlbayes.workbook.cell import Field
from xlbayes.workbook.compiled import CompiledWorkbook

TEMPLATES = sorted((ROOT / "templates").glob("*.toml"))
SOURCES = {name: name for name in LESSONS} | {path.stem: str(path) for path in TEMPLATES}


@cache
def built(source, mode):
    """The file of a lesson or a shipped template, which is the same for every test."""
    return workbook(SOURCES[source], formulas=mode)


@cache
def made(lesson, mode):
    book = Generator(Template.load(lesson).changed(formulas=mode)).book
    return book, CompiledWorkbook(book)


def scenarios(book, count):
    """Inputs at each end, at random, and unusable."""
    rng = random.Random(2014)
    fields = {name: found[0] for name, found in inputs_of(book).items() if found[0].domain}

    def draw(field, ends):
        low, high = field.domain.low, field.domain.high
        if rng.random() < ends:
            return rng.choice([low, high, min(max(0, low), high), field.default])
        value = rng.uniform(max(low, -60), min(high, 60))
        return round(value) if field.domain.whole else min(max(round(value, 3), low), high)

    yield {name: field.domain.low for name, field in fields.items()}
    yield {name: field.domain.high for name, field in fields.items()}
    for index in range(count):
        yield {name: draw(field, index % 2 * 0.6) for name, field in fields.items()}
    for unusable in ("", "ten", -1e9):
        yield dict.fromkeys(fields, unusable)


def typed(book, inputs):
    """The cells that a person would type the inputs in."""
    return {
        (page.name, cell.row, cell.column): inputs[cell.content.name]
        for page in book.pages
        for cell in page.cells
        if isinstance(cell.content, Field) and cell.content.name in inputs
    }


def stored(data):
    return {place: value for place, value, _ in xml.read(data) if value != ""}


def formulas(data):
    """The text of each formula. In a filled column, all but the first are only =."""
    cells = ((place, cell[0]) for place, _, cell in xml.read(data))
    return {place: f"={first.text or ''}" for place, first in cells if first.tag == xml.FORMULA}


def formula_cells(data):
    """Those that hold a formula or text that looks like one, and those that one spills into."""
    found = []
    for place, value, cell in xml.read(data):
        if cell[0].get("t") == "array":
            found += [(place[0], *at) for at in CellRange(cell[0].get("ref")).cells]
        elif cell[0].tag == xml.FORMULA or str(value).startswith("="):
            found.append(place)
    return list(dict.fromkeys(found))


def with_wrong_values(data):
    """The same file with every computed value spoilt, so that only recalculation helps."""

    def spoil(sheet):
        for cell in [*sheet.findall(".//{*}c/{*}f/.."), *_spilled(sheet)]:
            cell.attrib.pop("t", None)
            cell[-1].text = "-777"

    return edited(data, spoil)


@lru_cache(maxsize=1)
def without_spilled_values(data):
    def empty(sheet):
        for cell in _spilled(sheet):
            cell.getparent().remove(cell)

    return edited(data, empty)


def without_cells(data):
    return edited(data, lambda sheet: etree.strip_elements(sheet, "{*}c", "{*}mergeCells"))


def edited(data, edit):
    def changed(part):
        edit(sheet := etree.fromstring(part))
        return etree.tostring(sheet, encoding="utf-8")

    return rewritten(data, "xl/worksheets/sheet", changed)


def _spilled(sheet):
    areas = (CellRange(formula.get("ref")) for formula in sheet.iterfind(".//{*}f[@t='array']"))
    places = {at for area in areas for at in list(area.cells)[1:]}
    cells = sheet.iter("{*}c") if places else []
    return [cell for cell in cells if xml.row_and_column(cell.get("r")) in places]


def differences(found, expected, cells, tolerance=1e-8):
    def value(values, cell):
        return "" if values.get(cell) is None else values[cell]

    pairs = ((cell, value(found, cell), value(expected, cell)) for cell in cells)
    return [pair for pair in pairs if not agree(pair[1], pair[2], tolerance)][:8]
