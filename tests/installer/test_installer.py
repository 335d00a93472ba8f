"""The installer, from outside a Wine that has no other Python. `.ci/windows` runs this."""

import json
import math
import os
import shutil
import subprocess
import time
import urllib.request
import zipfile
from contextlib import contextmanager
from pathlib import Path
from statistics import NormalDist

import pytest

SETUP = os.environ.get("XLBAYES_SETUP")
pytestmark = pytest.mark.skipif(not SETUP, reason="needs the installer: .ci/windows builds it")

DRIVE = Path(os.environ.get("WINEPREFIX", ""), "drive_c")
PROFILE = DRIVE / "users" / "Élève A"
USUAL = PROFILE / "AppData/Local/Programs/xlbayes"
MENU = PROFILE / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
ADDIN = PROFILE / "AppData/Roaming/Microsoft/Excel/XLSTART/xlbayes.xlam"
KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\xlbayes"
FAILED, IN_USE, REFUSED = 2, 3, 4
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def windows(path):
    return "\\".join(["C:", *path.relative_to(DRIVE).parts])


def wine(*args, typed=""):
    done = subprocess.run(["wine", *args], input=typed.encode(), capture_output=True, timeout=300)
    assert done.returncode == 0, done
    return done.stdout.decode(errors="replace")


def in_its_python(script, *args, typed):
    script = f"Z:{Path(__file__).with_name(script)}"
    return wine(windows(USUAL / "runtime/python.exe"), "-B", script, *args, typed=typed)


def outside_python(code, *args):
    """A command for the build's own Python, which lies outside the drive."""
    return ["wine", Path(SETUP).with_name("runtime") / "python.exe", "-c", code, *args]


def outcome(command):
    """The exit code of a Windows command line, and the reason for it."""
    call = outside_python("import subprocess, sys; sys.exit(subprocess.call(sys.argv[1]))", command)
    code = subprocess.run(call, input=b"", capture_output=True, timeout=300).returncode
    log = next(PROFILE.glob("**/Temp/xlbayes-setup.log")) if code else None
    return code, log.read_text("utf-16").strip() if log else ""


def install(switches=""):
    return outcome(f'"Z:{SETUP}" /S {switches}')


def uninstall():
    line = next(line for line in registry(KEY) if "QuietUninstallString" in line)
    return outcome(json.loads(line.partition("=")[2]))


def registry(key="HKCU"):
    wine("reg", "export", key, r"C:\registry.txt", "/y")
    return (DRIVE / "registry.txt").read_text("utf-16").splitlines()


def profile():
    """Each folder and each file's size, but for temporary files."""
    return {
        path.relative_to(PROFILE).as_posix(): path.is_dir() or path.stat().st_size
        for path in PROFILE.rglob("*")
        if "Temp" not in path.relative_to(PROFILE).parts
    }


def wait_for(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.2)
    pytest.fail("It never happened.")


@contextmanager
def app_from_its_shortcut():
    """The address that the browser is given."""
    (opened := DRIVE / "opened").unlink(missing_ok=True)
    subprocess.run(["wine", "start", windows(MENU / "xlbayes.lnk")], check=True, timeout=60)
    wait_for(lambda: opened.exists() and opened.read_text())
    yield (address := opened.read_text().strip())
    fetch(address + "quit", b"")
    wait_for(lambda: "pythonw" not in wine("wmic", "process", "get", "name").replace("\0", ""))


@contextmanager
def open_in_excel(path):
    """Holds the file open."""
    hold = "import sys; held = open(sys.argv[1]); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(outside_python(hold, windows(path)), **pipes) as process:
        assert process.stdout.readline()
        yield


def check_the_headline_functions():
    calls = [
        ["BAYES_POST", 0.2, 0.7, 0.05],
        ["SUM_PROS_CONS", 0.2, 0.7, 0.05],
        ["SDT_HIT", 1.0, 0.0],
        ["EU_CRITERION", 2.0, 0.5, 10.0, -10.0, -5.0, 5.0],
    ]
    said = in_its_python("cells.py", typed=json.dumps(calls))
    expected = [0.14 / 0.18, 0.9 / 1.75, NormalDist().cdf(0.5), math.log(10 / 20) / 2]
    assert json.loads(said) == pytest.approx(expected)


@pytest.fixture(scope="module", autouse=True)
def _windows():
    """Adds a list of programs, a common wrong type, and a browser that only notes the address."""
    wine("reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f")
    wine("reg", "add", KEY.removesuffix(r"\xlbayes"), "/f")
    (script := DRIVE / "browser").write_text(f'#!/bin/sh\necho "$1" > "{DRIVE}/opened"\n')
    script.chmod(0o755)
    wine("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", script, "/f")


