"""No optional argument is ignored."""

from statistics import NormalDist

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest, t

import xlbayes as xb
from xlbayes.catalog import Option, cells
from xlbayes.engine import CATALOGUE

# Where the function's own example would hide an argument, or be slow.
CALLS = {
    "DECISION": (0.4,),
    "UTILITY_LOSS": (0.78, 0.25),
    "HEURISTIC_STUDY": ("pros-cons", "any", None, None, 0.1),
    "LEARN_SIMULATE": ("recency", 4, 0.8, 3, 20, 200),
    "SDT_COUNTS": ([1, 1, 0], [1, 0, 0], 1),
    "MEAN_ANOVA": ([3, 1, 4, 1, 5, 9, 2, 6], list(range(8)), [1, 1, 1, 1, 2, 2, 2, 2]),
    "ROC_CUTOFF": ([1, 2, 3, 4, 5, 6], [0, 1, 0, 0, 1, 1]),
    "ROC_READERS": (
        [1, 2, 3, 2, 1, 2],
        [2, 1, 3, 1, 2, 1],
        [0, 0, 1, 1, 0, 1],
        [1, 1, 1, 1, 2, 2],
        [1, 2, 3, 4, 1, 3],
    ),
}
OTHER_VALUES = {
    "positive": 0,
    "response": 0,
    "yes": 0,
    "groups": ["a", "a", "b"],
    "factor_b": [1, 2] * 4,
    "factor_c": [1, 2] * 4,
    "tails": 1,
    "alternatives": 3,
    "trials": 7,
    "agents": 7,
    "seed": 7,
    "risky_top": 9,
    "safe_top": 9,
    "miss_cost": 9,
    "prior": 0.9,
    "grid_step": 0.2,
    "clusters": [1, 1, 2, 3, 2, 3],
    "times": [1, 2, 3, 4, 5, 6],
    "lag": 1,
    "counts": [1, 1, 5, 2, 1, 3],
}
OPTIONAL = {
    f"{function.name}-{p.name}": (function, index)
    for function in CATALOGUE.values()
    for index, p in enumerate(function.parameters)
    if p.optional
}


@pytest.mark.parametrize(("function", "index"), OPTIONAL.values(), ids=OPTIONAL)
def test_every_optional_argument_changes_the_result(function, index):
    p, args = function.parameters[index], [*CALLS.get(function.name, function.example), *[None] * 8]
    choices = p.kind.choices if isinstance(p.kind, Option) else ()
    values = [each for each in choices if each != p.default] or [OTHER_VALUES.get(p.name, 0.35)]
    calls = [
        [*args[:index], value, *args[index + 1 : len(function.parameters)]]
        for value in [None, *values]
    ]
    in_python = [str(getattr(xb, function.name.lower())(*call)) for call in calls]
    in_cells = [str(cells.call(function, call)) for call in calls]
    assert len(set(in_python)) == len(set(in_cells)) > 1
    assert in_python[0] not in in_python[1:]


@pytest.mark.parametrize("level", [0.8, 0.99])
class TestLevel:
    def test_dprime(self, level):
        # The log-linear rates on 20 trials each, in Gourevitch and Galanter's variance.
        normal, rates = NormalDist(), (18.5 / 21, 6.5 / 21)
        variance = sum(p * (1 - p) / 20 / normal.pdf(normal.inv_cdf(p)) ** 2 for p in rates)
        found = xb.sdt_summary(18, 2, 6, 14, "none", level)
        expected = interval(1.805952078, variance, level)
        assert [found.dprime_low, found.dprime_high] == pytest.approx(expected)

    def test_wilson(self, level):
        found = xb.diagnostic_summary(45, 5, 15, 35, level=level)
        for row, counts in {0: (45, 50), 1: (35, 50), 4: (45, 60), 5: (35, 40)}.items():
            expected = binomtest(*counts).proportion_ci(level, "wilson")
            assert (found.low[row], found.high[row]) == pytest.approx(tuple(expected))

    def test_likelihood_ratios_and_predictive_values_at_a_prior(self, level):
        found = xb.diagnostic_summary(45, 5, 15, 35, 0.2, level)
        plus = np.exp(interval(np.log(3), 1 / 45 + 1 / 15 - 2 / 50, level))
        minus = np.exp(interval(np.log(1 / 7), 1 / 5 + 1 / 35 - 2 / 50, level))
        expected = np.array([plus, minus, plus / (plus + 4), 4 / (minus[::-1] + 4)])
        assert np.transpose([found.low, found.high])[2:] == pytest.approx(expected)

    def test_areas(self, level):
        # DeLong's method by its definition, from every pair of a positive and a negative case.
        labels = np.arange(60) % 2 == 0
        a, b = np.random.default_rng(1).normal(size=(2, 60)) + labels / 2
        wins_a, wins_b = (1.0 * (each[labels, None] > each[~labels]) for each in (a, b))
        gaps = wins_a - wins_b
        variance = sum(gaps.mean(axis).var(ddof=1) / 30 for axis in (0, 1))
        found = xb.roc_compare(a, b, labels, level=level)[1:3]
        assert found == pytest.approx(interval(gaps.mean(), variance, level))
        parts, area = np.array([wins_a.mean(x).var(ddof=1) / 30 for x in (0, 1)]), wins_a.mean()
        df, error = 29 * parts.sum() ** 2 / (parts @ parts), parts.sum() ** 0.5 / area / (1 - area)
        expected = expit(t.interval(level, df, logit(area), error))
        assert xb.roc_summary(a, labels, level=level)[2:4] == pytest.approx(expected)


def interval(mean, variance, level):
    return [NormalDist(mean, variance**0.5).inv_cdf(0.5 + side * level / 2) for side in (-1, 1)]
