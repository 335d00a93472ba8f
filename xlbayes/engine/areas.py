"""The area under an ROC curve, and tests of it."""

from typing import Annotated, NamedTuple

import numpy as np
from scipy import special

from xlbayes.catalog import Domain, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Labelled
from xlbayes.engine import student_t
from xlbayes.engine.clusters import Clusters, cluster_df, cluster_error, cluster_totals
from xlbayes.engine.frequencies import Counted, Counts, cases_in, counts_of, ranked
from xlbayes.engine.quantities import OPEN_PROBABILITY, POSITIVE, Level, margin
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

#: DeLong's z holds where each class has this many cases, and this many times 1 − area.
_MANY_CASES, _MANY_MISPLACED = 30, 5
_UNSEEN_GAP = 0.3  # between two scores' placements of a case that a small sample may lack


class _Precision(NamedTuple):
    """How well an area, or a difference between two, is known."""

    error: float
    df: float
    units: tuple[int, ...]  # the independent cases or clusters of each class
    is_clustered: bool = False


def _placements(scores: Counted, among: Counted) -> Counted:
    """The share of the sorted `among` that each score beats, with ties counted half."""
    rows = among.values.searchsorted(scores.values)
    tied = np.flatnonzero(among.values.take(rows, mode="clip") == scores.values)
    below = among.before(rows)
    doubled = 2 * below
    doubled[tied] = below[tied] + among.up_to(scores.values[tied])
    return Counted(doubled / (2.0 * among.cases), scores.counts)


def _placed(scores: Floats, classes: list[Num], counts: Floats | None) -> list[Counted]:
    """Each class's placements, in the order of its rows. They are quicker to find when sorted."""
    split = [Counted(scores.compress(rows), counts_of(rows, counts)) for rows in classes]
    orders = [each.values.argsort() for each in split]
    rising = [each.take(order) for each, order in zip(split, orders, strict=True)]
    for side in (0, 1):
        split[side].values[orders[side]] = _placements(rising[side], rising[1 - side]).values
    return split


def _delong(placements: list[Counted]) -> _Precision:
    """DeLong's standard error, with Welch's degrees of freedom."""
    m, n = units = tuple(each.cases for each in placements)
    if min(units) < 2:
        return _Precision(np.nan, np.nan, units)
    a, b = (each.variance_of_mean() for each in placements)
    error = _estimated(np.sqrt(a + b))
    return _Precision(error, error**4 / (a**2 / (m - 1) + b**2 / (n - 1)), units)


def _precision(
    placements: list[Counted], classes: list[Num], clusters: Labelled | None, counts: Floats | None
) -> _Precision:
    """DeLong's standard error, or Obuchowski's if any cluster has two cases."""
    if clusters is None or cluster_df(sizes := cluster_totals(clusters, classes, counts)) == np.inf:
        return _delong(placements)
    # A negative case that is placed high lowers the area.
    shifts = [
        sign * (each.values - each.mean) / each.cases
        for sign, each in zip((1, -1), placements, strict=True)
    ]
    error = cluster_error(cluster_totals(clusters, classes, counts, shifts), sizes)
    units = tuple(np.count_nonzero(sizes, axis=1).tolist())
    return _Precision(_estimated(error), cluster_df(sizes), units, True)


def _on_logit(auc: Num, reach: Num) -> Num:
    """Where a step of `reach` from an area ends, if it is taken on the logit scale."""
    return special.expit(special.logit(auc) + reach / (auc * (1 - auc)))


def _newcombe(units: tuple[int, ...], level: Num) -> Num:
    """The lower bound of Newcombe's (2006) score interval for an area of 1."""
    m, n = units
    bound, scale = 1.0, margin(1, level) ** 2 / m / n
    for _ in range(25):  # Each step more than halves the error.
        shape = (1 - bound) / (2 - bound) + bound / (1 + bound)
        bound = 1 / (1 + scale * (1 + ((m + n) / 2 - 1) * shape))
    return bound


def _interval(auc: float, precision: _Precision, level: Num) -> tuple[Num, Num]:
    if auc in (0, 1) and min(precision.units) > 1:
        bound = _newcombe(precision.units, level)
        return (bound, np.ones_like(bound)[()]) if auc else (0 * bound, 1 - bound)
    reach = student_t.margin(precision.error, precision.df, level)
    return _on_logit(auc, -reach), _on_logit(auc, reach)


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


