"""Diagnostic tests."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from xlbayes.catalog import Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import student_t
from xlbayes.engine.bayes import bayes_post
from xlbayes.engine.clusters import cluster_df, cluster_error, effective_rows
from xlbayes.engine.measures import FalseAlarms, Hits, Misses, Rejections, four_counts
from xlbayes.engine.quantities import PROBABILITY, Level, margin
from xlbayes.formula.expr import Num

MEASURES = (
    "sensitivity",
    "specificity",
    "positive_likelihood_ratio",
    "negative_likelihood_ratio",
    "positive_predictive_value",
    "negative_predictive_value",
)
Prevalence = Annotated[Num, Number("The prevalence; the sample's own if omitted", PROBABILITY)]
_posterior = unchecked(bayes_post)
_FEW = 3  # With up to so many cases of one kind, Wilson's bound is too near.
_MANY = 1000  # With so many cases in all, that error is under 0.0002.


class Estimate(NamedTuple):
    """An estimate and its confidence interval."""

    estimate: Num
    low: Num
    high: Num


class Diagnostics(NamedTuple):
    """A test's measures with their confidence intervals, a row each."""

    measure: NDArray[Any]
    estimate: Floats
    low: Floats
    high: Floats


def wilson_interval(yes: Num, no: Num, z: Num) -> Estimate:
    """A share, with the values that lie within `z` of their own standard errors of it.

    Up to three cases of one kind have a Poisson bound, as Brown, Cai and DasGupta (2001) advise.
    """
    total = yes + no
    reach = z * np.sqrt(yes * no / total + z**2 / 4)

    def least(some: Num) -> Num:
        wilson = (some + z**2 / 2 - reach) / (total + z**2)
        poisson = special.gammaincinv(np.minimum(some, _FEW), 2 * special.ndtr(-z)) / total
        is_few = (some <= _FEW) & (total < _MANY)
        return np.where(some == 0, 0 * z, np.where(is_few, np.minimum(wilson, poisson), wilson))[()]

    return Estimate(yes / total, np.clip(least(yes), 0, 1), np.clip(1 - least(no), 0, 1))


def _likelihood_ratio(ill: Num, other_ill: Num, well: Num, other_well: Num, level: Num) -> Estimate:
    """The likelihood ratio of a result that `ill` and `well` cases had, by the log method."""
    ratio = ill / (ill + other_ill) / (well / (well + other_well))
    error = np.sqrt(other_ill / ill / (ill + other_ill) + other_well / well / (well + other_well))
    spread = np.exp(margin(np.where(np.isfinite(error) & (error > 0), error, np.nan), level))
    return Estimate(ratio, ratio / spread, ratio * spread)


def _least_ratio(a: Estimate, b: Estimate) -> Num:
    """Donner and Zou's (2012) lower bound for a / b, from the two shares' own intervals."""
    both, of_a = a.estimate * b.estimate, a.low * (2 * a.estimate - a.low)
    root = np.sqrt(both**2 - of_a * b.high * (2 * b.estimate - b.high))
    return np.where(a.estimate > 0, of_a / (both + root), 0)


def _beside_zero(ratio: Estimate, ill: Estimate, well: Estimate) -> Estimate:
    """Donner and Zou's bounds where a share is 0 or 1, which the log method takes as exact."""
    if np.isnan(ratio.estimate) or not {float(ill.estimate), float(well.estimate)} & {0, 1}:
        return ratio
    return Estimate(ratio.estimate, _least_ratio(ill, well), 1 / _least_ratio(well, ill))


def _rest(share: Estimate) -> Estimate:
    return Estimate(1 - share.estimate, 1 - share.high, 1 - share.low)


