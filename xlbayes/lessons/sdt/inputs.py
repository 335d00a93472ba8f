"""Inputs that mean the same on several sheets."""

from dataclasses import replace

from xlbayes.catalog import Domain
from xlbayes.engine.observer import has_best_criterion, stakes
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import first_of
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.dashboard import Dashboard, Unless

DPRIME = Field("dprime", 1, "Sensitivity d′", Domain(-6, 6))
KEENER_DPRIME = replace(DPRIME, default=2)
CRITERION = Field("criterion", 0, "Criterion c", Domain(-4, 4))
PRIOR = Field("prior", 0.5, "Prior probability of a signal", Domain(0, 1))

ANSWERS = ("Answer yes", "Answer no")
STATES = ("Signal: hit, miss", "Noise: false alarm, correct rejection")

_PAYOFFS = [
    Field(f"payoff_{name.replace(' ', '_')}", default, f"The payoff of a {name}", Domain(-1e6, 1e6))
    for name, default in {"hit": 10, "miss": -10, "false alarm": -5, "correct rejection": 5}.items()
]


def payoff_inputs(board: Dashboard) -> list[Cell]:
    """The four payoffs, as a matrix."""
    board.gap()
    board.heading("Payoffs")
    return board.matrix(
        ANSWERS, STATES, lambda row, column, i: board.input_at(row, column, _PAYOFFS[i])
    )


def no_best_criterion(dprime: Num, prior: Num, *payoffs: Num) -> Unless:
    """When EU_CRITERION is undefined, and what to do instead."""
    gain, loss = stakes(prior, *payoffs)
    advice = first_of(
        ((dprime < 0) & (gain < 0) & (loss < 0), "d′ and payoffs are reversed"),
        (abs(gain - loss) <= 1e-12 * abs(gain), "always yes, or always no"),
        (gain > loss, "always answer yes"),
        otherwise="always answer no",
    )
    return [(~has_best_criterion(dprime, prior, *payoffs), advice)]
