"""The tables across participants: their columns, their limits, and what the methods say of them."""

import re

import numpy as np
import polars as pl
import pytest
from scipy import special, stats

import xlbayes as xb
from tests.analysis.test_readers import analysis, between_readers, by_definition, study
from tests.analysis.test_study_design import run_on
from tests.analysis.test_study_design import study as rated
from tests.support import load
from xlbayes.errors import DomainError


def trials(cells, names=("who", "a"), **design):
    """Counts for each cell, which names a person and their conditions."""
    rng, rows = np.random.default_rng(0), []
    for cell in cells:
        hits, alarms = rng.integers(26, 39), rng.integers(2, 15)
        kinds = [(1, 1, hits), (1, 0, 40 - hits), (0, 1, alarms), (0, 0, 40 - alarms)]
        rows += [(*map(str, cell), *map(int, kind)) for kind in kinds]
    frame = pl.DataFrame(rows, [*names, "s", "r", "n"], orient="row")
    design = design or {"by": list(names[1:])}
    return xb.analyze.trials(
        frame, stimulus="s", signal=1, response="r", count="n", participant=names[0], **design
    )


def crossed(*sizes):
    return list(np.ndindex(sizes))


def in_groups(*sizes):
    return trials([(f"{at}p{n}", at) for at, size in enumerate(sizes) for n in range(size)])


def values(found, measure, a):
    return found.tables["results"].filter(a=a)[measure].to_numpy()


def test_a_rate_is_summarised_on_the_logit_and_d_prime_plainly():
    found = trials(crossed(5, 2))
    summary = found.tables["summary"].filter(a="1")
    assert summary.columns == ["a", "measure", "n", "mean", "sd", "low", "high"]
    rows = {name: figures for _, name, *figures in summary.rows()}
    for name in ("dprime", "criterion", "hit_rate", "fa_rate", "aprime"):
        own = values(found, name, "1")
        mean, error = own.mean(), stats.sem(own)
        ends = stats.t.interval(0.95, 4, mean, error)
        if name not in ("dprime", "criterion"):
            logit = special.logit(mean), error / mean / (1 - mean)
            ends = special.expit(stats.t.interval(0.95, 4, *logit))
        assert rows[name] == pytest.approx([5, mean, own.std(ddof=1), *ends])
    assert "takes each who as one participant" in found.methods
    assert "equally, separately for each a. Its 95% intervals are Student's t" in found.methods
    assert "made on the logit of the mean" in found.methods


def test_without_conditions_nothing_is_compared():
    found = trials(crossed(3), ["Participant"])
    assert list(found.tables) == ["results", "summary", "wide"]
    assert "weights participants equally. Its 95%" in found.methods
    assert "compared" not in found.methods


def test_one_factor_within_participants():
    found = trials(crossed(4, 2))
    gaps = values(found, "dprime", "0") - values(found, "dprime", "1")
    test = stats.ttest_1samp(gaps, 0)
    low, high = test.confidence_interval()
    assert found.tables["comparisons"].row(0, named=True) == pytest.approx({
        "measure": "dprime", "a": "0", "b": "1", "n": 4, "difference": gaps.mean(), "low": low,
        "high": high, "t": test.statistic, "df": 3, "p": test.pvalue, "p_holm": test.pvalue,
        "effect_size": gaps.mean() / gaps.std(ddof=1), "test": "paired",
    })  # fmt: skip
    assert "compared by paired t tests" in found.methods
    assert "with a 95% interval and a two-sided p value. p (Holm)" in found.methods
    assert "of one measure; the intervals are not adjusted." in found.methods
    for words in ("Welch", "only one of the two values", "ANOVA", "not compared"):
        assert words not in found.methods


@pytest.mark.parametrize("many", [7, 8, 9])
def test_rates_in_groups_of_which_one_is_twice_the_other_have_hsus_df(many):
    found = in_groups(4, many)
    df = dict(found.tables["comparisons"].select("measure", "df").rows())
    for name in ("dprime", "hit_rate"):
        welch = stats.ttest_ind(values(found, name, "0"), values(found, name, "1"), equal_var=False)
        assert df[name] == pytest.approx(3 if name == "hit_rate" and many >= 8 else welch.df)
    assert ("Hsu's" in found.methods) == (many >= 8)
    assert "Welch's t test" in found.methods
    assert "paired" not in found.methods
    assert "only one of the two values" not in found.methods


