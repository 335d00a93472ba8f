"""Brier scores, their decomposition and the paired test."""

from fractions import Fraction
from math import isnan, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import xlbayes as xb
from tests.support import shared_rows
from xlbayes.engine.forecasts import TrackRecords

CHANCES = st.sampled_from([0, -0.0, 0.1, 0.3, 0.5, 0.8, 1]) | st.floats(0, 1)
RECORDS = st.lists(st.tuples(CHANCES, st.integers(0, 1)), min_size=1, max_size=25)


def recalibrated(cases):
    """Isotonic regression by its max-min formula, in exact fractions."""
    values = sorted({p for p, _ in cases})

    def rate(low, high):
        inside = [y for p, y in cases if low <= p <= high]
        return Fraction(sum(inside), len(inside))

    return {
        v: max(min(rate(low, high) for high in values[at:]) for low in values[: at + 1])
        for at, v in enumerate(values)
    }


def test_a_record_worked_by_hand():
    found = xb.brier_summary([0.1, 0.1, 0.3, 0.6, 0.8, 0.9], [0, 0, 1, 0, 1, 1])
    brier, best = 0.92 / 6, 0.5 / 6
    log_score = -log(0.9**3 * 0.3 * 0.4 * 0.8) / 6
    parts = brier - best, 0.25 - best, 0.25
    assert found == pytest.approx(
        (6, 3, brier, *parts, 1 - 4 * brier, log_score, 8 / 9, 2 / 3, 1 / 3)
    )


def test_the_recession_forecasts_match_model_diagnostics():
    rows = shared_rows("data/recession_probability.csv")
    for expected in shared_rows("reference/forecasts_recession.csv"):
        name = expected.pop("forecast")
        found = xb.brier_summary([float(r[name]) for r in rows], [r["recession"] for r in rows])
        for field, value in expected.items():
            assert getattr(found, field) == pytest.approx(float(value), rel=1e-9)


def test_tied_forecasts_match_model_diagnostics_1_5_0():
    cases = np.arange(200)
    found = xb.brier_summary(cases * 7 % 11 / 10, cases * cases % 13 < cases * 7 % 11)
    assert found[2:6] == pytest.approx(
        (0.21795, 0.0257303030303, 0.0487553030303, 0.240975), rel=1e-9
    )


@given(RECORDS)
def test_the_parts_and_the_curve_follow_their_definitions(cases):
    forecasts, outcomes = map(list, zip(*cases, strict=True))
    fitted, found = recalibrated(cases), xb.brier_summary(forecasts, outcomes)
    brier = np.mean([(p - y) ** 2 for p, y in cases])
    best = float(np.mean([(fitted[p] - y) ** 2 for p, y in cases]))
    spread = np.var(outcomes)
    assert found[2:6] == pytest.approx((brier, brier - best, spread - best, spread), abs=1e-12)
    if spread:
        assert found.auc == pytest.approx(xb.roc_auc(forecasts, outcomes))
    steps = xb.brier_calibration(forecasts, outcomes)
    assert list(steps.event_rate) == sorted({float(rate) for rate in fitted.values()})
    for lowest, highest, n, events, mean, _ in zip(*steps, strict=True):
        inside = [(p, y) for p, y in cases if lowest <= p <= highest]
        assert (n, events) == (len(inside), sum(y for _, y in inside))
        assert mean == pytest.approx(np.mean([p for p, _ in inside]))


@given(st.lists(RECORDS, min_size=2, max_size=4))
def test_groups_at_once_are_as_each_alone(records):
    rows = [(p, y, 2 * at) for at, cases in enumerate(records) for p, y in cases][::-1]
    p, y, group = np.array(rows, float).T
    found = TrackRecords(p.copy(), y == 1, group.astype(int), 2 * len(records)).summary(0.5)
    assert not found.n[1::2].any()
    for at, cases in enumerate(records):
        alone = xb.brier_summary(*map(list, zip(*cases, strict=True)))
        assert [each[2 * at] for each in found] == pytest.approx(alone, abs=1e-12, nan_ok=True)


