"""Honest work is found wherever a spreadsheet has put it, or else is left for the teacher."""

import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classroom.course import KEY, TEMPLATE, grades, hand_in, hit_rate
from tests.headless.engines import soffice
from tests.support import load, named, shared
from xlbayes.questions import NumberQuestion

QUESTION = NumberQuestion(text="", answer="0")


def outcome(run, *sources):
    row = grades(run, *sources)["007"]
    return row["total"], row["status"].split()[0].rstrip(":;")


def zipped(target, members):
    with ZipFile(target, "w") as archive:
        for name, source in members.items():
            archive.write(source, name)


@pytest.fixture
def issued(batch):
    batch(table="id\n007\nother\n").ok()
    return "ps/007.xlsx"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"D9": "q1", "D10": "q2"}, ("", "check")),  # a cell inserted
        ({"D8": "q2"}, ("", "check")),  # a cell deleted
        ({"D8": "q1", "H12": "q2"}, ("", "check")),
        ({"D8": "q1", "F9": "q2"}, ("", "check")),  # over the points
        ({"D8": "q1", "E9": "0,5"}, ("", "check")),
        ({"D8": "q1", "D10": 0.3}, ("", "check")),
        ({"D8": "q1", "D9": "q2", "D12": 5, "G8": 7}, ("3", "ok")),  # workings
        ({"D8": "q1", "H12": 5, "D11": "no idea"}, ("2", "ok")),
        ({"D8": "q2", "D9": "q1"}, ("0", "ok")),
        ({"D8": "q1", "D9": "q2", "B10": "q2", "D10": 0.1}, ("", "check")),  # a repeated row
    ],
)
def test_answers_out_of_their_rows(run, issued, cells, expected):
    answers = {"q1": hit_rate(issued), "q2": 0.69}

    def place(book):
        for address, value in cells.items():
            book["Questions"][address] = value if address[0] == "B" else answers.get(value, value)

    hand_in(issued, "in/a.xlsx", place, q1=None, q2=None)
    assert outcome(run) == expected


def test_a_row_inserted_under_a_question(run, issued):
    def insert(book):
        book["Questions"].insert_rows(9)
        book["Questions"]["D9"] = hit_rate(issued)

    hand_in(issued, "in/a.xlsx", insert, q1=None)
    row = grades(run)["007"]
    assert (row["q1"], row["q2"], row["total"]) == ("", "1", "")


@given(st.floats(0.02, 900), st.sampled_from([1, -1]), st.integers(3, 6))
def test_a_lost_decimal_mark_never_earns_a_silent_0(size, sign, decimals):
    stored = float(f"{sign * size:.{decimals}f}".replace(".", ""))
    assert QUESTION.mark(stored, sign * size).points is None


def test_a_thousands_mark_taken_for_a_decimal_one():
    assert QUESTION.mark(1.25, 1250).points is None


def test_answer_cells_refuse_text(issued):
    sheet = load(issued)["Questions"]
    rules = {str(rule.sqref): rule for rule in sheet.data_validations.dataValidation}
    rule = rules[named(sheet, "answer_q1").coordinate]
    assert (rule.type, rule.showErrorMessage, rule.error) == ("decimal", True, "Type a number.")
    assert float(rule.formula1) < -1e99 < 1e99 < float(rule.formula2)


def test_totals_keep_their_fractions(batch, run):
    batch(template=TEMPLATE.replace("points = 2", "points = 0.25")).ok()
    hand_in("ps/007.xlsx", "in/a.xlsx")
    assert outcome(run) == ("1.25", "ok")


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_other_formats(run, issued, tmp_path, suffix):
    hand_in(issued, "a.xlsx")
    convert = ["--convert-to", suffix, "--outdir", "in", "a.xlsx"]
    subprocess.run([*soffice(tmp_path), *convert], check=True, capture_output=True)
    assert outcome(run) == ("3", "ok")


def test_zips_inside_zips(run, issued):
    hand_in(issued, "a.xlsx")
    hand_in("ps/other.xlsx", "b.xlsx")
    zipped("mine.zip", {"work/a.xlsx": "a.xlsx", "__MACOSX/._a.xlsx": "t.toml"})
    zipped("all.zip", {"x/mine.zip": "mine.zip", "y/renamed.zip": "b.xlsx"})
    assert [row["total"] for row in grades(run, "all.zip").values()] == ["3", "3"]
    zipped("3.zip", {"all.zip": "all.zip"})
    zipped("4.zip", {"3.zip": "3.zip", "b.xlsx": "b.xlsx"})
    assert "past the limit" in run("grade", KEY, "4.zip", "-o", "g.csv").ok()


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ({}, ("3", "ok")),
        ({"q2": None}, ("3", "ok")),
        ({"q1": None, "q2": None}, ("3", "ok")),
        ({"q2": 0.1}, ("", "duplicate")),
    ],
)
@pytest.mark.parametrize("name", ["a", "z"])
def test_two_files(run, issued, other, expected, name):
    hand_in(issued, "in/m.xlsx")
    hand_in(issued, f"in/{name}.xlsx", **other)
    assert outcome(run) == expected


