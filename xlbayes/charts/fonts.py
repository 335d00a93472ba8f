"""The installed fonts that can draw some text."""

from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

_PREFERRED = ("Arial", "Helvetica", "Liberation Sans")  # which journals ask for
_SHIPPED = "DejaVu Sans"  # with matplotlib


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """Font families in the order to try them, and the characters that none of them has."""
    regular = (font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400))
    installed = sorted({font.name for font in regular})
    families = [*[name for name in _PREFERRED if name in installed][:1], _SHIPPED]
    missing = set(text).difference(*map(_characters, families))
    for name in installed:
        if missing and not name.startswith("Last Resort") and missing & _characters(name):
            families.append(name)
            missing -= _characters(name)
    return families, missing


@cache
def _characters(family: str) -> frozenset[str]:
    return frozenset(map(chr, get_font(findfont(FontProperties(family=[family]))).get_charmap()))
