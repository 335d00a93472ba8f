"""Diagnostic tests."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog import Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.bayes import bayes_post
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
_posterior = unchecked(bayes_post)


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


def _wilson(yes: Num, no: Num, level: Num) -> Estimate:
    total, z = yes + no, margin(1, level)
    reach = z * np.sqrt(yes * no / total + z**2 / 4)
    low, high = ((yes + z**2 / 2 + side * reach) / (total + z**2) for side in (-1, 1))
    return Estimate(yes / total, np.clip(low, 0, 1), np.clip(high, 0, 1))


def _likelihood_ratio(ill: Num, other_ill: Num, well: Num, other_well: Num, level: Num) -> Estimate:
    """Of a result that `ill` and `well` cases had, by the log method."""
    ratio = ill / (ill + other_ill) / (well / (well + other_well))
    error = np.sqrt(other_ill / ill / (ill + other_ill) + other_well / well / (well + other_well))
    spread = np.exp(margin(np.where(np.isfinite(error) & (error > 0), error, np.nan), level))
    return Estimate(ratio, ratio / spread, ratio * spread)


def predictive_values(
    prior: Num, sensitivity: Num, specificity: Num, plus: Estimate, minus: Estimate
) -> list[Estimate]:
    """At a given prevalence, by Bayes' theorem on the bounds of the two likelihood ratios."""
    return [
        Estimate(
            _posterior(prior, sensitivity, 1 - specificity),
            *(_posterior(prior, r, 1) for r in (plus.low, plus.high)),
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
    prior: Annotated[
        Num, Number("The prevalence; the sample's own if omitted", PROBABILITY)
    ] = None,
    level: Level = 0.95,
) -> Diagnostics:
    """Sensitivity, specificity, both likelihood ratios and both predictive values, with intervals.

    Shares have Wilson's interval, and ratios the log method's. At a given prior, the bounds of a
    predictive value follow from those of its likelihood ratio.
    """
    rates = _wilson(hits, misses, level), _wilson(correct_rejections, false_alarms, level)
    plus = _likelihood_ratio(hits, misses, false_alarms, correct_rejections, level)
    minus = _likelihood_ratio(misses, hits, correct_rejections, false_alarms, level)
    if prior is None:
        values = [_wilson(hits, false_alarms, level), _wilson(correct_rejections, misses, level)]
    else:
        values = predictive_values(prior, rates[0].estimate, rates[1].estimate, plus, minus)
    return Diagnostics(np.array(MEASURES), *np.transpose([*rates, plus, minus, *values]))
