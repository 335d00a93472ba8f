"""Signal detection: ratings and forced choice."""

from typing import Annotated, NamedTuple

import numpy as np
from scipy.special import log_ndtr

from xlbayes.catalog import Column, Domain, Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.detection import sdt_auc
from xlbayes.engine.quantities import COUNT, OPEN_PROBABILITY, are_counts
from xlbayes.errors import DomainError, listing
from xlbayes.formula.expr import Num
from xlbayes.formula.special import normal_density, phi, z

MAX_CATEGORIES = 200
_CLASSES = ("noise", "signal")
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


class RatingFit(NamedTuple):
    """The unequal-variance model that best fits a set of ratings."""

    mu: float
    sigma: float
    mu_se: float
    da: float
    auc: float
    loglik: float


@cell_function(
    gives="whole",
    example=([33, 6, 6, 11, 2], [3, 2, 2, 11, 33]),
    undefined="rates are given in place of counts, a rating has a count for one class and a blank "
    "for the other, or the counts do not identify the fit",
)
def sdt_fit(
    noise_counts: Annotated[Num, Column("Noise trials with each rating, lowest first", COUNT)],
    signal_counts: Annotated[Num, Column("Signal trials with each rating", COUNT)],
) -> RatingFit:
    """The unequal-variance model, fitted to ratings by maximum likelihood.

    mu and sigma are the signal's mean and standard deviation, and da is mu / √((1 + sigma²) / 2).
    Ratings that nobody used are left out.
    """
    counts = np.array([noise_counts, signal_counts])
    _check_counts(counts)
    in_use = counts.sum(axis=0) > 0
    counts = counts[:, in_use]
    _check_identified(counts, np.flatnonzero(in_use) + 1)
    # The signal's cuts are slope × the noise's cuts − intercept: the z-ROC line.
    start = z((counts + 0.5).cumsum(axis=1)[:, :-1] / (counts + 0.5).sum(axis=1, keepdims=True))
    slope = np.ptp(start[1]) / np.ptp(start[0])
    theta = np.append(start[0], [slope * start[0].mean() - start[1].mean(), slope])
    loglik, gradient, hessian = _likelihood(theta, counts)
    for _ in range(200):
        if not np.isfinite(hessian).all():
            break
        bends, axes = np.linalg.eigh(-hessian)
        step = axes @ (gradient @ axes / abs(bends))
        if abs(step).max() < 1e-9 and bends[0] > 0:
            intercept, slope = theta[-2:]
            mu, sigma = intercept / slope, 1 / slope
            mu_se = np.sqrt(((np.array([sigma, -mu * sigma]) @ axes[-2:]) ** 2 / bends).sum())
            da = mu / np.sqrt((1 + sigma**2) / 2)
            return RatingFit(mu, sigma, mu_se, da, unchecked(sdt_auc)(mu, sigma), loglik)
        for _ in range(40):
            tried = _likelihood(theta + step, counts)
            if tried[0] >= loglik * (1 + 1e-13):
                break
            step /= 2
        theta, (loglik, gradient, hessian) = theta + step, tried
    raise DomainError("The fit does not settle on one answer. Try merging rare ratings.")


def _check_counts(counts: Floats) -> None:
    for name, own, other in zip(_CLASSES, counts, counts[::-1], strict=True):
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


def _check_identified(counts: Floats, categories: Num) -> None:
    """`categories` numbers the ratings in use as they were given, from 1."""
    if not counts.sum(axis=1).all():
        raise DomainError("The fit needs both noise and signal trials.")
    if not 3 <= counts.shape[1] <= MAX_CATEGORIES:
        raise DomainError(
            f"The fit needs from 3 to {MAX_CATEGORIES} ratings in use, not {counts.shape[1]}."
        )
    # If one class has no trials between the other's extremes, a step fits better than any curve.
    lowest, highest = np.transpose([np.flatnonzero(own)[[0, -1]] for own in counts])
    for own, other in ((0, 1), (1, 0)):
        between = slice(lowest[own] + 1, highest[own])
        if counts[other, between].any():
            continue
        if (highest <= lowest[::-1]).any():
            why = "the ratings of noise and signal overlap too little (in one category at most)"
        elif (middle := categories[between]).size:
            where = "category" if middle.size == 1 else "categories"
            why = f"the middle {where} ({listing(middle, 10)}) of {_CLASSES[other]} "
            why += "is empty" if middle.size == 1 else "are empty"
        else:
            why = f"{_CLASSES[own]} has only one rating, or two neighbouring ones"
        raise DomainError(f"The fit is not identified: {why}.")


def _likelihood(theta: Floats, counts: Floats) -> tuple[float, Floats, Floats]:
    """The log likelihood of the cuts, intercept and slope, with its gradient and Hessian."""
    cuts, (intercept, slope), size = theta[:-2], theta[-2:], len(theta) - 2
    edges = np.empty((2, size + 2))
    edges[:, 0], edges[:, -1] = -np.inf, np.inf
    edges[:, 1:-1] = inner = np.array([cuts, slope * cuts - intercept])
    low, high = edges[:, :-1], edges[:, 1:]
    chances = np.where(low > 0, phi(-low) - phi(-high), phi(high) - phi(low))
    chances[(counts == 0) & (chances == 0)] = 1
    density, weights = normal_density(inner), counts / chances
    pull = density * (weights[:, :-1] - weights[:, 1:])  # the derivative by each inner edge

    moves = np.zeros((2, size + 2, size + 2))  # of each edge, by each parameter
    diagonal = np.arange(size)
    moves[:, diagonal + 1, diagonal] = [[1], [slope]]
    moves[1, 1:-1, -2], moves[1, 1:-1, -1] = -1, cuts
    flat = moves[:, 1:-1].reshape(2 * size, -1)
    gradient = pull.ravel() @ flat
    hessian = flat.T * (-inner * pull).ravel() @ flat
    moves[:, 1:-1] *= density[..., None]
    changes = (moves[:, 1:] - moves[:, :-1]).reshape(2 * size + 2, -1)  # of each chance
    hessian -= changes.T * (weights / chances).ravel() @ changes
    hessian[diagonal, -1] += pull[1]
    hessian[-1, diagonal] += pull[1]
    return (counts * np.log(chances)).sum(), gradient, hessian
