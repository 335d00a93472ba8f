"""What the gradebook shows, and how its formulas follow what is typed. Papers are out of 10.

Formualizer cannot work out the ticks of a rubric, so test_rubrics.py tries those in LibreOffice.
"""

from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import count

import formualizer
import pytest
from openpyxl import load_workbook

from tests.classroom import homework
from tests.classroom.desk import ESSAY, RIGHT, RULES, class_of, graded, key_for, paper, sent
from xlbayes.classroom.marking.submissions import Submission
from xlbayes.errors import InputError
from xlbayes.tables.sheets import Sheets

rows_of = cache(homework.rows_of)
AGAIN = "check: mark again to apply this student's decisions"
IDS = ["right", "essay", "doubt", "slip", "twice", "gone", "loose", "m1", "m2"]
DECIDED = (
    ("right", "total", "-1", "Untidy"), ("right", "total", "0.5", "Bonus"), ("right", "fair", "0"),
    ("essay", "why", "3", "Good"), ("essay", "days late", "1"), ("doubt", "rate", "0"),
    ("slip", "rate", "9"), ("twice", "which file", "2"), ("gone", "total", "4"),
    ("loose", "total", "", "See me"), ("m1", "why", "2"), ("nobody", "pay", "1"),
)  # fmt: skip


@cache
def marked(decisions=()):
    """Each late day costs 1, and missing work gets 1. Students m1 and m2 are a group."""
    key = key_for(IDS, groups={"m1": "Red", "m2": "Red"}, rules=RULES)
    return graded(
        key,
        paper(key, "right", RIGHT, sent("right", 5)),
        paper(key, "essay", ESSAY, sent("essay", 7)),
        paper(key, "doubt", (48.0, 960.0, "no", ""), sent("doubt", 5)),
        paper(key, "slip", (0.52, 10.4, "", ""), sent("slip", 5)),
        paper(key, "twice", RIGHT, sent("twice", 4)),
        paper(key, "twice", (0.48, 1.0, "no", ""), sent("twice", 6)),
        paper(key, "loose", RIGHT),
        paper(key, "m1", ESSAY, sent("Red", 5)),
        decisions=decisions,
    )


@cache
def book(decisions=()):
    return marked(decisions).workbook()


@cache
def opened(data):
    (live := formualizer.Workbook.from_bytes(data)).evaluate_all()
    return live


def shown(data, sheet):
    rows = enumerate(rows_of(data, sheet), 1)
    cells = ([opened(data).get_value(sheet, r, c + 1) for c in range(len(row))] for r, row in rows)
    return [["" if each is None else each for each in row] for row in cells]


def totals(data, *typed):
    """Each (id, question, points, comment, kind) goes in the row that asks for it, or a new one."""
    listed, cells = rows_of(data, "Decisions"), {}
    asking = {(row[0], row[2]): at for at, row in enumerate(listed, 1) if not row[12]}
    spare = count(sum(bool(row[0]) for row in listed) + 1)
    for row in typed:
        at = asking.pop(row[:2], None) or next(spare)
        cells |= {(at, column): each for column, each in zip((1, 3, 7, 8, 12), row, strict=False)}
    live = opened(data)
    before = {cell: live.get_value("Decisions", *cell) for cell in cells}

    def fill(values):
        for cell, value in values.items():
            live.set_value("Decisions", *cell, value)
        live.evaluate_all()

    fill(cells)
    found = {row[0]: tuple(row[-2:]) for row in shown(data, "Grades")}
    fill(before)
    return found


def test_the_grades_sheet():
    header, *rows = rows_of(book(), "Grades")
    assert header[2:] == ["rate", "pay", "fair", "why", "late penalty", "total", "status"]
    assert [row[:2] for row in rows] == [[each, f"Sample {each}"] for each in IDS]
    assert [row[2:] for row in rows] == [
        [2, 3, 1, 0, 0, 6, "ok; 1 left blank"],
        [2, 3, 1, "", -2, "", "check why"],
        ["", "", 0, 0, 0, "", "check rate, pay"],
        [0.5, 1.5, 0, 0, 0, 2, "ok; 2 left blank"],
        [*[""] * 6, f"duplicate: {sent('twice', 4)}, {sent('twice', 6)}"],
        [*[""] * 5, 1, "ok; total given by the rules; missing: no file"],
        [2, 3, 1, 0, "", "", "check late penalty"],
        *[[2, 3, 1, "", 0, "", "check why"]] * 2,
    ]


