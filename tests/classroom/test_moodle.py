"""Moodle's worksheets, downloads and gradebook: made-up ones, and those that a real site wrote."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import xlbayes
from tests.classroom.course import KEY, folder, grades, hand_in
from tests.classroom.homework import feedback, unzipped
from tests.classroom.test_platforms import WHEN, upload
from tests.support import load, shared
from xlbayes.classroom.key import read_key

SUBMITTED = "Submitted for grading"


def worksheet(first, statuses=("No submission",) * 3, groups=()):
    header = (
        f"Identifier,Full name,Email address,Status,{'Group,' * bool(groups)}Grade,Maximum Grade,"
        "Last modified (submission),Last modified (grade)\n"
    )
    rows = (
        f'Participant {first + n},Sample {"ABCD"[n]},{n}@example.org,"{status}",'
        f"{groups[n] + ',' if groups else ''},30.00,{'-' if status[:2] == 'No' else WHEN},-\n"
        for n, status in enumerate(statuses)
    )
    return (header + "".join(rows)).encode()


def all_hand_in():
    for n, q2 in enumerate([0.69, 0, 0.69]):
        place = f"in/Sample {'ABC'[n]}_{n + 1}_assignsubmission_file/a.xlsx"
        hand_in(f"ps/Participant {n + 1}.xlsx", place, q2=q2)


@pytest.mark.parametrize(
    ("on_time", "late", "draft"),
    [
        (SUBMITTED, "3 hours 7 mins late", "Draft (not submitted)"),
        ("Zur Bewertung abgegeben", "3 Stunden zu spät", "Entwurf (nicht abgegeben)"),
    ],
)
def test_lateness_is_shown_and_a_draft_waits(batch, run, on_time, late, draft):
    batch("--moodle", table=worksheet(1)).ok()
    all_hand_in()
    export = worksheet(1, [f"{on_time} - Graded", f"{on_time} - {late}", draft])
    Path("worksheet.csv").write_bytes(export)
    found = [(row["total"], row["status"]) for row in grades(run, "in", "worksheet.csv").values()]
    assert found[:2] == [("3", "ok"), ("2", f"ok; {late}")]
    assert (found[2][0], found[2][1][:5]) == ("", "draft")
    rows, said = upload(run, export, "Grade")
    assert [row["Grade"] for row in rows] == ["30", "20", ""]
    assert "2 of 3 students marked" in said
    assert "Allow updating records" in said

    xlbayes.grade(KEY, "in").save("python.csv", into="export.csv", column="Grade")
    assert Path("python.csv").read_bytes() == Path("up.csv").read_bytes()
    Path("d.csv").write_text("id,question,points\n2@example.org,which file,1\n")
    rows, _ = upload(run, export, "Grade", "--decisions", "d.csv")
    assert [row["Grade"] for row in rows] == ["30", "20", "30"]


def test_only_the_newest_worksheet_of_that_assignment_holds_a_draft_back(batch, run):
    batch(table=worksheet(1)).ok()
    all_hand_in()
    drafts = ["Draft (not submitted)"] * 3
    Path("before.csv").write_bytes(worksheet(1, drafts))
    Path("after.csv").write_bytes(worksheet(1, [SUBMITTED, *drafts[1:]]))
    Path("other.csv").write_bytes(worksheet(11, drafts))
    for lists in (["before.csv", "after.csv", "class.csv"], ["after.csv", "before.csv"]):
        assert [row["total"] for row in grades(run, "in", *lists).values()] == ["3", "", ""]
    assert [row["total"] for row in grades(run, "in", "other.csv").values()] == ["3", "2", "3"]


@pytest.mark.parametrize("first", [11, 0])
def test_a_second_worksheet_adds_only_the_newcomer(batch, run, first):
    batch("--moodle", table=worksheet(1)).ok()
    before = folder()
    second = worksheet(first, ["No submission"] * 4)
    assert "Wrote 1 workbook" in batch("--moodle", table=second).ok()
    assert before.items() < folder().items()
    assert len(read_key(Path(KEY)).variants) == 4
    handout = unzipped("ps-moodle.zip")
    place = f"Sample B_{first + 1}_assignsubmission_file/Participant 2.xlsx"
    assert (len(handout), handout[place]) == (4, before["Participant 2.xlsx"])
    all_hand_in()
    assert [row["Grade"] for row in upload(run, second, "Grade")[0]] == ["30", "20", "30", ""]


TEAMS = worksheet(11, [SUBMITTED] * 3, ["Team Red", "Team Blue", "Team Red"])


def teams_hand_in(batch):
    """Each group's number is that of a student in the other."""
    batch(table=worksheet(1)).ok()
    hand_in("ps/Participant 3.xlsx", "in/Team Red_2_assignsubmission_file/a.xlsx", q2=0)
    hand_in("ps/Participant 2.xlsx", "in/Team Blue_1_assignsubmission_file/a.xlsx")
    Path("teams.csv").write_bytes(TEAMS)


