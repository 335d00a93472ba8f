"""Ratings and confidence

The meta-d′ baseline needs metadpy. If another Python has it, name that one in METADPY_PYTHON.
Both sides of that comparison are in CPU time.
"""

import json
import os
import subprocess
import sys
import time
from timeit import repeat

import numpy as np
import polars as pl

import xlbayes
from benchmarks.timing import XLBAYES, Row, process, race
from xlbayes.engine.metacognition import MetaFits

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


def against_metadpy(rng):
    who, signal, yes, sure = study(1000, 400, 4, rng).to_numpy().T
    counts = np.zeros((1000, 2, 8))
    np.add.at(counts, (who, signal, np.where(yes, 3 + sure, 4 - sure)), 1)
    some = counts[:20]
    np.save("counts.npy", some)
    try:
        said = process(os.environ.get("METADPY_PYTHON", sys.executable), "-c", METADPY)().stdout
    except subprocess.CalledProcessError as error:
        print(f"metadpy is skipped: {error.stderr.decode().splitlines()[-1]}\n")
        return
    found, theirs = json.loads(said.splitlines()[-1])
    assert np.allclose(MetaFits(some).summary.meta_d, found, atol=1e-3)
    everyone, singly = (
        min(repeat(ours, timer=time.process_time, number=1))
        for ours in (lambda: MetaFits(counts), lambda: [xlbayes.sdt_metad(*c) for c in some])
    )
    yield Row("Meta-d′, a person in a study of 1,000", "metadpy", everyone / 1000, theirs, 500)
    yield Row("SDT_METAD, one person", "metadpy", singly / len(some), theirs, 50)


def rows():
    rng = np.random.default_rng(8)
    yield from against_metadpy(rng)
    study(4000, 200, 3, rng).write_csv("study.csv")

    def command(name, *more):
        return process(*XLBAYES, "analyze", name, "study.csv", *SHARED.split(), *more)

    names = ["ratings", "confidence"]
    trials, *times = race(
        command("trials"),
        *(command(name, "--confidence", "confidence") for name in names),
        rounds=3,
    )
    for name, ours in zip(names, times, strict=True):
        yield Row(f"`analyze {name}`, 4,000 observers", "`analyze trials`", ours, trials, 0.5)
