"""A class of 120, from each platform's class list to its upload and feedback."""

import csv
import random
import re
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest
from openpyxl import load_workbook

from tests.classroom.course import KEY, folder
from tests.classroom.homework import HOMEWORK, Paper, feedback, unzipped
from tests.classroom.test_platforms import SITES, WHEN

SIZE, WORTH = 120, 8
HABITS = [
    "careful", "slips and follows through", "slips twice", "known mistake", "resubmits", "copies",
    "careful", "leaves blanks", "has no idea", "drops the % sign", "hands in nothing", "is late",
]  # fmt: skip

#: For each platform: a student's id, their row of the export, and a file handed in on some day.
LAYOUTS = {
    "Moodle": (
        "Participant {n}",
        f"Participant {{n}},Student N{{n}},Submitted,,100.00,Yes,{WHEN},{WHEN},",
        "Student N{n}_{n}_assignsubmission_file/{name}.xlsx",
    ),
    "Canvas": (
        "{n}",
        "N{n},Student,{n},x{n},A,9.00,,90",
        "n{n}student_{n}_{day}{n}_{name}.xlsx",
    ),
    "Brightspace": (
        "0{n}",
        "#0{n},#u{n},N{n},Student,9,,#",
        "7{n}-9 - Student N{n} - Oct {day}, 2026 900 AM/{name}.xlsx",
    ),
    "Blackboard": (
        "u{n}",
        "N{n}\tStudent\tu{n}\t{n}\t\tYes\t9\t",
        "Set_3_u{n}_attempt_2026-10-{day:02}-09-00-00_{name}.xlsx",
    ),
}
NUMBERS = range(301, 301 + SIZE)


@dataclass
class Student:
    id: str
    number: int
    habit: str
    files: list = field(default_factory=list)  # the earliest first
    typed: dict = field(default_factory=dict)
    points: dict = field(default_factory=dict)  # by question, and `total` for an adjustment
    decisions: dict = field(default_factory=dict)  # the teacher's points, likewise

    def work(self, neighbour, rng):
        self.paper = paper = Paper(self.id)
        rate, typed = paper.hits / paper.signals, paper.answers()
        points, decisions = {"hit": 2, "pay": 2, "bias": 1}, {"why": rng.choice([0, 1.5, 2, 3])}
        essay = f"=Essay of N{self.number} <&> " + "It ignores false alarms. " * rng.randrange(40)
        match self.habit:
            case "slips and follows through":
                typed, points = paper.answers(rate - 0.1), {"hit": 0, "pay": 1, "bias": 1}
            case "slips twice":
                other = ({"more often", "no more often"} - {typed["bias"]}).pop()
                typed |= {"pay": typed["pay"] + 3, "bias": other}
                points |= {"pay": 0, "bias": 0}
            case "known mistake":
                typed = paper.answers(paper.hits / paper.trials)
                points |= {"hit": 0.5, "pay": 1}
            case "resubmits":  # and the later file is the worse one
                self.files.append(paper.filled(typed | {"why": "A first draft."}))
                typed["pay"], points["pay"] = typed["pay"] + 3, 0
            case "leaves blanks":
                typed, essay, decisions = {"hit": typed["hit"]}, "", {}
                points |= {"pay": 0, "bias": 0, "why": 0}
            case "has no idea":
                typed["pay"], points["pay"] = "no idea", 0
            case "drops the % sign":
                typed["hit"], decisions["hit"] = round(100 * rate, 2), 1.5
            case "is late":
                decisions["total"] = -1
            case "copies" | "hands in nothing":
                self.files = neighbour.files[-1:] if self.habit == "copies" else []
                self.points = self.decisions = {"total": 0}
                return
        self.typed = typed | {"why": essay.strip()} if essay else typed
        self.points, self.decisions = points | decisions, decisions
        self.files.append(paper.filled(self.typed))

    @property
    def total(self):
        return sum(self.points.values())

    def comment(self, question):
        return f"=To N{self.number} on {question}"


def export(platform, shift=0):
    site = SITES[platform]
    above = [
        line for line in site.export.splitlines()[:3] if "{}" not in line and "see" not in line
    ]
    rows = (LAYOUTS[platform][1].format(n=n) for n in NUMBERS)
    return renumbered("\n".join([*above, *rows]), shift).encode(site.encoding)


def renumbered(text, shift):
    """Moodle numbers the students afresh in the assignment that they hand in to."""
    return re.sub(r"(?<=Participant )\d+|\d+(?=_assignsub)", lambda n: str(int(n[0]) + shift), text)


