"""Bayes' theorem."""

from typing import Annotated, NamedTuple

import numpy as np
from scipy.special import expit, logit

from xlbayes.catalog import Column, Number, cell_function
from xlbayes.engine.quantities import COUNT, PROBABILITY, Prior
from xlbayes.formula.expr import Num
from xlbayes.formula.special import headroom

IfTrue = Annotated[Num, Number("Probability of the evidence if the event is true", PROBABILITY)]
IfFalse = Annotated[
    Num, Number("Probability of the evidence if it is false; 1 − p_if_true if omitted", PROBABILITY)
]


def or_symmetric(p_if_true: Num, p_if_false: Num) -> Num:
    """A symmetric indicator is right as often when the event is false as when it is true."""
    return 1 - p_if_true if p_if_false is None else p_if_false


def _joints(prior: Num, p_if_true: Num, p_if_false: Num, scale: float = 1) -> tuple[Num, Num]:
    """The chances of the evidence together with the event, and together with its absence."""
    return scale * prior * p_if_true, scale * (1 - prior) * or_symmetric(p_if_true, p_if_false)


def total_probability(prior: Num, p_if_true: Num, p_if_false: Num) -> Num:
    """The chance of the evidence: the denominator of Bayes' theorem."""
    with_event, without = _joints(prior, p_if_true, p_if_false)
    return with_event + without


def to_odds(probability: Num) -> Num:
    """The odds in favour."""
    return probability / (1 - probability)


def from_odds(odds: Num) -> Num:
    """The probability that has these odds."""
    return odds / (1 + odds)


def likelihood_ratio(p_if_true: Num, p_if_false: Num) -> Num:
    """How many times as likely the evidence is with the event as without it."""
    return p_if_true / p_if_false


def updated_odds(odds: Num, ratio: Num) -> Num:
    """Bayes' theorem in odds."""
    return odds * ratio


@cell_function(
    closed_form=True, example=(0.2, 0.7, 0.05), undefined="the evidence could not have occurred"
)
def bayes_post(prior: Prior, p_if_true: IfTrue, p_if_false: IfFalse = None) -> Num:
    """Probability of the event after the evidence, by Bayes' theorem.

    prior × p_if_true / (prior × p_if_true + (1 − prior) × p_if_false).
    """
    scale = headroom(prior, p_if_true, p_if_false)
    with_event, without = _joints(prior, p_if_true, p_if_false, scale)
    return with_event / (with_event + without)


@cell_function(
    gives="rows",
    example=(0.2, [0.7, 0.6, 0.1], [0.05, 0.3, 0.4]),
    undefined="the evidence could not have occurred",
)
def bayes_seq(
    prior: Prior,
    p_if_true: Annotated[
        Num, Column("P(evidence) if the event is true, for each piece", PROBABILITY)
    ],
    p_if_false: Annotated[
        Num, Column("The same if it is false; 1 − p_if_true if omitted", PROBABILITY, repeats=True)
    ] = None,
) -> Num:
    """The posterior after each of several independent pieces of evidence.

    A row with a blank repeats the posterior before it.
    """
    p_if_false = or_symmetric(p_if_true, p_if_false)
    weights = np.where(np.isnan(p_if_true + p_if_false), 0, np.log(p_if_true) - np.log(p_if_false))
    return expit(logit(prior) + np.cumsum(weights))


@cell_function(
    gives="rows",
    example=([5, 3, 2], [0.1, 0.4, 0.9]),
    undefined="no hypothesis with any weight allows the evidence",
)
def bayes_multi(
    priors: Annotated[Num, Column("Each hypothesis's weight; they need not add up to 1", COUNT)],
    likelihoods: Annotated[Num, Column("Probability or density of the evidence under each", COUNT)],
) -> Num:
    """The posterior of each of any number of hypotheses.

    A row with a blank is left out, and its own result is #N/A.
    """
    return normalised(np.log(priors) + np.log(likelihoods))


def normalised(log_weights: Num) -> Num:
    """Weights, given as logarithms, as shares that add up to 1."""
    weights = np.exp(log_weights - np.nanmax(log_weights, initial=-np.inf))
    return weights / np.nansum(weights)


class Frequencies(NamedTuple):
    """A population, divided by event and evidence."""

    true_positives: Num
    false_negatives: Num
    false_positives: Num
    true_negatives: Num


@cell_function(example=(1000, 0.2, 0.7, 0.05))
def bayes_freq(
    population: Annotated[Num, Number("Number of cases", COUNT)],
    prior: Prior,
    p_if_true: IfTrue,
    p_if_false: IfFalse = None,
) -> Frequencies:
    """Natural frequencies: how a population divides by event and evidence. They are not rounded."""
    true, false = population * prior, population * (1 - prior)
    p_if_false = or_symmetric(p_if_true, p_if_false)
    return Frequencies(
        true * p_if_true, true * (1 - p_if_true), false * p_if_false, false * (1 - p_if_false)
    )
