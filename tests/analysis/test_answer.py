"""A report's first sheet, and the main figure."""

from concurrent.futures import ThreadPoolExecutor
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest

from tests.support import load
from xlbayes import analyze
from xlbayes.analysis.results.result import Result
from xlbayes.charts import images

YES_NO = {"stimulus": "s", "signal": 1, "response": "r"}
RATED = {"stimulus": "s", "signal": 1, "rating": "k"}
SURE = YES_NO | {"confidence": "sure"}
SCORED = {"label": "s", "positive": 1, "score": "x"}
FORECAST = {"forecast": "f", "outcome": "s", "event": 1}
CHOSEN = {"choice": "r", "risky": 1, "payoff": "k"}
TRIANGLE = {"task": "triangle", "correct": "right"}
WITHIN = {"participant": "who", "by": "load"}


def study(people=6, loads=2, trials=120):
    who, load, trial = np.indices((people, loads, trials)).reshape(3, -1)
    s = trial % 2
    x = np.random.default_rng(1).normal(s * (1 + load / loads) - 0.6)
    columns = {
        "who": who,
        "load": load,
        "s": s,
        "x": x,
        "r": (x > 0) * 1,
        "f": 1 / (1 + np.exp(-x)),
    }
    rated = {"k": np.digitize(x, [-1, -0.5, 0, 0.5, 1]), "sure": np.digitize(abs(x), [0.5, 1]) + 1}
    return pl.DataFrame(columns | rated | {"right": ((x > 0) == s) * 1})


def main_plot(result):
    return next(images.plots(result._book()))


def trace(plot, name):
    (found,) = (each for each in plot.traces if each.name == name)
    return found


def dprime(rows):
    rates = ((r.sum() + 0.5) / (len(r) + 1) for r in (rows.filter(s=s)["r"] for s in (1, 0)))
    hit, false_alarm = map(NormalDist().inv_cdf, rates)
    return hit - false_alarm


@pytest.mark.parametrize(
    ("analysis", "keywords", "size", "title", "y"),
    [
        ("trials", YES_NO, (1, 1), "Hits and false alarms", "Hit rate"),
        ("trials", YES_NO | WITHIN, (1, 2), "Sensitivity d′", "Sensitivity d′"),
        ("trials", YES_NO | WITHIN, (6, 2), "Mean d′", "Sensitivity d′"),
        ("trials", YES_NO | WITHIN, (3, 13), "Mean d′", "Sensitivity d′"),
        ("trials", TRIANGLE | WITHIN, (6, 2), "Share of right answers", "Right answers"),
        ("ratings", RATED | {"by": "load"}, (1, 2), "Observed and fitted ROC", "Hit rate"),
        ("ratings", RATED | {"by": "load"}, (1, 7), "Sensitivity dₐ", "Sensitivity dₐ"),
        ("ratings", RATED | WITHIN, (6, 2), "Corrected mean dₐ", "Sensitivity dₐ"),
        ("confidence", SURE | WITHIN, (12, 1), "Group M-ratio", "M-ratio"),
        ("confidence", SURE, (1, 1), "Meta-d′ against d′", "Sensitivity of confidence, meta-d′"),
        ("roc", SCORED, (1, 1), "ROC curves", "Sensitivity"),
        ("roc", SCORED | WITHIN, (3, 2), "Mean ROC curves", "Sensitivity"),
        ("roc", SCORED | {"by": "load"}, (1, 13), "AUC", "AUC"),
        ("forecasts", FORECAST, (1, 1), "Reliability diagram", "How often the event happened"),
        (
            "choices",
            CHOSEN | {"participant": "who"},
            (2, 1),
            "Choices of people and learners",
            "Share of risky choices",
        ),
    ],
)
def test_every_design_opens_with_its_headline_and_figure(analysis, keywords, size, title, y):
    result = getattr(analyze, analysis)(study(*size), **keywords)
    plots = list(images.plots(book := result._book()))
    (figure,) = result.svgs(1)
    assert (figure.title, figure.alt, plots[0].chart.y.title) == (title, plots[0].alt, y)
    assert [plot.full_title for plot in plots].count(title) == 1

    page = book.pages[0]
    (words,) = (cell for cell in page.cells if cell.content == result.headline)
    ((_, box),) = page.charts
    assert words.style.wrap
    assert words.column + words.span[1] <= box.column
    assert words.row + words.span[0] <= box.row + box.rows
    assert sum(page.widths[at] for at in range(1, box.column + box.columns)) < 1310
    assert sum(page.heights.get(at, 20) for at in range(1, box.row + box.rows)) <= 500


