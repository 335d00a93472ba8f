import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri

import xlbayes as xb
from tests.support import shared_rows
from xlbayes.engine.metacognition import MetaFits
from xlbayes.errors import DomainError

CUTS = np.array([-1.1, -0.5, 0, 0.4, 1.2])


def given_answers(meta_d, relative_criterion, cuts):
    """The chance of each confidence, by class and answer."""
    edges = cuts + meta_d * relative_criterion - np.array([[-0.5], [0.5]]) * meta_d
    areas = np.diff(ndtr(edges), prepend=0, append=1).reshape(2, 2, -1)
    return areas / areas.sum(axis=2, keepdims=True)


def chances(dprime, criterion, meta_d):
    noes = ndtr([criterion + dprime / 2, criterion - dprime / 2])
    answers = np.transpose([noes, 1 - noes])[..., None]
    return (answers * given_answers(meta_d, criterion / dprime, CUTS)).reshape(2, -1)


def test_against_metadpy():
    for row in shared_rows("reference/metad_metadpy.csv"):
        counts = [list(map(int, row[key].split())) for key in ("noise_counts", "signal_counts")]
        found = xb.sdt_metad(*counts)._asdict()
        for key in ("dprime", "meta_d", "m_ratio", "type2_auc"):
            assert found[key] == pytest.approx(float(row[key]), abs=1e-5)


def test_one_person_against_metadpy_0_1_2():
    noise, signal = [91, 77, 71, 56, 32, 23, 10, 0], [3, 5, 12, 19, 38, 74, 85, 124]
    found = xb.sdt_metad(noise, signal)  # the counts are from Shekhar and Rahnev (2018)
    assert (found.dprime, *found[2:]) == pytest.approx([2.139517, 1.948628, 0.910779, 0.772883])


@pytest.mark.parametrize("truth", [(1.5, 0.3, 1.5), (2, -0.4, 0.7), (1, 0, -0.5), (-1, 0.2, -1.3)])
def test_exact_counts_give_back_the_model(truth):
    counts = 1000 * chances(*truth)
    assert xb.sdt_metad(*counts, 0)[:4] == pytest.approx([*truth, truth[2] / truth[0]], abs=1e-8)
    unused = np.insert(counts, [1, 6], 0, axis=1)
    assert xb.sdt_metad(*unused, 0).meta_d == pytest.approx(truth[2])


def test_simulated_people_are_recovered():
    rng = np.random.default_rng(2)
    truth = rng.uniform([1, -0.4, 0.3], [2, 0.4, 2], (400, 3))
    counts = np.array([rng.multinomial(500, chances(*each)) for each in truth], float)
    errors = MetaFits(counts).summary.meta_d - truth[:, 2]
    assert abs(errors.mean()) < 0.025
    assert errors.std() < 0.17


@settings(max_examples=15)
@given(st.lists(st.integers(0, 30), min_size=8, max_size=8))
def test_a_general_optimiser_agrees(extra):
    counts = np.reshape(extra, (2, 4)) + np.array([[60, 40, 10, 3], [3, 10, 40, 60]])
    padded = (counts + 0.25).reshape(2, 2, 2)
    alarm, hit = ndtri(padded[:, 1].sum(axis=1) / padded.sum(axis=(1, 2)))

    def misfit(theta):
        cuts = np.array([-np.exp(theta[1]), 0, np.exp(theta[2])])
        areas = given_answers(theta[0], (hit + alarm) / (alarm - hit) / 2, cuts)
        return -(padded * np.log(areas)).sum()

    best = minimize(misfit, [1, -0.5, -0.5])
    assert xb.sdt_metad(*counts).meta_d == pytest.approx(best.x[0], abs=1e-3)


@pytest.mark.parametrize(
    ("noise", "signal", "words"),
    [
        ([9, 5, 2], [2, 5, 9], "even number of counts from 4, not 3"),
        ([9, None, 5, 2, 1], [2, None, 3, 5, 9], "among the counts is blank"),
        ([9, 5, 2, 1], [0, 0, 0, 0], "both noise and signal"),
        ([0, 0, 9, 2], [0, 0, 2, 9], "both yes and no"),
        ([9, 5, 0, 0], [0, 0, 5, 9], "both right and wrong"),
        ([9, 0, 0, 3], [2, 0, 0, 9], "more than one level"),
        ([9, 3, 4, 2], [3, 9, 2, 4], "d′ is 0"),
    ],
)
def test_why_there_is_no_fit(noise, signal, words):
    with pytest.raises(DomainError, match=words):
        xb.sdt_metad(noise, signal)


def test_a_perfect_rate_needs_padding():
    counts = [9, 5, 3, 1], [0, 0, 5, 9]
    assert xb.sdt_metad(*counts).dprime == pytest.approx(ndtri(14.5 / 15) - ndtri(4.5 / 19))
    with pytest.raises(DomainError, match="Use some padding"):
        xb.sdt_metad(*counts, 0)


def test_blank_rows_after_the_counts_are_not_levels():
    noise, signal = [20, 9, 5, 2], [1, 6, 9, 20]
    assert xb.sdt_metad([*noise, None, None], [*signal, None, None]) == xb.sdt_metad(noise, signal)
