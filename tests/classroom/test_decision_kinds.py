"""No decision erases another or changes its kind, and the gradebook's totals are the library's."""

import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
from openpyxl import Workbook

import xlbayes
from tests.classroom.course import KEY, TEMPLATE, hand_in
from tests.headless.audit import audit
from tests.headless.cells import Sheet
from tests.headless.engines import in_libreoffice, soffice
from tests.support import load
from xlbayes.classroom.marking import store
from xlbayes.classroom.marking.results import Fault, Status
from xlbayes.errors import InputError

pytestmark = pytest.mark.usefixtures("few_spare_rows")

MORE = """
[[questions]]
id = "q3"
text = "Twenty times that?"
answer = "20 * q2"
tolerance = 0.01
follow_through = 0.5

[[questions]]
id = "why"
kind = "text"
text = "Explain."
points = 6
"""
IDS = ["all", "essay", "slip", "twice", "gone"]


@pytest.fixture
def grades(batch):
    """Out of 10: all has 4, essay 4 and an essay, slip typed 69 for 0.69, twice has 4 or 3."""
    batch(template=TEMPLATE + MORE, table="\n".join(["id", *IDS])).ok()
    hand_in("ps/all.xlsx", "in/all.xlsx", q3=13.8)
    hand_in("ps/essay.xlsx", "in/essay.xlsx", q3=13.8, why="Overlap.")
    hand_in("ps/slip.xlsx", "in/slip.xlsx", q2=69, q3=1380)
    hand_in("ps/twice.xlsx", "in/twice1.xlsx", q3=13.8)
    hand_in("ps/twice.xlsx", "in/twice2.xlsx", q3=1)
    return xlbayes.grade(KEY, "in")


def totals(grades):
    return dict(zip(IDS, grades.table["total"], strict=True))


def again(*sources, decisions="d.csv"):
    return xlbayes.grade(KEY, sources or "in", decisions=decisions)


def through(grades, path):
    """Store every decision so far in a gradebook or a CSV file, and give its path."""
    if path.endswith(".xlsx"):
        Path(path).write_bytes(grades.workbook())
    else:
        store.update(Path(path), lambda _: [item.row for item in grades.open_items])
    return path


def type_in(path, *rows, number_format="@"):
    """Into the row that asks for it, or else an empty one."""
    book = load(path, values=False)
    for student, question, points, comment in rows:
        cells = list(book["Decisions"].iter_rows(min_row=2))
        asked = (
            r for r in cells if (r[0].value, r[2].value) == (student, question) and not r[12].value
        )
        row = next(asked, None) or next(r for r in cells if not r[0].value)
        for at, value in {0: student, 2: question, 6: points, 7: comment}.items():
            row[at].value = value
        row[6].number_format, row[7].data_type = number_format, "s"
    book.save(path)


def test_each_decision_stands_alone(grades):
    for decision in [
        ("total", -1, "Late"), ("why", 3, "Good"), ("total", None, "See me"), ("why", None, "Fine"),
        ("total", 0.5, "Bonus"), ("why", 4, ""), ("total", -2, "late"),
    ]:  # fmt: skip
        grades = grades.decide("essay", *decision, store="d.csv")
    for result in (grades.results[1], again().results[1]):
        assert result.total == 4 + 4 - 2 + 0.5
        assert result.marks[3].comment == "Fine"
        assert set(result.comment.splitlines()) == {"-2: late", "+0.5: Bonus", "See me"}
    with pytest.raises(InputError, match="a comment of its own"):
        grades.decide("all", "total", -1).decide("all", "total", 1)
    assert totals(grades.decide("essay", "total", None))["essay"] == 8
    assert totals(grades.decide("gone", "total", "+1"))["gone"] is None


@pytest.mark.parametrize("path", ["d.csv", "g.xlsx"])
def test_a_total_keeps_its_kind_as_files_come_and_go(grades, path):
    through(grades.decide("all", "total", 1).decide("gone", "total", 2), path)
    Path("in/all.xlsx").rename("all.xlsx")
    hand_in("ps/gone.xlsx", "in/gone.xlsx", q3=13.8)
    swapped = again(decisions=path)
    assert (totals(swapped)["all"], totals(swapped)["gone"]) == (None, None)
    assert totals(swapped.decide("gone", "total", 0))["gone"] == 4
    through(swapped, path)
    Path("all.xlsx").rename("in/all.xlsx")
    Path("in/gone.xlsx").unlink()
    back = totals(again(decisions=path))
    assert (back["all"], back["gone"]) == (5, 2)


def test_a_total_typed_in_an_empty_row_adjusts_what_the_gradebook_showed(grades):
    type_in(through(grades, "g.xlsx"), ("all", "total", "1", None))
    assert totals(again(decisions="g.xlsx"))["all"] == 5
    Path("in/all.xlsx").unlink()
    assert totals(again(decisions="g.xlsx"))["all"] is None


