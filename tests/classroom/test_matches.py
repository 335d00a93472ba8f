"""Answers that belong to a classmate."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import xlbayes
from benchmarks.matches import TEMPLATES, Course, prose
from tests.classroom.course import KEY, grades
from tests.support import load, named
from xlbayes.classroom.key import read_key
from xlbayes.questions.question import Verdict

FEW, SOME, MANY = list(TEMPLATES.values())[:3]
CLASS = "id,group\ntemplate,\nb,\nc,Red\nd,Red\ne,\n"
ESSAY = (
    "Most of the people who are tested are healthy, so even a small share of false alarms among "
    "them is a large number of people. It can easily be larger than the number who are both ill "
    "and positive, and then a positive result is more often wrong than right."
)


def hand_in(student, numbers_of=None, why=""):
    key = read_key(Path(KEY))
    variant = next(v for v in key.variants if v.student.id == (numbers_of or student))
    book = load(f"ps/{student}.xlsx", values=False)
    for question, answer in zip(key.questions, [*variant.answers[:-1], why], strict=True):
        named(book["Questions"], f"answer_{question.id}").value = answer
    Path("in").mkdir(exist_ok=True)
    book.save(f"in/{student}.xlsx")


def test_a_copier_is_noted_for_the_teacher_alone(batch, run, steady_seed):
    batch(template=MANY, table=CLASS).ok()
    for student, source in {"template": None, "b": "template", "c": "d", "d": None}.items():
        hand_in(student, source)
    found = grades(run)
    assert [s for s, row in found.items() if "matches" in row["status"]] == ["b"]
    assert "matches template" in found["b"]["status"].split("; ")
    marked = xlbayes.grade(KEY, "in")
    assert "  b matches template in both, positive, posterior, missed, loss" in marked.summary
    assert not any("late:" in line for line in marked.summary)
    for question in ("positive", "posterior", "loss"):
        marked = marked.decide("b", question, 0)
    marked.feedback("back")
    Path("list.csv").write_text("id,grade\nb,\n")
    marked.save("upload.csv", into="list.csv", column="grade", maximum=6)
    assert Path("upload.csv").read_text().split() == ["id,grade", "b,0"]
    with ZipFile(next(Path("back").glob("b*.xlsx"))) as feedback:
        assert not any(b"matches" in feedback.read(name) for name in feedback.namelist())


def test_both_authors_of_an_essay_are_noted_unless_in_one_group(batch, run):
    batch(template=FEW, table=CLASS).ok()
    other = " ".join(reversed(ESSAY.split()))
    essays = {"b": ESSAY, "e": ESSAY.upper().replace("SMALL", "tiny"), "c": other, "d": other}
    for student, essay in essays.items():
        hand_in(student, why=essay)
    notes = {s: row["status"].partition("matches ")[2] for s, row in grades(run).items()}
    assert notes == {"template": "", "b": "e", "c": "", "d": "", "e": "b"}


@pytest.mark.parametrize(
    ("essays", "noted"),
    [
        ([ESSAY] * 3, {"s0", "s1", "s2"}),
        ([ESSAY] * 6, set()),
        ([ESSAY[:100]] * 2, set()),
        ([f"{ESSAY} {prose(np.random.default_rng(seed), 12)}" for seed in (1, 2)], set()),
        ([ESSAY, ESSAY, ESSAY + prose(np.random.default_rng(0), 90)], set()),
    ],
    ids=[
        "a ring",
        "too many to be a ring",
        "short",
        "a quotation and a sentence each",
        "also quoted in an unlike essay",
    ],
)
def test_which_essays_match(essays, noted):
    course = Course(FEW, 8, np.random.default_rng(0))
    marks = {
        at: [*course.marks[at][:-1], course.marks[at][-1]._replace(typed=essay)]
        for at, essay in enumerate(essays)
    }
    assert {match.student for match in course.matches(range(8), marks)} == noted


@pytest.mark.parametrize(("template", "found"), [(FEW, 0), (SOME, 1), (MANY, 1)], ids=range(3))
def test_honest_classes_are_seldom_noted_and_copiers_are_found_if_variants_allow(template, found):
    course = Course(template, 1500, np.random.default_rng(1))
    assert course.false_notes(30, 600) < 6
    assert course.false_notes(1500, 1) == 0
    assert course.found(30, 10) == pytest.approx([found, 1], abs=0.35)


def test_questions_that_share_a_variable_count_once():
    """Four answers that each fit 1 student in 200 fit together as often, not 1 in 200⁴."""
    questions = "".join(
        f'[[questions]]\ntext = "{{a}} and {{b}}"\nanswer = "{n} * a"\n' for n in range(2, 6)
    )
    course = Course(
        'lesson = "bayes"\nsheets = []\n[variables]\na = { from = 1, to = 200, step = 1 }\n'
        f"b = {{ from = 1, to = 9000, step = 1 }}\n{questions}"
        '[[questions]]\nkind = "text"\ntext = "Why?"',
        30,
        np.random.default_rng(2),
    )
    _, marks, _ = course.with_copier(30)
    assert any(each[0].verdict is Verdict.WRONG for each in marks.values())
    assert course.found(30, 10)[0] == 0
