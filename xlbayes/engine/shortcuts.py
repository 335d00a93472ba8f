"""Shortcuts to Bayes' theorem (Goodwin, 2014)."""

from typing import Annotated

import numpy as np

from xlbayes.catalog import Number, cell_function, unchecked
from xlbayes.engine.bayes import IfFalse, IfTrue, bayes_post, or_symmetric
from xlbayes.engine.quantities import COUNT, PROBABILITY, Prior
from xlbayes.formula.expr import Expr, Num, lift
from xlbayes.formula.special import headroom

HEURISTICS = ("average", "pros-cons", "weighted")
#: Bayes' theorem and the shortcuts, by the names of their cells.
METHODS = {
    "posterior": "Bayes' theorem",
    "average": "Take the Average",
    "weighted": "The weighted update",
    "pros_cons": "Sum the Pros, Sum the Cons",
}
PRIOR_WEIGHT, EVIDENCE_WEIGHT = 0.66, 0.41

Probability = Annotated[Num, Number("Probability of the event", PROBABILITY)]
Utility = Annotated[
    Num, Number("Utility of the sure option, against a gamble that pays 1 or 0", PROBABILITY)
]


def gamble_stakes(
    p_if_true: Num, p_if_false: Num, utility: Num, scale: float = 1
) -> tuple[Num, Num]:
    """What the gamble gains if the event is true and loses if not, each times its likelihood."""
    return scale * p_if_true * (1 - utility), scale * or_symmetric(p_if_true, p_if_false) * utility


@cell_function(closed_form=True, example=(0.7, 0.05), undefined="no prior would decide the matter")
def bayes_threshold(p_if_true: IfTrue, p_if_false: IfFalse = None, utility: Utility = 0.5) -> Num:
    """The prior above which Bayes' theorem favours the event, given this evidence.

    With utility omitted, p_if_false / (p_if_true + p_if_false).
    """
    gain, loss = gamble_stakes(
        p_if_true, p_if_false, utility, headroom(p_if_true, p_if_false, utility)
    )
    return loss / (gain + loss)


@cell_function(closed_form=True, example=(0.2, 0.7))
def take_average(prior: Prior, p_if_true: IfTrue) -> Num:
    """Take the Average: the mean of the prior and the likelihood.

    (prior + p_if_true) / 2.
    """
    return (prior + p_if_true) / 2


@cell_function(closed_form=True, example=(0.2, 0.7))
def weighted_update(
    prior: Prior,
    p_if_true: IfTrue,
    prior_weight: Annotated[Num, Number("Weight of the prior", COUNT)] = PRIOR_WEIGHT,
    evidence_weight: Annotated[Num, Number("Weight of the likelihood", COUNT)] = EVIDENCE_WEIGHT,
) -> Num:
    """How people were found to update: a weighted sum of prior and likelihood, capped at 1.

    min(prior_weight × prior + evidence_weight × p_if_true, 1).
    """
    return np.minimum(prior_weight * prior + evidence_weight * p_if_true, 1)


def pros(prior: Num, p_if_true: Num) -> Num:
    """The sum of the reasons for the event."""
    return prior + p_if_true


def cons(prior: Num, p_if_false: Num) -> Num:
    """The sum of the reasons against the event."""
    return 1 - prior + p_if_false


@cell_function(closed_form=True, example=(0.2, 0.7, 0.05))
def sum_pros_cons(prior: Prior, p_if_true: IfTrue, p_if_false: IfFalse = None) -> Num:
    """Sum the Pros, Sum the Cons: Bayes' theorem with sums in place of products.

    pros / (pros + cons), where pros = prior + p_if_true and cons = 1 − prior + p_if_false.
    """
    in_favour = pros(prior, p_if_true)
    return in_favour / (in_favour + cons(prior, or_symmetric(p_if_true, p_if_false)))


def likelihood_alone(prior: Num, p_if_true: Num, p_if_false: Num) -> Num:
    """The inverse fallacy: P(evidence | event) is given as P(event | evidence)."""
    return p_if_true


def prior_alone(prior: Num, p_if_true: Num, p_if_false: Num) -> Num:
    """The evidence is ignored."""
    return prior


def equal_priors(prior: Num, p_if_true: Num, p_if_false: Num) -> Num:
    """Base-rate neglect: Bayes' theorem, as if the event were as likely as not."""
    return bayes_post(0.5, p_if_true, p_if_false)


def estimate(heuristic: str, prior: Num, p_if_true: Num, p_if_false: Num) -> Num:
    """The posterior as one of the HEURISTICS has it."""
    if heuristic == "pros-cons":
        return unchecked(sum_pros_cons)(prior, p_if_true, p_if_false)
    if heuristic == "average":
        return unchecked(take_average)(prior, p_if_true)
    return unchecked(weighted_update)(prior, p_if_true)


def by_each_method(prior: Num, p_if_true: Num, p_if_false: Num) -> list[Num]:
    """The posterior by each of the METHODS."""
    return [
        bayes_post(prior, p_if_true, p_if_false),
        take_average(prior, p_if_true),
        weighted_update(prior, p_if_true),
        sum_pros_cons(prior, p_if_true, p_if_false),
    ]


def exceeds(probability: Num, utility: Num) -> Num:
    """Whether the probability is above the utility by more than a rounding error."""
    if isinstance(probability, Expr):  # a formula shows the margin apart from the bar
        utility = lift(utility)
    return probability > utility + 1e-12 * utility


def regret(posterior: Num, utility: Num) -> Num:
    """The expected utility lost by the wrong choice."""
    return abs(2 * posterior - 1) if utility is None else abs(utility - posterior)


@cell_function(closed_form=True, example=(0.78, 0.6))
def decision(probability: Probability, utility: Utility = 0.5) -> Num:
    """1 to choose the event, or the gamble on it, and 0 otherwise. A tie gives 0.

    With utility omitted, the question is which event is more probable.
    """
    return np.where(exceeds(probability, utility), 1, 0)


@cell_function(closed_form=True, example=(0.78, 0.45))
def utility_loss(
    posterior: Annotated[Num, Number("The posterior by Bayes' theorem", PROBABILITY)],
    estimate: Annotated[Num, Number("The posterior by a shortcut", PROBABILITY)],
    utility: Utility = None,
) -> Num:
    """Expected utility lost by deciding on an estimate; 0 if Bayes' theorem decides the same.

    Otherwise |utility − posterior|, or |2 × posterior − 1| with utility omitted.
    """
    bar = 0.5 if utility is None else utility
    alike = unchecked(decision)(posterior, bar) == unchecked(decision)(estimate, bar)
    return np.where(alike, 0, regret(posterior, utility))


@cell_function(closed_form=True, example=(0.1, 0.15))
def heuristic_safe(prior: Prior, utility: Utility) -> Num:
    """Goodwin's rule of thumb: 0 (avoid shortcuts) if both are below 0.2 or above 0.8, else 1."""
    return np.where((np.maximum(prior, utility) < 0.2) | (np.minimum(prior, utility) > 0.8), 0, 1)
