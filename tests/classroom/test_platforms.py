"""Each platform's class list, download and upload."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

import pytest
from openpyxl import Workbook

from tests.classroom.course import KEY, TEMPLATE, folder, grades, hand_in
from xlbayes.classroom.key import read_key

WHEN = '"Monday, 5 October 2026, 9:00 AM"'


class Site(NamedTuple):
    export: str  # with {} for each of three students' grades
    ids: list[str]
    files: list[str]
    litter: list[str]
    column: str
    maximum: float
    encoding: str = "utf-8"

    def gradebook(self, *entries):
        return self.export.format(*entries, "", "", "").encode(self.encoding)


SITES = {
    "Moodle": Site(
        'Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
        f'Participant 11,Stüdent One,Submitted,{{}},100.00,Yes,{WHEN},{WHEN},"- good\n- see me"\n'
        f"Participant 12,Student Two,Submitted,{{}},100.00,Yes,{WHEN},{WHEN},+5 for lateness\n"
        f"Participant 13,Student Three,Submitted,{{}},100.00,Yes,{WHEN},{WHEN},\n",
        ["Participant 11", "Participant 12", "Participant 13"],
        [f"{who}_assignsubmission_file/a.xlsx" for who in
         ("Stüdent One_11", "Student Two_12", "Student Three_13")],
        ["Student Two_12_assignsubmission_onlinetext/onlinetext.html"], "Grade", 100,
    ),
    "Canvas": Site(
        "LastName,FirstName,ID,SIS User ID,Section,Quiz (5),Set (77),Current Score\n"
        ",,,,,,Manual Posting,\n    Points Possible,,,,,10.00,20.00,(read only)\n"
        "One,Stüdent,101,x1,A,9.00,{},90\nTwo,Student,102,x2,A,8.00,{},80\n"
        "Three,Student,103,x3,A,7.00,{},70\nStudent,Test,999,,A,,,\n",
        ["101", "102", "103"],
        ["onestudent_101_5001_a.xlsx", "twostudent_LATE_102_5002_a_1_2_.xlsx", "x_103_5003_a.xlsx"],
        [], "Set (77)", 20,
    ),
    "Brightspace": Site(
        "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:9>,"
        "Set Points Grade <Numeric MaxPoints:4.5 Weight:10>,End-of-Line Indicator\n"
        "#001,#u1,One,Stüdent,9,{},#\n#002,#u2,Two,Student,8,{},#\n#003,#u3,Three,Student,7,{},#\n",
        ["001", "002", "003"],
        [f"{who} - Oct 5, 2026 900 AM/a.xlsx" for who in
         ("71-9 - Stüdent One", "72-9 - Two, Student", "73-9 - Student Three")],
        ["index.html"], "Set Points Grade <Numeric MaxPoints:4.5 Weight:10>", 4.5,
    ),
    "Blackboard": Site(
        "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tAvailability\t"
        "Quiz [Total Pts: 9 Score] |54\tSet 3 [Total Pts: 10 Score] |55\n"
        "One\tStüdent\tu1\t1\t\tYes\t9\t{}\nTwo\tStudent\tx_u1\t2\t\tYes\t8\t{}\n"
        "Three\tStudent\tu3\t3\t\tYes\t7\t{}\nT\tT\tt_previewuser\t\t\tYes\t\t\n",
        ["u1", "x_u1", "u3"],
        [f"Set_3_{who}_attempt_2026-10-05-09-00-00_a.xlsx" for who in ("u1", "x_u1", "u3")],
        ["Set_3_u1_attempt_2026-10-05-09-00-00.txt"], "Set 3 [Total Pts: 10 Score] |55", 10,
        "utf-16",
    ),
}  # fmt: skip
each_site = pytest.mark.parametrize("site", SITES.values(), ids=SITES)
MOODLE = SITES["Moodle"]


def everyone_hands_in(site, files=None, second=0.69):
    for student, name, q2 in zip(site.ids, files or site.files, [0.69, second, 0.69], strict=True):
        hand_in(f"ps/{student}.xlsx", f"in/{name}", q2=q2)


def upload(run, export, column, *options, separator=","):
    Path("export.csv").write_bytes(export)
    said = run(
        "grade", KEY, "in", "--into", "export.csv", "--column", column, "-o", "up.csv", "--force",
        *options,
    ).ok()  # fmt: skip
    text = Path("up.csv").read_text("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text), delimiter=separator)), said


def grades_in(site, rows):
    return [
        row[site.column] for row in rows if set(site.ids) & {c.lstrip("#") for c in row.values()}
    ]


@each_site
def test_from_the_class_list_to_the_upload(batch, run, site):
    batch(table=site.gradebook()).ok()
    assert sorted(folder()) == sorted(f"{student}.xlsx" for student in site.ids)
    assert sorted(read_key(Path(KEY)).variants[0].student.name.split()) == ["One", "Stüdent"]
    everyone_hands_in(site, second=0)
    for name in site.litter:
        Path("in", name).parent.mkdir(exist_ok=True)
        Path("in", name).write_text("received")
    late = "1 late: 102\n" if "LATE" in site.files[1] else ""
    said = run("grade", KEY, "in", "-o", "g.csv").ok()
    assert said == f"Wrote g.csv: 3 of 3 students marked.\n{late}"
    assert {row["status"].removesuffix("; late") for row in grades(run).values()} == {"ok"}

    rows, said = upload(run, site.gradebook(), site.column)
    found = [float(grade) for grade in grades_in(site, rows)]
    assert found == pytest.approx([site.maximum, site.maximum * 2 / 3, site.maximum], abs=1e-4)
    assert f"out of 3 were scaled to the column's maximum of {site.maximum}" in said
    assert not [header for header in rows[0] if header.startswith(("Quiz", "Feedback", "Current"))]
    rows, said = upload(run, site.gradebook(), site.column, "--unscaled")
    assert grades_in(site, rows) == ["3", "2", "3"]
    assert "scaled" not in said


@each_site
def test_the_teachers_entries_are_kept(batch, run, site):
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site)
    export, full = site.gradebook("EX", "1.50", f"{site.maximum:.2f}"), f"{site.maximum:g}"
    rows, said = upload(run, export, site.column)
    assert grades_in(site, rows) == ["EX", "1.50", f"{site.maximum:.2f}"]
    assert f"{site.ids[0]} (EX, not {full})" in said
    assert f"--replace-grades: {site.ids[1]} (1.50, not {full})\n" in said
    rows, _ = upload(run, export, site.column, "--replace-grades")
    assert grades_in(site, rows)[:2] == ["EX", full]


@each_site
@pytest.mark.parametrize("own_file", [True, False])
def test_handing_in_anothers_workbook(batch, run, site, own_file):
    batch(table=site.gradebook()).ok()
    hand_in(f"ps/{site.ids[1]}.xlsx", f"in/{site.files[0]}")
    hand_in(f"ps/{site.ids[2]}.xlsx", f"in/{site.files[2]}")
    if own_file:
        hand_in(f"ps/{site.ids[1]}.xlsx", f"in/{site.files[1]}", q2=0)
    found = grades(run)
    assert [row["total"] for row in found.values()] == ["", "2" if own_file else "", "3"]
    assert f"it is the workbook of {site.ids[1]}" in found[site.ids[0]]["status"]


@each_site
def test_an_unreadable_file_is_on_its_senders_row(batch, run, site):
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site)
    Path("in", site.files[1]).write_bytes(b"damaged")
    Path("in", site.files[2]).with_suffix(".pdf").write_bytes(b"an attachment")
    found = grades(run).values()
    assert [(row["total"], row["status"][:2]) for row in found] == [
        ("3", "ok"),
        ("", "un"),
        ("3", "ok"),
    ]


@pytest.mark.parametrize("platform", ["Moodle", "Canvas", "Brightspace"])
def test_a_plain_class_list_finds_senders_by_name(batch, run, platform):
    batch(table="id,name\na,Student One\nb,Student Two\n").ok()
    hand_in("ps/b.xlsx", f"in/{SITES[platform].files[0]}")
    hand_in("ps/b.xlsx", f"in/{SITES[platform].files[1]}", q2=0)
    found = grades(run)
    assert (found["b"]["total"], found["a"]["total"]) == ("2", "")
    assert "workbook of b" in found["a"]["status"]


def test_a_stranger_earns_nobody_a_mark(batch, run):
    batch(table=MOODLE.gradebook()).ok()
    everyone_hands_in(MOODLE, [*MOODLE.files[:2], "Some One_99_assignsubmission_file/a.xlsx"])
    assert [row["total"] for row in grades(run).values()] == ["3", "3", ""]


def renumbered(text):
    """A second assignment, whose numbers even overlap the first one's."""
    return text.replace("13", "14").replace("12", "13").replace("11", "12")