@pytest.mark.parametrize("decisions", [(), DECIDED], ids=["at first", "after decisions"])
def test_recalculating_changes_nothing_and_the_table_has_the_same_points(decisions):
    data = book(decisions)
    assert shown(data, "Grades") == rows_of(data, "Grades")
    for found, stored in zip(shown(data, "Lookup"), rows_of(data, "Lookup"), strict=True):
        assert all(b in (a, "?") for a, b in zip(found, stored, strict=True))  # ? is a bad number.
    table = marked(decisions).table.drop("status")
    cells = [["" if each is None else each for each in row] for row in table.rows()]
    assert [table.columns, *cells] == [row[:-1] for row in rows_of(data, "Grades")]


def test_the_totals_after_decisions():
    assert marked(DECIDED).table["total"].to_list() == [4.5, 8, 1.5, None, 1, 4, None, 8, 8]


@pytest.mark.parametrize(
    ("student", "typed", "total", "status"),
    [
        ("right", [("rate", "0")], 4, "ok; 1 left blank"),
        ("right", [(" why ", "100%")], 10, "ok; 1 left blank"),
        ("right", [("rate", "2.5")], "", AGAIN),
        ("right", [("rate", "-0.5")], "", AGAIN),
        ("right", [("rate", "1"), ("rate", "2")], "", AGAIN),
        ("right", [("rte", "1")], "", AGAIN),
        ("right", [("rate", "", "Only a comment")], 6, "ok; 1 left blank"),
        ("right", [("total", "4")], 10, "ok; 1 left blank; adjusted by 4"),
        ("right", [("total", "4.5")], "", AGAIN),
        ("right", [("total", "-70%")], 0, "ok; 1 left blank; adjusted by -7"),
        ("right", [("total", "1", "One"), ("total", "2", "Two")], 9, "ok; 1 left blank; adj"),
        ("right", [("total", "1", "One"), ("total", "2", "One")], "", AGAIN),
        ("right", [("total", "3", "", "whole total")], 3, "ok"),
        ("right", [("total", "3", "", "bonus")], "", AGAIN),
        ("right", [("days late", "3")], 3, "ok"),
        ("right", [("days late", "1000")], 0, "ok"),
        ("right", [("days late", "1.5")], "", AGAIN),
        ("essay", [("why", "1,5")], 5.5, "ok"),
        ("essay", [("why", "4"), ("days late", "0")], 10, "ok"),
        ("essay", [("why", "C")], "", AGAIN),
        ("essay", [("why", "4"), ("total", "1")], "", AGAIN),
        ("doubt", [("rate", "2"), ("pay", "0")], "", AGAIN),
        ("doubt", [("rate", "0")], "", AGAIN),
        ("doubt", [("pay", "1")], "", "check rate"),
        ("twice", [("which file", "1")], "", "duplicate"),
        ("twice", [("total", "5")], 5, "ok; total given by you; duplicate"),
        ("gone", [("total", "0")], 0, "ok; total given by you; missing"),
        ("gone", [("total", "11")], "", "missing"),
        ("gone", [("rate", "1")], "", "missing"),
        ("gone", [("days late", "0")], "", "missing"),
        ("loose", [("days late", "2")], 4, "ok; 1 left blank"),
        ("m2", [("why", "0")], "", "check"),
    ],
    ids=str,
)
def test_a_total_follows_what_is_typed_and_no_other_does(student, typed, total, status):
    found = totals(book(), *((student, *row) for row in typed))
    own = found.pop(student)
    assert (own[0], own[1][: len(status)]) == (total, status)
    assert found == {r[0]: tuple(r[-2:]) for r in rows_of(book(), "Grades") if r[0] != student}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ([("m1", "why", "1")], {"m1": 7, "m2": 7}),
        ([("m1", "why", "9")], {"m1": "", "m2": ""}),
        ([("m2", "why", "2")], {"m1": 8, "m2": ""}),
        ([("m2", "total", "-1"), ("m1", "days late", "2")], {"m1": 6, "m2": 7}),
        ([("doubt", "rate", "1")], {"doubt": ""}),
        ([("doubt", "pay", "3")], {"doubt": 3}),
        ([("twice", "which file", "1")], {"twice": ""}),
        ([("essay", "days late", "")], {"essay": 7}),
        ([("right", "fair", "")], {"right": 5.5}),
        ([("slip", "rate", "2")], {"slip": 3.5}),
    ],
    ids=str,
)
def test_decisions_are_changed_in_the_next_gradebook(typed, expected):
    found = totals(book(DECIDED), *typed)
    assert {student: found[student][0] for student in expected} == expected


