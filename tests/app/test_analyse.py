import os
import subprocess
import sys
from contextvars import copy_context
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from werkzeug.test import Client

from tests.app.conftest import downloaded
from tests.support import ROOT, contents, load
from xlbayes import analyze
from xlbayes.analysis.options.parameters import Column, Flag
from xlbayes.analysis.options.request import Request
from xlbayes.app.server import create_app

SHOWN = {"stimulus": "stimulus", "participant": "participant"}
ANSWERED = SHOWN | {"response": "response"}
SAMPLES = {
    "trials": ("memory", ANSWERED | {"signal": "old", "by": ["condition", "block"]}),
    "ratings": ("memory", SHOWN | {"signal": "old", "rating": "rating"}),
    "confidence": ("confidence", ANSWERED | {"signal": "right", "confidence": "confidence"}),
    "roc": (
        "markers",
        {"score": ["marker_b", "marker_a"], "label": "diagnosis", "positive": "ill"},
    ),
    "forecasts": (
        "forecasts",
        {"forecast": "bold", "outcome": "weather", "event": "rain", "threshold": "30%"},
    ),
    "choices": (
        "choices",
        {"choice": "choice", "risky": "risky", "payoff": "payoff", "by": "problem"}
        | {"participant": "participant"},
    ),
}


def drop(page, files):
    page.get_by_role("link", name="Analyse data").first.click()
    page.get_by_label("Your data").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    page.get_by_role("region", name="The data").wait_for()


