"""Signal detection: the model.

Noise is N(0, 1) and signal N(dprime, sigma). The answer is "yes" above the cut, dprime/2 + c.
"""

from typing import Annotated

import numpy as np

from xlbayes.catalog import Domain, Number, cell_function, unchecked
from xlbayes.engine.quantities import (
    OPEN_PROBABILITY,
    POSITIVE,
    PROBABILITY,
    Criterion,
    DPrime,
    Prior,
)
from xlbayes.formula.expr import Num
from xlbayes.formula.special import phi, phi_ratio, z

Sigma = Annotated[Num, Number("Standard deviation of the signal; that of noise is 1", POSITIVE)]
FaRate = Annotated[Num, Number("Share of noise trials answered yes", PROBABILITY)]


def z_hit(dprime: Num, criterion: Num, sigma: Num = 1) -> Num:
    """The z score of the hit rate."""
    return (dprime / 2 - criterion) / sigma


def z_miss(dprime: Num, criterion: Num, sigma: Num = 1) -> Num:
    """The z score of the miss rate."""
    return (criterion - dprime / 2) / sigma


def z_fa(dprime: Num, criterion: Num) -> Num:
    """The z score of the false-alarm rate."""
    return -dprime / 2 - criterion


def z_roc(dprime: Num, z_of_fa: Num, sigma: Num = 1) -> Num:
    """The ROC curve on z axes, where it is a line."""
    return (dprime + z_of_fa) / sigma


@cell_function(closed_form=True, example=(1, 0))
def sdt_hit(dprime: DPrime, criterion: Criterion, sigma: Sigma = 1) -> Num:
    """Hit rate: the share of signals answered yes.

    Φ((d′/2 − c) / σ).
    """
    return phi(z_hit(dprime, criterion, sigma))


@cell_function(closed_form=True, example=(1, 0))
def sdt_miss(dprime: DPrime, criterion: Criterion, sigma: Sigma = 1) -> Num:
    """Miss rate: the share of signals answered no.

    Φ((c − d′/2) / σ).
    """
    return phi(z_miss(dprime, criterion, sigma))


@cell_function(closed_form=True, example=(1, 0))
def sdt_fa(dprime: DPrime, criterion: Criterion) -> Num:
    """False-alarm rate: the share of noise trials answered yes.

    Φ(−d′/2 − c).
    """
    return phi(z_fa(dprime, criterion))


@cell_function(closed_form=True, example=(1, 0))
def sdt_cr(dprime: DPrime, criterion: Criterion) -> Num:
    """Correct-rejection rate: the share of noise trials answered no.

    Φ(d′/2 + c).
    """
    return phi(_cut(dprime, criterion))


@cell_function(closed_form=True, example=(1, 0))
def sdt_cut(dprime: DPrime, criterion: Criterion) -> Num:
    """The absolute criterion: the strength of evidence above which the answer is yes.

    d′/2 + c, measured from the mean of noise.
    """
    return dprime / 2 + criterion


_cut = unchecked(sdt_cut)


@cell_function(closed_form=True, example=(1, 0, 2))
def sdt_lr(dprime: DPrime, criterion: Criterion, sigma: Sigma = 1) -> Num:
    """The model's β: the likelihood ratio of signal to noise at the cut, for any sigma.

    φ((c − d′/2) / σ) / (σ × φ(d′/2 + c)).
    """
    cut, signal = _cut(dprime, criterion), z_miss(dprime, criterion, sigma)
    return np.exp((cut - signal) * (cut + signal) / 2) / sigma


@cell_function(closed_form=True, example=(1, 0.2))
def sdt_roc(dprime: DPrime, fa_rate: FaRate, sigma: Sigma = 1) -> Num:
    """The hit rate that the ROC curve reaches at a false-alarm rate.

    Φ((d′ + z(F)) / σ); 0 at 0 and 1 at 1.
    """
    at_end = (fa_rate == 0) | (fa_rate == 1)
    return np.where(at_end, fa_rate, phi(z_roc(dprime, z(fa_rate), sigma)))


@cell_function(closed_form=True, example=(1,))
def sdt_auc(dprime: DPrime, sigma: Sigma = 1) -> Num:
    """Area under the model's ROC curve.

    Φ(d′ / √(1 + σ²)).
    """
    return phi(dprime / np.sqrt(1 + sigma**2))


@cell_function(closed_form=True, example=(2, 0, 0.1))
def sdt_post(
    dprime: DPrime,
    criterion: Criterion,
    prior: Prior,
    response: Annotated[Num, Number("1 for yes, 0 for no", Domain(0, 1, whole=True))] = 1,
) -> Num:
    """Probability that there was a signal, given the answer.

    After a yes, prior × H / (prior × H + (1 − prior) × F). After a no, 1 − H and 1 − F stand for
    the hit and false-alarm rates H and F.
    """
    yes = response == 1
    noise = np.where(yes, z_fa(dprime, criterion), _cut(dprime, criterion))
    signal = np.where(yes, z_hit(dprime, criterion), z_miss(dprime, criterion))
    return prior / (prior + (1 - prior) * phi_ratio(noise, signal))


def critical_z(significance: Num, tails: Num) -> Num:
    """The z beyond which a result is significant."""
    return -z(significance / tails)


def expected_z(effect: Num, n: Num) -> Num:
    """The mean of the test statistic when the effect is real: the test's d′."""
    return effect * np.sqrt(n)


@cell_function(closed_form=True, example=(0.5, 25))
def sdt_power(
    effect: Annotated[Num, Number("Effect size: the true difference, in standard deviations")],
    n: Annotated[Num, Number("Sample size", POSITIVE)],
    significance: Annotated[Num, Number("Significance level α", OPEN_PROBABILITY)] = 0.05,
    tails: Annotated[Num, Number("Tails of the test", Domain(1, 2, whole=True))] = 2,
) -> Num:
    """Power of the one-sample z test: the hit rate of a significance test.

    Φ(effect × √n − z(1 − α / tails)), and with two tails also Φ(−effect × √n − z(1 − α / 2)).
    A one-tailed test looks for a positive effect.
    """
    shift, critical = expected_z(effect, n), critical_z(significance, tails)
    return phi(shift - critical) + np.where(tails == 2, phi(-shift - critical), 0)
