"""What a decision means, when it holds, and when a rule waits. Papers are out of 10."""

from dataclasses import replace

import pytest

from tests.classroom.desk import (
    ESSAY,
    QUESTIONS,
    RIGHT,
    RULES,
    class_of,
    graded,
    key_for,
    paper,
    sent,
)
from xlbayes.errors import InputError


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ([("rate", "2")], 6),
        ([("RATE", "25%")], 4.5),
        ([("why", "b, A")], 10),
        ([("why", "1"), ("why", "1", "Twice")], 7),
        ([("total", "-10")], 0),
        ([("total", "1"), ("total", "1", "The same")], 7),
        ([("total", "1", "One"), ("total", "1", "Another")], 8),
        ([("total", "4"), ("days late", "2")], 8),
        ([("total", "3", "", "Whole total"), ("days late", "2")], 3),
        ([("days late", "1000")], 0),
        ([("which file", "1")], 6),
    ],
    ids=str,
)
def test_what_rows_make_of_6_points(rows, total):
    key = key_for("a", rules=RULES)
    grades = graded(key, paper(key, "a", RIGHT, sent("a", 5)), decisions=[("a", *r) for r in rows])
    assert grades.results[0].total == total
    assert not any(item.is_open for item in grades.open_items)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("rate", "2.01")], "from 0 to the maximum of 2."),
        ([("rate", "-0.01")], "from 0 to the maximum of 2."),
        ([("rate", "A")], "Points"),
        ([("rate", "1"), ("rate", "2")], "with 1 and 2 contradict each other. Delete one."),
        ([("why", "AC")], "the rubric's letters AB, each once."),
        ([("why", "AA")], "the rubric's letters AB, each once."),
        ([("why", "A"), ("why", "B")], "contradict each other"),
        ([("total", "-10.5")], "from -10 to the maximum of 10."),
        ([("total", "1"), ("total", "2")], "Delete one, or give each a comment of its own."),
        ([("total", "4.01")], "Adding 4.01 to 6 would pass the maximum of 10."),
        ([("total", "5"), ("days late", "2")], "The late penalty comes off after that."),
        ([("total", "1", "", "bonus")], "no kind 'bonus'"),
        ([("days late", "1001")], "the whole days that count"),
        ([("days late", "100%")], "the whole days that count"),
        ([("days late", "1"), ("days late", "2")], "contradict each other"),
    ],
    ids=str,
)
def test_rows_that_hold_their_student_up_stay_to_be_mended(rows, words):
    key = key_for("a", rules=RULES)
    grades = graded(key, paper(key, "a", RIGHT, sent("a", 5)), decisions=[("a", *r) for r in rows])
    (result,), waiting = grades.results, [item for item in grades.open_items if item.is_open]
    assert (result.total, result.status) == (None, "check")
    assert words in result.explained
    assert sorted((i.question, i.typed) for i in waiting) == [
        row[:2] for row in rows if row[0] == rows[0][0]
    ]


def test_a_file_is_chosen_by_its_number():
    grades = class_of({"a": [ESSAY, (0.12, 2.4, "no", "")]})
    choice, total = grades.open_items
    assert choice.choices == (
        "a.xlsx (6 of 10 points, with 1 answer to decide)", "a1.xlsx (1.5 of 10 points)",
    )  # fmt: skip
    assert (choice.is_open, total.is_open) == (True, False)
    assert choice.reason.startswith("Under points, type the number of the file")
    assert total.reason == "Choose under 'which file', or type a total."
    assert grades.decide("a", "which file", 2).results[0].total == 1.5
    rows = [("total", "1")], [("total", "+1")], [("total", "1"), ("which file", "2")]
    papers = {"a": [ESSAY, (0.12, 2.4, "no", "")]}
    found = [class_of(papers, *(("a", *row) for row in each)).results[0].total for each in rows]
    assert found == [1, None, 2.5]
    for number in (0, 3):
        with pytest.raises(InputError, match="a file's number, 1 to 2"):
            grades.decide("a", "which file", number)
    # The same work under other names, and so in the other order.
    chosen = grades.decide("a", "which file", 2).open_items[0].row
    again = class_of({"a": [(0.12, 2.4, "no", ""), ESSAY]}, chosen)
    assert (again.results[0].total, again.open_items[0].typed) == (1.5, "1")
    other = class_of({"a": [ESSAY, (1.0, 1.0, "", "")]}, chosen)
    assert other.open_items[0].earlier == "a choice among other files"


