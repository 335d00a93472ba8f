"""Every column has a reader's name and a meaning."""

import re

import numpy as np
import polars as pl
import pytest

import xlbayes
from tests.pooling import players
from tests.support import ROOT
from xlbayes import analyze
from xlbayes.analysis.labels import label

MEMORY = {"stimulus": "stimulus", "signal": "old", "participant": "participant"}
CALLS = [
    ("trials", "memory", MEMORY | {"response": "response", "by": ["condition", "block"]}),
    ("trials", "triangle", {"task": "triangle", "correct": "correct", "participant": "assessor"}),
    ("ratings", "memory", MEMORY | {"rating": "rating", "by": "condition"}),
    (
        "confidence",
        "memory",
        MEMORY | {"response": "response", "confidence": "confidence", "where": "participant=p1"},
    ),
    (
        "roc",
        "markers",
        {"score": ["marker_a", "marker_b"], "label": "diagnosis", "positive": "ill"},
    ),
    ("roc", "eyes", {"score": "thickness", "label": "diagnosis", "positive": "ill", "by": "site"}),
    (
        "forecasts",
        "forecasts",
        {
            "forecast": ["careful", "bold"],
            "outcome": "weather",
            "event": "rain",
            "participant": "day",
        },
    ),
    (
        "choices",
        "choices",
        {
            "choice": "choice",
            "risky": "risky",
            "payoff": "payoff",
            "participant": "participant",
            "by": "problem",
        },
    ),
]


def check(result, users):
    for name, table in result.tables.items():
        ours = [] if name == "wide" else [each for each in table.columns if each not in users]
        for column in [*ours, *result.measures]:
            text, meaning = label(column, table.columns)
            assert "_" not in text, column
            assert meaning.endswith("."), column
    excerpts = result.excerpts(5)
    assert excerpts.keys() == result.tables.keys()
    assert sorted(order := [each.each_person for each in excerpts.values()]) == order
    for each in excerpts.values():
        assert {len(each.meanings), *map(len, each.rows)} == {len(each.header)}
        assert all(each.meanings)
        assert "_" not in "".join(each.header)
    tables = str(result).removeprefix(result.headline).partition("\nMethods\n")[0]
    assert max(map(len, tables.splitlines())) <= 120


@pytest.mark.parametrize(("analysis", "sample", "keywords"), CALLS)
def test_of_an_analysis(analysis, sample, keywords):
    path = ROOT / "docs" / "samples" / f"simulated-{sample}.csv"
    result = getattr(analyze, analysis)(path, **keywords)
    check(result, result.groups.columns)
    named = set(re.findall(r"\b(?:[a-z]\w*_\w+|bppd|auc|brier|sigma)\b", result.methods))
    assert not {name for name in named if label(name).meaning}


@pytest.mark.parametrize("game", players.LESSON)
def test_of_a_pooled_game(game, tmp_path):
    _, copies = players.simulated(game, 6, np.random.default_rng(1))
    folder = players.hand_in(tmp_path / "class", game, copies)
    (folder / "notes.xlsx").write_text("not a workbook")
    pooled = xlbayes.pool(folder, names=True)
    check(pooled, [])
    assert next(iter(pooled.excerpts(1))) == "summary"
    assert pooled.headline.startswith("6 players finished")
    assert pooled.headline.endswith("1 file was left out.")
    values = pooled.tables["results"].partition_by("condition")[0][pooled.measures[0]]
    assert f"{values.mean():.2f}" in pooled.headline


def test_a_name_means_what_its_table_says():
    assert "positive cases" in label("sensitivity", ["rule"]).meaning
    assert "learnt values" in label("sensitivity", ["learner"]).meaning
    assert label("dprime_unheard_of") == ("dprime_unheard_of", "")


@pytest.mark.parametrize("name", ["measure", "test", "beta", "low"])
def test_a_users_column_keeps_its_name_and_values(name):
    frame = pl.read_csv(ROOT / "docs" / "samples" / "simulated-memory.csv").with_columns(
        pl.col("condition").replace({"easy": "low", "hard": "dprime"}).alias(name)
    )
    result = analyze.trials(frame, **MEMORY, response="response", by=name)
    assert "d′ was lower for dprime" in result.headline
    shown = result.excerpts(1)
    assert shown["summary"].header == [name, "Measure", "n", "Mean", "95% CI", "SD"]
    assert shown["summary"].rows[0][:2] == ["dprime", "d′"]
    assert shown["comparisons"].rows[0][:3] == ["d′", "dprime", "low"]
    assert shown["results"].header[:4] == ["participant", name, "d′", "95% CI"]
    assert shown["wide"].header[:3] == ["participant", "d′, dprime", "d′, low"]


def test_several_comparisons_show_holms_p_and_fit_side_by_side():
    path = ROOT / "docs" / "samples" / "simulated-memory.csv"
    result = analyze.trials(path, **MEMORY, response="response", by=["condition", "block"])
    shown = result.excerpts(1)["comparisons"]
    first = dict(zip(shown.header, shown.rows[0], strict=True))
    assert "p" not in first
    assert first["p (Holm)"] == f"{result.tables['comparisons']['p_holm'][0]:.3f}"[1:]
    assert len(str(result).split("\n\n")) == 6  # the headline, four tables and the methods
