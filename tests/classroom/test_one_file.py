"""One workbook for the whole class."""

import re
import shutil
from pathlib import Path
from statistics import NormalDist
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.classroom.course import KEY, TEMPLATE, dprime, grades, hit_rate
from tests.support import load, named
from xlbayes.classroom.key import read_key
from xlbayes.generator.one_file.randomness import SheetRandomness

CLASS = "id,name\n007,Student 1\nAb.c@x.org,Student 2\ns3,Student 3\ns4,Student 4\ns5,Student 5\n"
FORMATS = "{big:#,##0.00} {-d:0.0%} {d / 7000:0.00E+00} {d / 3} {word} {half} {SDT_HIT(d, 1):0.000}"
RICH = (
    TEMPLATE.replace("[variables]", f'instructions = "{FORMATS} {"and so on " * 40}"\n[variables]')
    .replace("[[questions]]", """big = { formula = "d * 1234567" }
half = { formula = "d > 1.5" }
word = { choose = ["red", "blue"] }
unused = { formula = "d * 98765" }
[data]
rows = 30
[data.columns]
trial = "ROW()"
x = "ROUND(NORMSINV(RAND()) + d, 2)"
said = 'IF(x > 1, "yes", "no")'
[[questions]]""", 1)
    .replace("What is 69 of 100?", "What is the sum of x?")
    .replace("69/100", "SUM(x)")
)  # fmt: skip


def batch(run, *more, template=TEMPLATE, students=CLASS):
    Path("t.toml").write_text(template, encoding="utf-8")
    Path("class.csv").write_text(students, encoding="utf-8")
    return run("batch", "t.toml", "class.csv", "-o", "ps", "--one-file", *more)


def statuses(run):
    """With a sound file from s5, since a folder with none is refused as a whole."""
    book, d = load("ps/ps.xlsx"), read_key(Path(KEY)).variants[-1].values["d"]
    named(book["Questions"], "student_id").value = "s5"
    text = named(book["Questions"], "answer_q1").offset(0, -1)
    text.value = f"With d′ = {d} and c = 0.1, what is the hit rate?"
    book.save("in/sound.xlsx")
    return {student: row["status"] for student, row in grades(run).items()}


def test_students_type_their_ids_in_libreoffice_and_are_marked(run, tmp_path, in_calc):
    batch(run, template=RICH).ok()
    Path("in").mkdir()
    blank = (tmp_path / "ps" / "ps.xlsx").as_uri()
    for at, typed in enumerate(["7", " aB.C@X.org\xa0", "s3", "s4", "nobody"]):
        seen, done = tmp_path / f"seen{at}.xlsx", tmp_path / "in" / f"{at}.xlsx"
        in_calc("answer", blank, {"student_id": typed}, seen.as_uri())
        total = sum(row[1] for row in list(load(seen)["Data"].values)[1:])
        answers = {"answer_q1": str(hit_rate(seen)), "answer_q2": f"{total:.2f}"}
        in_calc("answer", seen.as_uri(), answers, done.as_uri())
    for name, sheet, cell, value in [
        ("2", "Questions", "C9", "d′ = 9"),
        ("3", "Data", "B2", 9),
    ]:
        book = load(f"in/{name}.xlsx", values=False)
        book[sheet][cell] = value
        book.save("edited.xlsx")
        done = tmp_path / "in" / f"{name}.xlsx"
        in_calc("answer", (tmp_path / "edited.xlsx").as_uri(), {}, done.as_uri())
    d = dprime("seen0.xlsx")
    shown = load("seen0.xlsx")["Questions"]["B6"].value.split()
    assert shown[:4] == [f"{d * 1234567:,.2f}", f"{-d:.1%}", f"{d / 7000:.2E}", f"{d / 3:.6g}"]
    assert shown[5:7] == [str(int(d > 1.5)), f"{NormalDist().cdf(d / 2 - 1):.3f}"]
    table = grades(run)
    assert [row["total"] for row in table.values()] == ["3", "3", "", "", ""]
    assert all("does not show the numbers" in table[each]["status"] for each in ("s3", "s4"))


def test_the_file_gives_nothing_away(run):
    batch(run, template=RICH).ok()
    assert [path.name for path in Path("ps").iterdir()] == ["ps.xlsx"]
    with ZipFile("ps/ps.xlsx") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert not re.search(rb"sesame|Student 1|x\.org|unused|\*98765|d = ", everything)
    book = load("ps/ps.xlsx")
    assert not re.search(r"\d", named(book["Questions"], "answer_q1").offset(0, -1).value)
    assert not any(value for row in list(book["Data"].values)[1:] for value in row)


