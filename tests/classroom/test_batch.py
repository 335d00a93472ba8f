from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from tests.classroom.course import CANVAS, CLASS, KEY, MOODLE, TEMPLATE, dprime, folder, hit_rate
from tests.headless.audit import audit
from tests.headless.cells import Sheet
from tests.support import ROOT, contents, load, named
from tests.tables.saving import as_xlsx
from xlbayes.classroom.key import read_key
from xlbayes.lessons import LESSONS


def test_each_student_gets_a_file_and_the_key_stays_outside(batch):
    batch().ok()
    assert sorted(folder()) == ["007.xlsx", "NA.xlsx", "b2.xlsx"]
    variants = read_key(Path(KEY)).variants
    assert [(p.student.id, p.student.name) for p in variants] == [
        ("007", "José"),
        ("NA", "NA"),
        ("b2", "=1+1"),
    ]
    for variant in variants:
        assert variant.answers == pytest.approx(
            (hit_rate(f"ps/{variant.student.id}.xlsx"), 0.69), abs=5e-4
        )
    for path in ("ps/b2.xlsx", KEY):
        audit(Path(path), "addin")
        (name,) = (
            c
            for sheet in load(path, values=False)
            for row in sheet
            for c in row
            if c.value == "=1+1"
        )
        assert name.data_type == "s"


def test_a_file_holds_nothing_secret(batch):
    batch(template=TEMPLATE.replace('sheets = ["Start"]', "")).ok()
    assert not {"Problems", "Answers"} & set(load("ps/007.xlsx").sheetnames)
    with ZipFile("ps/007.xlsx") as archive:
        inside = b"".join(map(archive.read, archive.namelist())).decode()
    answer = f"{read_key(Path(KEY)).variants[0].answers[0]:.12f}"[:12]
    for secret in ("open sesame", answer, "SDT_HIT", ">b2<"):
        assert secret not in inside


def test_a_late_student_changes_nobody_else(batch):
    batch().ok()
    before = folder()
    assert "Wrote 1 workbook" in batch(table="id,name\nlate,L\nb2,Renamed\n007,José\n").ok()
    assert before.items() < folder().items()
    assert [p.student.id for p in read_key(Path(KEY)).variants] == ["late", "b2", "007", "NA"]


def test_correcting_an_answer_reaches_the_key_and_leaves_the_files(batch):
    batch().ok()
    before = folder()
    batch(
        template=TEMPLATE.replace("69/100", "0.7").replace("0.005", "0.1"), table="id\n007\n"
    ).ok()
    corrected = read_key(Path(KEY))
    assert folder() == before
    assert [p.answers[1] for p in corrected.variants] == [0.7] * 3
    assert corrected.questions[0].within.written == 0.1


@pytest.mark.parametrize("change", [("open sesame", "other"), ("what is the", "find the")])
def test_other_questions_or_numbers_need_force(batch, change):
    batch().ok()
    before = folder(), Path(KEY).read_bytes()
    batch(template=TEMPLATE.replace(*change)).refused("--force")
    assert (folder(), Path(KEY).read_bytes()) == before
    Path(KEY).unlink()
    batch(template=TEMPLATE.replace(*change)).refused("007.xlsx exists", "--force")
    batch("--force", template=TEMPLATE.replace(*change)).ok()
    assert folder()["007.xlsx"] != before[0]["007.xlsx"]


def test_edits_to_the_key_are_not_lost(batch):
    batch().ok()
    book = load(KEY)
    book["Questions"]["D2"] = 0.2
    book.save(KEY)
    batch().refused("edited by hand")


@pytest.mark.parametrize("header", ["Student ID", "ID number", "STUDENT NUMBER"])
def test_ids_under_a_usual_header_need_no_option(batch, header):
    batch(table=f"Class of 2027\nName,Email,{header}\nSample A,a@example.org,007\n").ok()
    assert list(folder()) == ["007.xlsx"]


def test_a_column_sets_a_variable_and_a_blank_leaves_it_drawn(batch):
    batch().ok()
    drawn = dprime("ps/b2.xlsx")
    batch("--force", table="id;D\n007;1,234567\nb2;\n").ok()
    assert [dprime("ps/007.xlsx"), dprime("ps/b2.xlsx")] == [1.234567, drawn]


