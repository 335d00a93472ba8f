"""The ideal observer (Fisher, 2014)."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from xlbayes.catalog import Needs, Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.detection import sdt_cr, sdt_fa, sdt_hit, sdt_miss, z_fa, z_hit
from xlbayes.engine.quantities import Criterion, DPrime, Prior
from xlbayes.formula.expr import Num
from xlbayes.formula.special import normal_density

Hit = Annotated[Num, Number("Payoff of a hit")]
Miss = Annotated[Num, Number("Payoff of a miss")]
FalseAlarm = Annotated[Num, Number("Payoff of a false alarm")]
Rejection = Annotated[Num, Number("Payoff of a correct rejection")]

RISK_LIMIT = 4.0  # the risk-averse criterion is sought this far either side of 0
RISK_STEP = 0.05
_RISK_TIE = 1e-9  # of peaks this nearly equal, the lowest criterion is taken

_RATES = [unchecked(rate) for rate in (sdt_hit, sdt_miss, sdt_fa, sdt_cr)]


def outcome_rates(dprime: Num, criterion: Num) -> list[Num]:
    """The rates of hits, misses, false alarms and correct rejections."""
    return [rate(dprime, criterion) for rate in _RATES]


def state_means(rates: Sequence[Num], values: Sequence[Num]) -> tuple[Num, Num]:
    """The mean of the outcomes' values on signal trials, and on noise trials."""
    hit, miss, alarm, rejection = (rate * value for rate, value in zip(rates, values, strict=True))
    return hit + miss, alarm + rejection


def squared_deviations(payoffs: Sequence[Num], mean: Num) -> list[Num]:
    """The square of each payoff's distance from the mean."""
    return [(payoff - mean) ** 2 for payoff in payoffs]


def _mean(rates: Sequence[Num], prior: Num, values: Sequence[Num]) -> Num:
    signal, noise = state_means(rates, values)
    return prior * signal + (1 - prior) * noise


def _moments(dprime: Num, criterion: Num, prior: Num, *payoffs: Num) -> tuple[Num, Num]:
    rates = outcome_rates(dprime, criterion)
    mean = _mean(rates, prior, payoffs)
    return mean, _mean(rates, prior, squared_deviations(payoffs, mean))


@cell_function(closed_form=True, example=(2, 0, 0.5, 10, -10, -5, 5))
def eu_value(
    dprime: DPrime, criterion: Criterion, prior: Prior,
    hit: Hit, miss: Miss, false_alarm: FalseAlarm, correct_rejection: Rejection,
) -> Num:  # fmt: skip
    """Expected utility of a trial: each outcome's payoff, weighted by its probability.

    prior × (H × hit + (1 − H) × miss) + (1 − prior) × (F × false_alarm + (1 − F) ×
    correct_rejection), for the hit and false-alarm rates H and F.
    """
    return _mean(
        outcome_rates(dprime, criterion), prior, (hit, miss, false_alarm, correct_rejection)
    )


@cell_function(closed_form=True, example=(2, 0, 0.5, 10, -10, -5, 5))
def eu_variance(
    dprime: DPrime, criterion: Criterion, prior: Prior,
    hit: Hit, miss: Miss, false_alarm: FalseAlarm, correct_rejection: Rejection,
) -> Num:  # fmt: skip
    """Variance of a trial's payoff around its expected utility.

    Σ probability × (payoff − expected utility)², over the four outcomes.
    """
    return _moments(dprime, criterion, prior, hit, miss, false_alarm, correct_rejection)[1]


def stakes(prior: Num, *payoffs: Num) -> tuple[Num, Num]:
    """What always answering yes gains on signals, and loses on noise."""
    hit, miss, false_alarm, correct_rejection = payoffs
    return prior * (hit - miss), (1 - prior) * (correct_rejection - false_alarm)


def best_beta(prior: Num, *payoffs: Num) -> Num:
    """The likelihood ratio above which a yes pays better than a no."""
    gain, loss = stakes(prior, *payoffs)
    return loss / gain


def has_best_criterion(
    dprime: Num, prior: Num, hit: Num, miss: Num, false_alarm: Num, correct_rejection: Num
) -> Num:
    """Whether expected value peaks at a finite criterion."""
    return (
        (dprime > 0) & (prior > 0) & (prior < 1) & (hit > miss) & (correct_rejection > false_alarm)
    )


