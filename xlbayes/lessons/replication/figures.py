"""What the three papers print, beside what the engine gives."""

from functools import cache
from typing import NamedTuple

import numpy as np

from xlbayes import engine as xb
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.study import mutual_agreement

UTILITIES = [0.1, 0.3, 0.5, 0.7, 0.9]
AGENTS = 2000

#: The paper's two gambles against a sure 3: payoff, chance, and how often people took each.
GAMBLES = [(4, 0.8, 0.48), (32, 0.1, 0.22)]
#: As Goodwin prints it, for choosing the more probable event.
PROS_CONS_LOSS = "0.01"


class PrintedFigure(NamedTuple):
    """A figure as a paper prints it, and as the engine gives it."""

    label: str
    printed: str
    ours: float
    remark: str = ""  # why it does not reproduce

    @property
    def is_share(self) -> bool:
        return self.printed.endswith("%")


def goodwin() -> dict[str, list[PrintedFigure]]:
    """Goodwin's figures, by section."""
    average = xb.heuristic_study("average", "symmetric")
    likelier = xb.heuristic_study("pros-cons", "any")
    symmetric = xb.heuristic_study("average", "symmetric", UTILITIES)
    asymmetric = xb.heuristic_study("pros-cons", "asymmetric", UTILITIES)
    sums, products = mutual_agreement()
    worst = xb.heuristic_study("pros-cons", "any", priors=0.7)
    corner = xb.heuristic_study("pros-cons", "asymmetric", 0.1, 0.02)
    slip = "The paper's own 13.7% wrong, at 0.085 each, makes 0.012."
    return {
        "Which event is more probable?": [
            PrintedFigure("Average, symmetric: agrees", "100%", average.agreement),
            PrintedFigure("Pros and cons: wrong", "5.5%", 1 - likelier.agreement),
            PrintedFigure("… at a prior of 0.7, the worst", "about 8.5%", 1 - worst.agreement),
            PrintedFigure("… mean loss", PROS_CONS_LOSS, likelier.mean_loss),
            PrintedFigure("… loss when wrong", "0.21", likelier.loss_when_wrong),
            PrintedFigure(
                "Sums say yes if products do",
                "over 96%",
                sums,
                "The stated grid gives 94%, not 96%.",
            ),
            PrintedFigure("Products say yes if sums do", "over 94%", products),
        ],
        "A gamble, or a sure thing?": [
            PrintedFigure("Average, symmetric: agrees", "86.3%", symmetric.agreement),
            PrintedFigure("… mean loss", "0.008", symmetric.mean_loss, slip),
            PrintedFigure("… loss when wrong", "0.085", symmetric.loss_when_wrong),
            PrintedFigure("Pros and cons, asymmetric: agrees", "85.6%", asymmetric.agreement),
            PrintedFigure("… mean loss", "0.013", asymmetric.mean_loss),
            PrintedFigure("… loss when wrong", "0.091", asymmetric.loss_when_wrong),
            PrintedFigure("… wrong at prior 0.02, utility 0.1", "77%", 1 - corner.agreement),
        ],
    }


@cache
def learning_curves(payoff: float, chance: float) -> dict[str, Floats]:
    """Each learner's share of risky choices, trial by trial."""
    return {name: xb.learn_simulate(name, payoff, chance, 3, agents=AGENTS) for name in xb.LEARNERS}


def blocks(curve: Floats) -> Floats:
    """The mean of each ten trials."""
    return np.asarray(curve.reshape(-1, 10).mean(axis=1))
