"""One look for every sheet."""

from dataclasses import dataclass, replace
from typing import Literal

# Okabe and Ito's colour-blind-safe palette. An outcome keeps its colour on every sheet.
BLUE, SKY, GREEN, ORANGE, RED, PINK = "0072B2", "56B4E9", "009E73", "E69F00", "D55E00", "CC79A7"
HIT, MISS, FALSE_ALARM, REJECTION = BLUE, ORANGE, RED, GREEN
OUTCOMES = HIT, MISS, FALSE_ALARM, REJECTION
CHOSEN, BEST = "000000", PINK
SERIES = (BLUE, RED, GREEN, PINK, ORANGE, SKY)
INK, NAVY, GREY, RULE, PAPER = "1F2933", "12395B", "616E7C", "CBD2D9", "F0F4F8"

DECIMALS = "#,##0.000"
WHOLE = "#,##0"
PERCENT = "0.0%"
ANY_SIZE = "[>=100000]0.00E+00;[<0.001]0.00E+00;0.000"  # for what is always above 0


@dataclass(frozen=True)
class Style:
    """How a cell looks."""

    font: str = "Calibri"
    size: float = 11
    bold: bool = False
    colour: str = INK
    fill: str | None = None
    number: str = "General"
    align: Literal["left", "center", "right", "centerContinuous"] = "left"
    vertical: Literal["top", "center"] = "center"
    wrap: bool = False
    shrink: bool = False
    underline: bool = False
    edges: str = ""  # any of l, r, t and b
    edge_colour: str = RULE

    def showing(self, number: str) -> "Style":
        return replace(self, number=number)

    def tinted(self, colour: str) -> "Style":
        """Filled with a pale shade of `colour`."""
        pale = bytes(round(255 - (255 - part) * 0.25) for part in bytes.fromhex(colour))
        return replace(self, fill=pale.hex().upper())


TITLE = Style(size=18, bold=True, colour=NAVY)
EQUATION = Style(font="Cambria", size=14, colour=NAVY, shrink=True)
HEADING = Style(bold=True, colour=NAVY, edges="b", edge_colour=NAVY)
LABEL = Style(shrink=True)
PROSE = Style(wrap=True, vertical="top")
NOTE = Style(size=10, colour=GREY, wrap=True, vertical="top")
LEAD = Style(colour=GREY)
ALERT = Style(bold=True, colour="B3261E")
VERDICT = Style(bold=True, colour=NAVY, wrap=True)
LINK = Style(bold=True, colour=BLUE, underline=True, vertical="top")
INPUT = Style(colour="0000C0", fill="FFF8DC", align="center", shrink=True, edges="lrtb")
RESULT = Style(bold=True, fill=PAPER, number=DECIMALS, align="center", shrink=True, edges="b")
HEADER = Style(size=10, bold=True, colour=GREY, align="center", wrap=True, edges="b")
SHORT_HEADER = replace(HEADER, wrap=False, shrink=True)  # for a row of one line
DATUM = Style(align="center", number=DECIMALS, shrink=True, edges="b")
WORKING = Style(size=9, colour=GREY, align="center")
