"""Scores and the ROC curve.

A higher score means positive, and a case is called positive at or above the cut-off.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from xlbayes.catalog import Column, Needs, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Label, Labelled, Labels
from xlbayes.engine.quantities import OPEN_PROBABILITY, POSITIVE, PROBABILITY, Level, margin
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num
from xlbayes.formula.special import phi

Scores = Annotated[Num, Column("A score for each case; higher means positive", logical=True)]
Truth = Annotated[Any, Labels("What each case really is")]
Positive = Annotated[Any, Label("The label of the positive cases")]

_ONE_CLASS = "there are no positive cases, or no negative ones"
_EXAMPLE = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]


def _classes(labels: Labelled, positive: Any, *scores: Floats) -> list[Num]:
    """Which cases are positive and which negative, of those that have every score."""
    classes = list(labels.classes(positive))
    for column in scores:
        present = column == column
        classes = [each & present for each in classes]
    for name, cases in zip(("positive", "negative"), classes, strict=True):
        if not cases.any():
            raise DomainError(
                f"There are no {name} cases with a score, and an ROC curve needs both classes."
            )
    return classes


def _sorted(scores: Floats, labels: Labelled, positive: Any) -> list[Floats]:
    split = [scores.compress(cases) for cases in _classes(labels, positive, scores)]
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


def _delong(*placements: Floats) -> float:
    """The standard error. Where the classes do not overlap it would be 0, which is no estimate."""
    if min(map(len, placements)) < 2:
        return np.nan
    error = np.sqrt(sum(each.var(ddof=1) / len(each) for each in placements))
    return float(error) if error > 1e-14 else np.nan


@cell_function(example=_EXAMPLE, undefined=_ONE_CLASS)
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


@cell_function(example=_EXAMPLE, undefined=_ONE_CLASS)
def roc_summary(
    scores: Scores, labels: Truth, positive: Positive = None, level: Level = 0.95
) -> RocSummary:
    """The area with DeLong's standard error and interval, which is kept within 0 and 1.

    Where the classes are perfectly separated, there is no standard error or interval.
    """
    positives, negatives = _sorted(scores, labels, positive)
    placed = _placements(positives, negatives)
    auc, error = placed.mean(), _delong(placed, _placements(negatives, positives))
    low, high = (np.clip(auc + side * margin(error, level), 0, 1) for side in (-1, 1))
    counts = len(positives), len(negatives)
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
    example=(*_EXAMPLE, 0.5),
    needs=(Needs(lambda max_fa_rate: max_fa_rate > 0, "max_fa_rate is 0"),),
    undefined=_ONE_CLASS,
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


@cell_function(gives="whole", example=_EXAMPLE, undefined=_ONE_CLASS)
def roc_points(scores: Scores, labels: Truth, positive: Positive = None) -> Points:
    """The ROC curve: a row for each observed score as the cut-off, lowest first."""
    return _points(*_sorted(scores, labels, positive))


@cell_function(gives="whole", example=_EXAMPLE, undefined=_ONE_CLASS)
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


@cell_function(example=(_EXAMPLE[0], [2, 5, 1, 3, 6, 4], _EXAMPLE[1]), undefined=_ONE_CLASS)
def roc_compare(
    scores_a: Scores,
    scores_b: Scores,
    labels: Truth,
    positive: Positive = None,
    level: Level = 0.95,
) -> Comparison:
    """DeLong's paired test of two scores on the same cases: a's area less b's; p is two-sided."""
    classes = _classes(labels, positive, scores_a, scores_b)

    def placed(scores: Floats) -> list[Floats]:
        """In the cases' own order. Sorting first is the faster way to it."""
        split = [scores.compress(cases) for cases in classes]
        orders = [each.argsort() for each in split]
        ranked = [each[order] for each, order in zip(split, orders, strict=True)]
        for side in (0, 1):
            split[side][orders[side]] = _placements(ranked[side], ranked[1 - side])
        return split

    gaps = [a - b for a, b in zip(placed(scores_a), placed(scores_b), strict=True)]
    difference, error = gaps[0].mean(), _delong(*gaps)
    reach, statistic = margin(error, level), difference / error
    return Comparison(
        difference, difference - reach, difference + reach, statistic, 2 * phi(-abs(statistic))
    )
