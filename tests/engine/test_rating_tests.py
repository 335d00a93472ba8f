"""The rating fit of many groups at once, with its tests, intervals and criteria."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import ndtr
from scipy.stats import binom, chi2, mannwhitneyu

import xlbayes as xb
from tests.support import shared_rows
from xlbayes.engine.binormal import RatingFits
from xlbayes.errors import DomainError

CUTS = np.array([-0.5, 0.1, 0.6, 1.1, 1.7])


def chances(mu, sigma):
    return np.diff(ndtr([CUTS, (CUTS - mu) / sigma]), prepend=0, append=1)


def test_real_rocs_against_ordinal():
    rows = shared_rows("data/roc6.csv")
    counts = np.array([list(row.values())[:12] for row in rows], float).reshape(-1, 2, 6)[:, ::-1]
    fits = RatingFits(counts)
    fit, tests = fits.summary(), fits.tests()
    peers = {row["id"]: row for row in shared_rows("reference/roc6_clm.csv")}
    for at, row in enumerate(rows):
        if fits.reasons[at]:
            assert "not identified" in fits.reasons[at] or "in use" in fits.reasons[at]
            continue
        peer = {key: float(value) for key, value in peers[row["id"]].items() if key != "id"}
        ours = [fit.mu, fit.sigma, fit.mu_se, fit.loglik, tests.g2, tests.df]
        theirs = [peer[key] for key in ("mu", "sigma", "mu_se", "loglik", "G2", "df")]
        assert [each[at] for each in ours] == pytest.approx(theirs, rel=1e-4, abs=1e-5)
        ratio = 2 * (peer["loglik"] - peer["ev_loglik"])
        sizes = counts[at].sum(axis=1)
        ratio /= 1 + 11 / 6 * (1 / sizes[0] + 1 / sizes[1] - 1 / sizes.sum())
        assert tests.p_equal_variance[at] == pytest.approx(chi2.sf(ratio, 1), abs=1e-4)
        reach = np.log(tests.sigma_high[at] / tests.sigma_low[at]) / 2
        assert reach == pytest.approx(1.959964 * peer["logsigma_se"], rel=1e-3)
    plain = chi2.sf(tests.g2, tests.df)
    assert ((plain < 0.05).sum(), (tests.p_fit >= plain - 1e-12).sum()) == (53, 452)


def test_one_roc_against_ordinal_2022_11_16():
    tests = xb.sdt_fit_tests([101, 77, 5, 3, 9, 5], [6, 8, 3, 2, 6, 175])  # Dube and Rotello (2012)
    p = chi2.sf(2 * (343.540793 - 333.468018) / (1 + 11 / 6 * 3 / 400), 1)
    sigmas = 2.606937 * np.exp(1.959964 * np.array([-0.239209, 0.239209]))
    assert (*tests[:2], *tests[3:6]) == pytest.approx([1.125641, 3, p, *sigmas], rel=1e-5)


def test_g2_is_divided_by_its_mean_given_each_ratings_trials():
    counts = np.array([[9, 5, 4, 1, 1, 0], [1, 2, 1, 4, 3, 7]])
    fit, tests = xb.sdt_fit(*counts), xb.sdt_fit_tests(*counts)
    cuts = xb.sdt_fit_criteria(*counts) + fit.mu / 2
    noise, signal = np.diff(ndtr([cuts, (cuts - fit.mu) / fit.sigma]), prepend=0, append=1)
    means = []
    for n, p in zip(counts.sum(axis=0), 18 * signal / (20 * noise + 18 * signal), strict=True):
        k = np.arange(n + 1)
        means.append(binom.pmf(k, n, p) @ (2 * (binom.logpmf(k, n, k / n) - binom.logpmf(k, n, p))))
    assert np.mean(means) > 1.05
    assert tests.p_fit == pytest.approx(chi2.sf(tests.g2 / np.mean(means), 3))


def test_the_bias_of_short_sessions_is_taken_off():
    counts = np.random.default_rng(1).multinomial(40, chances(1.2, 1.3), (20_000, 2))
    fits, da = RatingFits(counts.astype(float)), 1.2 / np.sqrt((1 + 1.3**2) / 2)
    assert np.nanmean(fits.summary().sigma) > 1.35
    means = [np.nanmean(each) for each in fits.unbiased().values()]
    assert means == pytest.approx([1.2, 1.3, da, ndtr(da / np.sqrt(2))], rel=0.006)


def test_fragility_is_the_chance_of_an_empty_cell_among_three_ratings():
    counts = np.tile([[20.0, 9, 1], [10, 10, 10]], (200, 1, 1))
    assert RatingFits(counts).fragility().mean() == pytest.approx((29 / 30) ** 30, abs=0.02)


def test_exact_counts_give_back_the_model():
    counts = 1000 * chances(1.2, 1.4)
    assert xb.sdt_fit(*counts)[:2] == pytest.approx((1.2, 1.4))
    assert xb.sdt_fit_tests(*counts).g2 == pytest.approx(0, abs=1e-8)
    criteria = xb.sdt_fit_criteria(*np.insert(counts, [0, 3], 0, axis=1))
    assert criteria == pytest.approx(CUTS - 0.6)
    assert xb.sdt_hit(1.2, criteria, 1.4) == pytest.approx(1 - counts[1].cumsum()[:-1] / 1000)


@pytest.mark.parametrize("sigma", [1, 1.4])
def test_intervals_and_tests_keep_their_rates(sigma):
    counts = np.random.default_rng(1).multinomial(200, chances(1.2, sigma), (2000, 2))
    tests, da = RatingFits(counts.astype(float)).tests(), 1.2 / np.sqrt((1 + sigma**2) / 2)
    covered = [
        (tests.sigma_low < sigma) & (sigma < tests.sigma_high),
        (tests.da_low < da) & (da < tests.da_high),
        tests.p_fit > 0.05,
    ]
    assert np.mean(covered, axis=1) == pytest.approx(0.95, abs=0.015)
    rejected = (tests.p_equal_variance < 0.05).mean()
    assert 0.035 < rejected < 0.065 if sigma == 1 else rejected > 0.8


def test_three_ratings_give_no_test_of_fit():
    tests = xb.sdt_fit_tests([30, 15, 5], [8, 12, 30])
    assert (tests.g2, tests.df) == (0, 0)
    assert np.isnan(tests.p_fit)


def test_the_empirical_area_needs_no_fit():
    noise, signal = [9, 4, 0], [0, 4, 9]
    tests = xb.sdt_fit_tests(noise, signal)
    u = mannwhitneyu(np.repeat([1, 2, 3], signal), np.repeat([1, 2, 3], noise)).statistic
    assert tests.auc_empirical == pytest.approx(u / 13**2)
    assert np.isnan(tests[:-1]).all()


@settings(max_examples=25)
@given(arrays(float, (6, 2, 5), elements=st.sampled_from([0, 0, 2, 5, 40]), fill=st.nothing()))
def test_a_group_is_fitted_as_if_it_were_alone(counts):
    fits = RatingFits(counts)
    for own, found, reason in zip(counts, np.transpose(fits.summary()), fits.reasons, strict=True):
        if reason:
            with pytest.raises(DomainError) as error:
                xb.sdt_fit(*own)
            assert str(error.value) == reason
            assert np.isnan(found).all()
        else:
            assert found == pytest.approx(xb.sdt_fit(*own[:, own.any(axis=0)]), rel=1e-5, abs=1e-6)
