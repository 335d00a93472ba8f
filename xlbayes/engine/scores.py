"""Scores and the ROC curve.

A higher score means positive, and a case is called positive at or above the cut-off.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from xlbayes.catalog import Column, Needs, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Label, Labelled, Labels
from xlbayes.engine.frequencies import Counted, Counts, ranked, within_limit
from xlbayes.engine.quantities import OPEN_PROBABILITY, POSITIVE, PROBABILITY
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

Scores = Annotated[Num, Column("A score for each case; higher means positive", logical=True)]
Truth = Annotated[Any, Labels("What each case really is")]
Positive = Annotated[Any, Label("The label of the positive cases")]

ONE_CLASS = "there are no positive cases, or no negative ones"
SIX_CASES = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]


def scored_classes(
    labels: Labelled,
    positive: Any,
    *scores: Floats,
    clusters: Labelled | None = None,
    counts: Floats | None = None,
) -> list[Num]:
    """Which cases are positive and which negative, of those that lack nothing and are counted."""
    classes = list(labels.classes(positive))
    for column in scores if clusters is None else (*scores, clusters.codes):
        present = column == column
        classes = [each & present for each in classes]
    if counts is not None:
        counted = within_limit(counts) > 0
        classes = [each & counted for each in classes]
    for name, cases in zip(("positive", "negative"), classes, strict=True):
        if not cases.any():
            raise DomainError(
                f"There are no {name} cases with a score, and an ROC curve needs both classes."
            )
    return classes


def sorted_classes(
    scores: Floats, labels: Labelled, positive: Any, counts: Floats | None
) -> list[Counted]:
    """The positive cases' scores and the negative ones', each lowest first."""
    classes = scored_classes(labels, positive, scores, counts=counts)
    return [ranked(scores, rows, counts) for rows in classes]


class Points(NamedTuple):
    """Points of an ROC curve, a row for each cut-off."""

    cutoff: Floats
    sensitivity: Floats
    specificity: Floats


def _points(positives: Counted, negatives: Counted) -> Points:
    both = np.sort(np.append(positives.values, negatives.values))
    cutoffs = both[np.append(True, both[1:] != both[:-1])]
    ill, well = float(positives.cases), float(negatives.cases)
    return Points(cutoffs, (ill - positives.below(cutoffs)) / ill, negatives.below(cutoffs) / well)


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
    counts: Counts = None,
) -> PartialArea:
    """The area up to a false-alarm rate, and McClish's rescaling of it, on which chance is 0.5."""
    points = _points(*sorted_classes(scores, labels, positive, counts))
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
def roc_points(
    scores: Scores, labels: Truth, positive: Positive = None, counts: Counts = None
) -> Points:
    """The ROC curve: a row for each observed score as the cut-off, lowest first."""
    return _points(*sorted_classes(scores, labels, positive, counts))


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
    counts: Counts = None,
) -> Points:
    """Every cut-off that ties for best: by Youden's index, or by expected cost if told the costs.

    If it is cheapest to call nobody positive, the one row has no cutoff and a sensitivity of 0.
    """
    positives, negatives = sorted_classes(scores, labels, positive, counts)
    if prior is None:
        prior = 0.5 if miss_cost is None else positives.cases / (positives.cases + negatives.cases)
    miss = prior * (miss_cost or 1)
    weight = miss / (miss + 1 - prior)
    points = _points(positives, negatives)
    cost = weight * (1 - points.sensitivity) + (1 - weight) * (1 - points.specificity)
    if cost.min() > weight + 1e-14:
        return Points(np.array([np.nan]), np.zeros(1), np.ones(1))
    best = cost <= cost.min() + 1e-14
    return Points(*(field[best] for field in points))
