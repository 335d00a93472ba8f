"""A result opens with its answer. The expected figures come from scipy, or from counting."""

import re
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest
from scipy import stats

from tests.support import ROOT
from xlbayes.analysis.results.rounding import figure, p_value, percent
from xlbayes.analysis.results.wording import fitted
from xlbayes.analyze import choices, confidence, forecasts, ratings, roc, trials

SAMPLES = ROOT / "docs" / "samples"
YES = {"stimulus": "kind", "signal": "old", "response": "key", "yes": "y", "count": "n"}
PEOPLE = YES | {"participant": "participant"}
ILL = {"label": "truth", "positive": 1}
z = NormalDist().inv_cdf


def sessions(hits, columns=("participant", "task")):
    """For each key, so many hits of 40, and 10 false alarms of 40."""
    rows = [
        (*key, *answer, n)
        for key, hit in hits.items()
        for answer, n in zip(
            [(kind, said) for kind in ("old", "new") for said in "yn"],
            (hit, 40 - hit, 10, 30),
            strict=True,
        )
    ]
    return pl.DataFrame(rows, [*columns, "kind", "key", "n"], orient="row")


def tasks(shared=True, **hits):
    return sessions(
        {
            (f"p{at}" if shared else f"{task}{at}", task): hit
            for task, own in hits.items()
            for at, hit in enumerate(own)
            if hit
        }
    )


def dprimes(hits):
    return np.array([z((hit + 0.5) / 41) - z(10.5 / 41) for hit in hits])


def interval(values):
    return "{:.2f} to {:.2f}".format(*stats.ttest_1samp(values, 0).confidence_interval())


def signed(text):
    return text.replace("-", "−")


EASY, HARD, MIDDLE = [35, 33, 37, 31, 36], [26, 28, 27, 25, 31], [30, 33, 29, 27, 32]


def test_two_conditions_within_people():
    easy, hard = dprimes(EASY), dprimes(HARD)
    test = stats.ttest_rel(easy, hard)
    assert trials(tasks(easy=EASY, hard=HARD), **PEOPLE, by="task").headline == (
        "The analysis used 800 trials from 5 people, with task (2 levels) within participants. "
        f"Mean d′ was higher for easy ({easy.mean():.2f}, 95% CI {interval(easy)}) than for hard "
        f"({hard.mean():.2f}, {interval(hard)}), t(4) = {test.statistic:.2f}, "
        f"p = {f'{test.pvalue:.3f}'[1:]}. Signal meant kind = “old”; yes meant key = “y”."
    )


def test_two_groups_of_which_the_first_is_lower():
    test = stats.ttest_ind(dprimes(HARD), dprimes(EASY), equal_var=False)
    said = trials(tasks(False, drug=HARD, placebo=EASY), **PEOPLE, by="task").headline
    assert "10 people, with task (2 levels) between participants" in said
    assert "was lower for drug" in said
    assert signed(f"t({test.df:.2f}) = {test.statistic:.2f}") in said


def test_a_test_that_is_not_significant_names_no_direction():
    test = stats.ttest_rel(dprimes(MIDDLE), dprimes(MIDDLE[::-1]))
    said = trials(tasks(one=MIDDLE, two=MIDDLE[::-1]), **PEOPLE, by="task").headline
    low, high = test.confidence_interval()
    assert (
        signed(f"0.00 (95% CI {low:.2f} to {high:.2f}), was not significant, t(4) = 0.00") in said
    )
    assert not re.search("higher|lower|no difference", said)


def test_the_direction_is_that_of_the_test_where_the_means_point_the_other_way():
    one, two = [24, 25, 27, 26, 39, 39, 39], [28, 30, 31, 31, 0, 0, 0]
    assert dprimes(one).mean() > dprimes(two[:4]).mean()
    said = trials(tasks(one=one, two=two), **PEOPLE, by="task").headline
    assert "3 lacked some condition" in said
    assert "Where both were measured" in said
    assert "was significant (one was lower), t(3) = −" in said


