import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import xlbayes as xb
from tests.support import shared_rows
from xlbayes import udfs


def case(negatives, positives):
    return [*negatives, *positives], [0] * len(negatives) + [1] * len(positives)


def data_set(name):
    if name == "hanley":
        rows = shared_rows("data/hanley_mcneil_1982.csv")
        return case(
            *(
                [int(r["rating"]) for r in rows for _ in range(int(r[c]))]
                for c in ("normal", "abnormal")
            )
        )
    rows = shared_rows("data/asah.csv")
    return [float(row[name.removeprefix("asah_")]) for row in rows], [
        row["outcome"] == "Poor" for row in rows
    ]


def test_areas_against_proc():
    for row in shared_rows("reference/roc_auc.csv"):
        data = data_set(row.pop("set"))
        s = xb.roc_summary(*data)
        found = [s.positives, s.negatives, s.auc, s.auc_se**2]
        found += [s.auc + side * 1.959963984540054 * s.auc_se for side in (-1, 1)]
        found += np.transpose(xb.roc_partial(*data, [0.1, 0.2])).ravel().tolist()
        assert found == pytest.approx([float(value) for value in row.values()][:10], abs=1e-9)


def test_points_and_cutoffs_against_proc_and_cutpointr():
    points = shared_rows("reference/roc_points.csv")
    for name in {row["set"] for row in points}:
        expected = [
            [float(r["sensitivity"]), float(r["specificity"])] for r in points if r["set"] == name
        ]
        assert np.transpose(xb.roc_points(*data_set(name))[1:]) == pytest.approx(
            np.array(expected[:-1])
        )
    for row in shared_rows("reference/roc_cutoffs.csv"):
        data, rates = data_set(row["set"]), [float(row["sensitivity"]), float(row["specificity"])]
        if row["rule"] == "youden_midpoints_FALSE":
            assert np.ravel(xb.roc_cutoff(*data)) == pytest.approx(
                [float(row["threshold"]), *rates]
            )
        elif row["rule"] == "youden_cost5_prev0.1":
            assert np.ravel(xb.roc_cutoff(*data, prior=0.1, miss_cost=5)[1:]) == pytest.approx(
                rates
            )


def test_the_paired_test_against_proc():
    for row in shared_rows("reference/roc_paired_delong.csv"):
        found = xb.roc_compare(data_set(row["a"])[0], *data_set(row["b"]))
        expected = [float(row[key]) for key in ("diff_ci95_lo", "diff_ci95_hi", "z", "p_two_sided")]
        assert found[1:] == pytest.approx(expected, abs=1e-9)


@given(*[st.lists(st.integers(0, 6), min_size=2, max_size=15)] * 2, st.randoms())
def test_the_area_counts_pairs_in_any_order(negatives, positives, rng):
    beats = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    variance = beats.mean(1).var(ddof=1) / len(positives) + beats.mean(0).var(ddof=1) / len(
        negatives
    )
    rows = list(zip(*case(negatives, positives), strict=True))
    rng.shuffle(rows)
    data = list(zip(*rows, strict=True))
    summary = xb.roc_summary(*data)
    assert xb.roc_auc(*data) == summary.auc == pytest.approx(beats.mean())
    assert xb.roc_partial(*data, 1) == pytest.approx([beats.mean()] * 2)
    assert np.nan_to_num(summary.auc_se) == pytest.approx(math.sqrt(variance), abs=1e-12)


@pytest.mark.parametrize(("m", "n"), [(2, 2), (12, 40), (500, 3)])
def test_separated_classes_have_newcombes_interval(m, n):
    def excess(x):
        shape = 1 + ((m + n) / 2 - 1) * ((1 - x) / (2 - x) + x / (1 + x))
        return (1 - x) - 1.959963984540054 * math.sqrt(x * (1 - x) * shape / m / n)

    bound = optimize.brentq(excess, 0.01, 1 - 1e-9)
    assert xb.roc_summary(*case([0] * n, [1] * m))[2:4] == pytest.approx((bound, 1))
    assert xb.roc_summary(*case([1] * n, [0] * m))[2:4] == pytest.approx((0, 1 - bound))


def test_a_small_paired_sample_has_welchs_t_and_a_longer_outer_bound():
    labels = np.arange(30) < 10
    a, b = np.random.default_rng(4).normal(size=(2, 30)) + np.outer([2, 0.5], labels)
    gaps = 1.0 * (a[labels, None] > a[~labels]) - (b[labels, None] > b[~labels])
    ill, well = gaps.mean(1).var(ddof=1) / 10, gaps.mean(0).var(ddof=1) / 20
    t = stats.t((ill + well) ** 2 / (ill**2 / 9 + well**2 / 19))
    reach = t.ppf(0.975) * np.sqrt([ill + well, ill + well + 0.03**2 + 0.015**2])
    low, high = gaps.mean() + reach * [-1, 1]
    z = gaps.mean() / math.sqrt(ill + well)
    assert xb.roc_compare(a, b, labels)[1:] == pytest.approx((low, high, z, 2 * t.sf(z)))
    assert xb.roc_compare(b, a, labels)[1:3] == pytest.approx((-high, -low))