def download(platform, students, shift):
    """Returns the name of each student's last file."""
    last = {}
    with ZipFile("download.zip", "w") as archive:
        for student in students:
            attempts = zip((9, 10), ("work", "again"), student.files, strict=False)
            for day, name, data in reversed(list(attempts)):
                path = LAYOUTS[platform][2].format(n=student.number, day=day, name=name)
                last.setdefault(student.id, path := renumbered(path, shift))
                archive.writestr(ZipInfo(path, (2026, 10, day, 9, 0, 0)), data)
    return last


def decide(students):
    """Type into the Decisions sheet, as the teacher would."""
    book = load_workbook("grades.xlsx")
    sheet = book["Decisions"]
    rows = sheet.iter_rows()
    labels = ([str(cell.value).lower() for cell in row] for row in rows)
    header = next(each for each in labels if {"id", "question", "points", "comment"} <= set(each))
    listed = (dict(zip(header, row, strict=True)) for row in rows)
    asked = {(row["id"].value, row["question"].value): row for row in listed}
    for student in students:
        for question, points in student.decisions.items():
            if student.habit == "is late" and question == "total":  # which nothing asks about
                cells = next(sheet.iter_rows(sheet.max_row + 1, sheet.max_row + 1))
                row = dict(zip(header, cells, strict=True))
                row["id"].value, row["question"].value = student.id, question
            else:
                row = asked[student.id, question]
            row["points"].value, row["comment"].value = points, student.comment(question)
            row["comment"].data_type = "s"
    book.save("decided.xlsx")


def check_feedback(student, data):
    found = feedback(data)
    assert found[""]["Total"] == f"{student.total:g} of {WORTH}"
    assert set(re.findall(r"N(\d+)", str(found))) == {str(student.number)}
    for question in student.decisions:
        assert found.get(question, found[""])["Comment"] == student.comment(question)
    for question in student.points.keys() - {"total"}:
        assert found[question]["Your answer"] == student.typed.get(question, "(none)")
        assert found[question]["Points"].startswith(f"{student.points[question]:g} of ")
    if student.typed:
        paper = student.paper
        assert found["hit"]["Right answer"] == pytest.approx(paper.hits / paper.signals, abs=1e-6)
        assert f"on {paper.hits:g} of {paper.signals:g} signal" in found["hit"]["Solution"]
        assert ("noise trials out" in found["hit"]["Points"]) == (student.habit == "known mistake")
        assert ("follows" in found["pay"]["Points"]) == (student.points["pay"] == 1)


@pytest.mark.parametrize("platform", SITES)
def test_every_student_ends_with_their_total_and_feedback(batch, run, platform):
    site, rng, shift = SITES[platform], random.Random(1), 7 if platform == "Moodle" else 0
    batch("--jobs", 1, template=HOMEWORK, table=export(platform)).ok()
    students = [
        Student(LAYOUTS[platform][0].format(n=n), n, HABITS[at % len(HABITS)])
        for at, n in enumerate(NUMBERS)
    ]
    for at, student in enumerate(students):
        student.work(students[at - 1], rng)
    handed_in = download(platform, students, shift)

    grade = ["grade", KEY, "download.zip", "--latest"]
    assert "10 of 120 students marked" in run(*grade, "-o", "grades.xlsx").ok()
    decide(students)
    Path("export.csv").write_bytes(export(platform, shift))
    said = run(
        *grade, "--decisions", "decided.xlsx", "--feedback", "back",
        "--into", "export.csv", "--column", site.column, "-o", "up.csv",
    ).ok()  # fmt: skip
    assert "120 of 120 students marked" in said

    with Path("up.csv").open(encoding="utf-8-sig", newline="") as file:
        uploaded = [float(row[site.column]) for row in list(csv.DictReader(file))[-SIZE:]]
    scaled = [student.total / WORTH * site.maximum for student in students]
    assert uploaded == pytest.approx(scaled, abs=1e-4)

    written, expected = folder("back"), {}
    assert len(written) == SIZE
    for student in students:
        name = f"{student.id}-feedback.xlsx"
        check_feedback(student, written[name])
        if student.typed:
            theirs, in_folder, _ = handed_in[student.id].partition("/")
            expected[f"{theirs}/{name}" if in_folder else theirs] = written[name]
    if platform == "Blackboard":
        assert "Blackboard takes no zip" in said
        assert not Path("back.zip").exists()
    else:
        assert unzipped("back.zip") == expected
        assert "Return 20 files by hand" in said
