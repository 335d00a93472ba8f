from pathlib import Path

import pytest

from tests.classroom.course import KEY, TEMPLATE, grades, hand_in, hit_rate
from tests.support import load


def totals(table):
    return {student: row["total"] for student, row in table.items()}


def test_from_list_to_grades_through_real_libreoffice(batch, run, tmp_path, in_calc):
    batch(template=TEMPLATE.replace('["Start"]', '["Start", "ROC"]')).ok()
    typed = {
        "007": (str(hit_rate("ps/007.xlsx")), "69%"),
        "NA": ("0.01", "=138/200"),
        "b2": (f"'{hit_rate('ps/b2.xlsx')}".replace(".", ","), ""),
    }
    for number, (student, (q1, q2)) in enumerate(typed.items()):
        source, target = (
            tmp_path / "ps" / f"{student}.xlsx",
            tmp_path / "in" / f"final {number}.xlsx",
        )
        in_calc("answer", source.as_uri(), {"answer_q1": q1, "answer_q2": q2}, target.as_uri())
    table = grades(run)
    assert [list(row.values()) for row in table.values()] == [
        ["007", "José", "2", "1", "3", "ok"],
        ["NA", "NA", "0", "1", "1", "ok"],
        ["b2", "'=1+1", "2", "0", "2", "ok; 1 left blank"],
    ]


@pytest.mark.parametrize(
    ("entry", "total", "status"),
    [
        (0.7, "3", "ok"), (0.68, "3", "ok"), (0.7001, "2", "ok"), (" 0,69 ", "3", "ok"),
        ("69 %", "3", "ok"), (55, "2", "ok"), (69, "", "ambiguous"), (46_000, "", "date"),
        ("=69/100", "", "no stored value"), ("about 0.7", "", "must be a number"),
        ("#DIV/0!", "", "#DIV/0!"), (True, "", "TRUE or FALSE"), ("1,234", "", "could be"),
        (690, "", "decimal mark lost"), (6900, "", "decimal mark lost"), (-690, "2", "ok"),
        (0.0069, "", "0.69% may mean 0.69"),
        (790, "2", "ok"), ("−0.69", "2", "ok"), (0, "2", "ok"), (36_000, "2", "ok"),
    ],
)  # fmt: skip
def test_what_students_type(batch, run, entry, total, status):
    batch(table="id\n007\n").ok()
    hand_in("ps/007.xlsx", "in/a.xlsx", q2=entry)
    row = grades(run)["007"]
    assert row["total"] == total
    assert status in row["status"]


def test_a_rearranged_file_is_still_marked(batch, run):
    def rearrange(book):
        sheet = book["Questions"]
        sheet.defined_names.clear()
        for merged in list(sheet.merged_cells):
            sheet.unmerge_cells(str(merged))
        sheet.insert_rows(9, 2)
        sheet.insert_rows(1, 3)
        sheet.insert_cols(3)
        sheet["XFD1048576"] = "scribble"
        sheet.title = "Mine"
        book.create_sheet("Notes", 0)["A1"] = "Fingerprint"

    batch().ok()
    hand_in("ps/007.xlsx", "in/deep/b2.xlsx", rearrange)
    assert totals(grades(run)) == {"007": "3", "NA": "", "b2": ""}


def test_every_doubt_is_reported_and_stops_nobody_else(batch, run):
    table = "id\n" + "\n".join(
        ["good", "missing", "twice", "broken", "old", "forged", "cut", "copied"]
    )
    batch(template=TEMPLATE.replace("sesame", "wide"), table="id\nold\nstranger").ok()
    for student in ("old", "stranger"):
        hand_in(f"ps/{student}.xlsx", f"in/{student}.xlsx")
    Path(KEY).unlink()
    batch("--force", table=table).ok()
    hand_in("ps/good.xlsx", "in/1.xlsx")
    hand_in("ps/twice.xlsx", "in/2.xlsx")
    hand_in("ps/twice.xlsx", "in/3.xlsx", q2=0.5)
    hand_in("ps/forged.xlsx", "in/4.xlsx", lambda book: book["Questions"].cell(2, 3, "missing"))
    hand_in("ps/cut.xlsx", "in/5.xlsx", lambda book: book["Questions"].delete_rows(9))
    hand_in(
        "ps/copied.xlsx",
        "in/6.xlsx",
        lambda book: book.copy_worksheet(book["Questions"]).cell(9, 4, 0.1),
    )
    Path("in/6.xlsx").rename("in/copied.xlsx")
    Path("in/broken.xlsx").write_bytes(Path("in/1.xlsx").read_bytes()[:900])
    Path("in/~$1.xlsx").write_text("lock")
    found = grades(run, "in", "in/1.xlsx")
    assert totals(found) == dict.fromkeys(found, "") | {"good": "3"}
    words = {
        "missing": "missing",
        "twice": "duplicate",
        "broken": "unreadable",
        "old": "other questions",
    }
    words |= {"forged": "ID was changed", "cut": "row is missing", "copied": "several Questions"}
    assert all(words[student] in found[student]["status"] for student in words), found

    assert (
        "stranger.xlsx: its student is not in the key"
        in run("grade", KEY, "in", "-o", "g.xlsx").ok()
    )
    book = load("g.xlsx")
    assert book.sheetnames == [
        "Grades",
        "Decisions",
        "Answers",
        "Questions",
        "Other files",
        "Lookup",
    ]
    assert list(book["Answers"].values)[2] == ("good", None, "q2", 0.69, 0.69, "± 0.01", 1, "right")
    assert list(book["Questions"].values)[2][:10] == ("q2", 1, 0, 0, 0, 0, 0, 0, 2, 0.333)


def test_bad_arguments(batch, run):
    batch().ok()
    run("grade", "ps/007.xlsx", "ps", "-o", "g.csv").refused("not a key")
    run("grade", KEY, "nowhere", "-o", "g.csv").refused("nowhere")
    run("grade", KEY, "ps", "-o", KEY, "--force").refused("is the key")
    run("grade", KEY, "ps", "-o", "class.csv").refused("--force")
    run("grade", KEY, "ps", "-o", "g.csv", "--column", "x").refused("go together")


def test_an_export_with_doubled_line_ends_gives_each_their_own_total(batch, run):
    batch(table='id,name,Grade\r\r\na, "Иван",\r\r\nb,Ève,\r\r\n'.replace(",name", ', "name"')).ok()
    hand_in("ps/a.xlsx", "in/1.xlsx", q1=9)
    hand_in("ps/b.xlsx", "in/2.xlsx")
    assert [row["name"] for row in grades(run).values()] == ["Иван", "Ève"]
    run(
        "grade", KEY, "in", "--into", "class.csv", "--column", "Grade", "--unscaled", "-o", "up.csv"
    ).ok()
    assert [
        line[:: len(line) - 1] for line in Path("up.csv").read_text("utf-8").split("\n") if line
    ][1:] == ["a1", "b3"]


def test_three_more_zeros_that_must_not_be_silent(batch, run):
    batch(template=TEMPLATE.replace("69/100", "69")).ok()
    hand_in("ps/007.xlsx", "in/1.xlsx", q2="69%")
    hand_in("ps/NA.xlsx", "in/2.xlsx", lambda book: book["Questions"].cell(9, 7, 69), q2=None)
    hand_in("ps/b2.xlsx", "in/3.xlsx", q1=None, q2=None)
    Path("in/b2.ods").write_bytes(b"the real work")
    assert totals(grades(run)) == {"007": "", "NA": "", "b2": ""}