@pytest.mark.parametrize(
    ("typed", "words"),
    [(None, "no student ID"), ("zz", "not on the class list"), ("s4", "workbook of s4"),
     ("S3", "without recalculating")],
)  # fmt: skip
def test_a_doubtful_file_is_flagged_on_its_senders_row(run, typed, words):
    batch(run).ok()
    book = load("ps/ps.xlsx", values=False)
    named(book["Questions"], "student_id").value = typed
    Path("in/Student 3_13_assignsubmission_file").mkdir(parents=True)
    book.save("in/Student 3_13_assignsubmission_file/ps.xlsx")
    found = statuses(run)
    assert words in found["s3"]
    assert [each for each, status in found.items() if status.startswith("ok")] == ["s5"]


def test_an_earlier_version_is_flagged(run):
    batch(run).ok()
    book = load("ps/ps.xlsx", values=False)
    named(book["Questions"], "student_id").value = "s3"
    Path("in").mkdir()
    book.save("in/ps.xlsx")
    batch(run, template=TEMPLATE.replace("2.5", "2.6")).refused("other questions or numbers")
    batch(run, "--force", template=TEMPLATE.replace("2.5", "2.6")).ok()
    assert "earlier version" in statuses(run)["s3"]


def test_a_late_student_joins_the_key_and_the_file_stays(run):
    batch(run).ok()
    before, first = Path("ps/ps.xlsx").read_bytes(), read_key(Path(KEY)).variants
    batch(run, students="id\nlate\n7\n").ok()
    now = {each.student.id: each.values for each in read_key(Path(KEY)).variants}
    assert list(now) == ["late", "007", "Ab.c@x.org", "s3", "s4", "s5"]
    assert (now["007"], now["s5"]) == (first[0].values, first[-1].values)
    assert Path("ps/ps.xlsx").read_bytes() == before


def test_the_two_kinds_of_set_do_not_mix(run):
    batch(run).ok()
    run("batch", "t.toml", "class.csv", "-o", "ps", "--force").refused("made with --one-file")
    shutil.rmtree("ps")
    Path(KEY).unlink()
    run("batch", "t.toml", "class.csv", "-o", "ps").ok()
    batch(run).refused("made without --one-file")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("rows = 30", 'rows = 30\nhide = ["trial"]\n', None),
        ('"ROW()"', '"x - AVERAGE(x)"', "column trial: In one file"),
        ("{half}", "{SUM(x)}", "down a column"),
        ("{half}", "{SDT_AFC(0.8, 3)}", "SDT_AFC has no plain formula"),
        ('"SUM(x)"', '"d * 1234567"', "The answer to q2 is big"),
        ("and so on", "and so on" * 25, "8,192"),
        ('["Start"]', '["ROC"]\ninputs = { sigma = { choose = [1, 2] } }', "sigma is drawn"),
    ],
)
def test_what_cannot_be_one_file_is_explained(run, old, new, words):
    outcome = batch(run, template=RICH.replace(old, new))
    outcome.refused(words) if words else outcome.ok()
    assert Path("ps").exists() == (words is None)


def test_hidden_columns_class_lists_and_moodle(run):
    hidden = RICH.replace("rows = 30", 'rows = 30\nhide = ["x"]').replace("SUM(x)", "1")
    batch(run, template=hidden).refused("column x is hidden")
    batch(run, "--moodle").refused("--moodle", "--one-file")
    batch(run, students="id,d\na,1\n").refused("sets d", "no class list")
    batch(run, students="id\nzoë\n").refused("row 2", "a to z")
    batch(run, students="id\n007\n7\n").refused("leading zeros")


def test_the_recipe_never_changes(run):
    randomness = SheetRandomness("open sesame")
    assert [randomness.index(each, "d", 1000) for each in ("s001", "s002", "7")] == [637, 578, 946]
    assert randomness.uniform(["s001"], "x", 0, 2).tolist() == [
        [0.23064005724020034, 0.40730567556986447]
    ]
    batch(run).ok()
    assert read_key(Path(KEY)).variants[0].fingerprint == "YGFII-FTLSA-BKUYI"


@settings(max_examples=30, derandomize=True)
@given(st.text("abcXYZ0189._@", min_size=1, max_size=40))
def test_an_id_has_the_same_luck_however_it_is_typed(student):
    luck = SheetRandomness("a").uniform(
        [student, f" 00{student.swapcase()} ", f"{student}0"], "x", 0, 3
    )
    assert luck[0].tolist() == luck[1].tolist()
    assert (luck[0].tolist() == luck[2].tolist()) == (not student.strip("0"))


def test_luck_is_even_and_unrelated_between_similar_ids():
    ids = [f"s{number:04}" for number in range(2000)]
    luck, other = (SheetRandomness("a").uniform(ids, "x", number, 50) for number in (0, 1))
    assert stats.kstest(luck.ravel(), "uniform").pvalue > 0.01
    assert len(np.unique(luck, axis=0)) == len(ids)
    for a, b in [(luck[1:], luck[:-1]), (luck[:, 1:], luck[:, :-1]), (luck, other)]:
        assert abs(np.corrcoef(a.ravel(), b.ravel())[0, 1]) < 0.012
