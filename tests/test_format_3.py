"""What users stored in format 3 still opens: a set on Moodle, with rules and a rubric."""

import shutil
from pathlib import Path

import pytest

import xlbayes
from tests.support import ROOT
from xlbayes.classroom.key import read_key

STORED = ROOT / "tests" / "format-3"
KEY = "ps-KEY-private.xlsx"


@pytest.mark.parametrize("store", ["decisions.csv", "grades.xlsx"])
def test_the_key_and_decisions_give_the_totals_that_they_gave(store):
    """Of 10 points: all; 8, two days late and adjusted; 3, a day late by extension; missing."""
    handed_in = [STORED / "submissions.zip", STORED / "worksheet.csv"]
    grades = xlbayes.grade(STORED / KEY, handed_in, decisions=STORED / store)
    assert grades.table["total"].to_list() == [10, 8 - 2 - 0.5, 3 - 1, 0]
    assert grades.results[0].marks[2].comment == "Clear"


@pytest.mark.parametrize("template", ["assignment.toml", "assignment.xlsx"])
def test_the_template_gives_the_same_key(run, template):
    shutil.copy(STORED / KEY, KEY)
    run("batch", STORED / template, STORED / "worksheet.csv", "-o", "ps").ok()
    old, new = read_key(STORED / KEY), read_key(Path(KEY))
    assert (new.template.rules, new.questions) == (old.template.rules, old.questions)
    assert [(v.values, v.fingerprint) for v in new.variants] == [
        (v.values, v.fingerprint) for v in old.variants
    ]
