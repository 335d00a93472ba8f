"""analyze choices"""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import xlbayes as xb
from tests.support import load, shared, shared_rows

OPTIONS = "--choice choice --risky B --payoff payoff --participant id"
COLUMNS = {"choice": "choice", "payoff": "payoff", "participant": "id"}
CHOICES = [1, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0]
PAYOFFS = [4, 0, 3, 4, 4, 0, 3, 3, 0, 3, 3, 3, 4, 0, 3, 3]
HEADER = "id,problem,trial,choice,payoff"


def lines(who="p1", problem="gain", codes="AB", payoffs=PAYOFFS):
    trials = enumerate(zip(CHOICES, payoffs, strict=False), 1)
    return [f"{who},{problem},{n},{codes[choice]},{paid}" for n, (choice, paid) in trials]


def text(*parts):
    return "\n".join([HEADER, *(line for part in parts for line in part)])


def bics(rows):
    return [float(row["bic"]) for row in rows]


def expected(payoffs=PAYOFFS, **tops):
    return pytest.approx(xb.learn_fit(CHOICES, payoffs, **tops).bic.tolist())


LOSSES = [-each for each in PAYOFFS]
BOTH = text(lines(), lines(problem="loss", codes="CD", payoffs=LOSSES))


def test_every_reference_likelihood_is_matched_or_beaten(analyze):
    options = "--choice choice --risky B --risky D --payoff payoff --participant participant"
    rows = analyze("choices", shared("data/mason_choices.csv"), f"{options} --by problem")
    found = {(row["participant"], row["problem"], row["learner"]): row for row in rows}
    reference = shared_rows("reference/learner_fits.csv")
    assert len(found) == len(reference) == 160
    for row in reference:
        ours = found[row["participant"], row["problem"], row["learner"]]
        assert float(ours["log_likelihood"]) > float(row["log_likelihood"]) - 1e-6
        assert float(ours["bic"]) == pytest.approx(float(row["bic"]), abs=0.01)
    assert found["16", "Gain", "recency"]["flag"] == "bias at its bound"
    assert found["24", "Loss", "recency"]["flag"] == "rate at its bound"
    assert found["16", "Loss", "recency"]["flag"] == found["20", "Gain", "recency"]["rate"] == ""


def test_shuffled_rows_as_a_european_spreadsheet_saves_them(analyze):
    rows = lines(codes="aB", payoffs=[f"{each}.0" for each in PAYOFFS])[::-1]
    saved = text(rows, ["p1,gain,17,,"]).replace(",", ";").replace(".", ",")
    assert bics(analyze("choices", saved, f"{OPTIONS} --trial trial")) == expected()


def test_each_problem_has_its_own_options_and_tops(analyze):
    options = f"{OPTIONS} --risky D --by problem"
    rows = analyze("choices", BOTH, options)
    assert [bics(rows[:4]), bics(rows[4:])] == [expected(), expected(LOSSES)]
    rows = analyze("choices", BOTH, f"{options} --risky-top 9 --risky-top Loss=-8")
    assert [bics(rows[:4]), bics(rows[4:])] == [
        expected(risky_top=9),
        expected(LOSSES, risky_top=-8),
    ]


def test_a_top_is_what_anyone_was_paid_and_a_short_series_gets_a_note(analyze):
    rows = analyze("choices", text(lines(), lines("p2", payoffs=[32])), OPTIONS)
    assert (
        bics(rows[:4]) == expected(risky_top=32) != bics(analyze("choices", text(lines()), OPTIONS))
    )
    assert (rows[4]["flag"], rows[4]["best"]) == ("not fitted: only 1 choice", "")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (BOTH, "--risky D", "more than two codes"),
        (BOTH, "--risky D --safe A --safe C", "has the choices A, B, C"),
        (BOTH, "--risky D --by problem --risky-top 9", "also hold where that option paid -4"),
        (BOTH, "--risky D --by problem --safe-top mixed=9", "names no value"),
        (text(lines()), "--risky-top 2", "that option paid 4"),
        (text(lines()), "--risky-top lots", "plain number"),
        (text(lines(), lines()), "--trial trial", "same trial twice"),
        (text(lines(), ["p1,gain,,A,3"]), "--trial trial", "row 18: trial is missing"),
        (text(lines()), "--by trial", "No series has the 4 choices"),
    ],
    ids=range(9),
)
def test_refusals(analyze, source, options, message):
    said = analyze("choices", source, f"{OPTIONS} {options}")
    assert said.returncode
    assert message in said.stderr


def test_empty_payoffs_are_asked_about_if_none_is_zero(readings):
    found = readings("choices", text(lines(payoffs=[each or "" for each in PAYOFFS])), OPTIONS)
    assert bics(found["--no-payoff zero"]) == expected()
    assert bics(found["--no-payoff unseen"]) == expected([each or None for each in PAYOFFS])


def test_a_missing_value_code_is_asked_about(readings):
    found = readings("choices", text(lines(payoffs=[-999, *PAYOFFS[1:]])), OPTIONS)
    missing, real = map(bics, found.values())
    assert [missing, real] == [expected([first, *PAYOFFS[1:]]) for first in (None, -999)]


def test_the_report_counts_people_and_draws_their_curve(tmp_path):
    habit = [f"p2,gain,{n},A,3" for n in range(1, 9)]
    frame = pl.read_csv(text(lines(), habit).encode())
    result = xb.analyze.choices(frame, risky="B", **COLUMNS)
    assert result.tables["learners"]["best_for"].to_list() == [1, 0, 0, 1]
    assert result.tables["results"]["flag"][4] == "always safe; bias at its bound"
    result.save(path := Path(tmp_path, "report.xlsx"))
    columns = {cells[2]: cells[3:19] for cells in load(path)["Curves"].iter_cols(values_only=True)}
    people = np.repeat([2, 1], 8)
    assert columns["People"] == tuple(people)
    assert columns["Observed"] == pytest.approx(CHOICES / people)


def test_whole_numbers_are_shown_whole_under_a_series_that_was_not_fitted(tmp_path):
    frame = pl.read_csv(text(lines("p0", payoffs=[4]), lines()).encode())
    xb.analyze.choices(frame, risky="B", **COLUMNS).save(path := Path(tmp_path, "report.xlsx"))
    columns = {header.value: cells for header, *cells in load(path)["Results"].iter_cols(min_row=4)}
    assert columns["Best"][0].value == "undefined"
    assert [columns[name][4].number_format for name in ("Best", "BIC")] == ["#,##0", "#,##0.000"]


def test_parameters_are_tested_but_have_no_interval(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        f"p{who},{problem},{trial},{'AB'[took]},{4 * (rng.random() < 0.8) if took else 3}"
        for who in range(6)
        for problem in ("first", "second")
        for trial, took in enumerate(rng.integers(2, size=30))
    ]
    (tmp_path / "choices.csv").write_text("\n".join([HEADER, *rows]))
    found = xb.analyze.choices(tmp_path / "choices.csv", risky="B", by="problem", **COLUMNS)
    for table, given in (("summary", "mean"), ("comparisons", "p")):
        figures = found.tables[table].select(given, "low", "high").to_numpy().astype(float)
        assert np.isfinite(figures).any(axis=0).tolist() == [True, False, False]
