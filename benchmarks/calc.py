"""Cells and sliders in LibreOffice Calc"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import xlbayes
from benchmarks.timing import XLBAYES, Row
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator

LECTURES = ["sdt", "bayes", "experience"]
FRAME = 0.05  # seconds: at twenty redraws a second, dragging feels continuous
IDLE = "from xlbayes.hosts.calc import worker; worker.cells.call = lambda *_: 0.0; worker.serve()"


def office():
    """The tests' way to drive LibreOffice."""
    from tests.headless import calc

    if not shutil.which("soffice"):
        raise FileNotFoundError("LibreOffice is not on the PATH")
    return calc


def seconds(folder):
    formulas = [f"=SDT_HIT({1 + row / 10_000};0.2)" for row in range(10_000)]
    with office().running(folder) as (_, request):
        return min(request("recalculate", formulas) for _ in range(4))


def cells():
    folder = Path.cwd()
    env = os.environ | office().sandbox(folder)
    subprocess.run([*XLBAYES, "install", "calc"], env=env, check=True, capture_output=True)
    ours, value = seconds(folder)
    (path,) = folder.rglob("xlbayes.oxt/settings.json")
    settings = json.loads(path.read_text())
    settings["command"][-2:] = ["-c", IDLE]
    path.write_text(json.dumps(settings))
    idle, nothing = seconds(folder)
    assert (round(value, 3), nothing) == (0.788, 0)
    yield Row("SDT_HIT in 10,000 cells", "a function that does nothing", ours, idle, 0.5)


def sliders(rng):
    """The slowest slider of each lecture, each timed by the median of some random moves."""
    moves = rng.uniform(0.2, 0.8, 3).tolist()
    with office().running(Path.cwd()) as (_, request):
        for lesson in LECTURES:
            template = Template(lesson=lesson, sliders=True)
            path = xlbayes.build(template, Path.cwd() / f"{lesson}.xlsx")
            pages = {page.name: page for page in Generator(template).book.pages}
            times = request("time_sliders", path.as_uri(), moves)
            ours, sheet, index = max(times)
            ((idle, _, _),) = request("time_sliders", None, moves)
            slider = pages[sheet].scroll_bars[index].label
            yield Row(
                f"A slider moves in LibreOffice: `{lesson}`, {sheet}",
                "a sheet that does nothing",
                ours,
                idle,
                note=f"“{slider}”, the slowest of {len(times)}",
                allowed=FRAME,
            )


def rows(rng):
    yield from sliders(rng)
    yield from cells()