def anonymous(text):
    for name in ('"Full name"', "Stüdent One", "Student Two", "Student Three"):
        text = text.replace(f",{name},", ",").replace(f"{name}_", "Participant_")
    return text


@pytest.mark.parametrize(
    ("listed", "later"),
    [
        (str, renumbered),
        (anonymous, anonymous),
        (
            anonymous,
            lambda text: (
                anonymous(text).replace("Participant 1", "Participant 7").replace("_1", "_7")
            ),
        ),
    ],
)
def test_moodles_other_layouts(batch, run, listed, later):
    batch("--moodle", table=listed(MOODLE.gradebook().decode())).ok()
    assert "Submitted" not in {variant.student.name for variant in read_key(Path(KEY)).variants}
    everyone_hands_in(MOODLE, list(map(later, MOODLE.files)), second=0)
    rows, said = upload(run, later(MOODLE.gradebook().decode()).encode(), "Grade", "--unscaled")
    assert [row["Grade"] for row in rows] == ["3", "2", "3"]
    assert "Allow updating records" in said


GERMAN = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Offen;Abgabe;Zuletzt geändert;Kommentar\n"
    "Teilnehmer/in 11;Student One;Keine Abgabe;;{};Ja;-;-;- gut\n"
)


@pytest.mark.parametrize(("maximum", "grade"), [("10,00", "6.6667"), ("10.00", "6.6667")])
def test_moodle_in_another_language(batch, run, maximum, grade):
    export = GERMAN.format(maximum).encode()
    batch(table=export).ok()
    hand_in(next(Path("ps").iterdir()), "in/Student One_11_assignsubmission_file/a.xlsx", q2=0)
    (row,), _ = upload(run, export, "Bewertung", separator=";")
    assert (row["Bewertung"], row["Zuletzt geändert"], "Kommentar" in row) == (grade, "-", False)


