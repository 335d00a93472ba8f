"""The unequal-variance model, fitted to the ratings of many groups at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, xlogy

from xlbayes.catalog import unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import ordinal
from xlbayes.engine.detection import sdt_auc
from xlbayes.engine.quantities import margin
from xlbayes.errors import listing
from xlbayes.formula.expr import Num

MAX_CATEGORIES = 200


class RatingFit(NamedTuple):
    """The unequal-variance model that best fits a set of ratings."""

    mu: Num
    sigma: Num
    mu_se: Num
    da: Num
    auc: Num
    loglik: Num


class RatingTests(NamedTuple):
    """How well that model fits, and how sure its parameters are."""

    g2: Num
    df: Num
    p_fit: Num
    p_equal_variance: Num
    sigma_low: Num
    sigma_high: Num
    da_low: Num
    da_high: Num
    auc_empirical: Num


class RatingFits:
    """The unequal-variance model for counts stacked by group, class and rating.

    A group that cannot be fitted has NaN, and its entry in `reasons` says why.
    """

    @np.errstate(all="ignore")
    def __init__(self, counts: Floats) -> None:
        self._counts, self.reasons = counts, [""] * len(counts)
        # The signal's edges are slope × the noise's cuts − intercept: the z-ROC line.
        self._line = np.full((len(counts), 2), np.nan)
        self._covariance = np.full((len(counts), 2, 2), np.nan)
        self._loglik = np.full(len(counts), np.nan)
        self._cuts = np.full((len(counts), counts.shape[2]), np.nan)
        self._fitted: list[tuple[ordinal.Rows, Floats]] = []
        in_use = ordinal.in_use(counts)
        self._sizes = np.where(ordinal.has_both(counts), in_use.sum(axis=1), 0)
        # Without their empty ratings, the groups that use equally many have one shape.
        for size in set(self._sizes.tolist()):
            alike = np.flatnonzero(self._sizes == size)
            if 3 <= size <= MAX_CATEGORIES:
                for rows in ordinal.batches(alike, size):
                    self._fit(rows, in_use[rows].nonzero()[1].reshape(-1, size))
                continue
            wrong_size = f"The fit needs from 3 to {MAX_CATEGORIES} ratings in use, not {size}."
            for row in alike:
                self.reasons[row] = wrong_size if size else ordinal.ONE_CLASS

    @np.errstate(all="ignore")
    def summary(self) -> RatingFit:
        """Each group's parameters."""
        mu, sigma = self._line[:, 0] / self._line[:, 1], 1 / self._line[:, 1]
        da = mu / np.sqrt((1 + sigma**2) / 2)
        mu_se = self._standard_error(sigma, -mu * sigma)
        return RatingFit(mu, sigma, mu_se, da, unchecked(sdt_auc)(mu, sigma), self._loglik)

    @np.errstate(all="ignore")
    def tests(self, level: Num = 0.95) -> RatingTests:
        """Each group's tests and intervals."""
        counts, fit, slope = self._counts, self.summary(), self._line[:, 1]
        saturated, equal = np.full((2, len(counts)), np.nan)
        for rows, used in self._fitted:
            saturated[rows] = xlogy(used, used / used.sum(axis=2, keepdims=True)).sum(axis=(1, 2))
            equal[rows] = _best_line(used, equal_variance=True).loglik
        df = np.where(np.isnan(slope), np.nan, self._sizes - 3)
        g2 = np.where(df == 0, 0, np.maximum(2 * (saturated - fit.loglik), 0))
        factor = np.exp(margin(self._standard_error(np.zeros(len(df)), fit.sigma), level))
        spread = 1 + slope**2
        da_se = self._standard_error(np.sqrt(2 / spread), -fit.da * slope / spread)
        return RatingTests(
            g2,
            df,
            np.where(df > 0, chdtrc(df, g2), np.nan),
            chdtrc(1, np.maximum(2 * (fit.loglik - equal), 0)),
            fit.sigma / factor,
            fit.sigma * factor,
            fit.da - margin(da_se, level),
            fit.da + margin(da_se, level),
            ordinal.area_under_points(counts),
        )

    def criteria(self) -> Floats:
        """By group and rating, the criterion just under it. NaN for the unused and the lowest."""
        return np.asarray(self._cuts - self.summary().mu[:, None] / 2)

    def _standard_error(self, by_intercept: Num, by_slope: Num) -> Num:
        """Of a quantity with these derivatives."""
        gradient = np.array([by_intercept, by_slope])
        return np.sqrt(np.einsum("ig,gij,jg->g", gradient, self._covariance, gradient))

    def _fit(self, rows: ordinal.Rows, ratings: NDArray[np.intp]) -> None:
        """Some groups, and the ratings that each of them uses."""
        counts = self._counts[rows[:, None, None], [[0], [1]], ratings[:, None]]
        if not counts.all():
            reasons = _unidentified(counts, ratings + 1)
            for at, reason in reasons.items():
                self.reasons[rows[at]] = f"The fit is not identified: {reason}."
            kept = np.delete(np.arange(len(rows)), list(reasons))
            rows, ratings, counts = rows[kept], ratings[kept], counts[kept]
            if not rows.size:
                return
        best = _best_line(counts)
        settled = ~np.isnan(best.loglik)
        for row in rows[~settled]:
            self.reasons[row] = f"{ordinal.UNSETTLED} Try merging rare ratings."
        self._line[rows], self._loglik[rows] = best.theta[:, -2:], best.loglik
        self._cuts[rows[:, None], ratings[:, 1:]] = best.theta[:, :-2]
        self._covariance[rows[settled]] = np.linalg.inv(best.information[settled])[:, -2:, -2:]
        self._fitted.append((rows, counts))


