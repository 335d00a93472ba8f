import configparser
import os
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from tests.support import need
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


def test_a_linux_desktop_starts_the_app(run, home, started):
    run("install", "app").ok()
    validate = need(shutil.which("desktop-file-validate"), "desktop-file-utils")
    assert subprocess.check_output([validate, home / MENU]) == b""
    subprocess.run([need(shutil.which("gio"), "libglib2.0-bin"), "launch", home / MENU], check=True)
    assert started() == ["-E", "-P", "-m", "xlbayes", "app"]


def test_the_mac_bundle_starts_the_app(run, home, started, monkeypatch):
    monkeypatch.setattr(shortcuts, "_linux", shortcuts._mac)
    run("install", "app").ok()
    contents = home / "Applications/xlbayes.app/Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    subprocess.run([contents / "MacOS" / info["CFBundleExecutable"]], check=True)
    assert started() == ["-E", "-P", "-m", "xlbayes", "app"]
    with Image.open(contents / "Resources" / info["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    run("uninstall", "app").ok()
    assert list(home.iterdir()) == [home / "Desktop"]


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