@pytest.fixture
def calc():
    """A stand-in for LibreOffice's unopkg, which always refuses."""
    (program := DRIVE / "Program Files/LibreOffice/program").mkdir(parents=True)
    (program / "unopkg.cmd").write_text("@echo It is running\n@exit /b 1\n")
    yield
    shutil.rmtree(program.parent)


def test_its_size():
    assert Path(SETUP).stat().st_size < 150e6


def test_what_is_refused_at_once():
    before = profile()
    assert install("/EXCEL=perhaps") == (REFUSED, "Write /excel=yes or /excel=no.")
    (theirs := DRIVE / "Theirs/runtime").mkdir(parents=True)
    assert install(r"/D=C:\Theirs")[0] == REFUSED
    assert list(theirs.parent.rglob("*")) == [theirs]
    assert profile() == before


def test_a_first_installation_that_fails_leaves_nothing(calc):
    before = profile(), registry()
    assert install()[0] == FAILED
    assert (profile(), registry()) == before


def test_from_installing_to_removing(request):
    files_before, registry_before = profile(), registry()
    assert not list(DRIVE.rglob("python*.exe"))
    assert install() == (0, "")
    version = f'"DisplayVersion"="{Path(SETUP).name.split("-")[1]}"'
    assert version in registry(KEY)
    licences = (USUAL / "runtime/Licences.txt").read_text("utf-8-sig")
    for words in ("PYTHON SOFTWARE FOUNDATION", "OpenBLAS", "Zoomer Analytics", "htmx", "NSIS"):
        assert words in licences
    installed = set(USUAL.rglob("*"))

    typed = "xlbayes build sdt\nexit\n"
    in_its_python("prompt.py", windows(MENU / "xlbayes command prompt.lnk"), typed=typed)
    assert "xl/workbook.xml" in zipfile.ZipFile(PROFILE / "sdt.xlsx").namelist()
    check_the_headline_functions()
    with app_from_its_shortcut() as address:
        assert b"Phantom vibrations" in fetch(address + "lesson/").read()
        assert (
            fetch(address + "static/vendor/htmx.min.js")
            .headers.get_content_type()
            .endswith("/javascript")
        )
        for code, reason in (install(), uninstall()):
            assert (code, "press Quit" in reason) == (IN_USE, True)
    assert set(USUAL.rglob("*")) == installed  # so no module had to be compiled

    # It now passes for an older version, with a module and an add-in that the new one lacks.
    (stale := USUAL / "runtime/Lib/site-packages/xlbayes/stale.py").touch()
    wine("reg", "add", KEY, "/v", "DisplayVersion", "/d", "0.0.1", "/f")
    request.getfixturevalue("calc")
    code, reason = install("/CALC=yes")
    assert (code, "LibreOffice could not add the extension (It is running)" in reason) == (
        FAILED,
        True,
    )
    assert set(USUAL.rglob("*")) == installed | {stale}
    assert version not in registry(KEY)
    check_the_headline_functions()

    ADDIN.unlink()
    with (MENU / "xlbayes.lnk").open("ab") as link:
        link.write(bytes(4))  # Windows may rewrite a shortcut when it follows it
    assert install() == (0, "")
    assert set(USUAL.rglob("*")) == installed
    assert version in registry(KEY)
    check_the_headline_functions()

    with open_in_excel(ADDIN):
        for code, reason in (install(), uninstall()):
            assert code == FAILED
            assert f"{windows(ADDIN)} is in use. Close every Excel window" in reason
    assert set(USUAL.rglob("*")) == installed
    assert uninstall() == (0, "")
    assert registry() == registry_before
    assert profile().items() >= files_before.items()
    left = profile().keys() - files_before.keys()
    caches = ("AppData/Local/xlbayes", "AppData/Local/matplotlib")
    work = {name for name in left if not name.startswith(caches)}
    assert work == {"sdt.xlsx", "Documents/xlbayes"}


def test_a_folder_of_the_users_own_and_no_add_in():
    (folder := PROFILE / "Mes outils").mkdir()
    (folder / "notes.txt").write_text("mine")
    before = profile()
    assert install(f"/EXCEL=no /D={windows(folder)}") == (0, "")
    assert (folder / "runtime/python.exe").exists()
    assert not ADDIN.exists()
    assert uninstall() == (0, "")
    assert profile() == before
