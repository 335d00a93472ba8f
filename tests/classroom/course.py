"""A small course, and students who work their answers out without xlbayes."""

import csv
import re
from pathlib import Path
from statistics import NormalDist

from tests.headless.cells import Sheet, typed_in
from tests.support import load, named

KEY = "ps-KEY-private.xlsx"
CLASS = "id,name\n007,José\nNA,NA\nb2,=1+1\n"
TEMPLATE = """
lesson = "sdt"
sheets = ["Start"]
seed = "open sesame"

[variables]
d = { from = 0.5, to = 2.5, step = 0.01 }

[[questions]]
id = "q1"
text = "With d′ = {d} and c = 0.1, what is the hit rate?"
answer = "SDT_HIT(d, 0.1)"
tolerance = 0.005
points = 2

[[questions]]
id = "q2"
text = "What is 69 of 100?"
answer = "69/100"
tolerance = 0.01
"""
MOODLE = (
    '\ufeffIdentifier,"Full name",Status,Grade,"Last modified (grade)"\r\n'
    '"Participant 11","Student A_1","No submission",,-\r\n'
    '"Participant 12","Student B","No submission",,-\r\n'
)
CANVAS = (
    "Student,ID,SIS User ID,Section,Set 3 (77)\n"
    ",,,,Manual Posting\n"
    "    Points Possible,,,,3.00\n"
    '"A, Student",101,x1,Stats,\n'
    '"B, Student",102,x2,Stats,1.50\n'
    '"Student, Test",999,,Stats,\n'
)


def dprime(path):
    text = named(Sheet(path, "Questions"), "answer_q1").offset(0, -1).value
    return float(re.search(r"d′ = ([\d.]+)", text)[1])


def hit_rate(path):
    return round(NormalDist().cdf(dprime(path) / 2 - 0.1), 3)


def hand_in(source, target, edit=None, **answers):
    """Type in the right answers, or these. An `edit` is given the whole workbook, in openpyxl."""
    answers = {"q1": hit_rate(source), "q2": 0.69} | answers
    entries = {f"answer_{question}": entry for question, entry in answers.items()}
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    if not edit and all(map(_is_plain, entries.values())):
        Path(target).write_bytes(typed_in(source, "Questions", entries))
        return
    book = load(source, values=False)
    for name, entry in entries.items():
        named(book["Questions"], name).value = entry
    if edit:
        edit(book)
    book.save(target)


def _is_plain(entry):
    """Whether it is no formula, error or date."""
    return isinstance(entry, float | int | str | None) and not str(entry).startswith(("=", "#"))


def grades(run, *sources):
    run("grade", KEY, *(sources or ["in"]), "-o", "grades.csv", "--force").ok()
    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def folder(name="ps"):
    return {path.name: path.read_bytes() for path in Path(name).iterdir()}
