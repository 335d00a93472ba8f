"""analyze choices --reset"""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

import xlbayes as xb
from tests.support import load
from xlbayes.errors import InputError

COLUMNS = {"choice": "choice", "risky": 1, "payoff": "payoff", "participant": "id"}
TOPS = np.array([4.0, 10.0])  # safe and risky


def played(learner, people=30, games=40, trials=10):
    """The choices at bias −0.3, sensitivity 8 and rate 0.5, and each person's log-likelihood."""
    rng, rows, likelihood = np.random.default_rng(3), [], np.zeros(people)
    for game in range(games):
        chance, values = rng.uniform(0.1, 0.9, people), np.tile(TOPS / 2, (people, 1))
        sums, tries = np.zeros((2, people, 2))
        for trial in range(trials):
            p = expit(-0.3 + 8 * (values[:, 1] - values[:, 0]) / 10)
            risky = (rng.random(people) < p).astype(int)
            paid = np.where(risky, 10.0 * (rng.random(people) < chance), 4.0)
            likelihood += np.log(np.where(risky, p, 1 - p))
            at = np.arange(people), risky
            sums[at] += paid
            tries[at] += 1
            values[at] = {
                "recency": (values[at] + paid) / 2,
                "bayes": (TOPS[risky] + sums[at]) / (tries[at] + 2),
                "hot-stove": sums[at] / tries[at],
            }[learner]
            rows += [(who, game, trial, int(risky[who]), paid[who]) for who in range(people)]
    return pl.DataFrame(rows, ["id", "game", "trial", "choice", "payoff"], orient="row"), likelihood


@pytest.mark.parametrize("learner", ["recency", "bayes", "hot-stove"])
def test_the_learner_and_its_parameters_are_recovered(learner):
    data, likelihood = played(learner)
    shuffled = data.sample(fraction=1, shuffle=True, seed=1)
    found = xb.analyze.choices(shuffled, **COLUMNS, reset="game", trial="trial")
    fits = found.tables["results"].filter(learner=learner).sort(pl.col("id").cast(int))
    gains = fits["log_likelihood"].to_numpy() - likelihood
    assert gains.min() >= 0
    assert gains.mean() < 2.2  # half a chi-squared on at most three parameters
    assert fits["best"].mean() >= 0.8
    assert fits["sensitivity"].median() == pytest.approx(8, rel=0.1)
    assert fits["bias"].median() == pytest.approx(-0.3, abs=0.1)
    if learner == "recency":
        assert fits["rate"].median() == pytest.approx(0.5, abs=0.05)
    curves = found.curves(found.problems[0])
    by_trial = data.group_by("trial").mean().sort("trial")["choice"]
    assert curves.observed == pytest.approx(by_trial.to_numpy())
    assert set(curves.people) == {30 * 40}


def test_games_that_are_numbered_within_sessions():
    data, _ = played("bayes", 2, 4)
    expected = xb.analyze.choices(data, **COLUMNS, reset="game").csv()
    data = data.with_columns(session=pl.col("game") // 2, game=pl.col("game") % 2)
    with pytest.raises(InputError, match="A game comes back"):
        xb.analyze.choices(data, **COLUMNS, reset="game")
    assert xb.analyze.choices(data, **COLUMNS, reset=["session", "game"]).csv() == expected


def test_a_choice_needs_a_game_and_a_game_several_choices():
    data, _ = played("bayes", 2, 2)
    with pytest.raises(InputError, match="a game of its own"):
        xb.analyze.choices(data, **COLUMNS, reset=["game", "trial"])
    with pytest.raises(InputError, match="is in no game"):
        xb.analyze.choices(
            data.with_columns(pl.col("game").replace(1, None)), **COLUMNS, reset="game"
        )


def test_no_interval_is_claimed_where_none_is_given():
    data = played("bayes", people=4, games=6)[0].with_columns(half=pl.col("game") // 3)
    found = xb.analyze.choices(data, **COLUMNS, by="half", reset="game", trial="trial")
    assert "afresh in each game (24 games in all)" in found.methods
    assert "A − B, with a two-sided p value" in found.methods
    assert "95%" not in found.methods
    texts = [str(cell) for row in load(found.xlsx())["Summary"].values for cell in row]
    assert "Each id counts once. The means have no interval." in texts
