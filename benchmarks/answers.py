"""How soon the app shows an answer, beside the same answer printed in Python, in CPU time"""

import tempfile
from contextlib import chdir
from itertools import count

import polars as pl

import xlbayes
from benchmarks import ratings
from benchmarks.jobs import KEYWORDS, App, data, timed, uploads, written
from benchmarks.timing import Row

BASELINE = "the Python call, printed"


def printed(name, paths, keywords):
    return str(getattr(xlbayes.analyze, name)(paths, **keywords))


def changed(name, rng, people=50):
    """Each round filters on another column, so that nothing that was kept can serve."""
    frame = data(name, rng, people)
    times = {f"rt{at}": pl.Series(rng.integers(200, 900, len(frame))) for at in range(3)}
    paths, app, turns = written(frame.with_columns(**times), 1), App(), count()
    app.visit("/t/analyse/", {"files": uploads(*paths)})

    def keywords():
        turn = next(turns)
        return KEYWORDS[name] | {"where": (f"rt{turn % 3}", ">", turn)}

    return timed(
        lambda: app.analyse("analysis", name, keywords()),
        lambda: printed(name, paths, keywords()),
        rounds=9,
    )


def first(rng, people=500):
    """From dropping the files, through the suggestions, to the answer."""
    paths, app = written(ratings.study(people, 200, 3, rng), people), App()

    def in_app():
        app.visit("/t/analyse/", {"files": uploads(*paths)})
        app.analyse("analysis", "trials", KEYWORDS["trials"])

    return timed(in_app, lambda: printed("trials", paths, KEYWORDS["trials"]), rounds=3)


def rows(rng):
    for name in xlbayes.analyze.ANALYSES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            yield Row(f"A changed choice of `{name}`", BASELINE, *changed(name, rng), 0.67)
    yield Row("The first answer for 500 files", BASELINE, *first(rng), 0.77)
