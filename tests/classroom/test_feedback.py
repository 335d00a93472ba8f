"""The feedback that goes back to students."""

import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from tests.classroom.course import KEY, TEMPLATE, folder, hand_in, hit_rate
from tests.classroom.homework import HOMEWORK, Paper, feedback, rows_of, unzipped
from tests.classroom.test_platforms import MOODLE, SITES, everyone_hands_in
from xlbayes.classroom.key import read_key
from xlbayes.classroom.marking.feedback import write_feedback
from xlbayes.classroom.marking.grades import grade
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.errors import InputError
from xlbayes.questions.question import Mark, Verdict

BACK = Path("back")


def give(source="in", to=BACK, *, force=False):
    return "\n".join(grade(KEY, source).feedback(to, force=force))


def on_an_essay(batch, essay, comment=""):
    batch(template=HOMEWORK, table="id,name\na,=1+1\n").ok()
    key = read_key(Path(KEY))
    marks = [*[Mark("", Verdict.BLANK, 0)] * 3, Mark(essay, Verdict.CHECK, 2, comment=comment)]
    write_feedback(key, [StudentResult(key.variants[0], marks=marks)], BACK)
    return load_workbook(BACK / "a-feedback.xlsx")["Feedback"]


def test_what_a_student_reads(batch):
    batch().ok()
    hand_in("ps/007.xlsx", "in/1.xlsx", q2=0.5)
    assert "No feedback for 2 students without a total: NA, b2" in give()
    (name, data), *others = folder("back").items()
    assert (name, others, Path("back.zip").exists()) == ("007-feedback.xlsx", [], False)
    found = feedback(data)
    assert found[""] == {"Feedback for": "José (007)", "Total": "2 of 3"}
    assert found["q1"]["Right answer"] == pytest.approx(hit_rate("ps/007.xlsx"), abs=5e-4)
    assert found["q2"] == {
        "text": "What is 69 of 100?",
        "Your answer": 0.5,
        "Right answer": 0.69,
        "Points": "0 of 1. This is not the right answer.",
    }


def test_it_holds_no_secret_and_nobody_else(batch):
    batch(template=HOMEWORK, table=MOODLE.gradebook()).ok()
    paper = Paper("Participant 11")
    for path in MOODLE.files[:2]:  # the second is a copy
        Path("in", path).parent.mkdir(parents=True)
        Path("in", path).write_bytes(paper.filled(paper.answers(paper.hits / paper.trials)))
    give()
    parts = unzipped(BACK / "Participant 11-feedback.xlsx")
    everything = b"".join(parts.values()).decode()
    assert "Leave the noise trials out." in everything
    for secret in ("sesame", "SUM(", "<f>", "evidence", "Two", "another", "assignsubmission"):
        assert secret not in everything


def test_a_key_of_format_1(tmp_path):
    released = Path(__file__).parents[1] / "format-1"
    marked = grade(released / "key.xlsx", released / "handed-in.xlsx")
    write_feedback(marked.key, marked.results, tmp_path)
    (data,) = folder(tmp_path).values()
    asked = str(rows_of((released / "handed-in.xlsx").read_bytes(), "Questions"))
    texts = [block["text"] for question, block in feedback(data).items() if question]
    assert len(texts) == len(marked.key.questions)
    assert all(text in asked for text in texts)


def test_words_stay_text(batch):
    sheet = on_an_essay(batch, "=HYPERLINK(A1) <b>&", "=2+2")
    kinds = {cell.value: cell.data_type for cell in sheet["C"]}
    assert [kinds[text] for text in ("=HYPERLINK(A1) <b>&", "=2+2", "=1+1 (a)")] == ["s"] * 3


@pytest.mark.parametrize(
    ("piece", "times", "lines"),
    [("a word ", 4000, 250), ("line\n", 90, 90), ("確率", 2000, 85), ("SHOUT ", 300, 21)],
)
def test_a_long_essay_is_whole_and_has_room(batch, piece, times, lines):
    essay = (piece * times).strip()
    sheet = on_an_essay(batch, essay)
    cells = [cell for cell in sheet["C"] if set(str(cell.value)) <= set(piece)]
    assert "".join(cell.value for cell in cells) == essay
    heights = [sheet.row_dimensions[cell.row].height for cell in cells]
    assert max(heights) <= 409  # points, the most that Excel allows
    assert sum(heights) >= 15 * lines


