import io
import locale
import re
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from lxml import etree
from oletools.olevba import VBA_Parser
from openxml_audit.context import ValidationContext
from openxml_audit.schema.validator import SchemaValidator, get_constraint_for_tag
from pyopenvba import interpreter

from tests.headless import windows
from tests.headless.cases import agree, cases, each_function
from tests.headless.vba import AddIn, Error, Range
from xlbayes.engine import CATALOGUE
from xlbayes.hosts.excel import addin, setup


@pytest.fixture(scope="module")
def modules():
    """The add-in's VBA, as a second library reads it from the file."""
    parser = VBA_Parser("xlbayes.xlam", addin.build())
    return {Path(name).stem: source for _, _, name, source in parser.extract_macros()}


@pytest.fixture(scope="module")
def excel(modules):
    with windows.server() as server:
        yield AddIn(
            modules["Functions"], lambda *call: server.submit(windows.call_udf, *call).result()
        )


def flat(value):
    return [item for each in value for item in flat(each)] if isinstance(value, list) else [value]


@each_function
def test_the_table_of_cases(excel, function):
    for case in cases(function):
        found = excel.cell(case.name, *case.args)
        assert agree(found, case.expected), case
        assert all(isinstance(v, Error) for v in flat(found) if str(v).startswith("#")), case


def test_a_row_and_a_range_in_pieces(excel):
    row = excel.cell("SDT_CUT", [[2, "x"]], 0)
    assert (row, type(row[1])) == ([1, "#VALUE!"], Error)
    assert excel.cell("SDT_CUT", Range(2, areas=2), 0) == "#VALUE!"


@pytest.mark.parametrize(("failures", "expected"), [(1, 0.5), (2, "#VALUE!")])
def test_a_dead_server_is_started_again_once(modules, failures, expected):
    calls = []

    def server(*call):
        calls.append(call)
        if len(calls) <= failures:
            raise interpreter.VBARuntimeError(462, "The remote server is unavailable")
        return 0.5

    excel = AddIn(modules["Functions"], server)
    assert (excel.cell("SDT_CUT", 1, 0), excel.restarts) == (expected, 1)
    assert len(excel.interpreter.dialogs) == failures - 1


def test_a_python_that_does_not_run_is_explained_once(modules):
    def server(*_):
        raise interpreter.VBARuntimeError(1000, "Traceback " * 200 + "No module named 'scipy'")

    excel = AddIn(modules["Functions"], server)
    assert excel.cell("SDT_CUT", Range(2, areas=2), 0) == "#VALUE!"
    assert not excel.interpreter.dialogs
    assert [type(excel.cell("SDT_CUT", n, 0)) for n in range(3)] == [Error] * 3
    ((_, words, *_),) = excel.interpreter.dialogs
    assert words.endswith("No module named 'scipy'\n\nMend it.")
    assert len(words) < 800  # a dialog holds 1,024 letters


def test_every_module_compiles_within_vbas_limits(modules):
    assert modules.keys() == {"ThisWorkbook", "Sheet2", "xlwings", "Functions"}
    for name, source in modules.items():
        # This parser knows neither WithEvents nor a comment after xlwings' #Const.
        interpreter.parse_module(re.sub("WithEvents |'Adjust when.*", "", source), name=name)
        assert source.isascii()
        assert max(map(len, source.splitlines())) < 1024
    assert "Redistribution and use" in modules["xlwings"]
    assert re.findall(r"'!(\w+)", modules["ThisWorkbook"]) == list(CATALOGUE)


def test_a_workbook_can_reach_only_the_functions(modules):
    source = modules["xlwings"] + modules["Functions"]
    public = re.findall(
        r"(?m)^\s*(?:Public )?(?:Declare )?(?:PtrSafe )?(?:Function|Sub) (\w+)", source
    )
    assert public == ["XLPy", "ForgetServer", *CATALOGUE]
    assert not re.search("ActiveWorkbook|ThisWorkbook|Caller|Sheets", source)


def test_the_server_command(modules):
    source = re.search(r"(?s)Private (Function ServerCommand.*?End Function)", modules["xlwings"])[
        1
    ]
    machine = interpreter.Interpreter()
    machine.add_module(source, name="Part")
    assert machine.run("ServerCommand", [r"C:\My Env\python.exe"]) == (
        r'cmd.exe /D /C ""C:\My Env\python.exe" -E -P -c "import sys; '
        "sys.modules.update(matplotlib=None, pandas=None, PIL=None, polars=None); "
        '''import xlwings; xlwings.serve('$(CLSID)')""'''
    )