def test_the_figure_has_each_person_and_the_mean_and_its_alt_text_says_them():
    data = study()
    own = np.array([[dprime(data.filter(who=p, load=c)) for c in (0, 1)] for p in range(6)])
    plot = main_plot(analyze.trials(data, **YES_NO, **WITHIN))
    lines = [each.y for each in plot.traces if each.series.width == 0.75]
    assert np.array(lines) == pytest.approx(own)
    assert trace(plot, "Mean and 95% CI").y == pytest.approx(means := own.mean(axis=0))
    reach = 2.570582 * own[:, 1].std(ddof=1) / 6**0.5
    assert f"{means[1]:.2f} ({means[1] - reach:.2f} to {means[1] + reach:.2f}) for 1" in plot.alt


def test_groups_of_different_people_are_not_joined():
    data = study(12, 1).with_columns(load=pl.col("who") % 2)
    plot = main_plot(analyze.trials(data, **YES_NO, **WITHIN))
    people, means = trace(plot, "Each participant"), trace(plot, "Mean and 95% CI")
    assert (len(people.y), people.series.width, means.series.width) == (12, 0, 0)


def test_a_crowd_is_thinned_with_its_extremes_and_says_so():
    result = analyze.trials(study(600, 1, 20), **YES_NO, participant="who", below_chance="keep")
    drawn = trace(main_plot(result), "Up to 500 participants, at even ranks").y
    every = result.tables["results"]["dprime"]
    assert [len(drawn), min(drawn), max(drawn)] == pytest.approx([500, every.min(), every.max()])


def test_areas_of_two_scores_do_not_share_a_place():
    result = analyze.roc(study(3, 7, 20), **SCORED | {"score": ["x", "k"]}, **WITHIN)
    plot = main_plot(result)
    assert list(plot.categories.values())[:3] == ["0, x", "0, k", "1, x"]
    assert trace(plot, "Estimate and 95% CI").y == pytest.approx(result.tables["summary"]["mean"])


def test_a_result_with_nothing_to_draw_still_opens_with_its_headline():
    result = analyze.roc(study(1, 1).with_columns(site="s"), **SCORED, by="site")
    assert result.svgs(1) == []
    assert load(result.xlsx()).worksheets[0]["B4"].value == result.headline


def test_forecasters_are_pooled_within_their_conditions():
    data = study()
    plot = main_plot(analyze.forecasts(data, **FORECAST, **WITHIN))
    alone = main_plot(analyze.forecasts(data.filter(load=1).drop("who"), **FORECAST))
    assert plot.group == "pooled over who"
    assert trace(plot, "load: 1").y == pytest.approx(trace(alone, "f").y)


def test_the_main_figure_needs_no_report_and_is_the_same_in_every_thread(monkeypatch):
    result = analyze.roc(study(1, 1), **SCORED)
    first = result.svgs()[:1]
    monkeypatch.setattr(Result, "_book", lambda _: pytest.fail("The report was laid out."))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(result.svgs, [1] * 3)) == [first] * 3
    assert "1 − specificity" in first[0].svg


def test_the_groups_tables_come_first_and_only_our_columns_are_renamed():
    data = study().rename({"load": "mean"}).with_columns(who=pl.format("00{}", "who"))
    book = load(analyze.trials(data, **YES_NO, participant="who", by="mean").xlsx())
    assert book.sheetnames[:4] == ["Answer", "Summary", "Conditions compared", "Results"]
    assert [cell.value for cell in book["Summary"][4][1:5]] == ["mean", "Measure", "n", "Mean"]
    assert book["Wide"]["C4"].value == "dprime_0"
    firsts = [cell.value for cell in book["Answer"]["B"]]
    assert firsts.index("Summary") < firsts.index("Conditions compared") < firsts.index("000")
    shown = [cell.value for cell in book["Answer"][firsts.index("000") + 1]]
    assert round(dprime(data.filter(who="000", mean=0)), 3) in shown
    assert sum(str(text).startswith("B″D: Donaldson") for text in firsts) == 1
    terms = {term: name for _, term, _, name in book["Terms"].values}
    assert (terms["B″D"], terms["False-alarm rate"]) == ("bppd", "fa_rate")
