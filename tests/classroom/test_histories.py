"""Random histories of a course. The totals are worked out here, without xlbayes."""

import csv
import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlbayes
from tests.classroom.course import hand_in
from xlbayes.classroom.key import read_key

pytestmark = pytest.mark.usefixtures("few_spare_rows")

TEMPLATE = """
lesson = "sdt"
sheets = []
[variables]
d = {{ from = 0.5, to = 2.5, step = 0.01 }}
[[questions]]
text = "With d′ = {{d}} and c = 0.1, what is the hit rate?"
answer = "SDT_HIT(d, 0.1)"
points = 2
[[questions]]
text = "What is 69 of 100?"
answer = "0.69"
tolerance = {}
"""
#: Two are namesakes. The last two join later, if at all.
NAMES = ["Sample A", "Sample B", "Sample B", "Sample C", "Sample D"]
PEOPLE = st.integers(0, len(NAMES) - 1)
EVENTS = st.one_of(
    st.tuples(st.just("new_list"), st.sampled_from(["id", "email", "moodle"]), st.integers(0, 3)),
    st.tuples(st.just("join"), st.integers(3, 4)),
    st.tuples(st.just("send"), PEOPLE),
    st.tuples(st.just("send"), PEOPLE),
    st.tuples(st.just("overrule"), PEOPLE),
    st.tuples(st.just("penalise"), PEOPLE),
    st.tuples(st.just("comment"), PEOPLE),
    st.tuples(st.just("correct_tolerance")),
    st.tuples(st.just("through_gradebook")),
)


def email(person):
    return f"p{person}@example.org"


@dataclass
class Course:
    folder: Path
    people: list = field(default_factory=lambda: [0, 1, 2])
    tolerance: float = 0.01
    listed: tuple = ("id", 0)
    sent: set = field(default_factory=set)
    decided: dict = field(default_factory=lambda: {"q1": set(), "total": set(), "q2": set()})

    def __post_init__(self):
        self.folder.mkdir()
        self.key, self.store = self.folder / "ps-KEY-private.xlsx", self.folder / "decisions.csv"
        self.store.write_text("id,question,points,comment\n")
        self.new_list(*self.listed)
        self.send(0)

    def number(self, person):
        """Each list numbers the class afresh, and gives numbers that others have had."""
        return 1 + (person + self.listed[1]) % len(NAMES)

    def new_list(self, kind, shift):
        self.listed = kind, shift
        header, row = {
            "id": ("id,name,email", "{0},{1},{2}"),
            "email": ("name,email", "{1},{2}"),
            "moodle": ("Identifier,Full name,Email address", "Participant {0},{1},{2}"),
        }[kind]
        rows = (
            row.format(self.number(p), NAMES[p], email(p))
            for p in self.people[:: -1 if shift else 1]
        )
        (self.folder / "list.csv").write_text("\n".join([header, *rows]))
        (self.folder / "t.toml").write_text(TEMPLATE.format(self.tolerance), encoding="utf-8")
        self.made = xlbayes.batch(
            self.folder / "t.toml", self.folder / "list.csv", self.folder / "ps",
            id="email" if kind == "email" else None, jobs=1,
        )  # fmt: skip

    def join(self, person):
        self.people += {person} - set(self.people)
        self.new_list(*self.listed)

    def correct_tolerance(self):
        self.tolerance = 0.05
        self.new_list(*self.listed)

    def id(self, person):
        (found,) = (
            variant.student.id
            for variant in read_key(self.key).variants
            if ("email", email(person)) in variant.student.identifiers
        )
        return found

    def send(self, person):
        """The same work each time, under another name. Odd people are 0.03 out."""
        if person not in self.people:
            self.join(person)
        target = self.folder / "in" / f"{person} {len(list(self.folder.glob('in/*')))}.xlsx"
        hand_in(self.made.workbooks[self.id(person)], target, q2=0.69 + 0.03 * (person % 2))
        self.sent.add(person)

    def marked(self, decisions=None):
        return xlbayes.grade(self.key, self.folder / "in", decisions=decisions or self.store)

    def decide(self, person, question, points, comment):
        if person not in self.sent:
            self.send(person)
        self.marked().decide(email(person), question, points, comment, store=self.store)
        self.decided[question].add(person)

    def overrule(self, person):
        self.decide(person, "q1", 1.5, "")

    def penalise(self, person):
        self.decide(person, "total", -0.25, "Late.")

    def comment(self, person):
        self.decide(person, "q2", None, "Noted.")

    def through_gradebook(self):
        book = self.folder / "grades.xlsx"
        book.unlink(missing_ok=True)
        self.marked().save(book)
        assert self.marked(book).table.equals(self.marked().table)

    def expected(self, person):
        if person not in self.sent:
            return None
        first = 1.5 if person in self.decided["q1"] else 2
        second = 0.03 * (person % 2) <= self.tolerance
        return first + second - 0.25 * (person in self.decided["total"])

    def uploaded(self):
        export, upload = self.folder / "export.csv", self.folder / "upload.csv"
        export.write_text("mail,mark\n" + "".join(f"{email(p)},\n" for p in sorted(self.people)))
        self.marked().save(upload, into=export, column="mark", maximum=3)
        with upload.open(newline="") as file:
            return [float(row["mark"]) if row["mark"] else None for row in csv.DictReader(file)]


@settings(max_examples=12)
@given(st.lists(EVENTS, min_size=6, max_size=12), st.integers(0, 99))
def test_nobody_is_doubled_no_decision_is_lost_and_order_changes_no_total(tmp_path, events, seed):
    shuffled, outcomes = random.Random(seed).sample(events, len(events)), []
    for history in (events, shuffled):
        shutil.rmtree(tmp_path / "course", ignore_errors=True)
        course = Course(tmp_path / "course")
        for name, *arguments in history:
            getattr(course, name)(*arguments)
            assert len(read_key(course.key).variants) == len(course.people)
        assert len(list(course.made.folder.iterdir())) == len(course.people)
        comments = [item.comment for item in course.marked().open_items]
        assert comments.count("Noted.") == len(course.decided["q2"])
        assert comments.count("Late.") == len(course.decided["total"])
        outcomes.append(course.uploaded())
        assert outcomes[-1] == list(map(course.expected, sorted(course.people)))
    assert outcomes[0] == outcomes[1]
