"""Yes/no trials, forced choice and sensory tests."""

from functools import partial

import numpy as np
from scipy.special import ndtr

from benchmarks.calibration import Figure, coverage, false_alarms
from xlbayes.analysis.trials.panel import Panel, measured
from xlbayes.catalog import unchecked
from xlbayes.engine import sdt_share_right, sdt_summary
from xlbayes.engine.forced_choice import Discrimination, protocol
from xlbayes.engine.measures import separation


def _covers_dprime(dprime, found):
    """A perfect score has only a lower limit. It counts as withheld, but also in the coverage."""
    missed = (dprime < found.dprime_low) | (dprime > found.dprime_high)
    closed = coverage(dprime, found.dprime, found.dprime_low, found.dprime_high)
    return closed._replace(rate=1 - missed.mean())


def _yes_no(rng, runs, signals, noises, dprime, criterion=0, task="yes-no"):
    half = dprime * separation(task) / 2
    hits = rng.binomial(signals, ndtr(half - criterion), runs)
    alarms = rng.binomial(noises, ndtr(-half - criterion), runs)
    counts = hits, signals - hits, alarms, noises - alarms
    found = unchecked(sdt_summary)(*counts, task=task)
    return _covers_dprime(dprime, found)


def _covers(measure, task, share, found):
    if measure == "share":
        return coverage(share, found.share_right, found.share_low, found.share_high)
    return _covers_dprime(protocol(task).dprime(share), found)


def _one_test(measure, rng, runs, task, trials, dprime):
    share = sdt_share_right(dprime, task)
    return _covers(
        measure, task, share, measured(rng.binomial(trials, share, runs), trials, task, None)
    )


def _exact_p(similar, rng, runs, task, trials, dprime):
    right = rng.binomial(trials, protocol(task).share(similar or 0), runs)
    return false_alarms(measured(right, trials, task, similar).p)


def _panels(rng, runs, task, people, repeats, able, similar=None, alike=2):
    """Assessors' chances of telling the difference have a beta distribution with mean `able`."""
    shape = runs, people
    own = rng.beta(alike * able, alike * (1 - able), shape) if able else np.zeros(shape)
    trials = rng.choice(np.atleast_1d(repeats), shape)
    right, everyone = rng.binomial(trials, protocol(task).share(own)), np.arange(people)
    panels = (Panel(*each, task, similar) for each in zip(right, trials, strict=True))
    found: Discrimination = measured(
        *np.transpose([each.effective(everyone) for each in panels]), task, similar
    )
    return found


def _panel_interval(measure, rng, runs, task, able, **design):
    found = _panels(rng, runs, task, able=able, **design)
    return _covers(measure, task, protocol(task).share(able), found)


def _panel_difference(rng, runs, able, **design):
    return false_alarms(_panels(rng, runs, able=0, **design).p)


def _panel_similarity(rng, runs, able, **design):
    return false_alarms(_panels(rng, runs, able=able, similar=able, **design).p)


YES_NO = {
    f"{signals} + {noises} trials, {task}, d′ {dprime}, c {criterion}": {
        "signals": signals,
        "noises": noises,
        "dprime": dprime,
        "criterion": criterion,
        "task": task,
    }
    for signals, noises, dprime, criterion, task in [
        (20, 20, 4, 1, "yes-no"),
        (90, 10, 3.5, 1, "yes-no"),
        (10, 10, 3, 0, "2afc"),
        (150, 150, 4, 0, "yes-no"),
        (20, 20, 3, 0, "yes-no"),
        (5, 5, 1, 0, "yes-no"),
        (10, 90, 2, 0.5, "yes-no"),
        (20, 20, 0, 0, "yes-no"),
        (25, 25, 1.5, 0.2, "2afc"),
        (200, 200, 1, 0, "yes-no"),
    ]
}
SINGLE = {
    f"{task}, {trials} trials, d′ {dprime}": {"task": task, "trials": trials, "dprime": dprime}
    for task, trials, dprime in [
        ("triangle", 12, 1.5),
        ("3afc", 40, 2.2),
        ("duo-trio", 30, 1),
        ("tetrad", 24, 1),
        ("2afc", 20, 0.3),
        ("8afc", 50, 1.5),
        ("triangle", 300, 1),
    ]
}
PANELS = {
    f"{task}, {people} people × {repeats}, {able:.0%} can tell": {
        "task": task,
        "people": people,
        "repeats": repeats,
        "able": able,
    }
    for task, people, repeats, able in [
        ("triangle", 8, 12, 0.2),
        ("4afc", 12, 40, 0.85),
        ("duo-trio", 15, (2, 4, 20), 0.3),
        ("triangle", 6, 6, 0.5),
        ("tetrad", 30, 2, 0.3),
        ("3afc", 24, 50, 0.5),
    ]
}
_EXACT = ["SDT_DISCRIMINATION"]

FIGURES = [
    Figure("Yes/no and 2AFC d′, under any correction", ["SDT_SUMMARY"], _yes_no, YES_NO, 40_000),
    Figure("Forced choice: share right", _EXACT, partial(_one_test, "share"), SINGLE),
    Figure("Forced choice: d′", _EXACT, partial(_one_test, "dprime"), SINGLE),
    Figure("Forced choice: test of a difference", _EXACT, partial(_exact_p, None), SINGLE),
    Figure("Forced choice: test of similarity", ["SDT_SIMILARITY"], partial(_exact_p, 0.2), SINGLE),
    Figure("A panel's share right", [], partial(_panel_interval, "share"), PANELS, 1500),
    Figure("A panel's d′", [], partial(_panel_interval, "dprime"), PANELS, 1500),
    Figure("A panel's test of a difference", [], _panel_difference, PANELS, 1500),
    Figure("A panel's test of similarity", [], _panel_similarity, PANELS, 1500),
]
