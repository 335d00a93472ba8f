"""ANOVA against car 3.1-1, scipy and the textbook's sums of squares."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import xlbayes
from tests.analysis.test_study_design import run_on, study
from tests.support import opened, shared, shared_rows, sheet_parts
from xlbayes.errors import DomainError

SEEDS = st.integers(0, 9999)


@given(SEEDS, st.lists(st.integers(5, 7), min_size=2, max_size=5))
def test_between_people_it_is_the_one_way_anova(seed, sizes):
    groups = [np.random.default_rng(seed + at).normal(size=n) for at, n in enumerate(sizes)]
    levels = np.arange(len(sizes)).repeat(sizes)
    found = xlbayes.mean_anova(np.concatenate(groups), np.arange(sum(sizes)), levels)
    assert (found.F[0], found.p[0]) == pytest.approx(tuple(stats.f_oneway(*groups)))


@given(SEEDS, st.integers(3, 12))
def test_two_levels_within_are_the_paired_test_and_a_2_by_2_is_one_of_differences(seed, people):
    y = np.random.default_rng(seed).normal(size=(people, 2, 2))
    who, a, b = (each.ravel() for each in np.indices(y.shape))
    found = xlbayes.mean_anova(y.ravel(), who, a, b)
    contrasts = [
        (y[:, 0] - y[:, 1]).sum(1),
        (y[..., 0] - y[..., 1]).sum(1),
        np.diff(y[:, 0] - y[:, 1])[:, 0],
    ]
    assert list(found.effect) == ["a", "b", "a:b"]
    assert found.p == pytest.approx([stats.ttest_1samp(each, 0).pvalue for each in contrasts])


def test_a_small_group_that_varies_more_gets_welchs_test():
    rng = np.random.default_rng(3)
    few, many = rng.normal(1, 2, 5), rng.normal(0, 0.5, 20)
    found = xlbayes.mean_anova([*few, *many], range(25), [0] * 5 + [1] * 20)
    welch = stats.ttest_ind(few, many, equal_var=False)
    assert (found.F[0], found.df2[0], found.p[0]) == pytest.approx(
        (welch[0] ** 2, welch.df, welch[1])
    )


def test_a_mixed_design_with_unequal_groups_as_car_has_it():
    values = [(7 * at * at) % 11 + at % 3 * (1 + (at < 12)) for at in range(27)]
    found = xlbayes.mean_anova(values, np.arange(27) // 3, np.arange(27) < 12, np.arange(27) % 3)
    assert pytest.approx([0.459668257, 2.12693722, 0.223863935], rel=1e-7) == found.F
    assert found.p == pytest.approx([0.519553528, 0.161809762, 0.782856298], rel=1e-6)
    assert found.epsilon[1] == pytest.approx(0.910874796, rel=1e-7)


@pytest.mark.parametrize(
    ("people", "levels", "words"),
    [([1, 1, 2, 2], [1, 1, 1, 1], "only one level"), ([1, 1, 1, 2], [1, 1, 2, 2], "two values"),
     ([1, 1, 2, 3], [1, 2, 1, 2], "two participants")],
)  # fmt: skip
def test_what_is_no_factorial_design_is_refused(people, levels, words):
    with pytest.raises(DomainError, match=words):
        xlbayes.mean_anova([1, 2, 4, 7], people, levels)


@pytest.mark.parametrize("name", ["trials", "ratings", "confidence", "roc", "forecasts", "choices"])
def test_every_analysis_with_participants_and_two_factors_has_one(name):
    data = study(people=5, trials=240).assign(half=lambda d: d.index % 240 // 120)
    data = data[~((data["participant"] == 1) & (data["half"] == 1) & (data["group"] == "old"))]
    found = run_on(name, data, participant="participant", between="group", by="half")
    assert set(found.tables["anova"]["effect"]) == {"group", "half", "group:half"}
    assert "half within participants and group between participants" in found.methods
    assert "leaves out 1 participant who lacked a value" in found.methods
    assert "ANOVA" in sheet_parts(opened(found.xlsx()))
    other = run_on(name, data, participant="participant", by="half", between="group")
    assert "half:group" in set(other.tables["anova"]["effect"])


def test_two_conditions_need_none():
    assert (
        "anova" not in run_on("trials", study(), participant="participant", between="group").tables
    )


@pytest.mark.parametrize(
    ("design", "source", "factors"),
    [
        ("within task", "mazancieux", {"by": "task"}),
        ("between order; within difficulty", "wierzchon", {"between": "order", "by": "difficulty"}),
        (
            "between order x scale; within difficulty",
            "wierzchon",
            {"between": ["order", "scale"], "by": "difficulty"},
        ),
    ],
)
def test_published_studies_as_car_has_them(design, source, factors):
    found = xlbayes.analyze.trials(
        shared(f"data/{source}_counts.csv"), stimulus="stimulus", signal=2, response="response",
        participant="participant", count="n", **factors,
    ).tables["anova"]  # fmt: skip
    rows = [
        each for each in shared_rows("reference/factorial_anova.csv") if each["design"] == design
    ]
    assert rows
    for row in rows:
        measure = {"c": "criterion"}.get(row["measure"], row["measure"])
        ours = found.filter(pl.col("measure") == measure, pl.col("effect") == row["effect"])
        names = ["F", "df1", "df2", "partial_eta_squared"]
        expected = [*(float(row[each]) for each in names), float(row["p_gg"] or row["p"])]
        assert ours[[*names, "p"]].row(0) == pytest.approx(expected, rel=1e-6, abs=0)
