"""How often the shortcuts go wrong."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Column, Domain, Number, Option, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.chunks import chunks
from xlbayes.engine.bayes import bayes_post
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.engine.shortcuts import HEURISTICS, estimate, exceeds, regret
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

MAX_DECISIONS = 500_000_000
_USUAL_STEP = 0.01
_BLOCK = 16_000  # cases at a time, which stay in the processor's cache


class Study(NamedTuple):
    """How often a shortcut decides as Bayes' theorem does, and what it loses."""

    cases: int
    disagreements: int
    agreement: float
    mean_loss: float
    loss_when_wrong: float


@cell_function(
    gives="whole",
    example=("average", "symmetric", [0.1, 0.3, 0.5, 0.7, 0.9]),
    undefined=f"the study would take more than {MAX_DECISIONS:,} decisions",
)
def heuristic_study(
    heuristic: Annotated[str, Option("The shortcut", HEURISTICS)],
    indicator: Annotated[
        str, Option("Which pairs of likelihoods to try", ("symmetric", "asymmetric", "any"))
    ],
    utilities: Annotated[
        Num, Column("Utilities of the sure option to try", PROBABILITY, paired=False)
    ] = None,
    priors: Annotated[
        Num, Column("Priors to try; the grid if omitted", PROBABILITY, paired=False)
    ] = None,
    grid_step: Annotated[Num, Number("Spacing of the grid", Domain(1e-6, 0.5))] = _USUAL_STEP,
) -> Study:
    """How often a shortcut decides as Bayes' theorem does, over a grid of priors and likelihoods.

    The grid runs from grid_step to 1 − grid_step. With utilities omitted, the question is which
    event is more probable.
    """
    grid = _grid(grid_step)
    priors = grid if priors is None else priors[~np.isnan(priors)]
    utilities = [None] if utilities is None else utilities[~np.isnan(utilities)].tolist()
    size = len(utilities) * len(priors) * len(grid) ** (1 if indicator == "symmetric" else 2)
    if not 0 < size <= MAX_DECISIONS:
        raise DomainError(
            f"The study has {size:,} decisions, but must have from 1 to {MAX_DECISIONS:,}. "
            "Change grid_step, priors or utilities."
        )
    cases, wrong, loss = 0, 0, np.float64(0)
    for posterior, shortcut in _cases(heuristic, indicator, priors, grid):
        for utility in utilities:
            missed = posterior[_is_wrong(posterior, shortcut, utility)]
            cases, wrong = cases + posterior.size, wrong + missed.size
            loss += regret(missed, utility).sum()
    return Study(cases, wrong, np.divide(cases - wrong, cases), loss / cases, loss / wrong)


def wrong_shares(
    heuristic: str, indicator: str, utilities: Sequence[float | None], priors: Floats
) -> Floats:
    """HEURISTIC_STUDY's share of wrong decisions, by utility and prior."""
    wrong, cases = np.zeros((len(utilities), len(priors))), 0
    for likelihoods in _likelihoods(indicator, _grid(_USUAL_STEP)):
        cases += len(likelihoods[0])
        for at, prior in enumerate(priors):
            both = _posteriors(heuristic, prior, *likelihoods)
            wrong[:, at] += [np.count_nonzero(_is_wrong(*both, each)) for each in utilities]
    return wrong / cases


def mutual_agreement() -> tuple[float, float]:
    """How often sums favour the event given that products do, and the other way round."""
    grid = _grid(_USUAL_STEP)
    counts = np.zeros(3)
    for posterior, shortcut in _cases("pros-cons", "any", grid, grid):
        products, sums = exceeds(posterior, 0.5), exceeds(shortcut, 0.5)
        counts += [np.count_nonzero(each) for each in (products & sums, products, sums)]
    return counts[0] / counts[1], counts[0] / counts[2]


def _is_wrong(posterior: Num, shortcut: Num, utility: float | None) -> Num:
    bar = 0.5 if utility is None else utility
    return exceeds(posterior, bar) != exceeds(shortcut, bar)


def _posteriors(heuristic: str, *case: Num) -> tuple[Num, Num]:
    """By Bayes' theorem, and by the shortcut."""
    return unchecked(bayes_post)(*case), estimate(heuristic, *case)


def _grid(step: float) -> Floats:
    return np.arange(1, int(1 / step + 1e-9), dtype=np.float64) * step


def _cases(
    heuristic: str, indicator: str, priors: Floats, grid: Floats
) -> Iterator[tuple[Num, Num]]:
    """Blocks of `_posteriors`."""
    for p_if_true, p_if_false in _likelihoods(indicator, grid):
        for part in chunks(priors, max(1, _BLOCK // max(1, len(p_if_true)))):
            yield _posteriors(heuristic, part[:, None], p_if_true, p_if_false)


def _likelihoods(indicator: str, grid: Floats) -> Iterator[tuple[Floats, Floats]]:
    if indicator == "symmetric":
        yield grid, 1 - grid
        return
    for part in chunks(grid, max(1, _BLOCK // len(grid))):
        p_if_true, p_if_false = np.repeat(part, len(grid)), np.tile(grid, len(part))
        keep = slice(None) if indicator == "any" else abs(p_if_true + p_if_false - 1) > 1e-9
        yield p_if_true[keep], p_if_false[keep]
