"""Every workbook there is, and inputs to try in it."""

import random
import re
from functools import cache
from io import BytesIO
from zipfile import ZipFile

from tests.headless.cases import agree
from tests.support import ROOT, contents, load
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import inputs_of
from xlbayes.workbook.cell import Field
from xlbayes.workbook.compiled import CompiledWorkbook

TEMPLATES = sorted((ROOT / "templates").glob("*.toml"))
SOURCES = {name: name for name in LESSONS} | {path.stem: str(path) for path in TEMPLATES}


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
    return contents(load(data))


def formula_cells(data):
    found = contents(load(data, values=False))
    return [cell for cell, value in found.items() if str(value).startswith("=")]


def with_wrong_values(data):
    """The same file with every formula's stored value spoilt, so that only recalculation helps."""
    buffer = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(buffer, "w") as target:
        for name in source.namelist():
            spoilt = re.sub(
                rb'(?: t="\w+")?><f>([^<]*)</f><v>[^<]*', rb"><f>\1</f><v>-777", source.read(name)
            )
            target.writestr(name, spoilt)
    return buffer.getvalue()


def differences(found, expected, cells, tolerance=1e-8):
    def value(values, cell):
        return "" if values.get(cell) is None else values[cell]

    pairs = ((cell, value(found, cell), value(expected, cell)) for cell in cells)
    return [pair for pair in pairs if not agree(pair[1], pair[2], tolerance)][:8]
