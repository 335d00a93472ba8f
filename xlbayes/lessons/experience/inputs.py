"""Inputs that mean the same on several sheets."""

from dataclasses import replace

from xlbayes.catalog import Domain
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.lessons.lesson import SEED
from xlbayes.workbook.cell import Field

PAYOFF = Domain(0.01, 10_000)
RISKY_PAYOFF = Field("risky_payoff", 4, "The gamble's payoff on a win", PAYOFF, slider=(1, 40, 1))
SAFE_PAYOFF = Field(
    "safe_payoff", 3, "The sure payoff", Domain(0, PAYOFF.high), slider=(0, 10, 0.1)
)
CHANCE = Field("chance", 0.8, "The true chance of a win", PROBABILITY, slider=(0, 1, 0.01))
#: By default, luck under which the learners part ways.
LUCK = replace(SEED, default=61)
