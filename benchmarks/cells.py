"""A call from a cell"""

import numpy as np
from scipy.stats import norm

from benchmarks.timing import Row, race
from xlbayes import udfs


def obvious(dprime, criterion):
    return float(norm.cdf(dprime / 2 - criterion))


def rows():
    one = race(lambda: udfs.SDT_HIT([[1.3]], [[0.2]], None), lambda: obvious(1.3, 0.2))
    yield Row("SDT_HIT, one cell", "a UDF on `norm.cdf`", *one)
    column = np.random.default_rng(1).uniform(0, 3, (100_000, 1)).tolist()
    many = race(lambda: udfs.SDT_HIT(column, [[0.2]]), lambda: np.array(column).tolist())
    yield Row("SDT_HIT, 100,000 cells", "lists to numpy and back", *many, target=0.5)
