"""Forecasts from files: how they are written, notes, comparisons and the report."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from tests.analysis.test_reports import report, retyped
from tests.headless import books
from tests.headless.audit import audit
from tests.headless.engines import in_libreoffice
from tests.support import ROOT, load, named, shared, shared_rows
from xlbayes.analyze import forecasts

ONE = "--forecast p --outcome y --event 1"
TWO = "--forecast a --forecast b --outcome y --event 1"
SAMPLE = ROOT / "docs/samples/simulated-forecasts.csv"
RAIN = "--forecast careful --forecast bold --outcome weather --event rain"
UPDATE = "Update a prior"
BRIER = (0.1**2 + 0.4**2 + 0.3**2 + 0.8**2) / 4  # of 0.1, 0.4, 0.7 and 0.2 in `record`


def record(*cells):
    return "y;p\n" + "".join(f"{y};{p}\n" for y, p in zip([0, 0, 1, 1, 0, 1], cells, strict=False))


def briers(rows):
    return pytest.approx([float(row["brier"]) for row in rows])


def paired(header="who", cases=24):
    a, b, y = np.random.default_rng(5).random((3, cases)).round(2)
    lines = [f"w{at // 3},{a[at]},{b[at]},{y[at]:.0f}\n" for at in range(cases)]
    return f"{header},a,b,y\n" + "".join(lines), (a - y.round()) ** 2 - (b - y.round()) ** 2


def test_the_recession_forecasts_match_and_a_fifth_becomes_0_780(analyze, run):
    path = shared("data/recession_probability.csv")
    options = "--forecast spf --forecast probit --outcome recession --event TRUE --time dt"
    reference = shared_rows("reference/forecasts_recession.csv")
    for row, expected in zip(analyze("forecasts", path, options), reference, strict=True):
        assert row["forecast"] == expected.pop("forecast")
        for name, value in expected.items():
            assert float(row[name]) == pytest.approx(float(value), rel=1e-9)
    sheet = load(report(run, "forecasts", path, options))[UPDATE]
    assert named(sheet, "posterior").value == pytest.approx(0.780, abs=5e-4)


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["0,1", "0,4", "0,7", "0,2", "NA"], ""),
        (["10%", "40 %", "70%", "20%"], ""),
        (["10%", "40%", "70%", "20%"], "--percent p"),
        (["10", "40%", "70", "20"], "--percent P"),
        (["0.1", "40%", "0.7", "0.2"], "--bare fraction"),
    ],
)
def test_each_way_of_writing_gives_one_result(analyze, cells, options):
    assert briers(analyze("forecasts", record(*cells), f"{ONE} {options}")) == [BRIER]


@pytest.mark.parametrize(
    ("cells", "answer"),
    [
        ([10, 40, 70, 20], "--percent p"),
        ([10, 40, 70, 20, -1], "--percent p --missing p=-1"),
        ([0.1, 0.4, 0.7, 0.2, 999, -9], "--missing p=-9 --missing p=999"),
        (["10%", "40%", "70%", "20%", "110%"], '--missing p=110 --missing "p=110%"'),
    ],
)
def test_values_outside_the_range_are_asked_about(readings, cells, answer):
    ((options, rows),) = readings("forecasts", record(*cells), ONE).items()
    assert (options, briers(rows)) == (answer, [BRIER])


def test_99_may_be_a_code_among_probabilities_or_among_low_percentages(analyze):
    data = record(0.1, 0.4, 0.7, 0.2, 99)
    analyze("forecasts", data, ONE).asked("row 6", "0.1 is 0.1%", "--missing p=99")
    percent = f"{ONE} --percent p"
    analyze("forecasts", record(1, 4, 17, 2, 99), percent).asked("--real 99")
    assert analyze("forecasts", record(0, 40, 70, 100, 1, 99), percent)[0]["n"] == "6"


def test_a_person_who_wrote_probabilities_among_percentages_is_asked_about(readings):
    data = "g,y,p\nx,0,10\nx,1,70\nz,0,0.1\nz,1,0.7\n"
    found = readings("forecasts", data, f"{ONE} --by g --percent p")
    assert briers(found["--up-to-one fraction"]) == [0.05, 0.05]
    assert briers(found["--up-to-one percent"]) == [0.05, (0.001**2 + 0.993**2) / 2]


def test_a_percentage_at_the_threshold_calls_the_event(analyze):
    data = record("57.2%", "1%", "57.3%", "2%")
    for threshold in ("0.573", "57.3%", "0,573"):
        (row,) = analyze("forecasts", data, f"{ONE} --threshold {threshold}")
        assert (row["p_if_true"], row["p_if_false"]) == ("0.5", "0")
    assert analyze("forecasts", data, f"{ONE} --threshold 0")[0]["p_if_false"] == "1"
    for threshold in ("50", "half", "nan"):
        analyze("forecasts", data, f"{ONE} --threshold {threshold}").refused(
            "--threshold", "0 to 1"
        )


def test_words_and_an_empty_column_are_refused(analyze):
    analyze("forecasts", record(0.1, "likely", 0.3), ONE).refused("row 3", "not a number")
    analyze("forecasts", record("NA", "NA", "NA"), ONE).refused("p is missing")


def test_a_group_says_why_a_figure_is_missing(analyze):
    data = "g,y,p\na,0,0.2\na,1,0\na,0,1\nb,0,0.1\nc,1,\nd,1,1\nd,0,0\nd,,0.5\n"
    a, b, c, d = analyze("forecasts", data, f"{ONE} --by g")
    assert a["log_score"] == ""
    assert "wrong in 2 cases, first in data.csv, row 3" in a["note"]
    assert "AUC is below 0.5" in a["note"]
    assert (briers([b]), b["skill"], b["p_if_false"]) == ([0.01], "", "0")
    assert "never happened" in b["note"]
    assert (c["n"], c["note"]) == ("0", "there are no forecasts")
    assert (d["log_score"], d["note"]) == ("0", "")
    assert "1 because y is missing; 1 because p is missing" in analyze.said.stdout


def test_the_worst_log_scores_are_not_dropped_from_a_mean(run):
    rows = "who,y,p\na,0,0.2\na,1,0.6\nb,0,0.3\nb,1,{}\n"
    for forecast, summarised in [(0.1, True), (0, False)]:
        Path("data.csv").write_text(rows.format(forecast))
        found = forecasts("data.csv", forecast="p", outcome="y", event=1, participant="who")
        assert ("log_score" in found.tables["summary"]["measure"]) == summarised
        assert ("not summarised" in found.methods) != summarised


def test_reliability_keeps_groups_apart(analyze):
    data = "g,y,p\nb,1,0.2\na,0,0.1\nb,0,0.6\na,1,0.9\n"
    rows = analyze("forecasts", data, f"{ONE} --by g --table reliability")
    assert [" ".join(row.values()) for row in rows] == [
        "a p 0.1 0.1 1 0 0.1 0 0 1",
        "a p 0.9 0.9 1 1 0.9 1 0 1",
        "b p 0.2 0.6 2 1 0.4 0.5 0 1",
    ]


def test_comparisons_use_common_cases_and_allow_for_clusters(analyze):
    data, gaps = paired(cases=120)
    data += "w1,,0.5,1\nw9,0.5,,0\n"
    for options, units in [("", gaps), ("--cluster who", gaps.reshape(-1, 3).mean(axis=1))]:
        (row,) = analyze("forecasts", data, f"{TWO} {options} --table comparisons")
        test = stats.ttest_1samp(units, 0)
        found = [float(row[name]) for name in ("n", "low", "high", "df", "p")]
        assert found == pytest.approx([120, *test.confidence_interval(), test.df, test.pvalue])


def test_each_group_has_its_own_tests_and_holm_adjustment(analyze):
    values = np.random.default_rng(6).random((2, 120, 4)).round(2)
    values[..., 3] = values[..., 3].round()
    lines = [
        f"{g},{at // 2},{','.join(map(str, row))}\n"
        for g in (0, 1)
        for at, row in enumerate(values[g])
    ]
    options = f"{TWO} --forecast c --by g --cluster k --table comparisons"
    rows = analyze("forecasts", "g,k,a,b,c,y\n" + "".join(lines), options)
    for group, own in zip(values, (rows[:3], rows[3:]), strict=True):
        losses = ((group[:, :3] - group[:, 3:]) ** 2).reshape(60, 2, 3).mean(axis=1).T
        p = [stats.ttest_rel(losses[a], losses[b]).pvalue for a, b in [(0, 1), (0, 2), (1, 2)]]
        assert [float(row["p"]) for row in own] == pytest.approx(p)
        assert min(float(row["p_holm"]) for row in own) == pytest.approx(min(3 * min(p), 1))


def test_pooled_participants_get_no_test_until_the_clusters_are_named(analyze):
    data, gaps = paired("participant")
    (row,) = analyze("forecasts", data, f"{TWO} --table comparisons")
    assert float(row["difference"]) == pytest.approx(gaps.mean())
    assert row["low"] == row["p"] == row["p_holm"] == ""
    assert "--cluster participant" in analyze.said.stdout
    (row,) = analyze("forecasts", data, f"{TWO} --cluster participant --table comparisons")
    assert row["df"] == "7"


def test_the_live_sheet_follows_the_forecaster_and_the_prior(run):
    Path("data.csv").write_text("y,a,b\n1,.9,.9\n1,.8,.1\n1,.7,.1\n1,.1,.1\n0,.6,0\n0,.1,0\n")
    data = report(run, "forecasts", "data.csv", TWO)
    sheet = load(data)[UPDATE]

    def after(name, value, *wanted):
        values = retyped(data, UPDATE, name, value)
        return [values[UPDATE, named(sheet, w).row, named(sheet, w).column] for w in wanted]

    methods = "posterior", "average", "weighted", "pros_cons", "posterior_below"
    assert after("prior", 0.4, *methods) == pytest.approx([0.5, 0.575, 0.5715, 1.15 / 2.25, 0.25])
    if_true, posterior, caution = after("group", 2, "p_if_true", "posterior", "caution")
    assert (if_true, posterior) == (0.25, 1)
    assert "record is short" in caution
    assert after("prior", 20, "posterior") == after("group", 3, "posterior") == [""]


def test_reports_are_sound_and_recalculate_to_their_stored_values(run, tmp_path):
    files = [report(run, "forecasts", SAMPLE, RAIN)]
    audit(Path("report.xlsx"))
    Path("odd.csv").write_text("g,y,a,b\n=1+1,0,0.1,\nb,1,0.2,0\nb,0,0.1,0.3\n")
    files.append(report(run, "forecasts", "odd.csv", f"{TWO} --participant g"))
    assert named(load(files[1])[UPDATE], "posterior").value == "undefined"
    recalculated = in_libreoffice(list(map(books.with_wrong_values, files)), tmp_path)
    for data, found in zip(files, recalculated, strict=True):
        assert not books.differences(found, books.stored(data), books.stored(data))
