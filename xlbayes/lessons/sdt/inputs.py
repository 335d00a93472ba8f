"""Inputs that mean the same on several sheets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from xlbayes.catalog import Domain
from xlbayes.engine import eu_criterion
from xlbayes.engine.observer import best_beta, has_best_criterion, stakes
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.sheet import first_of, join
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.dashboard import Dashboard, Unless

DPRIME = Field("dprime", 1, "Sensitivity d′", Domain(-6, 6), slider=(0, 4, 0.1))
KEENER_DPRIME = replace(DPRIME, default=2)
CRITERION = Field("criterion", 0, "Criterion c", Domain(-4, 4), slider=(-3, 3, 0.05))
PRIOR = Field("prior", 0.5, "Prior probability", Domain(0, 1), slider=(0, 1, 0.01))
SIGNAL_NAME = Field("signal_name", "Signal", "The name of the signal")
NOISE_NAME = Field("noise_name", "Noise", "The name of the noise")

ANSWERS = ("Answer yes", "Answer no")

OUTCOMES = ("hit", "miss", "false_alarm", "correct_rejection")
#: Payoffs under which attitudes to risk and loss move the best criterion.
LARGE_HIT_PAYOFFS = (50, -10, -5, 5)


class Names(NamedTuple):
    """What a sheet calls signal and noise. They read best at the start of a label."""

    signal: Cell
    noise: Cell

    @property
    def states(self) -> tuple[Num, Num]:
        """The row labels of a matrix of outcomes."""
        return join(self.signal, ": hit, miss"), join(self.noise, ": false alarm, rejection")

    @property
    def prior(self) -> Num:
        """The label of the prior."""
        return join("Prior p = P(", self.signal, ")")


def name_inputs(board: Dashboard) -> Names:
    """`signal_name` and `noise_name`, side by side in one row. A blank one has its default."""
    fields = SIGNAL_NAME, NOISE_NAME
    board.put(board.row, 2, "Names of the two cases")
    typed = [board.input_at(board.row, column, field) for column, field in enumerate(fields, 3)]
    board.row += 1
    # Labels must outlast a bad input, so these are not blanked as steps are.
    shown = [board.step(None, cell) for cell in typed]
    for step, cell, field in zip(shown, typed, fields, strict=True):
        step.content = IF(cell == "", field.default, join(cell, ""))
    return Names(*shown)


def payoff_inputs(board: Dashboard, defaults: Sequence[float]) -> list[Cell]:
    """The payoffs of a hit, a miss, a false alarm and a correct rejection, in four rows."""
    return [
        board.input(
            Field(
                f"payoff_{outcome}",
                default,
                f"Payoff of a {outcome.replace('_', ' ')}",
                Domain(-1e6, 1e6),
                slider=(-100, 100, 1),
            )
        )
        for outcome, default in zip(OUTCOMES, defaults, strict=True)
    ]


def _no_best_criterion(dprime: Num, prior: Num, *payoffs: Num) -> Unless:
    """When EU_CRITERION is undefined, and what to do instead."""
    gain, loss = stakes(prior, *payoffs)
    advice = first_of(
        ((dprime < 0) & (gain < 0) & (loss < 0), "d′ and payoffs are reversed"),
        (abs(gain - loss) <= 1e-12 * abs(gain), "always yes, or always no"),
        (gain > loss, "always answer yes"),
        otherwise="always answer no",
    )
    return [(~has_best_criterion(dprime, prior, *payoffs), advice)]


def best_criterion(
    board: Dashboard, name: str, prefix: str, dprime: Cell, prior: Cell, payoffs: Sequence[Cell]
) -> Cell:
    """Rows for the best β and the criterion `name`. `prefix` begins the names of their steps."""
    for state, stake in zip(("signal", "noise"), stakes(prior, *payoffs), strict=True):
        board.step(f"{prefix}{state}_stake", stake)
    advice = board.advice(f"no_{prefix}best", _no_best_criterion(dprime, prior, *payoffs))
    beta = best_beta(prior, *payoffs)
    board.result("Best likelihood ratio β", beta, f"{prefix}best_beta", style.ANY_SIZE, advice)
    criterion = eu_criterion(dprime, prior, *payoffs)
    return board.result("Best criterion, ln β / d′", criterion, name, unless=advice)