def predictive_values(
    prior: Num, sensitivity: Num, specificity: Num, plus: Estimate, minus: Estimate
) -> list[Estimate]:
    """Both values at a given prevalence, by Bayes' theorem on the likelihood ratios' bounds."""
    return [
        Estimate(
            _posterior(prior, sensitivity, 1 - specificity),
            _posterior(prior, plus.low, 1),
            _posterior(prior, 1, 1 / plus.high),  # The ratio may be infinite.
        ),
        Estimate(
            _posterior(1 - prior, specificity, 1 - sensitivity),
            *(_posterior(1 - prior, 1, r) for r in (minus.high, minus.low)),
        ),
    ]


@cell_function(gives="whole", example=(45, 5, 5, 45, 0.01), needs=four_counts("BAYES_POST"))
def diagnostic_summary(
    hits: Hits,
    misses: Misses,
    false_alarms: FalseAlarms,
    correct_rejections: Rejections,
    prior: Prevalence = None,
    level: Level = 0.95,
) -> Diagnostics:
    """Sensitivity, specificity, both likelihood ratios and both predictive values, with intervals.

    Shares have Wilson's interval, widened near 0 and 1. Ratios have the log method's, or Donner
    and Zou's where a count is 0. At a given prior, the bounds of a predictive value follow from
    those of its likelihood ratio.
    """
    right, wrong = [hits, correct_rejections] * 2, [misses, false_alarms, false_alarms, misses]
    shares = list(
        map(Estimate, *wilson_interval(np.array(right), np.array(wrong), margin(1, level)))
    )
    plus = _likelihood_ratio(hits, misses, false_alarms, correct_rejections, level)
    minus = _likelihood_ratio(misses, hits, correct_rejections, false_alarms, level)
    return _diagnostics([*shares[:2], plus, minus, *shares[2:]], prior)


def _diagnostics(estimates: list[Estimate], prior: Num) -> Diagnostics:
    """The MEASURES, with the predictive values moved to the prior if there is one."""
    sensitivity, specificity, plus, minus, *values = estimates
    plus = _beside_zero(plus, sensitivity, _rest(specificity))
    minus = _beside_zero(minus, _rest(sensitivity), specificity)
    if prior is not None:
        values = predictive_values(prior, sensitivity.estimate, specificity.estimate, plus, minus)
    return Diagnostics(np.array(MEASURES), *np.transpose([*estimates[:2], plus, minus, *values]))


def clustered_share(yes: Floats, no: Floats, level: Num, share: Num = None) -> Estimate:
    """Wilson's interval on the effective number of rows, about the clusters' share or another."""
    sizes = yes + no
    df = cluster_df(np.array([sizes]))
    rows = sizes.sum() if df == np.inf else effective_rows(yes, no)
    share = yes.sum() / sizes.sum() if share is None else share
    critical = student_t.margin(1, df, level)
    return Estimate(share, *wilson_interval(share * rows, (1 - share) * rows, critical)[1:])


def _clustered_ratio(having: Floats, sizes: Floats, level: Num) -> Estimate:
    """The likelihood ratio of a result that `having` of each cluster's ill and well rows had."""
    ill, well = having.sum(axis=1) / sizes.sum(axis=1)
    shifts = having / having.sum(axis=1, keepdims=True) - sizes / sizes.sum(axis=1, keepdims=True)
    error = cluster_error(shifts * [[1], [-1]], sizes)
    spread = np.exp(student_t.margin(error if error > 1e-14 else np.nan, cluster_df(sizes), level))
    return Estimate(ill / well, ill / well / spread, ill / well * spread)


def clustered_diagnostics(counts: Floats, prior: Num, level: Num) -> Diagnostics:
    """As `diagnostic_summary`, from its four counts for each cluster."""
    hits, misses, false_alarms, rejections = counts
    sizes = counts[::2] + counts[1::2]
    estimates = [
        clustered_share(hits, misses, level),
        clustered_share(rejections, false_alarms, level),
        _clustered_ratio(counts[::2], sizes, level),
        _clustered_ratio(counts[1::2], sizes, level),
        clustered_share(hits, false_alarms, level),
        clustered_share(rejections, misses, level),
    ]
    return _diagnostics(estimates, prior)
