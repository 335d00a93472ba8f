"""Totals follow decisions that stand outside the rows which were written for their students."""

import subprocess

import pytest

from tests.classroom.course import KEY, TEMPLATE, hand_in
from tests.headless.engines import soffice
from tests.support import load

pytestmark = pytest.mark.usefixtures("few_spare_rows")

ESSAY = '[[questions]]\nid = "why"\nkind = "text"\ntext = "Explain."\npoints = 3\n'


@pytest.mark.parametrize(
    ("typed", "totals"),
    [
        pytest.param(
            {2: ("a", "why", 1), 3: ("b", "why", 2), 4: ("c", "why", 3)}
            | {5: ("B", "total", -1), 9: ("c", "why", 0)},
            {"a": 4, "b": 4, "c": None},
            id="an added row adjusts one total, and contradicts a listed row",
        ),
        pytest.param(
            {2: ("c", "q1", 0), 3: ("b", "why", 2), 4: ("c", "why", 3)},
            {"a": None, "b": 5, "c": 4},
            id="a listed row is given to another student",
        ),
    ],
)
def test_decisions_elsewhere_count_after_grades_is_sorted(batch, run, tmp_path, typed, totals):
    """Each student has 3 points, 2 of them for q1, and an essay that waits."""
    batch(template=TEMPLATE + ESSAY, table="id\na\nb\nc\n").ok()
    for student in totals:
        hand_in(f"ps/{student}.xlsx", f"in/{student}.xlsx", why=f"The reasons of {student}.")
    run("grade", KEY, "in", "-o", "g.xlsx").ok()
    book = load("g.xlsx", values=False)
    for row, cells in typed.items():
        for column, value in zip("ACG", cells, strict=True):
            book["Decisions"][f"{column}{row}"] = value
    book["Grades"].move_range("A2:G2", rows=3, translate=True)
    book["Grades"].move_range("A3:G5", rows=-1, translate=True)
    book.save("typed.xlsx")
    convert = ["--convert-to", "xlsx", "--outdir", "calc", "typed.xlsx"]
    subprocess.run([*soffice(tmp_path), *convert], check=True, capture_output=True)
    rows = load("calc/typed.xlsx")["Grades"]["A2:F4"]
    assert {row[0].value: row[5].value or None for row in rows} == totals
