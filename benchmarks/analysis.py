"""Analysis

The R baseline needs Debian's r-cran-proc.
"""

from pathlib import Path

import numpy as np
import polars as pl

import xlbayes
from benchmarks.timing import XLBAYES, Row, in_r, measured, megabytes, memory, process, python, race
from xlbayes.analyze import trials

PROC = """d <- read.csv("scores.csv"); suppressMessages(library(pROC))
cat(system.time(ci.auc(roc(d$y, d$x, direction = "<", quiet = TRUE), method = "delong"))[[3]])"""
PANDAS = """import pandas as pd
from scipy.stats import norm
d = pd.read_csv("trials.csv")
d["yes"] = d.response == "old"
n = d.groupby(["participant", "stimulus"]).yes.agg(["sum", "size"])
z = ((n["sum"] + 0.5) / (n["size"] + 1)).unstack().apply(norm.ppf)
pd.DataFrame({"dprime": z.old - z.new, "c": -(z.old + z.new) / 2}).to_csv("theirs.csv")"""
TO_EXCEL = """import pandas as pd
pd.read_csv("out.csv").to_excel("theirs.xlsx", engine="xlsxwriter")"""
OPTIONS = "--stimulus stimulus --signal old --response response --by participant --force"
TRIALS = [*XLBAYES, "analyze", "trials", "trials.csv", *OPTIONS.split(), "-o", "out.csv"]
REPORT_SECONDS, REPORT_MEGABYTES = 2.33, 223


def write_trials(rows, rng, people=200):
    old = rng.random(rows) < 0.5
    evidence, words = rng.normal(old), pl.Series(["new", "old"])
    columns = {
        "participant": rng.integers(people, size=rows),
        "stimulus": words[old.astype(int)],
        "response": words[(evidence > 0.5).astype(int)],
        "rating": np.clip(evidence * 2 + 3, 1, 6).astype(int),
        "evidence": evidence.round(3),
    }
    pl.DataFrame(columns).write_csv("trials.csv")


def scored(rng, size):
    labels = (rng.random(size) < 0.3).astype(int)
    return rng.normal(labels), labels


def against_scikit_learn(rng, size, tied=False):
    from sklearn.metrics import roc_auc_score

    x, y = scored(rng, size)
    x, ties = (x.round(1), "many ties") if tied else (x, "no ties")
    assert abs(xlbayes.roc_auc(x, y) - roc_auc_score(y, x)) < 1e-12
    times = race(lambda: xlbayes.roc_auc(x, y), lambda: roc_auc_score(y, x))
    yield Row(f"ROC_AUC, {size:,} rows, {ties}", "scikit-learn", *times, 5)


def against_proc(rng, size=1_000_000):
    x, y = scored(rng, size)
    pl.DataFrame({"x": x, "y": y}).write_csv("scores.csv")
    (ours,) = race(lambda: xlbayes.roc_summary(x, y))
    yield Row(f"ROC_SUMMARY, {size:,} rows", "pROC", ours, in_r(PROC), 10)


def report(rng, groups=9000):
    """The baseline has the same table of results, as plain values with no formulas or charts."""
    write_trials(40 * groups, rng, groups)
    command = [*TRIALS[:-1], "out.xlsx"]
    ours, *theirs = race(process(*command), process(*TRIALS), python(TO_EXCEL), rounds=2)
    peak = megabytes(*command)
    yield Row(
        f"`analyze trials` to an xlsx report, {groups:,} groups",
        "the same to CSV, then pandas and XlsxWriter",
        ours,
        sum(theirs),
        note=f"{peak:.0f} MB (target {REPORT_MEGABYTES})",
        allowed=REPORT_SECONDS,
        missed=peak > REPORT_MEGABYTES,
    )


def trial_files(rng, size=1_000_000):
    import pandas as pd

    write_trials(size, rng)
    ours, theirs = race(process(*TRIALS), python(PANDAS))
    assert np.allclose(pl.read_csv("out.csv")["dprime"], pl.read_csv("theirs.csv")["dprime"])
    yield Row(
        f"`analyze trials`, {size:,} rows",
        "a pandas and scipy script",
        ours,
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
            f"`analyze.trials`, {size:,} rows in {library.__name__}",
            "the same in a CSV file",
            *race(lambda f=frame: trials(f, **keywords), lambda: trials("trials.csv", **keywords)),
            1,
        )
    write_trials(10 * size, rng)
    yield Row(
        f"`analyze trials`, {10 * size:,} rows",
        "10 × a tenth of it",
        *race(process(*TRIALS), rounds=2),
        10 * ours,
        1,
        memory(*TRIALS),
    )
    Path("trials.csv").unlink()


CAR = """suppressMessages(library(car)); options(contrasts = c("contr.sum", "contr.poly"))
y <- as.matrix(read.csv("wide.csv", header = FALSE)); group <- factor(seq_len(nrow(y)) %% 3)
cells <- expand.grid(b = factor(1:4), a = factor(1:3))
test <- function() summary(Anova(lm(y ~ group), idata = cells, idesign = ~a * b, type = 3),
                           multivariate = FALSE)
first <- test(); cat(system.time(for (run in 1:20) test())[[3]] / 20)"""


def against_car(rng):
    values = rng.normal(size=(120, 3, 4))
    np.savetxt("wide.csv", values.reshape(120, -1), delimiter=",")
    who, a, b = (each.ravel() for each in np.indices(values.shape))
    (ours,) = race(lambda: xlbayes.mean_anova(values.ravel(), who, who % 3, a, b))
    yield Row("A mixed 3 × 3 × 4 ANOVA of 120 people", "car", ours, in_r(CAR), 20)


def rows(rng):
    yield from measured("MEAN_ANOVA", against_car(rng))
    for size in (10_000, 1_000_000):
        for tied in (False, True):
            yield from measured("ROC_AUC", against_scikit_learn(rng, size, tied))
    yield from measured("ROC_SUMMARY", against_proc(rng))
    yield from measured("An xlsx report", report(rng))
    yield from trial_files(rng)
