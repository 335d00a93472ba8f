"""Every analysis through Python, the command line and the app, small and tenfold, in CPU time"""

import re
import tempfile
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import polars as pl
from werkzeug.test import Client

import xlbayes
from benchmarks import analysis, choices, ratings
from benchmarks.timing import XLBAYES, cpu_time, process, race, seconds
from xlbayes.app.choices import Choices
from xlbayes.app.folder import latest_first
from xlbayes.app.server import create_app

ANSWERED = {"stimulus": "stimulus", "signal": "1", "response": "response"}
ANSWERED |= {"participant": "participant"}
KEYWORDS = {
    "trials": ANSWERED,
    "ratings": ANSWERED | {"confidence": "confidence"},
    "confidence": ANSWERED | {"confidence": "confidence"},
    "roc": {"score": "score", "label": "label", "positive": "1"},
    "forecasts": {"forecast": "forecast", "outcome": "label", "event": "1"},
    "choices": {"choice": "choice", "risky": "1", "payoff": "payoff", "participant": "id"},
}
LIVE = {"HX-Request": "true"}  # so that a page waits for its work


@dataclass
class Timing:
    HEADER = (
        "| Job | Size | Python | Command | App | Python, tenfold | Command, tenfold | App, tenfold "
        "|\n|---|---|--:|--:|--:|--:|--:|--:|"
    )

    job: str
    size: str
    times: list  # as in the header, with None where there is no such way or size

    @property
    def distance(self):
        return max(filter(None, self.times))

    def __str__(self):
        times = (seconds(each) if each else "" for each in self.times)
        return f"| {' | '.join([self.job, self.size, *times])} |"


class App:
    """The app's pages, with no network or browser."""

    def __init__(self):
        self.folder = Path("app").resolve()
        self.folder.mkdir()
        self._client = Client(create_app(self.folder, "t", "localhost", print))

    def visit(self, address, form=None):
        """Open a page or send a form, and wait for the work to finish."""
        client = self._client
        page = (
            client.get(address, headers=LIVE) if form is None else client.post(address, data=form)
        )
        while page.status_code == 303:
            address = page.location
            while "/task/" in address and not client.get("/t/progress").json.get("finished"):
                pass
            page = client.get(address, headers=LIVE)
        assert page.status_code == 200, page.text
        assert not re.search(rb'role="alert"(?! hidden)', page.data), page.text
        return page

    def analyse(self, page, name, keywords):
        """Open one of the latest study's addresses with these choices."""
        study = latest_first(self.folder.glob("*/*"))[0].name
        self.visit(f"/t/analyse/{study}/{page}?{Choices.of(name, keywords, is_draft=False).query}")


def uploads(*paths):
    return [(BytesIO(Path(path).read_bytes()), Path(path).name) for path in paths]


def timed(*runners, rounds=1):
    """CPU seconds."""
    return race(*runners, rounds=rounds, least=0, clock=cpu_time)


def data(name, rng, people):
    if name == "choices":
        return choices.table([choices.person(rng) for _ in range(people)])
    if "stimulus" in KEYWORDS[name]:
        return ratings.study(people, 200, 3, rng)
    scores, labels = analysis.scored(rng, 200 * people)
    forecasts = (scores.argsort().argsort() / len(scores)).round(2)
    return pl.DataFrame({"score": scores.round(3), "label": labels, "forecast": forecasts})


def written(frame, parts):
    """The paths of so many files that share the rows."""
    paths = [f"data {at}.csv" for at in range(parts)]
    for path, part in zip(paths, frame.iter_slices(len(frame) // parts), strict=True):
        part.write_csv(path)
    return paths


def analysed(name, rng, people, apart=False):
    """`apart` gives each person a file."""
    return each_way(name, written(data(name, rng, people), people if apart else 1), KEYWORDS[name])


def options(keywords):
    return [f"--{key}={each}" for key, given in keywords.items() for each in np.atleast_1d(given)]


def each_way(name, paths, keywords):
    """From files to an xlsx report."""
    app = App()

    def in_app():
        app.visit("/t/analyse/", {"files": uploads(*paths)})
        for page in ("analysis", "download/report.xlsx"):
            app.analyse(page, name, keywords)

    return timed(
        lambda: getattr(xlbayes.analyze, name)(paths, **keywords).save("python.xlsx"),
        process(*XLBAYES, "analyze", name, *paths, *options(keywords), "-o", "command.xlsx"),
        in_app,
    )


def tenfold(job, measure, size, unit):
    """`measure` gives the three times for a size. Its first run only imports what is needed."""
    times = []
    for each in (size, size, 10 * size):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            times += measure(each)
    return Timing(job, f"{size} {unit}", times[3:])


def rows(rng, people=50):
    for name in xlbayes.analyze.ANALYSES:
        yield tenfold(f"`analyze {name}`", partial(analysed, name, rng), people, "people")
    for name in ("trials", "roc"):
        apart = partial(analysed, name, rng, apart=True)
        yield tenfold(f"`analyze {name}`, a file each", apart, people, "people")
