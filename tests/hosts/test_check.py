"""The workbook that checks the add-in, opened in real LibreOffice, which trusts stored values."""

import json
import re
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import NormalDist

import pytest

from tests.headless import books, calc, cells
from tests.headless.audit import audit
from tests.headless.cells import Sheet
from tests.headless.engines import soffice
from tests.support import load, rewritten
from xlbayes.engine import CATALOGUE
from xlbayes.hosts import check

CALLS, COMPARISON = "xl/worksheets/sheet3.xml", "xl/worksheets/sheet2.xml"
#: The real worker, with one number and one heading changed on their way back.
SLIGHTLY_WRONG = """
from xlbayes.catalog import cells
from xlbayes.hosts.calc import worker
def call(function, args, right=cells.call):
    result = right(function, args)
    if function.name == "SDT_FIT":
        result[-1][-1] *= 1 + 1e-7
    if function.name == "MEAN_WELCH":
        result[0][1] = result[0][1].swapcase()
    return result
cells.call = call
worker.serve()
"""


@pytest.fixture(scope="module")
def fresh():
    return check.workbook()


def with_usual_settings(folder):
    """Other tests tell LibreOffice to recalculate every file, which a user's does not."""
    calc.uno_python()
    soffice(folder)
    settings = folder / "profile" / "user" / "registrymodifications.xcu"
    usual, found = re.subn(r"(?m)^.*OOXMLRecalcMode.*$", "", settings.read_text("utf-8"))
    assert found == 1
    settings.write_text(usual, "utf-8")
    return folder


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return with_usual_settings(tmp_path_factory.mktemp("bare"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return calc.with_extension(with_usual_settings(tmp_path_factory.mktemp("installed")))


@pytest.fixture(scope="module")
def passed(installed, fresh):
    return opened(installed, fresh)


def opened(folder, data):
    """The file as Calc saves it, having done nothing but open it."""
    source, target = folder / "in.xlsx", folder / "out.xlsx"
    source.write_bytes(data)
    with calc.running(folder) as (_, request):
        request("answer", source.as_uri(), {}, target.as_uri())
    return target.read_bytes()


def said(data):
    """The verdict, and the line under it."""
    sheet = Sheet(data, "Check")
    return sheet["B2"].value, sheet["B3"].value


def errors(data):
    return [value for _, value, cell in cells.read(data) if cell.get("t") == "e"]


@contextmanager
def extension_with(folder, **changes):
    (path,) = folder.rglob("settings.json")
    before = path.read_text()
    path.write_text(json.dumps(json.loads(before) | changes))
    try:
        yield
    finally:
        path.write_text(before)


def edited(data, part, pattern, replacement):
    def changed(content):
        content, changes = re.subn(pattern, replacement, content, count=1)
        assert changes
        return content

    return rewritten(data, part, changed)


def called(data):
    formulas = books.formulas(data)
    texts = (text for (sheet, *_), text in formulas.items() if sheet == "Calls")
    return {name for text in texts for name in re.findall(r"(\w+)\(", text)}


def test_doctor_mentions_it_and_writes_a_sound_file(run, tmp_path, monkeypatch):
    for name, value in calc.sandbox(tmp_path).items():
        monkeypatch.setenv(name, value)
    words = run("doctor").stdout.splitlines()[-1].partition(": xlbayes ")[2].split()
    assert "Wrote check.xlsx" in run(*words).ok()
    audit(Path("check.xlsx"), "addin")
    Path("check.xlsx").write_text("A report")
    run(*words).refused("--force")
    run(*words, "--force").ok()
    run("doctor", "--workbook", "check.csv").refused(".xlsx")


def test_every_function_is_called_even_a_new_one(fresh, monkeypatch):
    assert called(fresh) >= CATALOGUE.keys()
    monkeypatch.setitem(CATALOGUE, "P_NEWER", replace(CATALOGUE["P_HOLM"], name="P_NEWER"))
    assert "P_NEWER" in called(check.workbook())


def test_unopened_it_holds_no_verdict_and_no_result(fresh):
    assert said(fresh)[0] == "Not checked yet"
    assert not errors(fresh)
    rows = load(fresh)["Comparison"].iter_rows(min_row=3, values_only=True)
    assert not any(row[3] or row[5] for row in rows)


def test_with_the_extension_it_passes(passed):
    assert said(passed)[0].startswith("Passed: all ")
    rows = load(passed)["Comparison"].iter_rows(min_row=3, values_only=True)
    first = {row[1]: row[3] for row in reversed(list(rows))}
    assert first["BAYES_POST"] == pytest.approx(0.14 / 0.18)
    assert first["BAYES_POST (a refusal)"] == "the error #NUM!"
    assert first["SDT_HIT (a blank argument)"] == "the error #N/A"
    assert first["SDT_HIT (an array)"] == pytest.approx(0.5)
    assert isinstance(first["WEIGHTED_UPDATE (an omitted argument)"], float)


def test_without_it_even_a_saved_pass_says_that_it_is_missing(bare, fresh, passed):
    for data in (fresh, passed):
        found = opened(bare, data)
        assert said(found)[0] == "Not checked: the add-in is missing"
        assert errors(found) == ["#NAME?"]  # the trial call, off the screen


def test_a_python_that_does_not_start_is_told_from_a_missing_add_in(installed, fresh):
    with extension_with(installed, command=[str(installed / "moved")]):
        assert said(opened(installed, fresh))[0] == "Not checked: the add-in does not answer"


def test_functions_that_are_slightly_wrong_are_named_even_after_a_pass(installed, passed):
    with extension_with(installed, command=[sys.executable, "-c", SLIGHTLY_WRONG]):
        verdict, names = said(opened(installed, passed))
    assert verdict.startswith("FAILED: 2 of ")
    assert names == "SDT_FIT, MEAN_WELCH"


def test_an_error_that_comes_back_as_text_fails(installed, fresh):
    with extension_with(installed, errors={}):
        verdict, names = said(opened(installed, fresh))
    assert verdict.startswith("FAILED")
    assert "BAYES_POST (a refusal), BAYES_POST (a refusal within a range)" in names


def test_a_changed_stored_value_and_a_result_too_large_are_named(installed, fresh):
    def one_row_more(match):
        return b'ref="D%b:D%d"%b' % (match[1], int(match[1]) + 1, match[2])

    data = edited(fresh, COMPARISON, rb"<v>0\.77777777\d+</v>", b"<v>0.77777778</v>")
    data = edited(data, CALLS, rb'ref="D(\d+)"(>[^<]*SDT_AUC\()', one_row_more)
    assert said(opened(installed, data))[1] == "BAYES_POST, SDT_AUC"


def test_the_slider_moves_the_curve_without_the_add_in(bare, fresh):
    (path := bare / "slider.xlsx").write_bytes(fresh)
    with calc.running(bare) as (_, request):
        seen = request("drag", path.as_uri(), "Check", [(None, None), (0, 10)], ["dprime", "hits"])
    first = load(fresh)["Check"]["J1"].value
    assert [row[0] for row in seen] == [1, 2.5]
    expected = [NormalDist().cdf(d + NormalDist().inv_cdf(first)) for d in (1, 2.5)]
    assert [row[1] for row in seen] == pytest.approx(expected)
