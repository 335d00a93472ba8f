"""How well a Brier score is known, and whether two of them differ."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtri

from xlbayes.catalog import Column, Domain, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Labelled
from xlbayes.engine import student_t
from xlbayes.engine.clusters import Clusters
from xlbayes.engine.dependence import Cases
from xlbayes.engine.forecasts import EXAMPLE, NO_CASES, Event, Forecasts, Outcomes, judged
from xlbayes.engine.frequencies import Counts
from xlbayes.engine.quantities import Level
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

Times = Annotated[Num, Column("When each case was, as a number, if they are a series")]
Lag = Annotated[
    Num, Number("Newey and West's lag, if you want your own", Domain(0, 1e6, whole=True))
]

FEW_EVENTS = 10
_MORE_EVENTS = 3
_UNSEEN = 0.6  # of a case
_ROUNDING = 1e-26  # a variance this small is none


class BrierInterval(NamedTuple):
    """A Brier score, with its interval and standard error."""

    n: Num
    brier: Num
    low: Num
    high: Num
    se: Num
    df: Num


@np.errstate(divide="ignore", invalid="ignore")
def score_limits(
    brier: Num, error: Num, df: Num, effective: Num, extremes: Num, level: float = 0.95
) -> tuple[Num, Num]:
    """Quantiles of beta distributions with the score's mean and variance.

    A record may by luck hold none of the rare, large losses. So each limit adds part of one of the
    `effective` cases, with the mean loss had every case gone well, or badly: the two `extremes`.
    """
    tail = (1 - level) / 2
    widening = student_t.margin(1.0, df, level) / ndtri(1 - tail)
    limits = []
    for extreme, share in zip(extremes, (tail, 1 - tail), strict=True):
        step = (extreme - brier) / (effective + 1)
        mean = brier + _UNSEEN * step
        variance = (error * widening) ** 2 + _UNSEEN * step**2
        size = mean * (1 - mean) / variance
        limit = betaincinv(mean * size, (1 - mean) * size, share)
        limits.append(np.where((mean * (1 - mean) <= 0) | (variance < _ROUNDING), mean, limit))
    given = (df > 0) & (extremes[1] > extremes[0])
    low, high = np.minimum(limits[0], brier), np.maximum(limits[1], brier)
    return np.where(given, low, np.nan), np.where(given, high, np.nan)


def extreme_losses(forecasts: Floats) -> tuple[Floats, Floats]:
    """Each case's loss if the likelier outcome follows, and if the other does."""
    doubt = np.minimum(forecasts, 1 - forecasts)
    return doubt**2, (1 - doubt) ** 2


@np.errstate(divide="ignore", invalid="ignore")
def score_forecasts(
    forecasts: Floats, happened: NDArray[np.bool_], cases: Cases, level: float = 0.95
) -> BrierInterval:
    """BRIER_INTERVAL in each group."""
    n, (brier, error, df, effective) = cases.n, cases.estimate((forecasts - happened) ** 2)
    effective = np.minimum(effective, cases.effective(happened))
    extremes = [cases.total(each) / n for each in extreme_losses(forecasts)]
    return BrierInterval(
        n, brier, *score_limits(brier, error, df, effective, extremes, level), error, df
    )


def _cases(
    outcomes: Labelled,
    positive: Any,
    clusters: Labelled | None,
    times: Floats | None,
    lag: int | None,
    counts: Floats | None,
    *forecasts: Floats,
) -> list[Any]:
    """The forecasts, the outcomes and their `Cases`, in the rows that lack nothing."""
    if lag is not None and times is None:
        times = np.arange(len(forecasts[0]), dtype=float)
    if clusters is not None and times is not None:
        raise DomainError("Give clusters or a series, not both. Cases of one time are one cluster.")
    labels = times if clusters is None else clusters.codes
    shared = [] if labels is None else [labels]
    happened, counts, *columns = judged(outcomes, positive, counts, *forecasts, *shared)
    units = np.unique(columns.pop(), return_inverse=True)[1] if shared else None
    groups = np.zeros(len(happened), np.intp)
    return [*columns, happened, Cases(groups, 1, counts, units, times is not None, lag)]


