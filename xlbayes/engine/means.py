"""Means across participants.

The mathematics runs along the last axis, so an analysis does all its measures at once.
"""

from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Column, cell_function, unchecked
from xlbayes.engine import student_t
from xlbayes.engine.quantities import PROBABILITY, Level
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

_ONE = "a column is a single cell"
_ROUNDING = 1e-13  # a spread this much smaller than the values is none


def t_margin(standard_error: Num, df: Num, level: Num = 0.95) -> Num:
    """Half the width of a t interval. An error of 0 is no estimate, and gives none."""
    return np.where(standard_error > 0, student_t.margin(standard_error, df, level), np.nan)


def _check_several(*columns: Num) -> None:
    """Calc hands over a lone blank cell as 0, which must not pass for data."""
    if any(each.shape == (1,) for each in columns):
        raise DomainError(
            "One value has no spread. Give a column with a value for each participant."
        )


def _moments(values: Num, sizes: Num) -> tuple[Num, Num, Num]:
    """The number, mean and standard deviation of those that are not blank."""
    n = np.count_nonzero(values == values, axis=-1)
    mean = np.nansum(values, axis=-1) / n
    sd = np.sqrt(np.nansum((values - mean[..., None]) ** 2, axis=-1) / (n - 1))
    noise = _ROUNDING * np.fmax.reduce(abs(sizes), axis=-1, initial=0)
    return n, mean, np.where(n < 2, np.nan, np.where(sd > noise, sd, 0))


class MeanSummary(NamedTuple):
    """A mean, its interval, and the values behind it."""

    n: int
    mean: float
    sd: float
    low: Num
    high: Num


@cell_function(example=([1.2, 1.9, 1.4, 2.3, 1.7],), undefined=_ONE)
def mean_summary(
    values: Annotated[Num, Column("One value for each participant")], level: Level = 0.95
) -> MeanSummary:
    """The mean and standard deviation, with Student's t interval for the mean.

    Blanks are left out. There is no interval unless the values vary.
    """
    _check_several(values)
    n, mean, sd = _moments(values, values)
    reach = t_margin(sd / np.sqrt(n), n - 1, level)
    return MeanSummary(n, mean, sd, mean - reach, mean + reach)


def share_interval(mean: Num, reach: Num) -> tuple[Num, Num]:
    """A share's interval of ± `reach`, made on the logit so that it leans away from 0 and 1."""
    factor = np.exp(reach / (mean * (1 - mean)))
    return mean / (mean + (1 - mean) * factor), mean / (mean + (1 - mean) / factor)


@cell_function(example=([0.95, 0.99, 0.8, 0.97, 0.9],), undefined=_ONE)
def mean_share(
    values: Annotated[Num, Column("One rate or area for each participant", PROBABILITY)],
    level: Level = 0.95,
) -> MeanSummary:
    """As MEAN_SUMMARY, for values from 0 to 1, with the interval made on the logit of the mean.

    Near a ceiling such values are skewed, and the plain t interval misses too often.
    """
    plain = unchecked(mean_summary)(values, level)
    return MeanSummary(*plain[:3], *share_interval(plain.mean, plain.high - plain.mean))


class MeanDifference(NamedTuple):
    """The mean of a less that of b, with its interval and two-sided t test."""

    n: int
    difference: float
    low: Num
    high: Num
    t: float
    df: float
    p: float
    effect_size: float


def _t_test(n: Num, difference: Num, error: Num, df: Num, unit: Num, level: Num) -> MeanDifference:
    reach = t_margin(error, df, level)
    t, df, effect = (
        np.where(error > 0, each, np.nan) for each in (difference / error, df, difference / unit)
    )
    p = student_t.p_value(t, df)
    low, high = difference - reach, difference + reach
    return MeanDifference._make((n, difference, low, high, t, df, p, effect))


@cell_function(example=([1.2, 1.9, 1.4, 2.3, 1.7], [0.8, 1.1, 1.3, 1.6, 1.0]), undefined=_ONE)
def mean_paired(
    a: Annotated[Num, Column("Each participant's value in one condition")],
    b: Annotated[Num, Column("The same participants' values in the other")],
    level: Level = 0.95,
) -> MeanDifference:
    """The paired t test of a − b, over the rows that have both.

    The effect size is Cohen's dz: the mean difference over the differences' standard deviation.
    There is no test unless the differences vary.
    """
    _check_several(a, b)
    n, difference, sd = _moments(a - b, np.maximum(abs(a), abs(b)))
    return _t_test(n, difference, sd / np.sqrt(n), n - 1, sd, level)


@cell_function(example=([1.2, 1.9, 1.4, 2.3, 1.7], [0.8, 1.1, 1.3, 1.6]), undefined=_ONE)
def mean_welch(
    a: Annotated[Num, Column("One value for each participant of one group", paired=False)],
    b: Annotated[Num, Column("The same for the other group", paired=False)],
    level: Level = 0.95,
) -> MeanDifference:
    """Welch's t test of a − b, for two groups of different people.

    The effect size is Cohen's d, over the root of the mean of the two variances. n counts both
    groups. There is no test unless each has two values, and some vary.
    """
    return between_groups(a, b, level)


def between_groups(a: Num, b: Num, level: Num = 0.95, skewed: Num = False) -> MeanDifference:
    """Welch's test. For `skewed` values in groups of very different sizes, it takes Hsu's df.

    A small group that shows little spread by chance would otherwise get too many.
    """
    _check_several(a, b)
    (n_a, mean_a, sd_a), (n_b, mean_b, sd_b) = _moments(a, a), _moments(b, b)
    of_a, of_b = sd_a**2 / n_a, sd_b**2 / n_b
    df = (of_a + of_b) ** 2 / (of_a**2 / (n_a - 1) + of_b**2 / (n_b - 1))
    fewer, more = np.minimum(n_a, n_b), np.maximum(n_a, n_b)
    df = np.where(skewed & (more >= 2 * fewer), fewer - 1, df)
    unit = np.sqrt((sd_a**2 + sd_b**2) / 2)
    return _t_test(n_a + n_b, mean_a - mean_b, np.sqrt(of_a + of_b), df, unit, level)


@cell_function(example=([0.01, 0.04, 0.03],), gives="rows")
def p_holm(p: Annotated[Num, Column("The p values of one family of tests", PROBABILITY)]) -> Num:
    """Holm's adjustment of each p value for the number of tests.

    The smallest of m is multiplied by m, the next by m − 1, and so on, keeping their order.
    """
    order = p.argsort()[: np.count_nonzero(p == p)]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
