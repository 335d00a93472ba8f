"""The extension's menu in real LibreOffice Calc, followed to the app that it starts."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from datetime import date, datetime
from urllib.parse import unquote
from urllib.request import ProxyHandler, build_opener

import pytest
from openpyxl import Workbook, load_workbook

from tests.headless import calc
from xlbayes.hosts.calc import extension, snapshot
from xlbayes.tables.sheets import Sheets

# It notes its session, which is the app's if this start serves, and the address.
BROWSER = """#!{python}
import os, sys, urllib.request
with open({log!r}, "a") as log:
    print(os.getsid(0), sys.argv[1], file=log)
urllib.request.build_opener(urllib.request.ProxyHandler({{}})).open(sys.argv[1])
"""


@pytest.fixture
def visits(tmp_path, monkeypatch):
    """Keeps the app inside the test's folder. Gives a function that waits for the nth address."""
    log, browser = tmp_path / "visits", tmp_path / "browser"
    log.touch()
    browser.write_text(BROWSER.format(python=sys.executable, log=str(log)))
    browser.chmod(0o700)
    (tmp_path / "temp").mkdir()
    for name, value in calc.sandbox(tmp_path).items():
        monkeypatch.setenv(name, value)
    places = {"BROWSER": "browser", "TMPDIR": "temp", "XDG_DOCUMENTS_DIR": "home/Documents"}
    places |= {f"XDG_{kind}_HOME": f"home/{kind}" for kind in ("STATE", "DATA", "CACHE")}
    for name, place in places.items():
        monkeypatch.setenv(name, str(tmp_path / place))

    def address(number):
        wait_for(lambda: log.read_text().count("\n") >= number)
        return log.read_text().splitlines()[number - 1].split()[1]

    yield address
    for line in log.read_text().splitlines():
        with suppress(ProcessLookupError):
            if (session := int(line.split()[0])) != os.getsid(0):
                os.killpg(session, signal.SIGKILL)


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def page(address):
    with build_opener(ProxyHandler({})).open(address, timeout=90) as response:
        return response.read().decode()


def trials(path):
    book = Workbook()
    book.active.append(["Not this sheet"])
    sheet = book.create_sheet("Día 2")
    sheet.append(["who", "score", "day", "right", "note"])
    sheet.append(["p1", 1234.56789, date(2024, 2, 29), True, "007"])
    sheet.append([None, 0.125, None, False, "1,5"])
    sheet["B2"].number_format, sheet["B3"].number_format = "#,##0.0", "0%"
    sheet.merge_cells("A2:A3")
    book.save(path)
    return path


def test_the_menu_opens_the_app_and_passes_the_sheet_as_it_is_now(tmp_path, visits, run):
    calc.uno_python()
    run("install", "calc").ok()
    source = trials(tmp_path / "Study 1.xlsx")
    saved, uri = source.read_bytes(), source.as_uri()
    typed = {"A4": "'=1+1", "B4": "=0.1+0.2", "C4": "=1/0", "D4": "=NA()", "E4": "=1E-300/3"}
    with calc.running(tmp_path) as (_, request):
        request("set_locale", "de-DE")
    with calc.running(tmp_path) as (_, request):
        assert request("as_typed", {"A1": "=0,5"}) == 0.5
        request("choose", "Open xlbayes")
        home = visits(1)
        assert request("choose", "Analyse this sheet", uri, "Día 2", typed) == [uri, True]
        address = visits(2)
        assert request("choose", "Analyse this sheet", uri, "Sheet") == [uri, False]
        visits(3)

    assert "xlbayes" in page(home)  # LibreOffice has gone
    assert unquote(address) == f"{home}analyse/Study 1 - Día 2/"
    study = tmp_path / "home/Documents/xlbayes/Analyses/Study 1 - Día 2"
    (copy,) = load_workbook(study / "data/Study 1 - Día 2.xlsx", data_only=True)
    assert list(copy.values) == [
        ("who", "score", "day", "right", "note"),
        ("p1", 1234.56789, datetime(2024, 2, 29), True, "007"),
        (None, 0.125, None, False, "1,5"),
        ("=1+1", 0.30000000000000004, "#DIV/0!", "#N/A", 1e-300 / 3),
    ]
    assert copy["D2"].value is True
    assert str(copy.merged_cells) == "A2:A3"
    wait_for(lambda: "0.125" in page(address))  # on a busy machine, progress is shown first
    assert source.read_bytes() == saved
    wait_for(lambda: not [*(tmp_path / "temp").glob("xlbayes*")])


def test_a_failure_to_start_is_explained_and_leaves_no_copy(tmp_path, visits):
    (tmp_path / "home/Documents").write_text("A file, where the folder should be")
    sheet = {"document": "Study", "name": "Sheet1", "rows": [["score"], [1.5]]}
    sheet |= {"kinds": [], "errors": [], "merges": [], "day_zero": "1899-12-30"}
    command = [sys.executable, "-m", "xlbayes.hosts.calc.opener"]
    done = subprocess.run(command, input=json.dumps(sheet), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert str(tmp_path / "home/Documents") in done.stdout
    assert not [*(tmp_path / "temp").iterdir()]


def test_another_menu_makes_an_installed_extension_outdated(monkeypatch):
    installed = extension.digest()
    monkeypatch.setattr(extension, "_MENU", "")
    assert extension.digest() != installed


def test_the_library_reads_a_wide_sheet_with_another_day_zero(tmp_path):
    row = [1.0, 0.75, 2.0, "<a> & \x01b", *[""] * 22, 0.1 + 0.2, *[""] * 675, -1e22]
    kinds = [("date", (0, 0, 0, 0)), ("time", (0, 1, 0, 1)), ("logical", (0, 2, 0, 2))]
    sheet = snapshot.Snapshot("x" * 99, "R&D", [row], kinds, [], [], date(1904, 1, 1))
    path = snapshot.save(sheet, tmp_path)
    assert path.name.endswith("x - R&D.xlsx")
    (read,) = Sheets(path.read_bytes()).rows("R&D")
    assert read[:4] == ["1904-01-02", "18:00:00", "2", "<a> &  b"]
    assert (read[26], read[702]) == ("0.30000000000000004", "-1e+22")
