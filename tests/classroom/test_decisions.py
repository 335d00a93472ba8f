"""The teacher's decisions are applied, survive marking again, and keep the gradebook live."""

import os
import re
import subprocess
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest

import xlbayes
from tests.classroom.course import KEY, TEMPLATE, hand_in
from tests.headless.audit import audit
from tests.headless.cells import Sheet
from tests.headless.engines import soffice
from tests.support import load
from xlbayes.classroom import platforms
from xlbayes.errors import InputError

pytestmark = pytest.mark.usefixtures("few_spare_rows")

ESSAY = """mistakes = [{ answer = "31/100", credit = 0.5, feedback = "That is the rest." }]

[[questions]]
id = "why"
kind = "text"
text = "Explain."
points = 3
solution = "Because d′ is {d}."
"""
AGAIN = ("grade", KEY, "in", "--decisions", "g.xlsx", "-o", "g.xlsx")


@pytest.fixture
def marked(batch, run):
    """007 has 3 points and an essay, 7 has 2.5 and an essay, a* has 2, and gone has no file."""
    batch(template=TEMPLATE + ESSAY, table="id\n007\n7\na*\ngone\n").ok()
    hand_in("ps/007.xlsx", "in/1.xlsx", why="Noise <b> & signal overlap. " * 9)
    hand_in("ps/7.xlsx", "in/2.xlsx", q2=0.31, why="+1 for luck")
    hand_in(next(Path("ps").glob("a*")), "in/3.xlsx", q2="no idea")
    return run("grade", KEY, "in", "-o", "g.xlsx").ok()


def rows(sheet, path="g.xlsx"):
    header, *body = Sheet(path, sheet).rows
    return [dict(zip(header, row, strict=True)) for row in body if row[0]]


def totals(path="g.xlsx"):
    return [row["total"] for row in rows("Grades", path)]


def decide(*decisions):
    """Types into the gradebook, adding rows where needed, and turns its order round."""
    book = load("g.xlsx", values=False)
    sheet = book["Decisions"]
    body = [list(row) for row in list(sheet.values)[1:] if row[0]]
    listed = {(row[0], row[2] + "kept" * bool(row[12])): row for row in body}
    for student, question, points, comment in decisions:
        row = listed.setdefault((student, question), [student, None, question, *[None] * 12])
        row[6:8] = points, comment
    for number, row in enumerate(reversed(listed.values()), 2):
        for column, value in enumerate(row, 1):
            sheet.cell(number, column).value = value
    book.save("g.xlsx")


def table(*decisions):
    return pl.DataFrame(decisions, ["id", "question", "points", "comment"], orient="row")


def test_what_is_listed(marked):
    assert "3 items for you to decide" in marked
    assert "--decisions g.xlsx" in marked
    listed = rows("Decisions")
    assert [(row["id"], row["question"], row["automatic"]) for row in listed] == [
        ("a*", "q2", 0), ("007", "why", None), ("7", "why", None), ("gone", "total", None),
    ]  # fmt: skip
    assert re.fullmatch(r"Because d′ is [\d.]+\.", listed[1]["expected"])
    assert totals() == [None, None, 2, None]
    assert rows("Grades")[0]["status"] == "check why"
    fared = rows("Questions")[1]
    assert [fared[n] for n in ("right", "known mistake", "no attempt", "mean points")] == [
        1, 1, 1, 0.5,
    ]  # fmt: skip
    assert fared["mistakes, the commonest first"] == "1 student: 31/100. That is the rest."
    audit("g.xlsx")