def test_points_hold_again_when_their_entry_comes_back(grades):
    through(grades.decide("essay", "why", 5), "g.xlsx")
    hand_in("ps/essay.xlsx", "in/essay.xlsx", q3=13.8, why="Something else.")
    through(again(decisions="g.xlsx").decide("essay", "why", 1), "g.xlsx")
    assert totals(again(decisions="g.xlsx"))["essay"] == 5
    hand_in("ps/essay.xlsx", "in/essay.xlsx", q3=13.8, why="Overlap.")
    assert totals(again(decisions="g.xlsx"))["essay"] == 9


@pytest.mark.parametrize("path", ["d.csv", "g.xlsx"])
def test_decisions_survive_other_names_and_a_corrected_key(grades, batch, path):
    Path("in/gone.xlsx").write_text("damaged")
    grades = xlbayes.grade(KEY, "in").decide("twice", "which file", 2).decide("twice", "total", 1)
    through(grades.decide("gone", "total", 2).decide("essay", "why", 6), path)
    Path("in/twice1.xlsx").rename("in/z.xlsx")
    shutil.copy(shutil.make_archive("a", "zip", "in"), "b.zip")
    expected = {"all": 4, "essay": 10, "slip": None, "twice": 4, "gone": 2}
    assert totals(again("b.zip", "a.zip", "in", decisions=path)) == expected
    corrected = TEMPLATE.replace("0.005", "0.02") + MORE.replace("points = 6", "points = 5")
    batch("--force", template=corrected, table="\n".join(["id", *IDS])).ok()
    lowered = again("a.zip", decisions=path)
    assert totals(lowered) == expected | {"essay": None}
    assert "maximum of 5" in lowered.results[1].explained


def test_a_further_file_reopens_a_choice(grades):
    grades.decide("twice", "which file", 2, store="d.csv")
    hand_in("ps/twice.xlsx", "in/twice3.xlsx", q3=2)
    assert again().results[3].status == "duplicate"


def test_a_draft_is_accepted_by_choosing_it(grades):
    marked = grades._marking.results[3]
    marked.faults, marked.notes = [Fault(Status.DRAFT, "")], ["2 days late"]
    del marked.options[1:]
    assert "type 1 to mark this file" in grades.open_items[0].reason
    result = grades.decide("twice", "which file", 1).results[3]
    assert (result.total, result.explained) == (4, "ok; 2 days late; 1 left blank")


@pytest.mark.parametrize(("points", "total"), [(1, 3), (0, 2.5)])
def test_later_questions_follow_a_slip_as_it_is_ruled(grades, points, total):
    assert totals(grades.decide("slip", "q2", points))["slip"] == total


@pytest.mark.parametrize(
    ("typed", "number_format", "total"), [(-0.1, "0%", 3), ("-10%", "@", 3), (-0.1, "General", 3.9)]
)
def test_a_percentage_is_of_the_maximum(grades, typed, number_format, total):
    type_in(through(grades, "g.xlsx"), ("all", "total", typed, None), number_format=number_format)
    for _ in range(2):
        found = again(decisions="g.xlsx")
        assert totals(found)["all"] == total
        through(found, "g.xlsx")


@pytest.mark.parametrize(("number_format", "total"), [("0%", None), ("General", 3.9)])
def test_an_ods_table_with_percentages_is_asked_about(grades, tmp_path, number_format, total):
    book = Workbook()
    for row in (["id", "question", "points"], ["all", "total", -0.1]):
        book.active.append(row)
    book.active["C2"].number_format = number_format
    book.save("d.xlsx")
    subprocess.run([*soffice(tmp_path), "--convert-to", "ods", "d.xlsx"], check=True)
    assert totals(again(decisions="d.ods"))["all"] == total


def test_no_column_is_dropped_unsaid(grades):
    Path("d.csv").write_text("Id;Name;Question;Points;Comments\nessay;;why;2,5;Good\n")
    mark = again().results[1].marks[3]
    assert (mark.points, mark.comment) == (2.5, "Good")
    for header in ("points,remark", "comment,score", "points,points"):
        Path("d.csv").write_text(f"id,question,{header}\nessay,why,2,3\n")
        with pytest.raises(InputError, match=header.partition(",")[2]):
            again()
    book = load(through(grades, "g.xlsx"), values=False)
    book["Decisions"]["P1"], book["Decisions"]["P2"] = "penalty", -1
    book.save("g.xlsx")
    assert "not read: 'penalty'" in str(again(decisions="g.xlsx"))


