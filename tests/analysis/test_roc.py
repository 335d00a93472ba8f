"""Scores: how they are written, limits, missing-value codes and printed rules."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.analysis.test_ratings import answers, text
from tests.support import shared
from xlbayes.analysis.roc.compute import curve
from xlbayes.analyze import roc

ROC = "--score x --label y --positive 1"
WELL, ILL = [0.3, 1.2, 2.5, 4.1, 7.7], [3.3, 6.4, 18.5, 41.0]  # 17 of the 20 pairs are in order


def scores(negatives, positives):
    return text("y,x", [(y, x) for y, xs in enumerate([negatives, positives]) for x in xs])


def area(analyze, data, options=""):
    (row,) = analyze("roc", data, f"{ROC} {options}")
    return pytest.approx(float(row["auc"]))


def printed(run, data, options=""):
    Path("data.csv").write_text(data, encoding="utf-8")
    return run("analyze", "roc", "data.csv", *f"{ROC} {options}".split()).ok()


def rules(run, data, options=""):
    return re.findall(r"^x +(?:positive if )?([^\d ].*?)  ", printed(run, data, options), re.M)


@pytest.mark.parametrize("code", [-999, 9999, 999, 99, -99, -1, -9, 999.9, 888])
def test_a_code_far_outside_the_scores(analyze, code):
    data = scores([*WELL, code], [*ILL, code])
    missing, real = answers(analyze("roc", data, ROC))
    assert "x runs from 0.3 to 41, but is" in analyze.said.stderr
    assert (missing, area(analyze, data, missing)) == (f"--missing {code}", 17 / 20)
    assert "2 were left out: 2 because x is missing" in analyze.said.stdout
    assert area(analyze, data, real) == (17 + 0.5 + (4 if code < 0 else 5)) / 30


@pytest.mark.parametrize(
    ("negatives", "positives", "code"),
    [
        (WELL, [*ILL, -999], -999),
        ([120, 340, 999, 999], [610, 820, 999], 999),  # not far, but piled up
        ([0.1, 0.2, -1], [0.5, 0.9], -1),
        ([1, 1, 2, 2, 3, 9, 9], [3, 4, 4, 5, 5, 9], 9),
        ([101, 113, 124, 0, 0], [119, 135, 152, 0], 0),
        (["10%", "20%", "999%"], ["50%", "15%"], "999%"),
    ],
)
def test_other_codes(analyze, negatives, positives, code):
    missing, real = answers(analyze("roc", scores(negatives, positives), ROC))
    clean = ([x for x in each if x != code] for each in (negatives, positives))
    assert (
        area(analyze, scores(*clean))
        == area(analyze, scores(negatives, positives), missing).expected
    )
    assert analyze("roc", scores(negatives, positives), f"{ROC} {real}")[0]["missing"] == "0"


@pytest.mark.parametrize(
    ("negatives", "positives"),
    [
        (WELL, [*ILL, 4190]),
        ([0, 0, 0, 0, 0, 0.2], [0, 1.5, 80]),
        ([0, 0, 0, 1, 1, 2], [0, 2, 3, 4, 9]),
        ([0, 0, 1, 1, 2], [2, 3, 4, 60]),
        ([-1, -0.4, 0.2], [0.1, 2.5, 4]),
        ([12, 35, 60], [55, 80, 99, 99, 99]),
        ([120, 340], [610, 820, 999]),
        ([0, 0, 0, 44, 90], [85, 150, 199]),
    ],
)
def test_skewed_and_bounded_scores_go_through(analyze, negatives, positives):
    assert analyze("roc", scores(negatives, positives), ROC)[0]["missing"] == "0"


def test_a_code_in_one_score_of_two_leaves_the_other_alone(analyze):
    data = "y,x,w\n0,1,99\n0,2,80\n1,3,120\n1,99,130\n1,4,140\n"
    missing, _ = answers(analyze("roc", data, f"{ROC} --score w"))
    rows = analyze("roc", data, f"{ROC} --score w {missing}")
    assert [row["missing"] for row in rows] == ["1", "0"]
    assert "None was left out.\nRows that lacked a score counted for the others only: 1 for x." in (
        analyze.said.stdout
    )


def test_percent_signs_on_some_rows(analyze, run):
    data = scores([20, "10%", 0], ["80%", 75, "15 %"])
    percent, fraction = answers(analyze("roc", data, ROC))
    assert "row 2: x is '20', but 3 other rows" in analyze.said.stderr
    assert (area(analyze, data, percent), area(analyze, data, fraction)) == (8 / 9, 7 / 9)
    assert rules(run, scores([0.2], ["57.3%", 0.9]), fraction) == ["≥ 0.573"]
    assert rules(run, scores([0, "5%"], ["57.3%"])) == ["≥ 57.3%"]
    data = scores(["70%", 99], ["99%", "10%"])
    assert area(analyze, data, answers(analyze("roc", data, ROC))[2]) == 0.5


def test_a_filter_reads_percentages_as_fractions_and_follows_the_answer_for_bare_numbers(analyze):
    data = "y,x,p\n0,1,60%\n1,2,70%\n1,0,40%\n"
    assert area(analyze, data, "--where p>0.5") == 1
    mixed = data.replace("70%", "70")
    assert answers(analyze("roc", mixed, f"{ROC} --where p>0.5"))
    assert area(analyze, mixed, "--where p>0.5 --bare percent") == 1


@pytest.mark.parametrize(
    ("negatives", "positives", "areas"),
    [
        ([5.5], ["1,234"], {"comma": 1, "none": 0}),
        ([5], ["1,234"], {"comma": 1, "none": 0}),
        (["5,5"], ["1.234"], {"point": 1, "none": 0}),
        ([0.5], ["1,25"], {"none": 1}),
        ([5.5], ["1,234.5"], {"comma": 1}),
        (["5,5"], ["1.234.567"], {"point": 1}),
    ],
)
def test_points_and_commas(analyze, negatives, positives, areas):
    data = scores(negatives, positives)
    found = {each: area(analyze, data, each) for each in answers(analyze("roc", data, ROC))}
    assert found == {f"--thousands {mark}": value for mark, value in areas.items()}


@pytest.mark.parametrize("cell", ["57.3%", "0,573", "0.573"])
def test_a_filter_reads_a_number_exactly(analyze, cell):
    data = f"y;x;p\n0;1;{cell}\n1;2;{cell}\n1;0;0\n"
    assert area(analyze, data, "--where p>=0.573 --where p<=0.573") == 1


def test_semicolons_show_that_a_comma_marks_decimals(analyze):
    assert area(analyze, "y;x;p\n0;2;1,234\n1;1,500;1\n1;9;3\n", "--where p<2") == 0


def test_the_curve_runs_from_corner_to_corner():
    x, y = curve(np.array([0.0, 1, 0, 1]), np.array([1.0, 2, 3, 4]))
    assert (x.tolist(), y.tolist()) == ([1, 0.5, 0.5, 0, 0], [1, 1, 0.5, 0.5, 0])


def test_a_long_curve_keeps_its_shape():
    labels = np.arange(20_000) % 2.0
    values = np.random.default_rng(1).normal(labels)
    x, y = curve(labels, values)
    assert 600 <= len(x) <= 1202
    assert -np.diff(x) @ (y[1:] + y[:-1]) / 2 == pytest.approx(0.7602, abs=0.01)  # Φ(1/√2)


def test_thousands_in_one_score_leave_decimals_in_another(analyze):
    data = 'y,x,w\n0,"5,5",1.234\n1,1.234,2.5\n'
    rows = analyze("roc", data, f"{ROC} --score w --thousands point")
    assert [row["auc"] for row in rows] == ["1", "1"]


@pytest.mark.parametrize("low", ["<0.4", "< 0,01", "≤0.01", "<=0.01", "<LOD"])
def test_values_beyond_a_limit_rank_at_the_ends(analyze, low):
    data = scores([low, low, 0.5, 500], [low, 0.4, 2, ">500", "<NA>"])
    assert area(analyze, data, "--thousands none") == (1 + 2 + 3 + 4) / 16
    assert f"below a limit ({low}; 3 cases) were ranked lowest, as ties." in analyze.said.stdout
    assert "above a limit (>500; 1 case) were ranked highest" in analyze.said.stdout
    assert area(analyze, data, "--thousands none --lower-is-positive") == 6 / 16


def test_a_missing_code_is_not_a_limit(analyze):
    assert area(analyze, scores([1, 99], [">99", 0.5]), "--missing 99") == 0.5


def test_a_cutoff_on_a_limit(run):
    assert rules(run, scores([1, 500], [">500", ">1000"])) == ["> 500"]
    assert rules(run, scores([1, 400], [">=500"])) == ["≥ 500"]
    assert rules(run, scores([0.01, 3], ["<0.01"]), "--lower-is-positive") == ["< 0.01"]
    assert rules(run, scores([2, 3], ["<LOD"]), "--lower-is-positive") == ["< LOD"]
    assert rules(run, scores([2, 3], ["<1"])) == ["every case is positive"]
    assert rules(run, scores(["<0.1234564"], [0.123456489012345])) == ["≥ 0.1234564"]


@pytest.mark.parametrize(("sign", "way"), [("<", 1), (">", -1)])
def test_a_limit_inside_the_measured_values(analyze, run, sign, way):
    data = scores([f"{sign}{0.5 * way}", 0.3 * way], [0.2 * way, 0.7 * way])
    turn = "--lower-is-positive" if way < 0 else ""
    tie, ends = answers(analyze("roc", data, ROC))
    assert "so their order is unknown" in analyze.said.stderr
    assert area(analyze, data, f"{tie} {turn}") == 0.75
    assert f"together with 2 measured values {sign} {0.5 * way}" in analyze.said.stdout
    data = scores([f"{sign}{0.5 * way}"], [0.2 * way])
    assert (area(analyze, data, f"{tie} {turn}"), area(analyze, data, f"{ends} {turn}")) == (0.5, 1)
    assert "though 1 measured value lay" in analyze.said.stdout
    assert rules(run, scores([0.2], ["<0.5"]), f"{ends} --lower x") == ["reported below a limit"]


def test_text_is_refused_without_advice_to_drop_it(analyze):
    analyze("roc", scores(["ND", "<1"], [2]), ROC).refused("row 2: x is 'ND'", "<0.01", "Only if")
    analyze("roc", scores(["<5 years"], [2]), ROC).refused("row 2: x is '<5 years'")


def test_words_as_scores(analyze, run):
    data = scores(["low", "Low", "mid", ""], ["mid", "high", "high"])
    analyze("roc", data, ROC).refused("--order")
    assert area(analyze, data, "--order low,mid,high") == 17 / 18
    assert "were ranked low < mid < high" in analyze.said.stdout
    assert rules(run, data, "--order high,mid,low --lower x") == ["≤ mid", "≤ high"]
    rows = analyze("roc", "y,x,w\n0,b,2\n1,a,1\n", f"{ROC} --score w --order b,a")
    assert [row["auc"] for row in rows] == ["1", "0"]
    assert area(analyze, scores([2], [1]), "--order 2,1") == 1


def test_a_cutoff_is_as_short_as_serves(run):
    assert rules(run, scores([0.41], [0.6123456789017])) == ["≥ 0.612345"]
    assert rules(run, scores([0.612345], [0.6123456789017])) == ["≥ 0.6123456"]
    assert rules(run, scores([1], [0.6123451789017]), "--lower x") == ["≤ 0.612346"]
    assert rules(run, scores([0.1], [0.123456789012])) == ["≥ 0.123456789012"]
    assert rules(run, scores([0.3], [0.1 + 0.2])) == ["≥ 0.30000000000000004"]
    assert rules(run, scores([1], [0]), "--lower x") == ["≤ 0"]


@given(
    st.lists(st.integers(0, 40), min_size=4, max_size=12),
    st.floats(-1e6, 1e6).filter(lambda start: start % 1),
    st.sampled_from([1e-15, 1e-12, 1e-7, 0.37]),
    st.booleans(),
)
def test_a_printed_rule_gives_the_printed_rates(tmp_path_factory, steps, start, step, lower):
    values = np.array([start + step * each * abs(start) for each in steps])
    path = tmp_path_factory.mktemp("rule") / "data.csv"
    path.write_text(scores(values[::2].tolist(), values[1::2].tolist()))
    found = roc(
        path,
        score=["x"],
        label="y",
        positive=["1"],
        lower_is_positive=lower,
        real=list(map(str, values)),
    )
    for _, rule, sensitivity, specificity, *_ in found.tables["cutoffs"].rows():
        called = np.ones(len(values), bool)
        if rule != "every case is positive":
            sign, bar = rule.split()[2:4]
            called = values >= float(bar) if sign == "≥" else values <= float(bar)
        assert (called[1::2].mean(), (~called[::2]).mean()) == (sensitivity, specificity)


def test_a_comparison_gives_its_own_cases_and_areas(run):
    data = "y,x,w\n0,1,1\n0,2,4\n0,6,\n1,3,2\n1,4,3\n1,5,5\n"
    lines = printed(run, data, "--score w").split("comparisons\n")[1].splitlines()[:2]
    found = dict(zip(*(re.split("  +", line) for line in lines), strict=True))
    assert [found[key] for key in ("AUC A", "AUC B", "Difference", "Positives", "Negatives")] == [
        "1.000", "0.667", "0.333", "3", "2",
    ]  # fmt: skip


def test_the_methods_describe_only_what_was_made(analyze, run):
    one, two = scores(WELL, ILL), "y,x,w\n0,1,1\n0,2,4\n1,3,2\n1,4,5\n"
    words = ["DeLong", "Youden", "paired", "Wilson"]
    assert [word in printed(run, one) for word in words] == [True, True, False, True]
    assert "paired" in printed(run, two, "--score w")
    assert "DeLong" not in printed(run, scores([1, 2], [3, 4]))
    analyze("roc", two, f"{ROC} --score w")
    assert [word in analyze.said.stdout for word in words] == [True, False, False, False]


def test_the_known_cases(analyze):
    options = "--score s --label y --positive 1"
    (row,) = analyze("roc", shared("cases/data/detection-limit.csv"), options)
    assert float(row["auc"]) == pytest.approx(0.8)
    path = shared("cases/data/mixed-percent.csv")
    analyze("roc", path, "--score m --label diagnosis --positive ill").asked("--bare percent")
