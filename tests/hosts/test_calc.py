"""The extension in real LibreOffice Calc."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.headless import calc
from tests.headless.cases import BLANK, OMITTED, agree, cases, each_function, engine
from xlbayes.catalog import help
from xlbayes.engine import CATALOGUE


def xlbayes(folder, *args):
    calc.uno_python()
    command = [sys.executable, "-m", "xlbayes", *args]
    return subprocess.run(
        command, env=os.environ | calc.sandbox(folder), capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calc")
    done = xlbayes(folder, "install", "calc")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="class")
def office(folder):
    with calc.running(folder) as running:
        yield running


def typed(request, case):
    cells, references = {}, []
    for left, arg in zip("ACEGIKMO", case.args, strict=False):
        rows = arg if isinstance(arg, list) else [[arg]]
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values):
                if value not in (BLANK, OMITTED):
                    text = (
                        "=1/0"
                        if value == "#DIV/0!"
                        else f"'{value}"
                        if isinstance(value, str)
                        else f"={value}"
                    )
                    cells[f"{chr(ord(left) + column)}{row}"] = text
        end = f":{chr(ord(left) + len(rows[0]) - 1)}{len(rows)}" * (
            isinstance(arg, list) or arg == BLANK
        )
        references.append("" if arg == OMITTED else f"{left}1{end}")
    expected = in_calc(case)
    size = (len(expected), len(expected[0])) if isinstance(expected, list) else (1, 1)
    return request("enter", cells, f"={case.name}({';'.join(references).rstrip(';')})", *size)


def in_calc(case):
    """What the case gives, with the differences that Calc forces (docs/hosts.md)."""
    pairs = list(zip(CATALOGUE[case.name].parameters, case.args, strict=False))
    if case.kind == "logical":
        return engine(case.name, *(1 if arg is True else arg for _, arg in pairs))
    if case.kind == "error" and any(isinstance(a, list) and ["#DIV/0!"] in a for _, a in pairs):
        return "Err:504"
    return case.expected


def workers(office):
    found = subprocess.run(
        ["pgrep", "-s", str(office.pid), "-f", "calc.worker"], capture_output=True
    )
    return [int(pid) for pid in found.stdout.split()]


class TestInCells:
    @each_function
    def test_the_table_of_cases(self, office, function):
        results = [(case, typed(office[1], case)) for case in cases(function)]
        assert not [(case, found) for case, found in results if not agree(found, in_calc(case))]

    def test_calc_hides_a_blank_unless_it_is_written_as_a_range(self, office):
        assert office[1]("enter", {}, "=SDT_CUT(2;A1)", 1, 1) == 1
        assert office[1]("enter", {}, "=SDT_CUT(2;A1:A1)", 1, 1) == "#N/A"

    def test_sum_does_not_skip_a_failed_cell(self, office):
        cells = {"A1": "=1", "A2": "=20"}
        assert office[1]("enter", cells, "=SUM(BAYES_POST(A1:A2;0.7))", 1, 1) == "#NUM!"

    def test_the_wizard_has_help(self, office):
        for name, (summary, arguments) in office[1]("wizard", list(CATALOGUE)).items():
            function = CATALOGUE[name]
            assert summary == help.summary(function)
            assert arguments == [
                [p.name, help.argument_help(p), p.optional] for p in function.parameters
            ]


def test_a_dead_worker_is_restarted_and_none_outlives_calc(folder):
    with calc.running(folder) as (office, request):
        assert request("enter", {}, "=SDT_CUT(2;1)", 1, 1) == 2
        (first,) = workers(office)
        os.kill(first, signal.SIGKILL)
        assert request("enter", {}, "=SDT_CUT(4;1)", 1, 1) == 3
        assert len(workers(office)) == 1
        subprocess.run(["pkill", "-KILL", "-s", str(office.pid), "soffice.bin"], check=True)
        deadline = time.monotonic() + 30
        while workers(office) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert not workers(office)


def test_doctor_and_uninstall(folder):
    assert "Calc extension: installed" in xlbayes(folder, "doctor").stdout
    record = Path(folder, "home", ".xlbayes", "calc.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"python": str(folder / "gone")}))
    examined = xlbayes(folder, "doctor")
    assert examined.returncode == 1
    assert "moved or removed\n  To mend it: xlbayes install calc" in examined.stdout
    assert "Removed" in xlbayes(folder, "uninstall", "calc").stdout
    assert "Calc extension: not installed" in xlbayes(folder, "doctor").stdout
    assert not record.parent.exists()
