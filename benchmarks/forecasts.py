"""The Brier score's decomposition against model-diagnostics, and its error against sandwich"""

from functools import partial
from timeit import repeat

import numpy as np

import xlbayes as xb
from benchmarks.timing import Row, in_r, race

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


def against_sandwich(rng, size=100_000):
    """R makes data of the same kind, and times only its fit and variance."""
    chances = rng.beta(1, 3, size)
    outcomes, times = (rng.random(size) < chances).astype(float), np.arange(size)
    data = f"n <- {size}; p <- rbeta(n, 1, 3); loss <- (p - (runif(n) < p))^2; k <- 1:n %/% 10"
    for kind, given, variance in [
        ("in a series", {"times": times}, "NeweyWest(lm(loss ~ 1), prewhite = FALSE)"),
        ("in clusters of 10", {"clusters": times // 10}, "vcovCL(lm(loss ~ 1), cluster = k)"),
    ]:
        ours = min(repeat(partial(xb.brier_interval, chances, outcomes, **given), number=1))
        timed = f"cat(min(replicate(3, system.time({variance})[3])))"
        theirs = in_r(f"library(sandwich); {data}; {timed}")
        yield Row(f"BRIER_INTERVAL, {size:,} forecasts {kind}", "R's sandwich", ours, theirs, 20)


def rows(rng):
    yield from against_sandwich(rng)
    yield from against_decompose(rng, rounded=True)
    yield from against_decompose(rng)