def test_grades_that_moodle_would_not_take(batch, run):
    batch(table=MOODLE.gradebook()).ok()
    everyone_hands_in(MOODLE, second=0)
    export = MOODLE.gradebook().replace(b"100.00", b"2.50").replace(b"Yes", b"No", 1)
    rows, said = upload(run, export, "Grade", "--unscaled")
    assert [row["Grade"] for row in rows] == ["", "2", ""]
    assert "has locked: Participant 11" in said
    assert "would skip: Participant 13" in said


def test_blackboard_takes_its_own_format_back(batch, run):
    site = SITES["Blackboard"]
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site)
    Path("gc.xls").write_bytes(site.gradebook("Needs Grading"))
    run("grade", KEY, "in", "--into", "gc.xls", "--column", site.column, "-o", "up.xls").ok()
    assert Path("up.xls").read_text("utf-16").splitlines()[1] == "One\tStüdent\tu1\t1\t\tYes\t10"


def test_canvas_refuses_a_column_that_it_computes(batch, run):
    batch(table=SITES["Canvas"].gradebook()).ok()
    into = ["grade", KEY, "ps", "--into", "class.csv", "-o", "up.csv", "--column"]
    run(*into, "Current Score").refused("takes no grades")
    run(*into, "Section").refused("takes no grades")
    run(*into, "Set 77").refused("Did you mean 'Set (77)'")


def test_a_plain_export_keeps_its_cells_and_runs_no_formula(batch, run):
    batch().ok()
    hand_in("ps/007.xlsx", "in/a.xlsx")
    rows, said = upload(
        run, b"number,note,remark,mark\n007,  kept ,=1+1,\nNA,,,\n", "mark", "--unscaled"
    )
    assert rows[0] == {"number": "007", "note": "  kept ", "mark": "3"}
    assert "no row for 1 student: b2" in said


def test_names_in_another_encoding(batch):
    export = "id,name\ns1,Łódź Żółć\n".encode("cp1250")
    said = batch(table=export).ok()
    assert "£ódŸ" in said
    assert "--encoding" in said
    assert "--encoding" not in batch("--encoding", "cp1250", "--force", table=export).ok()
    assert read_key(Path(KEY)).variants[0].student.name == "Łódź Żółć"


