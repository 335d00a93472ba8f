"""How a score does at a cut-off or a specificity that was chosen beforehand."""

from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Labelled
from xlbayes.engine.clusters import Clusters, cluster_df, cluster_totals
from xlbayes.engine.diagnostic import (
    Diagnostics,
    Prevalence,
    clustered_diagnostics,
    clustered_share,
    diagnostic_summary,
    wilson_interval,
)
from xlbayes.engine.frequencies import Counts, cases_in, ranked
from xlbayes.engine.quantities import PROBABILITY, Level, margin
from xlbayes.engine.scores import ONE_CLASS, SIX_CASES, Positive, Scores, Truth, scored_classes
from xlbayes.formula.expr import Num

_CHOSEN = 0.98  # the level that leaves 95% after a cut-off is chosen, by simulation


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
    counts: Counts = None,
) -> Diagnostics:
    """The measures of DIAGNOSTIC_SUMMARY for a cut-off that was chosen beforehand.

    With clusters, shares have Wilson's interval on the effective number of rows, and ratios the
    log method's with a standard error from the clusters.
    """
    classes = scored_classes(labels, positive, scores, clusters=clusters, counts=counts)
    return measures_of(outcomes_at(scores, classes, cutoff), clusters, counts, prior, level)


@np.errstate(all="ignore")
def at_best_cutoff(outcomes: list[Num], clusters: Labelled | None, counts: Num) -> Diagnostics:
    """The measures at a cut-off that these data chose, with 95% intervals that allow for that.

    The bound on each measure's worse side is that of a wider interval, unless it has no errors.
    """
    usual, wide = (measures_of(outcomes, clusters, counts, level=each) for each in (0.95, _CHOSEN))
    is_better_low = usual.measure == "negative_likelihood_ratio"
    is_ratio = np.char.endswith(usual.measure, "ratio")
    has_errors = usual.estimate != np.where(is_better_low, 0, np.where(is_ratio, np.inf, 1))
    return usual._replace(
        low=np.where(has_errors & ~is_better_low, wide.low, usual.low),
        high=np.where(has_errors & is_better_low, wide.high, usual.high),
    )


@np.errstate(all="ignore")
def measures_of(
    outcomes: list[Num],
    clusters: Labelled | None,
    counts: Num,
    prior: Num = None,
    level: Num = 0.95,
) -> Diagnostics:
    """The measures of a rule, from its `outcomes_at`."""
    if clusters is not None:
        totals = cluster_totals(clusters, outcomes, counts)
        if cluster_df(totals) < np.inf:
            return clustered_diagnostics(totals, prior, level)
    hits, misses, false_alarms, rejections = np.array(
        [cases_in(rows, counts) for rows in outcomes], float
    )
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
    counts: Counts = None,
) -> AtSpecificity:
    """The most sensitive cut-off with at least this specificity; of several, the most specific.

    Tied scores stay together, and nothing is interpolated. If only calling nobody positive will
    do, there is no cutoff. The interval allows for the cut-off's being estimated.
    """
    classes = scored_classes(labels, positive, scores, clusters=clusters, counts=counts)
    positives, negatives = (ranked(scores, rows, counts) for rows in classes)
    cases, others = float(positives.cases), float(negatives.cases)

    def missed(least: Num) -> int:
        """How many positive cases score no higher than a negative one that must be passed."""
        rounding = min(1e-12 * least * others, 0.5)
        passed = int(np.ceil(least * others - rounding))
        return int(positives.up_to(negatives.value_of(passed - 1))) if passed else 0

    misses = missed(specificity)
    cutoff = positives.value_of(misses)
    if clusters is None:
        z, wanted = margin(1, level), specificity * others
        found = wilson_interval(cases - misses, misses, z)
        reached = wilson_interval(wanted, others - wanted, z)
    else:
        totals = cluster_totals(clusters, outcomes_at(scores, classes, cutoff), counts)
        found = clustered_share(totals[0], totals[1], level)
        reached = clustered_share(totals[3], totals[2], level, specificity)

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
        negatives.below(cutoff) / others,
    )
