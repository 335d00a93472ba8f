from pathlib import Path
from statistics import mean, stdev

import numpy as np
import pytest

from tests.analysis.test_commands import MEMORY, ROC, SAMPLES, YES_NO
from tests.headless import books
from tests.headless.audit import audit
from tests.headless.engines import in_formualizer, in_libreoffice
from tests.support import contents, load, named

AWKWARD = {
    "trials": ("g,s,r\n=1+1,1,1\n=1+1,0,0\nb,1,0\nc,1,\n", f"{YES_NO} --by g --correction none"),
    "ratings": ("g,s,r\n=1+1,1,1\n=1+1,0,2\nb,1,3\n", "--stimulus s --signal 1 --rating r --by g"),
    "roc": ("g,y,x\n=1+1,0,1\n=1+1,1,2\nb,1,3\n", f"{ROC} --by g"),
}


def report(run, kind, path, options):
    run("analyze", kind, path, *options.split(), "-o", "report.xlsx", "--force").ok()
    return Path("report.xlsx").read_bytes()


def records(sheet):
    """Its rows, under the names that the sheet Terms gives for CSV files."""
    names = {
        term: name for _, term, _, name in sheet.parent["Terms"].iter_rows(5, values_only=True)
    }
    header, *rows = sheet.iter_rows(
        min_row=sheet[sheet.freeze_panes].row - 1, min_col=2, values_only=True
    )
    found = [{names.get(k, k): v for k, v in zip(header, row, strict=True)} for row in rows]
    return [
        row | {k: names[row[k]] for k in row.keys() & {"measure"} if row[k] in names}
        for row in found
    ]


def retyped(data, sheet, name, value):
    """Every formula's value after one input is changed."""
    cell = named(load(data)[sheet], name)
    return in_formualizer(data, books.formula_cells(data), {(sheet, cell.row, cell.column): value})


def test_every_report_is_sound_and_recalculates_to_its_stored_values(run, tmp_path):
    files = []
    for kind, (text, options) in AWKWARD.items():
        Path("awkward.csv").write_text(text)
        for source in (SAMPLES[kind], ("awkward.csv", options)):
            files.append(data := report(run, kind, *source))
            cells = books.formula_cells(data)
            if source[0] != "awkward.csv":
                audit(Path("report.xlsx"))
        assert any(
            c.value == "=1+1" and c.data_type == "s"
            for row in load(data, values=False)["Results"]
            for c in row
        )
        assert cells
    for data, found in zip(
        files, in_libreoffice(list(map(books.with_wrong_values, files)), tmp_path), strict=True
    ):
        assert not books.differences(found, books.stored(data), books.stored(data))


def test_the_trials_report_follows_its_correction_and_keeps_conditions_apart(run, analyze):
    options = "--stimulus stimulus --signal old --response response --by condition --by participant"
    data, halved = (
        report(run, "trials", MEMORY, f"{options} --correction {c}") for c in ("loglinear", "half")
    )
    assert not books.differences(
        retyped(data, "Results", "correction", "half"),
        books.stored(halved),
        books.formula_cells(data),
    )
    assert not any(
        isinstance(v, float)
        for k, v in retyped(data, "Results", "correction", "").items()
        if k[0] == "Summary"
    )
    table = analyze("trials", MEMORY, options)
    assert [row["dprime"] for row in records(load(data)["Results"])] == pytest.approx(
        [float(row["dprime"]) for row in table]
    )
    summary = [row for row in records(load(data)["Summary"]) if row["measure"] == "dprime"]
    assert [row["condition"] for row in summary] == ["easy", "hard"]
    for row in summary:
        each = [float(r["dprime"]) for r in table if r["condition"] == row["condition"]]
        assert [row["n"], row["mean"], row["sd"]] == pytest.approx([6, mean(each), stdev(each)])


def test_the_ratings_report_draws_the_chosen_group(run):
    data = report(run, "ratings", *SAMPLES["ratings"])
    book, found = load(data), retyped(data, "Curves", "group", 2)
    cell = named(book["Curves"], "mu")
    assert found["Curves", cell.row, cell.column] == pytest.approx(
        records(book["Results"])[1]["mu"]
    )


def test_predictive_values_follow_the_prevalence(run):
    Path("data.csv").write_text("y,x\n" + "1,1\n0,0\n" * 45 + "1,0\n0,1\n" * 5)
    data = report(run, "roc", "data.csv", ROC)
    (ppv,) = (key for key, value in contents(load(data)).items() if value == "PPV")
    assert retyped(data, "Predictive values", "prevalence", 0.01)[
        ppv[0], ppv[1] + 1, ppv[2]
    ] == pytest.approx(1 / 12)


def test_a_long_curve_is_thinned_for_the_chart_only(run):
    labels = np.arange(50_000) % 2
    values = np.random.default_rng(1).normal(labels)
    Path("data.csv").write_text(
        "y,x\n" + "".join(f"{y},{x}\n" for y, x in zip(labels, values, strict=True))
    )
    book = load(report(run, "roc", "data.csv", ROC))
    assert records(book["Results"])[0]["positives"] == 25_000
    assert 300 < book["Curves"].max_row < 1300


def test_the_roc_report_has_one_value_for_one_thing(run):
    labels = np.arange(400) % 2
    x, w = np.random.default_rng(2).normal([2 * labels, 0 * labels]).tolist()
    w[:10] = [""] * 10
    rows = "".join(f"{y},{a},{b}\n" for y, a, b in zip(labels, x, w, strict=True))
    Path("data.csv").write_text(f"y,x,w\n{rows}")
    book = load(report(run, "roc", "data.csv", f"{ROC} --score w"))
    (compared,) = records(book["Comparisons"])
    assert (compared["positives"], compared["negatives"]) == (195, 195)
    assert compared["difference"] == pytest.approx(compared["auc_a"] - compared["auc_b"])
    (p,) = (cell for cell in book["Comparisons"][5] if cell.value == compared["p"])
    assert 0 < p.value < 1e-9
    assert "[<0.001]0.00E+00" in p.number_format
    cutoffs = records(book["Cut-offs"])
    assert not any("predictive" in row["measure"] for row in cutoffs)
    best, predicted = cutoffs[0], records(book["Predictive values"])[0]
    called = np.array(x) >= float(best["rule"].split()[-1])
    assert (best["True positives"], best["False positives"]) == (
        called[1::2].sum(),
        called[::2].sum(),
    )
    assert (predicted["PPV"], predicted["positives"]) == (pytest.approx(labels[called].mean()), 200)
    methods = " ".join(str(value) for key, value in contents(book).items() if key[0] == "Methods")
    assert all(word in methods for word in ("Youden", "paired", "Wilson"))


def test_a_p_value_too_small_to_compute_is_not_zero(run):
    rows = "".join(f"{at % 2},{at % 2},{at % 7}\n" for at in range(8000))
    Path("data.csv").write_text(f"y,x,w\n{rows}")
    book = load(report(run, "roc", "data.csv", f"{ROC} --score w"))
    assert records(book["Comparisons"])[0]["p"] == "< 1e-300"