def _unidentified(counts: Floats, ratings: NDArray[np.intp]) -> dict[int, str]:
    """Why, for each such group. `ratings` numbers those in use as they were given, from 1."""
    # If one class has no trials between the other's extremes, a step fits better than any curve.
    used, place = counts > 0, np.arange(counts.shape[2])
    lowest, highest = used.argmax(axis=2), place[-1] - used[..., ::-1].argmax(axis=2)
    between = (lowest[..., None] < place) & (place < highest[..., None])
    stepped = ~(between & used[:, ::-1]).any(axis=2)
    apart = (highest <= lowest[:, ::-1]).any(axis=1)
    reasons = {}
    for group in np.flatnonzero(stepped.any(axis=1)).tolist():
        own = stepped[group].argmax()
        if apart[group]:
            why = "the ratings of noise and signal overlap too little (in one category at most)"
        elif (middle := ratings[group, between[group, own]]).size:
            where = "category" if middle.size == 1 else "categories"
            why = f"the middle {where} ({listing(middle, 10)}) of {ordinal.CLASSES[1 - own]} "
            why += "is empty" if middle.size == 1 else "are empty"
        else:
            why = f"{ordinal.CLASSES[own]} has only one rating, or two neighbouring ones"
        reasons[group] = why
    return reasons


def _best_line(counts: Floats, equal_variance: bool = False) -> ordinal.Maximum:
    """The cuts, the intercept and, unless it is 1, the slope."""
    size = counts.shape[2] - 1
    cut = np.arange(size)
    level = np.zeros((1, 2, size, size + (1 if equal_variance else 2)))  # the moves at a slope of 1
    level[:, :, cut, cut], level[:, 1, :, size] = 1, -1

    def model(theta: Floats, rows: ordinal.Rows) -> ordinal.Likelihood:
        moves = level.repeat(len(rows), axis=0)
        cuts, intercept = theta[:, :size], theta[:, size, None]
        edges = cuts[:, None].repeat(2, axis=1)
        if equal_variance:
            edges[:, 1] -= intercept
            return ordinal.likelihood(counts[rows], edges, moves)
        slope = theta[:, -1:]
        edges[:, 1] = slope * cuts - intercept
        moves[:, 1, cut, cut], moves[:, 1, :, -1] = slope, cuts
        found = ordinal.likelihood(counts[rows], edges, moves)
        mixed = found.information[:, -1, :size] - found.pull[:, 1]  # slope × cut is not linear
        found.information[:, -1, :size] = found.information[:, :size, -1] = mixed
        return found

    noise, signal = ordinal.observed_edges(counts + 0.5).transpose(1, 0, 2)
    if equal_variance:
        gap = (noise - signal).mean(axis=1, keepdims=True)
        return ordinal.maximise(model, np.hstack([(noise + signal + gap) / 2, gap]))
    slope = (signal[:, -1:] - signal[:, :1]) / (noise[:, -1:] - noise[:, :1])
    intercept = (slope * noise - signal).sum(axis=1, keepdims=True) / size
    return ordinal.maximise(model, np.concatenate([noise, intercept, slope], axis=1))
