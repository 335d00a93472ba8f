"""What someone with no terminal is told, and install.sh up to the point where uv takes over."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from unittest.mock import Mock
from zipfile import ZipFile

import pytest

from tests.support import ROOT
from xlbayes import notice

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its stand-ins are shell scripts")

# As under pythonw.exe, with a browser that is given little time. The dialog prints its words.
WINDOWLESS = """
import os, runpy, sys
from xlbayes import notice
def show(message):
    os.write(1, f"{message!r}\\n".encode())
notice.show, sys.stdout, sys.stderr = show, None, None
%s
runpy.run_module("xlbayes", run_name="__main__")
"""
IMPATIENT = "import xlbayes.app.launch as launch; launch._BROWSER_PATIENCE = 1"
VISIT = "import sys, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(sys.argv[1])"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    (home := tmp_path / "a home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return home


def windowless(first, *args):
    return [sys.executable, "-c", WINDOWLESS % first, *args]


def shown(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout


@pytest.mark.parametrize("module", ["click", "flask", "waitress"])
def test_a_missing_dependency_is_named(module):
    code, words = shown(windowless(f"sys.modules[{module!r}] = None", "app", "--no-browser"))
    assert (code, module in words, "installer again" in words) == (1, True, True)


def test_a_dependency_that_loads_later_is_named_too(monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    command = windowless("sys.modules['numpy'] = None", "app")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        words = app.stdout.readline()
        app.kill()
    assert ("numpy" in words, "installer again" in words) == (True, True)


def test_a_folder_that_cannot_be_made_is_named(home):
    (home / "Documents").touch()
    code, words = shown(windowless("", "app", "--no-browser"))
    assert (code, f"{home}/Documents/xlbayes" in words, "installer" in words) == (1, True, False)


def test_only_a_failure_of_the_app_gets_a_dialog():
    assert shown(windowless("", "app", "--help")) == (0, "")
    assert shown(windowless("", "build", "missing.toml")) == (1, "")


def test_the_address_is_shown_unless_a_browser_comes(programs, monkeypatch):
    visitor = f"#!{sys.executable}\n{VISIT}"
    place = programs(idle="#!/bin/sh", visitor=visitor)  # the first reports a success
    monkeypatch.setenv("BROWSER", str(place / "idle"))
    with subprocess.Popen(windowless(IMPATIENT, "app"), stdout=subprocess.PIPE, text=True) as app:
        try:
            words = app.stdout.readline()
            assert "no browser" in words
            subprocess.run([place / "visitor", words[words.index("http") : -2]], check=True)
            assert shown(windowless(IMPATIENT, "app")) == (0, words)
            monkeypatch.setenv("BROWSER", str(place / "visitor"))
            assert shown(windowless("", "app")) == (0, "")
        finally:
            app.kill()


@pytest.mark.parametrize("program", ["osascript", "zenity", "kdialog", "xdg-open"])
def test_any_desktop_shows_the_words_as_they_are(programs, monkeypatch, capfd, program):
    last = 'for last; do :; done; [ -f "$last" ] && cat "$last" || printf "%s\\n" "$last"'
    place = programs(**{program: f"#!/bin/sh\n{last}"})
    for tool in ("cat", "mktemp"):
        (place / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(place))
    notice.show(words := 'José\'s "$HOME" <b> 5%s\n\nC:\\new')
    assert capfd.readouterr().out == words + "\n"


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (["/gone/python"], "/gone/python"),
        ([sys.executable, "-c", "import absent"], "No module named 'absent'"),
    ],
)
def test_calc_says_once_why_its_python_does_not_run(run, tmp_path, monkeypatch, command, why):
    run("install", "calc", "--output", "a.oxt").ok()
    with ZipFile("a.oxt") as extension:
        extension.extractall()
    settings = tmp_path / "settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"command": command}))
    monkeypatch.setitem(sys.modules, "unohelper", Mock())
    worker, said = runpy.run_path("component.py")["WORKER"], []
    assert [worker.call("SDT_CUT", [n, 0], said.append) for n in (1, 2)] == [[["#VALUE!"]]] * 2
    (words,) = said
    assert why in words
    assert "run the xlbayes installer again" in words


@pytest.fixture
def script(programs, monkeypatch):
    """Runs install.sh on a computer that has no uv, and whose only downloader is a stand-in."""
    place = programs()
    for tool in ("sh", "dirname", "mkdir", "cp", "rm", "rmdir", "readlink", "chmod", "cat"):
        (place / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(place))

    def script(*args):
        return subprocess.run(["sh", ROOT / "install.sh", *args], capture_output=True, text=True)

    return script


# It gives a script that installs a uv, which installs an xlbayes that prints its arguments.
CURL = """#!/bin/sh
cat <<'END'
mkdir -p "$UV_UNMANAGED_INSTALL" && cd "$UV_UNMANAGED_INSTALL"
cat > uv <<'UV'
mkdir -p "$UV_TOOL_DIR/xlbayes/bin" && cd "$UV_TOOL_DIR/xlbayes/bin"
echo 'echo "ran $*"' > xlbayes && chmod +x xlbayes
UV
chmod +x uv
END
"""


def test_the_script_fetches_uv_once_and_renews_and_removes_the_extension(script, programs, home):
    programs(curl=CURL)
    first = script().stdout
    assert ("ran install app" in first, "calc" in first.split()) == (True, False)
    programs(curl="#!/bin/sh\nexit 1")
    (home / ".xlbayes").mkdir()
    (home / ".xlbayes/calc.json").touch()
    assert "ran install app\nran install calc\n" in script().stdout
    assert "ran uninstall calc\nran uninstall app\n" in script("--uninstall").stdout
    assert not list((home / ".local/share").iterdir())


def test_the_script_refuses_and_leaves_nothing(script, programs, home):
    programs(curl="#!/bin/sh\nexit 1")
    for args, words in [((), "Check your connection"), (("--remove",), "--uninstall")]:
        done = script(*args)
        assert (done.returncode, words in done.stderr) == (1, True)
    assert not list(home.iterdir())
