"""The contributor page's own examples, added to a copy of the project."""

import os
import re
import shutil
import subprocess
import sys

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

    def python(*args):
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(
            [sys.executable, *args], cwd=tmp_path, env=env, check=True, stdout=subprocess.PIPE
        ).stdout

    python("-c", PROBE)
    python("-m", "xlbayes", "build", "bayes", "--formulas", "lambda")
    assert b"=BAYES_ODDS(0.2)` gives 0.25" in python("-m", "xlbayes", "functions", "--markdown")
    book = load(tmp_path / "bayes.xlsx")
    assert "BAYES_ODDS" in book.defined_names
    assert named(book["Odds"], "odds").value == 0.25
