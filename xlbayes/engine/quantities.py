"""The arguments that several subjects share."""

from functools import reduce
from operator import and_, or_
from typing import Annotated

import numpy as np

from xlbayes.catalog import Domain, Number
from xlbayes.formula.expr import Num
from xlbayes.formula.special import z

PROBABILITY = Domain(0, 1)
OPEN_PROBABILITY = Domain(0, 1, strict=True)
POSITIVE = Domain(0, strict=True)
COUNT = Domain(0)

Prior = Annotated[
    Num, Number("Probability of the event, or signal, before the evidence", PROBABILITY)
]
DPrime = Annotated[Num, Number("Sensitivity d′: the signal's mean, in noise standard deviations")]
Criterion = Annotated[
    Num, Number("Criterion c, from the midpoint of the means; higher is stricter")
]
Level = Annotated[Num, Number("Confidence level of the interval", OPEN_PROBABILITY)]


def are_counts(*counts: Num) -> Num:
    """Whether one class's numbers are counts. Rates are not all whole, and none is above 1."""
    whole = reduce(and_, (count == np.floor(count) for count in counts))
    return reduce(or_, (count > 1 for count in counts), whole)


def is_count(part: Num, total: Num) -> Num:
    """Whether `part` is a count. A rate is a fraction below 1, of a whole number or of 1 or less.

    Half a trial out of several is a count, since ties and corrections give it.
    """
    weighted = (part == 0.5) | (total > np.floor(total))
    return (part == 0) | (part >= 1) | (weighted & (total > 1))


def margin(standard_error: Num, level: Num) -> Num:
    """Half the width of a normal confidence interval."""
    return -z((1 - level) / 2) * standard_error