def test_the_unpaired_interval_reaches_0_at_its_p_value():
    groups = 0.95, 0.03, 12, 0.8, 0.05, 40
    found = xb.roc_unpaired(*groups)
    assert xb.roc_unpaired(*groups, level=1 - found.p).low == pytest.approx(0, abs=1e-9)
    t = stats.t.ppf(0.975, found.df)
    low_a = 1 / (1 + math.exp(t * 0.03 / 0.0475) / 19)
    high_b = 1 / (1 + math.exp(-t * 0.05 / 0.16) / 4)
    assert found.low == pytest.approx(0.15 - math.hypot(0.95 - low_a, high_b - 0.8))
    assert xb.roc_unpaired(0.8, 0.1, 9, 0.8, 0.1, 9)[3:5] == (0, 1)


def test_one_miss_has_a_poisson_bound_and_none_still_bounds_the_ratio():
    assert xb.diagnostic_summary(24, 1, 5, 35).high[0] == pytest.approx(1 + math.log(0.95) / 25)
    found = xb.diagnostic_summary(25, 0, 5, 35)
    miss, passed = (stats.binomtest(*x).proportion_ci(method="wilson") for x in [(0, 25), (35, 40)])
    # At the bound, the margins of miss − ratio × passed, squared and added, just reach 0.
    ratio = found.high[3]
    assert ratio * 0.875 == pytest.approx(math.hypot(miss.high, ratio * (0.875 - passed.low)))
    assert found.low[3] == 0
    hit, alarm = (stats.binomtest(*x).proportion_ci(method="wilson") for x in [(25, 25), (5, 40)])
    plus = found.low[2]
    assert 1 - plus / 8 == pytest.approx(math.hypot(1 - hit.low, plus * (alarm.high - 1 / 8)))
    mirrored = xb.diagnostic_summary(35, 5, 0, 25, 0.1)
    assert (mirrored.low[2], mirrored.high[4]) == pytest.approx((1 / ratio, 1))


def test_ties_blanks_and_cutoffs():
    assert xb.roc_auc(*case([1, 2, 2], [2, 2, 3])) == pytest.approx(7 / 9)
    assert xb.roc_summary(*case([1, 3, None], [2, 4, 5]))[::6] == (pytest.approx(5 / 6), 1)
    assert xb.roc_cutoff(range(1, 7), [0, 0, 1, 0, 1, 1]).cutoff.tolist() == [3, 5]
    assert udfs.ROC_CUTOFF([1, 2, 3], [1, 1, 0], None, 0.01, 1)[1] == ["#NUM!", 0, 1]


def test_labels():
    assert xb.roc_auc([1, 2, 3, 0], [" ill", "Well", "ILL", None], "Ill") == 0.5
    assert (
        xb.roc_auc([1, 2, 3], ["FALSE", True, "1.0"]) == xb.roc_auc([1, 2, 3], [2, 7, 7], "7") == 1
    )
    for labels, positive, words in [
        (["a", "b", "b"], None, "Say which"),
        ([1, 2, 2], None, "Say which"),
        (["a", "b", "c"], "a", "one label besides"),
        ([1, 1, 1], None, "no negative cases"),
        ([0, 1], None, "equally long"),
    ]:
        with pytest.raises(ValueError, match=words):
            xb.roc_auc([1, 2, 3], labels, positive)


def test_wilson_against_scipy():
    for row in shared_rows("reference/proportion_ci_scipy.csv"):
        found = xb.diagnostic_summary(int(row["k"]), int(row["n"]) - int(row["k"]), 1, 1)
        assert [found.low[0], found.high[0]] == pytest.approx(
            [float(row["wilson_lo"]), float(row["wilson_hi"])], abs=1e-12
        )


def test_predictive_values_at_a_prevalence():
    found = xb.diagnostic_summary(45, 5, 5, 45, 0.01)
    spread = math.exp(1.959963985 * math.sqrt(1 / 45 - 1 / 50 + 1 / 5 - 1 / 50))
    assert found.estimate == pytest.approx([0.9, 0.9, 9, 1 / 9, 1 / 12, 891 / 892])
    assert found.low[2:] == pytest.approx(
        [9 / spread, 1 / 9 / spread, 1 / (1 + 11 * spread), 1 / (1 + spread / 891)]
    )
    assert xb.diagnostic_summary(45, 5, 15, 35).estimate[4:] == pytest.approx([0.75, 0.875])


def test_one_undefined_measure_leaves_the_others():
    table = udfs.DIAGNOSTIC_SUMMARY(8, 2, 0, 10, 0.1)
    assert [row[1] for row in table[1:]] == [0.8, 1, "#NUM!", 0.2, 1, pytest.approx(45 / 46)]
