"""Nothing that a user can type or save gives a traceback."""

import datetime
import math
import random
import shutil
import struct
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.classroom.course import KEY, TEMPLATE
from tests.headless.cases import each_function
from tests.tables.saving import as_xlsx
from xlbayes import InputError, udfs
from xlbayes.catalog.cells import ERRORS
from xlbayes.questions.language import Scope, read

pytestmark = pytest.mark.usefixtures("few_spare_rows")

ODD = [None, "", " ", "x", "half", "#N/A", "#SPILL!", True, False, 0, -1, 2, 10**400, -2146826243]
ODD += [
    0.0,
    1.0,
    0.5,
    5e-324,
    1e-300,
    1e308,
    -1e308,
    math.nan,
    math.inf,
    Decimal("0.3"),
    datetime.datetime(2020, 1, 1),
]


def any_value(rng):
    (of_any_bits,) = struct.unpack("d", rng.randbytes(8))
    return rng.choice([rng.choice(ODD), rng.random(), of_any_bits, float(rng.randrange(10))])


def any_argument(rng, example):
    """A value, a range, a list or ragged rows; or as many values as the example has."""

    def some(count):
        return [any_value(rng) for _ in range(count)]

    width = rng.randint(1, 3)
    shapes = [
        lambda: any_value(rng),
        lambda: [some(width) for _ in range(rng.randint(0, 4))],
        lambda: some(rng.randint(0, 3)),
        lambda: [some(rng.randint(0, 2)) for _ in range(rng.randint(0, 2))],
        lambda: some(len(example)) if isinstance(example, list) else any_value(rng),
    ]
    return rng.choice(shapes)()


@each_function
def test_no_cell_value_makes_a_function_raise_or_give_nan(function):
    """Drawn without Hypothesis, which takes twenty times as long over a case as the function."""
    rng = random.Random(function.name)
    example = [*function.example, *[None] * (len(function.parameters) - len(function.example))]
    for _ in range(2 * settings().max_examples):
        args = example.copy()
        for index in rng.choices(range(len(args)), k=rng.randint(1, 3)):
            args[index] = any_argument(rng, example[index])
        check_call(function, args)


def check_call(function, args):
    result = getattr(udfs, function.name)(*args)
    rows = result if isinstance(result, list) else [[result]]
    assert len(set(map(len, rows))) == 1
    has_labels = function.fields[:1] in [("measure",), ("group",), ("learner",), ("effect",)]
    for row in rows[1:] if function.fields and len(rows) > 1 else rows:
        for value in row[has_labels:]:
            assert value in ERRORS[1:] or (type(value) is float and math.isfinite(value)), args