def test_runs_at_once_lose_no_decision(grades):
    script = (
        f"import sys, xlbayes; grades = xlbayes.grade({KEY!r}, 'in')\n"
        "for n in range(20):\n"
        "    grades.decide('all', 'total', 0.05, sys.argv[1] + str(n), store='in/d.csv')"
    )
    others = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "ab"]
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda n: grades.decide("all", "total", 0.1, f"c{n}", store="in/d.csv"), range(20)
            )
        )
    assert [each.wait() for each in others] == [0, 0]
    found = again(decisions="in/d.csv")
    assert (totals(found)["all"], found.strays) == (8, [])


def test_a_gradebook_brings_in_what_was_typed_since_it_was_written(grades):
    for decision in [("essay", "why", 1), ("all", "total", -1, "Late"), ("gone", "total", 1)]:
        grades = grades.decide(*decision, store="d.csv")
    type_in(
        through(grades, "g.xlsx"),
        ("all", "total", "-2", "Very late"),
        ("gone", "total", None, None),
    )
    grades.decide("essay", "why", 5, store="d.csv")
    for _ in range(2):
        grades.bring_in("g.xlsx", store="d.csv")
        assert totals(again()) == {"all": 2, "essay": 9, "slip": None, "twice": None, "gone": None}


def random_rows(rng, most):
    points = [None, "0", "0", "1", "1", "1", "2", "0,5", "-1", "-10%", "50%", "7", "good"]
    questions = ["q1", "q2", "q2", "why", "why", "total", "total", "total", "which file", "q9"]
    return [
        (
            rng.choice([*IDS * 4, "x"]),
            rng.choice(questions),
            rng.choice(points),
            rng.choice([None, None, "=A", "B"]),
        )
        for _ in range(rng.randint(1, most))
    ]


def under(grades, rows):
    schema = dict.fromkeys(["id", "question", "points", "comment"], pl.String)
    return grades.with_decisions(pl.DataFrame(rows, schema, orient="row"))


def test_order_never_matters_and_no_store_loses_a_decision(grades):
    """Each table is also stored while every student's work is away, and read when it is back."""

    def state(grades):
        comments = [(r.comment, [mark.comment for mark in r.marks]) for r in grades.results]
        return totals(grades), comments

    hand_in("ps/gone.xlsx", "other/gone.xlsx")
    away = xlbayes.grade(KEY, "other")
    for seed in range(40):
        rows = random_rows(rng := random.Random(seed), 12)
        decided = under(grades, rows)
        assert under(grades, rng.sample(rows, len(rows))).open_items == decided.open_items
        items = [item for item in decided.open_items if item.comment]
        for student, _, _, comment in rows:
            assert not comment or any(comment in i.comment for i in items if i.id == student)
        path = rng.choice(["d.csv", "g.xlsx"])
        assert state(grades.with_decisions(through(decided, path))) == state(decided), seed
        through(away.with_decisions(path), path)
        assert state(grades.with_decisions(path)) == state(decided), seed


def test_a_live_total_is_the_librarys_or_asks_to_mark_again(grades, tmp_path):
    for result in grades._marking.results:
        result.notes.append("3 hours late")
    hand_in("ps/gone.xlsx", "other/gone.xlsx")
    earlier = xlbayes.grade(KEY, "other").decide("all", "total", 2).decide("gone", "why", 1)
    written, typed = [], []
    for seed in range(24):
        rng = random.Random(seed)
        decided = under(grades, random_rows(rng, 8))
        if seed < 4:
            decided = grades.with_decisions(through(earlier, "d.csv"))
        written.append(through(decided, f"written{seed}.xlsx"))
        type_in(shutil.copy(written[-1], f"typed{seed}.xlsx"), *random_rows(rng, 8))
        typed.append(f"typed{seed}.xlsx")
    audit(written[0])
    convert = ["--convert-to", "xlsx", "--outdir", "calc", *typed]
    subprocess.run([*soffice(tmp_path), *convert], check=True, capture_output=True)

    def shown(values):
        cells = {(r, c): value for (sheet, r, c), value in values.items() if sheet == "Grades"}
        rows, columns = map(max, zip(*cells, strict=True))
        return [[cells.get((r, c)) for c in range(1, columns + 1)] for r in range(2, rows + 1)]

    files = [Path(name).read_bytes() for name in written]
    for name, found in zip(written, in_libreoffice(files, tmp_path), strict=True):
        assert shown(found) == Sheet(name, "Grades").rows[1:], name
    is_live = []
    for name in typed:
        results = grades.with_decisions(f"calc/{name}").results
        rows = Sheet(f"calc/{name}", "Grades").rows[1:]
        for (*_, total, status), result in zip(rows, results, strict=True):
            assert total in (result.total, None), (name, result.variant.student.id)
            assert "3 hours late" in status
            assert status.startswith("ok") == (total is not None)
            is_live += [total is not None] * (result.total is not None)
    assert sum(is_live) > 0.75 * len(is_live)
