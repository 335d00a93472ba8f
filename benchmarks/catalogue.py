"""Every function, through Python and from a cell"""

import gc
from dataclasses import dataclass
from time import thread_time

import numpy as np

import xlbayes
from benchmarks.timing import race, seconds
from xlbayes import udfs
from xlbayes.catalog import Column
from xlbayes.catalog.labels import Labels
from xlbayes.engine import CATALOGUE

#: Where 100,000 rows would be far beyond real use, or past a limit.
SIZES = {"EU_RISK_CRITERION": 1000, "PROSPECT_FIT": 1000, "HEURISTIC_STUDY": 1000, "SDT_FIT": 100}
SIZES |= {"LEARN_SIMULATE": 1000, "DIAGNOSTIC_SUMMARY": 1, "LEARN_FIT": 1000}
SIZES |= dict.fromkeys(["SDT_FIT_TESTS", "SDT_FIT_CRITERIA", "SDT_METAD"], 100)
LARGE_CALLS = {
    "MEAN_ANOVA": (np.sin(np.arange(100_000)), *np.divmod(np.arange(100_000), 4)),
    "DIAGNOSTIC_SUMMARY": (45e3, 5e3, 5e3, 45e3),
    "LEARN_SIMULATE": ("hot-stove", 4, 0.8, 3, 1000, 10_000),
}


@dataclass
class Timing:
    HEADER = (
        "| Function | Python, one | Cell, one | Rows | Python, many | Cell, many | Baseline | "
        "Times slower |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    )

    name: str
    rows: int
    times: list  # as in the header

    @property
    def distance(self):
        return self.times[3] / self.times[4]

    def __str__(self):
        one, cell, *many = map(seconds, self.times)
        cells = [self.name, one, cell, f"{self.rows:,}", *many, f"{self.distance:.1f}"]
        return f"| {' | '.join(cells)} |"


def large(function, size, rng):
    """The example, with its columns made long and uneven, or else its first number."""
    args, pairs = (
        list(function.example),
        list(zip(function.parameters, function.example, strict=False)),
    )
    columns = [
        i
        for i, (p, value) in enumerate(pairs)
        if isinstance(p.kind, Column) and isinstance(value, list)
    ]
    for index in columns or [next(i for i, (p, _) in enumerate(pairs) if p.is_number)]:
        kind, values = pairs[index][0].kind, np.resize(args[index], size)
        exact = isinstance(kind, Labels) or kind.domain.whole
        args[index] = values if exact else values * rng.uniform(0.8, 1, size)
    return args


def as_ranges(args):
    columns = (np.reshape(arg, (-1, 1)) for arg in args)
    return [(each if each.dtype.kind == "U" else each.astype(float)).tolist() for each in columns]


def timing(name, function, rng):
    size = SIZES.get(name, 100_000)
    small, big = function.example, LARGE_CALLS.get(name) or large(function, size, rng)
    in_python, in_cell = getattr(xlbayes, name.lower()), getattr(udfs, name)
    one, many = as_ranges(small), as_ranges(big)
    checked = {
        p.name: p.kind.check(p.name, arg) for p, arg in zip(function.parameters, big, strict=False)
    }
    function.align(checked)
    assert in_cell(*many) not in ("#NUM!", "#VALUE!"), name

    def bare():
        """No checks: lists to numpy, the same mathematics, and back to lists."""
        [np.array(arg) for arg in many]
        result = function.compute(checked)
        return [
            np.reshape(field, (-1, 1)).tolist()
            for field in (result if function.fields else [result])
        ]

    calls = (
        lambda: in_python(*small),
        lambda: in_cell(*one),
        lambda: in_python(*big),
        lambda: in_cell(*many),
    )
    # A collection that happens to fall among 100,000 new lists triples the time of either side.
    gc.collect()
    gc.disable()
    try:
        return Timing(name, size, race(*calls, bare, rounds=3, least=0.02, clock=thread_time))
    finally:
        gc.enable()


def rows(rng):
    return (timing(name, function, rng) for name, function in CATALOGUE.items())
