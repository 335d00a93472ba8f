import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
        found = [s.positives, s.negatives, s.auc, s.auc_se**2, s.auc_low, s.auc_high]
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
