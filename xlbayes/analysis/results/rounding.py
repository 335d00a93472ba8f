"""Numbers as a reader wants them."""

from math import isinf, isnan

ALPHA = 0.05  # the level of every test
P_VALUES = "p", "p_holm", "p_fit", "p_equal_variance"  # columns
_MOST_DECIMALS = 6


def figure(value: float, decimals: int = 3, ends_at_one: bool = True) -> str:
    """With more decimals where these would round a value to 0, or to 1 if its scale ends there."""
    if isnan(value):
        return "-"
    if isinf(value):
        return "∞" if value > 0 else "-∞"
    ends = (0, 1) if ends_at_one else (0,)
    if abs(value) < 1 and round(value, decimals) in ends:
        enough = (n for n in range(decimals, _MOST_DECIMALS + 1) if round(value, n) not in ends)
        decimals = next(enough, decimals)
    return f"{value:z.{decimals}f}"


def two_decimals(value: float) -> str:
    """With a true minus sign, for a sentence."""
    return f"{value:z.2f}".replace("-", "−")


def percent(share: float) -> str:
    """Whole, unless that would show 0% or 100% for a share that only comes near it."""
    return f"{share:.{len(figure(share, 2)) - len('0.00')}%}"


def amount(value: float) -> str:
    """A count or degrees of freedom, which has decimals only if it is not whole."""
    return "-" if isnan(value) else f"{value:.2f}".rstrip("0").rstrip(".")


def p_value(p: float) -> str:
    """As journals ask. One that is just under the level is never rounded up to it."""
    if isnan(p):
        return "-"
    if not 0.001 <= p <= 0.999:
        return "< .001" if p < 0.001 else "> .999"
    if p < ALPHA <= round(p, 3):
        return "< .05"
    return f"{p:.3f}".removeprefix("0")
