from pathlib import Path
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest
from scipy import stats

import xlbayes as xb
from tests.analysis.test_reports import records, report
from tests.headless.audit import audit
from tests.support import load

CODES = {"stimulus": "s", "signal": 1, "response": "r"}
OPTIONS = "--stimulus s --signal 1 --response r"


def study(cells, seed=0, trials=40, spread=0.5):
    """Simulated trials for each (subject, group, load). People's d′ is 1 on average."""
    rng = np.random.default_rng(seed)
    own = {who: rng.normal(1, spread) for who, *_ in cells}
    s = np.tile([0, 1], len(cells) * trials // 2)
    evidence = rng.normal((s - 0.5) * np.repeat([own[who] for who, *_ in cells], trials))
    keys = np.repeat(np.array(cells, str), trials, axis=0).T
    names = ["subject", "group", "load"]
    return pl.DataFrame({**dict(zip(names, keys, strict=True)), "s": s, "r": 1 * (evidence > 0)})


MIXED = [(f"p{n}", "ab"[n % 2], load) for n in range(11) for load in ("-1", "0", "1")]


def analysed(cells=MIXED, by=("group", "load"), **more):
    return xb.analyze.trials(study(cells, **more), **CODES, participant="subject", by=list(by))


def dprimes(found, **where):
    rows = found.tables["results"].filter(**where)
    return dict(zip(rows["subject"], rows["dprime"], strict=True))


def test_a_mixed_design_is_tested_as_scipy_does():
    found = analysed([cell for cell in MIXED if cell != ("p0", "a", "-1")])
    rows = found.tables["comparisons"].filter(measure="dprime").sort("p").to_dicts()
    assert len(rows) == 3 + 2 * 3
    holm = 0
    for rank, row in enumerate(rows):
        within = row["load"] == "(compared)"
        column, fixed = ("load", "group") if within else ("group", "load")
        a, b = (dprimes(found, **{column: row[side], fixed: row[fixed]}) for side in "ab")
        if within:
            test = stats.ttest_rel(*([each[who] for who in a if who in b] for each in (a, b)))
        else:
            test = stats.ttest_ind(list(a.values()), list(b.values()), equal_var=False)
        holm = min(1, max(holm, test.pvalue * (9 - rank)))
        assert [row[name] for name in ("low", "high", "t", "df", "p", "p_holm")] == pytest.approx(
            [*test.confidence_interval(), test.statistic, test.df, test.pvalue, holm]
        )
        assert row["test"] == ("paired" if within else "Welch")
    # Both groups have their pairs the same way round, though p0 lacks the first.
    pairs = {("a", "b"), ("-1", "0"), ("-1", "1"), ("0", "1")}
    assert {(row["a"], row["b"]) for row in rows} == pairs
    assert "In 12 of the 54 comparisons" in found.methods


def test_wide_has_a_row_a_person_and_keeps_their_group_as_a_column():
    found = analysed(MIXED[1:])
    wide = found.tables["wide"]
    assert wide.columns[:2] == ["subject", "group"]
    assert dict(wide.select("subject", "group").rows()) == {who: g for who, g, _ in MIXED}
    assert dict(wide.select("subject", "dprime_1").rows()) == dprimes(found, load="1")
    assert dict(wide.select("subject", "dprime_minus1").rows()) == {"p0": None} | dprimes(
        found, load="-1"
    )


def test_wide_names_stay_apart():
    found = analysed([("p1", "a", "x y"), ("p1", "a", "x/y")], by=["load"])
    assert found.tables["wide"].columns[1:3] == ["dprime_x_y", "dprime_x_y_2"]


def test_rows_of_nobody_are_no_participant():
    found = analysed([("p1", "a", "0"), ("p2", "a", "0"), ("", "a", "0")], by=[])
    assert set(found.tables["summary"]["n"]) == {2}
    assert "It omits (empty)." in found.methods


def test_a_column_with_many_values_is_not_compared():
    found = analysed([(who, "a", n) for who in "xy" for n in range(21)], by=["load"])
    assert list(found.tables) == ["results", "summary", "anova", "wide"]
    assert "load were not compared" in found.methods


def test_intervals_cover_the_populations_mean():
    cells = [(f"p{n}", n // 8, 0) for n in range(8 * 400)]
    found = xb.analyze.trials(
        study(cells, trials=100), **CODES, by=["subject", "group"], below_chance="keep"
    )
    rows = found.tables["summary"].filter(measure="dprime")
    assert 0.92 < ((rows["low"] < 1) & (rows["high"] > 1)).mean() < 0.98


def test_the_report_has_the_same_tables(run):
    study(MIXED[1:]).write_csv("data.csv")
    options = f"{OPTIONS} --participant subject --by group --by load"
    book, tables = load(report(run, "trials", "data.csv", options)), analysed(MIXED[1:]).tables
    audit(Path("report.xlsx"))
    for sheet, name in [("Summary", "summary"), ("Conditions compared", "comparisons")]:
        assert records(book[sheet]) == list(map(pytest.approx, tables[name].to_dicts()))
    assert records(book["Wide"])[0]["dprime_minus1"] in (None, "")


def test_a_table_is_chosen_by_name(analyze, run):
    data = study(MIXED).write_csv()
    rows = analyze("trials", data, f"{OPTIONS} --by subject --by group --table Comparisons")
    assert list(rows[0])[:4] == ["measure", "a", "b", "n"]
    analyze("trials", data, f"{OPTIONS} --by subject --table wid").refused("wide")
    for output in ([], ["-o", "report.xlsx"]):
        run("analyze", "trials", "data.csv", *OPTIONS.split(), "--table", "wide", *output).refused(
            ".csv"
        )


def test_pooled_people_get_no_interval(analyze, run):
    (row,) = analyze("trials", study(MIXED).write_csv(), OPTIONS)
    assert row["dprime"]
    assert row["dprime_se"] == row["dprime_low"] == row["dprime_high"] == row["note"] == ""
    assert "add --participant subject" in analyze.said.stdout
    (row,) = records(load(report(run, "trials", "data.csv", OPTIONS))["Results"])
    assert row["dprime_low"] == "undefined"


@pytest.mark.parametrize("people", [["p1"] * 8, list("abcdefgh")], ids=["one", "a trial each"])
def test_independent_rows_keep_their_interval(people):
    data = pl.DataFrame({"subject": people, "s": [1, 0] * 4, "r": [1, 0] * 3 + [0, 1]})
    assert xb.analyze.trials(data, **CODES).tables["results"]["dprime_se"][0] > 0


def test_forced_choice(analyze, run):
    data = "s,r\n" + "1,1\n" * 9 + "1,2\n" + "2,1\n" * 3 + "2,2\n" * 7
    (plain,) = analyze("trials", data, f"{OPTIONS} --correction none")
    assert "taken as yes/no" in analyze.said.stdout
    options = f"{OPTIONS} --correction none --task 2AFC"
    (forced,) = analyze("trials", data, options)
    assert "forced choice" in analyze.said.stdout
    z = NormalDist().inv_cdf
    assert float(forced["dprime"]) == pytest.approx((z(0.9) - z(0.3)) / 2**0.5)
    (live,) = records(load(report(run, "trials", "data.csv", options))["Results"])
    for name in ("dprime", "dprime_se", "dprime_low", "dprime_high", "criterion"):
        expected = float(plain[name]) / (2**0.5 if "dprime" in name else 1)
        assert [float(forced[name]), live[name]] == pytest.approx([expected] * 2)