@cell_function(
    closed_form=True,
    example=(2, 0.5, 10, -10, -5, 5),
    needs=(
        Needs(
            has_best_criterion,
            "dprime is not above 0, prior is 0 or 1, hit is not above miss, "
            "or correct_rejection is not above false_alarm",
        ),
    ),
)
def eu_criterion(
    dprime: DPrime, prior: Prior,
    hit: Hit, miss: Miss, false_alarm: FalseAlarm, correct_rejection: Rejection,
) -> Num:  # fmt: skip
    """The criterion with the highest expected utility, exactly.

    ln((1 − prior)(correct_rejection − false_alarm) / (prior × (hit − miss))) / d′.
    """
    return np.log(best_beta(prior, hit, miss, false_alarm, correct_rejection)) / dprime


@cell_function(
    example=(2, 0.5, 50, -10, -5, 5),
    undefined="no criterion does better than −4 or 4, or expected utility is never positive",
)
def eu_risk_criterion(
    dprime: DPrime, prior: Prior,
    hit: Hit, miss: Miss, false_alarm: FalseAlarm, correct_rejection: Rejection,
) -> Num:  # fmt: skip
    """The criterion between −4 and 4 with the highest expected utility over variance.

    There can be several peaks. All are compared, and of equal ones the lowest is taken.
    """
    arguments = np.broadcast_arrays(dprime, prior, hit, miss, false_alarm, correct_rejection)
    cases = np.reshape(arguments, (6, -1))
    best = [_highest_peak(*part) for part in np.array_split(cases, cases.size // 3000 + 1, axis=1)]
    return np.concatenate(best).reshape(arguments[0].shape)


def is_as_high(height: Num, peak: Num) -> Num:
    """Whether a height reaches a positive peak, but for rounding."""
    return height >= peak - _RISK_TIE * peak


def _highest_peak(*case: Floats) -> Floats:
    grid = np.linspace(-RISK_LIMIT, RISK_LIMIT, round(2 * RISK_LIMIT / RISK_STEP) + 1)
    height, slope = _ratio(grid, *(column[:, None] for column in case))
    row, left = np.nonzero((slope[:, :-1] > 0) & (slope[:, 1:] <= 0))
    peaks = [column[row] for column in case]
    low, high = grid[left], grid[left + 1]
    older, older_slope, at = low, slope[row, left], high
    for _ in range(7):  # the secant method, which needs five steps from so close
        top, at_slope = _ratio(at, *peaks)
        step = np.where(at_slope == older_slope, 0, (at - older) / (at_slope - older_slope))
        older, older_slope, at = at, at_slope, np.clip(at - step * at_slope, low, high)
    ends = np.maximum(height[:, 0], height[:, -1])
    highest = ends.copy()
    np.maximum.at(highest, row, top)
    wins = (top > 0) & is_as_high(top, highest[row]) & ~is_as_high(ends[row], top)
    best = np.full(len(ends), np.nan)
    np.fmin.at(best, row[wins], at[wins])
    return best


def _ratio(criterion: Floats, dprime: Floats, prior: Floats, *payoffs: Floats) -> tuple[Num, Num]:
    """Expected utility over variance, and a number with the sign of its slope."""
    mean, variance = _moments(dprime, criterion, prior, *payoffs)
    signal, noise = (
        normal_density(z_hit(dprime, criterion)),
        normal_density(z_fa(dprime, criterion)),
    )
    changes = [-signal, signal, -noise, noise]
    mean_slope = _mean(changes, prior, payoffs)
    variance_slope = _mean(changes, prior, squared_deviations(payoffs, mean))
    return mean / variance, mean_slope - mean * variance_slope / variance


def parabola_top(before: Num, here: Num, after: Num) -> Num:
    """Where a parabola through three neighbours peaks, in steps from the middle one."""
    bend = 2 * here - before - after
    return np.where(bend > 0, (after - before) / (2 * bend), 0)


def parabola_height(before: Num, here: Num, after: Num, steps: Num) -> Num:
    """The parabola through three evenly spaced heights, `steps` from the middle one."""
    return here + steps * (after - before + steps * (before + after - 2 * here)) / 2
