"""A simulated class of 120 is pooled, and the kinds of player in it are recovered."""

import csv
import shlex
from pathlib import Path
from statistics import NormalDist

import numpy as np
import openpyxl
import polars as pl
import pytest
from scipy.stats import ttest_ind

import xlbayes
from tests.pooling import players
from xlbayes.lessons.bayes.resemblance import RIVALS


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """For each game: its folder, the result, and the results with each player's true kind."""
    found = {}
    for game in players.LESSON:
        kinds, copies = players.simulated(game, 120, np.random.default_rng(1))
        folder = players.hand_in(tmp_path_factory.mktemp(game), game, copies)
        pooled = xlbayes.pool(folder, names=True)
        results = pooled.tables["results"].sort("seed").with_columns(kind=pl.Series(kinds))
        found[game] = folder, pooled, results
    return found


def words_on(pooled, sheet):
    (page,) = (page for page in pooled._book().pages if page.name == sheet)
    return " ".join(cell.content for cell in page.cells)


def test_observers(played):
    _, pooled, results = played["observer"]
    for kind, (cut, noise) in players.OBSERVERS.items():
        own, spread = results.filter(kind=kind), np.hypot(1, noise)
        assert own["dprime"].mean() == pytest.approx(1.5 / spread, abs=0.15)
        assert own["criterion"].mean() == pytest.approx((cut - 0.75) / spread, abs=0.08)
    one, other = (results.filter(condition=f"Group {at}") for at in (1, 2))
    assert set(one["game_payoff_miss"]) == {-20}
    assert one["best_criterion"].to_list() == pytest.approx([np.log(10 / 30) / 1.5] * 60)
    first, z = results.row(0, named=True), NormalDist().inv_cdf
    hit = (first["hits"] + 0.5) / (first["hits"] + first["misses"] + 1)
    assert first["dprime"] == pytest.approx(z(hit) - z(first["fa_rate"]))
    test = ttest_ind(one["criterion"], other["criterion"], equal_var=False)
    compared = pooled.tables["comparisons"].filter(measure="criterion")
    assert compared["t"].item() == pytest.approx(test.statistic)
    gap = other["criterion"].mean() - one["criterion"].mean()
    assert f"Group 1 − Group 2: −{gap:.2f}" in words_on(pooled, "Criterion")


def test_forecasters(played):
    _, pooled, results = played["forecaster"]
    labels = {rival.name: rival.label for rival in RIVALS}
    assert results["resembles"].to_list() == [labels[kind] for kind in results["kind"]]
    assert "20 of 120 resemble Bayes" in words_on(pooled, "Resemblance")
    towns = pooled.tables["trials"]
    lost = (2 * towns["bayes"] - 1).abs() * ((towns["bayes"] > 0.5) != (towns["estimate"] > 0.5))
    assert f"lost {lost.mean():.3f} a forecast" in words_on(pooled, "Losses")


def test_gamblers(played):
    _, pooled, results = played["gambler"]
    burnt, bold, coin = (results.filter(kind=kind) for kind in players.GAMBLERS)
    assert set(bold["risky_share"]) == {1}
    assert coin["risky_share"].mean() == pytest.approx(0.5, abs=0.03)
    assert {*bold["stopped_early"], *coin["stopped_early"]} == {"no"}
    tries = (60 * burnt["risky_share"]).round()
    assert (burnt["stopped_early"] == "yes").to_list() == (tries <= 10).to_list()
    assert (burnt["first_try"] == "lost").to_list() == (tries == 1).to_list()
    lost = results.filter(condition="Group 2", first_try="lost")
    assert f"{len(lost.filter(kind='burnt'))} of {len(lost)} " in words_on(pooled, "Early losses")
    paid = pooled.tables["trials"].group_by("player").agg(pl.sum("payoff")).sort("player")
    assert paid["payoff"].to_list() == results.sort("player")["payoff"].to_list()


@pytest.mark.parametrize("game", players.LESSON)
def test_the_command_that_is_shown_analyses_the_trials(run, played, game):
    folder, _, results = played[game]
    said = run("pool", folder, "-o", "trials.csv", "--table", "trials").ok()
    run(*shlex.split(said.partition("To analyse them: xlbayes")[2])[:-1], "again.csv").ok()
    rows = list(csv.DictReader(Path("again.csv").read_text("utf-8-sig").splitlines()))
    assert {row["player"] for row in rows} == set(results["player"])
    if game == "observer":
        again = {row["player"]: float(row["dprime"]) for row in rows}
        assert again == pytest.approx(dict(results.select("player", "dprime").rows()))


@pytest.mark.parametrize("game", players.LESSON)
def test_the_slides_fit_a_small_screen(run, played, game):
    folder, pooled, _ = played[game]
    run("pool", folder, "-o", "class.xlsx").ok()
    names = openpyxl.load_workbook("class.xlsx", read_only=True).sheetnames
    slides = pooled._book().pages[: names.index("Results")]
    assert len(slides) >= 2
    for page in slides:
        for _, box in page.charts:
            width, height = page.size(
                type(box)(1, 1, box.row + box.rows - 1, box.column + box.columns - 1)
            )
            assert width * page.zoom / 100 <= 1290
            assert height * page.zoom / 100 <= 470