def test_three_groups_get_the_anova_and_no_pair():
    test = stats.f_oneway(*map(dprimes, (EASY, HARD, MIDDLE)))
    said = trials(tasks(False, one=EASY, two=HARD, three=MIDDLE), **PEOPLE, by="task").headline
    assert (
        f"significant for task (F(2, 12) = {test.statistic:.2f}, p = {f'{test.pvalue:.3f}'[1:]})"
        in said
    )
    assert not re.search(r"higher|lower|t\(", said)


def test_a_mixed_design():
    hits = {
        (f"{age}{at}", task, age): hit + at % 2 * (age == "young")
        for age in ("young", "aged")
        for task, own in [("easy", EASY), ("hard", HARD)]
        for at, hit in enumerate(own)
    }
    frame = sessions(hits, ["participant", "task", "Q1: age"])
    result = trials(frame, **PEOPLE, by=["task", "Q1: age"])
    assert "task (2 levels) within participants and Q1: age (2 levels) between" in result.headline
    assert re.search(r"for task \(F\(1, 8\).*not for Q1: age .* or task × Q1: age", result.headline)
    assert result.excerpts(3)["anova"].rows[2][:2] == ["d′", "task × Q1: age"]


def test_reversed_keys_withhold_the_summary_or_are_omitted():
    frame = tasks(only=EASY).vstack(
        pl.DataFrame(
            [("p9", "only", *each) for each in [("old", "y", 5), ("old", "n", 35)]]
            + [("p9", "only", *each) for each in [("new", "y", 30), ("new", "n", 10)]],
            tasks(only=EASY).schema,
            orient="row",
        )
    )
    withheld = trials(frame, **PEOPLE).headline
    assert "The summary is withheld, because p9 scored far below chance" in withheld
    assert "Mean" not in withheld
    omitted = trials(frame, **PEOPLE, below_chance="omit").headline
    assert f"Mean d′ was {dprimes(EASY).mean():.2f} (95% CI {interval(dprimes(EASY))})" in omitted
    assert "omits p9" in omitted
    assert "In 1 of the 6" in trials(frame, **PEOPLE, below_chance="keep").headline
    assert (
        "swapped for participant=p9" in trials(frame, **PEOPLE, swap_keys="participant=p9").headline
    )
    alone = trials(frame, **PEOPLE, where="participant=p9").headline
    assert "80 trials from 1 person" in alone
    assert "Note that d′ is far below chance" in alone
    assert "400 trials were left out because participant is not p9" in alone


def test_pooled_people_and_unanswered_trials():
    frame = tasks(only=EASY).with_columns(key=pl.when(pl.col("n") != 3).then("key"))
    said = trials(frame, **YES).headline
    assert "397 trials, pooled over people (participant)" in said
    assert "no intervals" in said
    assert "95%" not in said
    assert "3 trials were left out because key is missing" in said


def test_limits_and_estimates_that_do_not_exist():
    perfect = pl.DataFrame({"kind": ["old", "new"], "key": ["y", "n"], "n": [20, 20]})
    said = trials(perfect, **YES).headline
    assert "with no participant column" in said
    assert re.search(rf"d′ was {2 * z(20.5 / 21):.2f} \(95% CI from \S+ with no upper limit", said)
    said = trials(perfect, **YES, correction="none").headline
    assert re.search("d′ was undefined .*no upper limit.* without a correction", said)
    right = pl.DataFrame({"right": [1] * 12})
    result = trials(right, task="triangle", correct="right")
    low = result.tables["results"]["dprime_low"].item()
    assert f"d′ was undefined (95% CI from {low:.2f}, with no upper limit)" in result.headline
    assert f"{low:.3f} or more" in result.excerpts(1)["results"].rows[0]


@pytest.mark.parametrize(("right", "verdict"), [(15, "was significant"), (12, "not significant")])
def test_a_triangle_test(right, verdict):
    frame = pl.DataFrame({"right": [1] * right + [0] * (30 - right)})
    p = stats.binomtest(right, 30, 1 / 3, "greater").pvalue
    low, high = stats.binomtest(right, 30).proportion_ci()
    said = trials(frame, task="triangle", correct="right").headline
    assert f"The share right was {right / 30:.2f} (95% CI {low:.2f} to {high:.2f})" in said
    assert f"{verdict}, p = {f'{p:.3f}'[1:]}" in said
    p = stats.binomtest(right, 30, 0.4 + 0.6 / 3, "less").pvalue
    said = trials(frame, task="triangle", correct="right", similar=0.4).headline
    assert re.search(f"fewer than 40% can tell the difference was .*{f'{p:.3f}'[1:]}", said)


