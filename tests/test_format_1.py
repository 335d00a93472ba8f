"""What users stored in format 1 still opens. The student's file was saved by LibreOffice."""

import shutil
from pathlib import Path
from statistics import NormalDist

import xlbayes
from tests.classroom.course import dprime
from tests.support import ROOT, load, named
from xlbayes.classroom.key import read_key

STORED = ROOT / "tests" / "format-1"


def test_the_key_marks_the_students_file(run):
    run("grade", STORED / "key.xlsx", STORED / "handed-in.xlsx", "-o", "g.csv").ok()
    assert Path("g.csv").read_text("utf-8-sig").splitlines() == [
        "id,name,q1,q2,total,status",
        "007,Student 1,2,0,2,ok",
        "é2,Student 2,,,,missing: no file",
    ]


def test_the_template_gives_the_same_numbers_and_extends_the_key(run):
    shutil.copy(STORED / "key.xlsx", "ps-KEY-private.xlsx")
    Path("class.csv").write_text("id\n007\né2\nlate\n", encoding="utf-8")
    run("batch", STORED / "assignment.toml", "class.csv", "-o", "ps").ok()
    old, new = (
        read_key(path).variants[:2] for path in (STORED / "key.xlsx", Path("ps-KEY-private.xlsx"))
    )
    assert [(p.values, p.fingerprint) for p in new] == [(p.values, p.fingerprint) for p in old]


def test_a_late_student_and_an_early_one_are_marked_by_the_extended_key(run):
    shutil.copy(STORED / "key.xlsx", "ps-KEY-private.xlsx")
    Path("class.csv").write_text("id\nlate\n")
    run("batch", STORED / "assignment.toml", "class.csv", "-o", "ps").ok()
    book = load("ps/late.xlsx", values=False)
    named(book["Questions"], "answer_q1").value = round(
        NormalDist().cdf(dprime("ps/late.xlsx") / 2 - 0.5), 3
    )
    book.save("late.xlsx")
    grades = xlbayes.grade("ps-KEY-private.xlsx", ["late.xlsx", STORED / "handed-in.xlsx"])
    assert grades.table.select("id", "total").rows() == [("late", 2), ("007", 2), ("é2", None)]