def test_people_who_lack_a_condition_are_counted_in_the_methods():
    found = trials([cell for cell in crossed(6, 3) if cell[0] < 3 or cell[1]])
    assert "It leaves out 3 participants who lacked a value" in found.methods
    assert "and rests on 3." in found.methods
    assert "In 12 of the 18 comparisons" in found.methods
    assert "Hsu" not in found.methods
    lonely = trials([(0, 0), (0, 1), (1, 0)])
    assert set(lonely.tables["comparisons"].select("n", "test").rows()) == {(1, "paired")}
    assert "In 6 of the 6 comparisons" in lonely.methods


@pytest.mark.parametrize(("sizes", "is_pooled"), [((4, 4, 4), True), ((2, 3, 9), False)])
def test_the_methods_name_an_anova_between_groups(sizes, is_pooled):
    methods = in_groups(*sizes).methods
    assert "The ANOVA has a between participants, and type III" in methods
    assert ("Brunner, Dette and Munk" not in methods) == is_pooled
    assert "Greenhouse" not in methods
    assert "leaves out" not in methods
    assert "only one of the two values" not in methods


def test_a_factor_with_one_level_is_no_part_of_the_anova():
    found = trials(crossed(4, 1, 3), ["who", "site", "a"])
    anova = found.tables["anova"]
    assert anova.columns[:3] == ["measure", "effect", "F"]
    assert set(anova.select("effect", "df1", "df2").rows()) == {("a", 2, 6)}
    assert "The ANOVA has a within participants, and type III" in found.methods
    assert "Greenhouse and Geisser's" in found.methods
    assert "compared within each value of the others" in found.methods
    assert found.tables["comparisons"].row(0)[:5] == ("0", "(compared)", "dprime", "0", "1")


@pytest.mark.parametrize("factors", [6, 7])
def test_an_anova_takes_six_factors(factors):
    cells = [(who, *[level] * factors) for who in range(2) for level in range(2)]
    found = trials([*cells, (0, 1, *[0] * (factors - 1))], ["who", *"abcdefg"[:factors]])
    assert "anova" not in found.tables
    assert "There is no ANOVA of d′" in found.methods
    assert ("limit is 6 factors" if factors > 6 else "two participants in all") in found.methods


def test_twenty_values_are_compared():
    found = trials(crossed(2, 20))
    assert len(found.tables["comparisons"].filter(measure="dprime")) == 190
    assert "not compared" not in found.methods


def test_each_forecast_has_its_own_anova_and_its_own_family_of_tests():
    who, a, case = np.indices((4, 3, 10)).reshape(3, -1)
    p, q = np.random.default_rng(0).random((2, len(who)))
    frame = pl.DataFrame({"who": who, "level": a, "y": case % 2, "p": p, "q": q})
    options = {"outcome": "y", "event": 1, "participant": "who", "by": "level"}
    both, alone = (xb.analyze.forecasts(frame, forecast=f, **options) for f in (["p", "q"], "q"))
    for name, column in [("anova", "p"), ("condition_comparisons", "p_holm")]:
        ours = both.tables[name].filter(forecast="q", measure="brier")
        expected = alone.tables[name.removeprefix("condition_")].filter(measure="brier")
        assert ours[column].to_list() == pytest.approx(expected[column].to_list())
    assert "comparisons of one measure and forecast;" in both.methods


def test_wide_columns_have_names_that_statistics_programs_accept():
    found = trials([(1, "+5"), (1, "−5"), (1, "0.5 s."), (1, "(a)"), (1, "A?")])
    assert set(found.tables["wide"].columns[1:6]) == {
        "dprime_plus5", "dprime_minus5", "dprime_0.5_s", "dprime__a", "dprime_A",
    }  # fmt: skip


