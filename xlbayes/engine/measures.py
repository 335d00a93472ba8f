"""Signal detection: measures from data."""

from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Needs, Number, Option, cell_function, unchecked
from xlbayes.engine.detection import FaRate
from xlbayes.engine.quantities import (
    COUNT,
    POSITIVE,
    PROBABILITY,
    Level,
    are_counts,
    is_count,
    margin,
)
from xlbayes.formula.expr import Num
from xlbayes.formula.special import normal_density, z

CORRECTIONS = ("loglinear", "half", "none")
TASKS = ("yes-no", "2afc")
HitRate = Annotated[Num, Number("Share of signal trials answered yes", PROBABILITY)]
Correction = Annotated[str, Option("How to keep a rate away from 0 and 1", CORRECTIONS)]
Task = Annotated[str, Option("Yes/no, or two-alternative forced choice", TASKS)]
Hits = Annotated[Num, Number("Signals, or true cases, called yes", COUNT)]
Misses = Annotated[Num, Number("Signals, or true cases, called no", COUNT)]
FalseAlarms = Annotated[Num, Number("Noise trials, or other cases, called yes", COUNT)]
Rejections = Annotated[Num, Number("Noise trials, or other cases, called no", COUNT)]

_AT_AN_END = "hit_rate or fa_rate is 0 or 1 (SDT_RATE corrects such rates)"


def four_counts(for_rates: str) -> tuple[Needs, ...]:
    """What the counts of a yes/no table must meet. `for_rates` says what takes rates instead."""
    return (
        Needs(lambda hits, misses: hits + misses > 0, "there are no signal trials"),
        Needs(
            lambda false_alarms, correct_rejections: false_alarms + correct_rejections > 0,
            "there are no noise trials",
        ),
        Needs(
            lambda hits, misses, false_alarms, correct_rejections: (
                are_counts(hits, misses) & are_counts(false_alarms, correct_rejections)
            ),
            f"rates are given in place of counts (for rates, use {for_rates})",
        ),
    )


def inward_shift(yes: Num, total: Num) -> Num:
    """Half a trial away from none or all, and nothing for any other count."""
    return np.where(yes == 0, 0.5, np.where(yes == total, -0.5, 0))


def added_yes(yes: Num, total: Num, correction: Num) -> Num:
    """What a correction adds to the trials answered yes."""
    otherwise = np.where(correction == "half", inward_shift(yes, total), 0)
    return np.where(correction == "loglinear", 0.5, otherwise)


def added_trials(correction: Num) -> Num:
    """What a correction adds to the number of trials."""
    return np.where(correction == "loglinear", 1, 0)


@cell_function(
    closed_form=True,
    example=(20, 20),
    needs=(
        Needs(lambda yes, total: yes <= total, "yes is more than total"),
        Needs(
            lambda yes, total: is_count(yes, total),
            "yes is a rate in place of a count (multiply it by the number of trials)",
        ),
    ),
)
def sdt_rate(
    yes: Annotated[Num, Number("Trials answered yes", COUNT)],
    total: Annotated[Num, Number("All trials of that kind", POSITIVE)],
    correction: Correction = "loglinear",
) -> Num:
    """A hit or false-alarm rate from counts, corrected so that its z score exists.

    loglinear gives (yes + 0.5) / (total + 1). half moves only 0 and 1, by 1 / (2 × total).
    """
    return (yes + added_yes(yes, total, correction)) / (total + added_trials(correction))


@cell_function(closed_form=True, example=(0.9, 0.3), undefined=_AT_AN_END)
def sdt_dprime(hit_rate: HitRate, fa_rate: FaRate) -> Num:
    """Sensitivity d′ from two rates, assuming equal variance.

    z(H) − z(F).
    """
    return z(hit_rate) - z(fa_rate)


@cell_function(closed_form=True, example=(0.9, 0.3), undefined=_AT_AN_END)
def sdt_criterion(hit_rate: HitRate, fa_rate: FaRate) -> Num:
    """Criterion c from two rates, assuming equal variance.

    −(z(H) + z(F)) / 2.
    """
    return (-z(hit_rate) - z(fa_rate)) / 2


@cell_function(
    closed_form=True,
    example=(0.9, 0.3),
    needs=(
        Needs(
            lambda hit_rate, fa_rate: (
                (hit_rate > 0) & (hit_rate < 1) & (fa_rate > 0) & (fa_rate < 1)
            ),
            _AT_AN_END,
        ),
    ),
)
def sdt_beta(hit_rate: HitRate, fa_rate: FaRate) -> Num:
    """Likelihood ratio β from two rates, assuming equal variance.

    exp((z(F)² − z(H)²) / 2).
    """
    return np.exp((z(fa_rate) ** 2 - z(hit_rate) ** 2) / 2)


@cell_function(closed_form=True, example=(0.9, 0.3), undefined="both rates are 0, or both are 1")
def sdt_aprime(hit_rate: HitRate, fa_rate: FaRate) -> Num:
    """Sensitivity A′, which needs no z scores. Below chance it mirrors the value above.

    0.5 + (H − F)(1 + H − F) / (4H(1 − F)) when H ≥ F.
    """
    gap = hit_rate - fa_rate
    room = np.maximum(hit_rate, fa_rate) * (1 - np.minimum(hit_rate, fa_rate))
    return 0.5 + gap * (1 + abs(gap)) / (4 * room)


