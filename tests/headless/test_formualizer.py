"""Every workbook, recalculated by an engine that shares no code with ours."""

import random

import pytest

import xlbayes
from tests.headless import books
from tests.headless.engines import in_formualizer
from xlbayes.lessons import LESSONS
from xlbayes.workbook.values import CellValues

MODES = pytest.mark.parametrize("mode", ["native", "addin"])


@MODES
@pytest.mark.parametrize("source", books.SOURCES)
def test_as_built(source, mode):
    data = books.built(source, mode)
    cells = books.formula_cells(data)
    found = in_formualizer(books.with_wrong_values(data), cells)
    assert cells
    assert not books.differences(found, books.stored(data), cells)


@MODES
@pytest.mark.parametrize("lesson", LESSONS)
def test_with_other_inputs(lesson, mode):
    book, compiled = books.made(lesson, mode)
    data = compiled.fill({})
    cells = books.formula_cells(data)
    scenarios = list(books.scenarios(book, 4))
    for inputs, filled in zip(scenarios, compiled.fill_all(scenarios), strict=True):
        found = in_formualizer(data, cells, books.typed(book, inputs))
        assert not books.differences(found, books.stored(filled), cells), inputs


@pytest.mark.parametrize("lesson", LESSONS)
def test_only_the_workings_ever_hold_an_error(lesson):
    book, _ = books.made(lesson, "native")
    copies = list(books.scenarios(book, 300))
    evaluate = CellValues(copies)
    for page in book.pages:
        for cell in page.cells:
            values = evaluate(cell)
            if cell.column <= page.last_column:
                broken = (values != values).any(axis=1)
                assert not broken.any(), (page.name, cell.letter, cell.row, copies[broken.argmax()])


def test_the_risk_averse_criterion_follows_the_engine():
    book, _ = books.made("sdt", "native")
    (cell,) = (cell for page in book.pages for cell in page.cells if cell.name == "risk_criterion")
    rng = random.Random(7)
    names = [
        "dprime",
        "prior",
        "payoff_hit",
        "payoff_miss",
        "payoff_false_alarm",
        "payoff_correct_rejection",
    ]
    rows = [
        [
            round(rng.uniform(-1, 6), 1),
            round(rng.random(), 2),
            *(rng.randint(-20, 40) for _ in range(4)),
        ]
        for _ in range(1500)
    ]
    rows += [[2, 0.5, 5, 5, 5, 5], [0, 0.5, 10, -10, -5, 5], [2, 1, 1, 0, 0, 1], [2, 0, 0, 0, 0, 0]]
    shown = CellValues([dict(zip(names, row, strict=True)) for row in rows])(cell)[:, 0]
    for row, found in zip(rows, shown, strict=True):
        try:
            expected = pytest.approx(xlbayes.eu_risk_criterion(*row), abs=0.01)
        except xlbayes.InputError:
            expected = "none between −4 and 4"
        assert found == expected, row
