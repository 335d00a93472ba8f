"""Rules for late and missing work, and for bare percentages. Each paper is worth 3 points."""

import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest

import xlbayes
from tests.classroom.course import CANVAS, KEY, TEMPLATE, folder, hand_in
from tests.classroom.homework import feedback
from tests.classroom.test_decisions import AGAIN, decide, rows, table, totals
from tests.classroom.test_moodle import SUBMITTED, worksheet
from tests.headless.audit import audit
from tests.headless.engines import soffice
from tests.support import load, named, shared
from xlbayes import Template
from xlbayes.errors import InputError

pytestmark = pytest.mark.usefixtures("few_spare_rows")

RULES = TEMPLATE + '[rules]\nlate = "10%"\nmissing = 0\n'
DUE = RULES + "due = 2026-10-05T17:00:00\n"
A, B, C = (f"Participant {n}" for n in (1, 2, 3))


def moodle(batch, *statuses, template=RULES):
    """A right paper from each student whose status does not begin with No."""
    batch(template=template, table=worksheet(1, ["No submission"] * len(statuses))).ok()
    for n, status in enumerate(statuses):
        if not status.startswith("No"):
            hand_in(f"ps/Participant {n + 1}.xlsx", place(n))
    Path("in/w.csv").write_bytes(worksheet(1, statuses))


def place(n):
    return f"in/Sample {'ABCD'[n]}_{n + 1}_assignsubmission_file/a.xlsx"


def marked(*decisions):
    grades = xlbayes.grade(KEY, "in", decisions=table(*decisions) if decisions else None)
    return grades.table["total"].to_list()


def recalculated(tmp_path):
    load("g.xlsx", values=False).save("bare.xlsx")
    convert = ["--convert-to", "xlsx", "--outdir", "calc", "bare.xlsx"]
    subprocess.run([*soffice(tmp_path), *convert], check=True, capture_output=True)
    return "calc/bare.xlsx"


def test_moodles_lateness(batch):
    moodle(batch, SUBMITTED, SUBMITTED)
    until = "Extension granted until: Monday, 12 October 2026, 5:00 PM"
    for status, total in {
        f"{SUBMITTED} - Graded": 3,
        f"{SUBMITTED} - 1 sec late": 2.7,
        f"{SUBMITTED} - 23 hours 59 mins late": 2.7,
        f"{SUBMITTED} - 1 day 1 hour late - Graded": 2.4,
        f"{SUBMITTED} - 2 days 23 hours late": 2.1,
        f"{SUBMITTED} - 40 days 2 hours late": 0,
        f"{SUBMITTED} - {until}": 3,
        f"{SUBMITTED} - 4 hours late - {until}": 2.7,
        f"{SUBMITTED} - 3 days late": None,
        f"{SUBMITTED} - 1 year 3 days late": None,
        "Zur Bewertung abgegeben - 3 Stunden zu spät": None,
        "Zur Bewertung abgegeben – 3 Stunden zu spät": None,
        f"{SUBMITTED} - three days late": None,
        "No submission": None,
        "": None,
    }.items():
        Path("in/w.csv").write_bytes(worksheet(1, [SUBMITTED, status]))
        assert marked() == [3, total], status


def test_lateness_needs_this_assignments_worksheet(batch):
    moodle(batch, SUBMITTED, f"{SUBMITTED} - 1 hour late")
    Path("in/later.csv").write_bytes(worksheet(1, [SUBMITTED] * 2))
    assert marked() == [3, None]
    Path("in/later.csv").unlink()
    Path("in/w.csv").rename("w.csv")
    assert marked() == [None, None]
    assert xlbayes.grade(KEY, "in").with_export("w.csv").table["total"].to_list() == [3, 2.7]
    Path("in/other.csv").write_bytes(worksheet(21, [SUBMITTED] * 2))
    assert marked() == [None, None]


