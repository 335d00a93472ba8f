"""Summaries, t tests and ANOVA across participants, on measures as the analyses give them."""

import numpy as np
from scipy.special import ndtr

from benchmarks.calibration import Figure, coverage, false_alarms
from xlbayes.analysis.inference.participants import SHARES
from xlbayes.catalog import unchecked
from xlbayes.engine import mean_paired, mean_share, mean_summary, sdt_summary
from xlbayes.engine.anova import factorial
from xlbayes.engine.means import between_groups

MEASURES = ["dprime", "criterion", "hit_rate", "fa_rate", "aprime", "bppd"]


def observers(rng, shape, trials, dprime, spread=0.5, cells=(1,)):
    """The yes/no measures of people who differ in d′ and bias. `cells` has each one's own noise."""
    size = (*shape, len(cells))
    d = rng.normal(dprime, spread, (*shape, 1)) + rng.normal(0, 0.2, size) * cells
    c = rng.normal(0.1, 0.6 * spread, (*shape, 1))
    hits, alarms = (rng.binomial(trials, ndtr(side * d / 2 - c)) * 1.0 for side in (1, -1))
    found = unchecked(sdt_summary)(hits, trials - hits, alarms, trials - alarms)
    return {name: getattr(found, name) for name in MEASURES}


def worst(outcomes):
    """Of the measures."""
    return max(outcomes, key=lambda o: (not o.holds, o.rate if o.is_test else -o.rate))


def mean(rng, runs, people, **study):
    truth = observers(rng, (200_000,), **study)
    found = observers(rng, (runs, people), **study)
    means = {
        name: unchecked(mean_share if name in SHARES else mean_summary)(found[name][..., 0])
        for name in MEASURES
    }
    return worst(coverage(truth[n].mean(), m.mean, m.low, m.high) for n, m in means.items())


def paired(rng, runs, people, **study):
    found = observers(rng, (runs, people), cells=(1, 1), **study)
    return [unchecked(mean_paired)(each[..., 0], each[..., 1]) for each in found.values()]


def welch(rng, runs, people, **study):
    a, b = (observers(rng, (runs, size), **study) for size in people)
    return [
        between_groups(a[name][..., 0], b[name][..., 0], skewed=name in SHARES) for name in MEASURES
    ]


def interval(compare):
    return lambda *args, **design: worst(
        coverage(0, each.difference, each.low, each.high) for each in compare(*args, **design)
    )


def test(compare):
    return lambda *args, **design: worst(false_alarms(each.p) for each in compare(*args, **design))


def anova(rng, runs, people, cells, spreads=None, measure="dprime", **study):
    groups = [
        observers(rng, (runs, size), cells=cells, spread=spread, **study)[measure]
        for size, spread in zip(people, spreads or [0.5] * len(people), strict=True)
    ]
    person = np.arange(sum(people)).repeat(len(cells))
    factors = [
        ("group", np.arange(len(people)).repeat(people)[person]),
        ("cell", np.tile(np.arange(len(cells)), sum(people))),
    ]
    varying = [each for each in factors if each[1].any()]
    studies = np.concatenate(groups, axis=1).reshape(runs, -1)
    p = [[e.p for e in factorial(values, person, varying).effects] for values in studies]
    return worst(map(false_alarms, np.transpose(p)))


USUAL, CEILING = {"trials": 40, "dprime": 1.5}, {"trials": 40, "dprime": 3.2}
SHORT = {"trials": 10, "dprime": 1.5}
ONE_GROUP = {
    "8 people near the ceiling": {"people": 8, **CEILING},
    "5 people": {"people": 5, **USUAL},
    "12 people of 20 trials": {"people": 12, **SHORT},
    "20 people near the ceiling": {"people": 20, **CEILING},
    "40 people": {"people": 40, **USUAL},
}
TWO_GROUPS = {
    "8 and 24 people near the ceiling": {"people": (8, 24), **CEILING},
    "5 and 5 people": {"people": (5, 5), **USUAL},
    "6 and 30 people of 20 trials": {"people": (6, 30), **SHORT},
    "20 and 20 people": {"people": (20, 20), **USUAL},
}
FACTORIAL = {
    "8 varied patients, 24 controls": {
        "people": (8, 24),
        "spreads": (1, 0.4),
        "cells": (1, 1, 1),
        **USUAL,
    },
    "10 varied patients, 14 controls": {
        "people": (10, 14),
        "spreads": (0.75, 0.5),
        "cells": (1, 1),
        **USUAL,
    },
    "three groups of 6, 12 and 24": {
        "people": (6, 12, 24),
        "spreads": (0.9, 0.6, 0.4),
        "cells": (1,),
        **USUAL,
    },
    "three equal groups": {"people": (8, 8, 8), "cells": (1,), **USUAL},
    "6 people, without sphericity": {"people": (6,), "cells": (0, 1, 1, 5), **USUAL},
    "hit rates near the ceiling": {
        "people": (12, 12),
        "cells": (1, 1, 1),
        "measure": "hit_rate",
        **CEILING,
    },
}
FIGURES = [
    Figure("A mean across participants", ["MEAN_SUMMARY", "MEAN_SHARE"], mean, ONE_GROUP, 20_000),
    Figure("A paired difference", ["MEAN_PAIRED"], interval(paired), ONE_GROUP, 20_000),
    Figure("The paired t test", ["MEAN_PAIRED"], test(paired), ONE_GROUP, 20_000),
    Figure("A difference between groups", ["MEAN_WELCH"], interval(welch), TWO_GROUPS, 20_000),
    Figure("Welch's t test", ["MEAN_WELCH"], test(welch), TWO_GROUPS, 20_000),
    Figure("ANOVA", ["MEAN_ANOVA"], anova, FACTORIAL, 2000),
]
