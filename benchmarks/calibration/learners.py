"""Tests of fitted learners' parameters, across participants."""

from functools import cache

import numpy as np
from scipy.special import expit

from benchmarks.calibration import Figure, false_alarms
from benchmarks.calibration.participants import worst
from xlbayes.catalog import unchecked
from xlbayes.engine import mean_paired, mean_welch
from xlbayes.engine.learner_fits import fit_learners

POPULATION = 3000


@cache
def population(trials):
    """The recency learner's fits to people who choose between 4 with chance 0.8, and 3."""
    rng = np.random.default_rng(trials)
    bias, sensitivity, rate = rng.uniform((-0.5, 2, 0.1), (0.5, 8, 0.6), (POPULATION, 3)).T
    values, who = np.tile([1.5, 2.0], (POPULATION, 1)), np.arange(POPULATION)
    risky, payoffs = np.empty((POPULATION, trials), bool), np.empty((POPULATION, trials))
    for trial in range(trials):
        took = rng.random(POPULATION) < expit(bias + sensitivity * np.diff(values)[:, 0] / 4)
        paid = np.where(took, 4.0 * (rng.random(POPULATION) < 0.8), 3)
        values[who, 1 * took] += rate * (paid - values[who, 1 * took])
        risky[:, trial], payoffs[:, trial] = took, paid
    lengths, tops = np.full(POPULATION, trials), np.tile([4.0, 3], (POPULATION, 1))
    fits, _ = fit_learners(risky.ravel(), payoffs.ravel(), lengths, tops)
    return {name: getattr(fits, name)[:, -1] for name in ("bias", "sensitivity", "rate", "bic")}


def test(rng, runs, people, trials):
    a, b = rng.integers(POPULATION, size=(2, runs, people))
    return worst(
        false_alarms(unchecked(compare)(values[a], values[b]).p)
        for values in population(trials).values()
        for compare in (mean_paired, mean_welch)
    )


DESIGNS = {
    f"{people} people of {trials} choices": {"people": people, "trials": trials}
    for people, trials in [(10, 40), (30, 40), (10, 200), (30, 200)]
}
FIGURES = [Figure("The t test of a learner's parameter", [], test, DESIGNS, 10_000)]
