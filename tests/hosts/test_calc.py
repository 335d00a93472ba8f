"""The extension in real LibreOffice Calc."""

import json
import os
import signal
import subprocess
import time
import venv
from pathlib import Path

import pytest

from tests.headless import calc
from tests.headless.cases import BLANK, OMITTED, agree, cases, each_function, engine, refused
from xlbayes.catalog import help
from xlbayes.engine import CATALOGUE

# Calc saved these with the first extension: never regenerate them. With d′ in A1, C1:C5 hold two
# hit rates, d′ by nested calls, an area from inline arrays and a call on a blank. D6:D7 spills.
SAVED = [Path(__file__).with_name(f"first-extension.{kind}").as_uri() for kind in ("ods", "xlsx")]


@pytest.fixture
def xlbayes(run, monkeypatch):
    """The command line, with LibreOffice's profile and the home folder in `folder`."""

    def xlbayes(folder, *args):
        calc.uno_python()
        for name, value in calc.sandbox(folder).items():
            monkeypatch.setenv(name, value)
        return run(*args)

    return xlbayes


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return calc.with_extension(tmp_path_factory.mktemp("calc"))


@pytest.fixture(scope="class")
def office(folder):
    with calc.running(folder) as running:
        yield running


def shows_a_lone_blank(p):
    return not p.optional and p.is_number and p.kind.domain.holds(0)


LONE_ZERO = "{} is blank or 0. For 0, write {{0}}, or a range such as A1:A1."
CODES = {"positive", "yes", "response", "seed"}


def typed(request, case):
    cells, references = {}, []
    parameters = CATALOGUE[case.name].parameters
    for left, arg, p in zip("ACEGIKMOQSUW", case.args, parameters, strict=False):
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
        as_range = isinstance(arg, list) or (arg == BLANK and not shows_a_lone_blank(p))
        as_range |= p.optional and arg == 0
        end = f":{chr(ord(left) + len(rows[0]) - 1)}{len(rows)}" if as_range else ""
        references.append("" if arg == OMITTED else f"{left}1{end}")
    expected = in_calc(case)
    size = (len(expected), len(expected[0])) if isinstance(expected, list) else (1, 1)
    return request("enter", cells, f"={case.name}({';'.join(references).rstrip(';')})", *size)


