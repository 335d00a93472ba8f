"""Readers who judge the same cases: Obuchowski and Rockette's (1995) method, with Hillis's df.

Readers and cases are both taken as samples. The variance of a mean over readers is that which
their spread shows, plus the covariance between two readers that comes of sharing cases.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from xlbayes.catalog import cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import GroupLabels, Labelled
from xlbayes.engine import student_t
from xlbayes.engine.anova import Effect, contrasts_of
from xlbayes.engine.areas import area_without_each
from xlbayes.engine.frequencies import Counts, counts_of
from xlbayes.engine.means import share_interval
from xlbayes.engine.quantities import Level
from xlbayes.engine.scores import ONE_CLASS, Positive, Scores, Truth, scored_classes
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

NEAR_CEILING = 0.9  # a mean area beyond which its interval is too skewed to be symmetric
_ROUNDING = 1e-26  # a variance this small is none


class Reading(NamedTuple):
    """One reader's area in one treatment, with its jackknife."""

    auc: float
    cases: NDArray[np.intp]  # those that were read, by number
    shifts: Floats  # for each; two readings' products add up to their covariance
    has_jackknife: bool = True  # which it lacks if one case holds all of a class


#: For each reader, a reading in each treatment.
Panel = Sequence[Sequence[Reading]]


def reading_of(
    scores: Floats, classes: list[Num], cases: NDArray[Any], total: int, counts: Floats | None
) -> Reading:
    """`cases` numbers each row's case, of the `total` in the study."""
    used = classes[0] | classes[1]
    own = cases[used].astype(np.intp)
    auc, shifts = area_without_each(
        scores[used], [each[used] for each in classes], Labelled(own), counts_of(used, counts)
    )
    has_jackknife = all(np.ptp(cases[each]) > 0 for each in classes)
    return Reading(auc, np.unique(own), shifts * np.sqrt(1 - 1 / total), has_jackknife)


class Pooled(NamedTuple):
    """Weighted sums of a panel's treatments. The variances are averaged over those sums."""

    values: Floats  # by reader and sum
    spread: float  # the variance of a mean that the readers' differences show
    spread_df: int
    covariance: float  # between two readers
    shifts: Floats  # of the means, by case and sum

    @property
    def error(self) -> tuple[float, float]:
        """The standard error of a mean, and its degrees of freedom."""
        return _hillis([self], self.covariance)


def pooled(panel: Panel, weights: Floats) -> Pooled:
    """`weights` has a row for each sum, and a column for each treatment."""
    readers, sums = len(panel), len(weights)
    values = np.array([[each.auc for each in own] for own in panel]) @ weights.T
    total = np.zeros((1 + max(each.cases[-1] for own in panel for each in own), sums))
    squares = 0.0
    for own in panel:
        read = np.unique(np.concatenate([each.cases for each in own]))
        shifts = np.zeros((len(read), len(own)))
        for at, each in enumerate(own):
            shifts[read.searchsorted(each.cases), at] = each.shifts
        summed = shifts @ weights.T
        total[read] += summed
        squares += (summed**2).sum()
    if readers < 2:
        return Pooled(values, np.nan, 0, np.nan, total)
    covariance = ((total**2).sum() - squares) / (readers * (readers - 1) * sums)
    if not np.any([[each.has_jackknife for each in own] for own in panel], axis=0).all():
        covariance = np.nan  # Nothing shows how the areas would vary with other cases.
    spread = values.var(axis=0, ddof=1).mean() / readers
    return Pooled(values, spread, sums * (readers - 1), covariance, total / readers)


def _hillis(panels: Sequence[Pooled], covariance: float) -> tuple[float, float]:
    """A negative covariance counts as 0. A variance of 0 is no estimate."""
    variance = sum(each.spread for each in panels) + np.maximum(covariance, 0)
    if not variance > _ROUNDING:
        return np.nan, np.nan
    doubt = sum(each.spread**2 / each.spread_df for each in panels)
    return float(np.sqrt(variance)), float(variance**2 / doubt) if doubt else np.inf


def mean_interval(own: Pooled, level: Num = 0.95) -> tuple[Num, Num]:
    """Of one treatment's mean area, kept within 0 and 1."""
    mean, reach = own.values.mean(), student_t.margin(*own.error, level)
    if max(mean, 1 - mean) > NEAR_CEILING:
        return share_interval(mean, reach)
    return np.maximum(mean - reach, 0), np.minimum(mean + reach, 1)


def _has_same_cases(panel: Panel) -> bool:
    return all(np.array_equal(each.cases, own[0].cases) for own in panel for each in own)