@pytest.fixture(scope="module")
def ribbon():
    """The part that the package's relationships give to Excel as its ribbon."""
    with ZipFile(io.BytesIO(addin.build())) as package:
        (target,) = etree.fromstring(package.read("_rels/.rels")).xpath(
            "*[contains(@Type, '/ui/extensibility')]/@Target"
        )
        return package.read(target).decode()


def schema_errors(xml):
    """By the Open XML SDK's schema, of which openxml-audit has a copy."""
    part = SimpleNamespace(xml=etree.fromstring(xml), uri="/customUI/customUI.xml")
    errors = SchemaValidator(validate_unknown_elements=True).validate_part(
        part, ValidationContext()
    )
    return errors or [  # the validator lets a button have any attribute
        name
        for element in part.xml.iter()
        for name in element.attrib
        if name
        not in {a.local_name for a in get_constraint_for_tag(element.tag, element).attributes}
    ]


def test_the_ribbon_fits_its_schema(ribbon):
    assert schema_errors(ribbon) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("onAction", "onClick"), ("<button", "<tab"), ('"large"', '"huge"'), ("tabs>", "tabz>")],
)
def test_the_schema_refuses_a_wrong_ribbon(ribbon, right, wrong):
    assert schema_errors(ribbon.replace(right, wrong))


STAND_INS = """
Public Log As String
Function Setting(key)
    If key = "INTERPRETER_WIN" Then Setting = "{python}"
End Function
Function FileLen(path)
    If InStr(path, "gone") Or InStr(path, "?") Then Err.Raise 53
    FileLen = 1
End Function
Sub Shell(line, style)
    Log = Log & line
End Sub
Sub MsgBox(words, style, title)
    Log = Log & words
End Sub
Function Environ(name)
    Environ = "{python}"
End Function
Function CreateObject(name)
    Set CreateObject = Windows
End Function
Function Press()
    {callback} Nothing
    Press = Log
End Function
"""


class Windows(interpreter.VBAObject, interpreter.HostBridge):
    """The objects of Windows' scripting host, for a user with a Greek name."""

    def global_object(self, name):
        return self if name.lower() == "windows" else super().global_object(name)

    @interpreter.method
    def ExpandEnvironmentStrings(self, text):
        return text.replace("%USERPROFILE%", r"C:\Χρήστης")

    @interpreter.method
    def GetFolder(self, path):
        assert path == r"C:\Χρήστης"
        return self

    @interpreter.member
    def ShortPath(self):
        return r"C:\5B5F~1"


@pytest.fixture
def vba(modules, ribbon):
    """Runs a procedure of the add-in, with stand-ins for the system and the settings."""
    (callback,) = etree.fromstring(ribbon).xpath("//@onAction")
    source = modules["xlwings"]
    names = f"{callback}|InstalledPython|SettingsFile|IsThere"
    parts = re.findall(rf"(?s)Private (?:Sub|Function) (?:{names})\(.*?\nEnd \w+", source)
    mend = re.search(r"(?s)Public Const MEND.*?\n\s*\n", source)[0]

    def vba(procedure, python):
        machine = interpreter.Interpreter(Windows())
        stand_ins = STAND_INS.format(python=python, callback=callback)
        machine.add_module(mend + stand_ins + "\n".join(parts), name="Part")
        return machine.run(procedure, [])

    return vba


def test_what_the_ribbons_button_starts(vba):
    started = vba("Press", r"C:\José & 5%\python.exe")
    assert started == r'"C:\José & 5%\pythonw.exe" -E -P -m xlbayes app'


@pytest.mark.parametrize(
    ("python", "why"),
    [(r"C:\gone\python.exe", r"C:\gone\python.exe, has been moved"), ("python", "name no Python")],
)
def test_the_ribbons_button_says_why_it_fails(vba, python, why):
    said = vba("Press", python)
    assert why in said
    assert "run the xlbayes installer again" in said


@pytest.mark.parametrize(
    ("seen", "read"), [(r"C:\José", r"C:\José"), (r"C:\???????", r"C:\5B5F~1")]
)
def test_the_settings_are_found_whatever_the_users_name(vba, seen, read):
    assert vba("SettingsFile", seen) == read + r"\.xlbayes\xlbayes.conf"


@pytest.fixture
def profile(tmp_path, monkeypatch):
    home = tmp_path / "Usuários" / "José da Conceição"
    (home / "AppData" / "Roaming").mkdir(parents=True)
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("APPDATA", str(home / "AppData" / "Roaming"))
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    monkeypatch.setattr("xlbayes.hosts.calc.setup._find", lambda: None)
    return home