def in_calc(case):
    """What the case gives, with the differences that Calc forces (docs/host-details.md)."""
    pairs = list(zip(CATALOGUE[case.name].parameters, case.args, strict=False))
    if case.kind == "logical":
        found = engine(case.name, *(1 if arg is True else arg for _, arg in pairs))
        is_in_domain = all(p.kind.domain.holds(1) for p, arg in pairs if arg is True)
        return refused(CATALOGUE[case.name]) if found == "#NUM!" and is_in_domain else found
    if case.kind == "text" and any(arg == "0.5" and shows_a_lone_blank(p) for p, arg in pairs):
        return engine(case.name, *(0.5 if arg == "0.5" else arg for _, arg in pairs))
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

    def test_the_labels_of_groups_come_back_as_they_were(self, office):
        columns = {
            "A": ["'old", "'new", "'old"],
            "B": ["'y", "'n", "'n"],
            "C": ["'=É", "=7", "'07"],
        }
        cells = {f"{c}{row}": v for c, each in columns.items() for row, v in enumerate(each, 1)}
        found = office[1]("enter", cells, '=SDT_COUNTS(A1:A5;B1:B5;"old";"y";C1:C5)', 3, 5)
        assert agree(found[1:], [["=É", 1, 0, 0, 0], [7, 0, 1, 0, 1]])

    @pytest.mark.parametrize(
        ("formula", "blank", "zero"),
        [
            ("=SDT_HIT(A1;0)", "#N/A", 0.5),
            ("=SDT_CUT(2;IF(1;A1))", "#N/A", 1),
            ("=BAYES_SEQ(0.2;A1)", "#N/A", 0),
            ("=BAYES_POST(0.2;0.7;A1:A1)", "#N/A", 1),
            ("=BAYES_POST(0.2;0.7;A1)", *[LONE_ZERO.format("p_if_false")] * 2),
            ("=BAYES_POST(0.2;0.7;{0})", 1, 1),
            ("=ROC_AUC({1;2;3;4};{0;1;0;1};0)", 0.25, 0.25),
            ("=SDT_POST(0;0;0.25;0)", 0.25, 0.25),
            ("=SDT_HIT(1;0;A1)", "#NUM!", "#NUM!"),
        ],
    )
    def test_a_blank_is_not_0(self, office, formula, blank, zero):
        assert office[1]("enter", {}, formula, 1, 1) == blank
        assert office[1]("enter", {"A1": "=0"}, formula, 1, 1) == zero

    @each_function
    def test_no_argument_takes_a_lone_blank_for_a_quantity(self, office, function):
        given = [
            "{" + ";".join(map(json.dumps, arg)) + "}" if isinstance(arg, list) else json.dumps(arg)
            for arg in function.example
        ]
        given += [""] * (len(function.parameters) - len(given))
        for index, p in enumerate(function.parameters):
            formula = f"={function.name}({';'.join([*given[:index], 'A1', *given[index + 1 :]])})"
            refusals = ("#N/A", "#NUM!", "#VALUE!", LONE_ZERO.format(p.name))
            found = office[1]("enter", {}, formula, 1, 1)
            assert found in refusals or (p.optional and p.name in CODES), formula

    @pytest.mark.parametrize("argument", ["A1", "A1:A1", "A1*1", "{1}*A1", "SDT_CUT(0;A1)"])
    def test_numbers_keep_15_digits_or_20_decimals(self, office, argument):
        for power in [-300, -20, *range(-16, 18), 300]:
            value = -1.2345678901234567 * 10.0**power
            found = office[1]("formatted", value, "General", f"=SDT_CUT(0;{argument})")
            slack = 5e-21 if -15 <= power < -6 else 0
            assert found == pytest.approx(value, rel=5e-15, abs=slack)

    @pytest.mark.parametrize(
        "code", ["0.00", "0%", "[$$-409]#,##0", "YYYY-MM-DD", "HH:MM", "# ?/?", "0E+00", "BOOLEAN"]
    )
    def test_a_format_changes_no_number(self, office, code):
        for argument in ["A1", "A1:A1", "A1*1", "{1}*A1"]:
            formula = f"=SDT_CUT(0;{argument})"
            assert office[1]("formatted", 1234.56789012345, code, formula) == 1234.56789012345

    @pytest.mark.parametrize("text", ["1,234", "1.000", "007", "1e3", "5%", "inf", "nan", "1_0"])
    def test_text_that_calc_would_not_write_for_a_number_stays_text(self, office, text):
        assert office[1]("enter", {"A1": f"'{text}"}, "=SDT_CUT(0;A1)", 1, 1) == "#VALUE!"

    def test_scores_and_labels_are_exact(self, office):
        cells = {"A1": "=1", "A2": "=1+2^-52", "B1": "=1/3", "B2": "=2/3"}
        assert office[1]("enter", cells, "=ROC_AUC(A1:A2;B1:B2;B2)", 1, 1) == 1

    def test_an_error_in_an_array_is_never_a_number(self, office):
        assert isinstance(office[1]("enter", {}, "=SUM(SDT_CUT(0;{1;2}/{1;0}))", 1, 1), str)

    def test_a_setting_that_would_round_arguments_is_named(self, office):
        office[1]("limit_decimals", 2)
        found = office[1]("enter", {}, "=SDT_CUT(0;{0.123})", 1, 1)
        office[1]("limit_decimals", -1)
        assert 'untick "Limit decimals' in found

    @pytest.mark.parametrize("saved", SAVED, ids=["ods", "xlsx"])
    def test_a_sheet_saved_with_the_first_extension_calculates(self, office, saved):
        found = office[1]("reopen", saved, {"A1": 2}, ["C1", "C2", "C3", "C4", "C5", "D7"])
        assert found == pytest.approx([0.841344746, 0.691462461, 2, 0.75, "#N/A", 1.5])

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