@pytest.mark.parametrize(("first", "copy"), [(None, 0.69), (0.69, None), (0.69, 0.69)])
def test_a_copied_sheet(run, issued, first, copy):
    def duplicate(book):
        book.copy_worksheet(book["Questions"])["D9"] = copy

    hand_in(issued, "in/a.xlsx", duplicate, q2=first)
    assert outcome(run) == ("3", "ok")


def test_answers_shared_between_two_copies_of_the_sheet(run, issued):
    def split(book):
        book.copy_worksheet(book["Questions"])["D8"] = None
        book["Questions"]["D9"] = None

    hand_in(issued, "in/a.xlsx", split)
    assert outcome(run) == ("3", "ok")


@pytest.mark.parametrize("name", ["007.numbers", "007/work.pdf", "007.zip"])
def test_a_file_that_cannot_be_read_is_on_its_senders_row(run, issued, name):
    hand_in("ps/other.xlsx", "in/b.xlsx")
    Path("in", name).parent.mkdir(exist_ok=True)
    Path("in", name).write_bytes(b"something else")
    assert outcome(run) == ("", "unreadable")


def test_the_wrong_key_fails_and_writes_nothing(batch, run):
    batch(table="id\n" + "\n".join(f"s{n}" for n in range(40))).ok()
    shutil.move("ps", "in")
    Path(KEY).unlink()
    batch(template=TEMPLATE.replace("sesame", "wide")).ok()
    run("grade", KEY, "in", "-o", "g.csv").refused("0 of 3 students (007, NA, b2)", "40 files")
    assert not Path("g.csv").exists()


def test_many_missing_students_take_one_line(batch, run):
    batch(table="id\n" + "\n".join(f"s{n}" for n in range(40))).ok()
    assert run("grade", KEY, "ps/s9.xlsx", "-o", "g.csv").ok().splitlines() == [
        "Wrote g.csv: 1 of 40 students marked.",
        "39 missing: s0, s1, s2, s3, s4 and 34 more",
        "1 with no answer at all, and so 0: s9",
        "39 items for you to decide.",
        "Write a gradebook such as grades.xlsx, fill in the yellow cells of its sheet Decisions, "
        "save it, and mark again with --decisions grades.xlsx.",
    ]


def test_files_saved_by_other_programs(run):
    cases = shared("cases/class")
    run("grade", cases / "set-KEY-private.xlsx", *cases.glob("s[0-9]*"), "-o", "g.csv").ok()
    rows = {line[:3]: line for line in Path("g.csv").read_text("utf-8-sig").splitlines()}
    assert rows["s02"].endswith(",4,ok")
    assert all("check q" in rows[student] for student in ("s08", "s12", "s19"))


@pytest.mark.parametrize("name", ["a", "z"])
def test_an_untouched_copy_hides_no_stray_answer(run, issued, name):
    hand_in(issued, "in/m.xlsx", lambda book: book["Questions"].cell(12, 8, 0.69), q1=None, q2=None)
    shutil.copy(issued, f"in/{name}.xlsx")
    assert outcome(run) == ("", "check")


def test_an_empty_workbook_beside_another_file_is_no_0(run, issued):
    hand_in(issued, "in/007/a.xlsx", q1=None, q2=None)
    Path("in/007/answers.pdf").write_bytes(b"the real work")
    assert outcome(run) == ("", "unreadable")


def test_half_a_point_is_not_taken_for_a_stray_answer(batch, run):
    batch(template=TEMPLATE.replace("points = 2", "points = 0.5").replace("69/100", "0.5")).ok()
    hand_in("ps/007.xlsx", "in/a.xlsx", q2=None)
    assert outcome(run) == ("0.5", "ok")


def test_a_damaged_file_is_found_by_an_id_with_a_full_stop(batch, run):
    batch(table="id\na\na.b\n").ok()
    hand_in("ps/a.xlsx", "in/a.xlsx")
    Path("in/a.b.xlsx").write_bytes(b"damaged")
    assert [row["status"][:10] for row in grades(run).values()] == ["ok", "unreadable"]


@pytest.mark.parametrize(
    ("typed", "answer", "points"),
    [
        (0.5, 0.005, None), (100, 1, None), (150, 1.5, 0), (1, 100, None), (2, 200, 0),
        (0.0025, 0.25, None), (1, 1000, None), (0.999, 999, 0), (1e3, 1, None), (1, 0.001, None),
        (0.9, 0.0009, 0), (36_526, 5, None), (36_525, 5, 0), (73_051, 5, None), (73_052, 5, 0),
        (46_000.5, 5, 0), (46_000, 100, 0), (0.3, 0, 0), (40, 0, 0),
    ],
)  # fmt: skip
def test_which_wrong_entries_are_in_doubt(typed, answer, points):
    assert QUESTION.mark(float(typed), answer).points == points
