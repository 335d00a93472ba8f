"""Whole commands"""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.analysis import write_trials
from benchmarks.timing import XLBAYES, Row, memory, process, python, race
from xlbayes.lessons import LESSONS

TEMPLATES = Path(__file__).parent.parent / "templates"
ANALYSES = {
    "trials": "--stimulus stimulus --signal old --response response --by participant",
    "ratings": "--stimulus stimulus --signal old --rating rating --by participant",
    "roc": "--score evidence --score rating --label stimulus --positive old",
}
FIXED = [
    "--help",
    "functions",
    "template sdt",
    "papers",
    "doctor",
    "install excel -o a.xlam --force",
    "install calc -o a.oxt --force",
]


def command(words):
    return process(*XLBAYES, *words.split())


def at_size(scale):
    """Seconds for each command that takes data."""
    write_trials(30_000 * scale, np.random.default_rng(scale))
    shutil.copy(TEMPLATES / "assignment-bayes.toml", "t.toml")
    Path("class.csv").write_text("id\n" + "\n".join(map(str, range(30 * scale))))
    works = {}
    for kind, options in ANALYSES.items():
        for suffix in ("csv", "xlsx"):
            words = f"analyze {kind} trials.csv {options} -o out.{suffix} --force"
            works[f"`analyze {kind}` to {suffix}, 300,000 rows"] = words
    works["`batch`, 300 students"] = f"batch t.toml class.csv -o ps{scale} --force"
    works["`grade`, 300 students"] = f"grade ps{scale}-KEY-private.xlsx ps{scale} -o g.xlsx --force"
    return {work: race(command(words), rounds=2)[0] for work, words in works.items()}


def rows():
    for words in [*(f"build {lesson} --force" for lesson in LESSONS), *FIXED]:
        times = race(command(words), python("import openpyxl, scipy.special"))
        name = words.removesuffix(" --force")
        yield Row(
            f"`{name}`",
            "importing openpyxl and scipy",
            *times,
            0.4,
            memory(*XLBAYES, *words.split()),
        )
    small = at_size(1)
    for work, tenfold in at_size(10).items():
        yield Row(work, "10 × a tenth of it", tenfold, 10 * small[work], 1)