def test_a_panel_has_its_mean_share_and_each_products_test():
    path = SAMPLES / "simulated-triangle.csv"
    said = trials(path, task="triangle", correct="correct", participant="assessor", by="product")
    shares = pl.read_csv(path).pivot(
        "product", index="assessor", values="correct", aggregate_function="mean"
    )
    salt, sugar = shares["less salt"], shares["less sugar"]
    assert f"lower for less salt ({salt.mean():.2f}, " in said.headline
    assert signed(f"t(11) = {stats.ttest_rel(salt, sugar).statistic:.2f}") in said.headline
    assert re.search("significant for less sugar .* but not for less salt", said.headline)


def test_ratings_of_hanley_and_mcneil():
    """They give an area of 0.893 under the points, and 0.911 under the fit."""
    frame = pl.DataFrame({"well": [33, 6, 6, 11, 2], "ill": [3, 2, 2, 11, 33]})
    said = ratings(frame, counts=["well", "ill"]).headline
    assert "109 trials" in said
    assert f"dₐ was {2**0.5 * z(0.9113):.2f} (95% CI" in said
    assert "the scale may be reversed" in ratings(frame, counts=["ill", "well"]).headline
    apart = pl.DataFrame({"well": [10, 10, 0, 0], "ill": [0, 0, 10, 10]})
    said = ratings(apart, counts=["well", "ill"]).headline
    assert "dₐ is not given" in said
    assert "The empirical AUC was 1.000. There is no interval." in said


def test_confidence_gives_the_groups_ratio():
    names = {name: name for name in ("stimulus", "response", "confidence", "participant")}
    result = confidence(SAMPLES / "simulated-confidence.csv", **names, signal="right")
    row = result.tables["summary"].filter(measure="m_ratio").row(0, named=True)
    assert (
        "Group M-ratio was {mean:.2f} (95% CI {low:.2f} to {high:.2f})".format(**row)
        in result.headline
    )


def area(frame, score):
    ill, well = (frame.filter(truth=each)[score] for each in (1, 0))
    return stats.mannwhitneyu(ill, well).statistic / len(ill) / len(well)