def test_a_groups_automatic_mark_comes_back_for_every_member():
    data = book((("m1", "fair", "0"), ("m1", "why", "2"), ("m1", "days late", "1")))
    found = totals(data, ("m1", "fair", ""))
    assert (found["m1"][0], found["m2"][0]) == (7, 8)


def test_without_rules_or_rubrics_and_with_ids_that_look_like_wildcards():
    questions = [{"text": "?", "answer": "3", "points": 2}]
    data = class_of({"ab": (3.0,), "a*": (1.0,), "c": None}, questions=questions).workbook()
    assert rows_of(data, "Grades")[0] == ["id", "name", "q1", "total", "status"]
    assert list(totals(data, ("a*", "q1", "1")).values())[1:] == [
        (2, "ok"), (1, "ok"), ("", "missing: no file"),
    ]  # fmt: skip
    assert totals(data, ("c", "total", "2"))["c"] == (2, "ok; total given by you; missing: no file")
    assert totals(data, ("ab", "q1", "A"))["ab"] == ("", AGAIN)


def test_a_total_for_other_work_waits_until_the_marks_are_let_stand():
    kept = class_of({"a": None}, ("a", "total", "3"), ("a", "why", "1")).open_items
    data = class_of({"a": RIGHT}, kept[1].row).workbook()
    (row,) = (row for row in rows_of(data, "Decisions")[1:] if row[0] and not row[12])
    assert (row[10], row[11]) == ("3", "adjustment")
    assert row[8].startswith("It has changed since you decided (see earlier). Now: Type 0 to let")
    assert totals(data)["a"] == ("", "check total: it has changed since you decided")
    assert totals(data, ("a", "total", "0"))["a"][0] == 6


def test_the_decisions_sheet():
    header, *rows = rows_of(book(DECIDED), "Decisions")
    names = [
        "id",
        "question",
        "entry",
        "expected",
        "out of",
        "points",
        "comment",
        "automatic",
        "kind",
    ]
    listed = [[row[header.index(name)] for name in names] for row in rows if row[0]]
    rubric = "A  Base rate (3)\nB  Example (1)\nIt pays."
    files = f"1: {sent('twice', 4)} (6 of 10 points)\n2: {sent('twice', 6)} (2 of 10 points)"
    assert listed == [
        ["twice", "which file", files, "", 2, 2, "", "", ""],
        ["doubt", "rate", 48, 0.48, 2, 0, "", "", ""],
        ["slip", "rate", 0.52, 0.48, 2, 9, "", 0.5, ""],
        ["nobody", "pay", "", "", "", 1, "", "", ""],
        ["right", "fair", "yes", "yes", 1, 0, "", 1, ""],
        ["essay", "why", "Because.", rubric, 4, 3, "Good", "", ""],
        ["m1", "why", "Because.", rubric, 4, 2, "", "", ""],
        ["essay", "days late", "handed in 2026-10-07 09:00", "", "", 1, "", 2, ""],
        ["twice", "days late", "handed in 2026-10-06 09:00", "", "", "", "", 1, ""],
        ["loose", "days late", "nothing says when it was handed in", "", "", "", "", "", ""],
        ["right", "total", "", "", 10, 0.5, "Bonus", "", "adjustment"],
        ["right", "total", "", "", 10, -1, "Untidy", "", "adjustment"],
        ["gone", "total", "missing: no file", "", 10, 4, "", 1, "whole total"],
        ["loose", "total", "", "", "", "", "See me", "", ""],
    ]
    reasons = [row[header.index("reason")] for row in rows]
    assert reasons[2] == "Points is 9, but must be from 0 to the maximum of 2."
    assert reasons[4] == "marked as right: 1 unless you decide"
    assert "typing their letters" in reasons[5]


