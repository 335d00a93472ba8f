"""The standard error of a mean whose cases come in clusters, or one after another in time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Floats
from xlbayes.engine.frequencies import counts_of, within_limit
from xlbayes.formula.expr import Num


class Estimate(NamedTuple):
    """Each group's mean, and how well it is known."""

    mean: Floats
    error: Floats
    df: Floats
    effective: Floats  # the number of independent cases that would give the same error


class Cases(NamedTuple):
    """Some rows, each in one of `size` groups. Groups and units are numbered from 0."""

    groups: NDArray[np.intp]
    size: int = 1
    counts: Floats | None = None
    units: NDArray[np.intp] | None = None  # each row's cluster or time, if rows are dependent
    in_series: bool = False  # whether the units are times, in order
    lag: int | None = None  # of every series; by default each has its own

    def only(self, rows: NDArray[np.bool_ | np.intp]) -> "Cases":
        """These rows."""
        units = None if self.units is None else self.units[rows]
        counts = counts_of(rows, self.counts)
        return self._replace(groups=self.groups[rows], counts=counts, units=units)

    @property
    def n(self) -> NDArray[np.int64]:
        """How many cases each group has."""
        if self.size == 1 and self.counts is None:
            return np.array([len(self.groups)])
        counted: NDArray[np.int64] = within_limit(np.bincount(self.groups, self.counts, self.size))
        return counted.astype(np.int64)

    def total(self, values: Num) -> Num:
        """Over each group's cases."""
        values = self._counted(values)
        if self.size == 1:
            return np.atleast_1d(values.sum(dtype=float))
        return np.bincount(self.groups, values, self.size)

    def numbered_units(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """With the units numbered afresh, group by group: each one's group, and each row's unit."""
        assert self.units is not None
        if self.size == 1 and (used := np.bincount(self.units)).all():
            return np.zeros(len(used), np.intp), self.units
        width = self.units.max(initial=0) + 1
        keys, unit = np.unique(self.groups * width + self.units, return_inverse=True)
        return keys // width, unit

    def lags(self, df: Floats) -> Floats:
        """Those with which each group's series has these degrees of freedom."""
        times = np.bincount(self.numbered_units()[0], minlength=self.size)
        return (times / (1.5 * (df - 1))).round() - 1

    @np.errstate(divide="ignore", invalid="ignore")
    def estimate(self, values: Num) -> Estimate:
        """The error is the jackknife's over clusters, or Newey and West's over times."""
        n = self.n
        mean = self.total(values) / n
        residuals = values - (mean if self.size == 1 else mean[self.groups])
        independent, df = self.total(residuals**2) / (n * (n - 1.0)), n - 1.0
        variance = independent
        if self.units is not None:
            owners, unit = self.numbered_units()
            sums = np.bincount(unit, self._counted(residuals))
            if self.in_series:
                variance, df = series_variance(sums / n[owners], owners, self.size, self.lag)
            else:
                moves = sums / (n[owners] - np.bincount(unit, self.counts))
                df = np.bincount(owners, minlength=self.size) - 1.0
                variance = df / (df + 1) * np.bincount(owners, moves**2, self.size)
        # Values that never vary cannot show their dependence, so each unit counts as one case.
        effective = np.where(independent > 0, np.fmin(n * independent / variance, n), df + 1)
        error, degrees = np.where(df > 0, [np.sqrt(variance), df], np.nan)
        return Estimate(mean, error, degrees, effective)

    def effective(self, values: Num) -> Num:
        """The number of independent cases that would give each group's mean as precisely."""
        return self.n.astype(float) if self.units is None else self.estimate(values).effective

    def _counted(self, values: Num) -> Num:
        return values if self.counts is None else values * self.counts


def _products(residuals: Floats, series: NDArray[np.intp], size: int, lag: int) -> Num:
    """Each series' sum of the products of residuals that are `lag` apart."""
    end = max(len(series) - lag, 0)
    products = residuals[lag:] * residuals[:end] * (series[lag:] == series[:end])
    return Cases(series[lag:], size).total(products)


def newey_west(residuals: Floats, series: NDArray[np.intp], lags: NDArray[np.intp]) -> Num:
    """The variance of each series' sum. The series stand one after another, each with its lag."""
    # Bartlett's weights give the squared sum in a window that slides in at one end of the series
    # and out at the other, which takes no longer for a long lag.
    lengths = np.bincount(series, minlength=len(lags))
    owners = np.arange(len(lags)).repeat(lengths + lags)
    padded = np.zeros(len(owners) + 1)
    padded[1 + np.arange(len(series)) + (lags.cumsum() - lags)[series]] = residuals
    running, starts = padded.cumsum(), (lengths + lags).cumsum() - lengths - lags
    before = np.maximum(np.arange(len(owners)) - lags[owners], starts[owners])
    return np.bincount(owners, (running[1:] - running[before]) ** 2, len(lags)) / (lags + 1)


@np.errstate(divide="ignore", invalid="ignore")
def _lags(residuals: Floats, series: NDArray[np.intp], n: NDArray[np.intp]) -> Num:
    """Newey and West's 4(n/100)^(2/9), or more where that would miss much of the variance."""
    squares, *products = (_products(residuals, series, len(n), lag) for lag in range(4))
    one, two, three = np.nan_to_num(products / squares)
    # Correlations are taken to fall from the first by a constant factor. Adding 0.1 keeps that
    # factor small where they are mere noise.
    # A window of w times then misses about 2 × reach / w of the variance.
    one, decay = one.clip(0), ((two + three) / (abs(one + two) + 0.1)).clip(0, 0.9)
    reach = one / (1 - decay) / (1 - decay + 2 * one)
    # The constants were set by simulation, with benchmarks/calibration.
    stretch = np.maximum(np.minimum(n / 6, 4 * np.sqrt(n)), 42)
    needed = np.minimum((reach - 0.1) * stretch, n / 4 - 1)
    return np.maximum(4 * (n / 100) ** (2 / 9), needed).astype(np.intp)


def series_variance(
    residuals: Floats, series: NDArray[np.intp], size: int, lag: int | None = None
) -> tuple[Num, Num]:
    """Newey and West's variance of each series' sum, with its degrees of freedom.

    These are few, since the variance tends to be too small, and 0 if the lag is half the series.
    """
    n = np.bincount(series, minlength=size)
    lags = _lags(residuals, series, n) if lag is None else np.minimum(int(lag), n)
    df = np.where(n >= 2 * (lags + 1), 1 + n / (1.5 * (lags + 1)), 0)
    return newey_west(residuals, series, lags), df
