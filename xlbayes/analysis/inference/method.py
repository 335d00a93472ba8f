"""The way in which one measure is summarised and tested, where t tests on it will not do."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Floats
from xlbayes.engine.anova import Effect as Effect
from xlbayes.engine.anova import contrasts_of
from xlbayes.engine.means import MeanDifference, MeanSummary

Key: TypeAlias = tuple[str, ...]  # a condition's value of each factor
#: The rows of the results, counted from 0, that one condition's participants have.
Members: TypeAlias = NDArray[np.intp]
#: An estimate that is not a mean of people's own values, which a chart therefore leaves out.
GROUP = "Group"


class ConditionValues(NamedTuple):
    """The rows of results that differ only in their participant."""

    people: NDArray[np.intp]
    values: Floats  # by measure and person
    tested: Floats  # the same, or what a method puts in their place
    members: Members


class Method:
    """An analysis overrides what it must. Where a method gives None, the usual test is made."""

    #: For the methods text. They follow those on the usual tests.
    sentences: Sequence[str] = ()
    #: A value for each row of the results, on which the usual tests are made instead.
    pseudo_values: Floats | None = None
    #: What a chart calls the summary's figure, before the measure's name.
    estimate = "Mean"
    #: Whether the usual intervals of its means and differences hold their level, and so are given.
    has_interval = True

    def mean(self, members: Members) -> MeanSummary | None:
        """The summary of one condition."""
        return None

    def difference(self, a: Members, b: Members) -> tuple[MeanDifference, str] | None:
        """The difference between two conditions, and the name of its test."""
        return None

    def anova(self, factors: Sequence[str], cells: Mapping[Key, Members]) -> list[Effect] | None:
        """The effects. An empty list withholds them, as does a DomainError that says why."""
        return None


class PseudoValues(Method):
    """The usual summary and tests, of other values than the participants' own."""

    def __init__(self, values: Floats, estimate: str, sentences: Sequence[str]) -> None:
        self.pseudo_values, self.estimate, self.sentences = values, estimate, sentences


def anova_terms(factors: Sequence[str], sizes: Sequence[int]) -> Iterator[tuple[str, Floats]]:
    """The name and contrasts of each main effect and interaction, for factors of these sizes."""
    places = range(len(factors))
    for order in places:
        for term in combinations(places, order + 1):
            name = ":".join(factors[at] for at in term)
            yield name, contrasts_of(tuple(sizes), tuple(at in term for at in places))
