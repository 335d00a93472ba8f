"""Learner fits against a scipy script"""

import math

import polars as pl
from scipy import optimize

import xlbayes
from benchmarks.timing import Row, race

BOUNDS = [(-20, 20), (0, 200), (0.001, 1)]
STARTS = [(0, 1, 0.5), (0, 10, 0.1), (-1, 5, 0.9), (1, 30, 0.01), (0, 3, 0.3)]
PARAMETERS = {"constant": 1, "bayes": 2, "hot-stove": 2, "recency": 3}
TOPS = 4, 40  # safe and risky
TRIALS = 144


def misfit(parameters, learner, series):
    bias, sensitivity, rate = [*parameters.tolist(), 0, 0][:3]
    values, sums, tries, total = [top / 2 for top in TOPS], [0, 0], [0, 0], 0
    scale = max(TOPS)
    for taken, payoff in series:
        odds = bias + sensitivity * (values[1] - values[0]) / scale
        total += math.log1p(math.exp(-odds if taken else odds))
        sums[taken] += payoff
        tries[taken] += 1
        if learner == "bayes":
            values[taken] = (TOPS[taken] + sums[taken]) / (tries[taken] + 2)
        elif learner == "hot-stove":
            values[taken] = sums[taken] / tries[taken]
        elif learner == "recency":
            values[taken] += rate * (payoff - values[taken])
    return total


def script(series):
    """Each learner's log-likelihood, from five starts."""
    return [
        -min(
            optimize.minimize(misfit, start[:size], (learner, series), bounds=BOUNDS[:size]).fun
            for start in STARTS
        )
        for learner, size in PARAMETERS.items()
    ]


def person(rng):
    """A recency learner's choices and payoffs."""
    bias, sensitivity, rate = rng.normal(-1, 1), rng.uniform(0, 12), 10 ** rng.uniform(-2, 0)
    values, series = [top / 2 for top in TOPS], []
    for _ in range(TRIALS):
        taken = int(rng.logistic() < bias + sensitivity * (values[1] - values[0]) / max(TOPS))
        payoff = 0 if taken and rng.random() > 0.1 else TOPS[taken]
        values[taken] += rate * (payoff - values[taken])
        series.append((taken, payoff))
    return series


def table(everyone):
    trials = [(who, *trial) for who, series in enumerate(everyone) for trial in series]
    return pl.DataFrame(trials, ["id", "choice", "payoff"], orient="row")


def study(rng, people, sampled=20):
    everyone = [person(rng) for _ in range(people)]
    frame = table(everyone)

    def ours():
        columns = {"choice": "choice", "payoff": "payoff", "participant": "id"}
        return xlbayes.analyze.choices(frame, risky=1, **columns).fits.log_likelihood

    sample, found = everyone[:sampled], []
    times = race(ours, lambda: found.append(list(map(script, sample))), rounds=2)
    gain = ours()[: len(sample)] - found[0]
    assert gain.min() > -1e-6, "the script found a better likelihood"
    note = f"never a worse likelihood; better in {(gain > 1e-3).sum()} of {gain.size} fits"
    work = f"Learner fits, {TRIALS} choices in a study of {people:,} people"
    baseline = "scipy's `minimize`, five starts"
    yield Row(work, baseline, times[0] / people, times[1] / len(sample), 50, note)


def rows(rng):
    yield from study(rng, 40)
    yield from study(rng, 1000)
