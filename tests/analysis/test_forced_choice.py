"""analyze trials, for answers that are only right or wrong"""

import numpy as np
import polars as pl
import pytest

import xlbayes as xb
from xlbayes.errors import InputError

RIGHT = {"A": [12, 2, 7, 9, 4], "B": [5, 3, 4, 6, 4]}  # of 12, by product and assessor
COUNTED = pl.DataFrame(
    [
        (product, f"a{who}", correct, n if correct else 12 - n)
        for product, counts in RIGHT.items()
        for who, n in enumerate(counts)
        for correct in (1, 0)
    ],
    ["product", "assessor", "correct", "n"],
    orient="row",
)
ROWS = COUNTED[np.arange(len(COUNTED)).repeat(COUNTED["n"].to_numpy())].drop("n")


def triangle(data, **options):
    return xb.analyze.trials(data, **{"task": "triangle", "correct": "correct"} | options)


def test_the_similarity_test_of_sensr():
    data = pl.DataFrame({"correct": ["yes", "no"], "n": [26, 49]})
    found = triangle(data, count="n", similar="20%")
    assert found.tables["results"]["p"][0] == pytest.approx(0.0237700553)
    assert "fewer than 20% can tell" in found.methods
    with pytest.raises(InputError, match="How many trials"):
        triangle(data)


def test_a_panel_has_the_dprime_of_its_mean_share():
    found = triangle(ROWS, participant="assessor", by="product")
    panel = found.tables["panel"].row(0, named=True)
    assert xb.sdt_share_right(panel["dprime"], "triangle") == pytest.approx(34 / 60)
    assert panel["p"] > 100 * xb.sdt_discrimination(34, 60, "triangle").p
    summary = found.tables["summary"].filter(measure="dprime").row(0, named=True)
    assert (summary["n"], summary["mean"]) == (5, panel["dprime"])
    counted = triangle(COUNTED, count="n", participant="assessor", by="product")
    assert counted.csv("panel") == found.csv("panel")
    assert "Share of right answers" in [each.title for each in found.svgs()]


def test_pooled_assessors_get_no_test():
    found = triangle(ROWS, by="product")
    assert found.tables["results"]["p"].fill_nan(None).null_count() == 2
    assert "rows of one assessor are not independent" in found.methods
    assert found.xlsx()


def test_any_number_of_alternatives_and_timeouts():
    data = pl.DataFrame({"correct": [1, 1, 1, 0, 0], "key": ["a", "b", "a", "b", None]})
    row = triangle(data, task="26-AFC", response="key").tables["results"].row(0, named=True)
    assert (row["right"], row["trials"], row["missing"]) == (3, 4, 1)
    assert row["dprime"] == pytest.approx(xb.sdt_afc(0.75, 26))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"correct": None}, "needs `correct`"),
        ({"stimulus": "product"}, "leave `stimulus` out"),
        ({"similar": 1}, "below 1"),
        ({"task": "yes-no"}, "Name what was presented"),
        ({"task": "2afc", "stimulus": "product", "signal": "A", "similar": 0.2}, "is for forced"),
    ],
)
def test_options_that_do_not_suit_the_task(options, message):
    with pytest.raises(InputError, match=message):
        triangle(ROWS, **options)
