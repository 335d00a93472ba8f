import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import xlbayes as xb

# Student's (1908) hours of sleep gained, as R's `sleep`.
ONE = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
TWO = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def test_students_own_data():
    assert xb.mean_paired(ONE, TWO) == pytest.approx(
        (10, -1.58, -2.4598858, -0.7001142, -4.0621277, 9, 0.00283289, -1.58 / 1.2299955)
    )
    unit = np.sqrt((1.7890097**2 + 2.0022487**2) / 2)
    assert xb.mean_welch(ONE, TWO) == pytest.approx(
        (20, -1.58, -3.3654832, 0.2054832, -1.8608135, 17.776474, 0.07939414, -1.58 / unit)
    )


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(5, 40), st.sampled_from([0.8, 0.95, 0.99]))
def test_as_scipy_with_blanks(seed, n, level):
    a, b = np.random.default_rng(seed).normal(1, [[1], [3]], (2, n))
    a[0] = b[1] = b[2] = np.nan
    for ours, theirs in [
        (xb.mean_paired(a, b, level), stats.ttest_rel(a[3:], b[3:])),
        (xb.mean_welch(a, b, level), stats.ttest_ind(a[1:], b[b == b], equal_var=False)),
    ]:
        expected = (*theirs.confidence_interval(level), theirs.statistic, theirs.df, theirs.pvalue)
        assert ours[2:7] == pytest.approx(expected)
    interval = stats.ttest_1samp(a[1:], 0).confidence_interval(level)
    assert xb.mean_summary(a, level) == pytest.approx(
        (n - 1, a[1:].mean(), a[1:].std(ddof=1), *interval)
    )


def test_no_spread_gives_no_test():
    for found in [
        xb.mean_paired([0.3, 0.7, 1.1], [0.2, 0.6, 1.0]),  # which differ in their rounding
        xb.mean_paired([1, 2], [0.9, None]),
        xb.mean_welch([0.1] * 3, [0] * 3),
        xb.mean_welch([0.1, None], [-1, 1]),
    ]:
        assert found.difference == pytest.approx(0.1)
        assert np.isnan(found[2:]).all()


def test_holm():
    assert xb.p_holm([0.04, None, 0.01, 0.03, 0.9, 0.6]) == pytest.approx(
        [0.12, np.nan, 0.05, 0.12, 1, 1], nan_ok=True
    )
    assert xb.p_holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
