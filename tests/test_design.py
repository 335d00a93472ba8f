"""The contributor page's own examples, added to a copy of the project."""

import csv
import os
import re
import shutil
import subprocess
import sys
from functools import partial

from tests.support import ROOT, load, named

PROBE = """
import xlbayes, xlbayes.udfs
from xlbayes.hosts.calc import extension
from xlbayes.hosts.excel import addin
from io import BytesIO
from zipfile import ZipFile
assert xlbayes.bayes_odds(0.2) == xlbayes.udfs.BAYES_ODDS(0.2) == 0.25
assert b"BAYES_ODDS" in ZipFile(BytesIO(extension.build())).read("functions.xcu")
assert "BAYES_ODDS" in addin._descriptions()
"""
IMPORTS = """
from xlbayes.catalog import Domain
from xlbayes.engine import bayes_odds
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.cell import Field
"""
ANGLE = """
from xlbayes.questions.question import Mark, Question, TemplateColumn, Verdict


class AngleQuestion(Question, kw_only=True):
    kind, is_numeric = "angle", True
    columns = (
        TemplateColumn("turn", "Full turn", 80),
        TemplateColumn("units", "Units", 80, is_list=True),
    )

    answer: str
    turn: float
    units: list[str]

    formula = property(lambda self: self.answer)
    hint = property(lambda self: " or ".join(self.units))

    def understood(self, entry):
        return entry if isinstance(entry, float) else None

    def is_right(self, value, answer):
        return (value - answer) % self.turn == 0

    def unexpected(self, entry, answer):
        return Mark(entry, Verdict.WRONG, 0)

    def warnings(self, answers):
        return [f"{self.id} goes up to {max(answers):g}."]
"""
ANGLE_TEMPLATE = """
lesson = "sdt"
sheets = []

[variables]
a = 30

[[questions]]
kind = "angle"
text = "Turn by {a} three times."
answer = "3 * a"
turn = 400
units = ["gon", "grad"]
points = 2
"""


def python_in(folder, *args):
    env = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(
        [sys.executable, *args], cwd=folder, env=env, check=True, stdout=subprocess.PIPE
    ).stdout


def test_a_kind_of_question_is_one_module_and_its_name(tmp_path):
    questions = shutil.copytree(ROOT / "xlbayes", tmp_path / "xlbayes") / "questions"
    (questions / "angle.py").write_text(ANGLE, encoding="utf-8")
    listed = (questions / "__init__.py").read_text("utf-8")
    (questions / "__init__.py").write_text(
        "from xlbayes.questions.angle import AngleQuestion\n"
        + listed.replace("in (NumberQuestion,", "in (AngleQuestion, NumberQuestion,"),
        encoding="utf-8",
    )
    (tmp_path / "t.toml").write_text(ANGLE_TEMPLATE, encoding="utf-8")
    (tmp_path / "class.csv").write_text("id\ns1\ns2\n", encoding="utf-8")
    xlbayes = partial(python_in, tmp_path, "-m", "xlbayes")

    xlbayes("template", "t.toml", "-o", "t.xlsx")
    assert b"q1 goes up to 90." in xlbayes("batch", "t.xlsx", "class.csv", "-o", "set")
    (tmp_path / "in").mkdir()
    for student, typed in {"s1": 490, "s2": 450}.items():
        book = load(tmp_path / f"set/{student}.xlsx", values=False)
        assert any("gon or grad" in row for row in book["Questions"].values)
        named(book["Questions"], "answer_q1").value = typed
        book.save(tmp_path / f"in/{student}.xlsx")
    xlbayes("grade", "set-KEY-private.xlsx", "in", "-o", "grades.csv", "--feedback", "back")

    with (tmp_path / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["id"]: float(row["total"]) for row in csv.DictReader(file)} == {
            "s1": 2,
            "s2": 0,
        }
    feedback = load(tmp_path / "back/s2-feedback.xlsx").active.values
    rows = [[cell for cell in row if cell is not None] for row in feedback]
    assert ["Your answer", 450] in rows
    assert ["Right answer", 90] in rows


def example(start):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.S
    )
    return next(each for each in blocks if each.startswith(start))


def test_a_check_is_one_function_and_one_line(tmp_path):
    checks = shutil.copytree(ROOT / "xlbayes", tmp_path / "xlbayes") / "analysis/checks"
    with (checks / "design.py").open("a", encoding="utf-8") as module:
        module.write(f"\n\n{example('def very_few_rows')}")
    listed = (checks / "__init__.py").read_text("utf-8").removesuffix("]\n")
    (checks / "__init__.py").write_text(f"{listed}design.very_few_rows]\n", encoding="utf-8")
    (tmp_path / "d.csv").write_text("s,y\n1,0\n2,1\n")
    command = [sys.executable, "-m", "xlbayes", "analyze", "roc", "d.csv"]
    command += ["--score", "s", "--label", "y", "--positive", "1"]
    asked, answered = (
        subprocess.run(
            [*command, *more], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)},
            capture_output=True, text=True,
        )
        for more in ([], ["--skip-check", "very_few_rows"])
    )  # fmt: skip
    assert "Yes: add --skip-check very_few_rows" in asked.stderr
    assert (asked.returncode, answered.returncode) == (1, 0)


def test_a_function_is_one_definition_and_a_sheet_one_module(tmp_path):
    function, sheet = example("@cell_function"), example("@sheet")
    package = shutil.copytree(ROOT / "xlbayes", tmp_path / "xlbayes")
    with (package / "engine/bayes.py").open("a", encoding="utf-8") as module:
        module.write(f"\n\n{function}")
    (package / "lessons/bayes/odds.py").write_text(IMPORTS + sheet, encoding="utf-8")
    lesson = package / "lessons/bayes/__init__.py"
    listed = lesson.read_text("utf-8").replace("[theorem,", "[odds, theorem,")
    lesson.write_text(f"from xlbayes.lessons.bayes.odds import odds\n{listed}", encoding="utf-8")

    python = partial(python_in, tmp_path)
    python("-c", PROBE)
    python("-m", "xlbayes", "build", "bayes", "--formulas", "lambda")
    assert b"=BAYES_ODDS(0.2)` gives 0.25" in python("-m", "xlbayes", "functions", "--markdown")
    book = load(tmp_path / "bayes.xlsx")
    assert "BAYES_ODDS" in book.defined_names
    assert named(book["Odds"], "odds").value == 0.25