@pytest.mark.parametrize(
    ("typed", "essay", "rubric", "earlier"),
    [
        ("AB", " Because. ", ["BASE RATE", "Example"], ""),
        ("AB", "Other words.", ["Base rate", "Example"], "rubric lines A, B; Good"),
        ("A", "Because.", ["Example", "Base rate"], "rubric line A; Good"),
        ("A", "Because.", [], "rubric line A; Good"),
        ("1", "Because.", ["Example", "Base rate"], ""),
        ("1", "", ["Base rate", "Example"], "1; Good"),
    ],
)
def test_a_decision_is_asked_again_when_what_it_rests_on_changes(typed, essay, rubric, earlier):
    (item,) = class_of({"a": ESSAY}).decide("a", "why", typed, "Good").open_items
    questions = [*QUESTIONS[:3], QUESTIONS[3] | {"rubric": [{"text": each} for each in rubric]}]
    grades = class_of({"a": (*RIGHT[:3], essay)}, item.row, questions=questions)
    assert (grades.open_items[0].earlier, grades.open_items[0].is_open) == (earlier, bool(earlier))
    assert ("1 changed since you decided: a why" in grades.summary) == bool(earlier)


def test_a_row_for_an_unknown_id_can_only_be_taken_back():
    grades = class_of({"a": RIGHT}, ("z", "pay", "1", "Hm"), ("a", "pay", "2"))
    known, unknown = grades.open_items
    assert (unknown.is_open, unknown.comment, unknown.maximum) == (True, "Hm", 0)
    assert grades.decide("z", "pay", None, instead_of=unknown).open_items == [known]
    for points, item in ((2, unknown), (None, None)):
        with pytest.raises(InputError, match="No student in the key has the id 'z'"):
            grades.decide("z", "pay", points, instead_of=item)


def test_a_new_decision_mends_an_unclear_row_and_keeps_one_on_an_earlier_entry():
    unclear = class_of({"a": RIGHT}, ("a", "total", "some"))
    assert unclear.decide("a", "total", None, "See me").results[0].total is None
    assert unclear.decide("a", "total", 1).results[0].total == 7
    (old,) = class_of({"a": ESSAY}, ("a", "why", "4")).open_items
    changed = class_of({"a": RIGHT}, old.row).decide("a", "why", 0)
    assert [(i.typed, i.is_unused) for i in changed.open_items] == [("0", False), ("4", True)]


@pytest.mark.parametrize(
    ("groups", "where", "decision", "reason"),
    [
        ({}, "a.xlsx", ("days late", "0"), "you decided on their lateness"),
        ({}, "a.xlsx", ("total", "+1"), "you gave them points"),
        ({}, "a.xlsx", ("total", "", "See me"), ""),
        ({}, "b/a.xlsx", (), ""),
        ({}, sent("z", 5), (), "a sender who is not in the key"),
        ({"a": "Red", "b": "RED"}, "a.xlsx", (), "their group handed in a file"),
        ({"a": "Red", "b": "Blue", "c": "Blue"}, "a.xlsx", (), ""),
    ],
)
def test_when_the_rule_for_missing_work_waits(groups, where, decision, reason):
    key = key_for("abc", groups=groups, rules={"missing": "20%"})
    decisions = [("b", *decision)] if decision else []
    grades = graded(key, paper(key, "a", RIGHT, where), decisions=decisions)
    (item,) = (each for each in grades.open_items if (each.id, each.kind) == ("b", "whole total"))
    assert grades.results[1].total == (None if reason else 2)
    assert (reason or "Nothing was handed in") in item.reason


def test_a_comment_on_work_that_has_gone_stops_the_rule_for_missing_work():
    (item,) = class_of({"a": ESSAY}, ("a", "why", "", "Hm")).open_items
    kept, total = class_of({"a": None}, item.row, rules={"missing": 0}).open_items
    assert (kept.is_unused, total.is_open) == (True, True)
    assert "you decided on work of theirs before" in total.reason


def test_a_total_is_asked_again_when_a_file_comes_and_the_old_one_is_kept():
    (old,) = class_of({"a": None}, ("a", "total", "3", "Ill")).open_items
    for work in (RIGHT, [RIGHT, (1.0, "", "", "")]):
        *_, asked, kept = class_of({"a": work}, old.row).open_items
        assert (asked.earlier, asked.is_open) == ("3; Ill", work == RIGHT)
        assert (kept.typed, kept.maximum, kept.is_unused) == ("3", 10, True)
    grades = class_of({"a": RIGHT}, old.row)
    changed = grades.decide("a", "total", 4, instead_of=grades.open_items[-1])
    assert (changed.results[0].total, changed.open_items[-1].typed) == (None, "4")