def area_without_each(
    scores: Floats, classes: list[Num], clusters: Labelled, counts: Floats | None
) -> tuple[float, Floats]:
    """The area, and how it changes as each cluster is left out, in the order of their codes.

    A cluster that holds all of a class cannot be left out, and gets 0.
    """
    sizes = cluster_totals(clusters, classes, counts)
    placed, (m, n) = _placed(scores, classes, counts), sizes.sum(axis=1)
    wins = [placed[0].values * n, (1 - placed[1].values) * m]
    lost = cluster_totals(clusters, classes, counts, wins).sum(axis=0)
    if sizes.all(axis=0).any():  # Pairs within a cluster have been counted twice.
        cluster, rank = (np.unique(x, return_inverse=True)[1] for x in (clusters.codes, scores))
        among = _placed(cluster * float(len(scores)) + rank, classes, counts)[0].values * n
        earlier = sizes[1].cumsum() - sizes[1]
        lost -= cluster_totals(clusters, classes[:1], counts, [among])[0] - earlier * sizes[0]
    auc, pairs = placed[0].mean, (m - sizes[0]) * (n - sizes[1])
    return auc, np.where(pairs > 0, (auc * m * n - lost) / np.maximum(pairs, 1) - auc, 0)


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
    """The area with DeLong's standard error, and a t interval made on the logit scale.

    Where the classes are perfectly separated, there is no standard error, and the interval is
    Newcombe's. With clusters, the standard error is Obuchowski's.
    """
    classes = scored_classes(labels, positive, scores, clusters=clusters, counts=counts)
    if clusters is None:
        positives, negatives = (ranked(scores, rows, counts) for rows in classes)
        placed = [_placements(positives, negatives), _placements(negatives, positives)]
    else:
        placed = _placed(scores, classes, counts)
    auc, precision = placed[0].mean, _precision(placed, classes, clusters, counts)
    error, (low, high) = precision.error, _interval(auc, precision, level)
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

    In a small sample, or near an area of 1, z is referred to a t distribution, and the interval
    reaches further on the side away from 0. With clusters, the standard error is Obuchowski's.
    """
    classes = scored_classes(labels, positive, scores_a, scores_b, clusters=clusters, counts=counts)
    return paired_areas(scores_a, scores_b, classes, level, clusters, counts)[0]


@np.errstate(all="ignore")
def paired_areas(
    a: Floats, b: Floats, classes: list[Num], level: Num, clusters: Labelled | None, counts: Num
) -> tuple[Comparison, float]:
    """The comparison, and its degrees of freedom, which are infinite in a large sample."""
    placed = _placed(a, classes, counts), _placed(b, classes, counts)
    gaps = [Counted(x.values - y.values, x.counts) for x, y in zip(*placed, strict=True)]
    error, df, units, is_clustered = _precision(gaps, classes, clusters, counts)
    misplaced = min(min(each[0].mean, 1 - each[0].mean) for each in placed) * min(units)
    is_large = min(units) >= _MANY_CASES and misplaced >= _MANY_MISPLACED
    if is_large and not is_clustered:
        df = np.inf
    # A sample that lacks the few cases on which the scores differ understates both the
    # difference and its error, so the bound away from 0 allows for one more in each class.
    unseen = 0 if is_large else _UNSEEN_GAP * np.hypot(1 / units[0], 1 / units[1])
    difference, outward = gaps[0].mean, np.hypot(error, unseen)
    below = student_t.margin(error if difference > 0 else outward, df, level)
    above = student_t.margin(error if difference < 0 else outward, df, level)
    low, high = np.maximum(difference - below, -1), np.minimum(difference + above, 1)
    z = difference / error
    return Comparison(difference, low, high, z, student_t.p_value(z, df)), df


class UnpairedComparison(NamedTuple):
    """The difference between two groups' areas, with its interval and test."""

    difference: Num
    low: Num
    high: Num
    t: Num
    p: Num
    df: Num


Area = Annotated[Num, Number("A group's area", OPEN_PROBABILITY)]

AreaError = Annotated[Num, Number("Its standard error, as from ROC_SUMMARY", POSITIVE)]

AreaCases = Annotated[Num, Number("Its cases, or clusters, of the class that has fewer", Domain(2))]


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
    """Compares two groups that share no cases: a's area less b's; p is two-sided.

    The interval squares and adds the margins of the areas' logit intervals, with Welch's degrees
    of freedom. t is the critical value at which it would reach 0.
    """
    error, difference = np.hypot(se_a, se_b), auc_a - auc_b
    df = 1 / ((se_a / error) ** 4 / (cases_a - 1) + (se_b / error) ** 4 / (cases_b - 1))

    def reach(t: Num) -> Num:
        """How far the difference falls, or rises if `t` is negative, at this critical value."""
        return np.hypot(_on_logit(auc_a, -t * se_a) - auc_a, _on_logit(auc_b, t * se_b) - auc_b)

    least, most = np.array(-60.0), np.array(60.0)  # The logarithm of t's size lies between these.
    for _ in range(60):
        middle = (least + most) / 2
        is_short = reach(np.sign(difference) * np.exp(middle)) < abs(difference)
        least, most = np.where(is_short, middle, least), np.where(is_short, most, middle)
    t = np.where(error > 0, np.sign(difference) * np.exp(most), np.nan)[()]
    critical = student_t.margin(1, df, level)
    low, high = np.maximum(difference - reach(critical), -1), difference + reach(-critical)
    return UnpairedComparison(difference, low, np.minimum(high, 1), t, student_t.p_value(t, df), df)