@cell_function(example=EXAMPLE, gives="whole", undefined=NO_CASES)
def brier_interval(
    forecasts: Forecasts,
    outcomes: Outcomes,
    positive: Event = None,
    level: Level = 0.95,
    clusters: Clusters = None,
    counts: Counts = None,
    times: Times = None,
    lag: Lag = None,
) -> BrierInterval:
    """The Brier score with its interval, which reaches further up than down if events are rare.

    With clusters, the standard error comes from leaving out one at a time. With times, it is Newey
    and West's; a lag without times takes the rows to be in order. There is no interval from one
    case or cluster, or if every forecast is 0.5.
    """
    forecasts, happened, cases = _cases(outcomes, positive, clusters, times, lag, counts, forecasts)
    return BrierInterval(*(each[0] for each in score_forecasts(forecasts, happened, cases, level)))


class BrierComparison(NamedTuple):
    """Two Brier scores on the same cases, and their difference with its interval and test."""

    n: Num
    brier_a: Num
    brier_b: Num
    difference: Num
    low: Num
    high: Num
    t: Num
    df: Num
    p: Num


@np.errstate(divide="ignore", invalid="ignore")
def compare_forecasts(
    a: Floats, b: Floats, happened: NDArray[np.bool_], cases: Cases, level: float = 0.95
) -> BrierComparison:
    """BRIER_COMPARE in each group."""
    n, losses = cases.n, [(each - happened) ** 2 for each in (a, b)]
    brier_a, brier_b = (cases.total(each) / n for each in losses)
    difference, error, df, _ = cases.estimate(losses[0] - losses[1])
    error = np.where(error > 1e-13 * (brier_a + brier_b), error, np.nan)
    # A few events cannot show how much the difference varies. So the error rises towards that of
    # two equally good forecasts, between which the chance lies midway, by at most a few events.
    midway, rate = (a + b) / 2, cases.total(happened) / n
    effective = cases.effective(happened - midway)
    surprises = cases.total(np.minimum(midway, 1 - midway)) / n
    if (few := np.min([rate, 1 - rate, surprises], axis=0) * effective < FEW_EVENTS).any():
        steps = 4 * (a - b) ** 2  # the square of what an event does to a case's difference
        if_equal = cases.total(steps * midway * (1 - midway)) / n / effective
        at_most = error**2 + _MORE_EVENTS * cases.total(steps) / n / effective**2
        error = np.where(few, np.maximum(error, np.sqrt(np.minimum(if_equal, at_most))), error)
    reach, t = student_t.margin(error, df, level), difference / error
    interval = difference - reach, difference + reach
    p = student_t.p_value(t, df)
    return BrierComparison(n, brier_a, brier_b, difference, *interval, t, df, p)


@cell_function(
    example=(EXAMPLE[0], [0.4, 0.2, 0.5, 0.5, 0.4, 0.7], EXAMPLE[1]),
    gives="whole",
    undefined=NO_CASES,
)
def brier_compare(
    forecasts_a: Forecasts,
    forecasts_b: Forecasts,
    outcomes: Outcomes,
    positive: Event = None,
    level: Level = 0.95,
    clusters: Clusters = None,
    counts: Counts = None,
    times: Times = None,
    lag: Lag = None,
) -> BrierComparison:
    """The paired t test of two forecasters on their common cases: a's Brier score less b's.

    Below 0, a was better; p is two-sided. Clusters and times are as in BRIER_INTERVAL. With under
    10 events, other cases or expected surprises, the error is raised towards that of two equally
    good forecasters. There is no interval if the difference is the same in every case.
    """
    a, b, happened, cases = _cases(
        outcomes, positive, clusters, times, lag, counts, forecasts_a, forecasts_b
    )
    return BrierComparison(*(each[0] for each in compare_forecasts(a, b, happened, cases, level)))
