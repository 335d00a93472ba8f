"""Forced choice and sensory tests."""

import numpy as np
import pytest
from scipy import stats

import xlbayes as xb
from tests.support import shared_rows
from xlbayes.engine.forced_choice import panel_counts

TASKS = {"twoAFC": "2afc", "threeAFC": "3afc", "duotrio": "duo-trio"}


def reference(name):
    rows = shared_rows(f"reference/sensory_{name}.csv")
    return [(TASKS.get(row["method"], row["method"]), row) for row in rows]


def test_sensr_is_matched():
    for task, row in reference("psychometric"):
        found = xb.sdt_share_right(float(row["dprime"]), task)
        assert found == pytest.approx(float(row["pc_precise"]), abs=1e-9)
    for task, row in reference("similarity"):
        found = xb.sdt_similarity(int(row["correct"]), int(row["total"]), task, float(row["pd0"]))
        assert found == pytest.approx(float(row["p_similarity_exact"]))
    columns = ["pd", "pd_lower_95", "pd_upper_95", "dprime_precise", "dprime_lower_95_precise"]
    columns += ["dprime_upper_95_precise", "p_difference_exact_precise"]
    for task, row in reference("discrim"):
        expected = np.array([row[name] or "nan" for name in columns], float)
        expected[np.isinf(expected)] = np.nan
        found = xb.sdt_discrimination(int(row["correct"]), int(row["total"]), task)
        assert found[3:] == pytest.approx(expected, nan_ok=True), row


def test_figures_of_sensr_1_5_3():
    assert xb.sdt_similarity(26, 75, "triangle", 0.2) == pytest.approx(0.0237700553)
    found = xb.sdt_discrimination(10, 15, "2afc")
    assert found[6:] == pytest.approx([0.6091403883, 0, 1.67418186, 0.1508789062])


def test_the_models_agree_with_simulated_tasters():
    a, b, c, d = np.random.default_rng(1).normal([0, 0, 1.5, 1.5], 1, (400_000, 4)).T
    right = {
        "triangle": abs(a - b) < np.minimum(abs(a - c), abs(b - c)),
        "duo-trio": abs(a - b) < abs(a - c),
        "tetrad": (np.maximum(a, b) < np.minimum(c, d)) | (np.minimum(a, b) > np.maximum(c, d)),
        "3afc": c > np.maximum(a, b),
    }
    for task, each in right.items():
        assert xb.sdt_share_right(1.5, task) == pytest.approx(each.mean(), abs=0.003)
        found = xb.sdt_discrimination(each.sum(), len(each), task)
        assert found.dprime == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize("right", [0, 7, 20])
def test_the_share_has_the_exact_interval_and_test(right):
    found = xb.sdt_discrimination(right, 20, "4afc", 0.9)
    assert found[1:3] == pytest.approx(tuple(stats.binomtest(right, 20).proportion_ci(0.9)))
    assert found.p == pytest.approx(stats.binom.sf(right - 1, 20, 0.25))


def test_a_panel_is_worth_fewer_trials_the_more_its_assessors_differ():
    right, trials = np.array([2.0, 10, 4, 8]), np.full(4, 10.0)
    size = 0.6 * 0.4 / stats.sem(right / 10) ** 2 * (2.022691 / 3.182446) ** 2
    assert panel_counts(right, trials) == pytest.approx((0.6 * size, size), rel=1e-5)
    assert panel_counts(np.array([1.0, 0, 1]), np.ones(3)) == (2, 3)


@pytest.mark.parametrize("correction", ["loglinear", "half", "none"])
def test_perfect_rates_enter_the_interval_of_dprime_with_jeffreys_limits(correction):
    centre = stats.norm.ppf(20.5 / 21)
    limits = stats.norm.ppf(stats.beta(20.5, 0.5).interval(0.95))
    assert np.isnan(xb.sdt_summary(20, 0, 0, 20, correction).dprime_high)
    found = xb.sdt_summary(20, 0, 10, 10, correction)
    wald = 1.959964 * np.sqrt(0.25 / 20) / stats.norm.pdf(0)
    expected = centre + np.hypot(limits - centre, wald) * [-1, 1]
    assert [found.dprime_low, found.dprime_high] == pytest.approx(expected, abs=0.002)