def test_the_answers_and_how_each_question_fared():
    papers = {
        "a": ESSAY, "b": (0.52, 10.4, "no", "Hm."), "c": (0.52, "no idea", "", ""),
        "d": (0.12, 7.0, "yes", ""), "e": (48.0, 9.6, "yes", ""), "f": (0.48, 9.6, "yes", ""),
        "gone": None,
    }  # fmt: skip
    data = class_of(papers, ("a", "why", "AB")).workbook()
    answers = rows_of(data, "Answers")
    assert len(answers) == 1 + 6 * 4
    assert [row[:5] + row[6:] for row in answers[5:9]] == [
        ["b", "Sample b", "rate", 0.52, 0.48, 0.5, "known mistake"],
        ["b", "Sample b", "pay", 10.4, 9.6, 1.5, "follows through"],
        ["b", "Sample b", "fair", "no", "yes", 0, "wrong"],
        ["b", "Sample b", "why", "Hm.", "", "", "it is in words"],
    ]
    mistakes = "2 students: 0.52. That is the rest.\n1 student: 0.12. Divide by 25."
    header, *rows = rows_of(data, "Questions")
    assert header[1:12] == [
        "right", "follows through", "known mistake", "wrong", "blank", "no attempt", "by you",
        "to check", "share right", "mean points", "out of",
    ]  # fmt: skip
    assert rows == [
        ["rate", 2, 0, 3, 0, 0, 0, 0, 1, 0.333, 1, 2, mistakes, "The rate?"],
        ["pay", 3, 1, 0, 1, 0, 1, 0, 0, 0.5, 1.75, 3, "", "The pay?"],
        ["fair", 4, 0, 0, 1, 1, 0, 0, 0, 0.667, 0.667, 1, "", "Is it fair?"],
        ["why", 0, 0, 0, 0, 4, 0, 1, 1, "", 0.8, 4, "", "Why?"],
    ]


def test_files_of_nobody_have_a_sheet_and_a_class_without_marks_has_no_statistics():
    broken = Submission("x.xlsx", None, InputError("It is damaged."))
    data = graded(key_for("a"), broken).workbook()
    assert rows_of(data, "Other files")[1:] == [["unreadable file x.xlsx: It is damaged."]]
    assert rows_of(data, "Questions")[1][1:11] == [*[0] * 8, "", ""]
    assert Sheets(book()).visible == ["Grades", "Decisions", "Answers", "Questions"]


def test_the_summary():
    key = key_for("abcdefghijklm", rules={"late": 1, "due": RULES["due"]})
    typed = {
        "a": ("", "", "", ""), "b": ("no idea", 9.6, "yes", ""), "c": ("no idea", 9.6, "yes", ""),
        "d": ESSAY, "e": ESSAY, "f": ESSAY,
    }  # fmt: skip
    files = [paper(key, each, typed[each], sent(each, 6 if each == "b" else 5)) for each in typed]
    files += [replace(files[0], where="g.xlsx")]
    files += [Submission(f"{n}.xlsx", None, InputError("Damaged.")) for n in range(6)]
    decisions = [("c", "rate", "1"), ("z", "pay", "1"), ("h", "pay", "1")]
    grades = graded(key, *files, decisions=decisions)
    assert repr(grades).splitlines() == [
        "3 of 13 students marked.",
        "3 for you to check: d, e, f",
        "  d: check why: it is in words",
        "  e: check why: it is in words",
        "7 missing: g, h, i, j, k and 2 more",
        "1 with no answer at all, and so 0: a",
        "1 whose workbook came under another name:",
        "  a: g.xlsx",
        "1 with a late penalty: b",
        "6 files of no student in the key:",
        *(f"  unreadable file {n}.xlsx: Damaged." for n in range(5)),
        "1 with no attempt at a number, and so 0: b",
        "1 kept but not used, since it is not about the work that is marked: h pay",
        "1 decided for an id that is not in the key, and so not used: 'z' pay",
        "11 items for you to decide.",
    ]
    assert "<pre>3 of 13" in grades._repr_html_()
    assert "1 missing, and so 1 by the rules: gone" in marked().summary


def test_the_status_gives_the_reason_for_a_bad_decision_beside_a_good_one():
    data = class_of({"a": RIGHT}, ("a", "rate", "9"), ("a", "pay", "1")).workbook()
    status = "check rate: Points is 9, but must be from 0 to the maximum of 2."
    assert rows_of(data, "Grades")[1][-1] == totals(data)["a"][1] == status


