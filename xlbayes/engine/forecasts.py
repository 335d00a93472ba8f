"""Probability forecasts, judged by what then happened."""

from functools import cached_property
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlog1py, xlogy

from xlbayes.catalog import Column, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Label, Labelled, Labels
from xlbayes.engine.frequencies import Counts, counts_of, within_limit
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

Forecasts = Annotated[Num, Column("The probability given to the event in each case", PROBABILITY)]
Outcomes = Annotated[Any, Labels("What happened in each case")]
Event = Annotated[Any, Label("The outcome that was forecast: the event")]

THRESHOLD = 0.5
NO_CASES = "no case has both a forecast and an outcome"
EXAMPLE = [0.1, 0.1, 0.4, 0.6, 0.8, 0.9], [0, 0, 1, 0, 1, 1]


class BrierSummary(NamedTuple):
    """How good some forecasts were, and why."""

    n: Num
    events: Num
    brier: Num
    miscalibration: Num
    discrimination: Num
    uncertainty: Num
    skill: Num
    log_score: Num
    auc: Num
    p_if_true: Num
    p_if_false: Num


class Calibration(NamedTuple):
    """The steps of a reliability curve: a range of forecasts, and how often the event followed."""

    lowest: Floats
    highest: Floats
    n: NDArray[np.intp]
    events: NDArray[np.intp]
    mean_forecast: Floats
    event_rate: Floats


class TrackRecords:
    """How often each different forecast was made, and came true, in each of any number of groups.

    Groups are numbered from 0, no value may be missing, and no count may be 0.
    """

    def __init__(
        self,
        forecasts: Floats,
        happened: NDArray[np.bool_],
        groups: NDArray[np.intp] | None = None,
        size: int = 1,
        counts: Floats | None = None,
    ) -> None:
        # Probabilities sort as their bits do, and their sign bit is spare. So the outcome can
        # ride in the same number, and a plain sort does the work of a far slower argsort.
        cases = forecasts.view(np.uint64) << 1 | happened
        if groups is None or size == 1:
            groups = np.zeros(len(cases), np.intp)
        if size == 1 and counts is None:
            cases.sort()
        else:
            order = np.lexsort((cases, groups))
            cases, groups, counts = cases[order], groups[order], counts_of(order, counts)
        ranked, events = (cases >> 1).view(np.float64), (cases & 1).view(np.intp)
        first = _run_starts(ranked, groups)
        self._size, self._group, self._forecast = size, groups[first], ranked[first]
        if counts is None:
            self._n = np.diff(first, append=len(cases))
        else:
            whole = within_limit(counts).astype(np.int64)
            self._n, events = np.add.reduceat(whole, first), events * whole
        self._events = np.add.reduceat(events, first)

    @cached_property
    def calibration(self) -> tuple[NDArray[np.intp], Calibration]:
        """Each step's group, and the steps of the isotonic regression of outcomes on forecasts."""
        from scipy.optimize import isotonic_regression  # slow to load

        # Each group is lifted clear of the one before, so that one regression fits them all.
        lifted = self._events / self._n + 2 * self._group
        first = isotonic_regression(lifted, weights=self._n).blocks[:-1]
        # Rounding can leave two steps of one height.
        rates = np.add.reduceat(self._events, first) / np.add.reduceat(self._n, first)
        first = first[_run_starts(rates, self._group[first])]
        n, events, total = (
            np.add.reduceat(each, first)
            for each in (self._n, self._events, self._n * self._forecast)
        )
        last = first + np.diff(first, append=len(self._n)) - 1
        ends = self._forecast[first], self._forecast[last]
        return self._group[first], Calibration(*ends, n, events, total / n, events / n)

    def made(self, group: int) -> tuple[Floats, NDArray[np.intp]]:
        """A group's different forecasts, in rising order, and how often each was made."""
        own = slice(*self._group.searchsorted([group, group + 1]))
        return self._forecast[own], self._n[own]

    @np.errstate(divide="ignore", invalid="ignore")
    def summary(self, threshold: float) -> BrierSummary:
        """Each field for each group, with NaN where it is undefined."""
        p, yes, no = self._forecast, self._events, self._n - self._events
        events, others = self._total(yes), self._total(no)
        n = events + others
        brier = self._total(yes * (1 - p) ** 2 + no * p**2) / n
        group, steps = self.calibration
        step_errors = (steps.n - steps.events) * steps.event_rate
        recalibrated = np.bincount(group, step_errors, self._size) / n
        uncertainty = others * (events / n) / n
        log_score = self._total(-xlogy(yes, p) - xlog1py(no, -p)) / n
        # Whole numbers keep a small group exact after a huge one.
        before = np.append(0, no.cumsum())
        earlier_groups = before[self._group.searchsorted(np.arange(self._size))]
        outranked = before[1:] - earlier_groups[self._group] - no / 2
        called = p >= threshold
        return BrierSummary(
            n.astype(int),
            events.astype(int),
            brier,
            np.maximum(brier - recalibrated, 0),
            np.maximum(uncertainty - recalibrated, 0),
            uncertainty,
            np.where(uncertainty > 0, 1 - brier / uncertainty, np.nan),
            np.where(np.isfinite(log_score), log_score, np.nan),
            self._total(yes * outranked) / (events * others),
            self._total(yes * called) / events,
            self._total(no * called) / others,
        )

    def _total(self, values: Num) -> Floats:
        if self._size == 1:
            return np.atleast_1d(values.sum(dtype=float))
        return np.bincount(self._group, values, self._size).astype(float)


