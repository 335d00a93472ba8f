"""The area under an ROC curve, and tests of it."""

from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Domain, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Labelled
from xlbayes.engine import student_t
from xlbayes.engine.clusters import Clusters, cluster_df, cluster_error, cluster_totals
from xlbayes.engine.frequencies import Counted, Counts, cases_in, counts_of, ranked
from xlbayes.engine.quantities import POSITIVE, PROBABILITY, Level
from xlbayes.engine.scores import (
    ONE_CLASS,
    SIX_CASES,
    Positive,
    Scores,
    Truth,
    scored_classes,
    sorted_classes,
)
from xlbayes.formula.expr import Num


def _placements(scores: Counted, among: Counted) -> Counted:
    """The share of the sorted `among` that each score beats, with ties counted half."""
    rows = among.values.searchsorted(scores.values)
    tied = np.flatnonzero(among.values.take(rows, mode="clip") == scores.values)
    below = among.before(rows)
    doubled = 2 * below
    doubled[tied] = below[tied] + among.up_to(scores.values[tied])
    return Counted(doubled / (2.0 * among.cases), scores.counts)


def _placed(scores: Floats, classes: list[Num], counts: Floats | None) -> list[Counted]:
    """Each class's placements, in the order of its rows. Sorting first is the faster way to it."""
    split = [Counted(scores.compress(rows), counts_of(rows, counts)) for rows in classes]
    orders = [each.values.argsort() for each in split]
    rising = [each.take(order) for each, order in zip(split, orders, strict=True)]
    for side in (0, 1):
        split[side].values[orders[side]] = _placements(rising[side], rising[1 - side]).values
    return split


def _delong(placements: list[Counted]) -> tuple[float, float]:
    """The standard error, and its degrees of freedom."""
    if min(each.cases for each in placements) < 2:
        return np.nan, np.inf
    return _estimated(np.sqrt(sum(each.variance_of_mean() for each in placements))), np.inf


def _obuchowski(
    placements: list[Counted], classes: list[Num], clusters: Labelled, counts: Floats | None
) -> tuple[float, float]:
    """The same for clusters. A negative case that is placed high lowers the area."""
    shifts = [
        sign * (each.values - each.mean) / each.cases
        for sign, each in zip((1, -1), placements, strict=True)
    ]
    sizes = cluster_totals(clusters, classes, counts)
    error = cluster_error(cluster_totals(clusters, classes, counts, shifts), sizes)
    return _estimated(error), cluster_df(sizes)


def _estimated(error: float) -> float:
    """Where the classes do not overlap the error is 0, which is no estimate."""
    return float(error) if error > 1e-14 else np.nan


@cell_function(example=SIX_CASES, undefined=ONE_CLASS)
def roc_auc(
    scores: Scores, labels: Truth, positive: Positive = None, counts: Counts = None
) -> float:
    """Area under the ROC curve: the chance that a positive case outscores a negative one.

    Ties count half.
    """
    return float(_placements(*sorted_classes(scores, labels, positive, counts)).mean)


class RocSummary(NamedTuple):
    """The area under an ROC curve, its precision, and the cases behind it."""

    auc: float
    auc_se: float
    auc_low: Num
    auc_high: Num
    positives: int
    negatives: int
    missing: int


@cell_function(example=SIX_CASES, undefined=ONE_CLASS)
def roc_summary(
    scores: Scores,
    labels: Truth,
    positive: Positive = None,
    level: Level = 0.95,
    clusters: Clusters = None,
    counts: Counts = None,
) -> RocSummary:
    """The area with DeLong's standard error and interval, which is kept within 0 and 1.

    Where the classes are perfectly separated, there is no standard error or interval. With
    clusters, the standard error is Obuchowski's and the interval a t interval.
    """
    classes = scored_classes(labels, positive, scores, clusters=clusters, counts=counts)
    if clusters is None:
        positives, negatives = (ranked(scores, rows, counts) for rows in classes)
        placed = [_placements(positives, negatives), _placements(negatives, positives)]
        error, df = _delong(placed)
    else:
        placed = _placed(scores, classes, counts)
        error, df = _obuchowski(placed, classes, clusters, counts)
    auc, reach = placed[0].mean, student_t.margin(error, df, level)
    low, high = (np.clip(auc + side * reach, 0, 1) for side in (-1, 1))
    missing = ~(classes[0] | classes[1])
    return RocSummary(
        auc, error, low, high, placed[0].cases, placed[1].cases, cases_in(missing, counts)
    )


class Comparison(NamedTuple):
    """The difference between two areas, with its interval and test."""

    difference: float
    low: Num
    high: Num
    z: float
    p: float


@cell_function(example=(SIX_CASES[0], [2, 5, 1, 3, 6, 4], SIX_CASES[1]), undefined=ONE_CLASS)
def roc_compare(
    scores_a: Scores,
    scores_b: Scores,
    labels: Truth,
    positive: Positive = None,
    level: Level = 0.95,
    clusters: Clusters = None,
    counts: Counts = None,
) -> Comparison:
    """DeLong's paired test of two scores on the same cases: a's area less b's; p is two-sided.

    With clusters, the standard error is Obuchowski's, and z is referred to a t distribution.
    """
    classes = scored_classes(labels, positive, scores_a, scores_b, clusters=clusters, counts=counts)
    placed = _placed(scores_a, classes, counts), _placed(scores_b, classes, counts)
    gaps = [Counted(a.values - b.values, a.counts) for a, b in zip(*placed, strict=True)]
    error, df = _delong(gaps) if clusters is None else _obuchowski(gaps, classes, clusters, counts)
    return _tested(gaps[0].mean, error, df, level)


def _tested(difference: Num, error: Num, df: Num, level: Num) -> Comparison:
    reach, statistic = student_t.margin(error, df, level), difference / error
    p = student_t.p_value(statistic, df)
    return Comparison(difference, difference - reach, difference + reach, statistic, p)


class UnpairedComparison(NamedTuple):
    """The difference between two groups' areas, with its interval and test."""

    difference: Num
    low: Num
    high: Num
    t: Num
    p: Num
    df: Num


Area = Annotated[Num, Number("A group's area", PROBABILITY)]

AreaError = Annotated[Num, Number("Its standard error, as from ROC_SUMMARY", POSITIVE)]

AreaCases = Annotated[
    Num, Number("Its cases; with clusters, those of the class that has fewer", Domain(2))
]


@cell_function(example=(0.85, 0.04, 90, 0.72, 0.05, 110))
def roc_unpaired(
    auc_a: Area,
    se_a: AreaError,
    cases_a: AreaCases,
    auc_b: Area,
    se_b: AreaError,
    cases_b: AreaCases,
    level: Level = 0.95,
) -> UnpairedComparison:
    """DeLong's unpaired test of two groups that share no cases: a's area less b's.

    The degrees of freedom are Welch's, and p is two-sided.
    """
    error = np.hypot(se_a, se_b)
    df = 1 / ((se_a / error) ** 4 / (cases_a - 1) + (se_b / error) ** 4 / (cases_b - 1))
    return UnpairedComparison(*_tested(auc_a - auc_b, error, df, level), df)
