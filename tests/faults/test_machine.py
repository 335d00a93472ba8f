"""Full disks, locks, kills and bombs, each in a process with a cap on its time and memory."""

import errno
import os
import subprocess
import sys
import time
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
import pytest

from tests.classroom.course import KEY, TEMPLATE, folder
from tests.conftest import Outcome

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv.pop(1)),) * 2)
from xlbayes.cli import main
main()
"""


def capped(*args, file_size=10**9):
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, str(file_size), *args],
        capture_output=True,
        text=True,
        timeout=60,
    )
    return Outcome(args, done.returncode, done.stdout, done.stderr)


@posix
@pytest.mark.parametrize("room", [1000, 150_000])
def test_a_full_disk_leaves_the_old_file(run, room):
    Path("sdt.xlsx").write_bytes(b"old")
    capped("build", "sdt", "--force", file_size=room).refused("Cannot write")
    assert folder(".") == {"sdt.xlsx": b"old"}


@pytest.mark.parametrize(
    ("step", "code", "advice"),
    [
        ("replace", errno.EBUSY, "Close it"),
        ("write_bytes", errno.EACCES, "a folder that you may write to"),
        ("write_bytes", errno.EROFS, "a folder that you may write to"),
        ("write_bytes", errno.ENOSPC, "Make room"),
        ("write_bytes", errno.EIO, "disk is connected"),
    ],
)
def test_each_failure_to_write_has_its_advice(run, monkeypatch, step, code, advice):
    def refuse(path, _):
        raise OSError(code, os.strerror(code), str(path))

    Path("functions.xlsx").write_bytes(b"old")
    monkeypatch.setattr(Path, step, refuse)
    outcome = run("build", "functions", "--force")
    outcome.refused("Cannot write functions.xlsx", os.strerror(code), advice)
    assert ("Close" in outcome.stderr) == (code == errno.EBUSY)
    assert folder(".") == {"functions.xlsx": b"old"}


def test_a_path_that_cannot_be_used(run):
    Path("folder.toml").mkdir()
    run("build", "folder.toml").refused("it is a folder")
    run("build", "missing.toml").refused("Check its name")
    run("template", "sdt", "-o", "missing/t.toml").refused("Choose a folder that exists")
    run("template", "sdt", "-o", f"{'x' * 300}.toml").refused("its path is too long")


def test_a_killed_batch_leaves_whole_files_and_can_be_run_again(batch):
    Path("t.toml").write_text(template := TEMPLATE.replace('"Start"', '"ROC"'), encoding="utf-8")
    Path("class.csv").write_text(table := "id\n" + "\n".join(map(str, range(600))))
    command = [
        sys.executable,
        "-m",
        "xlbayes",
        "batch",
        "t.toml",
        "class.csv",
        "-o",
        "ps",
        "--jobs",
        "2",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and len(list(Path("ps").glob("*.xlsx"))) < 20:
            time.sleep(0.005)
        process.kill()
        process.communicate(timeout=30)  # the pipe closes only when the workers have gone too
    written = list(Path("ps").glob("*.xlsx"))
    assert 20 <= len(written) < 600
    assert all(ZipFile(path).testzip() is None for path in written)
    Path("ps", ".xlbayes-0.part").write_bytes(b"half")
    batch("--jobs", 1, template=template, table=table).ok()
    assert sorted(folder()) == sorted(f"{n}.xlsx" for n in range(600))


@posix
def test_a_workbook_that_unpacks_to_gigabytes(batch):
    batch().ok()
    packer = zlib.compressobj(wbits=-15)
    packed = packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    with ZipFile("ps/007.xlsx", "a") as bomb:  # Packing the same piece 200 times would be slow.
        bomb.writestr(part := ZipInfo("xl/worksheets/sheet9.xml"), 200 * packed + packer.flush())
        part.compress_type, part.file_size = ZIP_DEFLATED, 200 * 10_000_000
    said = capped("grade", KEY, "ps", "-o", "g.csv").ok()
    assert "2 of 3 students marked" in said
    assert "unpacks to more than the limit" in said
    capped("batch", "sdt", "ps/007.xlsx", "-o", "out").refused("unpacks to more than the limit")
    capped("grade", "ps/007.xlsx", "ps", "-o", "h.csv").refused("unpacks to more than the limit")


@posix
def test_a_stray_cell_in_the_far_corner(run):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "id", "x"
    book.save("far.xlsx")
    capped("batch", "sdt", "far.xlsx", "-o", "out").refused("spans more than")


@posix
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("69/100", "(" * 10_000 + "1" + ")" * 10_000, "longer than the limit"),
        ('["Start"]', "[" * 10_000 + "]" * 10_000, "nested too deeply"),
        ("[variables]", "[" + "a." * 100_000 + "a]", "nested too deeply"),
        ("open sesame", "x" * 2_000_000, "limit of 1 MB"),
    ],
    ids=["answer", "list", "section", "size"],
)
def test_a_template_past_a_limit(run, old, new, words):
    Path("t.toml").write_text(TEMPLATE.replace(old, new), encoding="utf-8")
    capped("build", "t.toml").refused(words)


def test_a_console_that_is_not_utf_8():
    env = os.environ | {
        "PYTHONIOENCODING": "ascii",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "LC_ALL": "C",
    }
    for args in (["functions", "SDT_HIT"], ["analyze", "--help"]):
        done = subprocess.run(
            [sys.executable, "-m", "xlbayes", *args], env=env, capture_output=True, check=True
        )
        assert "d′" in done.stdout.decode()
