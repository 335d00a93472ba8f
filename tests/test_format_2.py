"""What users stored in format 2 still opens. The student's files were saved by LibreOffice."""

import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, contents, load
from xlbayes.classroom.key import read_key

STORED = ROOT / "tests" / "format-2"
SETS = pytest.mark.parametrize(("kind", "options"), [("", []), ("one-file-", ["--one-file"])])


def first_row(path="g.csv"):
    return Path(path).read_text("utf-8-sig").splitlines()[1]


@pytest.mark.parametrize("kind", ["", "one-file-"])
def test_the_key_marks_the_students_file(run, kind):
    """They made the known mistake, and followed it through."""
    Path("d.csv").write_text("id,question,points,comment\n007,why,2.5,Nearly\n")
    key, work = STORED / f"{kind}key.xlsx", STORED / f"{kind}handed-in.xlsx"
    run("grade", key, work, "-o", "g.csv", "--decisions", "d.csv", "--feedback", "back").ok()
    assert first_row().startswith("007,Student 1,1,0.5,1,2.5,5,ok")
    said = " ".join(map(str, contents(load("back/007-feedback.xlsx")).values()))
    assert all(words in said for words in ("Count only the signals.", "You found", "Nearly"))


@SETS
@pytest.mark.parametrize("template", ["assignment.toml", "assignment.xlsx"])
def test_the_template_gives_the_same_numbers_and_extends_the_key(run, template, kind, options):
    shutil.copy(STORED / f"{kind}key.xlsx", "ps-KEY-private.xlsx")
    Path("class.csv").write_text("id\n007\nb2\nlate\n")
    run("batch", STORED / template, "class.csv", "-o", "ps", *options).ok()
    old, new = (
        read_key(Path(p)).variants for p in (STORED / f"{kind}key.xlsx", "ps-KEY-private.xlsx")
    )
    assert [(v.values, v.fingerprint, v.answers) for v in new[:2]] == [
        (v.values, v.fingerprint, v.answers) for v in old
    ]
    assert new[2].student.id == "late"


def test_decisions_typed_in_a_gradebook_are_kept(run):
    stored = [STORED / "key.xlsx", STORED / "handed-in.xlsx"]
    run("grade", *stored, "-o", "g.csv", "--decisions", STORED / "decided.xlsx").ok()
    assert first_row().startswith("007,Student 1,1,0.5,1,2,4.5,ok")