@pytest.mark.parametrize("mode", ["native", "lambda", "addin"])
@pytest.mark.parametrize(
    ("lesson", "name"), [("sdt", "prior"), ("bayes", "p_if_true"), ("experience", "chance")]
)
def test_a_scenario_equals_what_build_gives(run, lesson, name, mode):
    Path("s.csv").write_text(f"id,{name}\na,0.3\nundefined,0\nc,1\n")
    run("batch", lesson, "s.csv", "-o", "out", "--formulas", mode, "--jobs", 1).ok()
    run("build", lesson, "--set", f"{name}=0", "--formulas", mode).ok()
    assert Path("out/undefined.xlsx").read_bytes() == Path(f"{lesson}.xlsx").read_bytes()
    assert not list(Path().glob("*KEY*"))


def test_drawn_inputs_and_several_jobs(batch):
    template = (
        'lesson = "sdt"\nsheets = ["ROC"]\nseed = 1\n[inputs]\nsigma = { choose = [1, 2, 3] }'
    )
    table = "id\n" + "\n".join(map(str, range(210)))
    batch("--jobs", 2, template=template, table=table).ok()
    assert len(set(folder().values())) == 3
    sheets = [Sheet(data, "ROC") for data in set(folder().values())]
    assert {named(sheet, "sigma").value for sheet in sheets} == {1, 2, 3}
    assert "Wrote 0" in batch("--jobs", 1, template=template, table=table).ok()
    batch(template=template.replace("3]", "4]"), table=table).refused("exists and differs")


def test_a_lesson_that_was_laid_out_otherwise_or_played_is_kept(batch):
    template = 'lesson = "bayes"\nsheets = ["Be the Forecaster"]'
    batch(template=template, table="id,seed\na,5").ok()
    (path,) = Path().glob("*/a.xlsx")
    book = load_workbook(path, data_only=True)
    book.active.column_dimensions["B"].width = 20
    named(book.active, "estimate_1").value = 70
    book.save(path)
    before = path.read_bytes()
    assert "kept 1" in batch(template=template, table="id,seed\na,5\nb,6").ok()
    batch(template=template, table="id,seed\na,7").refused("exists and differs")
    assert path.read_bytes() == before
    path.write_bytes(before[:2000])
    batch(template=template, table="id,seed\na,5").refused("exists and differs")


def test_unsafe_ids_stay_inside_the_folder(batch):
    ids = ["../up", "a/b", "a\\b", "a_b", "CON", "nul.txt", "dot.", "C:x", "x" * 300]
    batch(table="id\n" + "\n".join(ids)).ok()
    assert len(folder()) == len(ids)
    assert not [
        name
        for name in folder()
        if set(name) & set(":\\") or name.split(".")[0].lower() in ("", "con", "nul")
    ]
    assert [p.student.id for p in read_key(Path(KEY)).variants] == ids


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("id,name\nAB,x\n\nab,y\n", "rows 2 and 4"),
        ("id,name\n,x\n", "row 2 has no id"),
        ("number,name\n1,x\n", "--id, from: number, name"),
        ("id,d\n1,1\n2,many\n", "row 3 (2): d is 'many'"),
        ("id,name\n", "no rows"),
        ("id,name\n1,Surname, Given\n", "row 2 has more cells"),
        ("", "is empty"),
    ],
)
def test_a_bad_table_writes_nothing(batch, table, words):
    batch(table=table).refused("class.csv", words)
    assert sorted(folder(".")) == ["class.csv", "t.toml"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("69/100", "SDT_DPRIME(1, d/10)", "row 2 (007): question q2: SDT_DPRIME"),
        ("{d} and", "that of the lecture and", "uses d, which differs between students"),
        ("{d}", "{d:money}", "has the format 'money'"),
        ("[variables]", '[variables]\nm = "50 - d"', "m is '50 - d', which would be shown as text"),
        ("[variables]", '[variables]\nm = { choose = ["=SQRT(2)"] }', "shown as text"),
        ("{d}", "{dd}", "Did you mean 'd'"),
        ("step = 0.01", "step = 0", "step is 0"),
        ("to = 2.5", "to = 0.1", "to is 0.1"),
        ('"q2"', '"Q1"', "already in use"),
        ("tolerance = 0.01", "tolerence = 0.01", "Did you mean 'tolerance'"),
        ('["Start"]', '["ROC"]\n[inputs]\nsigma = { from = 1, to = 9, step = 1 }\n#', "sigma is 9"),
        ("[variables]", "[inputs]\nsigma = 1\n[variables]\nsigma = 1", "both an input and a"),
    ],
)
def test_a_bad_template_writes_nothing(batch, old, new, words):
    template = TEMPLATE.replace(
        'sheets = ["Start"]\nseed = "open sesame"', 'seed = "open sesame"\nsheets = ["Start"]'
    )
    batch(template=template.replace(old, new).replace('["Start"]', '["ROC"]')).refused(words)
    assert sorted(folder(".")) == ["class.csv", "t.toml"]


