"""Summaries and tests across forecasters who forecast the same events."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from xlbayes.analysis.inference.method import Key, Members, Method, anova_terms
from xlbayes.catalog import unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import mean_summary, student_t
from xlbayes.engine.anova import MAX_CELLS, MAX_FACTORS, Effect
from xlbayes.engine.brier_intervals import extreme_losses, score_limits
from xlbayes.engine.dependence import Cases
from xlbayes.engine.means import MeanDifference, MeanSummary
from xlbayes.engine.panels import Panel, two_way
from xlbayes.errors import DomainError

_INCOMPLETE = "It needs two participants in each group who have a value in every cell."


class Untested(Method):
    """Means and differences alone, since the usual intervals would leave out the events' part."""

    has_interval = False

    def __init__(self, values: Floats, people: NDArray[np.intp], sentence: str) -> None:
        """`values` and `people` are those of each row of the results."""
        self.values, self.people, self.sentences = values, people, [sentence]

    def mean(self, members: Members) -> MeanSummary:
        with np.errstate(all="ignore"):
            n, mean, sd, _, _ = unchecked(mean_summary)(self.values[members][None])
        return MeanSummary._make(
            [*np.ravel(n).tolist(), *np.ravel([mean, sd]).tolist(), np.nan, np.nan]
        )

    def difference(self, a: Members, b: Members) -> tuple[MeanDifference, str]:
        a, b = self._compared(a, b)
        difference = float(self.values[a].mean() - self.values[b].mean())
        n = len(np.union1d(self.people[a], self.people[b]))
        return MeanDifference(n, difference, *[np.nan] * 6), "none"

    def anova(self, factors: Sequence[str], cells: Mapping[Key, Members]) -> list[Effect]:
        return []

    def _known(self, members: Members) -> Members:
        return members[~np.isnan(self.values[members])]

    def _compared(self, a: Members, b: Members) -> tuple[Members, Members]:
        """The people who have both values, or everyone if nobody has."""
        a, b = self._known(a), self._known(b)
        _, in_a, in_b = np.intersect1d(self.people[a], self.people[b], return_indices=True)
        return (a[in_a], b[in_b]) if in_a.size else (a, b)


class Scored(NamedTuple):
    """The cases of a measure that is a mean of values from 0 to 1."""

    cases: Cases  # Its groups are the rows of the results.
    values: Floats
    extremes: Sequence[Floats]  # the lowest and highest that each value could have been
    outcomes: NDArray[np.bool_]  # which decide between those


def scored(
    forecasts: Floats, happened: NDArray[np.bool_], cases: Cases, threshold: float
) -> dict[str, Scored]:
    """The cases behind each measure that is a mean of bounded values, by its name."""
    found = {
        "brier": Scored(cases, (forecasts - happened) ** 2, extreme_losses(forecasts), happened)
    }
    for name, rows in [("p_if_true", happened), ("p_if_false", ~happened)]:
        called = forecasts[rows] >= threshold
        ends = np.zeros(len(called)), np.ones(len(called))
        found[name] = Scored(cases.only(rows), called.astype(float), ends, called)
    return found


class SharedEvents(Untested):
    """A mean over cases, with errors that take both the people and the events as samples."""

    def __init__(self, measure: Scored, people: NDArray[np.intp], sentence: str) -> None:
        self._measure, cases = measure, measure.cases
        self._cases, self._n = cases, cases.n
        with np.errstate(invalid="ignore"):
            super().__init__(cases.total(measure.values) / self._n, people, sentence)
        self._rows = np.split(
            cases.groups.argsort(kind="stable"),
            np.bincount(cases.groups, minlength=cases.size).cumsum()[:-1],
        )

    def mean(self, members: Members) -> MeanSummary:
        plain, members = super().mean(members), self._known(members)
        if len(members) < 2:
            return plain
        rows, panel = self._rows_of(members), self._panel(members)
        _, variance, df, _ = two_way([panel], np.ones((1, 1)), self._cases.in_series)
        pooled = self._cases.only(rows)._replace(groups=0 * rows, size=1)
        (effective,) = pooled.effective(self._measure.outcomes[rows])
        extremes = [panel.shares @ each[rows] for each in self._measure.extremes]
        low, high = score_limits(plain.mean, np.sqrt(variance), df, effective, extremes)
        return plain._replace(low=float(low), high=float(high))

    def difference(self, a: Members, b: Members) -> tuple[MeanDifference, str]:
        plain, _ = super().difference(a, b)
        panels = [self._panel(each) for each in self._compared(a, b)]
        _, variance, df, _ = two_way(panels, np.array([[1.0, -1.0]]), self._cases.in_series)
        n, difference, error = plain.n, plain.difference, np.sqrt(variance)
        reach, t = student_t.margin(error, df, 0.95), difference / error
        figures = difference - reach, difference + reach, t, df, student_t.p_value(t, df), np.nan
        return MeanDifference(n, difference, *map(float, figures)), "two-way"

    def anova(self, factors: Sequence[str], cells: Mapping[Key, Members]) -> list[Effect]:
        levels = [list(dict.fromkeys(each)) for each in zip(*cells, strict=True)]
        if len(factors) > MAX_FACTORS or prod(map(len, levels)) > MAX_CELLS:
            raise DomainError(f"The limit is {MAX_FACTORS} factors and {MAX_CELLS:,} cells.")
        if len(cells) < prod(map(len, levels)):
            raise DomainError(_INCOMPLETE)
        members = [self._known(cells[key]) for key in product(*levels)]
        # As in the usual ANOVA, only people with the most cells are kept.
        having = np.bincount(self.people[np.concatenate(members)], minlength=1)
        members = [each[having[self.people[each]] == having.max()] for each in members]
        sets = {frozenset(self.people[each].tolist()) for each in members}
        if min(map(len, sets)) < 2 or sum(map(len, sets)) > len(frozenset().union(*sets)):
            raise DomainError(_INCOMPLETE)
        panels = [self._panel(each) for each in members]
        effects = []
        for name, weights in anova_terms(factors, [len(each) for each in levels]):
            estimates, variance, df, epsilon = two_way(panels, weights, self._cases.in_series)
            f, df1 = float(estimates @ estimates / variance), len(weights)
            p = float(fdtrc(epsilon * df1, epsilon * df1 * df, f))
            effects.append(
                Effect(name, f, df1, df1 * df, epsilon if df1 > 1 else np.nan, p, np.nan)
            )
        return effects

    def _rows_of(self, members: Members) -> NDArray[np.intp]:
        return np.concatenate([self._rows[at] for at in members])

    def _panel(self, members: Members) -> Panel:
        """Each person has the same weight, however many forecasts they made."""
        rows = self._rows_of(members)
        owners, _, counts, units, *_ = self._cases.only(rows)
        assert units is not None
        shares = (1 if counts is None else counts) / self._n[owners] / len(members)
        return Panel(self.people[owners], units, self._measure.values[rows], shares)
