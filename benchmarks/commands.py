"""Whole commands"""

from itertools import count
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import xlbayes
from benchmarks import classroom
from benchmarks.jobs import App, timed
from benchmarks.matches import ROOT
from benchmarks.timing import XLBAYES, Row, memory, process, python, race
from xlbayes.lessons import LESSONS

BASELINE, IMPORTS = "importing openpyxl and scipy", "import openpyxl, scipy.special"
FIXED = [
    "--help",
    "functions",
    "template sdt",
    "papers",
    "doctor",
    "build sdt --sliders --force",
    "build sdt --formulas lambda --force",
    "install excel -o a.xlam --force",
    "install calc -o a.oxt --force",
]


def against_imports(words, target):
    command = [*XLBAYES, *words.split()]
    times = race(process(*command), python(IMPORTS), rounds=4)
    name = words.removesuffix(" --force")
    return Row(f"`{name}`", BASELINE, *times, target, memory(*command))


def builds(lessons=LESSONS):
    for lesson in lessons:
        yield against_imports(f"build {lesson} --force", 0.5)


def shipped_batch(students=150):
    """Each round fills a new folder."""
    classroom.write_class(students)
    command = [*XLBAYES, "batch", ROOT / "templates" / "assignment-sdt.toml", "class.csv", "-o"]
    folders = map(str, count())
    times = race(lambda: process(*command, next(folders))(), python(IMPORTS), rounds=4)
    yield Row(f"`batch` for {students} students", BASELINE, *times, 1 / 1.5)


def app_start():
    from tests.app.conftest import running

    direct = build_opener(ProxyHandler({}))

    def first_page():
        with running(Path.cwd()) as app, direct.open(app.address) as page:
            assert b"Analyse data" in page.read()

    times = race(first_page, python("import flask, waitress"))
    yield Row("`app`, until its first page", "importing Flask and waitress", *times, 0.5)


def in_app(lesson):
    app, form = App(), {}
    times = timed(
        lambda: app.visit(f"/t/lesson/{lesson}", form),
        lambda: xlbayes.build(lesson, force=True),
        rounds=2,
    )
    return Row(f"The `{lesson}` lesson in the app", "`xlbayes.build`", *times, 0.5)


def rows(_):
    yield in_app("sdt")
    yield from builds()
    yield from shipped_batch()
    yield from app_start()
    for words in FIXED:
        yield against_imports(words, 0.4)
