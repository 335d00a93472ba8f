"""A call from a cell"""

import numpy as np
from scipy.stats import norm

from benchmarks.timing import Row, race
from xlbayes import udfs


def obvious(dprime, criterion):
    return float(norm.cdf(dprime / 2 - criterion))


def one_cell(rng):
    d, c = rng.uniform(0, 3), rng.uniform(-1, 1)
    times = race(lambda: udfs.SDT_HIT([[d]], [[c]], None), lambda: obvious(d, c))
    yield Row("SDT_HIT, one cell", "a cell function on `norm.cdf`", *times)


def rows(rng):
    yield from one_cell(rng)
    column = rng.uniform(0, 3, (100_000, 1)).tolist()
    many = race(lambda: udfs.SDT_HIT(column, [[0.2]]), lambda: np.array(column).tolist())
    yield Row("SDT_HIT, 100,000 cells", "lists to numpy and back", *many, target=0.5)
