"""Distributions that work on numbers and on cells.

scipy's own functions do not always pass cells on, so the engine calls them through here.
"""

import numpy as np
from scipy import special

from xlbayes.formula.expr import Expr, Num, Op

phi = Op("NORMSDIST", special.ndtr)
z = Op("NORMSINV", special.ndtri)
#: The t that |T| exceeds with probability `tails`.
t_critical = Op("TINV", lambda tails, df: -special.stdtrit(df, tails / 2))

_normal = Op(
    "NORMDIST",
    lambda x, mean, sd, _: np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)),
)


def normal_density(x: Num, mean: Num = 0, sd: Num = 1) -> Num:
    """The height of the normal curve at x."""
    return _normal(x, mean, sd, False)


def _beta_quantile(q: Num, a: Num, b: Num) -> Num:
    found = special.betaincinv(a, b, q)
    if np.isnan(found).any():  # scipy gives up in the far tail, where the first term serves
        return np.where(np.isnan(found), np.exp((np.log(q * a) + special.betaln(a, b)) / a), found)
    return found


#: A difference of log-gammas loses a digit with each tenfold count. Past this one, scipy.stats is
#: worth its slow import.
_LARGE_COUNT = 1e6


def _beta_pdf(x: Num, a: Num, b: Num) -> Num:
    density = np.exp((a - 1) * np.log(x) + (b - 1) * np.log1p(-x) - special.betaln(a, b))
    if np.any(large := (a + b > _LARGE_COUNT) & (x > 1e-300)):  # below, it raises OverflowError
        from scipy.stats import beta

        return np.where(large, beta.pdf(np.where(large, x, 0.5), a, b), density)
    return density


def _binomial_pmf(wins: Num, trials: Num, chance: Num) -> Num:
    losses, gammaln = trials - wins, special.gammaln
    log_sequence = wins * np.log(chance) + losses * np.log1p(-chance)
    share = np.exp(log_sequence + gammaln(trials + 1) - gammaln(wins + 1) - gammaln(losses + 1))
    if np.any(large := (trials > _LARGE_COUNT) & (chance > 1e-300)):
        from scipy.stats import binom

        return np.where(large, binom.pmf(wins, trials, np.where(large, chance, 0.5)), share)
    return share


beta_quantile = Op("BETAINV", _beta_quantile)
beta_below = Op("BETADIST", lambda x, a, b: special.betainc(a, b, x))
_beta_density = Op("_xlfn.BETA.DIST", lambda x, a, b, _: _beta_pdf(x, a, b))
_binomial = Op("BINOMDIST", lambda k, n, p, _: _binomial_pmf(k, n, p))


def beta_above(x: Num, a: Num, b: Num) -> Num:
    """The upper tail. The mirror image's lower tail is faster, and is used where it is accurate."""
    if any(isinstance(arg, Expr) for arg in (x, a, b)) or np.all((x > 1e-3) & (b < 1000)):
        return beta_below(1 - x, b, a)
    return special.betaincc(a, b, x)


def beta_density(x: Num, a: Num, b: Num) -> Num:
    """For x strictly between 0 and 1: spreadsheets disagree about the ends."""
    return _beta_density(x, a, b, False)


def binomial(successes: Num, trials: Num, chance: Num) -> Num:
    """For a chance strictly between 0 and 1."""
    return _binomial(successes, trials, chance, False)


def phi_ratio(above: Num, below: Num) -> Num:
    """Φ(above) / Φ(below). On numbers it holds where both are too small for a float."""
    if isinstance(above, Expr) or isinstance(below, Expr):
        return phi(above) / phi(below)
    return np.exp(np.clip(special.log_ndtr(above) - special.log_ndtr(below), -708, 708))


def headroom(*factors: Num) -> float:
    """A power of 2 that keeps products of tiny probabilities from rounding to 0.

    It cancels in a ratio, so formulas do without it.
    """
    return 1 if any(isinstance(factor, Expr) for factor in factors) else 2.0**900
