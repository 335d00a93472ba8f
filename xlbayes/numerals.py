"""Numbers as people write them."""


def in_full(number: object) -> str:
    """With every digit that tells it from its neighbours, and no point if it is whole."""
    return str(number).removesuffix(".0")


def from_percent(percentage: float) -> float:
    """Rounded, so that 57.3% is the number that 0.573 is."""
    return float(f"{percentage / 100:.15g}")
