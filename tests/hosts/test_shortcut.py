import configparser
import hashlib
import json
import os
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from tests.support import ROOT, need
from xlbayes.hosts import folders, installation
from xlbayes.hosts.app import shortcuts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's folders")

MENU, DESKTOP = ".local/share/applications/xlbayes.desktop", "Desktop/xlbayes.desktop"
FOLDERS = ["plain", "José da Conceição", "100% %f $HOME", "a=b 'c' \"d\" `e` \\n & #;"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    (home / "Desktop").mkdir(parents=True)
    for name in [name for name in os.environ if name.startswith(("XDG_", "DBUS_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr("xlbayes.hosts.calc.setup._find", lambda: None)
    return home


@pytest.fixture(params=FOLDERS)
def started(request, tmp_path, monkeypatch):
    """Puts a stand-in for Python in an awkward folder, and waits for the arguments it is given."""
    python, log = tmp_path / request.param / "python", tmp_path / "log"
    python.parent.mkdir()
    python.write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" > {log}.part; mv {log}.part {log}\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))

    def started():
        deadline = time.monotonic() + 20
        while not log.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        return log.read_text().splitlines()

    return started


def test_only_what_starts_this_python_counts_as_installed_here(run, monkeypatch, tmp_path):
    assert installation.installed_here() == []
    run("install", "app").ok()
    assert installation.installed_here() == ["app"]
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    assert installation.installed_here() == []


def test_a_linux_desktop_starts_the_app(run, home, started):
    run("install", "app").ok()
    validate = need(shutil.which("desktop-file-validate"), "desktop-file-utils")
    assert subprocess.check_output([validate, home / MENU]) == b""
    subprocess.run([need(shutil.which("gio"), "libglib2.0-bin"), "launch", home / MENU], check=True)
    assert started() == ["-E", "-P", "-m", "xlbayes", "app"]


# The applet that this makes runs the shell's line directly. AppleScript escapes text as JSON does.
OSACOMPILE = f"""#!{sys.executable}
import json, pathlib, plistlib, sys
_, bundle, _, script = sys.argv[1:]
parts = dict()
parts["Info.plist"] = plistlib.dumps(dict(CFBundleExecutable="applet", CFBundleIconName="applet"))
line = json.loads(script.removeprefix("do shell script"))
parts["MacOS/applet"] = b"#!/bin/sh\\n" + line.encode()
parts["Resources/Scripts/main.scpt"] = script.encode()
for name, content in parts.items():
    path = pathlib.Path(bundle, "Contents", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
"""
CODESIGN = '#!/bin/sh\ncp "$4/Contents/Info.plist" "$4/Contents/signed"\n'


@pytest.fixture
def mac(home, programs, monkeypatch):
    """Stand-ins for macOS's tools. Gives the folder of the applet's contents."""
    monkeypatch.setattr(shortcuts, "_linux", shortcuts._mac)
    programs(osacompile=OSACOMPILE, codesign=CODESIGN)
    return home / "Applications/xlbayes.app/Contents"


def test_the_mac_applet_starts_the_app(run, home, started, mac):
    run("install", "app").ok()
    run("install", "app").ok()
    info = plistlib.loads((mac / "Info.plist").read_bytes())
    assert plistlib.loads((mac / "signed").read_bytes()) == info
    subprocess.run([mac / "MacOS" / info["CFBundleExecutable"]], check=True)
    assert started() == ["-E", "-P", "-m", "xlbayes", "app"]
    with Image.open(mac / "Resources" / info["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    run("uninstall", "app").ok()
    assert list(home.iterdir()) == [home / "Desktop"]


@pytest.mark.parametrize("upgraded", [False, True])
def test_the_mac_shortcut_of_version_3_upgrades_and_uninstalls(run, home, mac, upgraded):
    old = [mac / name for name in ("MacOS/xlbayes", "Info.plist", "Resources/icon.icns")]
    path = home / ".xlbayes/app.json"
    record = {
        "python": sys.executable,
        "digests": {str(each): hashlib.sha256(b"old").hexdigest() for each in old},
        "made_folders": folders.missing([path, *old]),
    }
    for each in old:
        folders.put(each, b"old")
    folders.put(path, json.dumps(record).encode())
    if upgraded:
        run("install", "app").ok()
        assert [each.name for each in (mac / "MacOS").iterdir()] == ["applet"]
    assert "App shortcut: installed, with" in run("doctor").ok()
    run("uninstall", "app").ok()
    assert list(home.iterdir()) == [home / "Desktop"]


def test_a_refusal_by_macos_leaves_nothing(run, home, mac, programs):
    programs(osacompile="#!/bin/sh\necho no entry >&2; exit 1")
    run("install", "app").refused("osacompile: no entry", "xlbayes app")
    assert list(home.iterdir()) == [home / "Desktop"]


@pytest.mark.parametrize(
    ("python", "why", "installer"),
    [
        (None, "has been moved or removed", True),
        (f'exec {sys.executable} -S "$@"', "No module named xlbayes", True),
        ("kill -ILL $$", "code 132", True),
        (f"cd {ROOT}; exec {sys.executable} -m xlbayes app", "Cannot make the folder", False),
    ],
    ids=["moved", "no package", "crash", "no folder"],
)
def test_the_shortcut_shows_why_it_fails(run, home, programs, monkeypatch, python, why, installer):
    (home / "Documents").write_text("A file, where the folder should be")
    place = programs(zenity=f'#!/bin/sh\nprintf "%s\\n" "$@" > {home}/shown')
    if python:
        programs(stand_in=f"#!/bin/sh\n{python}")
    monkeypatch.setattr(sys, "executable", str(place / "stand_in"))
    run("install", "app").ok()
    launch = [need(shutil.which("gio"), "libglib2.0-bin"), "launch", home / MENU]
    subprocess.run(launch, capture_output=True, check=True)  # until the script closes the pipes
    shown = (home / "shown").read_text()
    assert why in shown
    assert ("run the xlbayes installer again" in shown) == installer


@pytest.mark.parametrize("ending", ["exit 0", "kill $$", "echo http://127.0.0.1:1/a/; exit 1"])
def test_only_a_failure_to_start_is_shown(run, home, programs, ending):
    programs(zenity=f"#!/bin/sh\ntouch {home}/shown")
    run("install", "app").ok()
    subprocess.run(["sh", home / ".xlbayes/start.sh", "/bin/sh", "-c", ending])
    assert not (home / "shown").exists()


def test_uninstall_removes_exactly_what_install_added(run, home):
    run("install", "app").ok()
    run("install", "app").ok()
    entry = configparser.RawConfigParser()
    entry.read(home / DESKTOP)
    assert Path(entry["Desktop Entry"]["Icon"]).is_file()
    assert entry["Desktop Entry"]["Terminal"] == "false"
    assert "App shortcut: installed" in run("doctor").ok()
    run("uninstall", "app").ok()
    assert list(home.rglob("*")) == [home / "Desktop"]
    assert "not installed" in run("uninstall", "app").ok()
    assert "App shortcut: not installed" in run("doctor").ok()


def test_no_desktop_is_made(run, home):
    (home / "Desktop").rmdir()
    run("install", "app").ok()
    assert list(home.rglob("*.desktop")) == [home / MENU]


def test_a_differing_file_stays_unless_forced(run, home):
    (home / DESKTOP).write_text("mine")
    run("install", "app").refused("--force")
    assert not (home / MENU).exists()
    run("install", "app", "--force").ok()
    (home / DESKTOP).write_text("edited")
    run("install", "app").refused("--force")
    run("uninstall", "app").refused("--force")
    assert (home / MENU).exists()
    assert (home / DESKTOP).read_text() == "edited"
    run("uninstall", "app", "--force").ok()
    assert not list(home.rglob("*.desktop"))


def test_the_doctor_finds_faults_that_installing_again_mends(run, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(home / "gone"))
        run("install", "app").ok()
    assert "moved or removed\n  To mend it: xlbayes install app\n" in run("doctor").stdout
    run("install", "app").ok()
    (home / DESKTOP).unlink()  # tidying the desktop is no fault
    run("doctor").ok()
    (home / ".xlbayes/start.sh").unlink()
    assert "start.sh is missing" in run("doctor").stdout
    run("install", "app").ok()
    (home / MENU).unlink()
    assert "is missing" in run("doctor").stdout


def test_a_shortcut_is_not_built_elsewhere(run):
    run("install", "app", "-o", "a.desktop").refused("Leave out --output")


def test_commands_need_no_terminal(run, home, monkeypatch):
    """pythonw.exe has no streams."""
    with monkeypatch.context() as patch:
        for stream in ("stdin", "stdout", "stderr"):
            patch.setattr(sys, stream, None)
        codes = [run("install", "app").returncode, run("app", "missing.csv").returncode]
    assert codes == [0, 1]


@pytest.mark.parametrize("record", ["{}", '{"extension": "0"}', "[]", "not JSON"])
def test_a_calc_record_that_names_no_python_cannot_be_checked(home, monkeypatch, record):
    monkeypatch.setattr("xlbayes.hosts.calc.setup._find", lambda: "unopkg")
    monkeypatch.setattr("xlbayes.hosts.calc.setup._is_installed", lambda: True)
    (home / ".xlbayes").mkdir()
    (home / ".xlbayes/calc.json").write_text(record)
    found = installation.diagnose().statuses["Calc extension"]
    assert found.state == "installed"
    assert "so it cannot be checked (xlbayes install calc replaces it)" in found.description