def test_the_hidden_sheet_has_each_rubric_lines_points_beside_its_question():
    header, *rows = rows_of(book(), "Lookup")
    columns = [[row[header.index(name)] for row in rows[:5]] for name in ("maximum", "A", "B")]
    assert columns == [[2, 3, 1, 4, 10], ["", "", "", 3, ""], ["", "", "", 1, ""]]


@pytest.mark.parametrize("row", [2, 201])
def test_the_first_and_the_last_empty_row_take_a_decision(row):
    live = formualizer.Workbook.from_bytes(class_of({"a": RIGHT}).workbook())
    for column, typed in {1: "a", 3: "rate", 7: "1"}.items():
        live.set_value("Decisions", row, column, typed)
    live.evaluate_all()
    assert live.get_value("Grades", 2, 7) == 5


def test_a_listed_row_that_is_given_to_a_classmate_counts_for_them():
    data = class_of({"a": ESSAY, "b": RIGHT, "c": ESSAY}).workbook()
    for row in (2, 3):
        live = formualizer.Workbook.from_bytes(data)
        for column, typed in {1: "b", 3: "rate", 7: "1"}.items():
            live.set_value("Decisions", row, column, typed)
        live.evaluate_all()
        assert [live.get_value("Grades", at, 7) for at in (2, 3, 4)] == ["", 5, ""]


def test_part_of_the_points_for_an_entry_in_doubt_reads_it_as_meant():
    data = class_of({"a": (48.0, 960.0, "yes", "")}, ("a", "rate", "0.5")).workbook()
    assert [totals(data, ("a", "rate", typed))["a"][0] for typed in ("2", "0")] == [3, ""]


@pytest.mark.parametrize("has_rubric", [True, False])
def test_the_points_cell_takes_letters_only_where_there_is_a_rubric(has_rubric):
    data = class_of({"a": ESSAY if has_rubric else (48.0, 9.6, "yes", "")}).workbook()
    rules = load_workbook(BytesIO(data))["Decisions"].data_validations.dataValidation
    (rule,) = (each.formula1 for each in rules if "G2" in each.sqref)
    live = formualizer.Workbook.from_bytes(data)
    live.set_formula("Decisions", 2, 20, f"=IFERROR({rule},FALSE)")
    taken = []
    for typed in ("1,5", "5", "-1", "AB"):
        live.set_value("Decisions", 2, 7, typed)
        taken.append(live.evaluate_cell("Decisions", 2, 20))
    assert taken == [True, False, False, has_rubric]


def test_the_status_gives_a_bad_decisions_reason_while_an_essay_waits():
    data = class_of({"a": ESSAY}, ("a", "rate", "9")).workbook()
    assert "Points is 9" in totals(data, ("a", "rate", "1"))["a"][1]


def test_a_total_for_an_empty_workbook_beside_a_pdf_says_who_gave_it():
    key = key_for("a")
    blank = paper(key, "a", ("",) * 4, sent("a", 5))
    other = Submission("Set_a_attempt_2026-10-05-09-00-00_x.pdf", None, InputError("A PDF."))
    data = graded(key, blank, other).workbook()
    total, status = totals(data, ("a", "total", "5"))["a"]
    assert (total, status.split("; ")[:2]) == (5, ["ok", "total given by you"])


def test_the_hidden_sheet_stores_what_ticks_earn():
    header, first, *_ = rows_of(class_of({"a": ESSAY}, ("a", "why", "A")).workbook(), "Lookup")
    assert first[header.index("ticked")] == 3


def test_the_latest_file_keeps_its_total_until_another_is_chosen():
    key = key_for("a")
    files = (
        paper(key, "a", (0.48, 1.0, "no", ""), sent("a", 4)),
        paper(key, "a", RIGHT, sent("a", 5)),
    )
    data = graded(key, *files, latest=True).workbook()
    assert totals(data)["a"][0] == 6
    assert totals(data, ("a", "which file", "1"))["a"][0] == ""


def test_recalculating_changes_nothing_beside_rows_that_cannot_be_used():
    rows = ("a", "total", "-11"), ("b", "speed", "1"), ("c", "total", "", "See me")
    data = class_of({"a": RIGHT, "b": RIGHT, "c": None}, *rows, rules={"missing": 1}).workbook()
    assert [row[-2] for row in shown(data, "Grades")[1:]] == ["", "", 1]
    for found, stored in zip(shown(data, "Lookup"), rows_of(data, "Lookup"), strict=True):
        assert all(b in (a, "?") for a, b in zip(found, stored, strict=True))
