"""Forced choice and sensory tests.

Each task has Thurstone's model, in which d′ fixes the share of right answers.
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, log_ndtr, ndtr, owens_t, stdtrit

from xlbayes.catalog import Domain, Needs, Number, Option, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.clusters import effective_rows
from xlbayes.engine.quantities import OPEN_PROBABILITY, Level
from xlbayes.engine.ratings import sdt_afc
from xlbayes.formula.expr import Num

_STEP = 0.125
_NOISE = np.arange(-9, 9, _STEP)  # the trapezoid rule is exact to rounding on smooth bells
_WEIGHTS = _STEP * np.exp(-(_NOISE**2) / 2) / np.sqrt(2 * np.pi)
_LARGEST_DPRIME, _HALVINGS = 24, 44


def _triangle_errors(dprime: Floats) -> Floats:
    return np.asarray(4 * owens_t(dprime / np.sqrt(6), np.sqrt(3)))


def _duo_trio_errors(dprime: Floats) -> Floats:
    a, b = ndtr(-dprime / np.sqrt(2)), ndtr(-dprime / np.sqrt(6))
    return np.asarray(a + b - 2 * a * b)


def _tetrad_errors(dprime: Floats) -> Floats:
    below = ndtr(_NOISE - dprime[..., None])
    return np.asarray(2 * (below * (2 * ndtr(_NOISE) - below)) @ _WEIGHTS)


def _afc_errors(alternatives: int, dprime: Floats) -> Floats:
    beats_all = (alternatives - 1) * log_ndtr(_NOISE + dprime[..., None])
    return np.asarray(-np.expm1(beats_all) @ _WEIGHTS)


class Protocol(NamedTuple):
    """A task's model."""

    chance: float  # of a right guess
    errors: Callable[[Floats], Floats]  # the share of wrong answers at each d′
    alternatives: int = 0  # if it is m-alternative forced choice

    def share(self, discriminators: Num) -> Num:
        """The share right, if this share of answers is sure and the rest are guesses."""
        return self.chance + discriminators * (1 - self.chance)

    def discriminators(self, share: Num) -> Num:
        """The inverse of `share`. It is 0 below chance."""
        return np.maximum(share - self.chance, 0) / (1 - self.chance)

    def dprime(self, share: Num) -> Floats:
        """0 up to chance, and NaN where every answer is right."""
        share = np.asarray(share, float)
        found = np.where(share <= self.chance, 0, np.nan)
        if (inside := (share > self.chance) & (share < 1)).any():
            shares, back = np.unique(share[inside], return_inverse=True)
            found[inside] = self._solve(shares)[back]
        return found

    def _solve(self, shares: Floats) -> Floats:
        if self.alternatives:
            return np.asarray(unchecked(sdt_afc)(shares, self.alternatives))
        dprime = np.full(len(shares), _LARGEST_DPRIME / 2)
        for step in _LARGEST_DPRIME / 4 * 0.5 ** np.arange(_HALVINGS):
            dprime += np.where(self.errors(dprime) > 1 - shares, step, -step)
        return dprime


_SENSORY = {
    "triangle": Protocol(1 / 3, _triangle_errors),
    "duo-trio": Protocol(1 / 2, _duo_trio_errors),
    "tetrad": Protocol(1 / 3, _tetrad_errors),
}


def protocol(task: str) -> Protocol:
    """The model of a sensory test, or of a task such as 4afc."""
    if task in _SENSORY:
        return _SENSORY[task]
    alternatives = int(task.removesuffix("afc"))
    return Protocol(1 / alternatives, partial(_afc_errors, alternatives), alternatives)


_Task = Annotated[str, Option("The test", (*_SENSORY, *(f"{m}afc" for m in range(2, 11))))]
_Right = Annotated[Num, Number("Right answers", Domain(0, whole=True))]
_Trials = Annotated[Num, Number("All answers, each independent of the rest", Domain(1, whole=True))]
_AT_MOST_ALL = (Needs(lambda right, trials: right <= trials, "right is more than trials"),)


@cell_function(example=(1, "triangle"))
def sdt_share_right(
    dprime: Annotated[Num, Number("Sensitivity d′", Domain(0))], task: _Task
) -> Num:
    """The share of right answers that a d′ gives in a forced-choice or sensory test.

    It follows Thurstone's model for an unbiased observer. The tetrad is the unspecified one.
    """
    return 1 - protocol(task).errors(np.asarray(dprime, float))


class Discrimination(NamedTuple):
    """The measures of one forced-choice or sensory test."""

    share_right: Num
    share_low: Num
    share_high: Num
    discriminators: Num
    discriminators_low: Num
    discriminators_high: Num
    dprime: Num
    dprime_low: Num
    dprime_high: Num
    p: Num


@cell_function(example=(15, 30, "triangle"), needs=_AT_MOST_ALL)
def sdt_discrimination(
    right: _Right, trials: _Trials, task: _Task, level: Level = 0.95
) -> Discrimination:
    """The share right and d′ of a forced-choice or sensory test, with its exact test.

    The intervals are Clopper and Pearson's, and p is the chance of so many right guesses or more.
    discriminators is (share_right − chance) / (1 − chance). It and d′ are 0 below chance. If every
    answer is right, d′ has only a lower limit.
    """
    model, wrong, tail = protocol(task), trials - right, (1 - level) / 2
    shares = np.array(
        np.broadcast_arrays(
            right / trials,
            np.where(right == 0, 0, betaincinv(right, wrong + 1, tail)),
            np.where(wrong == 0, 1, betaincinv(right + 1, wrong, 1 - tail)),
        )
    )
    p = np.where(right == 0, 1, betainc(right, wrong + 1, model.chance))
    return Discrimination._make([*shares, *model.discriminators(shares), *model.dprime(shares), p])


@cell_function(example=(26, 75, "triangle", 0.2), needs=_AT_MOST_ALL)
def sdt_similarity(
    right: _Right,
    trials: _Trials,
    task: _Task,
    discriminators: Annotated[
        Num, Number("The share who can tell the difference that is too many", OPEN_PROBABILITY)
    ],
) -> Num:
    """The exact p value of a similarity test. A small one shows that fewer can tell the difference.

    The chance of so few right answers, if that share can tell and the others guess.
    """
    errors = 1 - protocol(task).share(discriminators)
    return np.where(right == trials, 1, betainc(trials - right, right + 1, errors))


def panel_counts(right: Floats, trials: Floats, level: float = 0.95) -> tuple[float, float]:
    """The right answers and trials of an independent test that is as precise as a panel's mean.

    Each assessor has a count of each, and the same weight. This is Korn and Graubard's (1998)
    effective sample size. One assessor says nothing of a panel, and gives NaN.
    """
    if (assessors := len(trials)) < 2:
        return np.nan, np.nan
    if trials.max() == 1:
        return float(right.sum()), assessors
    shares, each = right / trials, 1 / np.mean(1 / trials)
    t_of_trials, t_of_people = stdtrit([trials.sum() - 1, assessors - 1], (1 + level) / 2)
    size = effective_rows(shares * each, (1 - shares) * each) * (t_of_trials / t_of_people) ** 2
    return float(shares.mean() * size), float(size)
