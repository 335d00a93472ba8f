"""Clustered rows, cut-offs chosen beforehand and unpaired areas."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

import xlbayes as xb


def study(rng, cases, mixed):
    """Cases of 1 to 8 rows with a correlation of 0.6, and two scores with d′ of 1 and 0.5."""
    clusters = np.repeat(np.arange(cases), rng.integers(1, 9, cases))
    labels = rng.random(len(clusters)) < 0.4 if mixed else clusters % 5 < 2
    own = rng.normal(0, 0.6**0.5, (2, cases))[:, clusters]
    a, b = own + rng.normal(0, 0.4**0.5, own.shape) + [1.0 * labels, 0.5 * labels]
    return a, b, labels, clusters


def obuchowski(wins, labels, clusters):
    """The paper's sums, from every pair of a positive and a negative row."""
    (m, n), area, names = wins.shape, wins.mean(), np.unique(clusters)
    ill = np.array([(wins.mean(1) - area)[clusters[labels] == each].sum() for each in names])
    well = np.array([(wins.mean(0) - area)[clusters[~labels] == each].sum() for each in names])
    i10, i01, i = len(set(clusters[labels])), len(set(clusters[~labels])), len(names)
    s10, s01 = i10 / (i10 - 1) / m * ill @ ill, i01 / (i01 - 1) / n * well @ well
    s11 = i / (i - 1) * ill @ well
    return np.sqrt(s10 / m + s01 / n + 2 * s11 / m / n), min(i10, i01) - 1


def test_areas_and_differences_by_obuchowskis_definition():
    a, b, labels, clusters = study(np.random.default_rng(1), 25, True)
    a, b = a.round(1), b.round(1)
    wins_a, wins_b = ((1 + np.sign(x[labels, None] - x[~labels])) / 2 for x in (a, b))
    error, df = obuchowski(wins_a, labels, clusters)
    area = wins_a.mean()
    ends = stats.t.interval(0.95, df, special.logit(area), error / area / (1 - area))
    expected = error, *special.expit(ends)
    assert xb.roc_summary(a, labels, clusters=clusters)[1:4] == pytest.approx(expected)
    error, df = obuchowski(wins_a - wins_b, labels, clusters)
    found = xb.roc_compare(a, b, labels, clusters=[f"p{each}" for each in clusters])
    assert found.p == pytest.approx(2 * stats.t.sf(abs((wins_a - wins_b).mean()) / error, df))


def test_copies_of_a_row_add_nothing():
    labels, names = np.arange(40) % 2, np.arange(40)
    scores = np.random.default_rng(2).normal(labels)
    alone = xb.roc_summary(scores, labels)
    assert xb.roc_summary(scores, labels, clusters=names) == pytest.approx(alone)
    scores, labels, names = (np.repeat(each, 5) for each in (scores, labels, names))
    assert xb.roc_summary(scores, labels, clusters=names).auc_se == pytest.approx(alone.auc_se)
    t = stats.t.ppf(0.975, 19)
    assert xb.roc_at_cutoff(scores, labels, -9, clusters=names).low[0] == pytest.approx(
        20 / (20 + t**2)
    )


def test_blank_clusters_are_left_out_and_one_cluster_gives_no_interval():
    found = xb.roc_summary([1, 3, 2, 4, 0], [0, 0, 1, 1, 1], clusters=["a", "a", "b", "c", None])
    assert (found.auc, found.missing) == (0.75, 1)
    assert np.isnan(found[1:4]).all()


@pytest.mark.parametrize("design", ["one class a case", "both classes", "independent"])
def test_intervals_cover_at_about_their_rate(design):
    rng, phi, covered = np.random.default_rng(3), stats.norm.cdf, []
    area, hit, at_90 = phi(1 / 2**0.5), phi(0.5), phi(1 - stats.norm.ppf(0.9))
    truth = [area, area - phi(0.5 / 2**0.5), hit, hit, hit / (1 - hit), at_90, area]
    for _ in range(500):
        a, b, labels, clusters = study(rng, 50, design == "both classes")
        if design == "independent":
            (a, b), clusters = rng.normal([1.0 * labels, 0.5 * labels]), None
        rule = xb.roc_at_cutoff(a, labels, 0.5, clusters=clusters)
        bounds = [
            xb.roc_summary(a, labels, clusters=clusters)[2:4],
            xb.roc_compare(a, b, labels, clusters=clusters)[1:3],
            *zip(rule.low[:3], rule.high[:3], strict=True),
            xb.roc_at_specificity(a, labels, 0.9, clusters=clusters)[2:4],
            xb.roc_summary(a, labels)[2:4],
        ]
        covered.append([low <= x <= high for x, (low, high) in zip(truth, bounds, strict=True)])
    *rates, ignoring = np.mean(covered, axis=0)
    assert rates == pytest.approx([0.955] * 6, abs=0.035)
    assert (ignoring < 0.8) == (design == "one class a case")


@given(
    st.lists(st.integers(0, 6), min_size=1, max_size=10),
    st.lists(st.integers(0, 6), min_size=1, max_size=10),
    st.integers(0, 10),
)
def test_the_rule_for_a_specificity_is_the_best_of_all_that_reach_it(well, ill, tenths):
    rules = [(sum(x >= at for x in ill), sum(x < at for x in well)) for at in range(8)]
    hits, passed = max(rule for rule in rules if 10 * rule[1] >= tenths * len(well))
    found = xb.roc_at_specificity(well + ill, [0] * len(well) + [1] * len(ill), tenths / 10)
    assert (found.sensitivity, found.specificity) == (hits / len(ill), passed / len(well))
    assert sum(x >= found.cutoff for x in ill) == hits
    assert found.low <= found.sensitivity <= found.high