def control(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true").last


def fill(page, analysis, keywords):
    page.locator(f"nav a[href$='={analysis}']").click()
    page.wait_for_load_state()
    for name, values in keywords.items():
        label = name.capitalize()
        for at, value in enumerate(values if isinstance(values, list) else [values]):
            if at:
                page.get_by_role("button", name=f"Add another to {label}").click()
            box = control(page, label)
            if box.evaluate("box => box.tagName") == "INPUT":
                box.fill(value)
            else:
                box.select_option(value if box.get_attribute("name") == name else f"={value}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def made(page, name):
    with page.expect_download() as download:
        press(page, name)
    return Path(download.value.path()).read_bytes()


def assert_repeats(page, folder):
    """The command and the program, run as they are shown, write the page's report."""
    report = contents(load(made(page, "Get the report")))
    command, program = (page.locator(name).text_content() for name in ("#command", "#python"))
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for args in (command, [sys.executable, "-c", program]):
        subprocess.run(args, shell=args is command, cwd=folder, env=env, check=True)
        assert contents(load(folder / "report.xlsx")) == report
        (folder / "report.xlsx").unlink()


@pytest.mark.parametrize("analysis", SAMPLES)
def test_each_analysis_gives_what_the_library_does(page, analysis):
    sample, keywords = SAMPLES[analysis]
    path = ROOT / "docs" / "samples" / f"simulated-{sample}.csv"
    drop(page, {path.name: path.read_bytes()})
    fill(page, analysis, keywords)
    press(page, "Analyse")
    expected = getattr(analyze, analysis)(path, **keywords)
    assert downloaded(page, "Download results as CSV") == expected.csv()
    assert page.locator("#methods p").all_text_contents() == expected.methods.splitlines()
    assert page.locator("img").first.evaluate("image => image.naturalWidth") > 0
    assert contents(load(made(page, "Get the report"))) == contents(load(expected.xlsx()))


def test_a_sensory_test_needs_no_stimulus(page):
    path = ROOT / "docs/samples/simulated-triangle.csv"
    given = {"task": "triangle", "correct": "correct", "participant": "assessor", "similar": "0.3"}
    drop(page, {path.name: path.read_bytes()})
    fill(page, "trials", given)
    press(page, "Analyse")
    assert downloaded(page, "Download results as CSV") == analyze.trials(path, **given).csv()


def test_pooled_files_with_odd_codes_a_filter_and_a_question(page, tmp_path):
    rows = ["<b>$x</b>, ,300"] * 3 + ["<b>$x</b>,,300", "it's, ,300", "it's, ,90"]
    rows += ["it's,,300"] * 4
    files = {
        f"{at}.csv": "\n".join(["who,shown,key,rt", *(f"{who},{row}" for row in rows)]).encode()
        for at, who in enumerate(["1.1", "1.10"])
    }
    drop(page, files)
    given = {"stimulus": "shown", "signal": "<b>$x</b>", "response": "key", "yes": " ", "no": ""}
    fill(page, "trials", given | {"participant": "who"})
    codes = control(page, "Yes").locator("option").all_text_contents()
    assert sorted(codes) == ["", "(empty) (10)", "(space) (10)"]
    control(page, "Where: column").select_option("rt")
    control(page, "Where: comparison").select_option("is above")
    control(page, "Where: value").fill("150")
    press(page, "Analyse")
    press(page, "They are different")
    table = downloaded(page, "Download results as CSV")
    assert [line.split(",")[:5] for line in table.decode().splitlines()[1:]] == [
        [who, "3", "1", "1", "4"] for who in ("1.1", "1.10")
    ]
    assert_repeats(page, tmp_path)

    page.get_by_role("link", name="Analyse data").click()
    page.get_by_role("link", name="0", exact=True).click()
    page.wait_for_load_state()
    press(page, "Analyse")
    assert downloaded(page, "Download results as CSV") == table


def test_counts_on_a_second_sheet_with_their_figures(page, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    book.active.append(["Nothing here"])
    sheet = book.create_sheet("My counts")
    for row in [("new items", "old items"), (40, 5), (30, 15), (20, 30), (10, 50)]:
        sheet.append(row)
    book.save(path := tmp_path / "counts.xlsx")
    drop(page, {path.name: path.read_bytes()})
    page.get_by_label("Sheet").select_option("My counts")
    press(page, "Read again")
    page.get_by_role("columnheader", name="old items").wait_for()
    fill(page, "ratings", {})
    control(page, "Counts: noise column").select_option("new items")
    control(page, "Counts: signal column").select_option("old items")
    press(page, "Analyse")
    archive = ZipFile(BytesIO(made(page, "Get the figures")))
    drawn = analyze.ratings(path, counts=("new items", "old items")).figures(tmp_path / "figures")
    assert {name: archive.read(name) for name in archive.namelist()} == {
        each.name: each.read_bytes() for each in drawn
    }
    assert_repeats(page, tmp_path)


def test_a_bad_file_an_encoding_and_a_bad_value(app, page):
    text = "šance,výsledek\n0.2,ne\n0.9,déšť\n0.4,ne\n"
    drop(page, {"a.pdf": b"%PDF-1.7\n\0\0", "b.csv": text.encode("cp1250")})
    assert page.get_by_role("alert").inner_text().startswith("a.pdf")
    press(page, "Remove a.pdf")
    page.get_by_role("button", name="Remove a.pdf").wait_for(state="detached")
    page.get_by_label("Encoding").select_option("cp1250")
    press(page, "Read again")
    page.get_by_role("cell", name="déšť").wait_for()
    assert (app.folder / "Analyses/a/removed/a.pdf").is_file()
    given = {"forecast": "šance", "outcome": "výsledek", "event": "déšť", "threshold": "<i>7"}
    fill(page, "forecasts", given)
    press(page, "Analyse")
    assert "“Threshold: <i>7” must be" in page.get_by_role("alert").inner_text()
    page.wait_for_load_state()
    assert control(page, "Threshold").input_value() == "<i>7"
    assert control(page, "Event").input_value() == "=déšť"


def test_a_new_analysis_needs_no_page(tmp_path, monkeypatch):
    @dataclass(kw_only=True, eq=False)
    class Latencies(Request):
        """How long the answers took."""

        time: Column = Column("When it came.", required=True)  # noqa: RUF009
        logged: Flag = Flag("Take the logarithm of `time`.")  # noqa: RUF009

    monkeypatch.setitem(analyze.ANALYSES, "latencies", Latencies)
    monkeypatch.setattr("xlbayes.app.tasks._QUICK", 60)
    client = Client(create_app(tmp_path, "t", "localhost", print))
    upload = {"files": (BytesIO(b"rt,key\n1,a\n"), "d.csv")}

    def visit():
        study = client.post("/t/analyse/", data=upload).location
        return client.get(study).text, client.get(f"{study}?analysis=latencies").text

    listed, form = copy_context().run(visit)  # the app's spelling of parameters must not outlast it
    assert "How long the answers took." in listed
    assert '<select name="time" aria-label="Time" required>' in form
    assert "Take the logarithm of “Time”." in form


def test_a_first_column_without_a_name_keeps_its_header(page):
    drop(page, {"pandas.csv": b",stimulus,response\n0,old,old\n1,new,old\n2,new,new\n"})
    header = page.get_by_role("region", name="The data").locator("thead")
    assert header.inner_text().split() == ["stimulus", "response"]


@pytest.mark.parametrize(
    ("answer", "rows"), [("A correction", "3 rows."), ("More data", "5 rows in")]
)
def test_a_file_with_an_earlier_ones_name_is_asked_about(page, answer, rows):
    drop(page, {"same.csv": b"a,b\n1,2\n3,4\n"})
    page.get_by_text("Files (1)").click()
    again = {"name": "Same.csv", "mimeType": "text/plain", "buffer": b"a,b\n1,2\n3,5\n6,7\n"}
    page.get_by_label("Add files").set_input_files(again)
    page.get_by_text("already has same.csv").wait_for()
    assert page.get_by_text("of 2 rows.").is_visible()
    page.get_by_role("button", name=answer).click()
    page.get_by_text(f"of {rows}").wait_for()
    assert page.get_by_role("alert").count() == 0
