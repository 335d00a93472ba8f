"""Scores and forecasts in rows that each stand for many cases, and ids that restart in groups."""

import numpy as np
import openpyxl
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from xlbayes.analyze import forecasts, roc

ILL = {"label": "diagnosis", "positive": "ill"}
RAIN = {"outcome": "diagnosis", "event": "ill"}
# Hanley and McNeil's (1982) five ratings of 58 normal and 51 abnormal images.
IMAGES = pl.DataFrame(
    {
        "grade": [1, 2, 3, 4, 5] * 2,
        "diagnosis": ["well"] * 5 + ["ill"] * 5,
        "n": [33, 6, 6, 11, 2, 3, 2, 2, 11, 33],
    }
)
DESIGNS = [
    ([], {}),
    ([], {"by": "site"}),
    ([], {"cluster": "ward"}),
    ([], {"cluster": "ward", "by": "site"}),
    ([], {"cluster": "ward", "between": "site"}),
    (["reader"], {"participant": "reader", "by": "site"}),
    (["reader"], {}),
    (["patient"], {"by": "site"}),
]


def counted_table(seed, columns):
    """Some rows lack a score, a label or a ward, and each row is a patient of its own."""
    random, rows = np.random.default_rng(seed), 90
    ill = random.random(rows) < 0.4

    def with_gaps(values):
        return pl.Series(values).set(pl.Series(random.random(rows) < 0.08), None)

    return pl.DataFrame(
        {
            "a": with_gaps((random.integers(0, 9, rows) + 2 * ill) / 10),
            "b": with_gaps(random.integers(0, 11, rows) / 10),
            "diagnosis": with_gaps(np.where(ill, "ill", "well")),
            "site": random.choice(["north", "south"], rows),
            "ward": with_gaps(random.integers(1, 12, rows)),
            "reader": random.integers(1, 5, rows),
            "patient": np.arange(rows),
            "n": random.integers(0, 6, rows),
        }
    ).select("a", "b", "diagnosis", "site", "ward", "n", *columns)


def assert_same_as_rows(analysis, table, **options):
    counted = analysis(table, count="n", **options)
    rows = analysis(table[np.arange(len(table)).repeat(table["n"])].drop("n"), **options)
    assert list(counted.tables) == list(rows.tables)
    for name, found in counted.tables.items():
        found, expected = (
            each.with_columns(pl.col("^note$").str.replace(r"first in [^;]*", ""))
            for each in (found, rows.tables[name])
        )
        assert_frame_equal(found, expected, rel_tol=1e-9, abs_tol=1e-12)
    assert counted.all_sentences[1:] == rows.all_sentences[1:]
    assert counted.all_sentences[0].split(". ")[1:] == rows.all_sentences[0].split(". ")[1:]
    return counted, rows


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("columns", "design"), DESIGNS)
def test_counts_give_the_tables_of_their_rows(seed, columns, design):
    table = counted_table(seed, columns)
    rules = {"cutoff": 0.5, "specificity": [0.7, 1], "lower": "b", "real": 0}
    counted, rows = assert_same_as_rows(roc, table, score=["a", "b"], **ILL, **rules, **design)
    assert counted.prevalence == rows.prevalence
    assert [rule.counts for rule in counted.rules] == [rule.counts for rule in rows.rules]
    assert_same_as_rows(forecasts, table, forecast=["a", "b"], **RAIN, **design)


def test_limits_and_a_group_of_one_class_are_counted_too():
    table = IMAGES.with_columns(
        grade=pl.col("grade").cast(str).replace({"2": "<2"}),
        site=pl.Series(["north"] * 8 + ["south"] * 2),
    )
    assert_same_as_rows(roc, table, score="grade", by="site", limits="tie", **ILL)


@pytest.mark.parametrize("times", [1, 10**9])
def test_hanley_and_mcneils_table(analyze, times):
    table = IMAGES.with_columns(pl.col("n") * times).write_csv()
    (row,) = analyze("roc", table, "--score grade --label diagnosis --positive ill --count n")
    assert float(row["auc"]) == pytest.approx(0.8932, abs=5e-5)
    assert (row["positives"], row["negatives"]) == (str(51 * times), str(58 * times))


def test_the_report_draws_the_curve_of_the_counts(tmp_path):
    roc(IMAGES, score="grade", count="n", **ILL).save(tmp_path / "roc.xlsx")
    book = openpyxl.load_workbook(tmp_path / "roc.xlsx", data_only=True)
    drawn = {round(x, 6) for row in book["Curves"].values for x in row if isinstance(x, float)}
    assert {round(hits / 51, 6) for hits in (48, 46, 44, 33)} <= drawn


def test_a_billion_forecasts(analyze):
    table = "p,weather,n\n0.8,rain,3000000000\n0.8,dry,1000000000\n0.1,dry,1000000000\n"
    (row,) = analyze("forecasts", table, "--forecast p --outcome weather --event rain --count n")
    assert (row["n"], row["events"]) == ("5000000000", "3000000000")
    assert float(row["brier"]) == pytest.approx((3 * 0.04 + 0.64 + 0.01) / 5)


def test_groups_whose_ids_restart_get_the_unpaired_test():
    table = counted_table(0, []).with_columns(patient=pl.int_range(pl.len()).over("site") // 2)
    distinct = table.with_columns(patient=pl.col("site") + pl.col("patient").cast(str))
    shared = roc(table, score="a", by="site", **ILL)
    assert "comparisons" not in shared.tables
    assert "only share a number" in " ".join(shared.all_sentences)
    found = roc(table, score="a", between="site", **ILL)
    expected = roc(distinct, score="a", by="site", **ILL)
    assert len(found.tables["comparisons"]) == 1
    assert_frame_equal(found.tables["comparisons"], expected.tables["comparisons"])
    assert found.dependence.methods == expected.dependence.methods
