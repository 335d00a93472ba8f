import tomllib
from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlbayes
from tests.support import ROOT, load
from xlbayes import Template
from xlbayes.generator import starter, writer
from xlbayes.generator.reader import TemplateReader
from xlbayes.lessons import LESSONS


def edited(**sheets):
    """The sdt starter with these cells changed. A pair is a value and its number format."""
    book = load(xlbayes.template("sdt", "t.xlsx", force=True), values=False)
    for sheet, cells in sheets.items():
        for where, typed in cells.items():
            cell = book[sheet][where]
            cell.value, cell.number_format = typed if type(typed) is tuple else (typed, "General")
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_starter_batches_and_is_never_built_over(run, lesson):
    run("template", lesson, "-o", "t.xlsx").ok()
    Path("class.csv").write_text("id\n" + "\n".join(f"p{n}" for n in range(3)))
    run("batch", "t.xlsx", "class.csv", "-o", "ps").ok()
    assert "t-preview.xlsx" in run("build", "t.xlsx").ok()
    run("build", "t.xlsx", "-o", "t.xlsx", "--force").refused("the template itself")
    run("template", "t-preview.xlsx").refused("a student's workbook")
    run("template", ROOT / "tests/format-1/key.xlsx").refused("an answer key")


@pytest.mark.parametrize("path", sorted(ROOT.glob("templates/*.toml")), ids=lambda path: path.stem)
def test_a_shipped_template_converts_and_comes_back(run, path):
    run("template", path, "-o", "t.xlsx").ok()
    run("template", "t.xlsx", "-o", "t.toml").ok()
    assert Template.load("t.xlsx") == Template.load(path) == Template.load("t.toml")


TEXT = st.text('aé1.,;%="\\ \n', max_size=6)
WORDS = TEXT.filter(str.strip)
NUMBER = st.integers(-99, 99) | st.floats(-1e9, 1e9)
SHARE = st.floats(0, 1)
RULE = st.one_of(
    NUMBER,
    TEXT,
    st.fixed_dictionaries({"choose": st.lists(NUMBER | TEXT, min_size=1, max_size=3)}),
    st.fixed_dictionaries({"from": NUMBER, "to": NUMBER, "step": NUMBER}),
)
MISTAKE = st.fixed_dictionaries({"answer": WORDS}, optional={"credit": SHARE, "feedback": WORDS})
QUESTION = st.one_of(
    st.fixed_dictionaries(
        {"text": WORDS, **own},
        optional={"points": SHARE, "solution": WORDS, "follow_through": SHARE},
    )
    for own in (
        {"kind": st.just("text")},
        {"answer": WORDS, "tolerance": st.sampled_from([0, 0.02, "2%"])},
        {"answer": WORDS, "mistakes": st.lists(MISTAKE, max_size=2)},
        {"answer": WORDS, "choices": st.lists(TEXT | NUMBER | st.booleans(), min_size=2)},
    )
)
TEMPLATE = st.fixed_dictionaries(
    {"lesson": st.just("experience"), "questions": st.lists(QUESTION, min_size=1, max_size=3)},
    optional={
        **dict.fromkeys(["title", "seed", "instructions"], WORDS),
        "sheets": st.lists(st.sampled_from(["ROC", "Hot Stove"]), max_size=2),
        "sliders": st.booleans(),
        "follow_through": SHARE,
        "inputs": st.dictionaries(st.sampled_from(["wins", "dprime"]), RULE),
        "variables": st.dictionaries(
            st.sampled_from("abé"), RULE | st.fixed_dictionaries({"formula": WORDS})
        ),
        "data": st.just({"rows": 7, "columns": {"x": "ROW()", "y": 2}, "hide": ["y"]}),
    },
)


@settings(max_examples=25)
@given(TEMPLATE)
def test_every_setting_comes_back(given):
    template = Template.of(given, "t")
    assert Template.of(TemplateReader(writer.workbook(template), "t").settings, "t") == template
    text = "\n".join(starter.toml_lines(template.settings))
    assert Template.of(tomllib.loads(text), "t") == template


def test_cells_as_a_spreadsheet_stores_them(run):
    path = edited(
        Settings={"C10": True},
        Variables={"E6": "0,9", "F6": "=4/2"},
        Questions={
            "E6": '=_xlfn.STDEV.S(yes)+_xludf.LEN("_xlfn.")',
            "G6": (0.02, "0%"),
            "G7": 0.02,
            "F8": "yes\nno; 0.50",
            "K5": "Notes",
            "K6": date(2027, 1, 2),
        },
        Mistakes={"B6": "HIT ", "D6": (0.25, "0%")},
    )
    template = Template.load(path)
    hit, miss, bias, _ = template.questions
    assert template.sliders
    assert template.variables["d"] == {"from": 0.9, "to": 2, "step": 0.1}
    assert hit.answer == '=STDEV.S(yes)+LEN("_xlfn.")'
    assert (hit.tolerance, miss.tolerance, hit.mistakes[0].credit) == ("2%", 0.02, 0.25)
    assert bias.choices == ["yes", "no", "0.50"]


def test_moved_columns_and_rows_change_nothing(run):
    clean = Template.load(edited())
    book = load("t.xlsx")
    book["Questions"].move_range("E1:E20", cols=9)
    book["Questions"]["N5"] = "ANSWER "
    for sheet in book:
        sheet.insert_rows(7, 2)
        sheet.insert_rows(1, 3)
        sheet["A1"], sheet.title = "Spring term", f"{sheet.title.lower()} "
    book.save("t.xlsx")
    assert Template.load("t.xlsx") == clean


@pytest.mark.parametrize(
    ("sheet", "cell", "typed", "words"),
    [
        ("Questions", "E7", "=1-hti", "Did you mean 'hit'"),
        ("Questions", "E7", None, "answer is missing"),
        ("Questions", "F8", "yes, no", "semicolon"),
        ("Questions", "G6", "tight", "must be a number"),
        ("Questions", "B7", "hit", "already in use"),
        ("Mistakes", "D6", (date(2027, 1, 2), "d-mmm"), "made a date"),
        ("Mistakes", "D6", 50, "a share"),
        ("Mistakes", "B6", "hits", "no question"),
        ("Variables", "H7", "d / e", "no variable"),
        ("Variables", "B7", "D", "also in Variables!B6"),
        ("Data", "C5", 10**6, "limit"),
        ("Settings", "C5", "std", "no lesson"),
    ],
)
def test_an_error_names_its_cell(run, sheet, cell, typed, words):
    run("build", edited(**{sheet: {cell: typed}})).refused(f"t.xlsx, {sheet}!{cell}:", words)


def test_a_renamed_column_is_not_taken_for_notes(run):
    run("build", edited(Questions={"H5": "Marks"})).refused("headed Points", "'Marks'")


@pytest.mark.parametrize(
    ("part", "size", "words"),
    [("content.xml", 1, "choose .xlsx"), ("a", 1, "not a readable"), ("a", 10**7 + 1, "10 MB")],
)
def test_other_files_are_refused(run, part, size, words):
    with ZipFile("t.xlsx", "w", ZIP_DEFLATED) as archive:
        archive.writestr(part, "x" * size)
    run("build", "t.xlsx").refused("t.xlsx", words)
