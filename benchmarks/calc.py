"""Cells, sliders and the gradebook in LibreOffice Calc"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import polars as pl

import xlbayes
from benchmarks import classroom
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


def sliders(rng, lectures=LECTURES):
    """The slowest slider of each lecture, each timed by the median of some random moves."""
    moves = rng.uniform(0.2, 0.8, 3).tolist()
    with office().running(Path.cwd()) as (_, request):
        for lesson in lectures:
            template = Template(lesson=lesson, sliders=True)
            path = xlbayes.build(template, Path.cwd() / f"{lesson}.xlsx")
            pages = {page.name: page for page in Generator(template).book.pages}
            times = request("time_sliders", path.as_uri(), moves)
            ours, sheet, index = max(times)
            ((idle, _, _),) = request("time_sliders", None, moves)
            slider = pages[sheet].scroll_bars[index].label
            yield Row(
                f"The slowest slider of `{lesson}`",
                "an empty sheet",
                ours,
                idle,
                note=f"“{slider}” on {sheet}, of {len(times)}",
                allowed=FRAME,
            )


def gradebook(rng, students):
    """Its address. Each student has two decisions of half a point, and nothing else is right."""
    classroom.write_template(classroom.WITHOUT_DATA, rng)
    classroom.write_class(students)
    made = xlbayes.batch("t.toml", "class.csv", f"set {students}")
    decided = [(str(id), question, 0.5) for id in range(students) for question in ("hit", "gap")]
    decisions = pl.DataFrame(decided, ["id", "question", "points"], orient="row")
    path = Path(f"grades {students}.xlsx").resolve()
    xlbayes.grade(made.key, made.folder, decisions=decisions).save(path)
    return path.as_uri()


def gradebooks(rng, few=100, many=(1000, 3000)):
    """Time that is linear in the students matches its baseline."""
    times = {}
    with office().running(Path.cwd()) as (_, request):
        for students in (few, *many):
            times[students], totals = request("time_gradebook", gradebook(rng, students), [2, 3, 4])
            assert totals[:4] == [0.75, 0.75, 0.75, 1]
    for students in many:
        work, baseline = f"Recalculating {students:,} students' grades", f"{few} students'"
        share = students // few
        yield Row(work, f"{share} × {baseline}", times[students], share * times[few], None)


def rows(rng):
    yield from gradebooks(rng)
    yield from sliders(rng)
    yield from cells()