def test_every_member_gets_the_groups_grade_and_feedback(batch, run):
    teams_hand_in(batch)
    rows, _ = upload(run, TEAMS, "Grade", "--feedback", "back")
    assert [row["Grade"] for row in rows] == ["20", "30", "20"]
    found = {path: feedback(data)[""] for path, data in unzipped("back.zip").items()}
    assert found["Team Red_2_assignsubmission_file/Team Red-feedback.xlsx"] == {
        "Feedback for": "Team Red",
        "Total": "2 of 3",
    }
    assert len(found) == 2


def test_a_decision_on_a_groups_entry_is_for_every_member(batch, tmp_path, in_calc):
    teams_hand_in(batch)
    marked = xlbayes.grade(KEY, ["in", "teams.csv"]).decide("Participant 1", "q2", 0.5)
    assert marked.table["total"].to_list() == [2.5, 3, 2.5]
    marked.decide("Participant 3", "q2", 0.25).save("g.xlsx")
    book = load("g.xlsx", values=False)
    header, *rows = (row for row in book["Decisions"].iter_rows() if row[0].value)
    assert [(row[0].value, row[6].value) for row in rows] == [("Participant 1", 0.25)]
    rows[0][[cell.value for cell in header].index("points")].value = 0.75
    book.save("typed.xlsx")
    in_calc("answer", (tmp_path / "typed.xlsx").as_uri(), {}, (tmp_path / "g.xlsx").as_uri())
    assert [row[4] for row in load("g.xlsx")["Grades"].values][1:] == [2.75, 3, 2.75]
    again = xlbayes.grade(KEY, ["in", "teams.csv"], decisions="g.xlsx")
    assert again.table["total"].to_list() == [2.75, 3, 2.75]


def test_a_members_own_penalty_does_not_reach_the_group(batch):
    teams_hand_in(batch)
    marked = xlbayes.grade(KEY, ["in", "teams.csv"]).decide("Participant 1", "total", -1, "Absent")
    assert marked.table["total"].to_list() == [1, 3, 2]
    assert "Return 2 files by hand" in " ".join(marked.feedback("back"))
    assert [path[:9] for path in unzipped("back.zip")] == ["Team Blue"]


def test_without_the_worksheet_a_groups_number_is_no_students(batch, run):
    teams_hand_in(batch)
    found = list(grades(run).values())
    assert [row["total"] for row in found] == ["", "3", "2"]
    assert "is a group" in found[0]["status"]


def test_a_group_assignment_cannot_give_each_student_a_file(batch):
    batch("--moodle", table=TEAMS).refused("group assignment", "--one-file")


GRADEBOOK = (
    '"First name","Last name","ID number","Email address","Set (Real)","Midterm (Real)",'
    '"Course total (Real)","Last downloaded from this course"\n'
    "Renamed,B,,1@example.org,-,72.00,72.00,1792944903\n"
    "Sample,A,,another@example.org,55.00,-,-,1792944903\n"
    "Sample,A,,0@example.org,-,-,-,1792944903\n"
)


def test_the_gradebook_is_matched_by_email_and_only_new_grades_go_up(batch, run):
    batch(table=worksheet(1)).ok()
    all_hand_in()
    rows, _ = upload(run, GRADEBOOK.encode(), "Set (Real)", "--maximum", 60)
    assert list(rows[0]) == ["First name", "Last name", "ID number", "Email address", "Set (Real)"]
    found = {row["Email address"]: row["Set (Real)"] for row in rows}
    assert found == {"1@example.org": "40", "0@example.org": "60"}
    into = ["grade", KEY, "in", "--into", "export.csv", "-o", "u.csv", "--column"]
    run(*into, "Set (Real)").asked("--maximum")
    run(*into, "Course total (Real)").refused("takes no points")


def test_a_grade_of_0_is_spelled_so_that_moodle_stores_it(batch, run):
    batch(table=worksheet(1)).ok()
    hand_in("ps/Participant 1.xlsx", "in/a.xlsx", q1=9, q2=9)
    grade = float(upload(run, worksheet(1), "Grade")[0][0]["Grade"])
    assert grade > 0 == round(grade, 5)