def test_totals_are_live_and_the_same_after_marking_again(marked, run, tmp_path):
    def recalculated():
        load("g.xlsx", values=False).save("bare.xlsx")
        convert = ["--convert-to", "xlsx", "--outdir", "calc", "bare.xlsx"]
        subprocess.run([*soffice(tmp_path), *convert], check=True, capture_output=True)
        return "calc/bare.xlsx"

    decide(("007", "why", 2.5, "Good"), ("007", "total", -1, "Late"), ("a*", "q1", 0.5, None))
    decide(("gone", "total", 4, None))
    assert totals(recalculated()) == [4.5, None, 0.5, 4]
    live = rows("Grades", "calc/bare.xlsx")
    Path("calc/bare.xlsx").replace("g.xlsx")
    for _ in range(2):
        assert "1 item for you" in run(*AGAIN).ok()
        assert [{k: v or None for k, v in row.items()} for row in rows("Grades")] == [
            {k: v or None for k, v in row.items()} for row in live
        ]
    assert {row["comment"] for row in rows("Decisions")} == {"Good", "Late", None}
    assert not list(Path().glob("g-before*"))


def test_a_changed_entry_is_asked_again_until_it_is_decided(marked, run):
    decide(("007", "why", 2, "Good"), ("7", "why", 1, None), ("gone", "total", 0, None))
    hand_in("ps/007.xlsx", "in/1.xlsx", why="Something else")
    hand_in("ps/gone.xlsx", "in/4.xlsx")
    for _ in range(2):
        assert "2 changed since you decided" in run(*AGAIN).ok()
        assert totals() == [None, 3.5, 2, None]
        assert [row["earlier"] for row in rows("Decisions") if row["earlier"]] == ["2; Good", "0"]
    decide(("007", "why", 3, None), ("gone", "total", 0, None))
    run(*AGAIN).ok()
    assert totals() == [6, 3.5, 2, 3]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("007,why,3.5,", "maximum of 3"), ("007,why,-1,", "from 0"), ("007,whi,1,", "'why'"),
        ("007,why,1,\n007,why,2,", "contradict"), ("007,why,good,", "must be a number"),
        ("007,total,5,", "pass the maximum"), ("007,why,150%,", "maximum of 3"),
        ("007,total,-1,\n007,total,-2,", "a comment of its own"), ("007,whi,,Good", "'why'"),
    ],
)  # fmt: skip
def test_a_bad_decision_holds_up_only_its_student_and_stays_to_be_mended(marked, run, row, words):
    Path("d.csv").write_text(f"ID,Question,Points,Comment\n7,why,1,\n{row}\n")
    run("grade", KEY, "in", "--decisions", "d.csv", "-o", "g.xlsx", "--force").ok()
    for _ in range(2):
        assert totals() == [None, 3.5, 2, None]
        assert words in rows("Grades")[0]["status"]
        bad = [each for each in rows("Decisions") if words in each["reason"]]
        assert len(bad) == len(row.splitlines())
        run(*AGAIN).ok()


def test_a_row_for_an_unknown_id_is_said_and_kept(marked, run):
    decide(("x", "why", 1, "Good"), ("7", "why", 1, None))
    for _ in range(2):
        assert "not in the key, and so not used: 'x' why" in run(*AGAIN).ok()
        assert totals() == [None, 3.5, 2, None]
        assert [(r["points"], r["comment"]) for r in rows("Decisions") if r["id"] == "x"] == [
            (1, "Good")
        ]


def test_nothing_typed_is_lost(marked, run):
    decide(("007", "why", 2, None))
    typed = Path("g.xlsx").read_bytes()
    run("grade", KEY, "in", "-o", "g.xlsx").refused("--decisions g.xlsx")
    assert "g-before-1.xlsx" in run("grade", KEY, "in", "-o", "g.xlsx", "--force").ok()
    assert Path("g-before-1.xlsx").read_bytes() == typed
    book = load("g.xlsx", values=False)
    book["Grades"]["E2"] = 1
    book.save("g.xlsx")
    assert "g-before-2.xlsx" in run(*AGAIN).ok()


def test_a_duplicate_is_settled_by_choosing_a_file(marked, run):
    decide(("007", "why", 2, None))
    hand_in("ps/007.xlsx", "in/9.xlsx", q2=0.1, why="Noise <b> & signal overlap. " * 9)
    assert "not used" in run(*AGAIN).ok()
    assert "2: in/9.xlsx (2 of 6 points" in rows("Decisions")[0]["entry"]
    decide(("007", "which file", 2, None))
    run(*AGAIN).ok()
    assert totals()[0] == 4