def _reluctance(hit_rate: Num, fa_rate: Num) -> Num:
    """1 − H − F, in the order that keeps a tiny rate."""
    return 1 - np.maximum(hit_rate, fa_rate) - np.minimum(hit_rate, fa_rate)


@cell_function(closed_form=True, example=(0.9, 0.3), undefined="each rate is 0 or 1")
def sdt_bpp(hit_rate: HitRate, fa_rate: FaRate) -> Num:
    """Grier's bias B″, from −1 (always yes) to 1 (always no).

    sign(H − F) × (H(1 − H) − F(1 − F)) / (H(1 − H) + F(1 − F)).
    """
    spread = hit_rate * (1 - hit_rate) + fa_rate * (1 - fa_rate)
    return abs(hit_rate - fa_rate) * _reluctance(hit_rate, fa_rate) / spread


@cell_function(closed_form=True, example=(0.9, 0.3), undefined="one rate is 0 and the other 1")
def sdt_bppd(hit_rate: HitRate, fa_rate: FaRate) -> Num:
    """Donaldson's bias B″D, from −1 (always yes) to 1 (always no).

    ((1 − H)(1 − F) − HF) / ((1 − H)(1 − F) + HF).
    """
    return _reluctance(hit_rate, fa_rate) / ((1 - hit_rate) * (1 - fa_rate) + hit_rate * fa_rate)


def separation(task: str) -> float:
    """z(H) − z(F) where d′ is 1."""
    return 2**0.5 if task == "2afc" else 1


def _z_variance(rate: Num, total: Num) -> Num:
    return rate * (1 - rate) / (total * normal_density(z(rate)) ** 2)


def _z_interval(yes: Num, total: Num, level: Num) -> tuple[Num, Num, Num]:
    """An uncorrected rate's z score, and how far its interval reaches down and up.

    Wald's interval stops short where none or all were yes. There it is Jeffreys's, from the
    chi-squared form of the beta quantile.
    """
    tail, centre = (1 - level) / 2, z((total + 0.5) / (total + 1))  # as if all were yes
    near, far = (
        -z(1 - np.exp(-(z(each / 2) ** 2) / (2 * total + 0.5))) for each in (tail, 1 - tail)
    )
    inwards, outwards, rate = centre - near, far - centre, yes / total
    usual = margin(np.sqrt(_z_variance(unchecked(sdt_rate)(yes, total), total)), level)
    return (
        np.where(yes == 0, -centre, np.where(yes == total, centre, z(rate))),
        np.where(yes == 0, outwards, np.where(yes == total, inwards, usual)),
        np.where(yes == 0, inwards, np.where(yes == total, outwards, usual)),
    )


class Summary(NamedTuple):
    """The measures of one yes/no table."""

    hit_rate: Num
    fa_rate: Num
    dprime: Num
    dprime_se: Num
    dprime_low: Num
    dprime_high: Num
    criterion: Num
    beta: Num
    aprime: Num
    bppd: Num


@cell_function(example=(18, 2, 6, 14), needs=four_counts("SDT_DPRIME and SDT_CRITERION"))
def sdt_summary(
    hits: Hits, misses: Misses, false_alarms: FalseAlarms, correct_rejections: Rejections,
    correction: Correction = "loglinear", level: Level = 0.95, task: Task = "yes-no",
) -> Summary:  # fmt: skip
    """The usual measures from four counts, from the corrected rates.

    dprime_se is Gourevitch and Galanter's. The interval for d′ is the same under every correction:
    Wald's around the uncorrected d′, with the log-linear standard error, and Jeffreys's limits for
    a rate of 0 or 1. A perfect score has no upper limit. For 2afc, a signal is a target in the
    first place, and d′ with its error and interval is divided by √2.
    """
    totals = hits + misses, false_alarms + correct_rejections
    rates = [
        unchecked(sdt_rate)(yes, total, correction)
        for yes, total in zip((hits, false_alarms), totals, strict=True)
    ]
    dprime, criterion, beta, aprime, bppd = (
        unchecked(measure)(*rates)
        for measure in (sdt_dprime, sdt_criterion, sdt_beta, sdt_aprime, sdt_bppd)
    )
    error = np.sqrt(_z_variance(rates[0], totals[0]) + _z_variance(rates[1], totals[1]))
    z_hit, hit_down, hit_up = _z_interval(hits, totals[0], level)
    z_fa, fa_down, fa_up = _z_interval(false_alarms, totals[1], level)
    low = z_hit - z_fa - np.sqrt(hit_down**2 + fa_up**2)
    high = z_hit - z_fa + np.sqrt(hit_up**2 + fa_down**2)
    low = np.where(hits + correct_rejections == 0, np.nan, low)
    high = np.where(misses + false_alarms == 0, np.nan, high)
    if task == "2afc":
        dprime, error, low, high = (each / separation(task) for each in (dprime, error, low, high))
    beta = np.where(abs(dprime) < 100, beta, np.nan)  # an infinite d′ has no β
    return Summary(rates[0], rates[1], dprime, error, low, high, criterion, beta, aprime, bppd)