def test_a_deadline_that_moodle_was_not_told(batch):
    moodle(batch, SUBMITTED, template=DUE.replace("2026-10", "2020-10"))
    assert marked() == [None]


def test_times_in_a_download(batch):
    batch(template=DUE, table="id,name\na,Sample A\n").ok()
    board, space = "Set_a_attempt_2026-10-{}_x.xlsx", "1-2 - Sample A - Oct {}/x.xlsx"
    for names, total in [
        ([board.format("05-17-00-00")], 3),
        ([board.format("05-17-00-01")], 2.7),
        ([board.format("06-17-00-00")], 2.7),
        ([board.format("06-17-00-01")], 2.4),
        ([board.format("09-09-00-00"), board.format("05-18-00-00")], 2.7),
        ([space.format("5, 2026 459 PM")], 3),
        ([space.format("5, 2026 500 PM")], None),
        ([space.format("7, 2026 1201 AM")], 2.4),
        (["1-2 - Sample A - 5 okt 2026 1600/x.xlsx"], None),
        (["a.xlsx"], None),
        (["homework_2026_10_05.xlsx"], None),
    ]:
        shutil.rmtree("in", ignore_errors=True)
        for name in names:
            hand_in("ps/a.xlsx", f"in/{name}")
        assert marked() == [total], names


def test_an_essay_that_was_added_below_its_cell_is_late(batch):
    def go_on(book):
        named(book["Questions"], "answer_q3").offset(1, 0).value = "The rest of it."

    essay = '[[questions]]\nkind = "text"\ntext = "Why?"\n[rules]'
    batch(template=DUE.replace("[rules]", essay), table="id\na\n").ok()
    hand_in("ps/a.xlsx", "in/Set_a_attempt_2026-10-05-16-00-00_x.xlsx", q3="A start.")
    hand_in("ps/a.xlsx", "in/Set_a_attempt_2026-10-07-16-00-00_x.xlsx", go_on, q3="A start.")
    assert marked(("a", "q3", "1", "")) == [3.2]


def test_canvas_does_not_say_how_late(batch):
    batch(template=RULES, table=CANVAS).ok()
    first, second = sorted(Path("ps").iterdir())
    hand_in(first, "in/astudent_101_5_x.xlsx")
    hand_in(second, "in/bstudent_LATE_102_6_x.xlsx")
    assert marked() == [3, None]
    assert marked((second.stem, "days late", "2", "")) == [3, 2.4]


def test_an_extension_holds_for_the_work_that_it_was_given_for(batch):
    moodle(batch, *[f"{SUBMITTED} - 2 days 5 hours late"] * 2, "No submission")
    grades = xlbayes.grade(KEY, "in")
    for wrong in (-1, 0.5, "100%"):
        with pytest.raises(InputError, match="whole days"):
            grades.decide(A, "days late", wrong)
    with pytest.raises(InputError, match="To lift it, change 'days late'"):
        grades.decide(A, "total", "+0.9")
    grades = grades.decide(A, "days late", 1, store="d.csv")
    grades.decide(B, "days late", 0, "Get well.", store="d.csv").feedback("f")
    a, b, c = (feedback(data)[""] for _, data in sorted(folder("f").items()))
    assert (a["Total"], a["Late penalty"]) == (
        "2.7 of 3",
        "-0.3 for 1 day. Each day begun costs 0.3. Your teacher has excused the other days.",
    )
    assert (b["Total"], b["Comment"]) == ("3 of 3", "Get well.")
    assert "waived" in b["Late penalty"]
    assert (c["Total"], c["Missing work"][:21]) == ("0 of 3", "Nothing was handed in")
    hand_in(f"ps/{B}.xlsx", place(1), q2=0)
    assert xlbayes.grade(KEY, "in", decisions="d.csv").table["total"].to_list() == [2.7, None, 0]


