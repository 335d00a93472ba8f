"""Cells in LibreOffice Calc"""

import json
import os
import subprocess
from pathlib import Path

from benchmarks.timing import XLBAYES, Row
from tests.headless import calc

IDLE = "from xlbayes.hosts.calc import worker; worker.cells.call = lambda *_: 0.0; worker.serve()"


def seconds(folder):
    formulas = [f"=SDT_HIT({1 + row / 10_000};0.2)" for row in range(10_000)]
    with calc.running(folder) as (_, request):
        return min(request("recalculate", formulas) for _ in range(4))


def rows():
    folder = Path.cwd()
    env = os.environ | calc.sandbox(folder)
    subprocess.run([*XLBAYES, "install", "calc"], env=env, check=True, capture_output=True)
    ours, value = seconds(folder)
    (path,) = folder.rglob("xlbayes.oxt/settings.json")
    settings = json.loads(path.read_text())
    settings["command"][-2:] = ["-c", IDLE]
    path.write_text(json.dumps(settings))
    idle, nothing = seconds(folder)
    assert (round(value, 3), nothing) == (0.788, 0)
    yield Row("SDT_HIT in 10,000 cells", "a function that does nothing", ours, idle, 0.5)
