"""Attitudes to risk and loss."""

from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Column, Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.observer import eu_criterion, has_best_criterion
from xlbayes.engine.quantities import OPEN_PROBABILITY, POSITIVE
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

Payoffs = Annotated[Num, Column("That outcome's payoff in each condition", repeats=True)]

_LOG_LIMITS = np.log([[0.01, 0.001], [10.0, 1000.0]])  # of curvature and loss aversion
_STARTS = np.log([(a, b) for a in np.geomspace(0.1, 3, 7) for b in np.geomspace(0.1, 20, 7)])
_NUDGES = 1e-5 * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])
_SHARES = np.append(0.25 ** np.arange(8), 0)[:, None]  # of a step
_FAR = 1e100  # the residual where there is no best criterion
_TYPICAL = np.log([0.88, 2.25])
_OUTSIDE = "outside a curvature of 0.01 to 10 or a loss aversion of 0.001 to 1,000"


def loss_weight(outcome: Num, loss_aversion: Num) -> Num:
    """1 for a gain, and −λ for a loss."""
    return np.where(outcome < 0, -loss_aversion, 1)


@cell_function(closed_form=True, example=(-100, 0.88, 2.25))
def prospect_value(
    outcome: Annotated[Num, Number("A gain, or a loss if negative")],
    curvature: Annotated[Num, Number("α: below 1, large amounts count for less", POSITIVE)] = 1,
    loss_aversion: Annotated[Num, Number("λ: the weight of a loss against a gain", POSITIVE)] = 1,
) -> Num:
    """What a gain or loss is felt to be worth. Use it as a payoff in the EU functions.

    x^α for gains, and −λ(−x)^α for losses.
    """
    return loss_weight(outcome, loss_aversion) * abs(outcome) ** curvature


class ProspectFit(NamedTuple):
    """The value function that best explains the observed criteria."""

    curvature: float
    loss_aversion: float
    rmse: float


@cell_function(
    gives="whole",
    example=(2, [-0.47, -0.78, 0.62], 0.5, [10, 50, 5], [-10, -5, -1], [-2, -1, -10], [5, 10, 2]),
    undefined="the conditions cannot tell curvature from loss aversion, or the best fit "
    f"lies {_OUTSIDE}",
)
def prospect_fit(
    dprime: Annotated[Num, Column("d′ in each condition", POSITIVE, repeats=True)],
    criterion: Annotated[Num, Column("The criterion observed in each condition")],
    prior: Annotated[Num, Column("P(signal) in each condition", OPEN_PROBABILITY, repeats=True)],
    hit: Payoffs, miss: Payoffs, false_alarm: Payoffs, correct_rejection: Payoffs,
) -> ProspectFit:  # fmt: skip
    """The curvature and loss aversion that best explain observed criteria, by least squares.

    Any column but criterion may be one value for all conditions.
    """
    data = np.array([dprime, criterion, prior, hit, miss, false_alarm, correct_rejection])
    data = data[:, ~np.isnan(data).any(axis=0)]
    if data.shape[1] < 2:
        raise DomainError(f"The fit needs 2 or more conditions with no blank, not {data.shape[1]}.")
    (dprime, criterion, prior), payoffs = data[:3], data[3:]
    if not has_best_criterion(dprime, prior, *payoffs).all():
        raise DomainError("hit must exceed miss, and correct_rejection false_alarm, in every row.")

    def misfit(logs: Floats) -> Floats:
        """The residuals, by start, candidate and condition."""
        attitude = np.exp(logs[..., :1]), np.exp(logs[..., 1:])
        values = unchecked(prospect_value)(payoffs[:, None, None], *attitude)
        residuals = unchecked(eu_criterion)(dprime, prior, *values) - criterion
        return np.where(np.isfinite(residuals), residuals, _FAR)

    # Gauss-Newton from the best three points of a grid at once, each step cut until it gains.
    logs = _STARTS[(misfit(_STARTS[None])[0] ** 2).sum(axis=1).argsort()[:3]]
    for _ in range(100):
        near = misfit(logs[:, None] + _NUDGES)
        slopes = _slopes(near)
        step = np.linalg.pinv(slopes, 1e-9) @ near[:, :1].mT
        tried = np.clip(logs[:, None] - _SHARES * step.mT, *_LOG_LIMITS)
        errors = (misfit(tried) ** 2).sum(axis=-1)
        before, logs = logs, tried[np.arange(len(logs)), errors.argmin(axis=1)]
        if abs(logs - before).max() < 1e-8:
            break
    best = errors.min(axis=1).argmin()
    at_limit = np.isclose(logs[best], _LOG_LIMITS).any()
    if at_limit or not _tell_apart(slopes[best]) or errors.min() >= _FAR**2:
        if _tell_apart(_slopes(misfit(_TYPICAL + _NUDGES[None]))[0]):
            raise DomainError(f"No attitude explains these criteria: the best fit lies {_OUTSIDE}.")
        raise DomainError(
            "These conditions do not settle curvature and loss aversion. "
            "Use several, with gains and losses of different sizes."
        )
    curvature, loss_aversion = np.exp(logs[best])
    return ProspectFit(curvature, loss_aversion, np.sqrt(errors.min() / len(criterion)))


def _slopes(nudged: Floats) -> Floats:
    """The slopes of each condition's residual, by the logs of curvature and loss aversion."""
    return (nudged[:, 1:3] - nudged[:, 3:]).mT / float(2 * _NUDGES.max())


def _tell_apart(slopes: Floats) -> bool:
    """Whether curvature and loss aversion move the criteria in different ways."""
    strong, weak = np.linalg.svd(slopes, compute_uv=False)
    return bool(weak > 1e-6 * max(strong, 1))
