"""Where a set stands, and files that only look like one. Each paper is worth 3 points."""

import os
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import xlbayes
from tests.classroom.course import KEY, TEMPLATE, hand_in
from tests.classroom.test_moodle import SUBMITTED, worksheet
from tests.classroom.test_platforms import WHEN
from tests.classroom.test_rules import A, B, marked, moodle, place
from tests.support import named
from xlbayes.classroom.marking.overview import Overview, Stage
from xlbayes.classroom.platforms.dates import in_english

LISTED = in_english(WHEN.strip('"'))


def sent_at(*times):
    for n, time in enumerate(times):
        os.utime(place(n), (time.timestamp(),) * 2)


@pytest.mark.parametrize("zone", [0, 8, -5.75])
def test_a_file_that_is_later_than_the_worksheet_knows(batch, zone):
    moodle(batch, *[SUBMITTED] * 3)
    listed = LISTED + timedelta(hours=zone, seconds=40)
    sent_at(listed, listed, listed + timedelta(hours=2))
    assert marked() == [3, 3, None]
    assert "handed in again since" in xlbayes.grade(KEY, "in").results[2].explained

    rows = worksheet(1, [SUBMITTED, SUBMITTED, f"{SUBMITTED} - 1 hour 5 mins late"]).decode()
    before, _, after = rows.rpartition(WHEN)
    fresh = f'{before}"{LISTED + timedelta(hours=2):%A, %d %B %Y, %I:%M %p}"{after}'
    Path("in/fresh.csv").write_text(fresh)
    assert marked() == [3, 3, 2.7]
    assert xlbayes.grade(KEY, "in").results[2].notes == ["1 hour 5 mins late"]


def test_the_time_of_unpacking_is_no_resubmission(batch):
    moodle(batch, *[SUBMITTED] * 3)
    sent_at(*(datetime(2030, 1, 1, 9, minute) for minute in (7, 7, 20)))
    assert marked() == [3, 3, 3]


def test_files_that_differ_only_below_an_essay_are_two_choices(batch):
    batch(template=TEMPLATE + '[[questions]]\nkind = "text"\ntext = "Why?"\n').ok()
    first = min(Path("ps").iterdir())
    for words in ("One.", "Two."):

        def go_on(book, words=words):
            named(book["Questions"], "answer_q3").offset(1, 0).value = words

        hand_in(first, f"in/{words}xlsx", go_on, q3="First,")
    grades = xlbayes.grade(KEY, "in")
    choice = grades.open_items[0]
    assert len(choice.choices) == 2
    assert grades.decide(choice.id, choice.question, 2).results[0].marks[2].typed == "First,\nTwo."


def test_the_name_of_the_root_is_no_sender(batch):
    batch().ok()
    root = Path("ps_3_2026_autumn")
    hand_in(min(Path("ps").iterdir()), root / "a.xlsx")
    (work,) = xlbayes.grade(KEY, root, root=root).results[0].work
    assert (work.where, work.sender) == ("a.xlsx", None)


def test_a_member_s_page_overrules_for_the_group_and_adjusts_for_one(batch):
    batch(table=worksheet(1)).ok()
    hand_in(f"ps/{A}.xlsx", "in/Red_1_assignsubmission_file/a.xlsx", q2=0)
    Path("in/w.csv").write_bytes(worksheet(1, [SUBMITTED] * 2 + ["No"], ["Red", "Red", "Blue"]))
    grades, store = xlbayes.grade(KEY, "in"), Path("decisions.csv")
    before = Overview(grades.key, grades)
    paper = before.paper(B)
    before.settle(paper.lines[1].items[0], "100%", "", "", store)
    before.settle(paper.on_the_whole[0], "-0.5", "", "Absent", store)
    after = Overview(grades.key, grades.with_decisions(store))
    assert [(each.stage, each.total) for each in after.standings] == [
        (Stage.READY, 3), (Stage.READY, 2.5), (Stage.ABSENT, None),
    ]  # fmt: skip
    assert (after.handed_in, after.next_pile) == (2, None)