def test_a_file_in_the_wrong_folder_is_marked_for_either_student(batch):
    batch(table="id,name\na,Student One\nb,Student Two\n").ok()
    hand_in("ps/b.xlsx", "in/Student One_1_assignsubmission_file/x.xlsx")
    grades = xlbayes.grade(KEY, "in")
    assert "3 of 3 points" in next(i.entry for i in grades.open_items if i.id == "a")
    settled = grades.decide("b", "which file", 1).decide("a", "total", 0)
    assert settled.table["total"].to_list() == [0, 3]
    assert not settled.results[1].work


def test_decisions_are_stored_one_at_a_time(marked):
    grades = xlbayes.grade(KEY, "in").decide("007", "why", 1, store="d.csv")
    grades = grades.decide("7", "why", 2, "=good", store="d.csv")
    grades = grades.decide("007", "why", 3, store="d.csv")
    with pytest.raises(InputError, match="maximum"):
        grades.decide("007", "why", 4, store="d.csv")
    again = xlbayes.grade(KEY, "in", decisions="d.csv")
    assert again.open_items == grades.open_items
    assert again.table["total"].to_list() == [6, 4.5, 2, None]
    hand_in("ps/007.xlsx", "in/1.xlsx", why="Something else")
    item = xlbayes.grade(KEY, "in", decisions="d.csv").open_items[1]
    assert (item.is_open, item.points, item.earlier) == (True, None, "3")


def test_an_upload_has_the_decisions_of_a_frame(marked):
    Path("e.csv").write_text("id,Grade\n007,\n7,\ngone,\n")
    grades = xlbayes.grade(
        KEY, "in", decisions=table(("007", "why", 1, ""), ("gone", "total", 0, ""))
    )
    grades.save("up.csv", into="e.csv", column="Grade", unscaled=True)
    assert Path("up.csv").read_text("utf-8-sig").split() == ["id,Grade", "007,4", "7,", "gone,0"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("one_7_99_a.xlsx", "one_LATE_7_100_a.xlsx"),
        ("S_a_attempt_2026-09-30-23-00-00_a.xlsx", "S_a_attempt_2026-10-01-01-00-00_a.xlsx"),
        ("7-9 - A B - Sep 30, 2026 110 PM/a.xlsx", "7-9 - A B - Oct 1, 2026 900 AM/a.xlsx"),
        ("7-9 - A B - Oct 1, 2026 1259 PM/a.xlsx", "7-9 - A B - Oct 1, 2026 110 PM/a.xlsx"),
    ],
)
def test_platforms_tell_which_file_came_later(earlier, later):
    first, second = (next(platforms.senders(path)).order for path in (earlier, later))
    assert first < second


@pytest.mark.parametrize(
    ("names", "saved", "times", "total"),
    [
        (("one_7_100_a", "one_7_99_a"), (2026, 2027), (0, 900), 3),
        ("ab", (2026, 2027), (900, 0), 2),
        ("ab", (2026, 2026), (900, 0), 3),
        ("ab", (2000, 2026), (900, 0), 3),
        ("ab", (2026, 2026), (2, 0), None),
    ],
)
def test_latest(batch, names, saved, times, total):
    batch(table="id\n7\n").ok()
    Path("in").mkdir()
    for name, year, time, entry in zip(names, saved, times, (0.69, 0.1), strict=True):
        hand_in("ps/7.xlsx", "x.xlsx", q2=entry)
        with ZipFile("x.xlsx") as source, ZipFile(f"in/{name}.xlsx", "w") as target:
            for part in source.namelist():
                date = b"%d-01-01T00:00:00Z" % year
                target.writestr(part, re.sub(rb"\d{4}-[\d-]+T[\d:]+Z", date, source.read(part)))
        os.utime(f"in/{name}.xlsx", (1e9 + time, 1e9 + time))
    assert xlbayes.grade(KEY, "in").results[0].status == "duplicate"
    assert xlbayes.grade(KEY, "in", latest=True).results[0].total == total