def test_a_folder_named_by_its_date_hides_no_sender(batch, run):
    site = SITES["Canvas"]
    batch(table=site.gradebook()).ok()
    hand_in("ps/102.xlsx", f"in/ps3_2026_10_05/{site.files[0]}")
    hand_in("ps/103.xlsx", f"in/ps3_2026_10_05/{site.files[2]}")
    found = grades(run)
    assert [row["total"] for row in found.values()] == ["", "", "3"]
    assert found["101"]["status"].startswith("foreign file")


def test_a_namesake_with_another_account_is_somebody_else(batch, run):
    site = SITES["Canvas"]
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site, ["onestudent_555_5001_a.xlsx", *site.files[1:]])
    assert [row["total"] for row in grades(run).values()] == ["", "3", "3"]


def test_a_middle_name_makes_no_stranger(batch, run):
    batch(table="id,name\na,Student M. One\nb,Student Two\nc,Student Three\n").ok()
    everyone_hands_in(MOODLE._replace(ids="abc"))
    assert [row["status"] for row in grades(run).values()] == ["ok"] * 3
    rows, _ = upload(run, MOODLE.gradebook(), "Grade")
    assert [row["Grade"] for row in rows] == ["100"] * 3


def worksheet(*people):
    rows = (f"Participant {number},{name},,3.00,-\n" for number, name in people)
    return (
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n" + "".join(rows)
    ).encode()


@pytest.mark.parametrize(
    ("people", "senders", "expected"),
    [
        ([(1, "Late Comer"), (7, "A A"), (8, "B B")], [7, 8], ["", "3", "2"]),
        ([(1, "Late Comer"), (8, "B B")], None, ["", "2"]),
        ([(1, "New Name"), (2, "B B")], None, ["3", "2"]),
        ([(2, "A A"), (1, "B B")], None, ["3", "2"]),
        ([(9, "A A"), (1, "A A"), (2, "B B")], None, ["", "3", "2"]),
        ([(9, "A A"), (7, "A A"), (8, "B B")], None, ["", "", "2"]),
        ([(1, "A A"), (7, "A A"), (8, "B B")], [7, 8], ["", "3", "2"]),
    ],
)
def test_each_moodle_row_gets_its_own_students_grade(batch, run, people, senders, expected):
    batch(table=worksheet((1, "A A"), (2, "B B"))).ok()
    for at, (name, q2) in enumerate([("A A", 0.69), ("B B", 0)]):
        place = f"{name}_{senders[at]}_assignsubmission_file" if senders else name
        hand_in(f"ps/Participant {at + 1}.xlsx", f"in/{place}/a.xlsx", q2=q2)
    rows, _ = upload(run, worksheet(*people), "Grade")
    assert [row["Grade"] for row in rows] == expected


def test_the_class_lists_ids_are_found_under_another_header(batch, run):
    site = SITES["Canvas"]
    batch(table="id\nx1\nx2\nx3\n").ok()
    everyone_hands_in(site._replace(ids=["x1", "x2", "x3"]), second=0)
    rows, _ = upload(run, site.gradebook(), site.column, "--unscaled")
    assert grades_in(site, rows) == ["3", "2", "3"]


def test_a_row_with_one_students_id_and_anothers_name_gets_no_grade(batch, run):
    batch(table="id,name\n1,A\n2,B\n3,C\n").ok()
    everyone_hands_in(MOODLE._replace(ids="123"), ["a.xlsx", "b.xlsx", "c.xlsx"], second=0)
    rows, said = upload(run, b"id,name,mark\n1,B,\n2,A,\n3,C,\n", "mark", "--unscaled")
    assert [row["mark"] for row in rows] == ["", "", "3"]
    assert "no row that is surely theirs for 2 students: 1, 2" in said