def test_a_second_run_brings_its_own_files_up_to_date(batch):
    batch(table=MOODLE.gradebook()).ok()
    everyone_hands_in(MOODLE)
    give()
    everyone_hands_in(MOODLE, second=0)
    Path("in", MOODLE.files[2]).write_bytes(b"damaged")
    give()
    written = folder("back")
    totals = {name: feedback(data)[""]["Total"] for name, data in written.items()}
    assert totals == {
        "Participant 11-feedback.xlsx": "3 of 3",
        "Participant 12-feedback.xlsx": "2 of 3",
    }
    assert sorted(unzipped("back.zip").values()) == sorted(written.values())
    shutil.rmtree("in")
    hand_in("ps/Participant 11.xlsx", "in/a.xlsx")
    assert "There is no zip" in give()
    assert not Path("back.zip").exists()


def edit_a_file():
    book = load_workbook(BACK / "Participant 13-feedback.xlsx")
    book["Feedback"]["E1"] = "See me"
    book.save(BACK / "Participant 13-feedback.xlsx")


def put_a_handout_there():
    shutil.copy("ps/Participant 13.xlsx", BACK / "Participant 13-feedback.xlsx")


def add_to_the_zip():
    with ZipFile("back.zip", "a") as archive:
        archive.writestr("notes.txt", "mine")


@pytest.mark.parametrize("change", [edit_a_file, put_a_handout_there, add_to_the_zip])
def test_any_other_file_is_replaced_only_by_force(batch, change):
    batch(table=MOODLE.gradebook()).ok()
    everyone_hands_in(MOODLE)
    give()
    change()
    before = folder("back"), unzipped("back.zip")
    everyone_hands_in(MOODLE, second=0)
    with pytest.raises(InputError, match="exists and differs"):
        give()
    assert (folder("back"), unzipped("back.zip")) == before
    give(force=True)
    assert sorted(unzipped("back.zip").values()) == sorted(folder("back").values())


def test_an_edited_file_is_kept_when_its_total_is_gone(batch):
    batch(table=MOODLE.gradebook()).ok()
    everyone_hands_in(MOODLE)
    give()
    edit_a_file()
    Path("in", MOODLE.files[2]).unlink()
    assert "may be out of date" in give()
    assert (len(folder("back")), len(unzipped("back.zip"))) == (3, 2)


def test_feedback_on_another_assignment_is_not_replaced(batch):
    batch().ok()
    give("ps")
    batch("--force", template=TEMPLATE.replace("69 of", "70 of")).ok()
    with pytest.raises(InputError, match="exists and differs"):
        give("ps")


def test_the_download_is_never_replaced(batch):
    batch(table=MOODLE.gradebook()).ok()
    everyone_hands_in(MOODLE)
    shutil.make_archive("back", "zip", "in")
    with pytest.raises(InputError, match="students' work"):
        give("back.zip", force=True)


def test_canvas_shows_feedback_under_the_submissions_name(batch):
    site = SITES["Canvas"]
    batch(table=site.gradebook()).ok()
    everyone_hands_in(site, [site.files[0], "two_102_5002_a.ods", "../inner/a.xlsx"])
    shutil.make_archive("in/three_103_5003_all", "zip", "inner")
    assert "no place in that zip: 102" in give()
    found, written = unzipped("back.zip"), folder("back")
    assert unzipped(BytesIO(found.pop("three_103_5003_all.zip"))) == {
        "103-feedback.xlsx": written["103-feedback.xlsx"]
    }
    assert found == {site.files[0]: written["101-feedback.xlsx"]}


def test_brightspace_gets_no_hash_in_a_name(batch):
    batch(table="id,name\na#1,Student Three\n").ok()
    hand_in("ps/a#1.xlsx", f"in/{SITES['Brightspace'].files[2]}")
    give()
    assert list(unzipped("back.zip")) == [
        "73-9 - Student Three - Oct 5, 2026 900 AM/a_1-feedback.xlsx"
    ]


def test_a_sender_of_several_students_work_gets_none_of_their_feedback(batch):
    batch().ok()
    for student in ("007", "b2"):
        hand_in(f"ps/{student}.xlsx", f"in/Some One_9_assignsubmission_file/{student}.xlsx")
    give()
    assert (len(folder("back")), Path("back.zip").exists()) == (2, False)
