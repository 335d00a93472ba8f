"""The cases of Be the Forecaster, and how a seed draws ten of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.engine import bayes_post, utility_loss
from xlbayes.engine.shortcuts import HEURISTICS, estimate
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.pseudorandom import uniform
from xlbayes.formula.sheet import index
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.dashboard import Dashboard

TOWNS = range(1, 11)
_ROUND = np.array([5, *range(10, 100, 10)]) / 100


class Town(NamedTuple):
    """How often it rains, and how often the barometer falls before a wet day and a dry one."""

    prior: Num
    if_wet: Num
    if_dry: Num


def telling_cases() -> NDArray[np.float64]:
    """Rows of round numbers that tell Bayes and the shortcuts apart, in ten groups of one size.

    They are in order of how many shortcuts decide wrongly, and then of the posterior. So one case
    from each group gives low and high posteriors, and a loss for every shortcut.
    """
    cases = np.reshape(np.meshgrid(_ROUND, _ROUND, _ROUND), (3, -1))
    grid = Town(*cases)
    posterior = bayes_post(*grid)
    shortcuts = np.array([estimate(heuristic, *grid) for heuristic in HEURISTICS])
    telling = (
        (grid.if_wet > grid.if_dry)
        & (posterior < 0.935)  # or near certainties would crowd out the rest
        & (abs(shortcuts - posterior) > 0.105).all(axis=0)
        & (abs(shortcuts - np.roll(shortcuts, 1, axis=0)) > 0.015).all(axis=0)
        & (abs(np.vstack([posterior, shortcuts]) - 0.5) > 0.005).all(axis=0)  # none shows as 50%
    )
    misled = sum(utility_loss(posterior, shortcut) > 0 for shortcut in shortcuts)
    order = np.lexsort((posterior.round(9), misled))
    kept = cases.T[order[telling[order]]]
    return np.asarray(kept[len(kept) % len(TOWNS) :])


def drawn(board: Dashboard, seed: Cell) -> list[Town]:
    """One case from each group, in shuffled order."""
    cases = telling_cases()
    size = len(cases) // len(TOWNS)
    table = board.table("The cases that towns are drawn from", len(cases))
    columns = [Whole(table.column(*each)) for each in zip(Town._fields, cases.T, strict=True)]

    lots = board.table("The shuffle").stack("Lot")
    # A town's number is added to its lot, so that no two lots are equal.
    order = [lots.add(np.floor(uniform(seed, town) * 1000) * 100 + town) for town in TOWNS]
    towns = []
    for town, lot in zip(TOWNS, order, strict=True):
        group = sum(IF(other < lot, 1, 0) for other in order if other is not lot)
        row = board.step(None, group * size + np.floor(uniform(seed, town, 1) * size) + 1)
        case = board.step(f"case_{town}", row)
        towns.append(Town(*(index(column, case) for column in columns)))
    return towns
