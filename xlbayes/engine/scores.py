"""Scores and the ROC curve.

A higher score means positive, and a case is called positive at or above the cut-off.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from xlbayes.catalog import Column, Domain, Needs, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Label, Labelled, Labels
from xlbayes.engine import student_t
from xlbayes.engine.clusters import Clusters, cluster_df, cluster_error, cluster_totals
from xlbayes.engine.quantities import OPEN_PROBABILITY, POSITIVE, PROBABILITY, Level
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

Scores = Annotated[Num, Column("A score for each case; higher means positive", logical=True)]
Truth = Annotated[Any, Labels("What each case really is")]
Positive = Annotated[Any, Label("The label of the positive cases")]

ONE_CLASS = "there are no positive cases, or no negative ones"
SIX_CASES = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]


def scored_classes(
    labels: Labelled, positive: Any, *scores: Floats, clusters: Labelled | None = None
) -> list[Num]:
    """Which cases are positive and which negative, of those with every score and any cluster."""
    classes = list(labels.classes(positive))
    for column in scores if clusters is None else (*scores, clusters.codes):
        present = column == column
        classes = [each & present for each in classes]
    for name, cases in zip(("positive", "negative"), classes, strict=True):
        if not cases.any():
            raise DomainError(
                f"There are no {name} cases with a score, and an ROC curve needs both classes."
            )
    return classes


def _sorted(scores: Floats, labels: Labelled, positive: Any) -> list[Floats]:
    split = [scores.compress(cases) for cases in scored_classes(labels, positive, scores)]
    for each in split:
        each.sort()
    return split


def _placements(scores: Floats, among: Floats) -> Floats:
    """The share of the sorted `among` that each score beats, with ties counted half."""
    below = among.searchsorted(scores)
    tied = np.flatnonzero(among.take(below, mode="clip") == scores)
    doubled = 2 * below
    doubled[tied] = below[tied] + among.searchsorted(scores[tied], "right")
    return doubled / (2 * len(among))


def _placed(scores: Floats, classes: list[Num]) -> list[Floats]:
    """Each class's placements, in the cases' own order. Sorting first is the faster way to it."""
    split = [scores.compress(cases) for cases in classes]
    orders = [each.argsort() for each in split]
    ranked = [each[order] for each, order in zip(split, orders, strict=True)]
    for side in (0, 1):
        split[side][orders[side]] = _placements(ranked[side], ranked[1 - side])
    return split


def _delong(placements: list[Floats]) -> tuple[float, float]:
    """The standard error, and its degrees of freedom."""
    if min(map(len, placements)) < 2:
        return np.nan, np.inf
    return _estimated(np.sqrt(sum(each.var(ddof=1) / len(each) for each in placements))), np.inf


def _obuchowski(
    placements: list[Floats], classes: list[Num], clusters: Labelled
) -> tuple[float, float]:
    """The same for clusters. A negative case that is placed high lowers the area."""
    shifts = [
        sign * (each - each.mean()) / len(each)
        for sign, each in zip((1, -1), placements, strict=True)
    ]
    sizes = cluster_totals(clusters, classes)
    error = cluster_error(cluster_totals(clusters, classes, shifts), sizes)
    return _estimated(error), cluster_df(sizes)


def _estimated(error: float) -> float:
    """Where the classes do not overlap the error is 0, which is no estimate."""
    return float(error) if error > 1e-14 else np.nan


@cell_function(example=SIX_CASES, undefined=ONE_CLASS)
def roc_auc(scores: Scores, labels: Truth, positive: Positive = None) -> float:
    """Area under the ROC curve: the chance that a positive case outscores a negative one.

    Ties count half.
    """
    return float(_placements(*_sorted(scores, labels, positive)).mean())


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
) -> RocSummary:
    """The area with DeLong's standard error and interval, which is kept within 0 and 1.

    Where the classes are perfectly separated, there is no standard error or interval. With
    clusters, the standard error is Obuchowski's and the interval a t interval.
    """
    if clusters is None:
        positives, negatives = _sorted(scores, labels, positive)
        placed = [_placements(positives, negatives), _placements(negatives, positives)]
        error, df = _delong(placed)
    else:
        classes = scored_classes(labels, positive, scores, clusters=clusters)
        placed = _placed(scores, classes)
        error, df = _obuchowski(placed, classes, clusters)
    auc, reach = placed[0].mean(), student_t.margin(error, df, level)
    low, high = (np.clip(auc + side * reach, 0, 1) for side in (-1, 1))
    counts = len(placed[0]), len(placed[1])
    return RocSummary(auc, error, low, high, *counts, len(scores) - sum(counts))


class Points(NamedTuple):
    """Points of an ROC curve, a row for each cut-off."""

    cutoff: Floats
    sensitivity: Floats
    specificity: Floats


def _points(positives: Floats, negatives: Floats) -> Points:
    both = np.sort(np.append(positives, negatives))
    cutoffs = both[np.append(True, both[1:] != both[:-1])]
    caught = len(positives) - positives.searchsorted(cutoffs)
    return Points(
        cutoffs, caught / len(positives), negatives.searchsorted(cutoffs) / len(negatives)
    )


class PartialArea(NamedTuple):
    """The area under part of an ROC curve."""

    area: Num
    standardised: Num


@cell_function(
    example=(*SIX_CASES, 0.5),
    needs=(Needs(lambda max_fa_rate: max_fa_rate > 0, "max_fa_rate is 0"),),
    undefined=ONE_CLASS,
)
def roc_partial(
    scores: Scores,
    labels: Truth,
    max_fa_rate: Annotated[Num, Number("The false-alarm rate at which to stop", PROBABILITY)],
    positive: Positive = None,
) -> PartialArea:
    """The area up to a false-alarm rate, and McClish's rescaling of it, on which chance is 0.5."""
    points = _points(*_sorted(scores, labels, positive))
    x, y = np.append(0, 1 - points.specificity[::-1]), np.append(0, points.sensitivity[::-1])
    so_far = np.append(0, np.cumsum(np.diff(x) * (y[1:] + y[:-1]) / 2))
    last = np.maximum(x.searchsorted(max_fa_rate), 1) - 1
    width = max_fa_rate - x[last]
    area = so_far[last] + width * (
        y[last] + width / 2 * (y[last + 1] - y[last]) / (x[last + 1] - x[last])
    )
    chance = max_fa_rate**2 / 2
    return PartialArea(area, (1 + (area - chance) / (max_fa_rate - chance)) / 2)