@pytest.mark.parametrize(
    ("platform", "usual", "large", "grade"),
    [
        ("Blackboard", "Pts: 10 ", "Pts: 1,000 ", "666.6667"),
        ("Canvas", "10.00,20.00", '10.00,"1.000,00"', "666,6667"),
        ("Canvas", "10.00,20.00", '10.00,"1,000.00"', "666.6667"),
    ],
)
def test_a_maximum_in_the_thousands(batch, run, platform, usual, large, grade):
    site = SITES[platform]
    site = site._replace(
        export=site.export.replace(usual, large), column=site.column.replace(usual, large)
    )
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site, second=0)
    assert grades_in(site, upload(run, site.gradebook(), site.column)[0]) == ["1000", grade, "1000"]


def test_an_export_is_not_replaced_by_a_part_of_itself(batch, run):
    batch(table=MOODLE.gradebook()).ok()
    into = ["--into", "class.csv", "--column", "Grade", "-o", "class.csv", "--force"]
    run("grade", KEY, "ps", *into).refused("the platform's export")
    assert Path("class.csv").read_bytes() == MOODLE.gradebook()


@pytest.mark.parametrize(
    ("platform", "lead"), [("Moodle", "wrong folder: {}"), ("Canvas", "foreign file {}:")]
)
def test_anothers_workbook_beside_ones_own(batch, run, platform, lead):
    site = SITES[platform]
    batch(table=site.gradebook()).ok()
    extra = "in/" + site.files[0].replace("a.xlsx", "b.xlsx")
    hand_in(f"ps/{site.ids[0]}.xlsx", f"in/{site.files[0]}")
    hand_in(f"ps/{site.ids[1]}.xlsx", extra)
    sender, owner, _ = grades(run).values()
    assert (sender["total"], owner["total"]) == ("", "")
    assert sender["status"] == f"{lead.format(extra)} it is the workbook of {site.ids[1]}"
    assert owner["status"] == f"{lead.format(extra)} another student handed in this one's workbook"


@pytest.mark.parametrize("stray", ["ps/c.xlsx", "t.toml"])
def test_a_file_that_either_namesake_may_have_sent_costs_neither_a_total(batch, run, stray):
    batch(table="id,name\na,Student One\nb,Student One\nc,Student Three\n").ok()
    files = [f"7{n}-9 - Student One - Oct 5, 2026/x.xlsx" for n in "12"]
    everyone_hands_in(MOODLE._replace(ids="abc"), [*files, SITES["Brightspace"].files[2]])
    Path("in", files[0]).with_name("y.xlsx").write_bytes(Path(stray).read_bytes())
    assert [row["total"] for row in grades(run).values()] == ["3", "3", "3"]


@pytest.mark.parametrize(("name", "total"), [("workings", "3"), ("Participant 11", "")])
def test_a_workbook_without_questions_is_workings_unless_named_as_issued(batch, run, name, total):
    batch(table=MOODLE.gradebook()).ok()
    everyone_hands_in(MOODLE)
    Workbook().save(Path("in", MOODLE.files[0]).with_stem(name))
    assert grades(run)["Participant 11"]["total"] == total


def test_a_column_of_scores_is_not_taken_for_the_ids(batch, run):
    batch(table="id\n1\n2\n3\n").ok()
    Path("e.csv").write_text("id,quiz,mark\nx,1,\ny,2,\nz,2,\n")
    run("grade", KEY, "ps", "--into", "e.csv", "--column", "mark", "-o", "u.csv").refused("ids")


def test_a_row_that_is_passed_over_stops_no_later_one(batch, run):
    batch(table="id\na\nb\nc\n").ok()
    hand_in("ps/b.xlsx", "in/1.xlsx")
    hand_in("ps/c.xlsx", "in/2.xlsx")
    rows, _ = upload(run, b"id,mark\na,\nb,3.00\nc,\n", "mark", "--maximum", 3)
    assert [row["mark"] for row in rows] == ["", "3.00", "3"]


@pytest.mark.parametrize("signature", [b"", b"\xef\xbb\xbf"])
def test_an_upload_is_written_as_its_export_was(batch, run, signature):
    batch(template=TEMPLATE.replace("points = 2", "points = 0.5")).ok()
    hand_in("ps/007.xlsx", "in/1.xlsx")
    upload(
        run,
        signature + "id;name;mark\r\n007;José;\r\n".encode(),
        "mark",
        "--unscaled",
        separator=";",
    )
    assert Path("up.csv").read_bytes() == signature + "id;name;mark\r\n007;José;1,5\r\n".encode()
