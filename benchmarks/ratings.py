"""Ratings and confidence

The rating fits' baseline needs Debian's r-cran-ordinal. The meta-d′ baseline needs metadpy: if
another Python has it, name that one in METADPY_PYTHON. That comparison is in CPU time.
"""

import json
import os
import sys

import numpy as np
import polars as pl

import xlbayes
from benchmarks.timing import XLBAYES, Row, cpu_time, in_r, measured, process, race
from xlbayes.engine.binormal import RatingFits
from xlbayes.engine.group_meta_d import group_meta_d
from xlbayes.engine.metacognition import MetaFits

CLM = """counts <- as.matrix(read.csv("counts.csv", header = FALSE)); library(ordinal)
rating <- ordered(rep(1:6, 2)); signal <- rep(0:1, each = 6)
mu <- function(n) clm(rating ~ signal, scale = ~signal, weights = n, link = "probit")$beta
first <- mu(counts[1, ])
cat(system.time(found <- apply(counts, 1, mu))[[3]]); writeLines(format(found), "mu.txt")"""
METADPY = """import json, time, numpy as np
from metadpy.mle import metad
def fit(noise, signal):
    return float(metad(nR_S1=noise, nR_S2=signal, nRatings=4, verbose=0)["meta_d"].iloc[0])
counts = np.load("counts.npy")
fit(*counts[0])  # so that compiling is not timed
start = time.process_time()
found = [fit(*each) for each in counts]
print(json.dumps([found, (time.process_time() - start) / len(counts)]))"""
SHARED = "--stimulus stimulus --signal 1 --response response --by participant -o out.csv --force"


def study(people, trials, levels, rng):
    signal = np.tile([0, 1], people * trials // 2)
    evidence = rng.normal(1.5 * signal - 0.75)
    sure = np.clip(rng.normal(abs(evidence), 0.4) * levels // 2, 0, levels - 1).astype(int)
    columns = {"participant": np.arange(people).repeat(trials), "stimulus": signal}
    return pl.DataFrame(columns | {"response": (evidence > 0).astype(int), "confidence": sure + 1})


def counted(rng, people, trials, levels):
    """By person, class and category, from “surely no” to “surely yes”."""
    who, signal, yes, sure = study(people, trials, levels, rng).to_numpy().T
    counts = np.zeros((people, 2, 2 * levels))
    np.add.at(counts, (who, signal, np.where(yes, levels - 1 + sure, levels - sure)), 1)
    return counts


def against_clm(rng, people=4000, sampled=200):
    counts = counted(rng, people, 200, 3)
    np.savetxt("counts.csv", counts[:sampled].reshape(-1, 12), "%d", ",")

    def ours():
        fits = RatingFits(counts)
        return fits.summary(), fits.tests(), fits.criteria()

    theirs = in_r(CLM) / sampled
    assert np.allclose(ours()[0].mu[:sampled], np.loadtxt("mu.txt"), atol=1e-3)
    work = f"Rating fits, an observer in a study of {people:,}"
    yield Row(work, "R's `ordinal::clm`", race(ours)[0] / people, theirs, 40)


def against_metadpy(rng, singly=True, people=1000):
    counts = counted(rng, people, 400, 4)
    some = counts[:20]
    np.save("counts.npy", some)
    said = process(os.environ.get("METADPY_PYTHON", sys.executable), "-c", METADPY)().stdout
    found, theirs = json.loads(said.splitlines()[-1])
    assert np.allclose(MetaFits(some).summary.meta_d, found, atol=1e-3)
    (ours,) = race(lambda: MetaFits(counts), clock=cpu_time)
    yield Row(f"Meta-d′, a person in a study of {people:,}", "metadpy", ours / people, theirs, 500)
    if singly:
        (ours,) = race(lambda: [xlbayes.sdt_metad(*each) for each in some], clock=cpu_time)
        yield Row("SDT_METAD, one person", "metadpy", ours / len(some), theirs, 50)


def against_trials(rng, analysis, people=4000):
    study(people, 200, 3, rng).write_csv("study.csv")

    def command(name, *more):
        return process(*XLBAYES, "analyze", name, "study.csv", *SHARED.split(), *more)

    times = race(command(analysis, "--confidence", "confidence"), command("trials"), rounds=3)
    work = f"`analyze {analysis}`, {people:,} observers"
    yield Row(work, "`analyze trials` on that file", *times, 0.5)


def group_ratio(rng, people=200):
    study(people, 100, 6, rng).write_csv("study.csv")
    counts = counted(rng, people, 100, 6)
    options = "--confidence", "confidence", *SHARED.split()  # The table of results has no group.
    rest = process(*XLBAYES, "analyze", "confidence", "study.csv", *options)
    times = race(lambda: group_meta_d(counts), rest, rounds=3)
    yield Row(f"A group's M-ratio, {people} people", "the rest of the command", *times, 0.5)


def rows(rng):
    yield from measured("Rating fits", against_clm(rng))
    yield from measured("Meta-d′", against_metadpy(rng))
    yield from against_trials(rng, "ratings")
    yield from against_trials(rng, "confidence")
    yield from group_ratio(rng)