def test_uninstall_removes_exactly_what_install_added(run, profile):
    before = set(profile.rglob("*"))
    run("install", "excel").ok()
    run("install", "excel").ok()
    assert sorted(p.name for p in profile.rglob("*") if p.is_file()) == [
        "xlbayes.conf",
        "xlbayes.xlam",
    ]
    assert f'"INTERPRETER_WIN","{sys.executable}"' in (profile / ".xlbayes/xlbayes.conf").read_text(
        "cp1252"
    )
    assert "Excel add-in: installed" in run("doctor").ok()
    run("uninstall", "excel").ok()
    assert set(profile.rglob("*")) == before
    assert "not installed" in run("uninstall", "excel").ok()


def test_other_peoples_files_stay(run, profile):
    run("install", "excel").ok()
    (installed,) = profile.rglob("*.xlam")
    other = installed.with_name("personal.xlsb")
    other.write_bytes(b"mine")
    installed.write_bytes(b"edited")
    run("install", "excel").refused("--force")
    run("uninstall", "excel").refused("--force")
    run("uninstall", "excel", "--force").ok()
    assert [path for path in profile.rglob("*") if path.is_file()] == [other]


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("INTERPRETER_WIN", "gone", "moved or removed"),
        ("XLWINGS_VERSION", "0.1", "built for xlwings 0.1"),
        ("FUNCTIONS", "0", "another version"),
    ],
)
def test_the_doctor_finds_a_fault_and_its_command_mends_it(run, profile, key, value, words):
    run("install", "excel").ok()
    conf = profile / ".xlbayes" / "xlbayes.conf"
    conf.write_bytes(
        re.sub(f'"{key}","[^"]*"'.encode(), f'"{key}","{value}"'.encode(), conf.read_bytes())
    )
    examined = run("doctor")
    assert examined.returncode == 1
    assert words in examined.stdout
    run(*re.search("To mend it: xlbayes (.*)", examined.stdout)[1].split()).ok()
    run("doctor").ok()


def test_a_profile_outside_the_code_page_goes_by_its_short_name(run, profile, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1253")
    (profile / "env").symlink_to(sys.prefix)
    python = Path("env", Path(sys.executable).relative_to(sys.prefix))
    monkeypatch.setattr(sys, "executable", str(profile / python))
    before = set(profile.rglob("*"))
    monkeypatch.setattr(setup, "_short_name", str)
    run("install", "excel").refused("plain letters")
    (short := profile.parents[1] / "JOSDAC~1").symlink_to(profile)
    monkeypatch.setattr(setup, "_short_name", {str(profile): str(short)}.get)
    run("install", "excel").ok()
    assert f"installed, with {short / python}" in run("doctor").ok()
    run("uninstall", "excel").ok()
    assert set(profile.rglob("*")) == before


def test_python_on_arm_is_refused_and_the_doctor_agrees(run, profile, monkeypatch):
    run("install", "excel").ok()
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "win-arm64")
    assert re.search("Excel add-in: broken: .*ARM\n  To mend it: .*x64", run("doctor").stdout)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "another")  # the add-in's own Python is not on ARM
        assert "Excel add-in: installed" in run("doctor").ok()
    run("uninstall", "excel").ok()
    run("install", "excel").refused("ARM", "installer", "x64")
    assert not list(profile.rglob("xlbayes*"))
    assert re.search("Excel add-in: not available: .*ARM.*x64", run("doctor").ok())


def divert(profile):
    """As Windows does for a Store app: the path stays, and the files are elsewhere."""
    private = profile / "AppData/Local/Packages/PythonSoftwareFoundation.Python.3.12/LocalCache"
    private.mkdir(parents=True)
    roaming = profile / "AppData" / "Roaming"
    roaming.symlink_to(roaming.rename(private / "Roaming"))


def test_store_python_is_refused_and_leaves_nothing(run, profile):
    divert(profile)
    before = set(profile.rglob("*"))
    run("install", "excel").refused("Microsoft Store", "Excel cannot see it", "python.org")
    assert set(profile.rglob("*")) == before


def test_the_doctor_finds_an_add_in_that_excel_cannot_see(run, profile):
    run("install", "excel").ok()
    divert(profile)
    examined = run("doctor")
    assert examined.returncode == 1
    assert "Excel add-in: broken: Python from the Microsoft Store" in examined.stdout
    run("uninstall", "excel").ok()
    assert not list(profile.rglob("*.xlam"))


def test_without_windows_it_can_only_be_built(run, monkeypatch):
    monkeypatch.delenv("APPDATA", raising=False)
    run("install", "excel").refused("needs Windows", "--output")
    run("install", "excel", "--output", "a.xlam").ok()
    assert Path("a.xlam").read_bytes() == addin.build()
