"""What every sheet of every lesson must be, for a student to learn from it."""

import re
from functools import cache

import pytest

from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.formulas import formulas

UNFOLDED = re.compile(
    r"\b(AND|OR|IF|NOT)\((TRUE|FALSE)\b|\b(AND|OR)\([^()]*,(TRUE|FALSE)[,)]"
    r"|[(,]-?[\d.]+(=|<>|<=?|>=?)-?[\d.]+[,)]|\.\d*(0{5}|9{5})\d"
)
each_lesson = pytest.mark.parametrize("lesson", ["sdt", "bayes", "experience"])


@cache
def pages(lesson):
    return Generator(Template(lesson=lesson)).book.pages


def written(lesson):
    for page in pages(lesson):
        for cell, (text, *_) in formulas(page, "native"):
            yield f"{page.name}!{cell.name or cell.letter + str(cell.row)}", cell, text


@each_lesson
def test_a_named_formula_is_short_and_written_in_names(lesson):
    found = [(where, text) for where, cell, text in written(lesson) if cell.name]
    assert len(found) > 20
    assert not [(where, text) for where, text in found if len(text) > 100]
    results = [(w, text) for w, cell, text in written(lesson) if cell.name and cell.by_name]
    single_cell = re.compile(r"(?<![:\w])\$[A-Z]+\$\d+(?![:\d])")
    assert not [(where, text) for where, text in results if single_cell.search(text)]


@pytest.mark.parametrize("lesson", ["sdt", "bayes", "experience", "functions"])
def test_constants_are_folded(lesson):
    assert not [(where, text) for where, _, text in written(lesson) if UNFOLDED.search(text)]


@each_lesson
def test_a_sheet_shows_its_equation(lesson):
    for page in filter(lambda page: isinstance(page, Dashboard), pages(lesson)):
        assert any(cell.row == 1 and "=" in str(cell.content) for cell in page.cells), page.name
