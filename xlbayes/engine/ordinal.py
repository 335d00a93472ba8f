"""Fitting normal curves to counts in ordered categories, for many groups at once.

Counts are stacked by group, class (noise, then signal) and category.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from xlbayes.catalog.arguments import Floats
from xlbayes.chunks import chunks

Rows: TypeAlias = NDArray[np.intp]

CLASSES = ("noise", "signal")
ONE_CLASS = "The fit needs both noise and signal trials."
UNSETTLED = "The fit does not settle on one answer."
_ROOT_2_PI = np.sqrt(2 * np.pi)
_MOST_TRIES = 500
_SETTLED, _STUCK = 1e-7, 1e-14  # sizes of a step
_ROUNDING = 1e-12  # of a log likelihood
_BATCH = 50_000  # groups times the square of the categories


class Likelihood(NamedTuple):
    """Each group's log likelihood, its gradient, and the observed information."""

    loglik: Floats
    gradient: Floats
    information: Floats
    pull: Floats  # the derivative by each edge


class Maximum(NamedTuple):
    """Each group's best parameters, and the likelihood there. NaN where the fit did not settle."""

    theta: Floats
    loglik: Floats
    information: Floats


def batches(rows: Rows, categories: int) -> Iterator[Rows]:
    """The groups, so many at a time that memory stays small."""
    return chunks(rows, _BATCH // categories**2 + 1)


def in_use(counts: Floats | NDArray[np.int64]) -> NDArray[np.bool_]:
    """By group and category, whether it has any trials."""
    return np.asarray(counts.any(axis=1))


def has_both(counts: Floats) -> NDArray[np.bool_]:
    """Whether each group has trials of both classes."""
    return np.asarray(counts.sum(axis=2).all(axis=1))


def observed_edges(counts: Floats) -> Floats:
    """z of the share of trials up to each category but the last."""
    running = counts.cumsum(axis=-1)
    return np.asarray(ndtri(running[..., :-1] / running[..., -1:]))


def area_under_points(counts: Floats) -> Floats:
    """The chance that a trial of the second class is in a higher category. A tie counts half."""
    first, second = counts[:, 0], counts[:, 1]
    higher = (second * (first.cumsum(axis=1) - first / 2)).sum(axis=1)
    return np.asarray(higher / counts.sum(axis=2).prod(axis=1))


def chances(edges: Floats) -> Floats:
    """The standard normal area of each category, from its inner edges. Exact in both tails."""
    ends = np.empty((*edges.shape[:-1], edges.shape[-1] + 2))
    ends[..., 0], ends[..., 1:-1], ends[..., -1] = -np.inf, edges, np.inf
    half = np.copysign(0.5, ends)
    tails = np.copysign(ndtr(-abs(ends)), ends)  # Φ is 0.5 + half − tails
    areas: Floats = (tails[..., :-1] - tails[..., 1:]) + (half[..., 1:] - half[..., :-1])
    return areas


def likelihood(counts: Floats, edges: Floats, moves: Floats) -> Likelihood:
    """The counts' likelihood, where the edges are linear in the parameters, with slopes `moves`."""
    areas = chances(edges)
    if not areas.all():
        areas[(counts == 0) & (areas == 0)] = 1
    density = np.exp(edges * edges * -0.5) / _ROOT_2_PI
    under, over = density / areas[..., :-1], density / areas[..., 1:]
    gain, loss = counts[..., :-1] * under, counts[..., 1:] * over
    pull = gain - loss
    # By the edges themselves, the information is tridiagonal.
    bent = (edges * pull + gain * under + loss * over)[..., None] * moves
    shared = (loss[..., :-1] * under[..., 1:])[..., None]
    bent[:, :, 1:] -= shared * moves[:, :, :-1]
    bent[:, :, :-1] -= shared * moves[:, :, 1:]
    shape = (len(counts), -1, moves.shape[-1])
    flat = moves.reshape(shape)
    return Likelihood(
        (counts * np.log(areas)).sum(axis=(1, 2)),
        (pull.reshape(len(counts), 1, -1) @ flat)[:, 0],
        flat.transpose(0, 2, 1) @ bent.reshape(shape),
        pull,
    )


def maximise(model: Callable[[Floats, Rows], Likelihood], start: Floats) -> Maximum:
    """Newton's method, halving any step that does harm. A group leaves once it has settled.

    `model` is given the parameters of the groups that are left, and which those are.
    """
    groups, size = start.shape
    best = Maximum(*(np.full((groups, *[size] * axes), np.nan) for axes in (1, 0, 2)))
    rows, theta, step = np.arange(groups), start.copy(), np.zeros(start.shape)
    loglik = np.full(groups, -np.inf)
    for _ in range(_MOST_TRIES):
        tried = theta + step
        found = model(tried, rows)
        finite = np.isfinite(found.information).all(axis=(1, 2))
        better = finite & (found.loglik >= loglik * (1 + _ROUNDING))
        if better.all():
            theta, loglik = tried, found.loglik
            step, peaked = _step(found.gradient, found.information)
        else:
            theta[better], loglik[better] = tried[better], found.loglik[better]
            step, peaked = step / 2, better.copy()
            step[better], peaked[better] = _step(found.gradient[better], found.information[better])
        longest = abs(step).max(axis=1)
        if longest.min() > _SETTLED:
            continue
        going = longest > np.where(peaked, _SETTLED, _STUCK)
        settled = peaked & (longest <= _SETTLED)
        done = rows[settled]
        for field, values in zip(best, (theta + step, loglik, found.information), strict=True):
            field[done] = values[settled]
        if not going.any():
            break
        rows, theta, step, loglik = rows[going], theta[going], step[going], loglik[going]
    return best


def _step(gradient: Floats, information: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Newton's step, turned uphill where the surface is not a peak; and whether it is one."""
    try:
        np.linalg.cholesky(information)
        step = np.linalg.solve(information, gradient[..., None])[..., 0]
        return np.asarray(step, float), np.ones(len(step), bool)
    except np.linalg.LinAlgError:
        # Eigenvalues are slow, so the groups that are surely not at a peak are set apart first.
        peaked = np.linalg.slogdet(information).sign > 0
        if peaked.any() and not peaked.all():
            step = np.empty(gradient.shape)
            for part in (peaked.copy(), ~peaked):
                step[part], peaked[part] = _step(gradient[part], information[part])
            return step, peaked
        bends, axes = np.linalg.eigh(information)
        along = (gradient[:, None] @ axes)[:, 0] / abs(bends)
        return (axes @ along[..., None])[..., 0], bends[:, 0] > 0