PIECES = [
    *'()+-*/^%,;{}"= .',
    "1",
    "0",
    "1e400",
    "0.5",
    "d",
    "w",
    "é",
    "²",
    "٣",
    "SDT_HIT(",
    "ROC_AUC(",
    "LN(",
    "SDT_RATE(",
    "BAYES_SEQ(",
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_answer_gives_a_number_or_a_message(text):
    try:
        found = Scope(1, {"d": [1.5], "w": ["half"]}).each(read(text, ["d", "w"]))[0]
    except InputError as error:
        found = str(error)
    assert isinstance(found, str) or math.isfinite(found)


def settles(outcome):
    if outcome.returncode:
        outcome.refused("xlbayes: ")
    else:
        assert outcome.stdout


TOML_VALUES = [
    "1",
    "-1",
    "0",
    "1e400",
    "nan",
    "9" * 30,
    "true",
    "1979-05-27",
    '""',
    '"x"',
    '"{d}"',
    '"\\u0000"',
    "[]",
    "[1, [2]]",
    '["ROC"]',
]
TOML_VALUES += [
    "{}",
    "{ choose = 1 }",
    '{ choose = [1, "a", {}] }',
    "{ from = 0, to = 1e300, step = 1e-300 }",
    '{ from = "a", to = 1, step = 1 }',
    "[{}]",
]
KEYS = [
    "lesson",
    "format",
    "title",
    "sheets",
    "seed",
    "formulas",
    "inputs",
    "variables",
    "questions",
    "d",
    "id",
    "text",
    "answer",
    "points",
    "tolerance",
]


@settings(max_examples=200)
@given(st.sampled_from(KEYS), st.sampled_from(TOML_VALUES), st.integers(0, 20))
def test_any_template(run, key, value, at):
    lines = TEMPLATE.splitlines()
    existing = [index for index, line in enumerate(lines) if line.startswith(f"{key} =")]
    at = existing[0] if existing else at % 6
    lines[at : at + bool(existing)] = [f"{key} = {value}"]
    Path("t.toml").write_text("\n".join(lines), encoding="utf-8")
    settles(run("build", "t.toml", "--force"))


CELLS = [
    "",
    " ",
    "0",
    "1",
    "2",
    "1,5",
    "0.5",
    "1e999",
    "-1",
    "NA",
    "None",
    "x",
    '"',
    "é",
    "²",
    "=1",
    "a\nb",
    "../x",
    "\x00",
    "9" * 400,
]
COMMANDS = [
    "batch t.toml t.csv -o out",
    "analyze trials t.csv --stimulus s --signal 1 --response r --by id -o out.xlsx",
    "analyze ratings t.csv --stimulus s --signal 1 --rating d -o out.xlsx",
    "analyze ratings t.csv --stimulus s --signal 1 --response r --confidence d --by id",
    "analyze ratings t.csv --counts r d -o out.xlsx",
    "analyze roc t.csv --label s --positive 1 --score d --score r --where d>-5 -o out.xlsx",
]


@pytest.mark.parametrize("command", COMMANDS)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 4), st.sampled_from(CELLS)), max_size=4),
    st.integers(0, 6),
    st.sampled_from([",", ";", "\t", "xlsx"]),
)
def test_any_table(run, command, changes, length, separator):
    rows = [
        ["id", "s", "r", "d"],
        *([f"p{n}", str(n % 2), str(n // 2 % 2), str(n)] for n in range(5)),
    ]
    for row, column, cell in changes:
        rows[row][column : column + 1] = [cell.strip("\0") if separator == "xlsx" else cell]
    rows = rows[: 6 - length // 3 * (length - 1)]
    Path("t.csv").write_bytes(
        as_xlsx([[c[:40] for c in r] for r in rows])
        if separator == "xlsx"
        else "\n".join(map(separator.join, rows)).encode()
    )
    Path("t.toml").write_text(TEMPLATE, encoding="utf-8")
    shutil.rmtree("out", ignore_errors=True)
    settles(run(*command.split(), "--force"))


@given(st.sampled_from(["ps/007.xlsx", KEY]), st.data())
def test_any_damage_to_a_workbook(batch, run, name, data):
    if not Path(KEY).exists():
        batch().ok()
    sound = Path(name).read_bytes()
    Path(name).write_bytes(damaged(sound, data))
    try:
        settles(run("grade", KEY, "ps", "-o", "g.xlsx", "--force"))
    finally:
        Path(name).write_bytes(sound)


def damaged(workbook, data):
    """With a byte changed, either in the zip or in one of its parts."""

    def changed(content):
        at = data.draw(st.integers(0, len(content) - 1))
        return (
            content[:at]
            + data.draw(st.sampled_from([b"", b"9", b"<", b"\xff", b"99999999999"]))
            + content[at + 1 :]
        )

    if data.draw(st.booleans()):
        return changed(workbook)
    with ZipFile(BytesIO(workbook)) as source, ZipFile(buffer := BytesIO(), "w") as target:
        victim = data.draw(st.sampled_from([name for name in source.namelist() if "work" in name]))
        for name in source.namelist():
            target.writestr(
                name, changed(source.read(name)) if name == victim else source.read(name)
            )
    return buffer.getvalue()