def paired_error(panel: Panel, a: int, b: int) -> tuple[float, float]:
    """Of the difference between two of a panel's treatments, with its degrees of freedom.

    It is pooled over all the treatments if they have the same cases. Otherwise a pair that shares
    cases would lend its precision to one that does not.
    """
    if _has_same_cases(panel):
        return pooled(panel, 2**0.5 * contrasts_of((len(panel[0]),), (True,))).error
    return pooled([[own[a], own[b]] for own in panel], np.array([[1.0, -1.0]])).error


def unpaired_error(a: Pooled, b: Pooled) -> tuple[float, float]:
    """Of the difference between two panels of different readers (Hillis, 2014), with its df."""
    both = min(len(a.shifts), len(b.shifts))
    shared = float((a.shifts[:both] * b.shifts[:both]).sum())
    return _hillis([a, b], a.covariance + b.covariance - 2 * shared)


def f_test(name: str, panel: Panel, contrasts: Floats) -> Effect:
    """Of orthonormal contrasts of the treatments.

    Treatments with different cases covary unequally. Their p has Greenhouse and Geisser's
    correction, if that raises it.
    """
    effect = pooled(panel, contrasts)
    (error, df2), means = effect.error, effect.values.mean(axis=0)
    ratio, df1 = float((means**2).mean() / error**2), len(means)

    def test(epsilon: float) -> float:
        if df2 == np.inf:
            return float(special.chdtrc(epsilon * df1, epsilon * df1 * ratio))
        return float(special.fdtrc(epsilon * df1, epsilon * df2, ratio))

    products = effect.shifts.T @ effect.shifts
    if df1 > 1 and products.any() and not _has_same_cases(panel):
        epsilon = float(products.trace() ** 2 / (df1 * (products**2).sum()))
        if test(epsilon) > test(1):
            return Effect(name, ratio, df1, df2, epsilon, test(epsilon), np.nan)
    return Effect(name, ratio, df1, df2, np.nan, test(1), np.nan)


class ReaderComparison(NamedTuple):
    """The difference between two treatments' mean areas, with its interval and test."""

    difference: float
    low: Num
    high: Num
    t: float
    df: float
    p: float


def compared(difference: float, error: float, df: float, level: Num = 0.95) -> ReaderComparison:
    """By Student's t."""
    reach, t = student_t.margin(error, df, level), difference / error
    p = student_t.p_value(t, df)
    return ReaderComparison(difference, difference - reach, difference + reach, t, df, p)


@cell_function(
    example=(
        [1, 2, 3, 3, 1, 2, 2, 3],
        [2, 1, 3, 1, 3, 2, 1, 2],
        [0, 0, 1, 1] * 2,
        [1] * 4 + [2] * 4,
        [1, 2, 3, 4] * 2,
    ),
    undefined=f"{ONE_CLASS}, fewer than two readers have both, or one case holds all of a class",
)
def roc_readers(
    scores_a: Scores,
    scores_b: Scores,
    labels: Truth,
    readers: Annotated[Any, GroupLabels("Who gave each row's scores")],
    cases: Annotated[Any, GroupLabels("Which case each row is of")],
    positive: Positive = None,
    level: Level = 0.95,
    counts: Counts = None,
) -> ReaderComparison:
    """Obuchowski and Rockette's test of two treatments: the readers' mean area in a less that in b.

    A row is one reader's scores for one case, and either may be blank. Readers and cases are both
    taken as samples. The covariances are the jackknife's, and the degrees of freedom Hillis's.
    """
    treatments = [
        (each, scored_classes(labels, positive, each, readers.codes, clusters=cases, counts=counts))
        for each in (scores_a, scores_b)
    ]
    used = np.any([classes for _, classes in treatments], axis=(0, 1))
    numbers, panel = np.unique(cases.codes[used]), []
    for reader in np.unique(readers.codes[used]):
        rows = np.flatnonzero(readers.codes == reader)
        own = [(scores[rows], [each[rows] for each in classes]) for scores, classes in treatments]
        if all(each.any() for _, classes in own for each in classes):
            read = numbers.searchsorted(cases.codes[rows]), len(numbers), counts_of(rows, counts)
            panel.append([reading_of(scores, classes, *read) for scores, classes in own])
    if len(panel) < 2:
        raise DomainError("It needs two readers who scored both classes in both treatments.")
    difference = float(np.mean([a.auc - b.auc for a, b in panel]))
    return compared(difference, *paired_error(panel, 0, 1), level)
