"""What the platform's lists and names make of lateness, drafts and groups. Papers are out of 10."""

from dataclasses import replace
from datetime import date
from itertools import permutations

import pytest

from tests.classroom.desk import ESSAY, RIGHT, RULES, graded, key_for, paper, sent
from xlbayes.classroom.marking.submissions import Submission
from xlbayes.errors import InputError

SUBMITTED, DRAFT = "Submitted for grading", "Draft (not submitted)"


def folder(name, number=1):
    return f"{name}_{number}_assignsubmission_file/x.xlsx"


def with_lists(grades, place, *lists):
    """Each list is Moodle's, and has a status and a day of October for Sample a."""
    for n, (status, day) in enumerate(lists):
        time = f'"{date(2026, 10, day):%A}, {day} October 2026, 9:00 AM"' if day else "-"
        (path := place / f"{n}.csv").write_text(
            "Identifier,Full name,Status,Grade,Last modified (submission),Last modified (grade)\n"
            f"Participant 1,Sample a,{status},,{time},-\n"
        )
        grades = grades.with_export(path)
    return grades


@pytest.mark.parametrize(
    ("lists", "status", "notes"),
    [
        ([(DRAFT, 6), (SUBMITTED, 5)], "ok", []),
        ([(SUBMITTED, 4), (f"{SUBMITTED} - 2 hours late", 6)], "ok", ["2 hours late"]),
        ([(SUBMITTED, None), (f"{SUBMITTED} - 2 hours late", 6)], "ok", ["2 hours late"]),
        ([(SUBMITTED, 6), (f"{SUBMITTED} - 2 hours late", 6)], "ok", []),
        ([(DRAFT, 5), (DRAFT, 6)], "draft", []),
    ],
    ids=["submitted since", "sent again", "no time", "excused", "still a draft"],
)
def test_the_later_of_two_lists_counts_in_either_order(tmp_path, lists, status, notes):
    key = key_for("a")
    grades = graded(key, paper(key, "a", RIGHT, folder("Sample a")))
    for order in permutations(lists):
        (result,) = with_lists(grades, tmp_path, *order).results
        assert (result.status, result.notes) == (status, notes)


def test_lists_that_agree_on_the_days_give_one_penalty_and_one_quotation(tmp_path):
    key = key_for("a", rules=RULES)
    grades = graded(key, paper(key, "a", RIGHT, folder("Sample a")))
    for order in permutations((f"{SUBMITTED} - {n} hours late", 6) for n in (2, 5)):
        listed = with_lists(grades, tmp_path, *order)
        assert (listed.results[0].total, listed.open_items[0].entry) == (5, "2 hours late")


@pytest.mark.parametrize(
    ("names", "days"),
    [
        ([sent("a", 5), "Set_a_attempt_2026-13-45-09-00-00_x.xlsx"], 0),
        ([sent("a", 5), sent("a", 6)], 0),
        ([sent("a", 8), sent("a", 6)], 1),
        ([sent("a", 8), sent("a", 7)], 2),
        ([sent("a", 5), "mine.xlsx"], 0),
        ([sent("a", 6), "mine.xlsx"], None),
    ],
)
def test_a_copy_with_no_time_matters_only_if_the_others_were_late(names, days):
    key = key_for("a", rules=RULES)
    for order in permutations(names):
        (result,) = graded(key, *(paper(key, "a", RIGHT, each) for each in order)).results
        assert result.days_late == days


def test_canvas_says_who_was_late_but_not_by_how_much():
    key = key_for("ab", rules=RULES)
    names = {"a": "samplea_LATE_101_7001_x.xlsx", "b": "sampleb_102_7002_x.xlsx"}
    grades = graded(key, *(paper(key, each, RIGHT, names[each]) for each in names))
    assert [(each.total, each.notes) for each in grades.results] == [(None, ["late"]), (6, [])]
    assert "1 late: a" in grades.summary
    decided = [grades.decide("a", "days late", days).results[0] for days in (0, 1)]
    assert [(each.total, each.is_excused) for each in decided] == [(6, True), (5, False)]


@pytest.mark.parametrize(("question", "days"), [("days late", None), ("rate", 2)])
def test_only_an_unclear_row_on_lateness_holds_the_penalty_back(question, days):
    key = key_for("a", rules=RULES)
    grades = graded(key, paper(key, "a", RIGHT, sent("a", 7)), decisions=[("a", question, "?")])
    assert (grades.results[0].days_late, grades.results[0].total) == (days, None)


def test_a_groups_essay_is_listed_once_under_its_first_id_whatever_the_lists_order():
    key = key_for("cab", groups=dict.fromkeys("abc", "Red"))
    grades = graded(key, paper(key, "b", ESSAY, folder("Red")))
    assert [(item.id, item.question) for item in grades.open_items] == [("a", "why")]


