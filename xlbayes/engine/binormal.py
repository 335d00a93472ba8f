"""The unequal-variance model, fitted to the ratings of many groups at once."""

from typing import NamedTuple, TypeAlias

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
from xlbayes.formula.special import normal_density

Mask: TypeAlias = NDArray[np.bool_]

MAX_CATEGORIES = 200
_FEW = 4  # A cell that expects fewer trials than this is sparse.
_FIRM = 0.45  # A fit is firm if the standard error of log sigma is below this.
_REPEATS = 40  # simulated sessions, for `fragility`
_ROOT_2 = np.sqrt(2)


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
        self._fitted: list[tuple[ordinal.Rows, Floats, Floats]] = []  # with counts and parameters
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
        saturated, equal, excess = np.full((3, len(counts)), np.nan)
        for rows, used, theta in self._fitted:
            excess[rows] = _excess_of_g2(used, theta)
            saturated[rows] = xlogy(used, used / used.sum(axis=2, keepdims=True)).sum(axis=(1, 2))
            equal[rows] = _best_line(used, equal_variance=True).loglik
        df = np.where(np.isnan(slope), np.nan, self._sizes - 3)
        g2 = np.where(df == 0, 0, np.maximum(2 * (saturated - fit.loglik), 0))
        factor = np.exp(margin(self._standard_error(np.zeros(len(df)), fit.sigma), level))
        spread = 1 + slope**2
        da_se = self._standard_error(np.sqrt(2 / spread), -fit.da * slope / spread)
        # The mean of the likelihood ratio of two normal samples' variances, if they are equal.
        trials = counts.sum(axis=2)
        bartlett = 1 + 11 / 6 * ((1 / trials).sum(axis=1) - 1 / trials.sum(axis=1))
        return RatingTests(
            g2,
            df,
            np.where(df > 0, chdtrc(df, g2 / excess), np.nan),
            chdtrc(1, np.maximum(2 * (fit.loglik - equal), 0) / bartlett),
            fit.sigma / factor,
            fit.sigma * factor,
            fit.da - margin(da_se, level),
            fit.da + margin(da_se, level),
            ordinal.area_under_points(counts),
        )

    @np.errstate(all="ignore")
    def unbiased(self) -> dict[str, Floats]:
        """mu, sigma, da and auc, less their first-order bias (Cox and Snell, 1968).

        The bias is small beside one group's error, but it does not shrink in a mean over many.
        """
        bias = np.full(self._line.shape, np.nan)
        covariance = np.full(self._covariance.shape, np.nan)
        for rows, counts, theta in self._fitted:
            bias[rows], covariance[rows] = _bias(counts, theta)
        fit, slope = self.summary(), self._line[:, 1]
        # The expansion runs away in a loose fit, so that gets only the correction of a firmer one.
        trust = np.minimum((_FIRM * slope) ** 2 / covariance[:, 1, 1], 1)
        bias, covariance = bias * trust[:, None], covariance * trust[:, None, None]
        (of_intercept, of_slope), ((own, shared), (_, other)) = (
            bias.T,
            covariance.transpose(1, 2, 0),
        )
        # Each measure's bias follows from the line's, by its first and second derivatives.
        of_sigma = (other / slope - of_slope) / slope  # as a share of sigma
        of_mu = (of_intercept - shared / slope) / slope + fit.mu * of_sigma
        spread = 1 + slope**2
        scale, tilt = np.sqrt(2 / spread), slope / spread
        of_da = scale * (of_intercept - tilt * shared) + fit.da * (
            other * (3 * tilt**2 - 1 / spread) / 2 - tilt * of_slope
        )
        da_variance = (
            scale**2 * own - 2 * scale * fit.da * tilt * shared + (fit.da * tilt) ** 2 * other
        )
        of_auc = normal_density(fit.da / _ROOT_2) / _ROOT_2 * (of_da - fit.da * da_variance / 4)
        return {
            "mu": fit.mu - of_mu / (1 + abs(of_sigma)),
            "sigma": fit.sigma / (1 + of_sigma),
            "da": fit.da - of_da,
            "auc": fit.auc - of_auc,
        }

    def fragility(self) -> Floats:
        """Each fitted group's chance of having no fit if its session were repeated."""
        rng, found = np.random.default_rng(0), np.full(len(self._counts), np.nan)
        for rows, counts, theta in self._fitted:
            settled = ~np.isnan(theta[:, 0])
            trials = counts[settled].sum(axis=2).astype(np.int64)
            chances = ordinal.chances(_edges(theta[settled])[0])
            again = rng.multinomial(trials, chances, (_REPEATS, *trials.shape))
            found[rows[settled]] = _steps(again > 0)[1].any(axis=-1).mean(axis=0)
        return found

    def criteria(self) -> Floats:
        """By group and rating, the criterion just under it. NaN for the unused and the lowest."""
        return np.asarray(self._cuts - self.summary().mu[:, None] / 2)

    def _standard_error(self, by_intercept: Num, by_slope: Num) -> Num:
        """The standard error of a quantity with these derivatives."""
        gradient = np.array([by_intercept, by_slope])
        return np.sqrt(np.einsum("ig,gij,jg->g", gradient, self._covariance, gradient))

    def _fit(self, rows: ordinal.Rows, ratings: NDArray[np.intp]) -> None:
        """Fit some groups, given the ratings that each of them uses."""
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
        self._fitted.append((rows, counts, best.theta))


