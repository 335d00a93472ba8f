"""Intervals and tests by Student's t, which is the normal distribution if `df` is infinite."""

from scipy import special

from xlbayes.formula.expr import Num
from xlbayes.formula.special import t_critical


def margin(standard_error: Num, df: Num, level: Num) -> Num:
    """Half the width of the interval."""
    return t_critical(1 - level, df) * standard_error


def p_value(statistic: Num, df: Num) -> Num:
    """The two-sided p value."""
    return 2 * special.stdtr(df, -abs(statistic))
