"""The way in which one measure is summarised and tested, where t tests on it will not do."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Floats
from xlbayes.engine.means import MeanDifference, MeanSummary

Key: TypeAlias = tuple[str, ...]  # a condition's value of each factor
#: The rows of the results, counted from 0, that one condition's participants have.
Members: TypeAlias = NDArray[np.intp]


class Effect(NamedTuple):
    """One row of an ANOVA."""

    effect: str
    F: float
    df1: float
    df2: float
    epsilon: float
    p: float
    partial_eta_squared: float


class Method:
    """An analysis overrides what it must. Where a method gives None, the usual test is made."""

    #: For the methods text. They follow those on the usual tests.
    sentences: Sequence[str] = ()
    #: A value for each row of the results, on which the usual tests are made instead.
    pseudo_values: Floats | None = None

    def mean(self, members: Members) -> MeanSummary | None:
        """Of one condition."""
        return None

    def difference(self, a: Members, b: Members) -> tuple[MeanDifference, str] | None:
        """Between two conditions, with the name of its test."""
        return None

    def anova(self, factors: Sequence[str], cells: Mapping[Key, Members]) -> list[Effect] | None:
        """An empty list withholds it."""
        return None
