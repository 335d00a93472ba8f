"""The arguments that several subjects share."""

from typing import Annotated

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


def margin(standard_error: Num, level: Num) -> Num:
    """Half the width of a normal confidence interval."""
    return -z((1 - level) / 2) * standard_error
