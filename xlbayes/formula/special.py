"""Distributions that work on numbers and on cells.

scipy's own functions do not always pass cells on, so the engine calls them through here.
"""

import numpy as np
from scipy import special

from xlbayes.formula.expr import Expr, Num, Op

phi = Op("NORMSDIST", special.ndtr)
z = Op("NORMSINV", special.ndtri)

_normal = Op(
    "NORMDIST",
    lambda x, mean, sd, _: np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)),
)


def normal_density(x: Num, mean: Num = 0, sd: Num = 1) -> Num:
    return _normal(x, mean, sd, False)


def phi_ratio(above: Num, below: Num) -> Num:
    """Φ(above) / Φ(below). On numbers it holds where both are too small for a float."""
    if isinstance(above, Expr) or isinstance(below, Expr):
        return phi(above) / phi(below)
    return np.exp(special.log_ndtr(above) - special.log_ndtr(below))
