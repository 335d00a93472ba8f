"""Bayes' theorem."""

from typing import Annotated

from xlbayes.catalog import Number, cell_function
from xlbayes.engine.quantities import PROBABILITY, Prior
from xlbayes.formula.expr import Num

IfTrue = Annotated[Num, Number("Probability of the evidence if the event is true", PROBABILITY)]
IfFalse = Annotated[
    Num, Number("Probability of the evidence if it is false; 1 − p_if_true if omitted", PROBABILITY)
]


def or_symmetric(p_if_true: Num, p_if_false: Num) -> Num:
    """A symmetric indicator is right as often when the event is false as when it is true."""
    return 1 - p_if_true if p_if_false is None else p_if_false


@cell_function(
    closed_form=True, example=(0.2, 0.7, 0.05), undefined="the evidence could not have occurred"
)
def bayes_post(prior: Prior, p_if_true: IfTrue, p_if_false: IfFalse = None) -> Num:
    """Probability of the event after the evidence, by Bayes' theorem.

    prior × p_if_true / (prior × p_if_true + (1 − prior) × p_if_false).
    """
    joint = prior * p_if_true
    return joint / (joint + (1 - prior) * or_symmetric(p_if_true, p_if_false))
