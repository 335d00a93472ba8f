"""What tests and intervals do with few, unequal or dependent cases, against their definitions."""

import re

import numpy as np
import polars as pl
import pytest
from scipy import linalg, special, stats

import xlbayes as xb
from xlbayes.errors import DomainError

AT = np.arange(60)
P, Q, Y = (AT * 7 % 10 + 0.5) / 10, (AT * 3 % 7 + 1) / 8, (AT // 4 % 3 == 0) * 1


def in_groups(*groups):
    """The ANOVA of groups that each have a row for a person, and a column for a level within."""
    values = np.vstack(groups)
    who, level = np.indices(values.shape).reshape(2, -1)
    group = np.arange(len(groups)).repeat([each.size for each in groups])
    return xb.mean_anova(values.ravel(), who, group, level if level.any() else None)


def test_unequal_groups_get_brunner_dette_and_munks_test():
    rng, sizes = np.random.default_rng(1), np.array([4, 9, 14])
    groups = [rng.normal(1.5 * (n == 4), 9 / n, (n, 1)) for n in sizes]
    means = np.array([each.mean() for each in groups])
    variances = np.diag([each.var(ddof=1) / len(each) for each in groups])
    centring = np.eye(3) - 1 / 3
    expected = 2 / 3 * variances.trace()
    ratio = means @ centring @ means / expected
    df1 = expected**2 / (centring @ variances @ centring @ variances).trace()
    df2 = variances.trace() ** 2 / (variances**2 / (sizes - 1)).trace()
    pooled = stats.f_oneway(*groups).statistic[0]
    size = 2 * pooled / (2 * pooled + 24)
    assert [each[0] for each in in_groups(*groups)[1:]] == pytest.approx(
        [ratio, df1, df2, np.nan, stats.f.sf(ratio, df1, df2), size], nan_ok=True
    )


@pytest.mark.parametrize(("many", "spread", "is_pooled"), [(7, 3, 1), (8, 3, 0), (8, 0.3, 1)])
def test_variances_are_pooled_unless_sizes_differ_and_it_would_lower_p(many, spread, is_pooled):
    a, b = 1 + spread * np.linspace(-1, 1, 5), np.linspace(-1, 1, many)
    expected = stats.ttest_ind(a, b, equal_var=is_pooled)
    found = in_groups(a[:, None], b[:, None])
    assert (found.df2[0], found.p[0]) == pytest.approx((expected.df, expected.pvalue))


def test_two_participants_are_enough_and_blank_rows_are_left_out():
    found = xb.mean_anova([1, 2, 4, 7, 5, None, 9], [1, 1, 2, 2, 3, 3, None], [1, 2, 1, 2, 1, 2, 1])
    t, p = stats.ttest_rel([1, 4], [2, 7])
    assert [each[0] for each in found[1:]] == pytest.approx(
        [t**2, 1, 1, np.nan, p, 0.8], nan_ok=True
    )


@pytest.mark.parametrize("unit", [1e-14, 1, 1e14])
def test_an_anova_tells_rounding_from_spread_in_any_unit(unit):
    design = [1, 1, 2, 2, 3, 3], [1, 2] * 3
    flat = xb.mean_anova(unit * np.array([0.3, 0.2, 0.7, 0.6, 1.1, 1.0]), *design)
    assert [each[0] for each in flat[1:]] == pytest.approx(
        [np.nan, 1, 2, np.nan, np.nan, np.nan], nan_ok=True
    )
    values = unit * (1000 + np.array([3, 2, 7, 5, 11, 7]))
    assert xb.mean_anova(values, *design).F[0] == pytest.approx(7)


def test_three_factors_give_seven_effects():
    y = np.random.default_rng(1).normal(size=(4, 2, 2, 2))
    found = xb.mean_anova(y.ravel(), *np.indices(y.shape).reshape(4, -1))
    assert list(found.effect) == ["a", "b", "c", "a:b", "a:c", "b:c", "a:b:c"]
    contrast = np.diff(np.diff(np.diff(y, axis=1), axis=2), axis=3).ravel()
    assert found.p[-1] == pytest.approx(stats.ttest_1samp(contrast, 0).pvalue)


@pytest.mark.parametrize(
    ("design", "words"),
    [
        (([1, 1, 2, 2], [1, 2, 1, 2], [1, 1, 1, 1]), "^b has only one level"),
        (([1, 1, 2, None], [1, 2, 1, 2]), "two participants in all who"),
        (([1, 2, 3, 4], [1, 1, 1, 2]), "two participants in each group who"),
        (([1, 2, 3, 4, 5, 6], [1, 1, 1, 1, 2, 2], [1, 1, 2, 2, 1, 1]), "in each group"),
        (([1, 2, None, None], [None, None, 1, 2]), "every row has a blank"),
        ((range(1001), range(1001)), "1,000 cells"),
        ((range(1000), range(1000)), "in each group"),
    ],
)
def test_an_anova_says_what_the_design_lacks(design, words):
    with pytest.raises(DomainError, match=words):
        xb.mean_anova(np.arange(len(design[0])) ** 2, *design)


def test_the_interval_of_a_share_is_made_on_the_logit():
    shares = [0.95, 0.99, 0.8, 0.97, 0.9]
    mean = np.mean(shares)
    ends = stats.t.interval(0.9, 4, special.logit(mean), stats.sem(shares) / mean / (1 - mean))
    expected = 5, mean, np.std(shares, ddof=1), *special.expit(ends)
    assert xb.mean_share(shares, 0.9) == pytest.approx(expected)


def test_a_mean_needs_two_values_that_differ_for_an_interval():
    assert xb.mean_summary([1, 3]) == pytest.approx((2, 2, 2**0.5, -10.7062047, 14.7062047))
    assert xb.mean_summary([0.1] * 3) == pytest.approx((3, 0.1, 0, np.nan, np.nan), nan_ok=True)
    assert xb.mean_summary([4, None]) == pytest.approx((1, 4, *[np.nan] * 3), nan_ok=True)
    assert xb.mean_summary([1e-20, 3e-20]).sd * 1e20 == pytest.approx(2**0.5)
    assert xb.mean_summary([1e6 + 1, 1e6 + 3]).sd == pytest.approx(2**0.5)


@pytest.mark.parametrize(
    ("function", "columns"),
    [
        (xb.mean_summary, [[1]]),
        (xb.mean_paired, [[1], [2]]),
        (xb.mean_welch, [[1, 2], [3]]),
        (xb.mean_welch, [[3], [1, 2]]),
    ],
)
def test_a_single_cell_is_no_sample(function, columns):
    with pytest.raises(DomainError, match="One value has no spread"):
        function(*columns)


def limits(forecasts, brier, error, df, effective, level):
    """Beta quantiles, after adding 0.6 of a case that went well, or badly."""
    error *= stats.t.interval(level, df)[1] / stats.norm.interval(level)[1]
    doubt, ends = 0.5 - abs(forecasts - 0.5), []
    for side, loss in enumerate([np.mean(doubt**2), np.mean((1 - doubt) ** 2)]):
        step = (loss - brier) / (effective + 1)
        mean, variance = brier + 0.6 * step, error**2 + 0.6 * step**2
        a, b = mean * (1 - mean) / variance * np.array([mean, 1 - mean])
        ends.append(stats.beta.interval(level, a, b)[side])
    return ends


@pytest.mark.parametrize("n", [6, 60])
def test_a_brier_interval_of_independent_cases(n):
    losses = (P - Y)[:n] ** 2
    brier, error = losses.mean(), stats.sem(losses)
    expected = n, brier, *limits(P[:n], brier, error, n - 1, n, 0.9), error, n - 1
    assert xb.brier_interval(P[:n], Y[:n], level=0.9) == pytest.approx(expected)


def jackknife(values, clusters):
    """The mean's standard error, and how many independent cases would give it."""
    means = np.array([values[clusters != each].mean() for each in np.unique(clusters)])
    variance = (len(means) - 1) * np.mean((means - values.mean()) ** 2)
    return variance**0.5, min(values.var(ddof=1) / variance, len(values))


@pytest.mark.parametrize("clusters", [AT // 4, AT % 7, AT**2 // 500, AT // 30])
def test_a_brier_interval_of_clusters(clusters):
    losses, df = (P - Y) ** 2, clusters.max()
    error, effective = jackknife(losses, clusters)
    effective = min(effective, jackknife(Y, clusters)[1])
    expected = *limits(P, losses.mean(), error, df, effective, 0.95), error, df
    assert xb.brier_interval(P, Y, clusters=clusters)[2:] == pytest.approx(expected)


def test_clusters_without_an_event_count_as_one_case_each():
    found, error = xb.brier_interval(P, 0 * Y, clusters=AT % 6), jackknife(P**2, AT % 6)[0]
    assert found[2:4] == pytest.approx(limits(P, np.mean(P**2), error, 5, 6, 0.95))


def test_a_brier_interval_holds_its_score_at_either_end():
    assert xb.brier_interval([0, 1, 1], [0, 1, 1]).low == 0
    assert xb.brier_interval([0, 1, 1], [1, 0, 0]).high == 1
    for p in (0.01, 0.02, 0.1, 0.25, 0.3):
        assert xb.brier_interval([p] * 10, [0] * 10).low == pytest.approx(p**2)
        assert xb.brier_interval([p] * 10, [1] * 10).high == pytest.approx((1 - p) ** 2)


def test_what_gives_no_brier_interval():
    for found in [
        xb.brier_interval([0.5] * 60, Y),
        xb.brier_interval([0.2, None], [1, 0]),
        xb.brier_interval(P, Y, clusters=[1] * 60),
        xb.brier_interval(P, Y, lag=30),
        xb.brier_interval(P, Y, lag=1000),
    ]:
        assert found.brier > 0
        assert np.isnan([found.low, found.high]).all()


def bartlett(values, lag):
    weights = linalg.toeplitz((1 - np.arange(len(values)) / (lag + 1)).clip(0))
    residuals = values - values.mean()
    return (residuals @ weights @ residuals) ** 0.5 / len(values)


@pytest.mark.parametrize("lag", [0, 1, 29])
def test_a_lag_of_ones_own(lag):
    expected = bartlett((P - Y) ** 2, lag), 1 + 2 * 60 / (3 * (lag + 1))
    assert xb.brier_interval(P, Y, lag=lag)[4:] == pytest.approx(expected)


def lag_for(losses):
    """The usual lag, or up to a quarter of the series where its memory is long."""
    n, residuals = len(losses), losses - losses.mean()
    one, two, three = np.correlate(residuals, residuals, "full")[n : n + 3] / n / losses.var()
    decay = min(max((two + three) / (abs(one + two) + 0.1), 0), 0.9)
    reach = max(one, 0) / (1 - decay) / (1 - decay + 2 * max(one, 0))
    needed = (reach - 0.1) * max(42, min(n / 6, 4 * n**0.5))
    return int(max(4 * (n / 100) ** (2 / 9), min(needed, n / 4 - 1)))


@pytest.mark.parametrize("n", [20, 100, 200, 500, 1500])
def test_the_lag_grows_with_the_series_and_its_memory(n):
    for memory in (-0.6, 0, 0.3, 0.6, 0.8, 0.98):
        noise = np.random.default_rng(n).normal(size=n)
        p = special.expit(np.convolve(noise, memory ** np.arange(n))[:n] / 9)
        found = xb.brier_interval(p, 0 * p, times=np.arange(n))
        assert found.df == pytest.approx(1 + 2 * n / (3 * (lag_for(p**2) + 1))), memory


def test_with_enough_events_forecasters_are_compared_by_the_paired_test():
    a, b = (P - Y) ** 2, (Q - Y) ** 2
    test = stats.ttest_rel(a, b)
    scores = a.mean(), b.mean(), (a - b).mean()
    expected = 60, *scores, *test.confidence_interval(0.9), test.statistic, 59, test.pvalue
    assert xb.brier_compare(P, Q, Y, level=0.9) == pytest.approx(expected)
    found = xb.brier_compare(P, Q, Y, clusters=AT % 7)
    assert found.t == pytest.approx((a - b).mean() / jackknife(a - b, AT % 7)[0])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("events", "chance", "is_few"), [(1, 0.3, 1), (9, 0.3, 1), (10, 0.3, 0), (10, 0.17, 0)]
)
def test_under_ten_events_raise_the_error_by_at_most_three_events(events, chance, is_few, mirrored):
    y, a, b = 1 * (np.arange(64) < events), np.full(64, chance + 0.1), np.full(64, chance - 0.1)
    gaps = (a - y) ** 2 - (b - y) ** 2
    variance, event = stats.sem(gaps) ** 2, (2 * 0.2 / 64) ** 2
    if is_few:
        variance = min(64 * chance * (1 - chance) * event, variance + 3 * event)
    found = xb.brier_compare(*(abs(mirrored - each) for each in (a, b, y)))
    assert found.t == pytest.approx(gaps.mean() / variance**0.5)


def test_few_expected_surprises_raise_the_error_and_never_lower_it():
    y = AT % 2
    a, b = abs(y - 0.15), abs(y - 0.05 - AT / 6000)
    midway, gaps = (a + b) / 2, (a - y) ** 2 - (b - y) ** 2
    events = 4 * (a - b) ** 2 / 60**2
    variance = min(events @ (midway * (1 - midway)), stats.sem(gaps) ** 2 + 3 * events.mean())
    assert xb.brier_compare(a, b, y).t == pytest.approx(gaps.mean() / variance**0.5)
    paired = stats.ttest_rel((a - AT % 4 // 2) ** 2, (b - AT % 4 // 2) ** 2)
    assert xb.brier_compare(a, b, AT % 4 // 2).t == pytest.approx(paired.statistic)


def test_forecasters_who_differ_alike_in_every_case_have_no_test():
    found = xb.brier_compare(abs(Y - 0.3), abs(Y - 0.1), Y)
    assert found.difference == pytest.approx(0.08)
    assert np.isnan([found.low, found.high, found.t, found.p]).all()


def test_few_events_are_counted_in_effect_where_cases_are_clustered():
    y, a, b = 1 * (AT < 20), np.full(60, 0.45), np.full(60, 0.25)
    gaps, effective = (a - y) ** 2 - (b - y) ** 2, jackknife(y, AT // 5)[1]
    error = max(jackknife(gaps, AT // 5)[0], 0.4 * (0.35 * 0.65 / effective) ** 0.5)
    assert xb.brier_compare(a, b, y, clusters=AT // 5).t == pytest.approx(gaps.mean() / error)


def test_a_mixed_design_with_unequal_groups_is_tested_on_each_groups_own_covariances():
    rng = np.random.default_rng(4)
    groups = [rng.normal([0, 1, 3], 3, (4, 3)), rng.normal(0, 1, (12, 3))]
    centred = [each - each.mean(1, keepdims=True) for each in groups]
    few, many = (np.cov(each.T) / len(each) for each in centred)
    gap, total = centred[0].mean(0) - centred[1].mean(0), few + many
    df1 = total.trace() ** 2 / (total @ total).trace()
    df2 = total.trace() ** 2 / ((few @ few).trace() / 3 + (many @ many).trace() / 11)
    found = in_groups(*groups)
    expected = gap @ gap / total.trace(), df1, df2
    assert (found.F[2], found.df1[2], found.df2[2]) == pytest.approx(expected)


def wilson(share, n, df):
    t = stats.t.ppf(0.975, df)
    return sorted(np.roots([n + t**2, -(2 * n * share + t**2), n * share**2]))


@pytest.mark.parametrize("found", [[24, 16], [21, 19], [36, 30, 14, 25]])
def test_a_sensitivity_of_clusters_has_wilsons_interval_for_their_effective_number(found):
    k, share = len(found), np.mean(found) / 40
    effective = min(share * (1 - share) / stats.sem(np.divide(found, 40)) ** 2, 40 * k)
    scores = [*(np.arange(40) < np.c_[found]).ravel() * 1, *[0] * 9]
    clusters = [*np.arange(k).repeat(40), *range(10, 19)]
    row = xb.roc_at_cutoff(scores, [1] * 40 * k + [0] * 9, 0.5, clusters=clusters)
    assert [row.low[0], row.high[0]] == pytest.approx(wilson(share, effective, k - 1))


def test_each_groups_series_has_its_own_lag_even_beside_one_without_forecasts():
    noise = np.random.default_rng(200).normal(size=200)
    series = [special.expit(np.convolve(noise, m ** np.arange(200))[:200] / 9) for m in (0.9, 0)]
    group, time = np.indices((3, 200)).reshape(2, -1)
    p = [*np.concatenate(series), *[None] * 200]
    frame = pl.DataFrame({"group": group, "time": time, "p": p, "y": 0})
    found = xb.analyze.forecasts(frame, forecast="p", outcome="y", event=1, time="time", by="group")
    notes = [re.findall(r"lag (\d+)", note) for note in found.tables["results"]["note"]]
    assert notes == [[str(lag_for(series[0] ** 2))], ["4"], []]
    assert found.tables["results"]["n"].to_list() == [200, 200, 0]


def test_two_equal_forecasters_have_no_test_however_their_losses_round():
    found = xb.brier_compare(P, 1 - (1 - P), Y)
    assert np.isnan([found.t, found.p]).all()