def test_nobody_who_may_have_handed_in_gets_0(batch):
    moodle(batch, SUBMITTED, "No submission")
    assert marked() == [3, 0]
    assert marked((B, "total", "1", "")) == [3, 1]
    assert marked((B, "total", "", "See me.")) == [3, 0]
    for question, points in [("days late", "0"), ("q1", "2"), ("total", "+1")]:
        assert marked((B, question, points, "")) == [3, None], question
    own = ("file/a.xlsx", "file/~$a.xlsx", "onlinetext/onlinetext.html")
    for name in ("in/scan.pdf", "in/b.zip", *(f"in/Sample B_2_assignsubmission_{n}" for n in own)):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("damaged")
        assert marked() == [3, None], name
        Path(name).unlink()
    until = "Extension granted until: Monday, 12 October 2026, 5:00 PM"
    for status, total in {
        SUBMITTED: None,
        "Draft (not submitted)": None,
        f"No submission - {until}": None,
        f"No submission - Assignment is overdue by: 2 days - {until}": 0,
    }.items():
        Path("in/w.csv").write_bytes(worksheet(1, [SUBMITTED, status]))
        assert marked() == [3, total], status
    Path("in/w.csv").unlink()
    Path(place(0)).parent.rename("in/Team Red_1_assignsubmission_file")
    assert marked()[1] is None


def test_a_receipt_alone_is_not_missing_work(batch):
    batch(template=DUE, table="id\na\nb\nc\n").ok()
    hand_in("ps/a.xlsx", "in/Set_a_attempt_2026-10-05-09-00-00_x.xlsx")
    for name in (".DS_Store", *(f"Set_{id}_attempt_2026-10-05-09-00-00.txt" for id in "ab")):
        Path("in", name).write_text("My answers are at this link.")
    assert marked() == [3, None, 0]


def test_points_for_a_missing_student_stop_the_rule_in_the_gradebook(batch, run, tmp_path):
    moodle(batch, SUBMITTED, *["No submission"] * 3)
    run("grade", KEY, "in", "-o", "g.xlsx").ok()
    decide((B, "q1", 2, None), (C, "days late", 0, None))
    assert totals(recalculated(tmp_path)) == [3, None, None, 0]
    run(*AGAIN).ok()
    assert totals() == [3, None, None, 0]


def test_the_gradebook_follows_the_rules(batch, run, tmp_path):
    late = f"{SUBMITTED} - 1 day 2 hours late"
    moodle(batch, SUBMITTED, late, f"{SUBMITTED} - 3 days late", "No submission")
    run("grade", KEY, "in", "-o", "g.xlsx").ok()
    audit("g.xlsx")
    assert rows("Grades", recalculated(tmp_path)) == rows("Grades")
    assert [row["late penalty"] or None for row in rows("Grades")] == [None, -0.6, None, None]
    assert totals() == [3, 2.4, None, 0]
    decide((A, "days late", 30, None), (A, "total", -1, None), (B, "days late", 0, None))
    decide((C, "days late", 4, None), ("Participant 4", "total", 1, None))
    assert totals(live := recalculated(tmp_path)) == [0, 3, 1.8, 1]
    run(*AGAIN).ok()
    assert rows("Grades") == rows("Grades", live)


def test_a_waiver_is_about_one_member_of_a_group(batch, run, tmp_path):
    batch(template=RULES, table=worksheet(1)).ok()
    hand_in(f"ps/{A}.xlsx", "in/Red_1_assignsubmission_file/a.xlsx")
    statuses = [f"{SUBMITTED} - 5 hours late"] * 2 + ["No submission"]
    Path("in/w.csv").write_bytes(worksheet(11, statuses, ["Red", "Red", "Blue"]))
    assert marked() == [2.7, 2.7, 0]
    assert marked((B, "days late", "0", "")) == [2.7, 3, 0]
    run("grade", KEY, "in", "-o", "g.xlsx").ok()
    decide((A, "days late", 0, None), (A, "q2", 0, None))
    assert totals(recalculated(tmp_path)) == [2, 1.7, 0]
    run(*AGAIN).ok()
    assert totals() == [2, 1.7, 0]


