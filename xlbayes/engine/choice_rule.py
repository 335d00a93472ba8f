"""P(risky) = logistic(bias + sensitivity × lead), fitted to many series at once, within bounds.

Each array has a row for each series. A choice is 1 for risky and -1 for safe, and 0 pads a row.
"""

from typing import NamedTuple

import numpy as np

from xlbayes.catalog.arguments import Floats

LOWEST, HIGHEST = np.array([-20.0, 0]), np.array([20.0, 200])  # bias and sensitivity
_TOLERANCE = 1e-11  # of the gain in log-likelihood that a step promises
_MOST_STEPS = 200


class RuleFit(NamedTuple):
    """The best rule for each series."""

    weights: Floats  # bias and sensitivity
    log_likelihood: Floats
    slope: Floats  # of the log-likelihood in sensitivity


def bias_alone(choices: Floats) -> Floats:
    """The best weights with no sensitivity."""
    with np.errstate(divide="ignore"):
        bias = np.log((choices > 0).sum(axis=1) / (choices < 0).sum(axis=1))
    return np.column_stack([bias, np.zeros(len(bias))]).clip(LOWEST, HIGHEST)


def fit_rule(choices: Floats, leads: Floats, start: Floats) -> RuleFit:
    """Newton's method, with each step halved until it gains. The log-likelihood is concave."""
    design = _design(choices, leads)
    weights = start.copy()
    height, gradient, curvature = _evaluate(design, weights)
    length, active = np.ones(len(weights)), np.arange(len(weights))
    for _ in range(_MOST_STEPS):
        here = weights[active]
        step = length[active, None] * _step(here, gradient[active], curvature[active])
        going = (step * gradient[active]).sum(axis=1) > _TOLERANCE
        if not going.all():
            active, design, here, step = active[going], design[going], here[going], step[going]
        if not active.size:
            break
        there = (here + step).clip(LOWEST, HIGHEST)
        found = _evaluate(design, there)
        gains = found[0] >= height[active]
        length[active] = np.where(gains, np.minimum(2 * length[active], 1), length[active] / 4)
        for known, new in zip((weights, height, gradient, curvature), (there, *found), strict=True):
            known[active[gains]] = new[gains]
    return RuleFit(weights, height, gradient[:, 1])


def settle_rule(choices: Floats, leads: Floats, start: Floats) -> RuleFit:
    """As `fit_rule`. Where the rule predicts choices without fail, the likelihood rises too slowly
    to follow, so the weights are taken on to their bound."""
    weights, height, slope = fit_rule(choices, leads, start)
    design = _design(choices, leads)
    for way in (_step(weights, *_evaluate(design, weights)[1:]), weights):
        with np.errstate(divide="ignore", invalid="ignore"):
            room = (np.where(way > 0, HIGHEST, LOWEST) - weights) / way
            reach = np.where(abs(way) > 1e-3, room, np.inf).min(axis=1, keepdims=True)
        far = (weights + np.nan_to_num(reach, posinf=0) * way).clip(LOWEST, HIGHEST)
        reached = _evaluate(design, far)[0]
        as_good = (reached >= height - _TOLERANCE) & (weights[:, 1] > 0)
        weights[as_good], height[as_good] = far[as_good], reached[as_good]
    for bound in (LOWEST, HIGHEST):
        weights = np.where(abs(weights - bound) < 1e-9, bound, weights)
    return RuleFit(weights, height, slope)


def _design(choices: Floats, leads: Floats) -> Floats:
    return np.stack([choices, choices * leads], axis=1)


def _evaluate(design: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The log-likelihood, its gradient, and its curvature with the sign turned."""
    against = np.exp(-weights[:, None] @ design)  # the odds against each choice that was made
    against *= design[:, :1] != 0
    chance = 1 / (1 + against)
    weighted = design * (against * chance)
    curvature = (weighted * chance) @ design.transpose(0, 2, 1)
    return -np.log1p(against).sum(axis=(1, 2)), weighted.sum(axis=2), curvature


def _step(weights: Floats, gradient: Floats, curvature: Floats) -> Floats:
    """To the top of the quadratic approximation within the bounds: inside, or on an edge."""
    low, high, (g, h) = (LOWEST - weights).T, (HIGHEST - weights).T, gradient.T
    # A little more curvature settles a lead that never varies.
    a, c = (curvature[:, i, i] * (1 + 1e-10) + 1e-30 for i in (0, 1))
    b = curvature[:, 0, 1]
    # Of the two ways to clip one weight and then find the other, one is the best step.
    free = np.array([c * g - b * h, a * h - b * g]) / (a * c - b * b)
    free = np.minimum(np.maximum(free, low), high)
    x = np.array([free[0], np.minimum(np.maximum((g - b * free[1]) / a, low[0]), high[0])])
    y = np.array([np.minimum(np.maximum((h - b * free[0]) / c, low[1]), high[1]), free[1]])
    gain = x * (g - a * x / 2 - b * y) + y * (h - c * y / 2)
    return np.where(gain[0] > gain[1], [x[0], y[0]], [x[1], y[1]]).T
