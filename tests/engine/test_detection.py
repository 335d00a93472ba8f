import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbayes as xb
from tests.support import shared_rows

moderate = st.floats(-3, 3)


def test_the_four_outcomes():
    assert xb.sdt_hit(1, 0) == xb.sdt_cr(1, 0) == pytest.approx(0.6914624613)
    assert xb.sdt_fa(1, 0) == xb.sdt_miss(1, 0) == pytest.approx(0.3085375387)
    assert xb.sdt_hit(1, 0.3, 2) == pytest.approx(1 - NormalDist(1, 2).cdf(0.8))


def test_tails():
    assert xb.sdt_fa(0, 37) == pytest.approx(5.7255712225245768227e-300, rel=1e-12, abs=0)
    assert xb.sdt_miss(40, 0) == pytest.approx(2.7536241186062336951e-89, rel=1e-12, abs=0)
    assert xb.sdt_post(1, 60, 0.5) == 1
    assert xb.sdt_post(1, -60, 0.5, 0) == pytest.approx(math.exp(-60), rel=0.05, abs=0)


@given(moderate, moderate, st.floats(0.5, 3))
def test_beta_is_the_ratio_of_the_densities(dprime, c, sigma):
    cut = dprime / 2 + c
    expected = NormalDist(dprime, sigma).pdf(cut) / NormalDist().pdf(cut)
    assert xb.sdt_lr(dprime, c, sigma) == pytest.approx(expected)


@given(moderate, moderate)
def test_the_measures_recover_the_model(dprime, c):
    rates = xb.sdt_hit(dprime, c), xb.sdt_fa(dprime, c)
    assert xb.sdt_dprime(*rates) == pytest.approx(dprime, abs=1e-8)
    assert xb.sdt_criterion(*rates) == pytest.approx(c, abs=1e-8)
    assert xb.sdt_beta(*rates) == pytest.approx(math.exp(dprime * c))
    assert xb.sdt_roc(dprime, rates[1]) == pytest.approx(rates[0])


@pytest.mark.parametrize(("dprime", "sigma"), [(1, 1), (-0.5, 0.7), (2, 1.5)])
def test_the_area_is_that_under_the_curve(dprime, sigma):
    fa = np.linspace(0, 1, 100_001)
    curve = xb.sdt_roc(dprime, fa, sigma)
    assert (curve[0], curve[-1]) == (0, 1)
    assert xb.sdt_auc(dprime, sigma) == pytest.approx(np.trapezoid(curve, fa), abs=1e-5)


def test_power():
    assert xb.sdt_power(0.5, 25, tails=1) == pytest.approx(0.80376494)
    assert xb.sdt_power(0.5, 25) == pytest.approx(0.7054180011)
    assert xb.sdt_power(0, 10, 0.01) == pytest.approx(0.01)


@pytest.mark.parametrize(("correction", "dprime"), [("loglinear", 3.961505), (" HALF ", 3.919928)])
def test_a_perfect_observer(correction, dprime):
    assert xb.sdt_dprime(*xb.sdt_rate([20, 0], 20, correction)) == pytest.approx(dprime)


@pytest.mark.parametrize("measure", [xb.sdt_dprime, xb.sdt_criterion, xb.sdt_beta])
@pytest.mark.parametrize("rates", [(1, 0.2), (0.8, 0), (0, 0.2), (1, 1)])
def test_a_rate_of_0_or_1_has_no_z(measure, rates):
    with pytest.raises(ValueError, match="is 0 or 1"):
        measure(*rates)


def test_measures_without_z():
    assert xb.sdt_bpp(0.9, 0.3) == pytest.approx(-0.4)
    assert xb.sdt_bppd(0.9, 0.3) == pytest.approx(-0.588235, abs=1e-6)
    assert xb.sdt_aprime(0.3, 0.6) == pytest.approx(0.267857, abs=1e-6)


def test_against_sdtalt_and_pallier():
    peers = {
        xb.sdt_dprime: "sdtalt_loglin_d",
        xb.sdt_criterion: "sdtalt_loglin_c",
        xb.sdt_beta: "sdtalt_loglin_beta",
        xb.sdt_aprime: "sdtalt_loglin_A",
        xb.sdt_bpp: "sdtalt_loglin_Bpp",
        xb.sdt_bppd: "pallier_loglin_BppD",
    }
    for row in shared_rows("reference/yesno.csv"):
        hits, misses, fas, crs = (float(row[key]) for key in ("hits", "misses", "fas", "crs"))
        rates = xb.sdt_rate(hits, hits + misses), xb.sdt_rate(fas, fas + crs)
        for measure, column in peers.items():
            assert measure(*rates) == pytest.approx(float(row[column]), abs=1e-9), row