def test_a_locale_with_decimal_commas(tmp_path, xlbayes):
    assert xlbayes(tmp_path, "install", "calc").returncode == 0
    with calc.running(tmp_path) as (_, request):
        assert request("as_typed", {"A1": "=SDT_CUT(0;0.25)"}) == 0.25
        request("set_locale", "de-DE")
        assert request("enter", {}, "=SDT_CUT(0;0.75)", 1, 1) == 0.75
    with calc.running(tmp_path) as (_, request):
        cells = {"A1": "1.234,5", "A2": "1,25E-30", "A3": "12,5%", "A4": "'1.234"}
        for formula, expected in {
            "=SDT_CUT(0,5;A1)": 1234.75,
            "=SDT_CUT(0;A2)": 1.25e-30,
            "=SUM(SDT_CUT(0;A1:A3))": 1234.625,
            "=SUM(SDT_CUT({0,5;1,5};0))": 1,
            "=SDT_CUT(0;SDT_CUT(0;1/8))": 0.125,
            "=BAYES_POST(0,5;0,75;0,25)": 0.75,
            "=SDT_CUT(0;A4)": "#VALUE!",
            "=SDT_HIT(A5;0)": "#N/A",
        }.items():
            assert request("as_typed", cells | {"C1": formula}) == expected, formula
        for saved in SAVED:
            assert request("reopen", saved, {"A1": 0.5}, ["C3"]) == pytest.approx([0.5])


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


def test_a_worker_that_hangs_is_waited_for_once_and_then_replaced(tmp_path, xlbayes):
    assert xlbayes(tmp_path, "install", "calc").returncode == 0
    (settings,) = tmp_path.rglob("settings.json")
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"time_limit": 10}))
    with calc.running(tmp_path) as (office, request):
        assert request("enter", {}, "=SDT_CUT(2;1)", 1, 1) == 2
        (first,) = workers(office)
        os.kill(first, signal.SIGSTOP)
        too_long_for_a_pipe = "=ROC_AUC(C1:C50000;D1:D50000;1)"
        assert request("enter", {}, too_long_for_a_pipe, 1, 1) == "#NULL!"
        assert request("recalculate", [f"=SDT_CUT({n};0)" for n in range(1000)])[1] == "#VALUE!"
        assert not workers(office)
        time.sleep(4)
        assert request("enter", {}, "=SDT_CUT(4;1)", 1, 1) == 3


def test_doctor_explains_calc_started_in_a_virtual_environment(tmp_path, monkeypatch, xlbayes):
    venv.create(tmp_path / "env")
    active = f"{tmp_path / 'env' / 'bin'}:{os.defpath}"
    monkeypatch.setenv("PATH", os.defpath)
    assert "deactivate" not in xlbayes(tmp_path, "install", "calc").stdout
    with calc.running(tmp_path, active) as (_, request):
        assert request("enter", {}, "=SDT_CUT(2;1)", 1, 1) in ("#NAME?", "Err:504")
    monkeypatch.setenv("PATH", active)
    assert "deactivate" in xlbayes(tmp_path, "doctor").stdout
    assert "deactivate" in xlbayes(tmp_path, "install", "calc").stdout
    with calc.running(tmp_path) as (_, request):
        assert request("enter", {}, "=SDT_CUT(2;1)", 1, 1) == 2


def test_doctor_and_uninstall(folder, xlbayes):
    assert "Calc extension: installed" in xlbayes(folder, "doctor").stdout
    record = Path(folder, "home", ".xlbayes", "calc.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"extension": "older"}))
    assert "built by another version" in xlbayes(folder, "doctor").stdout
    record.write_text(json.dumps(json.loads(record.read_text()) | {"python": str(folder / "gone")}))
    examined = xlbayes(folder, "doctor")
    assert examined.returncode == 1
    assert "moved or removed\n  To mend it: xlbayes install calc" in examined.stdout
    assert "Removed" in xlbayes(folder, "uninstall", "calc").stdout
    assert "Calc extension: not installed" in xlbayes(folder, "doctor").stdout
    assert not record.parent.exists()
