"""A group's M-ratio, means of rating fits, and sliders cut into levels."""

import numpy as np
import polars as pl
import pytest

from benchmarks.calibration.ratings import confidence_counts, rating_counts
from xlbayes.analyze import confidence, ratings
from xlbayes.errors import InputError

COUNTED = {"stimulus": "s", "signal": 1, "participant": "who", "count": "n"}
ANSWERS = {**COUNTED, "response": "a", "confidence": "c"}


def rows(**tasks):
    """From each task's counts, by person, class and category."""
    frames = []
    for task, counts in tasks.items():
        who, shown, rating = counts.nonzero()
        side = rating - (counts.shape[2] - 1) / 2
        columns = {"who": who, "s": shown, "r": rating, "a": 1 * (side > 0), "c": abs(side) + 0.5}
        frames.append(pl.DataFrame(columns | {"n": counts[counts > 0], "task": [task] * len(who)}))
    return pl.concat(frames)


def of(result, table, measure):
    return result.tables[table].filter(measure=measure)


def test_short_accurate_sessions_give_the_true_ratio():
    rng = np.random.default_rng(1)
    dprimes = {"easy": 2.5, "hard": 1.2, "middle": 1.8}
    data = rows(**{task: confidence_counts(rng, 300, 48, 6, d, 1) for task, d in dprimes.items()})
    result = confidence(data, **ANSWERS, by="task")
    assert result.tables["results"].filter(task="easy")["m_ratio"].mean() < 0.9
    assert of(result, "summary", "m_ratio")["mean"].to_list() == pytest.approx([1] * 3, abs=0.07)
    meta_d = of(result, "summary", "meta_d")["mean"].to_list()
    assert meta_d == pytest.approx(list(dprimes.values()), rel=0.07)
    assert of(result, "anova", "m_ratio")["p"][0] > 0.05
    assert of(result, "comparisons", "m_ratio")["p_holm"].min() > 0.05


def test_a_real_difference_is_found_whatever_the_order_of_people():
    rng = np.random.default_rng(2)
    a, b = (confidence_counts(rng, 40, 100, 4, 1.5, ratio) for ratio in (1, 0.5))
    found, again = (
        of(
            confidence(rows(a=a[::step], b=b[::step]), **ANSWERS, by="task"),
            "comparisons",
            "m_ratio",
        )
        for step in (1, -1)
    )
    assert 0 < found["low"][0] < 0.5 < found["high"][0]
    assert found["t"][0] == pytest.approx(again["t"][0])


def test_a_group_at_chance_has_no_ratio():
    counts = np.random.default_rng(3).multinomial(30, [1 / 6] * 6, (20, 2))
    result = confidence(rows(a=counts), **ANSWERS)
    assert set(result.tables["summary"]["measure"]) == {"dprime", "criterion", "type2_auc"}
    assert "The group has no meta-d′ or M-ratio" in result.methods


def test_someone_without_a_fit_is_charted_and_counted_rightly():
    counts = confidence_counts(np.random.default_rng(4), 12, 100, 2, 1.5, 1)
    counts[0], counts[1, 0] = [[30, 20, 0, 0], [0, 0, 20, 30]], 0
    result = confidence(rows(a=counts), **ANSWERS)
    assert [of(result, "summary", name)["n"][0] for name in ("m_ratio", "meta_d")] == [10, 11]
    assert "Group M-ratio" in [each.title for each in result.svgs()]


@pytest.mark.parametrize(("unfitted", "measures"), [(2, 5), (3, 1)])
def test_over_a_tenth_without_a_fit_leaves_the_empirical_area(unfitted, measures):
    counts = rating_counts(np.random.default_rng(5), (99, 99), 6, np.full(20, 1.2), np.ones(20))
    counts[:unfitted] = [9, 9, 9, 0, 0, 0], [0, 0, 0, 9, 9, 9]
    result = ratings(rows(a=counts), **COUNTED, rating="r")
    assert len(result.tables["summary"]) == measures
    assert of(result, "summary", "auc_empirical")["n"][0] == 20
    assert ("3 of 20 participants had no fit" in result.methods) == (measures == 1)
    assert "sigma" in result.tables["wide"].columns


def slider():
    """Two people, who use different parts of the slider, with 400 values each."""
    rng = np.random.default_rng(6)
    who, shown = np.repeat([1, 2], 400), np.tile([0, 1], 400)
    evidence = rng.normal(shown - 0.5)
    columns = {"who": who, "s": shown, "a": 1 * (evidence > 0), "task": np.arange(800) // 4 % 2}
    return pl.DataFrame(columns | {"c": abs(evidence) * who + 3 * who, "n": [1] * 800})


@pytest.mark.parametrize("analysis", [confidence, ratings])
def test_a_slider_is_cut_at_each_persons_quantiles_over_all_conditions(analysis):
    with pytest.raises(InputError, match="bins"):
        analysis(slider(), **ANSWERS)
    by_hand = slider().with_columns((pl.col("c").rank().over("who") - 1) // 100)
    cut = analysis(slider(), **ANSWERS, by="task", bins=4)
    assert cut.counts.tolist() == analysis(by_hand, **ANSWERS, by="task").counts.tolist()
    assert "4 levels at the quantiles of each who's trials" in cut.methods


def test_bins_weigh_counts_and_keep_ties_together():
    table = pl.DataFrame({"r": range(6), "x": [9, 6, 5, 4, 3, 13], "y": [1, 4, 5, 1, 2, 27]})
    long = table.unpivot(["x", "y"], index="r", variable_name="s", value_name="n")
    expected = [[[15, 12, 0, 13], [5, 8, 0, 27]]]
    assert ratings(table, counts=("x", "y"), rating="r", bins=4).counts.tolist() == expected
    found = ratings(long, stimulus="s", signal="y", rating="r", count="n", bins=4)
    assert found.counts.tolist() == expected


@pytest.mark.parametrize("bins", [0, 1, 2.5, "many", 101])
def test_bins_must_be_a_usable_number(bins):
    with pytest.raises(InputError, match="whole number from 2 to 100"):
        confidence(slider(), **ANSWERS, bins=bins)