@pytest.mark.parametrize("is_new", [False, True], ids=["released key", "new key"])
def test_the_files_of_a_real_moodle(run, is_new):
    for path in shared("cases/moodle").iterdir():
        shutil.copyfile(path, path.name)
    truth, key = json.loads(Path("truth.json").read_text("utf-8")), "set-KEY-private.xlsx"
    if is_new:
        Path(key).unlink()
        run("batch", "set.toml", "class-list.csv", "-o", "set", "--moodle").ok()

    def uploaded(download, export, column="Grade", *more):
        run(
            "grade",
            key,
            download,
            *more,
            "--into",
            export,
            "--column",
            column,
            "-o",
            "u.csv",
            "--force",
        ).ok()
        with Path("u.csv").open(encoding="utf-8-sig", newline="") as file:
            return {
                r["Full name"] if "Full name" in r else r["Email address"]: float(r[column])
                for r in csv.DictReader(file)
                if r[column]
            }

    submitted = [each for each in truth["students"] if each["submitted"]]
    for export in ("worksheet.csv", "worksheet-other-timezone.csv"):
        assert uploaded("submissions.zip", export) == {
            s["name"]: 10 * s["total"] for s in submitted
        }
    marked = xlbayes.grade(key, ["submissions.zip", "worksheet.csv"])
    late = [name for name, status in marked.table["name", "status"].rows() if " late" in status]
    assert late == [each["name"] for each in submitted if each["hours_late"]]
    assert uploaded("group-submissions.zip", "group-worksheet.csv") == {
        name: 5 * group["total"]
        for group in truth["group_assignment"]["groups"]
        for name in group["members"]
    }
    found = uploaded(
        "submissions.zip",
        "gradebook.csv",
        "Workbook mark (Real)",
        "worksheet.csv",
        "--maximum",
        100,
    )
    assert found == {s["email"]: 10 * s["total"] for s in submitted}
    run("batch", "set.toml", "worksheet-second.csv", "-o", "set", "--moodle").ok()
    assert len(read_key(Path(key)).variants) == 8
    found = uploaded("submissions.zip", "worksheet-second.csv", "Grade", "worksheet.csv")
    assert found == {s["name"]: 2 * s["total"] for s in submitted}


@pytest.mark.parametrize("stray", [",,,,points,points,,", "Checked on Friday", "Problem set 3"])
@pytest.mark.parametrize("at", [1, 4], ids=["above", "below"])
def test_a_worksheet_with_a_stray_row_is_still_moodles(batch, run, stray, at):
    lines = worksheet(1, [SUBMITTED, SUBMITTED, "Draft (not submitted)"]).splitlines()
    export = b"\n".join([*lines[:at], stray.encode(), *lines[at:]])
    assert f"Skipped row {at + 1}" in batch("--moodle", table=export).ok()
    assert len(folder()) == 3
    all_hand_in()
    rows, _ = upload(run, export, "Grade")
    assert [row["Grade"] for row in rows if row["Full name"]] == ["30", "20", ""]


def test_a_list_that_only_resembles_a_worksheet_loses_nobody(batch):
    rows = (f"{each},Sample {each},2026-10-05 09:00\n" for each in ("s1", "s2", "t3", "guest"))
    batch(table="id,name,enrolled\n" + "".join(rows)).ok()
    assert len(folder()) == 4


@pytest.mark.parametrize(
    ("row", "is_reissued"), [("b,Sample B,\n", False), ("b,Sample B,\n", True), ("", False)]
)
def test_a_student_who_left_a_group_does_not_get_its_grade(batch, run, row, is_reissued):
    batch(table="id,name,group\na,Sample A,Red\nb,Sample B,Red\n").ok()
    Path("now.csv").write_text(now := "id,name,group\na,Sample A,Red\n" + row)
    hand_in("ps/a.xlsx", "in/Red_7_assignsubmission_file/a.xlsx")
    if is_reissued:
        batch(table=now).ok()
    found = grades(run, "in", *([] if is_reissued else ["now.csv"]))
    assert [row["total"] for row in found.values()] == ["3", ""]


def test_a_decision_does_not_follow_a_student_to_another_groups_entry(batch):
    batch(table="id,name\n" + "".join(f"{each},Sample {each}\n" for each in "abcd")).ok()
    hand_in("ps/a.xlsx", "in/Red_7_assignsubmission_file/a.xlsx", q2=0)
    hand_in("ps/c.xlsx", "in/Blue_8_assignsubmission_file/a.xlsx", q2=0.6)
    Path("before.csv").write_text("id,group\na,Red\nb,Blue\nc,Blue\nd,Red\n")
    Path("after.csv").write_text("id,group\na,Red\nb,Red\nc,Blue\nd,Red\n")
    xlbayes.grade(KEY, ["in", "before.csv"]).decide("b", "q2", 0.5, store="d.csv")
    marked = xlbayes.grade(KEY, ["in", "after.csv"], decisions="d.csv")
    assert [marked.results[at].total for at in (0, 1, 3)] == [None] * 3
    assert "changed since you decided" in marked.results[0].explained


def test_a_translated_gradebook_with_a_note_erases_no_grade(batch, run):
    batch(table=worksheet(1)).ok()
    all_hand_in()
    rows = (f"Sample,{'ABCD'[n]},{n}@example.org,,1792944903\n" for n in range(4))
    export = f"Vorname,Nachname,E-Mail-Adresse,Set,Zuletzt\n{''.join(rows)}Notiz\n"
    filled, _ = upload(run, export.encode(), "Set", "--maximum", 3)
    assert [row["Set"] for row in filled] == ["3", "2", "3"]
