import numpy as np
import pytest
from scipy import stats

from xlbayes.formula.pseudorandom import SEEDS, uniform

SEED, TRIAL = np.meshgrid(np.arange(400.0), np.arange(1.0, 101))


def test_draws_are_uniform():
    assert stats.kstest(uniform(SEED, TRIAL).ravel(), "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    "other", [(1, 0, 0), (0, 1, 0), (0, 2, 0), (0, 0, 1), (0, 0, 2), (1, 1, 1)]
)
def test_neighbouring_draws_are_independent(other):
    pairs = uniform(SEED, TRIAL), uniform(SEED + other[0], TRIAL + other[1], other[2])
    counts = np.histogram2d(*(each.ravel() for each in pairs), bins=8)[0]
    assert stats.chi2_contingency(counts).pvalue > 0.001


def test_floats_give_what_whole_numbers_do():
    assert uniform(float(SEEDS), 400.0, 9) == uniform(SEEDS, 400, 9)
