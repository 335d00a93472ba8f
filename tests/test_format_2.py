"""What users stored in format 2 still opens. The student's files were saved by LibreOffice."""

import shutil
from pathlib import Path

import pytest

import xlbayes
from tests.support import ROOT, contents, load
from xlbayes.app.pages.classes.sets import ClassSet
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
    for ours, theirs in zip(new[:2], old, strict=True):
        assert (ours.values, ours.fingerprint) == (theirs.values, theirs.fingerprint)
        assert ours.answers == pytest.approx(theirs.answers)
    assert new[2].student.id == "late"


def test_decisions_typed_in_a_gradebook_are_kept(run):
    stored = [STORED / "key.xlsx", STORED / "handed-in.xlsx"]
    run("grade", *stored, "-o", "g.csv", "--decisions", STORED / "decided.xlsx").ok()
    assert first_row().startswith("007,Student 1,1,0.5,1,2,4.5,ok")


@pytest.mark.parametrize("store", ["decisions.csv", "grades.xlsx"])
def test_stored_decisions_of_every_kind_give_the_totals_that_they_gave(run, store):
    """The folder is one that the app kept, with a gradebook of the same decisions."""
    shutil.copytree(ROOT / "tests" / "format-2-stores", "set")
    group, path = ClassSet(Path("set")), Path("set", store)

    def marked():
        return xlbayes.grade(group.key, group.submissions, decisions=path)

    grades = marked()
    for _ in range(2):  # as format 2, and then as it is written now
        assert grades.table["total"].to_list() == [4.5, 5, 3.5, 4, None, None, None, 1]
        assert [each.comment for each in grades.results[1:4]] == ["Late", "The second", "On paper"]
        assert grades.results[0].marks[2].comment == "=Nearly"
        assert {i.id: i.earlier for i in grades.open_items if i.earlier} == {
            "changed": "2; Good", "came": "0",
        }  # fmt: skip
        assert [i.typed for i in grades.open_items if i.id == "left" and i.is_unused] == ["3"]
        if store == "grades.xlsx":
            assert not any("kept in" in note for note in grades.save(path))
        else:
            grades.decide("007", "q1", 1, store=path)
        grades = marked()
    settled = grades.decide("came", "total", 0).decide("changed", "why", 1)
    assert settled.table["total"].to_list()[4:6] == [3, 4]
