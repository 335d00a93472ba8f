"""Whose each file is taken to be, by its name and by what it holds."""

from dataclasses import replace

import pytest

from tests.classroom.desk import RIGHT, graded, key_for, paper, sent
from xlbayes.classroom.marking.entries import NoQuestionsError
from xlbayes.classroom.marking.submissions import Submission
from xlbayes.errors import InputError


def folder(name, number=1):
    return f"{name}_{number}_assignsubmission_file/x.xlsx"


def explained(key, *files, **options):
    return [each.explained for each in graded(key, *files, **options).results]


@pytest.mark.parametrize(
    ("where", "error", "status"),
    [
        ("A.xlsx", InputError, "unreadable"),
        ("b/a/x.xlsx", InputError, "unreadable"),
        ("a.pdf", InputError, "ok"),
        ("a.xlsx", NoQuestionsError, "unreadable"),
        (sent("a", 5), InputError, "unreadable"),
        (sent("a", 5), NoQuestionsError, "ok"),
    ],
)
def test_a_second_file_that_cannot_be_read(where, error, status):
    key = key_for("ab")
    grades = graded(key, paper(key, "a", RIGHT, "mine.xlsx"), Submission(where, None, error("No")))
    own, other = grades.results
    assert (own.status, own.files, other.status) == (status, ["mine.xlsx", where], "missing")
    assert grades.strays == []


def test_a_classmates_workbook_is_marked_on_its_own_numbers():
    questions = [
        {"text": "{n}", "answer": "n", "solution": "It is {n}."},
        {"text": "{r}", "answer": "r"},
    ]
    variables = {"n": {"from": 1, "to": 9999, "step": 1}, "r": {"formula": "RANDBETWEEN(1, 9999)"}}
    key = key_for("abc", questions, {"b": "Red", "c": "Red"}, variables=variables, seed="steady")
    answers = key.variants[2].answers
    grades = graded(
        key,
        paper(key, "c", answers, folder("Red")),
        paper(key, "c", answers, folder("Sample a", 2)),
    )
    assert grades.table["total"].to_list() == [None, 2, 2]
    (copied,) = grades.open_items
    assert copied.entry.splitlines() == [
        f"wrong folder: {folder('Sample a', 2)} it is the workbook of c",
        "As that student's, it has 2 of 2 points.",
    ]
    assert grades.decide("b", "q2", 0).open_items[0].text == f"{answers[1]:.0f}"


def test_a_sender_outside_the_class_earns_nobody_a_mark_if_most_are_inside():
    key = key_for("abc")
    known = [paper(key, each, RIGHT, sent(each, 5)) for each in "ab"]
    stranger = paper(key, "c", RIGHT, sent("z", 5))
    assert explained(key, *known, stranger)[2].startswith("foreign file Set_z")
    assert explained(key, known[0], stranger)[2].startswith("ok")


def test_moodle_numbers_its_senders_afresh_in_each_download():
    key = key_for("ab")
    files = [paper(key, "a", RIGHT, f"1.zip/{folder('Sample a', 1)}")]
    files += [paper(key, "a", RIGHT, f"2.zip/{folder('Sample b', 2)}")]
    files += [paper(key, "b", RIGHT, f"3.zip/{folder('Sample b', 3)}")]
    assert [each.status for each in graded(key, *files).results] == ["ok", "wrong folder"]


def test_folders_that_are_no_students_may_be_groups():
    key = key_for("abc")
    red, blue = paper(key, "a", RIGHT, folder("Red")), paper(key, "b", RIGHT, folder("Blue", 2))
    note = "if Blue is a group, give the list of groups among the files"
    assert [each.notes for each in graded(key, red, blue).results] == [[], [], [note]]
    assert explained(key, red)[2] == "missing: no file"
    assert explained(key, red, replace(blue, where=folder("Sample b", 2)))[2] == "missing: no file"


def test_a_workbook_under_several_names_is_listed_unless_a_platform_named_it():
    key = key_for("abc")
    names = {"a": ["in/a.xlsx", "in/other.xlsx"], "b": ["1/x.xlsx", "2/x.xlsx"]}
    names["c"] = [sent("c", 4), sent("c", 5)]
    files = [paper(key, each, RIGHT, where) for each in names for where in names[each]]
    assert [each.copies for each in graded(key, *files).results] == [["other.xlsx"], [], []]


def test_a_workbook_of_another_version_or_another_class():
    key = key_for("a")
    work = paper(key, "a", RIGHT, "x.xlsx")
    older = replace(work, entries=replace(work.entries, fingerprint="OLDER"))
    assert explained(key, older) == ["foreign file x.xlsx: it has other questions or numbers"]
    stray = replace(older, entries=replace(older.entries, id="z"))
    assert graded(key, stray).strays == ["foreign file x.xlsx: its student is not in the key"]


@pytest.mark.parametrize(
    ("typed", "found", "has_moved"),
    [
        ((0.48, "", "yes", ""), {"displaced": [1.0]}, True),
        ((0.48, 1.0, "yes", "Hm."), {"displaced": [1.0]}, False),
        ((0.48, 9.6, "", "Hm."), {"loose_words": ["yes"]}, True),
        ((0.48, "", "yes", "Hm."), {"loose_words": ["sorry"]}, False),
        ((0.48, "", "yes", ""), {"elsewhere": [9.6]}, True),
        ((0.48, "", "yes", ""), {"elsewhere": [9.7]}, False),
        (("9,6", "", "yes", ""), {}, True),
        ((0.48, "yes", "", ""), {}, True),
    ],
)
def test_a_blank_waits_if_its_answer_may_be_somewhere_else(typed, found, has_moved):
    key = key_for("a")
    work = paper(key, "a", typed)
    (status,) = explained(key, replace(work, entries=replace(work.entries, **found)))
    assert ("moved out of their rows" in status) == has_moved


def test_a_stray_answer_is_found_even_if_it_equals_the_points():
    key = key_for("a", [{"text": "?", "answer": "2", "points": 2}])
    work = paper(key, "a", ("",))
    (status,) = explained(key, replace(work, entries=replace(work.entries, elsewhere=[2.0])))
    assert "moved out of their rows" in status


def test_the_same_work_from_two_unknown_senders_is_a_duplicate():
    key = key_for("a")
    (status,) = explained(key, *(paper(key, "a", RIGHT, sent(each, 5)) for each in "yz"))
    assert status.startswith("duplicate")
