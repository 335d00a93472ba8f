"""Seeds, tolerances and running a batch again."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.classroom.course import KEY, TEMPLATE, dprime, folder, grades, hand_in
from tests.support import contents, load
from xlbayes.classroom.handout import reissue
from xlbayes.classroom.key import read_key
from xlbayes.questions.tolerance import Tolerance

CLASS = "id\n" + "\n".join(f"s{n}" for n in range(6))
PUBLISHED = TEMPLATE.replace("open sesame", reissue.PUBLISHED_SEEDS[0])


def numbers():
    return [dprime(f"ps/s{n}.xlsx") for n in range(6)]


def start_again():
    shutil.rmtree("ps")
    Path(KEY).unlink()


@pytest.mark.parametrize("template", [PUBLISHED, TEMPLATE.replace('seed = "open sesame"', "")])
def test_a_set_without_a_secret_seed_gets_one_that_its_key_keeps(batch, template):
    batch(template=template, table=CLASS).ok()
    first, seed = numbers(), read_key(Path(KEY)).seed
    assert len(seed) == 32
    assert not any(seed in str(value) for value in contents(load("ps/s0.xlsx")).values())
    assert "Wrote 1 workbook" in batch(template=template, table=CLASS + "\nlate").ok()
    batch("--force", template=template, table=CLASS).ok()
    assert numbers() == first
    start_again()
    batch(template=template, table=CLASS).ok()
    assert numbers() != first


def test_a_set_issued_from_a_published_seed_keeps_its_numbers(batch, monkeypatch):
    with monkeypatch.context() as before:
        before.setattr(reissue, "PUBLISHED_SEEDS", [])
        batch(template=PUBLISHED, table="id\ns0").ok()
        batch("--force", template=PUBLISHED, table=CLASS).ok()
    issued = numbers()
    Path("ps/s5.xlsx").unlink()
    assert "published seed" in batch(template=PUBLISHED, table=CLASS).ok()
    assert numbers() == issued


def test_scenarios_have_no_key_to_keep_a_seed(batch):
    batch(template='lesson = "sdt"\n[inputs]\nsigma = { choose = [1, 2] }').refused("has no seed")


@pytest.mark.parametrize(
    ("given", "answer", "allowed"),
    [
        ("", 0.7, 0.005), ("", -300, 0.005), ("", 0.002, 0.0001), ("", -0.04, 0.002),
        ("", 0, 0.005), ("", 2e-17, 0.005), ("2%", 50, 1), (" 2 % ", -0.5, 0.01),
        (0.02, 50, 0.02), ("0,02", 0.001, 0.02), (0, 3, 0),
    ],
)  # fmt: skip
def test_tolerances(given, answer, allowed):
    tolerance = Tolerance.of(given)
    assert Tolerance.of(tolerance.written) == tolerance
    for side in (1, -1):
        assert tolerance.accepts(answer + side * allowed, answer)
        assert not tolerance.accepts(answer + side * (1.001 * allowed + 1e-9), answer)


TINY = TEMPLATE.replace("69/100", "0.00214").replace("tolerance = 0.01", "")


def test_a_blind_guess_does_not_earn_a_small_answer(batch, run):
    batch(template=TINY).ok()
    assert load("ps/007.xlsx")["Questions"]["E9"].value == "± 0.005, or 5% if that is less"
    hand_in("ps/007.xlsx", "in/a.xlsx", q2=0)
    hand_in("ps/NA.xlsx", "in/b.xlsx", q2=0.0021)
    assert [row["q2"] for row in grades(run).values()] == ["0", "1", ""]


def test_a_stated_tolerance_that_0_satisfies_is_pointed_out(batch):
    said = batch(template=TINY + "tolerance = 0.005").ok()
    assert "In q2, a guess of 0 is within the tolerance (± 0.005) for 3 students" in said
    assert "In q1" not in said


@pytest.mark.parametrize(("old", "new"), [("0.005", ""), ("0.02", 'tolerance = "2%"')])
def test_students_keep_the_tolerance_that_they_were_told(batch, old, new):
    batch(template=f"{TINY}tolerance = {old}").ok()
    for late in ("late", "later"):
        assert "q2 keeps the tolerance" in batch(template=TINY + new, table=f"id\n{late}").ok()
        assert load(f"ps/{late}.xlsx")["Questions"]["E9"].value == f"± {old}"
    assert read_key(Path(KEY)).questions[1].within.written == float(old)
    batch("--force", template=TINY + new).ok()
    assert read_key(Path(KEY)).questions[1].within.kind != "absolute"


def scribble(book):
    book["Start"]["H30"] = "my notes"


@pytest.mark.parametrize(
    "change",
    [
        lambda path: hand_in(path, path),
        lambda path: hand_in(path, path, lambda b: b.copy_worksheet(b["Questions"]).cell(9, 4, 1)),
        lambda path: hand_in(path, path, scribble, q1=None, q2=None),
        lambda path: Path(path).write_bytes(b"not a workbook"),
        lambda path: ZipFile(path, "a").writestr("notes.txt", "kept"),
    ],
)
def test_force_moves_aside_all_that_is_not_as_issued(batch, change):
    batch().ok()
    kept = []
    for _ in range(2):
        change("ps/007.xlsx")
        kept.append(Path("ps/007.xlsx").read_bytes())
        assert "Moved 1 file" in batch("--force").ok()
    assert folder("ps-answered") == dict(zip(["007.xlsx", "007 (2).xlsx"], kept, strict=True))


def test_force_keeps_work_in_scenarios_too(batch):
    batch(template='lesson = "sdt"\nsheets = ["Start"]').ok()
    book = load("ps/b2.xlsx")
    scribble(book)
    book.save("ps/b2.xlsx")
    batch("--force", template='lesson = "sdt"\nsheets = ["Start"]\ntitle = "New"').ok()
    assert list(folder("ps-answered")) == ["b2.xlsx"]


def test_force_keeps_the_key_of_the_files_that_it_replaces(batch):
    batch().ok()
    batch("--force").ok()
    first = Path(KEY).read_bytes()
    assert "The earlier key" in batch("--force", template=TEMPLATE.replace("sesame", "up")).ok()
    assert [path.read_bytes() for path in Path().glob("ps-KEY-private (*")] == [first]
    assert not Path("ps-answered").exists()
