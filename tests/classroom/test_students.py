"""One student, whatever the lists, downloads and typed ids call them."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import xlbayes
from tests.classroom.course import KEY, TEMPLATE, folder, grades, hand_in, hit_rate
from tests.classroom.homework import feedback, unzipped
from tests.classroom.test_platforms import SITES, each_site, everyone_hands_in, grades_in, upload
from tests.support import load, named
from xlbayes.classroom.handout.batch import make_set
from xlbayes.classroom.handout.plan import plan
from xlbayes.classroom.key import read_key

TWO_IDS = "id,email,name\n" + "".join(f"s{n},x{n}@example.org,Sample {n}\n" for n in range(3))


def ids():
    return [variant.student.id for variant in read_key(Path(KEY)).variants]


def totals(run, *sources):
    return [row["total"] for row in grades(run, *sources).values()]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (TWO_IDS, ["--id", "email"]),
        ("mail\nX0@example.org\nx1@example.org\nx2@example.org\n", ["--id", "mail"]),
        ("number\ns0\ns1\ns2\n", ["--id", "number"]),
        (TWO_IDS.replace("s0", "s9").replace("s1", "s0").replace("s2", "s1"), []),
        (TWO_IDS.replace("Sample 1", "Married Name"), []),
        (TWO_IDS.replace("x1@", "other@"), []),
    ],
)
def test_another_list_of_the_same_class_adds_nobody(batch, table, options):
    batch(table=TWO_IDS).ok()
    before = folder()
    batch(*options, table=table).ok()
    assert (ids(), folder()) == (["s0", "s1", "s2"], before)


@pytest.mark.parametrize(
    ("platform", "column"),
    [("Canvas", "SIS User ID"), ("Brightspace", "Username"), ("Blackboard", "Student ID")],
)
def test_a_platforms_other_id_column_adds_nobody(batch, run, platform, column):
    site = SITES[platform]
    batch(table=site.gradebook()).ok()
    batch("--id", column, table=site.gradebook()).ok()
    everyone_hands_in(site)
    assert (ids(), totals(run)) == (site.ids, ["3"] * 3)


def test_a_newcomer_with_a_leavers_id_gets_a_workbook_of_their_own(batch):
    batch(table=TWO_IDS).ok()
    batch(table=TWO_IDS.replace("s0", "s7") + "s0,new@example.org,Sample New\n").ok()
    assert ids() == ["s0", "s1", "s2", "s0_2"]


def test_a_namesake_who_joins_is_another_student(batch):
    batch(table=TWO_IDS).ok()
    batch(table=TWO_IDS + "s3,x3@example.org,Sample 0\n").ok()
    assert ids() == ["s0", "s1", "s2", "s3"]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("id,name\ns9,Sample 0\n", "s0 (Sample 0) of this set: it fits them only in part"),
        ("id,name\ns0,Sample 1\n", "s0 (Sample 0), s1 (Sample 1)"),
        ("id,email,name\ns0,y@example.org,Somebody Else\n", "s0 (Sample 0)"),
        ("Identifier,Status\nParticipant 4,No submission\n", "no column that the first list had"),
    ],
)
def test_a_row_that_may_or_may_not_be_new_is_refused(batch, table, words):
    batch(table=TWO_IDS).ok()
    batch(table=table).refused("row 2", words, "--force")
    assert ids() == ["s0", "s1", "s2"]


def test_lost_zeros_make_no_new_student(batch):
    batch(table="id\n007\n08\n").ok()
    batch(table="id\n7\n8\n9\n").ok()
    assert ids() == ["007", "08", "9"]
    batch(table="id\n7\n007\n").refused("may be a new student")
    batch("--force", table="id\n7\n007\n").ok()
    assert ids() == ["7", "007", "08", "9"]


@pytest.mark.parametrize(
    "footer", ["Total: 3 students,", "TOTAL,3", ",3 students", "Average,", "Count (3),"]
)
def test_rows_that_are_not_students_are_skipped_and_listed(batch, footer):
    said = batch(table=f"id,name\ns1,Sum\ns2,Mean B\nID,Name\nsum3,C\n{footer}\n").ok()
    assert ids() == ["s1", "s2", "sum3"]
    assert "Skipped the repeated header in row 4" in said
    assert "Skipped row 6" in said


@each_site
def test_a_platforms_list_with_a_footer(batch, site):
    text = site.gradebook().decode(site.encoding)
    batch(table=f"{text}{text.splitlines()[0]}\nTotal: 3\n".encode(site.encoding)).ok()
    assert ids() == site.ids


CANVAS = SITES["Canvas"]


@pytest.mark.parametrize(
    "export",
    [
        'Student,ID,Set (77)\n    Points Possible,,100.00\n"One, Stüdent",101,\n',
        'Set (77),ID,Section,Student\n100.00,,,    Points Possible\n,101,A,"One, Stüdent"\n',
    ],
)
def test_a_canvas_export_that_was_cut_or_reordered(batch, run, export):
    batch(table=CANVAS.gradebook()).ok()
    everyone_hands_in(CANVAS)
    rows, _ = upload(run, export.encode(), "Set (77)")
    assert list(rows[1]) == ["Student", "ID", "Section", "Set (77)"]
    assert (rows[1]["ID"], rows[1]["Set (77)"]) == ("101", "100")


@pytest.mark.parametrize(
    ("platform", "export", "header"),
    [
        ("Brightspace", "{0},Username\n,#u1\n", "Username,{0},End-of-Line Indicator"),
        ("Blackboard", "{0},Username\n,u1\n", "Username,{0}"),
        ("Moodle", "{0},Maximum Grade,Identifier\n,100,Participant 11\n",
         "{0},Maximum Grade,Identifier,Last modified (grade)"),
    ],
)  # fmt: skip
def test_the_other_platforms_exports_when_cut(batch, run, platform, export, header):
    site = SITES[platform]
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site)
    (row,), _ = upload(run, export.format(site.column).encode(), site.column)
    assert (",".join(row), float(row[site.column])) == (header.format(site.column), site.maximum)


def test_a_maximum_that_the_export_does_not_state_is_asked_for(batch, run):
    batch(table=CANVAS.gradebook()).ok()
    everyone_hands_in(CANVAS, second=0)
    export = CANVAS.gradebook().replace(b"    Points Possible,,,,,10.00,20.00,(read only)\n", b"")
    rows, _ = upload(run, export, CANVAS.column, "--maximum", 60)
    assert grades_in(CANVAS, rows) == ["60", "40", "60"]
    into = ["grade", KEY, "in", "--into", "export.csv", "--column", CANVAS.column, "-o", "u.csv"]
    run(*into).asked("states no maximum", "--maximum 3")
    run(*into, "--maximum", 0).refused("above 0")
    Path("export.csv").write_bytes(CANVAS.gradebook())
    run(*into, "--maximum", 60).refused("says that the maximum is 20")
    assert not Path("u.csv").exists()


@each_site
def test_an_upload_that_fills_nothing_fails(batch, run, site):
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site)
    Path("e.csv").write_bytes(site.gradebook("1", "1", "EX"))
    into = ["--into", "e.csv", "--column", site.column, "-o", "u.csv"]
    run("grade", KEY, "in", *into).refused("No grade can be filled", "--replace-grades")
    assert not Path("u.csv").exists()


@pytest.mark.parametrize("table", ["id\n1\n2\n3\n", "id,name\n1,A A\n2,B B\n3,C C\n"])
def test_a_sets_name_is_no_canvas_sender(run, table):
    Path("t.toml").write_text(TEMPLATE, encoding="utf-8")
    Path("class.csv").write_text(table)
    run("batch", "t.toml", "class.csv", "-o", "PS_3_2026_autumn").ok()
    for n in "123":
        hand_in(f"PS_3_2026_autumn/{n}.xlsx", f"in/{n}/PS_3_2026_autumn.xlsx")
    marked = xlbayes.grade("PS_3_2026_autumn-KEY-private.xlsx", "in")
    assert marked.table["total"].to_list() == [3, 3, 3]


def test_a_number_in_a_name_is_no_sender_whose_name_is_another(batch, run):
    batch(table="id,name\n1,A A\n2,B B\n3,C C\n").ok()
    for n in "123":
        hand_in(f"ps/{n}.xlsx", f"in/week_3_2026_{n}.xlsx")
    assert totals(run) == ["3"] * 3


def test_an_anonymous_canvas_download_names_no_sender(batch, run):
    batch(table=CANVAS.gradebook()).ok()
    everyone_hands_in(CANVAS, ["anon_102_5_a.xlsx", "LATE_anon_103_6_a.xlsx", "anon_101_7_a.xlsx"])
    assert totals(run) == ["3"] * 3


def test_canvas_says_who_was_late(batch, run):
    batch(table=CANVAS.gradebook()).ok()
    everyone_hands_in(CANVAS)
    assert [row["status"] for row in grades(run).values()] == ["ok", "ok; late", "ok"]


@pytest.mark.parametrize(
    "file",
    [
        "Team Red_1_assignsubmission_file/a.xlsx",
        "teamred_1_5001_a.xlsx",
        "8-9 - Team Red - Sample A - Oct 5, 2026 900 AM/a.xlsx",
        "Set_3_Team Red_attempt_2026-10-05-09-00-00_a.xlsx",
    ],
)
def test_a_group_is_a_sender_on_every_platform(batch, run, file):
    batch(table="id,name\n1,Sample A\n2,Sample B\n3,Sample C\n").ok()
    Path("teams.csv").write_text("id,group_name\n1,Team Blue\n2,Team Red\n3,Team Red\n")
    hand_in("ps/3.xlsx", f"in/{file}", q2=0)
    assert totals(run, "in", "teams.csv") == ["", "2", "2"]


NAMESAKES = "id,name\na,Student One\nb,Student One\n"
FOLDERS = [f"7{n}-9 - Student One - Oct 5, 2026 900 AM" for n in "12"]


@pytest.mark.parametrize("held", ["ab", "ba"])
def test_namesakes_each_get_the_feedback_on_the_file_in_their_folder(batch, held):
    batch(table=NAMESAKES).ok()
    for student, where in zip(held, FOLDERS, strict=True):
        hand_in(f"ps/{student}.xlsx", f"in/{where}/x.xlsx", q2=0.69 * (student == "a"))
    xlbayes.grade(KEY, "in").feedback("back")
    found = {p.partition("/")[0]: feedback(d)[""]["Total"] for p, d in unzipped("back.zip").items()}
    assert found == {FOLDERS[held.index("a")]: "3 of 3", FOLDERS[held.index("b")]: "2 of 3"}


def test_a_folder_gets_no_feedback_on_a_file_that_it_did_not_hold(batch):
    batch(table=NAMESAKES).ok()
    hand_in("ps/a.xlsx", f"in/{FOLDERS[1]}/x.xlsx", q2=None)
    hand_in("ps/a.xlsx", "in/by email.xlsx")
    marked = xlbayes.grade(KEY, "in")
    marked.feedback("back")
    assert not Path("back.zip").exists()
    assert "may be their namesake b" in marked.results[0].explained


def test_in_one_file_students_type_any_identifier_of_theirs(batch, run, tmp_path, in_calc):
    export = "Student,ID,SIS User ID,SIS Login ID,Section\n" + "".join(
        f'"N{n}, Sample",10{n},00{n}4,login{n},A\n' for n in range(4)
    )
    assert "their SIS User ID, SIS Login ID or ID" in batch("--one-file", table=export).ok()
    Path("in").mkdir()
    for n, typed in enumerate(["100", "14", "LOGIN2", "login9"]):
        seen, done = tmp_path / "seen.xlsx", tmp_path / "in" / f"n{n}sample_10{n}_5_ps.xlsx"
        in_calc("answer", (tmp_path / "ps/ps.xlsx").as_uri(), {"student_id": typed}, seen.as_uri())
        answers = {"answer_q1": str(hit_rate(seen)), "answer_q2": "0.69"}
        in_calc("answer", seen.as_uri(), answers, done.as_uri())
    assert totals(run) == ["3", "3", "3", ""]
    xlbayes.grade(KEY, "in").feedback("back")
    asked = named(load("in/n2sample_102_5_ps.xlsx")["Questions"], "answer_q1").offset(0, -1).value
    assert feedback(Path("back/102-feedback.xlsx").read_bytes())["q1"]["text"] == asked


def test_a_run_that_another_has_overtaken_plans_again(batch):
    batch().ok()
    Path("more.csv").write_text("id\nlate\n")
    plans = [plan("t.toml", "more.csv", "ps")]
    batch(table="id\nlater\n").ok()
    make_set(lambda: plans.pop() if plans else plan("t.toml", "more.csv", "ps"))
    assert ids()[:2] == ["late", "later"]


def test_two_runs_at_once_leave_a_key_that_fits_the_files(run):
    Path("t.toml").write_text(TEMPLATE.replace('seed = "open sesame"', ""), encoding="utf-8")
    for name in "ab":
        Path(f"{name}.csv").write_text("id\n" + "\n".join(f"{name}{n}" for n in range(20)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: xlbayes.batch("t.toml", f"{name}.csv", "ps", jobs=1), "ab"))
    assert len(ids()) == len(folder()) == 40
    assert {result.status for result in xlbayes.grade(KEY, "ps").results} == {"ok"}


@pytest.mark.parametrize("place", ["ps/b2.xlsx", KEY])
def test_a_set_never_replaces_its_class_list(batch, run, place):
    batch().ok()
    Path("b2.csv").write_text("id\nb2\n")
    shutil.copy("b2.csv", place)
    run("batch", "t.toml", place, "-o", "ps", "--force").refused("is the class list")
    assert Path(place).read_text() == "id\nb2\n"


@each_site
def test_a_note_under_a_platforms_list_is_no_student(batch, site):
    text = site.gradebook().decode(site.encoding)
    said = batch(table=f"{text}Checked on Friday\n".encode(site.encoding)).ok()
    assert ids() == site.ids
    assert "not a student: Checked on Friday" in said
