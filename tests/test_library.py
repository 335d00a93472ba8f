"""The jobs from Python."""

import ast
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import xlbayes
from tests.classroom.course import CLASS, TEMPLATE, folder, hand_in
from tests.support import ROOT, load, named
from xlbayes.questions import NumberQuestion


@pytest.fixture
def template(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.toml").write_text(TEMPLATE, encoding="utf-8")
    return xlbayes.Template.load("t.toml")


def test_build_gives_what_the_command_does(run):
    run("build", "sdt", "--set", "dprime=2.5").ok()
    path = xlbayes.build("sdt", "mine.xlsx", inputs={"dprime": np.float32(2.5)})
    assert path.read_bytes() == Path("sdt.xlsx").read_bytes()
    with pytest.raises(xlbayes.InputError, match="add force=True"):
        xlbayes.build("sdt", "mine.xlsx")
    with pytest.raises(xlbayes.InputError, match="`inputs`: There is no input 'dprim'"):
        xlbayes.build("sdt", inputs={"dprim": 1})


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_gives_what_its_file_does(batch, template, library):
    frame = import_module(library).DataFrame
    batch().ok()
    students = frame({"id": ["007", "NA", "b2"], "name": ["José", "NA", "=1+1"]})
    steps = []
    made = xlbayes.batch(template, students, "mine", progress=lambda *step: steps.append(step))
    assert folder("mine") == folder("ps")
    assert (made.written, made.key.name, steps) == (3, "mine-KEY-private.xlsx", [(0, 3), (3, 3)])
    assert made.workbooks["NA"] == Path("mine/NA.xlsx")
    assert "kept 3 already there (force=True" in repr(xlbayes.batch("t.toml", students, "mine"))


def test_grades_are_plain_data(template):
    Path("class.csv").write_text(CLASS, encoding="utf-8")
    made, steps = xlbayes.batch(template, "class.csv", "ps"), []
    hand_in("ps/007.xlsx", "in/a.xlsx")
    hand_in("ps/b2.xlsx", "in/b.xlsx", q2=69)
    grades = xlbayes.grade(made.key, "in", progress=lambda *step: steps.append(step))
    status = xlbayes.Status
    assert [each.status for each in grades.results] == [status.OK, status.MISSING, status.CHECK]
    assert grades.table["total"].to_list() == [3, None, None]
    assert steps[0] == (1, 2)
    assert repr(grades).startswith("1 of 3 students marked.")
    assert "<table" in grades._repr_html_()
    grades.save("grades.xlsx")
    assert load("grades.xlsx")["Grades"]["A2"].value == "007"


def test_a_changed_template_is_checked_again(template):
    template.questions.append(NumberQuestion(text="And twice {d}?", answer="2*d"))
    template.questions.append({"text": "Ten?", "answer": 10, "Points": "0,5"})
    sheet = load(xlbayes.build(template))["Questions"]
    assert named(sheet, "answer_q4").offset(0, 2).value == 0.5
    template.sheets = "ROC"
    with pytest.raises(xlbayes.InputError, match=r"t\.toml: sheets is 'ROC', but must be a list"):
        xlbayes.build(template)


def test_workers_get_the_template_in_memory_from_a_script_with_no_guard(template):
    Path("script.py").write_text(
        "import polars, xlbayes\n"
        "template = xlbayes.Template.load('t.toml')\n"
        "template.title = 'Changed'\n"
        "print(xlbayes.batch(template, polars.DataFrame({'id': range(200)}), 'ps', jobs=2).written)"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True).split() == ["200"]
    assert load("ps/199.xlsx")["Questions"]["B1"].value == "Changed"


def test_no_text_in_the_library_names_an_option_of_the_command_line():
    """A whole command that is there to be typed may."""
    found = [
        f"{path.name}: {node.value}"
        for path in (ROOT / "xlbayes").rglob("*.py")
        if "cli" not in path.relative_to(ROOT).parts and "hosts" not in path.parts
        if path.name != "calls.py"  # which writes commands
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant)
        and re.search(r"(?<![\w-])--[a-z]", re.sub(r"`xlbayes [^`]*`", "", str(node.value)))
    ]
    assert not found
