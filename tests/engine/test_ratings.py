import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import ndtr

import xlbayes as xb
from tests.support import shared_rows


def test_the_summary():
    assert xb.sdt_summary(9, 1, 2, 8).dprime == pytest.approx(1.844662)
    perfect = xb.sdt_summary(20, 0, 5, 15, "none")
    assert np.isnan([perfect.dprime, perfect.dprime_se, perfect.criterion, perfect.beta]).all()
    assert (perfect.hit_rate, perfect.aprime, perfect.bppd) == (1, 0.9375, -1)
    with pytest.raises(ValueError, match="no signal trials"):
        xb.sdt_summary(0, 0, 1, 1)


def test_the_standard_error_against_sensr():
    for row in shared_rows("reference/yesno.csv"):
        counts = [int(row[key]) for key in ("hits", "misses", "fas", "crs")]
        if all(counts) and row["sensR_AnotA_se"] != "NA":
            summary = xb.sdt_summary(*counts, "none")
            assert summary.dprime_se == pytest.approx(
                float(row["sensR_AnotA_se"]), rel=1e-4
            )  # R's glm stops early
            centre = (summary.dprime_low + summary.dprime_high) / 2
            assert centre == pytest.approx(summary.dprime)


def test_forced_choice():
    assert xb.sdt_afc(0.8) == pytest.approx(1.190232)
    assert xb.sdt_afc([1 / 3, 0.001], [3, 1000]) == pytest.approx([0, 0], abs=1e-9)
    assert np.all(np.diff(xb.sdt_afc([1e-200, 1e-9, 0.1, 0.9, 1 - 1e-15], 5)) > 0)


def test_forced_choice_against_mpmath():
    for row in shared_rows("reference/extremes_mpmath.csv"):
        if row["function"].startswith("mafc"):
            assert xb.sdt_afc(float(row["arg1"]), int(row["arg2"])) == pytest.approx(
                float(row["value"]), abs=1e-12
            )


def test_the_fit_against_ordinal():
    for row in shared_rows("reference/binormal_clm.csv"):
        counts = [list(map(int, row[key].split())) for key in ("noise_counts", "signal_counts")]
        expected = [
            float(row[key])
            for key in ("mu", "derived_sigma", "se_mu", "derived_da", "derived_Az", "loglik")
        ]
        assert xb.sdt_fit(*counts) == pytest.approx(expected, abs=1e-4), row["set"]


@pytest.mark.parametrize(
    "counts",
    [
        ([30, 15, 3, 0, 0], [0, 0, 2, 7, 30]),
        ([5, 5, 5], [5, 0, 5]),
        ([9, 1], [1, 9]),
        ([1, 2, 3], [0, 0, 0]),
    ],
)
def test_an_unidentified_fit_is_refused(counts):
    with pytest.raises(ValueError, match="The fit"):
        xb.sdt_fit(*counts)


@given(st.lists(st.tuples(st.integers(1, 60), st.integers(1, 60)), min_size=3, max_size=7))
def test_no_general_optimiser_finds_a_better_fit(pairs):
    noise, signal = np.transpose(pairs)

    def misfit(theta):
        cuts = np.cumsum([theta[2], *np.exp(theta[3:])])
        chances = [
            np.diff([0, *ndtr(edges), 1])
            for edges in (cuts, (cuts - theta[0]) / math.exp(theta[1]))
        ]
        return -(np.array([noise, signal]) * np.log(np.maximum(chances, 1e-300))).sum()

    best = minimize(misfit, [0, 0, -1, *[-0.7] * (len(pairs) - 2)])
    assert xb.sdt_fit(noise, signal).loglik == pytest.approx(-best.fun, abs=1e-5)