def _steps(used: Mask) -> tuple[Mask, Mask]:
    """By class, the ratings between its extremes; and whether the other class uses none of them.

    If so, a step fits better than any curve.
    """
    under = used.cumsum(axis=-1) - used
    between = (under > 0) & (under + used < used.sum(axis=-1, keepdims=True))
    return between, np.asarray(~(between & used[..., ::-1, :]).any(axis=-1))


def _unidentified(counts: Floats, ratings: NDArray[np.intp]) -> dict[int, str]:
    """The reason for each group that has no fit. `ratings` are the user's numbers, from 1."""
    used, place = counts > 0, np.arange(counts.shape[2])
    lowest, highest = used.argmax(axis=2), place[-1] - used[..., ::-1].argmax(axis=2)
    between, stepped = _steps(used)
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


def _edges(theta: Floats) -> tuple[Floats, Floats]:
    """By class, the standardised cuts; and their derivatives by the cuts, intercept and slope."""
    cuts, intercept, slope = theta[:, :-2], theta[:, -2:-1], theta[:, -1:]
    cut = np.arange(cuts.shape[1])
    moves = np.zeros((len(theta), 2, len(cut), theta.shape[1]))
    moves[:, 0, cut, cut], moves[:, 1, cut, cut] = 1, slope
    moves[:, 1, :, -2], moves[:, 1, :, -1] = -1, cuts
    return np.stack([cuts, slope * cuts - intercept], axis=1), moves


def _excess_of_g2(counts: Floats, theta: Floats) -> Floats:
    """How many times its degrees of freedom g2 is on average, if the model holds. At least 1.

    Given a rating's trials, those of its rarer class are binomial. Their mean deviance is summed
    where few are expected, and is otherwise Williams's (1976).
    """
    expected = counts.sum(axis=2, keepdims=True) * ordinal.chances(_edges(theta)[0])
    trials, share = counts.sum(axis=1), expected.min(axis=1) / expected.sum(axis=1)
    means = 1 + (1 / (share * (1 - share)) - 1) / (6 * trials)
    sparse = trials * share < _FEW
    n, p = trials[sparse, None], share[sparse, None].clip(1e-300)
    rare = np.arange(4 * _FEW)
    rest = np.maximum(n - rare, 0)
    ratios = np.hstack([(1 - p) ** n, (rest / (rare + 1) * p / (1 - p))[:, :-1]])
    deviances = 2 * (xlogy(rare, rare / (n * p)) + xlogy(rest, rest / (n - n * p)))
    means[sparse] = (ratios.cumprod(axis=1) * deviances).sum(axis=1)
    return np.asarray(np.maximum(means.mean(axis=1), 1))


def _bias(counts: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """The first-order bias of the intercept and slope, and their expected covariance."""
    edges, moves = _edges(theta)
    density = normal_density(edges)
    slopes = np.diff(density[..., None] * moves, axis=2, prepend=0, append=0)  # of the chances
    weights = counts.sum(axis=2, keepdims=True) / np.maximum(ordinal.chances(edges), 1e-300)
    weighted = weights[..., None] * slopes
    covariance = np.linalg.inv(np.einsum("gcki,gckj->gij", weighted, slopes))
    bends = -edges * (moves @ covariance[:, None] * moves).sum(axis=3)
    bends[:, 1] += 2 * covariance[:, -1, :-2]  # slope × cut is not linear
    drift = np.diff(density * bends, prepend=0, append=0) / 2
    bias = -covariance @ np.einsum("gcki,gck->gi", weighted, drift)[..., None]
    return bias[:, -2:, 0], covariance[:, -2:, -2:]


def _best_line(counts: Floats, equal_variance: bool = False) -> ordinal.Maximum:
    """The cuts, the intercept and, unless it is 1, the slope."""
    size = counts.shape[2] - 1

    def model(theta: Floats, rows: ordinal.Rows) -> ordinal.Likelihood:
        if equal_variance:
            edges, moves = _edges(np.column_stack([theta, np.ones(len(rows))]))
            return ordinal.likelihood(counts[rows], edges, moves[..., :-1])
        found = ordinal.likelihood(counts[rows], *_edges(theta))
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
