"""The Brier score's interval, comparisons of forecasters, and the reliability diagram's band."""

from functools import cache

import numpy as np
from scipy.signal import lfilter
from scipy.special import ndtr, ndtri

from benchmarks.calibration import Figure, coverage, false_alarms
from xlbayes.analysis.forecasts.across import SharedEvents, scored
from xlbayes.engine.brier_intervals import compare_forecasts, score_forecasts
from xlbayes.engine.consistency import consistency_band
from xlbayes.engine.dependence import Cases
from xlbayes.engine.forecasts import TrackRecords


def _world(rng, runs, n, rate=0.3, known=0.5, each=1, own=0.0, memory=None):
    """The true chances and the outcomes of `n` units in each run, with `each` rows to a unit.

    An event happens when a normal variable is low, and the forecaster knows a share of its
    variance. A share is each row's `own`, and the rest is its unit's, which follows an
    autoregression if there is a `memory`.
    """

    def normal():
        r, shocks = memory or 0, rng.normal(size=(runs, n))
        shocks[:, 1:] *= np.sqrt(1 - r**2)
        shared = lfilter([1], [1, -r], shocks).repeat(each, axis=1).ravel()
        return np.sqrt(1 - own) * shared + np.sqrt(own) * rng.normal(size=shared.size)

    margin = (ndtri(rate) - np.sqrt(known) * normal()) / np.sqrt(1 - known)
    units = np.tile(np.arange(n).repeat(each), runs) if each > 1 or memory is not None else None
    cases = Cases(np.arange(runs).repeat(n * each), runs, None, units, memory is not None)
    return ndtr(margin), normal() < margin, cases


def _stated(chances, boldness):
    return ndtr(boldness * ndtri(chances))


@cache
def _true_score(rate=0.3, known=0.5, boldness=1):
    z = ndtri((np.arange(100_000) + 0.5) / 100_000)
    p = ndtr((ndtri(rate) - np.sqrt(known) * z) / np.sqrt(1 - known))
    return np.mean(p * (1 - p) + (_stated(p, boldness) - p) ** 2)


def _truth(world, boldness):
    return _true_score(world.get("rate", 0.3), world.get("known", 0.5), boldness)


def score(rng, runs, boldness=1, **world):
    chances, happened, cases = _world(rng, runs, **world)
    found = score_forecasts(_stated(chances, boldness), happened, cases)
    return coverage(_truth(world, boldness), found.brier, found.low, found.high)


def comparison(rng, runs, **world):
    """One forecaster is as far above the true chance as the other is below it."""
    chances, happened, cases = _world(rng, runs, **world)
    gap = 0.8 * np.minimum(chances, 1 - chances)
    return false_alarms(compare_forecasts(chances + gap, chances - gap, happened, cases).p)


def difference(rng, runs, **world):
    """One forecaster is calibrated, and the other is too timid."""
    chances, happened, cases = _world(rng, runs, **world)
    found = compare_forecasts(chances, _stated(chances, 0.5), happened, cases)
    return coverage(_truth(world, 1) - _truth(world, 0.5), found.difference, found.low, found.high)


def band(rng, runs, step=None, **world):
    """Whether a calibrated forecaster's curve is in the band, at the forecast of a random case."""
    chances, happened, cases = _world(rng, runs, **world)
    if step:
        chances = (chances / step).round() * step
        happened = rng.random(len(chances)) < chances
    records = TrackRecords(chances, happened, cases.groups, runs)
    (owners, steps), effective = records.calibration, cases.effective(chances - happened)
    found = []
    for run, forecasts in enumerate(chances.reshape(runs, -1)):
        at, own = rng.choice(forecasts, 1), owners == run
        curve = steps.event_rate[own][steps.highest[own].searchsorted(at)]
        _, low, high = consistency_band(*records.made(run), effective[run]).at(at)
        found.append(np.ravel([curve - at, low - curve - 1e-9, high - curve + 1e-9]))
    return coverage(0, *np.transpose(found))


def _panel(rng, people, conditions, measure="brier", between=False, answered=1.0, **world):
    """People of differing boldness forecast the same events, in conditions that are alike."""
    rows = people * conditions
    seen, happened, _ = _world(rng, 1, **world)
    person = np.arange(rows) if between else np.arange(rows) % people
    boldness = rng.choice(_BOLDNESS, rows)[person]
    # In each condition, everyone misjudges an event in the same way.
    slips = rng.choice([-0.4, 0.4], (conditions, len(seen))).repeat(people, axis=0)
    stated = _stated(seen, boldness[:, None])
    stated += (slips + rng.choice([-0.4, 0.4], slips.shape)) * np.minimum(stated, 1 - stated)
    group, unit = np.nonzero(rng.random(stated.shape) < rng.uniform(answered, 1, (rows, 1)))
    cases = Cases(group, rows, None, unit, "memory" in world)
    method = SharedEvents(
        scored(stated[group, unit], happened[unit], cases, 0.5)[measure], person, ""
    )
    return method, np.arange(rows).reshape(conditions, people)


_BOLDNESS = [0.3, 0.7, 1, 1.5]


