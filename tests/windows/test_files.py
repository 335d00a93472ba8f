"""Windows' own locks, and the names that it refuses."""

import errno
import stat
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tests.classroom.course import KEY, folder, hand_in
from xlbayes import InputError, files

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows: see .ci/windows")

NOTHING, READING = 0, 1  # what the holder of a file lets others do
TRIALS = ["--stimulus", "s", "--signal", "1", "--response", "r"]


def held(name, shared=READING):
    """The file, opened as Excel opens it."""
    import win32file

    access = win32file.GENERIC_READ | win32file.GENERIC_WRITE
    return closing(win32file.CreateFile(name, access, shared, None, win32file.OPEN_EXISTING, 0, 0))


def test_a_locked_input(run):
    Path("é 1.csv").write_text("s,r\n1,1\n0,0\n1,0\n0,1\n")
    with held("é 1.csv", NOTHING):
        outcome = run("analyze", "trials", "é 1.csv", *TRIALS)
    outcome.refused("Cannot read é 1.csv", "Close it")
    assert "name" not in outcome.stderr
    with held("é 1.csv"):
        run("analyze", "trials", "é 1.csv", *TRIALS).ok()


@pytest.mark.parametrize("shared", [NOTHING, READING])
def test_a_locked_output(run, shared):
    Path("functions.xlsx").write_bytes(b"old")
    with held("functions.xlsx", shared):
        run("build", "functions", "--force").refused("Cannot write functions.xlsx", "Close it")
    assert folder(".") == {"functions.xlsx": b"old"}


def test_a_lock_of_a_moment_is_waited_for(run):
    Path("a.csv").write_bytes(b"old")
    threading.Timer(0.05, held("a.csv").thing.close).start()
    files.write(Path("a.csv"), b"newer", force=True)
    assert folder(".") == {"a.csv": b"newer"}


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_a_locked_workbook_of_a_set(batch, options):
    batch().ok()
    before = folder()
    with held("ps/007.xlsx", NOTHING):
        batch(*options).refused("007.xlsx", "Close it")
    assert folder() == before


def test_work_that_is_open_cannot_be_moved_aside(batch):
    batch().ok()
    hand_in("ps/007.xlsx", "ps/007.xlsx")
    before = folder()
    with held("ps/007.xlsx"):
        batch("--force").refused("007.xlsx is open", "Close it")
    assert folder() == before


def test_a_locked_submission_is_named(batch, run):
    batch().ok()
    with held("ps/007.xlsx", NOTHING):
        outcome = run("grade", KEY, "ps", "-o", "grades.csv")
    assert "007.xlsx: it is open in another program" in outcome.stdout + outcome.stderr


def test_a_read_only_output(run):
    (path := Path("a.csv")).write_bytes(b"old")
    path.chmod(stat.S_IREAD)
    with pytest.raises(InputError, match="it is read-only"), files.writing(path):
        raise PermissionError(errno.EACCES, "Access is denied")  # as Windows does, but not Wine
    path.chmod(stat.S_IREAD | stat.S_IWRITE)


@pytest.mark.parametrize("sign", '<>:"|?*')
def test_a_name_that_windows_refuses(run, sign):
    name = f"set {sign} 1"
    for outcome in (
        run("template", "sdt", "-o", f"{name}.toml"),
        run("analyze", "trials", f"{name}.csv", *TRIALS),
    ):
        outcome.refused(f"does not allow {sign!r}")
        assert "Close" not in outcome.stderr
    assert not folder(".")