def test_late_days_are_asked_again_when_other_work_comes():
    key = key_for("a", rules=RULES)
    (waiver,) = (
        graded(key, paper(key, "a", RIGHT, sent("a", 6))).decide("a", "days late", 0).open_items
    )
    grades = graded(key, paper(key, "a", (0.48, "", "", ""), sent("a", 7)), decisions=[waiver.row])
    assert grades.results[0].explained == "check days late: it has changed since you decided"
    assert [(i.earlier, i.is_open) for i in grades.open_items] == [("0", True), ("", False)]


def test_a_workbook_with_a_classmates_id_holds_up_both():
    key = key_for("abc", rules={"missing": 0})
    work = paper(key, "a", RIGHT)
    grades = graded(key, replace(work, entries=replace(work.entries, id="b")))
    assert [each.status for each in grades.results] == ["foreign", "missing", "ok"]
    assert grades.decide("a", "which file", 1).results[0].total == 6


@pytest.mark.parametrize(
    ("files", "days", "said"),
    [
        (
            {sent("a", 8): RIGHT, sent("a", 6): RIGHT, sent("a", 7): RIGHT},
            1,
            "handed in 2026-10-06",
        ),
        ({sent("a", 8): RIGHT, sent("a", 4): (0.48, "", "", "")}, 3, "handed in 2026-10-08"),
        ({sent("a", 8): RIGHT, "a.xlsx": RIGHT}, None, "nothing says when"),
        ({sent("a", 4): (0.48, "", "", ""), "a.xlsx": RIGHT}, None, "not from the platform's"),
        ({sent("a", 4): RIGHT, "a.xlsx": RIGHT}, 0, None),
    ],
)
def test_the_earliest_copy_of_the_marked_file_counts(files, days, said):
    key = key_for("a", rules=RULES)
    grades = graded(key, *(paper(key, "a", typed, where) for where, typed in files.items()))
    assert grades.results[0].days_late == days
    assert [said in item.entry for item in grades.open_items] == [True] * bool(said)


def test_the_teacher_may_choose_another_file_than_the_latest():
    key = key_for("a")
    files = paper(key, "a", RIGHT, sent("a", 4)), paper(key, "a", (0.48, 1.0, "", ""), sent("a", 5))
    grades = graded(key, *files, latest=True)
    assert (grades.results[0].total, grades.open_items) == (2, [])
    assert grades.decide("a", "which file", 1).results[0].total == 6


def test_the_last_file_is_named_only_if_it_can_be_told():
    key = key_for("abc")
    names = [("a", sent("a", 6)), ("a", sent("a", 4)), ("b", "b.xlsx"), ("b", "b2.xlsx")]
    grades = graded(key, *(paper(key, student, RIGHT, where) for student, where in names))
    assert [each.last_file for each in grades.results] == [sent("a", 6), None, None]


@pytest.mark.parametrize(
    ("answer", "typed", "points", "is_percentage"),
    [
        ("1", 100.0, 1, True),
        ("1", 100.4, None, False),
        ("0.01", 1.0, 1, True),
        ("0.008", 0.8, 1, True),
        ("0.69", "69", 1, True),
        ("0.0069", "69%", None, False),
        ("0.69", 0.69, 1, False),
        ("0", 0.3, 0, False),
        ("0", 0.0, 1, False),
        ("0.69", 40.0, 0, False),
    ],
)
def test_which_entries_the_rule_reads_as_percentages(answer, typed, points, is_percentage):
    questions = [{"text": "?", "answer": answer}]
    (result,) = class_of({"a": (typed,)}, questions=questions, rules={"bare_percent": True}).results
    assert [(m.typed, m.points, m.is_percentage) for m in result.marks] == [
        (typed, points, is_percentage)
    ]


def test_an_item_has_its_question_and_the_answer_or_else_the_solution():
    items = class_of({"a": (48.0, 9.6, "yes", "Hm.")}).open_items
    assert [(i.text, i.expected) for i in items] == [("The rate?", 0.48), ("Why?", "It pays.")]


def test_a_late_rule_without_a_deadline_asks():
    key = key_for("a", rules={"late": 1})
    (item,) = graded(key, paper(key, "a", RIGHT, sent("a", 5))).open_items
    assert (item.is_open, item.entry) == (
        True,
        "handed in 2026-10-05 09:00, but the rules give no due",
    )


