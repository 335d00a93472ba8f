"""Forecasts in series, and forecasters who share their events."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import xlbayes as xb
from xlbayes.analyze import forecasts

ONE = {"forecast": "p", "outcome": "y", "event": 1}
DAYS = (np.datetime64("1999-12-20") + np.arange(80) * 11).tolist()


def series(times):
    at = np.arange(len(times))
    return pl.DataFrame({"when": times, "p": (at * 7 % 10 + 1) / 30, "y": (at // 8 % 3 == 0) * 1})


@pytest.mark.parametrize(
    "times",
    [
        [str(at - 5) for at in range(80)],
        [f"{1968 + at // 4}Q{at % 4 + 1}" for at in range(80)],
        [f"q{at % 4 + 1} {1968 + at // 4}" for at in range(80)],
        [f"{1968 + at // 12}-{at % 12 + 1}" for at in range(80)],
        [f"1/{13 + at // 24}/2020 {at % 12 or 12}:00 {'AP'[at // 12 % 2]}M" for at in range(80)],
        *(
            [day.strftime(form) for day in DAYS]
            for form in ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y", "%B %d, %Y"]
        ),
        DAYS,
    ],
    ids=lambda times: str(times[0]),
)
def test_shuffled_rows_are_put_in_the_order_of_time(times):
    data = series(times)
    expected = xb.brier_interval(data["p"], data["y"], times=np.arange(80))
    found = forecasts(data.sample(fraction=1, shuffle=True, seed=1), **ONE, time="when")
    row = found.tables["results"].row(0, named=True)
    assert (row["brier_low"], row["brier_high"]) == pytest.approx(expected[2:4])
    assert f"lag {160 / 3 / (expected.df - 1) - 1:.0f}" in row["note"]


@pytest.mark.parametrize(
    ("times", "options", "words"),
    [
        (["01/02/2020", "02/01/2020"], {}, "the day or the month first"),
        (["2020Q1", "2020Q2", "soon", "2020Q4"], {}, "row 2: when has soon"),
        (["early", "late"], {}, "early.*quarters such as"),
        (["1", "2"], {"cluster": "y"}, "not both"),
    ],
)
def test_times_that_give_no_order_are_refused(times, options, words):
    data = series(times).with_columns(y=np.arange(len(times)) % 2)
    with pytest.raises(xb.InputError, match=words):
        forecasts(data, **ONE, time="when", **options)


def test_a_row_without_a_time_is_left_out_and_counted():
    assert (
        "1 because when is missing" in forecasts(series([*DAYS, None]), **ONE, time="when").methods
    )


def test_dates_are_asked_about_only_if_the_errors_follow_them(readings, analyze):
    data, options = series(DAYS), "--forecast p --outcome y --event 1"
    (in_series,), (independent,) = readings("forecasts", data.write_csv(), options).values()
    assert float(in_series["brier_high"]) > float(independent["brier_high"])
    mixed = data.with_columns(pl.col("when").shuffle(seed=1))
    assert analyze("forecasts", mixed.write_csv(), options) == [independent]


def test_a_slight_likeness_among_many_rows_of_a_date_is_asked_about():
    quarter = np.arange(1000) // 200
    p = np.random.default_rng(3).random(1000) / 2 + 0.07 * (quarter % 2)
    data = pl.DataFrame({"when": [f"{2000 + at}Q1" for at in quarter], "p": p, "y": 0})
    with pytest.raises(xb.InputError, match="series in time"):
        forecasts(data, **ONE)


def panel():
    """Twelve people forecast 30 events in 2 × 3 conditions, which is the shape of the losses."""
    rng = np.random.default_rng(2)
    a, b, who, case = np.indices((2, 3, 12, 30))
    p = (rng.random((2, 3, 12, 1)) + rng.random((2, 3, 1, 30)) + rng.random(a.shape)) / 3
    y = (case % 3 == 0) * 1
    columns = {"a": a, "b": b, "who": who, "case": case, "p": p, "y": y}
    return pl.DataFrame({name: each.ravel() for name, each in columns.items()}), (p - y) ** 2


def across(data, **options):
    return forecasts(data, **ONE, participant="who", cluster="case", **options)


def two_way_test(table):
    """Of the mean of a full table of people by cases."""
    people, cases, cells = (
        stats.sem(each) ** 2 for each in (table.mean(1), table.mean(0), table.ravel())
    )
    variance = max(people + cases - cells, people, cases)
    return table.mean() / variance**0.5, variance**2 / (people**2 / 11 + cases**2 / 29)


def test_comparisons_and_anova_allow_for_people_and_events():
    data, losses = panel()
    tables = across(data, by=["a", "b"]).tables
    first = tables["comparisons"].filter(measure="brier").row(0, named=True)
    assert (first["t"], first["df"]) == pytest.approx(two_way_test(losses[0, 0] - losses[1, 0]))
    anova = tables["anova"].filter(measure="brier")
    assert anova.select("effect", "df1").rows() == [("a", 1), ("b", 2), ("a:b", 2)]
    t, df = two_way_test((losses[0] - losses[1]).mean(0))
    assert anova.select("F", "p").row(0) == pytest.approx((t**2, 2 * stats.t.sf(abs(t), df)))


def test_the_summary_allows_for_the_events_or_gives_no_interval():
    data, losses = panel()
    found = across(data)
    rows = {row["measure"]: row for row in found.tables["summary"].to_dicts()}
    t, df = two_way_test(losses.mean((0, 1)))
    width = 2 * stats.t.ppf(0.975, df) * losses.mean() / t
    assert rows["brier"]["mean"] == pytest.approx(losses.mean())
    assert width < rows["brier"]["high"] - rows["brier"]["low"] < 1.4 * width
    given = {name for name, row in rows.items() if np.isfinite(row["low"] or np.nan)}
    assert given == {"brier", "p_if_true", "p_if_false"}
    assert "The other measures have no interval" in found.methods


def test_counts_stand_for_rows_across_people():
    data = panel()[0].with_columns(n=pl.col("case") % 2 + pl.col("who") % 3 + 1)
    rows = data[np.arange(len(data)).repeat(data["n"])].drop("n")
    counted, listed = across(data, by="b", count="n").tables, across(rows, by="b").tables
    for table, name in [("summary", "high"), ("comparisons", "p"), ("anova", "p")]:
        assert counted[table][name].to_numpy() == pytest.approx(
            listed[table][name].to_numpy(), nan_ok=True
        )


def test_clusters_that_nobody_shares_leave_the_usual_summary():
    data = panel()[0].with_columns(case=pl.col("case") + 100 * pl.col("who"))
    usual = forecasts(data, **ONE, participant="who")
    assert across(data).csv("summary") == usual.csv("summary")
