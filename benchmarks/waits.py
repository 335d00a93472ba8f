"""Whole analyses, as a user waits for them, in CPU time"""

import compileall
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import polars as pl

import xlbayes
from benchmarks import analysis, choices, ratings
from benchmarks.jobs import KEYWORDS, App, options, timed, uploads, written
from benchmarks.timing import XLBAYES, Row, measured, process, python


def command(name, *more):
    return process(
        *XLBAYES, "analyze", name, "data.csv", *options(KEYWORDS[name]), *more, "--force"
    )


def figures(rng, people=60):
    """Of ratings, which has the most charts for each person."""
    ratings.study(people, 200, 3, rng).write_csv("data.csv")
    ours, *floor = timed(
        command("ratings", "--figures", "figures"),
        command("ratings", "-o", "report.xlsx"),
        python("import matplotlib.figure"),
        rounds=3,
    )
    baseline = "the same analysis to xlsx, plus importing matplotlib"
    yield Row(f"`--figures` for {people} people", baseline, ours, sum(floor), 1 / 2)


def small_files(rng, people=500):
    """The app's time runs from dropping the files, through its suggestions, to the answer."""
    import pandas as pd

    paths, app = written(ratings.study(people, 200, 3, rng), people), App()

    def in_python():
        return str(xlbayes.analyze.trials(paths, **KEYWORDS["trials"]))

    def in_app():
        app.visit("/t/analyse/", {"files": uploads(*paths)})
        app.analyse("analysis", "trials", KEYWORDS["trials"])

    ours, read, shown = timed(in_python, lambda: list(map(pd.read_csv, paths)), in_app, rounds=5)
    yield Row(
        f"{people} small files, analysed in Python", "pandas only reading them", ours, read, 1
    )
    yield Row("The same in the app", "the Python call", shown, ours, 1 / 1.3)


def many_choices(rng, people=10_000, trials=100):
    choices.table([choices.person(rng)[:trials] for _ in range(people)]).write_csv("data.csv")
    times = timed(
        command("choices", "-o", "fits.csv"),
        python("import pandas; pandas.read_csv('data.csv')"),
        rounds=3,
    )
    work = f"`analyze choices`, {people:,} people of {trials} trials"
    yield Row(work, "a process in which pandas only reads the file", *times, 1 / 6)


def many_trials(rng):
    analysis.write_trials(1_000_000, rng)
    times = timed(process(*analysis.TRIALS), python(analysis.PANDAS), rounds=3)
    assert np.allclose(*(pl.read_csv(each)["dprime"] for each in ("out.csv", "theirs.csv")))
    yield Row("A million trials to d′", "a pandas script", *times, 3)


def rows(rng):
    compileall.compile_dir(Path(xlbayes.__file__).parent, quiet=1)  # as installing it does
    for job in figures, small_files, many_choices, many_trials:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            yield from measured(job.__name__, job(rng))
