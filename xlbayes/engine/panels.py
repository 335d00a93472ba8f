"""Means over people who met the same cases, where both the people and the cases are samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Floats
from xlbayes.engine.dependence import series_variance
from xlbayes.formula.expr import Num


class Panel(NamedTuple):
    """One condition's rows. People, and the clusters or times, are numbered from 0."""

    people: NDArray[np.intp]
    units: NDArray[np.intp]
    values: Floats
    shares: Floats  # of each row in the condition's mean; they add up to 1

    @property
    def mean(self) -> float:
        """The condition's."""
        return float(self.shares @ self.values)


class Contrasts(NamedTuple):
    """Some contrasts of the conditions' means. `variance` is the sum of theirs."""

    estimates: Floats
    variance: float
    df: float
    epsilon: float  # Box's measure of how evenly the contrasts share the variance


@np.errstate(divide="ignore", invalid="ignore")
def two_way(panels: Sequence[Panel], weights: Floats, in_series: bool = False) -> Contrasts:
    """Cameron, Gelbach and Miller's (2011) variance, with Satterthwaite's degrees of freedom.

    `weights` has a row for each contrast and a column for each condition. Any two conditions must
    have either the same people or none in common.
    """
    width = max(each.units.max() for each in panels) + 1
    residuals = [each.shares * (each.values - each.mean) for each in panels]

    def moves(labels: list[Num]) -> tuple[Num, Num]:
        """What each label adds to each contrast, and how many labels each condition has."""
        names, index = np.unique(np.concatenate(labels), return_inverse=True)
        parts = np.split(index, np.cumsum([len(each) for each in labels])[:-1])
        sizes = np.array([np.count_nonzero(np.bincount(each)) for each in parts])
        sums = [np.bincount(*each, len(names)) for each in zip(parts, residuals, strict=True)]
        return weights * np.sqrt(sizes / (sizes - 1)) @ np.array(sums), sizes

    by_person, people = moves([each.people for each in panels])
    by_unit, units = moves([each.units for each in panels])
    by_both, _ = moves([each.people * width + each.units for each in panels])
    estimates = weights @ [each.mean for each in panels]
    if min(people.min(), units.min()) < 2:
        return Contrasts(estimates, np.nan, np.nan, np.nan)
    of_people, of_units, of_both = ((each**2).sum() for each in (by_person, by_unit, by_both))
    units_df = units.min() - 1
    if in_series:
        series = np.arange(len(weights)).repeat(by_unit.shape[1])
        variances, dfs = series_variance(by_unit.ravel(), series, len(weights))
        of_units, units_df = variances.sum(), min(dfs.min(), units_df)
    variance = max(of_people + of_units - of_both, of_people, of_units)
    # As in Welch's test, each separate group of people brings its own degrees of freedom.
    everyone = np.unique(np.concatenate([each.people for each in panels]))
    groups = {each.people.min(): np.isin(everyone, each.people) for each in panels}.values()
    noise = sum((by_person[:, own] ** 2).sum() ** 2 / (own.sum() - 1) for own in groups)
    df = variance**2 / (noise + of_units**2 / units_df)
    shape = by_person @ by_person.T + by_unit @ by_unit.T
    epsilon = shape.trace() ** 2 / (shape**2).sum() / len(weights)
    if not (df > 0 and np.sqrt(variance) > 1e-13 * max(abs(each.mean) for each in panels)):
        return Contrasts(estimates, np.nan, np.nan, np.nan)
    return Contrasts(estimates, variance, df, epsilon)
