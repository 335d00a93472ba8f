"""The Brier score's decomposition against model-diagnostics"""

import numpy as np

import xlbayes as xb
from benchmarks.timing import Row, race

PARTS = ["miscalibration", "discrimination", "uncertainty"]


def against_decompose(rng, rounded=False, size=1_000_000):
    from model_diagnostics.scoring import SquaredError, decompose

    chances = rng.beta(1, 3, size)
    outcomes = (rng.random(size) < chances**1.2).astype(float)
    forecasts, kind = (
        (chances.round(2), "in whole percent") if rounded else (chances, "all different")
    )

    def ours():
        return xb.brier_summary(forecasts, outcomes)

    def theirs():
        return decompose(outcomes, forecasts, scoring_function=SquaredError())

    found = ours()
    assert np.allclose([getattr(found, part) for part in PARTS], theirs()[PARTS].row(0))
    work = f"BRIER_SUMMARY, {size:,} forecasts, {kind}"
    yield Row(work, "model-diagnostics", *race(ours, theirs, rounds=3))


def rows(rng):
    yield from against_decompose(rng, rounded=True)
    yield from against_decompose(rng)
