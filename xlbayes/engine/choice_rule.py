"""P(risky) = logistic(bias + sensitivity × lead), fitted to many series at once, within bounds.

Each array has a row for each series. A choice is 1 for risky and -1 for safe, and 0 pads a row.
"""

from typing import NamedTuple

import numpy as np

from xlbayes.catalog.arguments import Floats

LOWEST, HIGHEST = np.array([-20.0, 0]), np.array([20.0, 200])  # bias and sensitivity
_TOLERANCE = 1e-11  # of the gain in log-likelihood that a step promises
_MOST_STEPS = 200
_BLOCK = 16_000  # choices that are worked on together, which fit the processor's cache


class RuleFit(NamedTuple):
    """The best rule for each series."""

    weights: Floats  # bias and sensitivity
    log_likelihood: Floats
    slope: Floats  # of the log-likelihood in sensitivity


def blocks(rows: int, length: int) -> list[slice]:
    """Some rows of this length, a few at a time."""
    size = max(_BLOCK // length, 1)
    return [slice(start, start + size) for start in range(0, rows, size)]


def bias_alone(choices: Floats) -> Floats:
    """The best weights with no sensitivity."""
    with np.errstate(divide="ignore"):
        bias = np.log((choices > 0).sum(axis=1) / (choices < 0).sum(axis=1))
    return np.column_stack([bias, np.zeros(len(bias))]).clip(LOWEST, HIGHEST)


def fit_rule(choices: Floats, leads: Floats, start: Floats, tolerance: float) -> RuleFit:
    """Newton's method, with each step shortened until it gains. The log-likelihood is concave.

    The last step promises less than `tolerance`. It is not taken, but its gain is counted.
    """
    weights, found = start.copy(), _evaluate(choices, leads, start)
    length, active = np.ones(len(weights)), np.arange(len(weights))
    for _ in range(_MOST_STEPS):
        here, known = weights[active], found[:, active]
        step = length[active, None] * _step(here, known)
        promise = step[:, 0] * known[1] + step[:, 1] * known[2]
        if not (going := promise > tolerance).all():
            found[0, active[~going]] += promise[~going] / 2
            active, here, step = active[going], here[going], step[going]
            choices, leads = choices[going], leads[going]
        if not active.size:
            break
        there = (here + step).clip(LOWEST, HIGHEST)
        new = _evaluate(choices, leads, there)
        gains = new[0] >= found[0, active]
        length[active] = np.where(gains, np.minimum(2 * length[active], 1), length[active] / 4)
        weights[active[gains]], found[:, active[gains]] = there[gains], new[:, gains]
    return RuleFit(weights, found[0], found[2])


def settle_rule(choices: Floats, leads: Floats, start: Floats) -> RuleFit:
    """As `fit_rule`. Where the rule predicts choices without fail, the likelihood rises too slowly
    to follow, so the weights are taken on to their bound."""
    weights, _, slope = fit_rule(choices, leads, start, _TOLERANCE)
    found = _evaluate(choices, leads, weights)
    height = found[0]
    for way in (_step(weights, found), weights):
        with np.errstate(divide="ignore", invalid="ignore"):
            room = (np.where(way > 0, HIGHEST, LOWEST) - weights) / way
            reach = np.where(abs(way) > 1e-3, room, np.inf).min(axis=1, keepdims=True)
        far = (weights + np.nan_to_num(reach, posinf=0) * way).clip(LOWEST, HIGHEST)
        reached = _evaluate(choices, leads, far)[0]
        as_good = (reached >= height - _TOLERANCE) & (weights[:, 1] > 0)
        weights[as_good], height[as_good] = far[as_good], reached[as_good]
    for bound in (LOWEST, HIGHEST):
        weights = np.where(abs(weights - bound) < 1e-9, bound, weights)
    return RuleFit(weights, height, slope)


def _evaluate(choices: Floats, leads: Floats, weights: Floats) -> Floats:
    """Six rows: the log-likelihood, its gradient, and its curvature with the sign turned."""
    found = np.empty((6, len(weights)))
    for block in blocks(*choices.shape):
        choice, lead, turned = choices[block], leads[block], -weights[block]
        real = choice * choice
        against = lead * turned[:, 1:]
        against += turned[:, :1]
        against *= choice
        np.exp(against, out=against)  # the odds against each choice that was made
        total = against + 1
        against /= total
        found[0, block] = -np.vecdot(np.log(total), real)
        against *= choice
        found[1:3, block] = np.vecdot(against, real), np.vecdot(against, lead)
        against /= total
        weighted = against * lead
        found[3:5, block] = np.vecdot(against, choice), np.vecdot(weighted, choice)
        weighted *= choice
        found[5, block] = np.vecdot(weighted, lead)
    return found


def _step(weights: Floats, found: Floats) -> Floats:
    """To the top of the quadratic approximation within the bounds: inside, or on an edge."""
    low, high = LOWEST[:, None] - weights.T, HIGHEST[:, None] - weights.T
    _, g, h, a, b, c = found
    # A little more curvature settles a lead that never varies.
    a, c = a * (1 + 1e-10) + 1e-30, c * (1 + 1e-10) + 1e-30
    # Of the two ways to clip one weight and then find the other, one is the best step.
    free = np.array([c * g - b * h, a * h - b * g]) / (a * c - b * b)
    free = np.minimum(np.maximum(free, low), high)
    x = np.array([free[0], np.minimum(np.maximum((g - b * free[1]) / a, low[0]), high[0])])
    y = np.array([np.minimum(np.maximum((h - b * free[0]) / c, low[1]), high[1]), free[1]])
    gain = x * (g - a * x / 2 - b * y) + y * (h - c * y / 2)
    return np.where(gain[0] > gain[1], [x[0], y[0]], [x[1], y[1]]).T