def panel_mean(rng, runs, **design):
    world = {name: design[name] for name in ("rate", "known") if name in design}
    chances = _world(rng, 1, 200_000, **world)[0]
    stated = _stated(chances, np.array(_BOLDNESS)[:, None])
    stated = stated + np.array([-0.8, 0, 0, 0.8])[:, None, None] * np.minimum(stated, 1 - stated)
    truth = {
        "brier": np.mean(chances * (1 - chances) + (stated - chances) ** 2),
        "p_if_true": np.mean(chances * (stated >= 0.5)) / chances.mean(),
        "p_if_false": np.mean((1 - chances) * (stated >= 0.5)) / (1 - chances.mean()),
    }[design.get("measure", "brier")]
    panels = (_panel(rng, conditions=1, **design) for _ in range(runs))
    _, means, _, lows, highs = zip(*(method.mean(rows[0]) for method, rows in panels), strict=True)
    return coverage(truth, means, lows, highs)


def panel_difference(rng, runs, **design):
    panels = (_panel(rng, conditions=2, **design) for _ in range(runs))
    return false_alarms([method.difference(*rows)[0].p for method, rows in panels])


def panel_anova(rng, runs, **design):
    panels = (_panel(rng, conditions=3, **design) for _ in range(runs))
    tables = (m.anova(["a"], {(str(at),): r for at, r in enumerate(rows)}) for m, rows in panels)
    return false_alarms([table[0].p for table in tables])


CASES = {
    "50 cases, 5% events": {"n": 50, "rate": 0.05},
    "200 cases, 2% events, little skill": {"n": 200, "rate": 0.02, "known": 0.1},
    "200 cases, 7% events": {"n": 200, "rate": 0.07},
    "15 cases": {"n": 15},
    "40 cases, nearly perfect": {"n": 40, "known": 0.95},
    "30 cases near even odds": {"n": 30, "rate": 0.5, "known": 0.05},
    "300 cases": {"n": 300},
}
CLUSTERS = {
    "40 events forecast 5 times, 10% happen": {"n": 40, "each": 5, "rate": 0.1},
    "8 clusters of 20": {"n": 8, "each": 20, "own": 0.7},
    "15 clusters of 6": {"n": 15, "each": 6, "own": 0.2},
    "30 clusters of 7, 5% events": {"n": 30, "each": 7, "own": 0.5, "rate": 0.05},
    "20 needless clusters of 10": {"n": 20, "each": 10, "own": 1.0},
}
SERIES = {
    "180 periods, persistent, 14% events": {"n": 180, "rate": 0.14, "memory": 0.8},
    "40 periods, persistent": {"n": 40, "memory": 0.7},
    "100 periods of 4 rows": {"n": 100, "each": 4, "own": 0.3, "memory": 0.5},
    "500 periods, persistent": {"n": 500, "memory": 0.8},
    "60 independent periods": {"n": 60, "memory": 0.0},
}
PANELS = {
    "20 people, 40 events, 10% happen": {"people": 20, "n": 40, "rate": 0.1},
    "4 people, 100 events": {"people": 4, "n": 100},
    "30 people, 15 events": {"people": 30, "n": 15},
    "groups of 10 with gaps": {"people": 10, "n": 50, "between": True, "answered": 0.1},
    "12 people, 100 periods": {"people": 12, "n": 100, "rate": 0.15, "memory": 0.7},
}
PANELS |= {
    "p_if_true, 15 people, 60 events": {
        "people": 15,
        "n": 60,
        "rate": 0.15,
        "measure": "p_if_true",
    },
    "p_if_false, 8 people, 30 events": {
        "people": 8,
        "n": 30,
        "rate": 0.15,
        "measure": "p_if_false",
    },
}
BANDS = {
    "30 cases": {"n": 30},
    "100 cases, 5% events": {"n": 100, "rate": 0.05},
    "2,000 cases in tenths": {"n": 2000, "step": 0.1},
    "40 events forecast 5 times": {"n": 40, "each": 5},
    "120 periods, persistent": {"n": 120, "memory": 0.7},
}
_BOLD = {"60 cases, overconfident": {"n": 60, "boldness": 3}}

FIGURES = [
    Figure("Brier score", ["BRIER_INTERVAL"], score, CASES | _BOLD),
    Figure("Brier score, clusters", ["BRIER_INTERVAL"], score, CLUSTERS),
    Figure("Brier score, series", ["BRIER_INTERVAL"], score, SERIES),
    Figure("Two Brier scores, test", ["BRIER_COMPARE"], comparison, CASES),
    Figure("Two Brier scores, test, clusters", ["BRIER_COMPARE"], comparison, CLUSTERS),
    Figure("Two Brier scores, test, series", ["BRIER_COMPARE"], comparison, SERIES),
    Figure("Two Brier scores, interval", ["BRIER_COMPARE"], difference, CASES),
    Figure("Two Brier scores, interval, clusters", ["BRIER_COMPARE"], difference, CLUSTERS),
    Figure("Two Brier scores, interval, series", ["BRIER_COMPARE"], difference, SERIES),
    Figure("Forecasters of the same events, mean", [], panel_mean, PANELS, 1000),
    Figure("Forecasters of the same events, difference", [], panel_difference, PANELS, 1000),
    Figure("Forecasters of the same events, ANOVA", [], panel_anova, PANELS, 1000),
    Figure("Reliability diagram's band", [], band, BANDS, 1000),
]
