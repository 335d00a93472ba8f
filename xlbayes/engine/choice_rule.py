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


def fit_rule(choices: Floats, leads: Floats, start: Floats, tolerance: float) -> RuleFit:
    """Newton's method, with each step shortened until it gains. The log-likelihood is concave.

    The last step promises less than `tolerance`. It is not taken, but its gain is counted.
    """
    design = _design(choices, leads)
    weights = start.copy()
    height, gradient, curvature = _evaluate(design, weights)
    length, active = np.ones(len(weights)), np.arange(len(weights))
    for _ in range(_MOST_STEPS):
        here = weights[active]
        step = length[active, None] * _step(here, gradient[active], curvature[active])
        promise = (step * gradient[active]).sum(axis=1)
        if not (going := promise > tolerance).all():
            height[active[~going]] += promise[~going] / 2
            active, here, step = active[going], here[going], step[going]
            design = design.compress(going, axis=1)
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
    weights, _, slope = fit_rule(choices, leads, start, _TOLERANCE)
    design = _design(choices, leads)
    height, *derivatives = _evaluate(design, weights)
    for way in (_step(weights, *derivatives), weights):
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
    """Whether each choice is real, and then what bias and sensitivity multiply."""
    return np.array([abs(choices), choices, choices * leads])


def _evaluate(design: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The log-likelihood, its gradient, and its curvature with the sign turned."""
    real, terms = design[0], design[1:]
    against = np.einsum("ik,kit->it", -weights, terms)
    np.exp(against, out=against)  # the odds against each choice that was made
    against *= real
    total = against + 1
    height = -np.log(total).sum(axis=1)
    against /= total
    gradient = np.einsum("kit,it->ik", terms, against)
    against /= total
    cross = np.einsum("kit,it->ik", terms, against * terms[1])
    return height, gradient, np.column_stack([against.sum(axis=1), cross])


def _step(weights: Floats, gradient: Floats, curvature: Floats) -> Floats:
    """To the top of the quadratic approximation within the bounds: inside, or on an edge."""
    low, high, (g, h) = (LOWEST - weights).T, (HIGHEST - weights).T, gradient.T
    # A little more curvature settles a lead that never varies.
    a, b, c = curvature.T
    a, c = a * (1 + 1e-10) + 1e-30, c * (1 + 1e-10) + 1e-30
    # Of the two ways to clip one weight and then find the other, one is the best step.
    free = np.array([c * g - b * h, a * h - b * g]) / (a * c - b * b)
    free = np.minimum(np.maximum(free, low), high)
    x = np.array([free[0], np.minimum(np.maximum((g - b * free[1]) / a, low[0]), high[0])])
    y = np.array([np.minimum(np.maximum((h - b * free[0]) / c, low[1]), high[1]), free[1]])
    gain = x * (g - a * x / 2 - b * y) + y * (h - c * y / 2)
    return np.where(gain[0] > gain[1], [x[0], y[0]], [x[1], y[1]]).T
