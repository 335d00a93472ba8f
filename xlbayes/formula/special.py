"""Distributions that work on numbers and on cells.

scipy's own functions do not always pass cells on, so the engine calls them through here.
"""

import numpy as np
from scipy import special

from xlbayes.formula import saddle_point
from xlbayes.formula.expr import Expr, Num, Op

phi = Op("NORMSDIST", special.ndtr)
z = Op("NORMSINV", special.ndtri)

_normal = Op(
    "NORMDIST",
    lambda x, mean, sd, _: np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)),
)


def normal_density(x: Num, mean: Num = 0, sd: Num = 1) -> Num:
    return _normal(x, mean, sd, False)


beta_quantile = Op("BETAINV", lambda q, a, b: special.betaincinv(a, b, q))
_beta_below = Op("BETADIST", lambda x, a, b: special.betainc(a, b, x))
_beta_density = Op("_xlfn.BETA.DIST", lambda x, a, b, _: saddle_point.beta_density(x, a, b))
_binomial = Op("BINOMDIST", lambda k, n, p, _: saddle_point.binomial(k, n - k, p))


def beta_above(x: Num, a: Num, b: Num) -> Num:
    if any(isinstance(arg, Expr) for arg in (x, a, b)):
        return _beta_below(1 - x, b, a)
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
    return np.exp(special.log_ndtr(above) - special.log_ndtr(below))
