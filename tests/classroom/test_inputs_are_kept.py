"""No output replaces an input, even with --force or through a link."""

import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

import xlbayes
from tests.classroom.course import KEY, TEMPLATE, hand_in
from xlbayes.errors import InputError

pytestmark = pytest.mark.usefixtures("few_spare_rows")

UPLOAD = ("--into", "export.csv", "--column", "Grade", "--unscaled")


@pytest.fixture
def everything(batch):
    """Gives a function that reads every file."""
    batch(table="id\ns1\ns2\ns3\n").ok()
    hand_in("ps/s1.xlsx", "in/s1.xlsx")
    hand_in("ps/s2.xlsx", "in/s2-feedback.xlsx")
    hand_in("ps/s2.xlsx", "in/s2.xlsx")
    Path("in/s3.xlsx").write_bytes(b"damaged")
    Path("in/s3.csv").write_text("q1,q2\n0.5,0.69\n")
    Path("export.csv").write_text("id,Grade\ns1,\ns2,\n")
    Path("d.csv").write_text("id,question,points\ns1,q1,1\n")
    Path("linked.xlsx").hardlink_to("in/s1.xlsx")
    return lambda: {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-o", "in/s1.xlsx"], "students' work"),
        (["-o", "in/../in/s3.xlsx"], "students' work"),
        (["-o", "in/s3.csv"], "students' work"),
        (["-o", "linked.xlsx"], "students' work"),
        (["-o", KEY], "is the key"),
        (["-o", "d.csv", "--decisions", "d.csv"], "your decisions"),
        (["-o", "d.csv", "--decisions", "d.csv", *UPLOAD], "your decisions"),
        (["-o", "export.csv", *UPLOAD], "export"),
    ],
)
def test_grades_replace_no_input(everything, run, options, words):
    before = everything()
    run("grade", KEY, "in", *options, "--force").refused(words)
    assert everything() == before


def test_a_workbook_of_decisions_is_no_gradebook(everything, run):
    book = Workbook()
    book.active.title = "Decisions"
    book.active.append(["id", "question", "points"])
    book.save("d.xlsx")
    run("grade", KEY, "in", "--decisions", "d.xlsx", "-o", "d.xlsx").refused("your decisions")


def test_feedback_replaces_no_submission(everything):
    before = everything()
    with pytest.raises(InputError, match="students' work"):
        xlbayes.grade(KEY, "in").feedback("in", force=True)
    assert everything() == before


@pytest.mark.parametrize(
    "options", [["-o", "in/g.xlsx"], ["-o", "in/g.csv"], ["-o", "in/u.csv", *UPLOAD]]
)
def test_earlier_results_may_lie_among_the_submissions(everything, run, options):
    for entry in (0.69, 0.1):
        hand_in("ps/s1.xlsx", "in/s1.xlsx", q2=entry)
        run("grade", KEY, "in", *options, "--feedback", "in/back", "--force").ok()


def test_other_commands_replace_no_input(run):
    Path("t.toml").write_text(TEMPLATE)
    run("template", "t.toml", "-o", "t.toml", "--force").refused("the template itself")
    assert Path("t.toml").read_text() == TEMPLATE
    Path("data.csv").write_text("score,ill\n1,0\n2,1\n3,0\n4,1\n")
    Path("same.csv").hardlink_to(shutil.copy("data.csv", "own.csv"))
    roc = ["analyze", "roc", "own.csv", "--score", "score", "--label", "ill", "--positive", "1"]
    run(*roc, "-o", "same.csv", "--force").refused("one of the data files")