def test_a_nearly_right_column_is_refused(run):
    Path("s.csv").write_text("id,d prime\n1,2\n")
    run("batch", "sdt", "s.csv", "-o", "out").refused("Did you mean 'dprime'")


@pytest.mark.parametrize(
    "export",
    [MOODLE, MOODLE.replace("Identifier", "Identifiant").replace("Full name", "Nom complet")],
)
def test_moodle(batch, export):
    for _ in range(2):
        batch("--moodle", table=export).ok()
    with ZipFile("ps-moodle.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "Student A 1_11_assignsubmission_file/Participant 11.xlsx": folder()[
                "Participant 11.xlsx"
            ],
            "Student B_12_assignsubmission_file/Participant 12.xlsx": folder()[
                "Participant 12.xlsx"
            ],
        }
    batch("--moodle", table=CLASS).refused("not Moodle's")


def test_canvas(batch):
    said = batch(table=CANVAS).ok()
    assert sorted(folder()) == ["101.xlsx", "102.xlsx"]
    assert all(f"Skipped row {row}" in said for row in (2, 3, 6))
    assert "A, Student" in contents(load("ps/101.xlsx")).values()


@pytest.mark.parametrize("lesson", [name for name, lesson in LESSONS.items() if lesson.exercises])
def test_the_shipped_assignments(run, steady_seed, lesson):
    templates = ROOT / "templates"
    run(
        "batch", templates / f"assignment-{lesson}.toml", templates / "class-list.csv", "-o", "ps"
    ).ok()
    assert len({variant.answers for variant in read_key(Path(KEY)).variants}) == len(folder()) == 4


def test_a_column_that_sets_an_unshown_variable_is_refused(batch):
    template = TEMPLATE.replace("69/100", "k").replace("[variables]", "[variables]\nk = 0.69")
    batch(template=template, table="id,k\na,0.5\n").refused("uses k", "shown to none")
    batch(template=template).ok()


def test_a_variable_never_sets_the_input_of_its_name(batch):
    template = TEMPLATE.replace('"Start"', '"Counts"').replace(
        "[variables]", "[variables]\nhits = 7"
    )
    batch(template=template.replace("69 of", "{hits} of")).ok()
    book = load("ps/007.xlsx")
    assert named(book["Counts"], "hits").value == 18
    assert "What is 7 of 100?" in contents(book).values()


def test_words_with_a_dash_are_not_a_formula(batch):
    words = '[variables]\nm = { choose = ["x-ray", "COVID-19", "d", "yes (sure)"] }'
    batch(template=TEMPLATE.replace("[variables]", words)).ok()


def test_ids_that_a_spreadsheet_has_damaged(batch):
    batch().ok()
    batch(table=CLASS.replace("007", "7")).ok()
    assert sorted(folder()) == ["007.xlsx", "NA.xlsx", "b2.xlsx"]
    batch(table="id\n2.02301E+11").refused("rounded the id")


@pytest.mark.parametrize(
    ("cell", "words"), [("#REF!", "d is '#REF!'"), ("=1+2", "B2 has no stored value")]
)
def test_a_cell_without_a_value_is_not_a_blank(batch, cell, words):
    batch(table=as_xlsx([["id", "d"], ["a", cell]])).refused(words)
