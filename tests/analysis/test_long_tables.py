"""A study whose lesser tables are too long for a sheet still gets its report and its figures."""

import numpy as np
import polars as pl
import pytest

from tests.headless import books
from tests.support import opened, sheet_parts
from xlbayes import InputError, analyze

PEOPLE = 5


def study():
    rng = np.random.default_rng(0)
    truth = np.arange(PEOPLE * 120) % 2
    chance = (rng.random(len(truth)) + 0.4 * truth) / 1.4
    columns = {"chance": chance.round(2), "rating": np.ceil(6 * chance), "truth": truth}
    return pl.DataFrame(columns | {"who": np.arange(len(truth)) // 120})


@pytest.mark.parametrize(
    ("analysis", "keywords", "table", "sheet", "rows_each"),
    [
        ("roc", {"score": "chance", "label": "truth", "positive": "1"}, "cutoffs", "Cut-offs", 4),
        ("forecasts", {"forecast": "chance", "outcome": "truth", "event": "1"},
         "reliability", "Reliability", 1),
        ("ratings", {"rating": "rating", "stimulus": "truth", "signal": "1"},
         "criteria", "Criteria", 1),
    ],
)  # fmt: skip
def test_a_lesser_table_is_left_out_and_named(
    monkeypatch, analysis, keywords, table, sheet, rows_each
):
    def report(limit):
        monkeypatch.setattr("xlbayes.analysis.results.report.MAX_ROWS", limit)
        data = result.xlsx()
        said = any(f"table='{table}'" in str(text) for text in books.stored(data).values())
        return sheet in sheet_parts(opened(data)), said

    result = getattr(analyze, analysis)(study(), participant="who", **keywords)
    rows = rows_each * len(result.tables[table])
    assert report(rows) == (True, False)
    assert report(rows - 1) == (False, True)
    assert result.svgs()[0].title == result.svgs(1)[0].title
    with pytest.raises(InputError, match=f"over the limit of {PEOPLE - 1}"):
        report(PEOPLE - 1)
