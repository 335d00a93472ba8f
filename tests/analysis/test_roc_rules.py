"""Scores: cut-offs chosen beforehand, comparisons between groups, and repeated cases."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import xlbayes as xb
from tests.analysis.test_roc import ROC, scores
from xlbayes.analyze import roc

SAMPLES = Path(__file__).parents[2] / "docs/samples"
ILL = {"label": "diagnosis", "positive": "ill"}
MARKERS = pl.read_csv(SAMPLES / "simulated-markers.csv")
EYES = pl.read_csv(SAMPLES / "simulated-eyes.csv")


def eyes(frame=EYES, **options):
    return roc(frame, score="thickness", lower_is_positive=True, **ILL, **options)


def error(result):
    return result.table[1][result.table[0].index("auc_se")]


def test_against_proc_1_18_0():
    frame = MARKERS.with_columns(later=pl.int_range(120) >= 50)
    (row,) = roc(frame, score="marker_a", by="later", **ILL).tables["comparisons"].to_dicts()
    assert [row[key] for key in ("auc_a", "auc_b")] == pytest.approx(
        [0.800356506239, 0.888888888889]
    )
    errors = roc(frame, score="marker_a", by="later", **ILL).tables["results"]["auc_se"]
    assert row["difference"] / np.hypot(*errors) == pytest.approx(-1.093448270959)
    found = roc(MARKERS, score="marker_a", cutoff=11.5, specificity=[0.9, "95%", 1], **ILL)
    rules = found.tables["cutoffs"].head(4)
    assert rules["sensitivity"].to_list() == pytest.approx([31 / 42, 23 / 42, 17 / 42, 8 / 42])
    assert rules["specificity"].to_list() == pytest.approx([64 / 78, 71 / 78, 75 / 78, 1])


@pytest.mark.parametrize(
    ("well", "ill", "options", "rule", "rates"),
    [
        ([1, 2], [2, 3], "--cutoff 2", "≥ 2", (1, 0.5)),
        ([1, 2], [2, 3], "--cutoff X=2,5 --cutoff 1", "≥ 2.5", (0.5, 1)),
        ([0, -1], [-1, -3], "--cutoff -1 --lower x", "≤ -1", (1, 0.5)),
        (["a", "b"], ["b", "c"], "--order a,b,c --cutoff C", "≥ c", (0.5, 1)),
        (["c", "b"], ["b", "a"], "--order a,b,c --cutoff b --lower x", "≤ b", (1, 0.5)),
        (["10%", "60%"], ["57.3%"], "--cutoff 57.3%", "≥ 57.3%", (1, 0.5)),
        (["10%", "60%"], ["57.3%"], "--cutoff 58", "≥ 58%", (0, 0.5)),
        ([0.1, 0.6], [0.573], "--cutoff 57.3%", "≥ 0.573", (1, 0.5)),
        (["<0.5", 2], [0.5, ">5"], "--cutoff 0.5", "≥ 0.5", (1, 0.5)),
        (["<0.5", 2], [0.5, ">5"], "--cutoff 5", "≥ 5", (0.5, 1)),
        (["<0.5", 2], ["<0.5"], "--cutoff 0.5 --lower x", "≤ 0.5", (1, 0.5)),
        ([1, 2, 2, 4], [2, 3], "--specificity 0,5", "≥ 3", (0.5, 0.75)),
        ([1, 2, 2, 4], [2, 3], "--specificity 80%", "no case is positive", (0, 1)),
    ],
)
def test_a_rule_that_is_asked_for(analyze, well, ill, options, rule, rates):
    row = analyze("roc", scores(well, ill), f"{ROC} {options} --table cutoffs")[0]
    assert row["rule"].removeprefix("positive if ") == rule
    assert (float(row["sensitivity"]), float(row["specificity"])) == rates


@pytest.mark.parametrize(
    ("well", "options", "words"),
    [
        ([1], "--cutoff high", "must be a number alone"),
        ([1], "--cutoff '>=2'", "must be a number alone"),
        ([1], "--cutoff z=2", "'z'"),
        ([1], "--cutoff 50%", "goes beyond 1"),
        ([1], "--order 1,3 --cutoff 2", "is not a value of x"),
        ([1], "--specificity 90", "0.9 or 90%"),
        (["<0.5"], "--cutoff 0.3", "values < 0.5 could lie on either side"),
        (["<=0.5"], "--cutoff 0.5", "either side"),
        ([">5"], "--cutoff 6", "either side"),
    ],
)
def test_a_rule_that_cannot_be_applied(analyze, well, options, words):
    analyze("roc", scores(well, [3]), f"{ROC} {options}").refused(words)


def test_a_cutoff_with_two_readings_is_not_guessed_at(analyze):
    analyze("roc", scores([1], [3]), f"{ROC} --cutoff 1,234").asked("--thousands comma")
    analyze("roc", scores(["1%"], ["60%"]), f"{ROC} --cutoff 0.5").refused("0.5% or 50%")


def test_a_cutoff_for_one_score_of_two():
    found = roc(MARKERS, score=["marker_a", "marker_b"], cutoff={"marker_b": 11}, **ILL)
    rules = found.tables["cutoffs"].filter(chosen="beforehand")
    assert rules.select("score", "rule").rows() == [("marker_b", "positive if ≥ 11")]


@pytest.mark.parametrize("name", ["patient", "Case ID", "id", "Subj_idx"])
def test_repeated_cases_are_allowed_for_unasked(name):
    given = -EYES["thickness"], EYES["diagnosis"], "ill"
    found = eyes(EYES.rename({"patient": name}), cutoff=85)
    assert error(found) == pytest.approx(xb.roc_summary(*given, clusters=EYES["patient"]).auc_se)
    assert error(found) > 1.2 * xb.roc_summary(*given).auc_se
    assert f"Rows of one {name} were not taken as independent" in found.methods
    plain = eyes(EYES.drop("patient"), cutoff=85)
    assert (
        found.tables["cutoffs"]["sensitivity_low"][0]
        < plain.tables["cutoffs"]["sensitivity_low"][0]
    )


def test_which_column_is_the_cluster():
    expected = error(eyes())
    assert error(eyes(EYES.rename({"patient": "who"}), cluster="who")) == expected
    twice = pl.concat([EYES.with_row_index("image_id")] * 2)
    assert error(eyes(twice, cluster="image_id")) == pytest.approx(expected)
    assert "DeLong et al." in eyes(EYES.drop("patient").with_columns(case="diagnosis")).methods
    labelled = EYES.select("thickness", patient="diagnosis")
    assert (
        "DeLong et al." in roc(labelled, score="thickness", label="patient", positive="ill").methods
    )


def test_intervals_are_left_out_where_no_cluster_will_do():
    crossed = EYES.rename({"eye": "reader"})
    found = eyes(crossed, specificity=0.9)
    assert np.isnan(error(found))
    assert found.tables["cutoffs"]["sensitivity_low"].fill_nan(None).is_null().all()
    assert "add by='reader'" in found.methods
    assert error(eyes(crossed, by="reader")) > 0
    gaps = EYES.with_columns(pl.col("patient").replace("p1", ""))
    assert np.isnan(error(eyes(gaps)))
    assert "2 because patient is missing" in eyes(gaps, cluster="patient").methods


def test_groups_are_compared_only_if_they_share_no_case():
    assert "comparisons" not in eyes(by="eye").tables
    assert "have a patient in common" in eyes(by="eye").methods
    rows = eyes(by=["site", "eye"]).tables["comparisons"].select("eye", "a", "b").rows()
    assert rows == [("left", "north", "south"), ("right", "north", "south")]
    found = eyes(by="site")
    (row,), errors = found.tables["comparisons"].to_dicts(), found.tables["results"]["auc_se"]
    assert row["z"] == pytest.approx(row["difference"] / np.hypot(*errors), rel=0.05)
    # The sites have 18 and 15 ill patients.
    assert row["df"] == pytest.approx(
        (errors**2).sum() ** 2 / (errors**4 / pl.Series([17, 14])).sum()
    )