def test_a_sure_forecast_costs_nothing_if_right_and_has_no_log_score_if_wrong():
    assert xb.brier_summary([0, 1, 0.5], [0, 1, 1]).log_score == pytest.approx(log(2) / 3)
    for outcomes in ([1, 1], [0, 0]):
        found = xb.brier_summary([0, 1], outcomes)
        assert found.brier == 0.5
        assert all(map(isnan, [found.log_score, found.skill, found.auc]))


def test_blanks_are_left_out_and_the_threshold_itself_calls_the_event():
    found = xb.brier_summary(
        [0.3, 0.2, None, 0.9, 0.1], ["Rain", "rain", "dry", None, "dry"], "rain", 0.3
    )
    assert (found.n, found.p_if_true, found.p_if_false) == (3, 0.5, 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([70, 20], [1, 0]), "from 0 to 1"),
        (([None, 0.5], [1, None]), "No case"),
        (([0.1, 0.2], ["rain", "rain"], "rian"), "not among"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(xb.InputError, match=words):
        xb.brier_summary(*arguments)


def test_a_known_miscalibration_is_recovered():
    rng = np.random.default_rng(1)
    chance = rng.random(200_000)
    found = xb.brier_summary(chance**2, rng.random(len(chance)) < chance)
    assert found[3:6] == pytest.approx((1 / 30, 1 / 12, 1 / 4), abs=0.002)


@pytest.mark.parametrize("size", [1, 4])
def test_the_comparison_is_scipys_t_test_on_the_means_of_equal_clusters(size):
    a, b, y = np.random.default_rng(2).random((3, 120))
    y = y.round()
    losses = [((each - y) ** 2).reshape(-1, size).mean(axis=1) for each in (a, b)]
    test = stats.ttest_rel(*losses)
    clusters = None if size == 1 else [f"c{at // size}" for at in range(120)]
    means = [each.mean() for each in losses]
    expected = *test.confidence_interval(0.9), test.statistic, test.df, test.pvalue
    found = xb.brier_compare(a, b, y, level=0.9, clusters=clusters)
    assert found == pytest.approx((120, *means, means[0] - means[1], *expected))


def test_unequal_clusters_are_left_out_one_at_a_time():
    a, b, y = np.random.default_rng(3).random((3, 150))
    clusters = np.repeat([5, 1, 9, 2], [10, 20, 40, 80])
    gaps = (a - y.round()) ** 2 - (b - y.round()) ** 2
    moves = [gaps[clusters != each].mean() - gaps.mean() for each in set(clusters)]
    found = xb.brier_compare(a, b, y.round(), clusters=clusters)
    assert (found.t, found.df) == pytest.approx(
        (gaps.mean() / (0.75 * np.dot(moves, moves)) ** 0.5, 3)
    )


def test_a_difference_that_never_varies_has_no_test():
    found = xb.brier_compare([0.3] * 7, [0.1] * 7, [0] * 7)
    assert found.difference == pytest.approx(0.08)
    assert all(map(isnan, [found.low, found.high, found.p]))


def test_intervals_cover_only_if_they_allow_for_shared_cases():
    rng, covered = np.random.default_rng(4), []
    for _ in range(600):
        case = np.repeat(np.arange(40), rng.integers(2, 20, 40))
        chance = rng.uniform(0.2, 0.8, 40)
        y = (rng.random(40) < chance)[case]
        a, b = chance[case] + rng.uniform(-0.1, 0.1, len(case)), np.full(len(case), 0.5)
        truth = (0.2**2 - 0.6**2) / 12
        _, first = np.unique(case, return_index=True)
        tests = (
            xb.brier_compare(a[first], b[first], y[first]),
            xb.brier_compare(a, b, y, clusters=case),
            xb.brier_compare(a, b, y),
        )
        covered.append([each.low < truth < each.high for each in tests])
    independent, clustered, ignored = np.mean(covered, axis=0)
    assert (independent, clustered) == pytest.approx((0.95, 0.95), abs=0.025)
    assert ignored < 0.7
