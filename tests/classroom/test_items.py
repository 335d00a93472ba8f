"""What the teacher reads in each thing to decide, and what follows. Papers are out of 10."""

from dataclasses import replace

import pytest

from tests.classroom.desk import ESSAY, QUESTIONS, RIGHT, class_of, graded, key_for, paper, sent
from xlbayes.questions.text import IN_WORDS

WORSE = (0.48, 1.0, "no", "")  # which earns 2


def asked(grades, question):
    (item,) = (each for each in grades.open_items if each.question == question)
    return item


def test_files_are_numbered_from_1_with_what_each_would_earn():
    item = asked(class_of({"a": [ESSAY, WORSE]}), "which file")
    assert item.reason == "Under points, type the number of the file to mark. Then mark again."
    assert item.entry.splitlines() == [
        "1: a.xlsx (6 of 10 points, with 1 answer to decide)",
        "2: a1.xlsx (2 of 10 points)",
    ]
    assert item.earlier == ""


def test_a_lone_file_in_doubt_is_chosen_by_typing_1():
    key = key_for("ab")
    item = asked(graded(key, paper(key, "a", RIGHT, sent("b", 5))), "which file")
    assert item.reason == "Under points, type 1 to mark this file. Then mark again."


def test_a_choice_is_asked_again_when_a_third_file_comes():
    row = asked(class_of({"a": [RIGHT, WORSE]}).decide("a", "which file", 2), "which file").row
    grades = class_of({"a": [RIGHT, WORSE, (0.12, "", "", "")]}, row)
    (item,) = (each for each in grades.open_items if each.is_open)
    assert (item.question, item.earlier) == ("which file", "a choice among other files")


def test_files_that_differ_only_in_the_words_beside_an_essay_are_both_offered():
    key = key_for("a")
    files = [paper(key, "a", ESSAY, name) for name in ("a.xlsx", "b.xlsx")]
    files = [
        replace(each, entries=replace(each.entries, words_beside={"why": [IN_WORDS, words]}))
        for each, words in zip(files, ("One.", "Two."), strict=True)
    ]
    grades = graded(key, *files)
    assert len(asked(grades, "which file").choices) == 2
    assert asked(grades.decide("a", "which file", 2), "why").entry == "Because.\nTwo."


def test_an_entry_is_shown_with_its_verdict_and_its_rubric():
    grades = class_of({"a": ESSAY}, ("a", "fair", "0"))
    assert asked(grades, "fair").reason == "marked as right"
    lines = [(letter, line.text, line.points) for letter, line in asked(grades, "why").rubric]
    assert lines == [("A", "Base rate", 3), ("B", "Example", 1)]


def test_an_earlier_decision_is_shown_until_there_is_a_new_one():
    row = asked(class_of({"a": ESSAY}).decide("a", "why", 3), "why").row
    changed = class_of({"a": (*RIGHT[:3], "Other words.")}, row)
    assert [each.earlier for each in changed.open_items if each.is_open] == ["3"]
    assert not any(each.earlier for each in changed.decide("a", "why", 1).open_items)


def test_ticks_that_differ_contradict_each_other_even_if_they_earn_the_same():
    rubric = [{"text": text, "points": 2} for text in ("Base rate", "Example")]
    questions = [*QUESTIONS[:3], QUESTIONS[3] | {"rubric": rubric}]
    grades = class_of({"a": ESSAY}, ("a", "why", "A"), ("a", "why", "B"), questions=questions)
    assert grades.results[0].total is None
    assert "contradict each other" in grades.results[0].explained


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ([("", "See me")], ["See me"]),
        ([("1", "Neat")], ["Neat"]),
        ([("1", "Neat"), ("-2", "Untidy")], ["+1: Neat", "-2: Untidy"]),
        ([("1", "Neat"), ("1", "Early"), ("1", "")], ["+1: Early", "+1: Neat"]),
    ],
    ids=str,
)
def test_comments_on_the_whole_say_their_points_if_there_are_several(rows, lines):
    (result,) = class_of({"a": RIGHT}, *(("a", "total", *row) for row in rows)).results
    assert sorted(result.comment.splitlines()) == lines
    assert result.total == 6 + sum(int(points) for points, comment in rows if points and comment)


def test_a_comment_on_the_whole_is_out_of_nothing_and_waits_for_nothing():
    item = asked(class_of({"a": RIGHT}, ("a", "total", "", "See me")), "total")
    assert (item.maximum, item.is_open, item.is_unused) == (0, False, False)


def test_an_adjustment_leaves_the_points_of_an_entry_alone():
    grades = class_of({"a": ESSAY}).decide("a", "why", 3).decide("a", "total", -1)
    assert grades.results[0].total == 8


def test_several_bad_rows_are_listed_in_a_steady_order():
    rows = [("a", question, "9") for question in ("why", "rate", "pay", "fair")]
    reasons = class_of({"a": RIGHT}, *rows).results[0].explained.split("; ")
    assert [each.split()[1] for each in reasons] == ["fair:", "pay:", "rate:", "why:"]


def test_a_total_holds_whatever_order_the_files_come_in():
    papers = [(0.48, float(pay), "yes", "") for pay in range(5)]
    row = asked(class_of({"a": papers}).decide("a", "total", 7), "total").row
    assert class_of({"a": papers[::-1]}, row).results[0].total == 7