@cell_function(gives="whole", example=SIX_CASES, undefined=ONE_CLASS)
def roc_points(scores: Scores, labels: Truth, positive: Positive = None) -> Points:
    """The ROC curve: a row for each observed score as the cut-off, lowest first."""
    return _points(*_sorted(scores, labels, positive))


@cell_function(gives="whole", example=SIX_CASES, undefined=ONE_CLASS)
def roc_cutoff(
    scores: Scores,
    labels: Truth,
    positive: Positive = None,
    prior: Annotated[
        Num, Number("The prevalence; the sample's if only miss_cost is given", OPEN_PROBABILITY)
    ] = None,
    miss_cost: Annotated[
        Num, Number("The cost of a miss, in false alarms; 1 if only prior is given", POSITIVE)
    ] = None,
) -> Points:
    """Every cut-off that ties for best: by Youden's index, or by expected cost if told the costs.

    If it is cheapest to call nobody positive, the one row has no cutoff and a sensitivity of 0.
    """
    positives, negatives = _sorted(scores, labels, positive)
    if prior is None:
        prior = 0.5 if miss_cost is None else len(positives) / (len(positives) + len(negatives))
    miss = prior * (miss_cost or 1)
    weight = miss / (miss + 1 - prior)
    points = _points(positives, negatives)
    cost = weight * (1 - points.sensitivity) + (1 - weight) * (1 - points.specificity)
    if cost.min() > weight + 1e-14:
        return Points(np.array([np.nan]), np.zeros(1), np.ones(1))
    best = cost <= cost.min() + 1e-14
    return Points(*(field[best] for field in points))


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
) -> Comparison:
    """DeLong's paired test of two scores on the same cases: a's area less b's; p is two-sided.

    With clusters, the standard error is Obuchowski's, and z is referred to a t distribution.
    """
    classes = scored_classes(labels, positive, scores_a, scores_b, clusters=clusters)
    placed = _placed(scores_a, classes), _placed(scores_b, classes)
    gaps = [a - b for a, b in zip(*placed, strict=True)]
    error, df = _delong(gaps) if clusters is None else _obuchowski(gaps, classes, clusters)
    return _tested(gaps[0].mean(), error, df, level)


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
