"""A row with a count is the same as that many rows."""

import numpy as np
import pytest
from scipy import stats

import xlbayes as xb
from xlbayes.errors import DomainError, InputError

# Hanley and McNeil's (1982) five ratings of 58 normal and 51 abnormal images.
GRADES, ILL = [1, 2, 3, 4, 5] * 2, [0] * 5 + [1] * 5
IMAGES = np.array([33, 6, 6, 11, 2, 3, 2, 2, 11, 33])

CALLS = {
    "roc_auc": lambda a, b, y, c, **n: xb.roc_auc(a, y, **n),
    "roc_summary": lambda a, b, y, c, **n: xb.roc_summary(a, y, clusters=c, **n),
    "roc_compare": lambda a, b, y, c, **n: xb.roc_compare(a, b, y, clusters=c, **n),
    "roc_points": lambda a, b, y, c, **n: xb.roc_points(a, y, **n),
    "roc_partial": lambda a, b, y, c, **n: xb.roc_partial(a, y, 0.3, **n),
    "roc_cutoff": lambda a, b, y, c, **n: xb.roc_cutoff(a, y, miss_cost=1.5, **n),
    "roc_at_cutoff": lambda a, b, y, c, **n: xb.roc_at_cutoff(a, y, 0.5, clusters=c, **n)[1:],
    "roc_at_specificity": lambda a, b, y, c, **n: xb.roc_at_specificity(a, y, 0.6, clusters=c, **n),
    "brier_summary": lambda a, b, y, c, **n: xb.brier_summary(a, y, **n),
    "brier_calibration": lambda a, b, y, c, **n: xb.brier_calibration(a, y, **n),
    "brier_compare": lambda a, b, y, c, **n: xb.brier_compare(a, b, y, clusters=c, **n),
}


@pytest.mark.parametrize("name", CALLS)
def test_counts_give_what_their_rows_would(name):
    random = np.random.default_rng(1)
    for run in range(40):
        rows = random.integers(20, 40)
        happened = np.arange(rows) % 2.0
        a, b = (random.integers(0, 9, (2, rows)) + 2 * happened) / 10
        columns = np.array([a, b, happened, random.integers(0, 4 + run, rows)])
        columns[random.random(columns.shape) < 0.05] = np.nan
        counts = random.integers(0, 7, rows)
        *given, clusters = columns
        *spread, spread_clusters = columns.repeat(counts, axis=1)
        blanked = np.where((counts == 0) & (np.arange(rows) < 10), np.nan, counts)
        found = CALLS[name](*given, clusters if run % 2 else None, counts=blanked)
        expected = CALLS[name](*spread, spread_clusters if run % 2 else None)
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("times", [1, 1e9, 3e13])
def test_hanley_and_mcneils_area_at_any_size(times):
    found = xb.roc_summary(GRADES, ILL, counts=IMAGES * times)
    assert found.auc == pytest.approx(2642 / (58 * 51), rel=1e-14)
    assert found[-3:] == (51 * times, 58 * times, 0)
    grades, ill = np.repeat([GRADES, ILL], IMAGES, axis=1)
    wins = np.heaviside(grades[ill == 1, None] - grades[ill == 0], 0.5)
    variance = wins.mean(1).var() / (51 * times - 1) + wins.mean(0).var() / (58 * times - 1)
    assert found.auc_se == pytest.approx(variance**0.5, rel=1e-9)


def test_one_case_counts_beside_a_quadrillion():
    found = xb.roc_at_specificity([1, 2, 3, 4], [0, 1, 0, 1], 1, counts=[1e15, 5, 1, 5])
    assert (found.cutoff, found.sensitivity, found.specificity) == (4, 0.5, 1)
    scores = xb.brier_summary([1, 0.5], [1, 0], counts=[1e15, 1])
    assert (scores.n, scores.auc) == (10**15 + 1, 1)
    assert scores.skill == pytest.approx(0.75)


def test_forecasts_are_compared_over_quadrillions_of_cases():
    found = xb.brier_compare([0.9, 0.5], [0.5, 0.5], [1, 0], counts=[1e15, 1e15])
    assert found.difference == pytest.approx(-0.12)
    reach = stats.norm.isf(0.025) * 0.12 / 2e15**0.5
    assert (found.high - found.low) / 2 / reach == pytest.approx(1)


@pytest.mark.parametrize("count", [-1, 0.5, 2e15])
def test_a_count_is_a_whole_number_within_the_limit(count):
    with pytest.raises(DomainError, match="whole number from 0"):
        xb.roc_auc([1, 2], [0, 1], counts=[1, count])


@pytest.mark.parametrize("function", [xb.roc_summary, xb.brier_summary])
def test_more_cases_than_an_integer_holds_are_refused(function):
    with pytest.raises(InputError, match="add up to more than"):
        function([0.5] * 10_000, [0, 1] * 5_000, counts=[1e15] * 10_000)
