"""A file that is long enough for polars to read it in pieces, on several threads."""

import os
import subprocess
import sys

import numpy as np
import polars as pl

PROGRAM = """
import xlbayes
keywords = {"stimulus": "shown", "signal": "1", "response": "said", "participant": "who"}
xlbayes.analyze.trials("sound.csv", **keywords).save("results.csv")
try:
    xlbayes.analyze.trials("long row.csv", **keywords)
except xlbayes.InputError as error:
    print(error)
"""


def test_counts_and_row_numbers_hold_on_four_threads(tmp_path):
    rng = np.random.default_rng(0)
    who, shown = np.arange(600_000) // 20_000, rng.integers(0, 2, 600_000)
    said = np.where(rng.random(600_000) < 0.8, shown, 1 - shown)
    lines = pl.DataFrame({"who": who, "shown": shown, "said": said}).write_csv().splitlines()
    (tmp_path / "sound.csv").write_text("\n".join(lines))
    for row in (400_001, 590_000):
        lines[row - 1] += ",1"
    (tmp_path / "long row.csv").write_text("\n".join(lines))

    env = os.environ | {"POLARS_MAX_THREADS": "4"}
    refusal = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=env)
    assert b"row 400001 has more cells" in refusal
    results = pl.read_csv(tmp_path / "results.csv")
    assert results["who"].to_list() == list(range(30))
    assert results["hits"].to_list() == np.bincount(who, shown & said).tolist()