@pytest.mark.parametrize(("conditions", "has_wide"), [(166, True), (167, False)])
def test_the_wide_table_has_at_most_a_thousand_columns(conditions, has_wide):
    found = trials(crossed(1, conditions))
    assert ("wide" in found.tables) == has_wide
    assert ("limit of 1,000 columns or 5,000,000 cells" not in found.methods) == has_wide


def test_over_a_thousand_conditions_are_not_compared():
    found = trials(crossed(1, 7, 11, 13), ["who", "a", "b", "c"])
    assert "comparisons" not in found.tables
    assert "Conditions were not compared: there are over 1,000." in found.methods


@pytest.mark.parametrize("gain", [-3.2, -1.2, 0, 0.5, 1])
@pytest.mark.parametrize("readers", [2, 4])
def test_readers_mean_area_has_a_logit_interval_only_near_either_end(gain, readers):
    frame = study(readers=readers).with_columns(pl.col("rating") + gain * pl.col("truth"))
    areas, cov = by_definition(frame)
    mean, spread = areas[0].mean(), areas[0].var(ddof=1) / readers
    variance = spread + max(between_readers(cov[:readers, :readers]), 0)
    reach = stats.t.ppf(0.975, (readers - 1) * (variance / spread) ** 2) * variance**0.5
    ends = np.clip([mean - reach, mean + reach], 0, 1)
    if not 0.1 <= mean <= 0.9:
        ends = special.expit(special.logit(mean) + np.array([-1, 1]) * reach / mean / (1 - mean))
    summary = analysis(frame).tables["summary"]
    assert summary.select("mean", "low", "high").row(0) == pytest.approx((mean, *ends))


def wide(frame):
    return frame.pivot("treatment", values="rating").select("0", "1", "truth", "reader", "case")


def test_readers_who_agree_exactly_leave_only_the_cases_error():
    frame = pl.concat(study(readers=1).with_columns(reader=at) for at in range(2))
    areas, cov = by_definition(frame)
    gap, error = areas[0, 0] - areas[1, 0], (cov[0, 0] + cov[2, 2] - 2 * cov[0, 2]) ** 0.5
    p = 2 * stats.norm.sf(abs(gap) / error)
    expected = gap, *stats.norm.interval(0.9, gap, error), gap / error, np.nan, p
    assert xb.roc_readers(*wide(frame), level=0.9) == pytest.approx(expected, nan_ok=True)
    three = pl.concat(study(3, 1).with_columns(reader=at) for at in range(2))
    (row,) = analysis(three).tables["anova"].select("F", "df1", "p").rows()
    assert row[1:] == pytest.approx((2, stats.chi2.sf(2 * row[0], 2)))


def test_treatments_that_are_read_alike_have_no_test():
    a, _, *rest = wide(study())
    assert xb.roc_readers(a, a, *rest) == pytest.approx((0, *[np.nan] * 5), nan_ok=True)


def test_a_reader_who_lacks_a_class_in_a_treatment_is_left_out():
    lacks = (pl.col("reader") == 0) & (pl.col("truth") == 1)
    frame = wide(study(readers=3)).with_columns(pl.when(~lacks).then(pl.col("1")))
    assert xb.roc_readers(*frame) == pytest.approx(
        xb.roc_readers(*frame.filter(pl.col("reader") > 0))
    )
    with pytest.raises(DomainError, match="needs two readers"):
        xb.roc_readers(*frame.filter(pl.col("reader") < 2))


def test_readers_counts_stand_for_rows_and_the_positive_class_is_the_one_named():
    frame = wide(study())
    counts = np.arange(len(frame)) % 3 + 1
    expected = xb.roc_readers(*frame[np.arange(len(frame)).repeat(counts)])
    named = frame.with_columns(pl.col("truth").replace_strict({0: "well", 1: "ill"}))
    assert xb.roc_readers(*named, positive="ill", counts=counts) == pytest.approx(expected)