@pytest.mark.parametrize(("doubts", "points"), [(3, None), (4, 0)])
def test_up_to_three_doubtful_entries_are_each_read_both_ways(doubts, points):
    """The last entry follows only if the last doubt is read as typed, and the others as meant."""
    asked = [{"text": "?", "answer": f"0.{n}3"} for n in range(1, doubts + 1)]
    asked.append({"text": "?", "answer": "+".join(f"q{n + 1}" for n in range(doubts))})
    typed = [10.0 * n + 3 for n in range(1, doubts + 1)]
    grades = class_of({"a": (*typed, sum(typed[:-1]) / 100 + typed[-1])}, questions=asked)
    assert grades.results[0].marks[-1].points == points


def test_a_row_that_is_rewritten_keeps_its_kind():
    grades = class_of({"a": RIGHT}, ("a", "total", "3", "", "whole total"))
    assert grades.decide("a", "total", "+4", instead_of=grades.open_items[0]).results[0].total == 4


def test_an_item_says_whether_later_marks_depend_on_it():
    items = class_of({"a": (48.0, 960.0, "yes", "")}).open_items
    assert [(i.entry, i.leads) for i in items] == [(48, True), (960, False)]


def test_no_entry_leads_if_the_later_one_in_doubt_does_not_use_it():
    questions = [{"text": "?", "answer": "0.48"}] * 2
    items = class_of({"a": (48.0, 48.0)}, questions=questions).open_items
    assert [item.leads for item in items] == [False, False]


def test_ticks_on_an_earlier_rubric_earn_nothing_and_are_asked_again():
    (ticked,) = class_of({"a": ESSAY}).decide("a", "why", "A").open_items
    questions = [*QUESTIONS[:3], QUESTIONS[3] | {"rubric": [{"text": "Other", "points": 4}]}]
    grades = class_of({"a": ESSAY}, ticked.row, questions=questions)
    assert (grades.results[0].total, grades.open_items[0].earlier) == (None, "rubric line A")


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ([("1", "Neat"), ("1", "")], 7),
        ([("1", "Neat"), ("1", "Early")], 8),
        ([("1", "Neat"), ("2", "")], 9),
        ([("1", "Neat"), ("1", "NEAT")], 7),
    ],
    ids=str,
)
def test_adjustments_add_up_unless_one_repeats_another(rows, total):
    assert class_of({"a": RIGHT}, *(("a", "total", *row) for row in rows)).results[0].total == total


def test_a_corrected_adjustment_replaces_its_repeats_too():
    grades = class_of({"a": RIGHT}, ("a", "total", "1", "Neat"), ("a", "total", "1"))
    assert grades.decide("a", "total", 2, "Neat").results[0].total == 8


@pytest.mark.parametrize(("number", "total"), [(1, 6), (2, 2)])
@pytest.mark.parametrize("step", [1, -1])
def test_a_chosen_file_is_adjusted_whatever_order_the_files_come_in(number, total, step):
    files = [RIGHT, (0.48, 1.0, "no", "")]
    chosen = class_of({"a": files[::step]}).decide("a", "which file", (1, 2)[::step][number - 1])
    for order in (files, files[::-1]):
        grades = class_of({"a": order}, chosen.open_items[0].row, ("a", "total", "1"))
        assert grades.results[0].total == total + 1


def test_a_decision_is_still_tied_to_its_entry_when_the_id_changes_case():
    row = class_of({"A": ESSAY}).decide("A", "why", 3).open_items[0].row
    assert class_of({"a": (*RIGHT[:3], "Other words.")}, row).results[0].total is None


def test_a_row_for_no_question_is_out_of_nothing():
    (item,) = class_of({"a": RIGHT}, ("a", "rte", "1")).open_items
    assert (item.is_open, item.maximum) == (True, 0)


@pytest.mark.parametrize(
    ("answer", "typed", "points", "is_percentage"),
    [("0.008", 0.8, 1, True), ("0.01", 1.0, 1, True), ("0.008", 0.81, 0, False)],
)
def test_an_entry_up_to_1_is_a_percentage_only_if_that_is_right(
    answer, typed, points, is_percentage
):
    questions = [{"text": "?", "answer": answer, "tolerance": 0.00001}]
    (result,) = class_of({"a": (typed,)}, questions=questions, rules={"bare_percent": True}).results
    assert [(m.points, m.is_percentage) for m in result.marks] == [(points, is_percentage)]


