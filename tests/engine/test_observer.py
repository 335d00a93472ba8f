import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr

import xlbayes as xb
from tests.support import FISHER

PAYOFFS = np.array(
    [[10, 50, 5, 100, 8], [-10, -5, -1, -80, 2], [-2, -1, -10, -50, -30], [5, 10, 2, 1, -4]]
)


@pytest.mark.parametrize("row", FISHER)
def test_fishers_table(row):
    prior, payoffs, *expected = row
    c = xb.eu_criterion(2, prior, *payoffs)
    found = [c, xb.eu_value(2, c, prior, *payoffs), xb.eu_variance(2, c, prior, *payoffs)]
    found += [xb.sdt_post(2, c, prior), xb.eu_risk_criterion(2, prior, *payoffs)]
    assert found == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    "args",
    [
        (0, 0.5, 1, 0, 0, 1),
        (-1, 0.5, 1, 0, 0, 1),
        (1, 0, 1, 0, 0, 1),
        (1, 1, 1, 0, 0, 1),
        (1, 0.5, 0, 1, 1, 0),
    ],
)
def test_no_finite_best_criterion(args):
    with pytest.raises(ValueError, match=r"EU_CRITERION\(dprime=.*is undefined"):
        xb.eu_criterion(*args)


@given(st.floats(0.2, 5), st.floats(0.02, 0.98), st.tuples(*[st.integers(-30, 60)] * 4))
def test_the_risk_averse_criterion_against_brute_force(dprime, prior, payoffs):
    c = np.linspace(-4, 4, 16_001)
    hit, alarm = ndtr(dprime / 2 - c), ndtr(-dprime / 2 - c)
    chances = np.array(
        [prior * hit, prior * (1 - hit), (1 - prior) * alarm, (1 - prior) * (1 - alarm)]
    )
    mean = np.array(payoffs) @ chances
    ratio = mean / np.maximum(np.square(payoffs) @ chances - mean**2, 1e-9)
    try:
        best = xb.eu_risk_criterion(dprime, prior, *payoffs)
    except ValueError:
        best = None
    if best is None:
        assert ratio.max() <= max(ratio[0], ratio[-1], 0) * (1 + 1e-6)
    else:
        assert np.interp(best, c, ratio) == pytest.approx(ratio.max(), rel=1e-5)
        assert ratio.max() > max(ratio[0], ratio[-1], 0)


def test_prospect_value():
    assert xb.prospect_value([16, 0, -16], 0.5, 2).tolist() == [4, 0, -8]
    assert xb.prospect_value(-3) == -3


@given(st.floats(0.2, 1.8), st.floats(0.3, 6))
def test_the_fit_recovers_an_attitude(curvature, aversion):
    hit, miss, alarm, rejection = np.where(PAYOFFS < 0, -aversion, 1) * np.abs(PAYOFFS) ** curvature
    criteria = np.log(0.7 * (rejection - alarm) / (0.3 * (hit - miss))) / 1.5
    fit = xb.prospect_fit(1.5, criteria, 0.3, *PAYOFFS)
    assert fit == pytest.approx((curvature, aversion, 0), rel=1e-6, abs=1e-8)


@pytest.mark.parametrize(
    "payoffs",
    [(10, -10, -5, 5), ([10, 20, 9], [-10, -20, -9], -5, 5), ([10, 20, 9], 1, 2, [5, 7, 30])],
    ids=["one condition", "mirrored gains and losses", "no losses"],
)
def test_a_fit_that_the_conditions_cannot_settle(payoffs):
    with pytest.raises(ValueError, match="do not settle"):
        xb.prospect_fit(2, [-0.3, -0.5, -0.1], 0.5, *payoffs)
