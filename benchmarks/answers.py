"""How soon the app shows a changed answer, beside the same answer printed in Python, in CPU time"""

import tempfile
from contextlib import chdir
from itertools import count

import polars as pl

import xlbayes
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


def rows(rng):
    for name in xlbayes.analyze.ANALYSES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            yield Row(f"A changed choice of `{name}`", BASELINE, *changed(name, rng), 0.67)