def test_a_wrong_1_stays_1_even_if_1_percent_is_a_known_mistake():
    mistake = {"answer": "0.01", "credit": 0.5}
    questions = [{"text": "?", "answer": "0.3", "tolerance": 0.001, "mistakes": [mistake]}]
    (result,) = class_of({"a": (1.0,)}, questions=questions, rules={"bare_percent": True}).results
    assert not result.marks[0].is_percentage


@pytest.mark.parametrize(
    ("papers", "question", "first", "second", "total"),
    [(None, "total", 3, 4, 4), ([RIGHT, (0.48, 1.0, "no", "")], "which file", 1, 2, 2)],
)
def test_a_second_total_or_choice_takes_the_place_of_the_first(
    papers, question, first, second, total
):
    grades = class_of({"a": papers}).decide("a", question, first).decide("a", question, second)
    assert grades.results[0].total == total


def test_a_choice_among_files_that_have_gone_is_kept_with_its_own_number():
    files = [RIGHT, (0.48, 1.0, "no", "")]
    kept = set()
    for number in (1, 2):
        row = class_of({"a": files}).decide("a", "which file", number).open_items[0].row
        kept |= {item.typed for item in class_of({"a": RIGHT}, row).open_items}
    assert kept == {"1", "2"}


def test_late_days_are_out_of_no_number_and_an_overruled_entry_shows_its_mark():
    key = key_for("a", rules=RULES)
    work = paper(key, "a", RIGHT, sent("a", 7))
    items = graded(key, work, decisions=[("a", "rate", "1")]).open_items
    assert [(i.question, i.entry, i.maximum, i.automatic) for i in items] == [
        ("rate", 0.48, 2, 2),
        ("days late", "handed in 2026-10-07 09:00", 0, 2),
    ]


@pytest.mark.parametrize(("typed", "kept", "total"), [("-10%", "-10%", 5), ("1.50", "1.5", 7.5)])
def test_points_are_kept_in_their_plain_form(typed, kept, total):
    grades = class_of({"a": RIGHT}, ("a", "total", typed, "", "Points"))
    assert (grades.open_items[0].typed, grades.results[0].total) == (kept, total)


def test_rows_that_contradict_each_other_keep_their_comments():
    grades = class_of({"a": ESSAY}, ("a", "why", "1", "Thin"), ("a", "why", "4", "Good"))
    assert {i.typed: i.comment for i in grades.open_items} == {"1": "Thin", "4": "Good"}


def test_a_whole_total_that_cannot_hold_hides_the_marks_and_is_the_only_fault():
    (result,) = class_of({"a": ESSAY}, ("a", "total", "11", "", "whole total")).results
    assert result.marks == []
    assert result.explained == "check total: Points is 11, but must be from 0 to the maximum of 10."


def test_a_mark_says_that_its_entry_has_changed_since_the_decision():
    row = class_of({"a": ESSAY}).decide("a", "why", 3).open_items[0].row
    (result,) = class_of({"a": (*RIGHT[:3], "Other words.")}, row).results
    assert result.marks[3].why == "it has changed since you decided"


def test_an_essay_under_an_id_with_capitals_goes_on_below_its_cell():
    key = key_for("a", [{"id": "Why", "kind": "text", "text": "Why?"}])
    work = paper(key, "a", ("First,",))
    entries = replace(work.entries, typed={"why": ["First,"]}, words_beside={"why": ["second."]})
    assert graded(key, replace(work, entries=entries)).open_items[0].entry == "First,\nsecond."


def test_a_row_of_an_unknown_kind_keeps_that_kind_until_it_is_mended():
    (item,) = class_of({"a": RIGHT}, ("a", "total", "3", "", "bonus")).open_items
    assert (item.is_open, item.row.kind) == (True, "bonus")


def test_an_entry_just_over_1_may_be_a_known_mistake_as_a_percentage():
    mistake = {"answer": "0.015", "credit": 0.5}
    questions = [{"text": "?", "answer": "0.3", "tolerance": 0.001, "mistakes": [mistake]}]
    (result,) = class_of({"a": (1.5,)}, questions=questions, rules={"bare_percent": True}).results
    assert result.total == 0.5


def test_choosing_a_file_that_a_classmate_sent_clears_the_remark_on_it():
    key = key_for("ab")
    grades = graded(key, paper(key, "a", RIGHT, sent("b", 5))).decide("a", "which file", 1)
    assert grades.results[0].explained == "ok; 1 left blank"