def test_bare_percentages(batch):
    later = '[[questions]]\ntext = "The rest?"\nanswer = "1 - q2"\n'
    later += '[[questions]]\ntext = "No share."\nanswer = "1.5"\n'
    batch(template=TEMPLATE + later, table="id\na\nb\nc\nd\n").ok()
    for id, q2, q3 in [("a", 69, "31"), ("b", 60, 40), ("c", 1.2, -0.2), ("d", 690, 0.31)]:
        hand_in(f"ps/{id}.xlsx", f"in/{id}.xlsx", q2=q2, q3=q3, q4=150)
    assert marked() == [None, 2, 3, None]
    issued = folder()
    batch(template=TEMPLATE + later + "[rules]\nbare_percent = true", table="id\na\n").ok()
    assert folder() == issued
    assert marked() == [4, 3, 3, None]
    xlbayes.grade(KEY, "in").feedback("f")
    told = feedback(folder("f")["a-feedback.xlsx"])["q2"]
    assert (told["Your answer"], told["Read as"][:3]) == (69, "69%")


def test_a_known_mistake_as_a_bare_percentage_is_explained(batch):
    mistake = 'mistakes = [{ answer = "0.31", feedback = "That is the rest." }]\n'
    batch(template=f"{TEMPLATE}{mistake}[rules]\nbare_percent = true", table="id\na\n").ok()
    hand_in("ps/a.xlsx", "in/a.xlsx", q2=31)
    mark = xlbayes.grade(KEY, "in").results[0].marks[1]
    assert (mark.typed, mark.points, mark.feedback) == (31, 0, "That is the rest.")


def test_rules_go_to_a_workbook_and_back(run):
    Path("a.toml").write_text(DUE + "bare_percent = true", encoding="utf-8")
    xlbayes.template(xlbayes.template("a.toml", "b.xlsx"), "c.toml")
    assert Template.load("c.toml").settings["rules"] == {
        "late": "10%", "due": "2026-10-05T17:00:00", "missing": 0, "bare_percent": True,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("late = 10", "late is 10"),
        ('late = "-10%"', "late is"),
        ("missing = 4", "missing is 4"),
        ("late = 1\ndue = 2027-03-01", "a date and a time"),
        ("late = 1\ndue = 2027-03-01T17:00:00Z", "no time zone"),
        ("due = 2027-03-01T17:00:00", "without late"),
    ],
)
def test_rules_without_a_meaning(batch, rules, words):
    batch(template=f"{TEMPLATE}[rules]\n{rules}").refused(words)


def test_the_files_of_a_real_moodle(run):
    for path in shared("cases/moodle").iterdir():
        shutil.copyfile(path, path.name)
    truth = json.loads(Path("truth.json").read_text("utf-8"))
    Path("t.toml").write_bytes(Path("set.toml").read_bytes() + b'\n[rules]\nlate = "10%"')
    run("batch", "t.toml", "class-list.csv", "-o", "set").ok()
    alone = {s["name"]: s for s in truth["students"] if s["submitted"]}
    groups = {name: g for g in truth["group_assignment"]["groups"] for name in g["members"]}
    for prefix, people, most in [("", alone, 100), ("group-", groups, 50)]:
        grades = xlbayes.grade("set-KEY-private.xlsx", f"{prefix}submissions.zip")
        grades.save("u.csv", into=f"{prefix}worksheet.csv", column="Grade", force=True)
        lines = [line.split(",") for line in Path("u.csv").read_text("utf-8-sig").splitlines()]
        at = lines[0].index("Grade")
        assert {cells[1]: float(cells[at]) for cells in lines[1:] if cells[at]} == {
            name: (each["total"] - math.ceil(each["hours_late"] / 24)) * most / 10
            for name, each in people.items()
        }
