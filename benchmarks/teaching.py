"""A teacher's jobs through Python, the command line and the app, small and tenfold, in CPU time"""

import re
from functools import partial
from pathlib import Path
from statistics import fmean
from urllib.parse import urlencode

import xlbayes
from benchmarks import classroom
from benchmarks.jobs import App, Timing, tenfold, timed, uploads
from benchmarks.matches import TEMPLATES, Course
from benchmarks.timing import XLBAYES, process
from tests.pooling import players
from xlbayes.classroom.key import read_key
from xlbayes.generator.variants import Generator, VariantRequest
from xlbayes.hosts import check
from xlbayes.lessons import LESSONS

SET = "/t/classes/set"
PREVIEWED = {"sdt": "Ideal Observer", "bayes": "Bayes", "experience": "Hot Stove"}
RULES = '[rules]\nlate = "10%"\nmissing = 0\nbare_percent = true\n'
RULED = 'seed = "SEED"\n' + TEMPLATES["`assignment-sdt`"] + RULES


def handed_out(app, kind="each"):
    files = {"assignment": uploads("t.toml"), "class_list": uploads("class.csv")}
    app.visit("/t/classes/", files | {"title": "set"})
    if kind == "one":
        app.visit(f"{SET}/hand-out", {"kind": kind})
    app.visit(f"{SET}/make", {})


def made(kind, rng, students):
    classroom.write_template(classroom.WITHOUT_DATA, rng)
    classroom.write_class(students)
    app, is_one = App(), kind == "one"
    options = ["-o", "command", "--one-file"] if is_one else ["-o", "command"]
    return timed(
        lambda: xlbayes.batch("t.toml", "class.csv", "python", one_file=is_one),
        process(*XLBAYES, "batch", "t.toml", "class.csv", *options),
        lambda: handed_out(app, kind),
    )


def answered(rng, students):
    """An app with a set that has rules, its key, and the folder of the students' answers.

    The answers are those of another class's simulated students, so most are wrong.
    """
    classroom.write_template(RULED, rng)
    classroom.write_class(students)
    app, folder = App(), Path("in")
    handed_out(app)
    (path,) = app.folder.glob("*/set/*private.xlsx")
    key = read_key(path)
    generator, entries = Generator(key.template), Course(RULED, students, rng).entries
    names = [f"answer {question.id}" for question in key.questions]
    issued = generator.variants([VariantRequest(each.student, {}, "") for each in key.variants])
    copies = [
        generator.fields(variant) | dict(zip(names, typed, strict=True))
        for variant, typed in zip(issued, entries, strict=True)
    ]
    folder.mkdir()
    for at, data in enumerate(generator.compiled.fill_all(copies)):
        (folder / f"{at}.xlsx").write_bytes(data)
    return app, path, folder


def marked(rng, students):
    """From the workbooks to a gradebook."""
    app, key, folder = answered(rng, students)

    def in_app():
        app.visit(f"{SET}/submissions", {"submissions": uploads(*folder.iterdir())})
        app.visit(f"{SET}/gradebook")

    return timed(
        lambda: xlbayes.grade(key, folder).save("python.xlsx"),
        process(*XLBAYES, "grade", key, folder, "-o", "command.xlsx"),
        in_app,
    )


def class_page(address, rng, students):
    """Once the class is marked."""
    app, _, folder = answered(rng, students)
    app.visit(f"{SET}/submissions", {"submissions": uploads(*folder.iterdir())})
    return [None, None, *timed(lambda: app.visit(f"{SET}/{address}"), rounds=3)]


def decided(rng, students):
    """From giving an essay its points until the next essay shows."""
    app, _, folder = answered(rng, students)
    app.visit(f"{SET}/submissions", {"submissions": uploads(*folder.iterdir())})
    pages = [app.visit(f"{SET}/decide?topic=why")]

    def decide():
        (handle,) = re.findall(r'name="handle" value="(\w+)"', pages[-1].text)
        address = f"{SET}/decide?{pages[-1].request.query_string.decode()}"
        pages.append(app.visit(address, {"handle": handle, "points": "2"}))

    return [None, None, *timed(decide, rounds=3)]


def pooled(game, rng, students):
    folder = players.hand_in(Path("in"), game, players.simulated(game, students, rng)[1])
    app = App()

    def in_app():
        page = app.visit("/t/pool/", {"files": uploads(*folder.iterdir())})
        app.visit(re.search(r'href="([^"]*slides\.xlsx)', page.text)[1])

    return timed(
        lambda: xlbayes.pool(folder).save("python.xlsx"),
        process(*XLBAYES, "pool", folder, "-o", "command.xlsx"),
        in_app,
    )


def quiz(rng, versions):
    classroom.write_template(RULED.removesuffix(RULES), rng)
    app = App()
    return timed(
        lambda: xlbayes.quiz("t.toml", "python.xml", versions=versions),
        process(*XLBAYES, "quiz", "t.toml", "-o", "command.xml", "--versions", str(versions)),
        lambda: app.visit("/t/quiz/", {"assignment": uploads("t.toml"), "versions": versions}),
    )


def preview(app, rng, lesson, sheet):
    """The mean time to show a sheet after a change to one input, over those that take fractions."""
    inputs = LESSONS[lesson].book("", [sheet], "native").pages[0].inputs
    form = {"title": "Title", "sheets": sheet, "view": sheet, "from": sheet}
    changes = [
        {f"input.{name}": round(each.default * rng.uniform(0.9, 0.99), 4)}
        for name, each in inputs.items()
        if each.domain and not each.domain.whole and each.default
    ]

    def show(change):
        app.visit(f"/t/lesson/{lesson}?{urlencode(form | change)}")

    _, *times = timed(*(partial(show, change) for change in [{}, *changes]))
    return Timing(f"A preview of {sheet}", "", [None, None, fmean(times), *[None] * 3])


def check_workbook(app):
    command = process(*XLBAYES, "doctor", "--workbook", "check.xlsx")
    times = timed(check.workbook, command, lambda: app.visit("/t/computer/check.xlsx"), rounds=2)
    return Timing("The check workbook", "", [*times, *[None] * 3])


def rows(rng):
    jobs = {
        "`batch`": partial(made, "each"),
        "`batch --one-file`": partial(made, "one"),
        "`grade`, with rules and matches": marked,
        "The page of a class": partial(class_page, ""),
        "The page of a student": partial(class_page, "student?id=1"),
        "A decision": decided,
        **{f"`pool` of {game}": partial(pooled, game) for game in players.LESSON},
    }
    for job, measure in jobs.items():
        yield tenfold(job, partial(measure, rng), 50, "students")
    yield tenfold("`quiz`", partial(quiz, rng), 30, "versions")
    app = App()
    for lesson, sheet in PREVIEWED.items():
        yield preview(app, rng, lesson, sheet)
    yield check_workbook(app)
