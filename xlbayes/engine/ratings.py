"""Signal detection: ratings and forced choice."""

from typing import Annotated

import numpy as np
from scipy.special import log_ndtr

from xlbayes.catalog import Column, Domain, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import ordinal
from xlbayes.engine.binormal import RatingFit, RatingFits, RatingTests
from xlbayes.engine.quantities import COUNT, OPEN_PROBABILITY, Level, are_counts
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num
from xlbayes.formula.special import normal_density, z

_STEP = 0.125
_EVIDENCE = np.arange(-24, 16, _STEP)  # the trapezoid rule is exact to rounding on smooth bells


@cell_function(example=(0.8, 2))
def sdt_afc(
    proportion_correct: Annotated[
        Num, Number("Share of trials answered rightly", OPEN_PROBABILITY)
    ],
    alternatives: Annotated[Num, Number("Choices on each trial", Domain(2, 1000, whole=True))] = 2,
) -> Num:
    """Sensitivity d′ in forced choice, for an unbiased observer. It is negative below chance.

    √2 × z(proportion_correct) for two alternatives. For m of them, the d′ at which
    ∫ φ(x − d′) Φ(x)^(m − 1) dx is proportion_correct.
    """
    correct, alternatives = np.broadcast_arrays(proportion_correct, alternatives)
    dprime = np.array(np.sqrt(2) * z(correct))
    for count in np.unique(alternatives[alternatives > 2]):
        chosen = alternatives == count
        shares, back = np.unique(correct[chosen], return_inverse=True)
        parts = np.array_split(shares, len(shares) // 200 + 1)
        dprime[chosen] = np.concatenate([_afc(part, count) for part in parts])[back]
    return dprime


def _afc(correct: Floats, alternatives: float) -> Floats:
    """Newton's method on z(proportion correct), which is nearly linear in d′."""
    log_beats_all = (alternatives - 1) * log_ndtr(_EVIDENCE)
    right, wrong = np.exp(log_beats_all), -np.expm1(log_beats_all)
    weights = _STEP * np.transpose([right, wrong, right * _EVIDENCE, wrong * _EVIDENCE])
    side = np.where(correct > 0.5, -1, 1)  # work with the smaller of the two tails
    dprime = np.asarray(z(correct) - z(1 / alternatives))
    for _ in range(20):
        sums = normal_density(_EVIDENCE, dprime[:, None]) @ weights
        tail, moment = np.where(side > 0, sums[:, ::2].T, sums[:, 1::2].T)
        step = (z(tail) - side * z(correct)) * normal_density(z(tail)) / (moment - dprime * tail)
        dprime -= step
        if abs(step).max() < 1e-7:
            break
    return dprime


_NoiseCounts = Annotated[Num, Column("Noise trials with each rating, lowest first", COUNT)]
_SignalCounts = Annotated[Num, Column("Signal trials with each rating", COUNT)]
_EXAMPLE = ([33, 6, 6, 11, 2], [3, 2, 2, 11, 33])
NOT_COUNTS = (
    "rates are given in place of counts, a rating has a count for one class and a blank for the "
    "other"
)
_UNFITTED = f"{NOT_COUNTS}, or the counts do not identify the fit"


@cell_function(gives="whole", example=_EXAMPLE, undefined=_UNFITTED)
def sdt_fit(noise_counts: _NoiseCounts, signal_counts: _SignalCounts) -> RatingFit:
    """The unequal-variance model, fitted to ratings by maximum likelihood.

    mu and sigma are the signal's mean and standard deviation, and da is mu / √((1 + sigma²) / 2).
    Ratings that nobody used are left out.
    """
    return RatingFit(*(field[0] for field in _fitted(noise_counts, signal_counts).summary()))


@cell_function(gives="whole", example=_EXAMPLE, undefined=f"{NOT_COUNTS}, or a class has no trials")
def sdt_fit_tests(
    noise_counts: _NoiseCounts, signal_counts: _SignalCounts, level: Level = 0.95
) -> RatingTests:
    """Tests of SDT_FIT's model, intervals for sigma and da, and the area under the observed points.

    g2 is the likelihood ratio against the saturated model, and a small p_fit rejects the normal
    curves. p_equal_variance is that of the likelihood ratio against sigma = 1. Both p values are
    corrected for small counts. The intervals are Wald's, for sigma on its logarithm.
    auc_empirical needs no fit, so it is given where that fails.
    """
    counts = one_group(noise_counts, signal_counts)
    if not ordinal.has_both(counts).all():
        raise DomainError(ordinal.ONE_CLASS)
    return RatingTests(*np.ravel(RatingFits(counts).tests(level)))


@cell_function(gives="whole", example=_EXAMPLE, undefined=_UNFITTED)
def sdt_fit_criteria(noise_counts: _NoiseCounts, signal_counts: _SignalCounts) -> Num:
    """The criteria of SDT_FIT's model: one between each two ratings in use, lowest first.

    Each is measured from the midpoint of the means, in noise standard deviations, as SDT_HIT and
    SDT_FA take it.
    """
    criteria = _fitted(noise_counts, signal_counts).criteria()[0]
    return criteria[~np.isnan(criteria)]


def _fitted(noise_counts: Num, signal_counts: Num) -> RatingFits:
    fits = RatingFits(one_group(noise_counts, signal_counts))
    if fits.reasons[0]:
        raise DomainError(fits.reasons[0])
    return fits


def one_group(noise_counts: Num, signal_counts: Num) -> Floats:
    """A cell function's two columns of counts, checked, as a stack of one group."""
    counts = np.array([noise_counts, signal_counts])
    for name, own, other in zip(ordinal.CLASSES, counts, counts[::-1], strict=True):
        if (lone := np.isnan(own) & (other > 0)).any():
            raise DomainError(
                f"The {name} count of category {lone.argmax() + 1} is blank. "
                "Enter 0 if there were no such trials."
            )
        if not (own > 1).any() and not are_counts(*own[own > 0], 0):
            raise DomainError(
                f"The fit needs counts, but those for {name} are rates. "
                f"Multiply each category's share by the number of {name} trials."
            )
    return np.where(np.isnan(counts), 0.0, counts)[None]