def test_one_reader_of_each_treatment_gives_a_difference_but_no_test():
    frame = study(readers=3).filter((pl.col("reader") == 0) == (pl.col("treatment") == 0))
    areas = analysis(frame).tables["results"]["auc"]
    row = analysis(frame).tables["comparisons"].select("n", "difference", "df", "p").row(0)
    assert row == pytest.approx((3, areas[0] - areas[1:].mean(), None, None))


def test_a_measure_that_someone_lacks_is_left_out_of_its_own_tests_only():
    frame = pl.DataFrame(crossed(4, 3, 2, 2), ["who", "a", "s", "r"], orient="row")
    n = 3 + np.arange(48) % 5 + 9 * (frame["s"] == frame["r"]).to_numpy()
    n[2] = 0  # The first person has no miss in the first condition, and so no d′.
    found = xb.analyze.trials(
        frame.with_columns(n=n), stimulus="s", signal=1, response="r", count="n",
        participant="who", by="a", correction="none",
    )  # fmt: skip
    sizes = dict(found.tables["summary"].filter(a="0").select("measure", "n").rows())
    assert (sizes["dprime"], sizes["hit_rate"]) == (3, 4)
    assert re.search("For d′, [^.]*, it leaves out 1 participant who", found.methods)


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("ratings", ["auc_empirical"]),
        ("confidence", ["type2_auc"]),
        ("roc", ["auc"]),
        ("forecasts", ["p_if_true", "p_if_false"]),
    ],
)
def test_areas_and_mean_forecasts_are_summarised_on_the_logit(name, shares):
    frame = pl.DataFrame(rated(groups=["one"]).to_dict("list"))
    summary = run_on(name, frame, participant="participant").tables["summary"]
    for share in shares:
        mean, low, high = special.logit(summary.filter(measure=share)["mean", "low", "high"].row(0))
        assert high - mean == pytest.approx(mean - low)


def test_the_methods_promise_no_interval_that_is_withheld():
    found = analysis(study().with_columns(pl.col("case").replace(3, None)))
    assert "A − B, with a two-sided p value" in found.methods
    assert "comparisons of one measure and score." in found.methods
    assert "Student's t intervals" not in found.methods


def test_the_wide_table_is_saved_but_not_printed():
    found = trials(crossed(3, 3))
    assert "ANOVA" in str(found)
    assert "dprime_0" not in str(found)
    assert {"Summary", "ANOVA", "Wide"} <= set(load(found.xlsx()).sheetnames)


def test_an_effect_without_any_error_has_no_test_of_either_kind():
    frame = pl.DataFrame(crossed(3, 3, 2, 2), ["who", "a", "s", "r"], orient="row")
    frame = frame.with_columns(n=5 + (pl.col("s") == pl.col("r")) * (9 + pl.col("a")))
    found = xb.analyze.trials(
        frame, stimulus="s", signal=1, response="r", count="n", participant="who", by="a"
    )
    assert found.tables["anova"]["p"].is_null().all()
    assert "Brunner" not in found.methods


def test_one_reader_with_a_single_case_of_a_class_does_not_withhold_the_test():
    frame = study().filter((pl.col("reader") > 0) | (pl.col("case") >= 9))
    assert 0 < xb.roc_readers(*wide(frame)).p < 1


def test_a_row_without_a_reader_is_no_part_of_the_study():
    frame = wide(study())
    stray = frame.head(2).with_columns(reader=None, case=pl.col("case") + 100)
    assert xb.roc_readers(*pl.concat([frame, stray])) == pytest.approx(xb.roc_readers(*frame))


def test_treatments_with_their_own_readers_and_cases_are_independent():
    frame = study(readers=8).filter(pl.col("reader") % 2 == pl.col("treatment"))
    areas, cov = by_definition(frame)
    covariance = between_readers(cov[:4, :4] + cov[4:, 4:]) * (47 / 48) / (23 / 24)
    error = (areas.var(axis=1, ddof=1).sum() / 4 + covariance) ** 0.5
    found = analysis(frame.with_columns(pl.col("case") + 24 * pl.col("treatment")))
    assert found.tables["comparisons"]["t"][0] == pytest.approx(
        (areas[0] - areas[1]).mean() / error
    )