def _run_starts(values: Floats, groups: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each run of one value in one group begins."""
    new = np.ones(len(values), bool)
    new[1:] = (values[1:] != values[:-1]) | (groups[1:] != groups[:-1])
    return np.flatnonzero(new)


def judged(outcomes: Labelled, positive: Any, counts: Floats | None, *columns: Floats) -> list[Num]:
    """Whether the event happened, the counts and the columns, in the rows that lack nothing."""
    happened, did_not = outcomes.classes(positive)
    known = happened | did_not
    if counts is not None:
        known &= counts > 0
    for each in columns:
        known &= each == each
    if not known.any():
        raise DomainError(f"{NO_CASES.capitalize()}.")
    if positive is not None and outcomes.names and positive not in outcomes.names:
        raise DomainError("The event is not among the outcomes. If it never happened, use 0 and 1.")
    return [happened[known], counts_of(known, counts), *(each[known] for each in columns)]


@cell_function(example=EXAMPLE, gives="whole", undefined=NO_CASES)
def brier_summary(
    forecasts: Forecasts,
    outcomes: Outcomes,
    positive: Event = None,
    threshold: Annotated[
        Num, Number("The lowest forecast that counts as calling the event", PROBABILITY)
    ] = THRESHOLD,
    counts: Counts = None,
) -> BrierSummary:
    """The Brier score, as miscalibration − discrimination + uncertainty, and other scores.

    The parts come from isotonic regression. skill is 1 − brier / uncertainty. log_score is the
    mean of −ln(the probability given to what happened), and has no value if a sure forecast was
    wrong. p_if_true and p_if_false are the shares of events, and of other cases, that were called.
    """
    happened, counts, forecasts = judged(outcomes, positive, counts, forecasts)
    records = TrackRecords(forecasts, happened, counts=counts)
    return BrierSummary(*(each[0] for each in records.summary(threshold)))


@cell_function(example=EXAMPLE, gives="whole", undefined=NO_CASES)
def brier_calibration(
    forecasts: Forecasts, outcomes: Outcomes, positive: Event = None, counts: Counts = None
) -> Calibration:
    """The reliability curve: a row for each range of forecasts, with how often the event followed.

    Isotonic regression chooses the ranges, so that the event's rate rises from each to the next.
    """
    happened, counts, forecasts = judged(outcomes, positive, counts, forecasts)
    return TrackRecords(forecasts, happened, counts=counts).calibration[1]
