"""The named LAMBDAs in IronCalc."""

import math
import random

import ironcalc
import pytest
from openpyxl.utils import get_column_letter

from tests.headless import books
from tests.headless.cases import BLANK, OMITTED, agree, cases, engine
from tests.support import load
from xlbayes.catalog import Option
from xlbayes.engine import CATALOGUE
from xlbayes.generator.build import workbook
from xlbayes.lessons import LESSONS

CLOSED = {name: function for name, function in CATALOGUE.items() if function.closed_form}
each_lambda = pytest.mark.parametrize("function", CLOSED.values(), ids=CLOSED)


def in_ironcalc(data, folder):
    (folder / "book.xlsx").write_bytes(data)
    return ironcalc.load_from_xlsx(str(folder / "book.xlsx"), "en", "UTC")


@pytest.fixture(scope="module")
def data():
    return workbook("functions", formulas="lambda")


@pytest.fixture
def calls(data, tmp_path):
    def evaluate(name, argument_lists):
        model = in_ironcalc(data, tmp_path)
        model.add_sheet("Test")
        for index, args in enumerate(argument_lists):
            row, typed = 10 * index + 1, []
            for column, arg in enumerate(args, 2):
                values = [value for (value,) in arg] if isinstance(arg, list) else [arg]
                for at, value in enumerate(values, row):
                    if value not in (BLANK, OMITTED):
                        text = isinstance(value, str) and value != "#DIV/0!"
                        model.set_user_input(
                            2,
                            at,
                            column,
                            f"'{value}" if text else f"={value}".replace("#DIV/0!", "1/0"),
                        )
                letter = get_column_letter(column)
                end = f":{letter}{row + len(values) - 1}" if isinstance(arg, list) else ""
                typed.append("" if arg == OMITTED else f"{letter}{row}{end}")
            model.set_user_input(2, row, 1, f"={name}({','.join(typed).rstrip(',')})")
        model.evaluate()
        return [model.get_cell_value(2, 10 * index + 1, 1) for index in range(len(argument_lists))]

    return evaluate


@each_lambda
def test_the_table_of_cases(calls, function):
    table = list(cases(function))
    for case, found in zip(table, calls(function.name, [case.args for case in table]), strict=True):
        assert agree(found, "#VALUE!" if case.kind == "range" else case.expected, 1e-8), (
            case,
            found,
        )


@each_lambda
def test_generated_arguments(calls, function):
    rng = random.Random(function.name)

    def draw(p):
        if p.optional and rng.random() < 0.3:
            return OMITTED
        if isinstance(p.kind, Option):
            return rng.choice(p.kind.choices)
        low, high = p.kind.domain.low, p.kind.domain.high
        if rng.random() < 0.15:
            return rng.choice([-1, 0, 0.5, 1, 2])
        value = rng.uniform(max(low, -3), high if math.isfinite(high) else 9 if low == 0 else 3)
        return round(value, 0 if p.kind.domain.whole else 2)

    lists = [[draw(p) for p in function.parameters] for _ in range(200)]
    for args, found in zip(lists, calls(function.name, lists), strict=True):
        assert agree(found, engine(function.name, *args), 1e-7), (args, found)


def test_each_has_its_help_and_fits_excels_limits(data):
    names = load(data).defined_names
    assert names.keys() == CLOSED.keys()
    for name, defined in names.items():
        assert defined.comment.startswith(f"{name}(")
        assert len(defined.comment) <= 255
        assert len(defined.attr_text) <= 8192


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_lesson(lesson, tmp_path):
    data = workbook(lesson, formulas="lambda")
    model, sheets = in_ironcalc(books.with_wrong_values(data), tmp_path), load(data).sheetnames
    model.evaluate()
    cells = books.formula_cells(data)
    found = {(sheet, *at): model.get_cell_value(sheets.index(sheet), *at) for sheet, *at in cells}
    assert not books.differences(found, books.stored(data), cells, 1e-7)