@pytest.fixture(scope="module")
def scores():
    rng, truth = np.random.default_rng(2), np.arange(240) % 2
    columns = {
        name: rng.normal(truth * gap) for name, gap in [("weak", 0.3), ("fair", 1), ("good", 2)]
    }
    return pl.DataFrame(
        {"truth": truth, **columns, "who": np.arange(240) // 80, "slide": np.arange(240) % 80}
    )


def test_scores(scores):
    said = roc(scores, score=["weak", "good"], **ILL).headline
    assert "240 cases (50% positive)" in said
    assert re.search(
        rf"lower for weak \({area(scores, 'weak'):.3f}.*good \({area(scores, 'good'):.3f}", said
    )
    said = roc(scores, score=["weak", "fair", "good"], **ILL).headline
    assert "Of 3 comparisons, 3 were significant, with no adjustment" in said
    said = roc(scores, score="good", **ILL, lower_is_positive=True, cutoff=1).headline
    found = (scores.filter(truth=1)["good"] <= 1).mean()
    assert f"sensitivity was {found:.2f}" in said
    assert "below 0.5" in said
    assert "lower scores pointed to it" in said


def test_clusters_and_readers(scores):
    assert (
        "allow for 80 clusters (slide)"
        in roc(scores, score="fair", **ILL, cluster="slide").headline
    )
    said = roc(scores, score="fair", **ILL, cluster="slide", participant="who").headline
    mean = np.mean([area(each, "fair") for each in scores.partition_by("who")])
    assert f"from 3 people (who). Mean AUC was {mean:.3f}" in said
    assert "both the readers and 80 shared cases" in said
    pair = scores.head(2).with_columns(slide=0)
    said = roc(pl.concat([pair, pair]), score="fair", **ILL, cluster="slide").headline
    assert "There is no interval" in said
    assert "Intervals" not in said


def test_forecasts():
    frame = pl.read_csv(SAMPLES / "simulated-forecasts.csv")
    rain, given = frame["weather"] == "rain", {"outcome": "weather", "event": "rain"}
    bold, careful = ((frame[name] - rain) ** 2 for name in ("bold", "careful"))
    said = forecasts(frame, forecast=["bold", "careful"], **given).headline
    assert f"higher (worse) for bold ({bold.mean():.3f}" in said
    assert f"t(363) = {stats.ttest_rel(bold, careful).statistic:.2f}, p < .001" in said
    said = forecasts(frame, forecast="bold", **given, cluster="week").headline
    assert f"before {(frame['bold'].filter(rain) >= 0.5).mean():.0%} of events" in said
    assert "clusters (week)" in said
    gaps = frame.with_columns(bold=pl.when(pl.col("week") > 1).then("bold"))
    said = forecasts(gaps, forecast=["bold", "careful"], **given).headline
    assert "Where both were measured" in said
    assert "missing for bold in 7 rows" in said


def test_choices():
    given = {"choice": "choice", "risky": "risky", "payoff": "payoff", "participant": "participant"}
    result = choices(SAMPLES / "simulated-choices.csv", **given, where="problem=common")
    rows = result.tables["results"]
    best = rows.sort("bic").unique("participant", keep="first")["learner"]
    (most,) = best.mode()
    assert f"“{most}” ({(best == most).sum()} of 12 people)" in result.headline
    learner, bic = rows.group_by("learner").agg(pl.sum("bic")).sort("bic").row(0)
    assert f"By total BIC it was “{learner}” ({bic:.1f})" in result.headline


def study(rng):
    """A design of any shape with gaps in it, whose labels may be long and nearly alike."""
    long = "a label of far too many words to be quoted " * rng.integers(2)
    sizes = [[], [2], [2], [2], [2], [3], [9], [2, 3], [2, 2, 2]][rng.integers(9)]
    people = rng.choice([1, 2, 8, 8])
    cells = np.indices([people, *sizes]).reshape(len(sizes) + 1, -1)
    if sizes and rng.random() < 0.3:
        cells[0] += people * cells[1]
    kept = (rng.random(cells.shape[1]) > rng.choice([0, 0.1])) | (np.arange(cells.shape[1]) == 0)
    who, *levels = cells[:, kept].repeat(40, axis=1)
    old = np.arange(len(who)) % 2
    strength = rng.normal(old * (1.5 + rng.choice([-1.2, 0, 1.5]) * (sum(levels) % 2)))
    by = {
        f"{long}factor{at}": [f"{long}level{n} {long}" for n in own]
        for at, own in enumerate(levels)
    }
    frame = pl.DataFrame(
        {
            f"{long}who": [f"{long}person{each}" for each in who],
            f"{long}kind": np.where(old, f"{long}old", "new"),
            "key": np.where(strength > 0.6, "y", "n"),
            "right": (strength > 0.6) == old,
            "sure": np.digitize(abs(strength - 0.6), [0.5, 1.2]) + 1,
            "chance": 1 / (1 + np.exp(0.6 - strength)),
            f"{long}use": np.where(rng.random(len(who)) < 0.05, f"{long}no", "yes"),
            **by,
        }
    )
    shared = {"participant": f"{long}who", "by": list(by), "where": {f"{long}use": "yes"}}
    return frame, shared, f"{long}kind", f"{long}old"


ANSWERS = {"response": "key", "yes": "y"}
CALLS = {
    "dprime": lambda f, k, s, **o: trials(
        f, stimulus=k, signal=s, **ANSWERS, below_chance="keep", **o
    ),
    "share_right": lambda f, k, s, **o: trials(f, task="2afc", correct="right", **o),
    "auc": lambda f, k, s, **o: roc(f, score="chance", label=k, positive=s, **o),
    "brier": lambda f, k, s, **o: forecasts(f, forecast="chance", outcome=k, event=s, **o),
}


@pytest.mark.parametrize("measure", CALLS)
def test_any_design_fits_and_agrees_with_its_tables(measure):
    rng, verdicts = np.random.default_rng(list(CALLS).index(measure)), set()
    for _ in range(30):
        frame, shared, kind, signal = study(rng)
        result = CALLS[measure](frame, kind, signal, **shared)
        said, tables = result.headline, result.tables
        assert len(said.split()) <= 120
        assert not re.search(r"\b(nan|inf|None)\b|_|  |\de-", said), said
        assert "left out" in said or "None was left out" in result.methods, said
        printed = str(result).removeprefix(said).partition("\nMethods\n")[0]
        assert max(map(len, printed.splitlines())) <= 120
        way = re.search(r"was (higher|lower)\b", said)
        means = tables["summary"].filter(measure=measure) if "summary" in tables else []
        if len(means) != 2 or "comparisons" not in tables or len(tables["wide"]) == 1:
            assert not way, said
            continue
        test = tables["comparisons"].filter(measure=measure).row(0, named=True)
        p = test["p"] or 1
        expected = ("higher" if test["difference"] > 0 else "lower") if p < 0.05 else None
        assert (way and way[1]) == expected, said
        if stated := re.search(r"\) = \S+, p = (\.\d+)", said):
            assert float(stated[1]) == pytest.approx(p, abs=5e-4)
        assert not re.search(r"for (.*) \(.*\) than for \1 \(", said)
        verdicts.add(expected)
    assert None in verdicts
    assert verdicts & {"higher", "lower"}


def test_the_last_parts_are_shortened_first_and_dropped_only_if_they_must_be():
    def words(letter, n):
        return " ".join(letter * n)

    said = fitted([[words("a", 70), "A"], [words("b", 60), "B"]])
    assert said == f"{words('a', 70)} B"
    assert fitted([[words("a", 70)], [words("b", 60)]]) == f"{words('a', 70)} The methods say more."


def test_rounding_misleads_nobody():
    values = -4.4e-16, 0.99996, -0.0004, 12.3456, 1.0
    assert list(map(figure, values)) == ["0.000", "0.99996", "-0.0004", "12.346", "1.000"]
    shown = map(p_value, (0.00099, 0.001, 0.0496, 0.05, 1))
    assert list(shown) == ["< .001", ".001", "< .05", ".050", "> .999"]
    assert list(map(percent, (0, 0.003, 0.356, 0.998))) == ["0%", "0.3%", "36%", "99.8%"]


def test_the_terminal_opens_with_it_even_when_it_saves(run):
    frame = tasks(easy=EASY, hard=HARD)
    frame.write_csv("d.csv")
    result = trials(frame, **PEOPLE, by="task")
    options = [word for name, value in PEOPLE.items() for word in (f"--{name}", value)]
    command = ["analyze", "trials", "d.csv", *options, "--by", "task"]
    first, *blocks = run(*command).ok().split("\n\n")
    titles = [each.partition("\n")[0] for each in blocks]
    assert titles == ["Summary", "Conditions compared", "Each participant", "Methods"]
    assert first == run(*command, "-o", "out.csv").ok().splitlines()[0] == result.headline
    assert result._repr_html_().startswith(f"<p><strong>{first}</strong>")


def test_only_a_scale_that_ends_at_one_gets_more_decimals_just_under_it():
    hits = 8413  # of 10,000, and half of the noise trials are false alarms
    assert 0.9995 < z(hits / 10_000) < 0.9999
    counts = {"near": [hits, 10_000 - hits, 50, 50], "sure": [9999, 1, 50, 50]}
    rows = [
        (who, task, kind, key, n)
        for who in ("a", "b")
        for task, own in counts.items()
        for kind, key, n in zip(["old", "old", "new", "new"], "ynyn", own, strict=True)
    ]
    frame = pl.DataFrame(rows, ["participant", "task", "kind", "key", "n"], orient="row")
    found = trials(frame, **PEOPLE, by="task", correction="none")
    assert "Mean d′ was 1.00 for near" in found.headline
    for name in ("results", "summary", "wide"):
        cells = {cell for row in found.excerpts(50)[name].rows for cell in row}
        assert {"1.000", "0.9999"} <= cells  # d′, and the hit rate
        assert not any("0.9998" in cell for cell in cells)
