"""Inputs that mean the same on several sheets."""

from xlbayes.catalog import Domain
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.workbook.cell import Field

PAYOFF = Domain(0.01, 10_000)
RISKY_PAYOFF = Field("risky_payoff", 4, "The gamble's payoff on a win", PAYOFF)
SAFE_PAYOFF = Field("safe_payoff", 3, "The sure payoff", Domain(0, PAYOFF.high))
CHANCE = Field("chance", 0.8, "The true chance of a win", PROBABILITY)
