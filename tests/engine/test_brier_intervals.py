"""Intervals, bands and tests for forecasts, against peers and against their definitions."""

import numpy as np
import pytest
from scipy import stats

import xlbayes as xb
from tests.support import shared_rows
from xlbayes.engine.consistency import consistency_band
from xlbayes.engine.dependence import Cases
from xlbayes.engine.panels import Panel, two_way

AT = np.arange(60)
P, Y = (AT * 7 % 10 + 0.5) / 10, (AT // 4 % 3 == 0) * 1


def columns(path, *names):
    rows = shared_rows(path)
    return [np.array([row[name] for row in rows]) for name in names]


def test_the_errors_are_those_of_sandwich_3_0_2():
    assert xb.brier_interval(P, Y, lag=3).se == pytest.approx(0.0269634526)
    assert xb.brier_interval(P, Y, clusters=AT // 5).se == pytest.approx(0.0257611406)


def test_the_recession_series_matches_sandwich():
    *both, y = columns("data/recession_probability.csv", "spf", "probit", "recession")
    both, y, times = [each.astype(float) for each in both], (y == "TRUE") * 1, np.arange(183)
    for p, row in zip(both, shared_rows("reference/brier_series.csv"), strict=True):
        assert xb.brier_interval(p, y).se == pytest.approx(float(row["se_ordinary"]))
        found = xb.brier_interval(p, y, times=times, lag=4)
        assert found.se == pytest.approx(float(row["se_newey_west"]))
    for lag, row in zip([4, 5, None], shared_rows("reference/brier_differences.csv"), strict=True):
        found = xb.brier_compare(*both, y, times=times, lag=lag)
        assert found.t == pytest.approx(float(row["t_newey_west"]))


def test_the_survey_matches_sandwich():
    names = "quarter", "horizon", "forecaster", "probability", "decline"
    data = np.array(columns("data/spf_gdp.csv", *names))
    for row in shared_rows("reference/brier_spf_cluster.csv"):
        quarter, _, who, p, y = data[:, (data[1] == row["horizon"]) | (row["horizon"] == "all")]
        p, y = p.astype(float), y.astype(int)
        found = xb.brier_interval(p, y, clusters=quarter.tolist())
        assert (found.brier, found.df) == pytest.approx((float(row["brier"]), 97))
        assert found.se == pytest.approx(float(row["se_cluster_quarter"]), rel=0.01)
        numbers = (np.unique(each, return_inverse=True)[1] for each in (who, quarter))
        panel = Panel(*numbers, (p - y) ** 2, np.full(len(p), 1 / len(p)))
        errors = float(row["se_cluster_two_way"]), float(row["se_cluster_quarter"])
        assert two_way([panel], np.ones((1, 1))).variance ** 0.5 == pytest.approx(max(errors))


def test_a_record_without_an_event_leaves_room_for_one():
    found = xb.brier_interval([0.02] * 50, [0] * 50)
    assert found.low == pytest.approx(0.02**2)
    assert 0.04 < found.high < stats.binomtest(0, 50).proportion_ci().high


def test_a_long_record_has_the_usual_interval():
    found = xb.brier_interval(P, Y, level=0.9, counts=[10_000] * 60)
    reach = found.high - found.brier, found.brier - found.low
    assert reach == pytest.approx([1.645 * found.se] * 2, rel=0.005)


@pytest.mark.parametrize("name", ["clusters", "times"])
def test_counts_stand_for_rows(name):
    n = AT % 3 + 1
    rows = xb.brier_interval(P.repeat(n), Y.repeat(n), **{name: (AT // 2).repeat(n)})
    assert xb.brier_interval(P, Y, counts=n, **{name: AT // 2}) == pytest.approx(rows)


def test_each_series_keeps_to_itself():
    values = np.random.default_rng(1).normal(size=200).cumsum()
    groups, times = np.repeat([0, 2], [130, 70]), np.arange(200)
    together = Cases(groups, 3, None, times, True).estimate(values)
    for group in (0, 2):
        own = groups == group
        alone = Cases(0 * groups[own], 1, None, times[own], True).estimate(values[own])
        assert np.array(together)[:, group] == pytest.approx(np.ravel(alone))


def test_no_event_in_a_few_cases_does_not_decide_between_forecasters():
    low = np.linspace(0.005, 0.015, 30)
    assert stats.ttest_rel(low**2, (0.1 - low) ** 2).pvalue < 1e-9
    found = xb.brier_compare(low, 0.1 - low, [0] * 30)
    error = (4 * np.sum((0.1 - 2 * low) ** 2) * 0.05 * 0.95) ** 0.5 / 30
    assert found.t == pytest.approx(found.difference / error)


def test_clusters_and_times_together_are_refused():
    with pytest.raises(xb.InputError, match="not both"):
        xb.brier_interval(P, Y, clusters=AT, times=AT)


@pytest.mark.parametrize("effective", [4000, 1000])
def test_the_band_of_forecasts_far_apart_is_binomial(effective):
    p, n = np.array([0.2, 0.7]), effective // 2
    band = consistency_band(p, np.array([2000, 2000]), effective)
    expected = np.array(stats.binom.interval(0.95, n, p)) / n - p
    assert np.array(band[1:]) - p == pytest.approx(expected, rel=0.15)


def test_the_band_of_a_long_record_has_the_width_of_chernoffs_distribution():
    n = 100_000
    band = consistency_band((np.arange(n) + 0.5) / n, np.ones(n, int), n)
    p, low, high = band.at(np.linspace(0.2, 0.8, 50))
    assert np.mean((high - low) / 2 / (4 * p * (1 - p) / n) ** (1 / 3)) == pytest.approx(
        0.998, rel=0.05
    )