def test_a_list_that_names_a_group_has_all_its_members(tmp_path):
    key = key_for("abc", groups={"a": "Red", "b": "Red"})
    (path := tmp_path / "groups.csv").write_text("id,group\na,RED\nc,RED\n")
    grades = graded(key, paper(key, "a", RIGHT, folder("Red"))).with_export(path)
    assert [each.total for each in grades.results] == [6, None, 6]


def test_the_rule_for_missing_work_spares_only_the_team_of_one_who_handed_in():
    key = key_for("abcd", groups={"a": "Red", "b": "RED", "c": "Blue"}, rules={"missing": 1})
    assert [r.total for r in graded(key, paper(key, "a", RIGHT)).results] == [6, None, 1, 1]


@pytest.mark.parametrize(("known", "strangers", "total"), [(3, 2, None), (2, 2, 6), (2, 1, None)])
def test_an_unknown_sender_is_a_stranger_if_more_senders_are_known(known, strangers, total):
    key = key_for("abcyz")
    files = [paper(key, each, RIGHT, sent(each, 5)) for each in "abc"[:known]]
    files += [paper(key, each, RIGHT, sent(f"{each}9", 5)) for each in "zy"[:strangers]]
    assert graded(key, *files).results[-1].total == total


def test_a_file_that_cannot_be_read_is_listed_for_each_member_of_its_group():
    key = key_for("abc", groups={"a": "Red", "b": "Red"})
    results = graded(key, Submission(folder("Red"), None, InputError("Damaged."))).results
    assert [(each.status, each.files) for each in results] == [
        *[("unreadable", [folder("Red")])] * 2,
        ("missing", []),
    ]


@pytest.mark.parametrize(("other", "total"), [(("",), 1), ((-1.0,), None)])
def test_a_second_members_workbook_matters_only_if_something_is_typed_in_it(other, total):
    key = key_for(
        "ab",
        [{"text": "{n}", "answer": "n"}],
        {"a": "Red", "b": "Red"},
        variables={"n": {"from": 1, "to": 9999, "step": 1}},
        seed="steady",
    )
    own = paper(key, "a", key.variants[0].answers, folder("Red"))
    second = replace(paper(key, "b", other), where=own.where.replace("x.xlsx", "y.xlsx"))
    assert [each.total for each in graded(key, own, second).results] == [total] * 2


@pytest.mark.parametrize(("due", "total"), [("09:00", 6), ("08:59", None)])
def test_work_that_a_list_has_on_time_waits_only_if_it_came_after_due(tmp_path, due, total):
    key = key_for("a", rules={"late": 1, "due": f"2026-10-05T{due}:00"})
    grades = graded(key, paper(key, "a", RIGHT, folder("Sample a")))
    assert with_lists(grades, tmp_path, (SUBMITTED, 5)).results[0].total == total


def test_a_list_of_another_assignment_holds_back_no_draft(tmp_path):
    key = key_for("a")
    grades = graded(key, paper(key, "a", RIGHT, folder("Sample a", 9)))
    assert with_lists(grades, tmp_path, (DRAFT, 5)).results[0].total == 6


def test_the_rule_for_missing_work_waits_if_the_list_has_an_upload(tmp_path):
    key = key_for("ab", rules={"missing": 0})
    grades = with_lists(graded(key, paper(key, "b", RIGHT)), tmp_path, (SUBMITTED, 5))
    assert grades.results[0].total is None
    assert "says that they uploaded something" in grades.open_items[0].reason


def test_a_sender_who_has_a_namesake_without_a_file_is_noted():
    key = key_for("ab")
    twins = [replace(v, student=replace(v.student, name="Sample Twin")) for v in key.variants]
    key = replace(key, variants=twins)
    grades = graded(key, paper(key, "a", RIGHT, folder("Sample Twin")))
    assert [r.notes for r in grades.results] == [["the sender may be their namesake b"], []]


def test_a_workbook_of_an_older_version_cannot_be_chosen():
    key = key_for("a")
    work = paper(key, "a", RIGHT)
    older = replace(work, entries=replace(work.entries, fingerprint="OLDER"))
    assert [item.question for item in graded(key, older).open_items] == ["total"]


def test_one_entry_in_a_workbook_with_other_numbers_makes_it_other_work():
    questions = [{"text": "{n}", "answer": "n"}, {"text": "?", "answer": "3"}]
    variables = {"n": {"from": 1, "to": 9999, "step": 1}}
    key = key_for("ab", questions, {"a": "Red", "b": "Red"}, variables=variables, seed="steady")
    own = paper(key, "a", (5.0, 3.0), folder("Red"))
    second = paper(key, "b", (5.0, ""), own.where.replace("x.xlsx", "y.xlsx"))
    assert [each.status for each in graded(key, own, second).results] == ["duplicate"] * 2
