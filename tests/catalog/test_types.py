import os
import subprocess
import sys

import pytest

from tests.support import ROOT
from xlbayes.catalog import stub
from xlbayes.engine import CATALOGUE

# Strict mypy reports an ignore that is not needed, so each one here asserts an error.
SCRIPT = """
from typing import assert_type

import numpy as np
import polars as pl
from numpy.typing import NDArray

import xlbayes

Floats = NDArray[np.float64]
column = pl.Series([1.0, 2.0])
assert_type(xlbayes.sdt_hit(1.0, 0.0), float)
assert_type(xlbayes.sdt_hit(np.float32(1), criterion=0, sigma=None), float)
assert_type(xlbayes.sdt_hit([1, 2], 0), Floats)
assert_type(xlbayes.sdt_hit(1, np.linspace(0, 1)), Floats)
assert_type(xlbayes.sdt_hit(1, column), pl.Series)
assert_type(xlbayes.sdt_summary(18, 2, 6, 14).dprime, float)
assert_type(xlbayes.sdt_summary([18, 9], 2, 6, 14).dprime, Floats)
assert_type(xlbayes.sdt_summary(column, 2, 6, 14).dprime, pl.Series)
assert_type(xlbayes.bayes_seq(0.5, column), pl.Series)
assert_type(xlbayes.roc_auc(column, ["ill", "well"], "ill"), float)
assert_type(xlbayes.roc_summary([True, None], column).positives, int)
assert_type(xlbayes.roc_points(column, column).cutoff, Floats)
xlbayes.sdt_hit("1", 0)  # type: ignore
xlbayes.sdt_hit(1)  # type: ignore[call-overload]
xlbayes.sdt_summary(18, 2, 6, 14).d_prime  # type: ignore[attr-defined]
"""
#: The jobs and their libraries take most of mypy's time, and no function's types come from them.
SETTINGS = """
[mypy]
strict = true
follow_imports = silent
[mypy-xlbayes.analyze,xlbayes.classroom.*,xlbayes.generator.*,xlbayes.pooling.*,xlbayes.quizzes.*]
follow_imports = skip
"""


def test_the_stub_is_current():
    assert (ROOT / "xlbayes/signatures.pyi").read_text("utf-8") == stub.text(CATALOGUE.values())


def test_a_type_checker_knows_what_goes_in_and_what_comes_out(tmp_path):
    pytest.importorskip("mypy")
    examples = [f"xlbayes.{name.lower()}{each.example!r}" for name, each in CATALOGUE.items()]
    (tmp_path / "script.py").write_text(SCRIPT + "\n".join(examples), encoding="utf-8")
    (tmp_path / "mypy.ini").write_text(SETTINGS, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--cache-dir", os.devnull, "script.py"],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
