"""A folder that two computers write to: their files differ in bytes, but say the same."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imsave

from tests.classroom.course import KEY, folder, hand_in
from tests.support import load
from xlbayes.files.alike import are_alike

TRIALS = "s,r\n1,1\n1,1\n1,0\n0,0\n0,0\n0,0\n0,1\n"
ANALYZE = "analyze trials t.csv --stimulus s --signal 1 --response r -o"


def nudged(text):
    """With other last digits in each long number, and Windows' line ends."""
    text = re.sub(rb"(\.\d{13})\d+", rb"\g<1>77", text)
    return re.sub(rb"\r?\n", b"\r\n", text)


def repacked(data, change=nudged, method=ZIP_DEFLATED):
    """With its parts in another order, packed otherwise, by another system."""
    with ZipFile(BytesIO(data)) as source, ZipFile(buffer := BytesIO(), "w") as target:
        for name in reversed(source.namelist()):
            entry = ZipInfo(name)
            entry.create_system = 11
            part = re.sub(rb"xlbayes:\w{32}", b"xlbayes:" + b"0" * 32, source.read(name))
            target.writestr(entry, change(part), method, 9)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "command",
    [
        "build functions -o a.xlsx",
        "template sdt -o a.toml",
        f"{ANALYZE} a.xlsx",
        f"{ANALYZE} a.csv",
    ],
)
def test_another_computers_file_is_kept_unless_forced(run, command):
    Path("t.csv").write_text(TRIALS)
    run(*command.split()).ok()
    path = Path(command.split()[-1])
    ours = path.read_bytes()
    path.write_bytes(theirs := repacked(ours) if path.suffix == ".xlsx" else nudged(ours))
    assert theirs != ours
    run(*command.split()).ok()
    assert path.read_bytes() == theirs
    run(*command.split(), "--force").ok()
    assert path.read_bytes() == ours


def test_another_computers_set(batch):
    scenarios = {"template": 'lesson = "sdt"\nsheets = ["Start"]', "table": "id\na\nb\n"}
    batch(**scenarios).ok()
    for path in Path("ps").iterdir():
        path.write_bytes(repacked(path.read_bytes(), method=ZIP_STORED))
    theirs = folder()
    assert "kept 2" in batch(**scenarios).ok()
    assert folder() == theirs


def test_another_computers_gradebook(batch, run):
    batch().ok()
    hand_in("ps/007.xlsx", "in/007.xlsx")
    run("grade", KEY, "in", "-o", "g.xlsx").ok()
    Path("g.xlsx").write_bytes(theirs := repacked(Path("g.xlsx").read_bytes()))
    run("grade", KEY, "in", "-o", "g.xlsx").ok()
    assert Path("g.xlsx").read_bytes() == theirs


def test_an_edit_or_damage_is_refused(run):
    run("build", "functions", "-o", "a.xlsx").ok()
    ours = Path("a.xlsx").read_bytes()
    book = load("a.xlsx", values=False)
    book.worksheets[0]["Z1"] = "mine"
    book.save(edited := BytesIO())
    with ZipFile(added := BytesIO(ours), "a") as archive:
        archive.writestr("xl/comments1.xml", "<comments/>")
    retyped = repacked(ours, lambda part: part.replace(b"<v>0.", b"<v>1.", 1))
    for other in (edited.getvalue(), added.getvalue(), retyped, ours[:-100], b""):
        Path("a.xlsx").write_bytes(other)
        run("build", "functions", "-o", "a.xlsx").refused("exists and differs")
        assert Path("a.xlsx").read_bytes() == other


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("0.3", "0.30000000000000004", True),
        ("1", "0.9999999999999999", True),
        ("0", "-1.1102230246251565e-16", True),
        ("0.6914624612740131", "0.6914634612740131", False),
        ("0.6914624612740131", "-0.6914624612740131", False),
        ("0.6914624612740131", "0.6915", False),
        ("1e-15", "2e-15", False),
        ("007", "7", False),
        ("12345678901234567", "12345678901234568", False),
        ("1700000000.123", "1700000000.124", False),
        ("p0.30000000000000004", "p0.3", False),
        ("1\n2", "2\n1", False),
        ("1", "1,2", False),
        ("1", "1\n", False),
    ],
)
def test_only_the_last_digits_of_a_result_may_differ(one, other, alike):
    one, other = (f"a,{each}".encode() for each in (one, other))
    assert are_alike("a.csv", one, other) == are_alike("a.csv", other, one) == alike
    assert not are_alike("a.bin", one, other)


@given(st.floats(1e-3, 1e5), st.floats(1e-6, 1))
def test_a_change_of_a_millionth_is_real(number, change):
    one, other = (f"<v>{each}</v>".encode() for each in (number, number * (1 + change)))
    assert not are_alike("sheet1.xml", one, other)


def test_pictures_are_alike_if_every_pixel_is():
    def png(pixels, level):
        imsave(buffer := BytesIO(), pixels, pil_kwargs={"compress_level": level})
        return buffer.getvalue()

    pixels = np.zeros((40, 40, 3))
    ours, theirs = png(pixels, 9), png(pixels, 0)
    assert ours != theirs
    assert are_alike("a.png", theirs, ours)
    pixels[7, 7, 0] = 0.01
    for other in (png(pixels, 9), png(pixels[1:], 9), theirs[:200]):
        assert not are_alike("a.png", other, ours)
