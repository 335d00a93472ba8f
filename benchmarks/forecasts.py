"""The Brier score's decomposition against model-diagnostics"""

import numpy as np
from model_diagnostics.scoring import SquaredError, decompose

import xlbayes as xb
from benchmarks.timing import Row, race

PARTS = ["miscalibration", "discrimination", "uncertainty"]


def rows():
    rng = np.random.default_rng(4)
    chances = rng.beta(1, 3, 1_000_000)
    outcomes = (rng.random(len(chances)) < chances**1.2).astype(float)
    for kind, forecasts in [("in whole percent", chances.round(2)), ("all different", chances)]:

        def ours(forecasts=forecasts):
            return xb.brier_summary(forecasts, outcomes)

        def theirs(forecasts=forecasts):
            return decompose(outcomes, forecasts, scoring_function=SquaredError())

        found = ours()
        assert np.allclose([getattr(found, part) for part in PARTS], theirs()[PARTS].row(0))
        work = f"BRIER_SUMMARY, 1,000,000 forecasts, {kind}"
        yield Row(work, "`decompose`", *race(ours, theirs, rounds=3))
