"""Whether each interval and test holds its level, by simulation from a known truth.

Each module here has a list `FIGURES`.
"""

import pkgutil
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

LEAST_COVERAGE, MOST_FALSE_ALARMS = 0.92, 0.07
#: An interval's median width, over that of the narrowest which would have covered 95%.
MOST_WIDTH = 1.5
_PAGE = Path(__file__).parents[2] / "docs" / "accuracy.md"


class Outcome(NamedTuple):
    """Of many simulated studies of one design."""

    rate: float  # of covering the truth, or of false alarms, where the figure was given
    width: float  # NaN for a test
    withheld: float  # the share of studies in which it was not given
    is_test: bool

    @property
    def holds(self) -> bool:
        if self.is_test:
            return not self.rate > MOST_FALSE_ALARMS
        return not (self.rate < LEAST_COVERAGE or self.width > MOST_WIDTH)


def coverage(truth, estimates, lows, highs) -> Outcome:
    """Of the intervals from each study. NaN means that one was withheld."""
    estimates, lows, highs = (np.asarray(each, float) for each in (estimates, lows, highs))
    given = ~(np.isnan(lows) | np.isnan(highs))
    if not given.any():
        return Outcome(np.nan, np.nan, 1, False)
    errors = (estimates - truth)[given]
    needed = 2 * np.quantile(abs(errors), 0.95)
    covered = ((lows <= truth) & (truth <= highs))[given]
    return Outcome(
        covered.mean(), np.median((highs - lows)[given]) / needed, 1 - given.mean(), False
    )


def false_alarms(p) -> Outcome:
    """Of the p values from studies in which there is no effect."""
    p = np.asarray(p, float)
    given = p[~np.isnan(p)]
    return Outcome(
        (given < 0.05).mean() if given.size else np.nan, np.nan, 1 - given.size / p.size, True
    )


class Figure(NamedTuple):
    """An interval or a test, and the designs in which it is tried. It is one row of the table."""

    name: str
    functions: Sequence[str]  # the cell functions that give it, if any do
    #: Takes a random generator, a number of studies and a design's settings.
    simulate: Callable[..., Outcome]
    designs: Mapping[str, Mapping[str, object]]  # the settings by name, the hardest first
    runs: int = 4000

    def outcome(self, design: str, runs: int | None = None) -> Outcome:
        rng = np.random.default_rng(zlib.crc32(f"{self.name} {design}".encode()))
        with np.errstate(all="ignore"):
            return self.simulate(rng, runs or self.runs, **self.designs[design])


def figures(subjects: Sequence[str] = ()) -> list[Figure]:
    """Those of these modules, or of all."""
    names = subjects or [each.name for each in pkgutil.iter_modules(__path__)]
    return [each for name in names for each in import_module(f"{__name__}.{name}").FIGURES]


def main(subjects: Sequence[str], write: bool) -> bool:
    """Print each design's outcome, and say whether all hold. `write` renews their rows."""
    rows, holds = {}, True
    for figure in figures(subjects):
        outcomes = [figure.outcome(design) for design in figure.designs]
        for design, each in zip(figure.designs, outcomes, strict=True):
            width = "" if each.is_test else f", width {each.width:.2f}"
            print(
                f"{'ok   ' if each.holds else 'FAILS'} {figure.name} | {design}: "
                f"{each.rate:.1%}{width}, withheld {each.withheld:.0%}",
                flush=True,
            )
        holds &= all(each.holds for each in outcomes)
        rows[figure.name] = _row(figure, outcomes)
    if write:
        _write(rows)
    return holds


def _row(figure: Figure, outcomes: Sequence[Outcome]) -> str:
    given = [each for each in outcomes if each.withheld < 1]
    low, high = (f"{end(each.rate for each in given):.1%}" for end in (min, max))
    rates = low if low == high else f"{low} to {high}"
    middle = (
        f"| {rates} |" if given[0].is_test else f"{rates} | | {max(o.width for o in given):.2f}"
    )
    withheld = max(each.withheld for each in outcomes)
    size = f"{len(outcomes)} × {figure.runs:,}"
    return f"| {figure.name} | {size} | {middle} | {withheld:.0%} |"


def _write(rows: Mapping[str, str]) -> None:
    before, rule, table, after = re.split(
        r"(?<=Withheld \|\n)(.*\n)((?:\|.*\n)*)", _PAGE.read_text("utf-8")
    )
    known = {line.split(" | ")[0][2:]: line for line in table.splitlines()} | dict(rows)
    lines = "".join(f"{known[each.name]}\n" for each in figures() if each.name in known)
    _PAGE.write_text(before + rule + lines + after, "utf-8")
