"""Binomial and beta densities that keep their digits at large counts.

A difference of log-gammas loses seven digits at a million trials. The saddle-point form (Loader,
2000) splits the logarithm into terms that are all small.
"""

import numpy as np
from scipy.special import betaln, gammaln

from xlbayes.formula.expr import Num

_SMALL = 200  # counts up to which plain log-gammas are exact enough, and four times as fast


def binomial(wins: Num, losses: Num, chance: Num) -> Num:
    log_sequence = wins * np.log(chance) + losses * np.log1p(-chance)
    if np.all(wins + losses <= _SMALL):
        return np.exp(
            log_sequence + gammaln(wins + losses + 1) - gammaln(wins + 1) - gammaln(losses + 1)
        )
    return np.exp(np.where(wins * losses == 0, log_sequence, _log_binomial(wins, losses, chance)))


def beta_density(x: Num, a: Num, b: Num) -> Num:
    if np.all(a + b <= _SMALL):
        return np.exp((a - 1) * np.log(x) + (b - 1) * np.log1p(-x) - betaln(a, b))
    return np.exp(_log_binomial(a, b, x) + np.log(a * b / ((a + b) * (1 - x))) - np.log(x))


def _log_binomial(wins: Num, losses: Num, chance: Num) -> Num:
    trials = wins + losses
    rest = _stirling_error(trials) - _stirling_error(wins) - _stirling_error(losses)
    surprise = _deviance(wins, trials * chance) + _deviance(losses, trials * (1 - chance))
    return rest - surprise + np.log(trials / (2 * np.pi * wins * losses)) / 2


def _stirling_error(n: Num) -> Num:
    """ln n! less Stirling's approximation of it."""
    s = 1 / (n * n)
    series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / n
    return np.where(
        n > 15, series, gammaln(n + 1) - (n + 0.5) * np.log(n) + n - np.log(2 * np.pi) / 2
    )


def _deviance(count: Num, expected: Num) -> Num:
    excess = count - expected
    log_ratio = np.where(
        count > expected / 2, np.log1p(excess / expected), np.log(count / expected)
    )
    return count * log_ratio - excess
