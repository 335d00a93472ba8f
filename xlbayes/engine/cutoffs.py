"""How a score does at a cut-off or a specificity that was chosen beforehand."""

from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.clusters import Clusters, cluster_df, cluster_totals
from xlbayes.engine.diagnostic import (
    Diagnostics,
    Prevalence,
    clustered_diagnostics,
    clustered_share,
    diagnostic_summary,
    wilson_interval,
)
from xlbayes.engine.quantities import PROBABILITY, Level, margin
from xlbayes.engine.scores import ONE_CLASS, SIX_CASES, Positive, Scores, Truth, scored_classes
from xlbayes.formula.expr import Num


def outcomes_at(scores: Floats, classes: list[Num], cutoff: Num) -> list[Num]:
    """Which rows are hits, misses, false alarms and correct rejections."""
    return [cases & side for cases in classes for side in (scores >= cutoff, scores < cutoff)]


@cell_function(gives="whole", example=(*SIX_CASES, 4), undefined=ONE_CLASS)
def roc_at_cutoff(
    scores: Scores,
    labels: Truth,
    cutoff: Annotated[Num, Number("A case is called positive at or above this score")],
    positive: Positive = None,
    prior: Prevalence = None,
    level: Level = 0.95,
    clusters: Clusters = None,
) -> Diagnostics:
    """The measures of DIAGNOSTIC_SUMMARY for a cut-off that was chosen beforehand.

    With clusters, shares have Wilson's interval on the effective number of rows, and ratios the
    log method's with a standard error from the clusters.
    """
    classes = scored_classes(labels, positive, scores, clusters=clusters)
    outcomes = outcomes_at(scores, classes, cutoff)
    if clusters is not None and cluster_df(counts := cluster_totals(clusters, outcomes)) < np.inf:
        return clustered_diagnostics(counts, prior, level)
    hits, misses, false_alarms, rejections = np.sum(outcomes, axis=1, dtype=float)
    return unchecked(diagnostic_summary)(hits, misses, false_alarms, rejections, prior, level)


class AtSpecificity(NamedTuple):
    """The cut-off that reaches a specificity, and the sensitivity there with its interval."""

    cutoff: float
    sensitivity: float
    low: float
    high: float
    specificity: float


@cell_function(gives="whole", example=(*SIX_CASES, 0.6), undefined=ONE_CLASS)
def roc_at_specificity(
    scores: Scores,
    labels: Truth,
    specificity: Annotated[Num, Number("The least specificity that will do", PROBABILITY)],
    positive: Positive = None,
    level: Level = 0.95,
    clusters: Clusters = None,
) -> AtSpecificity:
    """The most sensitive cut-off with at least this specificity; of several, the most specific.

    Tied scores stay together, and nothing is interpolated. If only calling nobody positive will
    do, there is no cutoff. The interval allows for the cut-off's being estimated.
    """
    classes = scored_classes(labels, positive, scores, clusters=clusters)
    positives, negatives = (np.sort(scores[cases]) for cases in classes)

    def missed(least: Num) -> int:
        """How many positive cases score no higher than a negative one that must be passed."""
        passed = int(np.ceil(least * len(negatives) * (1 - 1e-12)))
        return int(positives.searchsorted(negatives[passed - 1], "right")) if passed else 0

    misses, cases = missed(specificity), len(positives)
    cutoff = positives[misses] if misses < cases else np.inf
    if clusters is None:
        z, wanted = margin(1, level), specificity * len(negatives)
        found = wilson_interval(cases - misses, misses, z)
        reached = wilson_interval(wanted, len(negatives) - wanted, z)
    else:
        counts = cluster_totals(clusters, outcomes_at(scores, classes, cutoff))
        found = clustered_share(counts[0], counts[1], level)
        reached = clustered_share(counts[3], counts[2], level, specificity)

    def reach(own: Num, other: Num) -> Num:
        """Square and add: the share's own error, and what the cut-off's error does to it."""
        if np.isnan(other):
            return np.nan
        return np.hypot(own - found.estimate, (missed(other) - misses) / cases)

    return AtSpecificity(
        cutoff if misses < cases else np.nan,
        found.estimate,
        np.maximum(found.estimate - reach(found.low, reached.high), 0),
        np.minimum(found.estimate + reach(found.high, reached.low), 1),
        negatives.searchsorted(cutoff) / len(negatives),
    )
