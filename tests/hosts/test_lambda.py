"""The named LAMBDAs in IronCalc."""

import json
import math
import random
from io import BytesIO
from zipfile import ZipFile

import ironcalc
import pytest
from openpyxl.utils import get_column_letter

from tests.headless import books
from tests.headless.cases import BLANK, OMITTED, agree, cases, engine
from tests.support import load, sheet_parts
from xlbayes.catalog import Option
from xlbayes.engine import CATALOGUE
from xlbayes.generator.build import workbook
from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS

CLOSED = {name: function for name, function in CATALOGUE.items() if function.closed_form}
each_lambda = pytest.mark.parametrize("function", CLOSED.values(), ids=CLOSED)


def in_ironcalc(data, folder):
    (folder / "book.xlsx").write_bytes(data)
    return ironcalc.load_from_xlsx(str(folder / "book.xlsx"), "en", "UTC")


def spilled(model, top, columns):
    """The value in column A of the empty sheet, or the rows that it fills."""
    rows = [
        [model.get_cell_value(0, row, column + 1) for column in range(columns)]
        for row in range(top, top + 9)
        if model.get_cell_value(0, row, 1) not in (None, "")
    ]
    return rows[0][0] if len(rows) == columns == 1 else rows


@pytest.fixture(scope="module")
def data():
    """The LAMBDAs, and one empty sheet."""
    return books.without_cells(
        workbook(Template(lesson="sdt", sheets=["Start"]), formulas="lambda")
    )


@pytest.fixture(scope="module")
def loaded(data, tmp_path_factory):
    return in_ironcalc(data, tmp_path_factory.mktemp("lambdas"))


@pytest.fixture
def model(loaded):
    yield loaded
    loaded.delete_columns(0, 1, 12)


@pytest.fixture
def calls(model):
    def evaluate(name, argument_lists):
        for index, args in enumerate(argument_lists):
            row, typed = 10 * index + 1, []
            for column, arg in enumerate(args, 2):
                values = [value for (value,) in arg] if isinstance(arg, list) else [arg]
                for at, value in enumerate(values, row):
                    if value not in (BLANK, OMITTED):
                        text = isinstance(value, str) and value != "#DIV/0!"
                        model.set_user_input(
                            0,
                            at,
                            column,
                            f"'{value}" if text else f"={value}".replace("#DIV/0!", "1/0"),
                        )
                letter = get_column_letter(column)
                end = f":{letter}{row + len(values) - 1}" if isinstance(arg, list) else ""
                typed.append("" if arg == OMITTED else f"{letter}{row}{end}")
            model.set_user_input(0, row, 1, f"={name}({','.join(typed).rstrip(',')})")
        model.evaluate()
        return [spilled(model, 10 * index + 1, 1) for index in range(len(argument_lists))]

    return evaluate


@each_lambda
def test_the_table_of_cases(calls, function):
    table = list(cases(function))
    for case, found in zip(table, calls(function.name, [case.args for case in table]), strict=True):
        assert agree(found, case.expected, 1e-8), (case, found)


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


@pytest.fixture
def typed(model):
    def evaluate(formula, columns=1):
        model.set_user_input(0, 1, 1, formula)
        model.evaluate()
        return spilled(model, 1, columns)

    return evaluate


@each_lambda
def test_arrays_of_one_value(typed, function):
    listed = ",".join(f"{{{json.dumps(each)}}}" for each in function.example)
    expected = engine(function.name, *function.example)
    assert agree(typed(f"={function.name}({listed})"), expected, 1e-8)


@each_lambda
def test_a_column_against_a_row(typed, function):
    """Each result is that of its own two values, even beside some that are out of range."""
    first, *rest = function.example
    down, across = [first, -1, first / 2], [each for one in rest[:1] for each in (one, -1, one / 2)]
    arrays = [f"{{{';'.join(map(str, down))}}}", f"{{{','.join(map(str, across))}}}"]
    listed = ",".join([*arrays[: 1 + len(rest)], *map(json.dumps, rest[1:])])
    others = [[each, *rest[1:]] for each in across] or [[]]
    expected = [[engine(function.name, each, *other) for other in others] for each in down]
    assert agree(typed(f"={function.name}({listed})", len(others)), expected, 1e-7)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=SDT_HIT({1;2},{0;0;0})", "#VALUE!"),
        ("=SDT_HIT({1,2},{0,0,0})", "#VALUE!"),
        ('=SDT_RATE(1,2,{"none";"none"})', "#VALUE!"),
        ('=SDT_RATE({1;3},4,{"none"})', [[0.25], [0.75]]),
        ("=SDT_RATE({1;3},{2;2})", [[0.5], ["#NUM!"]]),
        ("=SDT_FA(0,ROW()-1)", 0.5),
        ("=SUM(LEARN_MEAN({0;1;2},2))", 1.5),
    ],
)
def test_shapes(typed, formula, expected):
    assert agree(typed(formula), expected, 1e-8)


def test_each_has_its_help_and_fits_excels_limits(data):
    names = load(data).defined_names
    assert names.keys() == CLOSED.keys()
    for name, defined in names.items():
        assert defined.comment.startswith(f"{name}(")
        assert len(defined.comment) <= 255
        assert len(defined.attr_text) <= 8192


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_lesson(lesson, tmp_path):
    data = books.built(lesson, "lambda")
    model = in_ironcalc(books.with_wrong_values(data), tmp_path)
    sheets = list(sheet_parts(ZipFile(BytesIO(data))))
    model.evaluate()
    cells = books.formula_cells(data)
    found = {(sheet, *at): model.get_cell_value(sheets.index(sheet), *at) for sheet, *at in cells}
    assert not books.differences(found, books.stored(data), cells, 1e-7)
