"""What saving grades writes, keeps, says and refuses. Papers are out of 10."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

import xlbayes
from tests.classroom.desk import ESSAY, RIGHT, class_of, graded, key_for, paper
from tests.classroom.homework import feedback, unzipped
from tests.support import ROOT, load
from tests.tables.saving import as_ods
from xlbayes.classroom.marking import replacing, store
from xlbayes.classroom.marking.feedback import workbooks_in
from xlbayes.classroom.marking.store import DecisionRow
from xlbayes.classroom.marking.submissions import Submission
from xlbayes.errors import AmbiguityError, InputError

pytestmark = pytest.mark.usefixtures("few_spare_rows")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def grades():
    return class_of({"a": RIGHT, "b": (0.52, 10.4, "", ""), "c": ESSAY, "d": RIGHT})


def uploaded(grades, export, column="grade", **options):
    Path("list.csv").write_text(export)
    upload = grades.with_export("list.csv").upload(column, **options)
    return upload.file(".csv").decode().split()[1:], upload.notes


@pytest.mark.parametrize(
    ("options", "rows", "is_scaled"),
    [
        ({"maximum": 10}, ["a,6", "b,2"], False),
        ({"maximum": 1 / 3}, ["a,0.2", "b,0.0667"], True),
        ({"maximum": 100, "unscaled": True}, ["a,6", "b,2"], False),
        ({"unscaled": True}, ["a,6", "b,2"], False),
    ],
)
def test_totals_are_scaled_to_four_decimals(grades, options, rows, is_scaled):
    found, notes = uploaded(grades, "id,grade\na,\nb,\nc,\n", **options)
    assert found == [*rows, "c,"]
    assert notes[:2] == ["Filled in 2 grades.", "list.csv has no row for 1 student: d"]
    assert ["were scaled" in note for note in notes[2:]] == [True] * is_scaled


def test_grades_that_are_there_already(grades):
    export = "id,grade\na,6.005\nb,2.01\nc,1\nd,EX\n"
    _, notes = uploaded(grades, export, maximum=10)
    assert notes[0] == "Filled in 0 grades, and 1 were there already."
    assert [note.rpartition(": ")[2] for note in notes[1:]] == ["b (2.01, not 2)", "d (EX, not 6)"]
    rows, _ = uploaded(grades, export, maximum=10, replace_grades=True)
    assert rows == ["a,6.005", "b,2", "c,1", "d,EX"]


@pytest.mark.parametrize(
    ("export", "row"),
    [
        ("id;grade\na;\nc;\n", "a;1,5"),
        ("id;grade\na;\nc;1,000.5\n", "a;1.5"),
        ("id\tgrade\na\t\n", "a,1.5"),
    ],
)
def test_the_decimal_mark_is_the_exports(grades, export, row):
    assert uploaded(grades, export, maximum=2.5)[0][0] == row


@pytest.mark.parametrize(
    ("export", "column", "maximum", "words"),
    [
        ("id,name,grade\na,Sample a,\n", "id", 10, "says who each student is"),
        ("id,name,grade\na,Sample a,\n", "name", 10, "says who each student is"),
        ("id,grade\nz,\n", "grade", 10, "no row with the ids"),
        ("id,grade\nc,\n", "grade", 10, "None of its students has a total"),
        ("id,grade\na,1\n", "grade", 10, "No grade can be filled.*Kept 1 grade"),
        ("id,grade\na,\n", "grade", 0, "above 0"),
        ("id,grade\na,\n", "grade", float("inf"), "above 0"),
    ],
)
def test_an_upload_that_cannot_be_made(grades, export, column, maximum, words):
    with pytest.raises(InputError, match=words):
        uploaded(grades, export, column, maximum=maximum)


@pytest.mark.parametrize(("points", "offered"), [(7, ["7", "100"]), (100, ["100", "20"])])
def test_two_maxima_are_offered(points, offered):
    grades = class_of({"a": (1.0,)}, questions=[{"text": "?", "answer": "1", "points": points}])
    with pytest.raises(AmbiguityError, match="for 'grade'") as question:
        uploaded(grades, "id,grade\na,\n")
    assert [each[1] for each in question.value.readings] == [{"maximum": n} for n in offered]


@pytest.mark.parametrize(
    "option", [{"maximum": 0}, {"unscaled": True}, {"replace_grades": True}, {"column": "grade"}]
)
def test_an_uploads_option_needs_an_export(grades, option):
    with pytest.raises(InputError, match=next(iter(option)).split("_")[0]):
        grades.save("g.csv", **option)


def test_the_next_step_is_said_while_something_waits(grades):
    (in_book,), (in_table,) = grades.save("g.xlsx"), grades.save("g.csv")
    assert (in_book.startswith("Fill in"), "g.xlsx" in in_book) == (True, True)
    assert in_table.startswith("Write a gradebook such as grades.xlsx")
    assert grades.decide("c", "why", 1).save("done.csv") == []


@pytest.mark.parametrize(
    ("sheet", "cell"), [("Grades", "C2"), ("Grades", "I1"), ("Decisions", "P3")]
)
def test_a_gradebook_with_other_edits_is_kept_beside_the_new_one(grades, sheet, cell):
    grades.save("g.xlsx")
    book = load("g.xlsx", values=False)
    book[sheet][cell] = "mine"
    book.save("g.xlsx")
    edited = Path("g.xlsx").read_bytes()
    notes = grades.with_decisions("g.xlsx").save("g.xlsx")
    assert "outside the yellow cells is not applied, and is kept in g-before-1.xlsx" in notes[0]
    assert [path.read_bytes() for path in Path().glob("g-before-*")] == [edited]
    assert Path("g.xlsx").read_bytes() != edited


def test_a_gradebook_with_every_sheet_of_ours_is_replaced_by_force_without_a_copy():
    key = key_for("c")
    grades = graded(key, paper(key, "c", ESSAY), Submission("x.xlsx", None, InputError("No")))
    grades.save("g.xlsx")
    load("g.xlsx", values=False).save("g.xlsx")
    grades.decide("c", "why", 1).save("g.xlsx", force=True)
    assert [path.name for path in Path().iterdir()] == ["g.xlsx"]


def test_a_gradebook_brings_in_only_what_was_typed_since_it_was_written():
    def row(student, points, was=""):
        seal = DecisionRow(student, "q", was).seal
        return DecisionRow(student, "q", points, was=seal)

    stored = [row("same", "1"), row("edited", "1"), row("emptied", "1"), row("anew", "3")]
    book = [row("same", "1", "1"), row("edited", "2", "1"), row("emptied", "", "1")]
    book += [row("anew", "1", "1"), row("added", "4"), row("unknown", "5", "5")]
    assert [(each.id, each.points) for each in store.merged(stored, book)] == [
        ("same", "1"), ("anew", "3"), ("edited", "2"), ("added", "4"), ("unknown", "5"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("ID,Question,Comments\na,why,Good\nb,why,\n", [("a", "why", "", "Good")]),
        ("id,question,points,comment\na,total,'-1,'=x\n", [("a", "total", "-1", "=x")]),
        (
            "id,question,points,earlier\na,why,,2; Good\nb,why,,See; me\nc,why,1,2\n",
            [("a", "why", "2", "Good"), ("b", "why", "", "See; me"), ("c", "why", "1", "")],
        ),
    ],
    ids=["comments alone", "guarded text", "format 2"],
)
def test_a_table_of_decisions(table, rows):
    Path("d.csv").write_text(table)
    assert [row[:4] for row in store.read("d.csv")] == rows


@pytest.mark.parametrize("header", ["id,question", "id,points", "id,question,points,kind,kind"])
def test_a_table_that_lacks_a_column_or_has_it_twice(header):
    Path("d.csv").write_text(f"{header}\n{header.replace('i', 'x')}\n")
    with pytest.raises(InputError):
        store.read("d.csv")


def test_feedback_goes_to_the_folder_that_the_work_came_from():
    key = key_for("abcde", groups={"a": "Red", "b": "Red"})
    files = [
        paper(key, "a", RIGHT, "Red_1_assignsubmission_file/x.xlsx"),
        paper(key, "c", RIGHT, "Sample c_2_assignsubmission_file/x.xlsx"),
        paper(key, "d", RIGHT),
    ]
    steps = []
    notes = graded(key, *files).feedback("back", progress=lambda *step: steps.append(step))
    assert notes[:2] == [
        "Wrote feedback for 4 students in back", "No feedback for 1 student without a total: e",
    ]  # fmt: skip
    assert ("back.zip to Moodle" in notes[2], notes[3].endswith("zip: d")) == (True, True)
    assert steps == [(done, 6) for done in range(1, 7)]
    read = {
        place.partition("_")[0]: feedback(data)[""]["Feedback for"]
        for place, data in unzipped("back.zip").items()
    }
    assert read == {"Red": "Red", "Sample c": "Sample c (c)"}

    loose = graded(replace(key, platform="Moodle"), files[2])
    assert "There is no zip to upload" in loose.feedback("back")[-1]
    assert [path.name for path in Path().rglob("*.*")] == ["d-feedback.xlsx"]


def test_a_zip_of_feedback_that_was_changed_is_replaced_only_by_force():
    key = key_for("a")
    grades = graded(key, paper(key, "a", RIGHT, "Sample a_1_assignsubmission_file/x.xlsx"))
    grades.feedback("back")
    grades.decide("a", "pay", 0).feedback("back")
    with ZipFile("back.zip", "a") as bundle:
        bundle.writestr("note.txt", "Mine")
    with pytest.raises(InputError, match="exists and differs"):
        grades.feedback("back")
    grades.feedback("back", force=True)
    assert len(unzipped("back.zip")) == 1


def test_feedback_is_brought_up_to_date_when_a_group_hands_in_another_members_workbook():
    key = key_for("ab", groups={"a": "Red", "b": "Red"})
    for author, typed in (("a", RIGHT), ("b", (0.48, "", "", ""))):
        graded(key, paper(key, author, typed, "Red_1_assignsubmission_file/x")).feedback("back")
    totals = [feedback(path.read_bytes())[""]["Total"] for path in Path("back").iterdir()]
    assert totals == ["2 of 10"] * 2


def test_decisions_that_were_not_applied_are_never_lost(grades):
    grades.decide("c", "why", 1).save("g.xlsx")
    grades.decide("c", "why", 1, store="d.csv")
    decided = Path("g.xlsx").read_bytes()
    with pytest.raises(InputError, match=r"holds decisions of yours\. To use them"):
        grades.save("g.xlsx")
    with pytest.raises(InputError, match=r"holds decisions of yours\. Or choose"):
        grades.decide("c", "why", 1).save("d.csv")
    Path("g-before-1.xlsx").touch()
    assert "were not applied, and are kept in g-before-2" in grades.save("g.xlsx", force=True)[0]
    assert Path("g-before-2.xlsx").read_bytes() == decided


@pytest.mark.parametrize("name", ["g.xlsx", "g.csv"])
def test_other_grades_are_replaced_only_by_force(grades, name):
    grades.save(name)
    with pytest.raises(InputError, match="exists and differs"):
        grades.decide("c", "why", 1).save(name)


@pytest.mark.parametrize(
    ("header", "column", "is_result"),
    [
        ("id,q1,Total,Status", "", True),
        ("id,status,total", "", False),
        ("id,GRADE", "Grade", True),
        ("id,group", "Grade", False),
    ],
)
def test_among_the_submissions_only_earlier_results_may_be_replaced(header, column, is_result):
    (path := Path("old.csv")).write_text(f"{header}\n{'1,' * header.count(',')}1\n")
    with nullcontext() if is_result else pytest.raises(InputError, match="students' work"):
        replacing.protect({path.absolute(): replacing.HANDED_IN}, [path], column)


def test_an_earlier_gradebook_and_feedback_may_lie_among_the_submissions(grades):
    grades.save("g.xlsx", feedback="back")
    paths = [Path("g.xlsx"), Path("back/a-feedback.xlsx"), Path("work.xlsx")]
    Workbook().save(paths[-1])
    with pytest.raises(InputError, match=r"work\.xlsx"):
        replacing.protect(dict.fromkeys(map(Path.absolute, paths), replacing.HANDED_IN), paths)


def test_a_cell_that_shows_a_percentage_is_read_as_one():
    (book := Workbook()).active.append(["id", "question", "points"])
    for student in "ab":
        book.active.append([student, "total", -0.1])
    book.active["C2"].number_format = "0%"
    book.save("d.xlsx")
    assert [row.points for row in store.read("d.xlsx")] == ["-10%", "-0.1"]
    Path("d.ods").write_bytes(as_ods([["id", "question", "points"], ["a", "why", "0.5"]]))
    assert store.read("d.ods")[0].points == "0.5"


def test_ten_of_those_without_feedback_or_a_row_are_named():
    grades = class_of({"a": RIGHT} | dict.fromkeys("bcdefghijklmn"))
    assert grades.feedback("back")[1].endswith("j, k and 3 more")
    assert uploaded(grades, "id,grade\na,\n", maximum=10)[1][1].endswith("j, k and 3 more")


def test_decisions_on_several_sheets_need_the_sheets_name():
    book = Workbook()
    for sheet in (book.active, book.create_sheet("Other")):
        sheet.append(["id", "question", "points"])
        sheet.append(["a", "why", 1])
    book.save("d.xlsx")
    with pytest.raises(InputError, match="Name the one to use Decisions"):
        store.read("d.xlsx")


def test_where_a_percentage_cannot_be_told_from_a_share_only_shares_are_asked_about():
    rows = [["a", "total", each] for each in ("0", "-0.5", "1")]
    percentage = (
        '<table:table-row><table:table-cell office:value-type="percentage"/></table:table-row>'
    )
    Path("d.ods").write_bytes(as_ods([["id", "question", "points"], *rows], after=percentage))
    assert [row.points for row in store.read("d.ods")] == ["0", "-0.5 or -50%", "1"]


def test_files_of_which_none_can_be_marked_are_refused_with_the_first_reason():
    for name in ("x.xlsx", "y.xlsx"):
        Path(name).write_text(name)
    with pytest.raises(
        InputError, match=r"none of the 2 files .* The first: unreadable file x\.xlsx"
    ):
        xlbayes.grade(ROOT / "tests" / "format-2" / "key.xlsx", ["x.xlsx", "y.xlsx"])


def test_decisions_are_read_from_their_sheet_even_if_it_is_hidden():
    (sheet := (book := Workbook()).create_sheet("Decisions")).sheet_state = "hidden"
    sheet.append(["id", "question", "points"])
    sheet.append(["a", "why", 1])
    book.save("d.xlsx")
    assert [row[:3] for row in store.read("d.xlsx")] == [("a", "why", "1")]


def test_an_upload_needs_a_column_that_has_a_name(grades):
    Path("list.csv").write_text("id,grade\na,\n")
    with pytest.raises(InputError, match="go together"):
        grades.save("upload.csv", into="list.csv", column="")
    assert not Path("upload.csv").exists()


def test_an_export_that_was_saved_as_a_workbook_is_refused(grades):
    book = Workbook()
    for row in (["id", "grade"], ["a", 1]):
        book.active.append(row)
    book.save("list.xlsx")
    with pytest.raises(InputError, match="is a workbook"):
        grades.with_export("list.xlsx").upload("grade", maximum=10)


def test_the_export_that_was_given_last_is_filled(grades):
    Path("old.csv").write_text("id,grade\nb,\n")
    assert uploaded(grades.with_export("old.csv"), "id,grade\na,\n", maximum=10)[0] == ["a,6"]


def test_students_without_a_row_are_named_in_the_order_of_the_class():
    grades = class_of(dict.fromkeys("abcdefghi", RIGHT))
    export = "id,grade\n" + "".join(f"{each},\n" for each in "abcdefg")
    assert uploaded(grades, export, maximum=10)[1][1].endswith("2 students: h, i")


def test_feedback_makes_its_folders_and_is_found_there_in_order():
    class_of({"c": RIGHT, "a": RIGHT, "b": RIGHT}).feedback("term/back")
    Path("term/back/notes.xlsx").touch()
    assert workbooks_in(Path("term/back")) == [Path(f"term/back/{s}-feedback.xlsx") for s in "abc"]


def test_a_damaged_workbook_that_is_replaced_by_force_is_not_kept(grades):
    Path("grades.xlsx").write_bytes(grades.workbook()[:500])
    grades.save("grades.xlsx", force=True)
    assert [path.name for path in Path().glob("*.xlsx")] == ["grades.xlsx"]


def test_retyping_a_decision_in_other_capitals_is_no_edit():
    old = DecisionRow("a", "why", "AB", "Good")
    assert store.merged([old], [old._replace(points="ab", was=old.seal)]) == [old]


def test_a_file_among_the_submissions_that_cannot_be_read_is_never_replaced():
    (path := Path("a.xlsx").absolute()).write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(InputError, match="students' work"):
        replacing.protect({path: replacing.HANDED_IN}, [path])


def test_decisions_that_cannot_be_read_on_a_hidden_sheet_are_not_written_over(grades):
    book = Workbook()
    book.create_sheet("Decisions").append(["who", "what"])
    book["Decisions"].sheet_state = "hidden"
    book.save("grades.xlsx")
    with pytest.raises(InputError, match="holds decisions of yours"):
        grades.save("grades.xlsx")


def test_a_total_typed_in_a_gradebook_is_an_adjustment_in_any_capitals():
    book = Workbook()
    book.active.title = "Decisions"
    for row in (["id", "question", "points", "entry code"], ["a", "Total", 1]):
        book.active.append(row)
    book.save("typed.xlsx")
    assert [row.kind for row in store.read("typed.xlsx")] == ["adjustment"]


def test_a_row_whose_kind_was_tidied_is_still_the_same_decision():
    row = DecisionRow("a", "why", "3", "Good")
    assert store.merged(
        [row._replace(kind="points")], [row._replace(points="1", was=row.seal)]
    ) == [row._replace(points="1", was=row.seal)]


def test_changed_feedback_stops_all_writing_unless_it_is_forced():
    Path("back").mkdir()
    Path("back/b-feedback.xlsx").write_text("mine")
    grades = class_of({"a": RIGHT, "b": RIGHT})
    with pytest.raises(InputError, match="b-feedback"):
        grades.feedback("back")
    assert [path.read_text() for path in Path("back").iterdir()] == ["mine"]


def test_feedback_never_replaces_a_file_that_was_handed_in():
    (path := Path("a-feedback.xlsx").absolute()).write_text("mine")
    grades = replace(class_of({"a": RIGHT}), _inputs={path: replacing.HANDED_IN})
    with pytest.raises(InputError, match="students' work"):
        grades.feedback(path.parent, force=True)
    assert path.read_text() == "mine"


def test_the_next_step_is_said_until_the_last_item_is_decided():
    grades = class_of({"a": ESSAY, "b": ESSAY}).decide("a", "why", 1)
    assert len(grades.save("one.csv")) == 1
    assert grades.decide("b", "why", 1).save("both.csv") == []


def test_ten_of_the_grades_that_were_kept_are_named():
    grades = class_of(dict.fromkeys("abcdefghijklm", RIGHT))
    export = "id,grade\na,\n" + "".join(f"{each},1\n" for each in "bcdefghijklm")
    assert uploaded(grades, export, maximum=10)[1][1].endswith("k (1, not 6) and 2 more")


def test_a_workbook_that_is_no_gradebook_is_replaced_by_force_without_a_copy(grades):
    Workbook().save("grades.xlsx")
    grades.save("grades.xlsx", force=True)
    assert [path.name for path in Path().iterdir()] == ["grades.xlsx"]
