"""Analysis

The R baselines need Debian's r-cran-proc and r-cran-ordinal.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from sklearn.metrics import roc_auc_score

import xlbayes
from benchmarks.timing import XLBAYES, Row, memory, process, python, race
from xlbayes.analyze import trials

PROC = """d <- read.csv("scores.csv"); suppressMessages(library(pROC))
cat(system.time(ci.auc(roc(d$y, d$x, direction = "<", quiet = TRUE), method = "delong"))[[3]])"""
CLM = """counts <- as.matrix(read.csv("counts.csv", header = FALSE)); library(ordinal)
rating <- ordered(rep(1:6, 2)); signal <- rep(0:1, each = 6)
cat(system.time(for (i in 1:nrow(counts))
  clm(rating ~ signal, scale = ~signal, weights = counts[i, ], link = "probit"))[[3]])"""
PANDAS = """import pandas as pd
from scipy.stats import norm
d = pd.read_csv("trials.csv")
d["yes"] = d.response == "old"
n = d.groupby(["participant", "stimulus"]).yes.agg(["sum", "size"])
z = ((n["sum"] + 0.5) / (n["size"] + 1)).unstack().apply(norm.ppf)
pd.DataFrame({"dprime": z.old - z.new, "c": -(z.old + z.new) / 2}).to_csv("theirs.csv")"""
OPTIONS = "--stimulus stimulus --signal old --response response --by participant -o out.csv --force"
TRIALS = [*XLBAYES, "analyze", "trials", "trials.csv", *OPTIONS.split()]


def in_r(script):
    """The seconds that R reports for the work itself."""
    Path("script.R").write_text(script)
    return float(process("Rscript", "script.R")().stdout)


def write_trials(rows, rng):
    old = rng.random(rows) < 0.5
    evidence, words = rng.normal(old), pl.Series(["new", "old"])
    columns = {
        "participant": rng.integers(200, size=rows),
        "stimulus": words[old.astype(int)],
        "response": words[(evidence > 0.5).astype(int)],
        "rating": np.clip(evidence * 2 + 3, 1, 6).astype(int),
        "evidence": evidence.round(3),
    }
    pl.DataFrame(columns).write_csv("trials.csv")


def rows():
    rng = np.random.default_rng(6)
    for size in (10_000, 1_000_000):
        y = (rng.random(size) < 0.3).astype(int)
        x = rng.normal(y)
        for ties, scores in [("no ties", x), ("many ties", x.round(1))]:
            assert abs(xlbayes.roc_auc(scores, y) - roc_auc_score(y, scores)) < 1e-12
            times = race(
                lambda s=scores, y=y: xlbayes.roc_auc(s, y),
                lambda s=scores, y=y: roc_auc_score(y, s),
            )
            yield Row(f"ROC_AUC, {size:,} rows, {ties}", "scikit-learn", *times, 5)
    pl.DataFrame({"x": x, "y": y}).write_csv("scores.csv")
    yield Row(
        "ROC_SUMMARY, 1,000,000 rows",
        "pROC",
        *race(lambda: xlbayes.roc_summary(x, y)),
        in_r(PROC),
        10,
    )

    chances = [0.25, 0.25, 0.2, 0.15, 0.1, 0.05], [0.07, 0.1, 0.13, 0.15, 0.2, 0.35]
    counts = rng.multinomial(100, chances, size=(1000, 2))
    np.savetxt("counts.csv", counts.reshape(-1, 12), "%d", ",")
    yield Row(
        "SDT_FIT, 1,000 observers",
        "`ordinal::clm`",
        *race(lambda: [xlbayes.sdt_fit(*c) for c in counts]),
        in_r(CLM),
        5,
    )

    write_trials(1_000_000, rng)
    million, theirs = race(process(*TRIALS), python(PANDAS))
    assert np.allclose(pl.read_csv("out.csv")["dprime"], pl.read_csv("theirs.csv")["dprime"])
    yield Row(
        "`analyze trials`, 1,000,000 rows",
        "a pandas and scipy script",
        million,
        theirs,
        2,
        memory(*TRIALS),
    )
    keywords = {
        "stimulus": "stimulus",
        "signal": "old",
        "response": "response",
        "by": "participant",
    }
    for library in (pd, pl):
        frame = library.read_csv("trials.csv")
        yield Row(
            f"`analyze.trials`, 1,000,000 rows in {library.__name__}",
            "the same in a CSV file",
            *race(lambda f=frame: trials(f, **keywords), lambda: trials("trials.csv", **keywords)),
            1,
        )
    write_trials(10_000_000, rng)
    yield Row(
        "`analyze trials`, 10,000,000 rows",
        "10 × a million",
        *race(process(*TRIALS), rounds=2),
        10 * million,
        1,
        memory(*TRIALS),
    )
    Path("trials.csv").unlink()
