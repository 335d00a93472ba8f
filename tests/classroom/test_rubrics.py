"""An essay is marked by ticking lines. Each student has 3 points besides."""

from pathlib import Path

import pytest

import xlbayes
from tests.classroom.course import KEY, TEMPLATE, folder, hand_in
from tests.classroom.homework import feedback
from tests.classroom.test_decisions import AGAIN, decide, rows, table, totals
from tests.classroom.test_rules import recalculated
from tests.headless.audit import audit
from tests.support import load
from xlbayes import Template
from xlbayes.errors import InputError

pytestmark = pytest.mark.usefixtures("few_spare_rows")

ESSAY = TEMPLATE + '[[questions]]\nid = "why"\nkind = "text"\ntext = "Why?"\npoints = 3.5\n'
LINES = (
    '{ text = "Base rate", points = 2 }, { text = "=Example" }, { text = "Clear", points = 0.5 }'
)
RUBRIC = f"{ESSAY}rubric = [{LINES}]\n"
CLASS = "id\na\nb\nc\nd\ne\nf\n"


@pytest.fixture
def essays(batch):
    """The rubric is added after the set was handed out."""
    batch(template=ESSAY, table=CLASS).ok()
    issued = folder()
    for id in "abcdef":
        hand_in(f"ps/{id}.xlsx", f"in/{id}.xlsx", why=f"Because of {id}.")
    batch(template=RUBRIC, table=CLASS).ok()
    assert folder() == issued


def test_ticks_in_the_gradebook(essays, run, tmp_path):
    run("grade", KEY, "in", "-o", "g.xlsx").ok()
    audit("g.xlsx")
    assert rows("Decisions")[0]["expected"] == "A  Base rate (2)\nB  =Example (1)\nC  Clear (0.5)"
    typed = ["c, a", 0, 1.5, "AD", "BB", "A+b; & C"]
    decide(*((id, "why", each, None) for id, each in zip("abcdef", typed, strict=True)))
    expected = [5.5, 3, 4.5, None, None, 6.5]
    assert totals(recalculated(tmp_path)) == expected
    assert "letters ABC" in run(*AGAIN, "--feedback", "f").ok()
    assert totals() == expected
    told = {name[0]: feedback(data)["why"] for name, data in folder("f").items()}
    assert [told["a"][f"Rubric {letter}"] for letter in "ABC"] == [
        "✓ Got 2 of 2: Base rate", "✗ Missed, 0 of 1: =Example", "✓ Got 0.5 of 0.5: Clear",
    ]  # fmt: skip
    assert [told[id]["Rubric A"][:7] for id in "bc"] == ["✗ Misse", "Worth 2"]


def test_untidy_ticks_can_be_changed_in_the_next_gradebook(essays):
    def through_a_gradebook(*points):
        grades = xlbayes.grade(KEY, "in", decisions="d.csv" if Path("d.csv").exists() else None)
        Path("g.xlsx").write_bytes(grades.workbook())
        book = load("g.xlsx", values=False)
        for row, each in enumerate(points, 2):
            book["Decisions"].cell(row, 7).value = each
        book.save("g.xlsx")
        grades.bring_in("g.xlsx", store="d.csv")
        return [each.total for each in grades.with_decisions("d.csv").results[:4]]

    assert through_a_gradebook("c, a", "b a", "1,5", "c+b") == [5.5, 6, 4.5, 4.5]
    assert through_a_gradebook("B", None, 2) == [4, None, 5, 4.5]


def test_unclear_ticks_are_answered_with_the_letters(essays):
    with pytest.raises(InputError, match="letters ABC"):
        xlbayes.grade(KEY, "in").decide("a", "why", "A-C")


def test_ticks_are_tied_to_the_essay_and_the_lines(essays, batch):
    def now(rubric=RUBRIC):
        batch(template=rubric, table=CLASS).ok()
        return xlbayes.grade(KEY, "in", decisions="d.csv").table["total"].to_list()[:3]

    grades = xlbayes.grade(KEY, "in")
    for id, points in [("a", "AB"), ("b", "C"), ("c", 1)]:
        grades.decide(id, "why", points, store="d.csv")
    grades.decide("a", "why", None, "Good.", store="d.csv")
    assert now() == [6, 3.5, 4]
    hand_in("ps/b.xlsx", "in/b.xlsx", why="On second thoughts.")
    assert now(RUBRIC.replace("3.5", "4.5").replace("points = 2 }", "points = 3 }")) == [7, None, 4]
    assert now(RUBRIC.replace("Base rate", "Prior")) == [None, None, 4]
    assert now(ESSAY) == [None, None, 4]
    assert now() == [6, None, 4]


def test_other_lines_for_the_same_points_contradict_each_other(essays, batch):
    batch(template=RUBRIC.replace("= 2 }", "= 1 }").replace("= 0.5 }", "= 1.5 }"), table=CLASS).ok()
    given = table(*[(id, "why", t, "") for id, t in ["aA", "aB", "bA", "b1"]])
    grades = xlbayes.grade(KEY, "in", decisions=given)
    assert [each.total for each in grades.results[:2]] == [None, 4]
    assert grades.results[1].marks[2].ticks == "A"


def test_a_rubric_goes_to_a_workbook_and_back(run):
    Path("a.toml").write_text(RUBRIC.replace("points = 3.5", ""), encoding="utf-8")
    xlbayes.template(xlbayes.template("a.toml", "b.xlsx"), "c.toml")
    essay = Template.load("c.toml").questions[2]
    assert essay.points == 3.5
    assert [(line.text, line.points) for line in essay.rubric] == [
        ("Base rate", 2), ("=Example", 1), ("Clear", 0.5),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("3.5", "4", "add up to 3.5"), ("Clear", "base rate", "text of its own")],
)
def test_a_rubric_without_a_meaning(batch, old, new, words):
    batch(template=RUBRIC.replace(old, new)).refused(words)
