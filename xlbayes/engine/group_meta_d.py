"""A group's M-ratio and meta-d′, without the bias that short sessions give each person's fit.

The group is simulated at known M-ratios and fitted as the real one was. The estimate is the M-ratio
at which the simulated fits would give the observed mean meta-d′ over mean d′.
"""

import zlib
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from xlbayes.catalog.arguments import Floats
from xlbayes.engine import ordinal
from xlbayes.engine.metacognition import MetaD, MetaFits

_CLEAR = 4  # standard errors by which the mean d′ must exceed 0, for a ratio to be steady
_APART = (-0.2, 0.5)  # the simulated M-ratios, less the observed one, which runs low
_REPEATS = 8  # simulated sessions of each person
_FEWEST, _MOST = 160, 1600  # simulated sessions of the whole group, at one M-ratio
_MOST_FOR_SLOPE = 300
_MEANS = np.array([-0.5, 0.5])  # of noise and signal, in units of d′
_SIDES = np.array([-1, 1])  # no and yes
_FARTHEST, _HALVINGS = 8, 14  # of the search for cuts, in standard deviations


class GroupMetaD(NamedTuple):
    """Pseudo-values: their mean is the group's estimate, and their spread gives its error.

    Someone with no fit has no m_ratio, but their d′ counts towards meta_d.
    """

    meta_d: Floats
    m_ratio: Floats


@np.errstate(all="ignore")
def group_meta_d(counts: Floats) -> GroupMetaD:
    """The estimates from counts by person, class and category. NaN if the group is near chance."""
    found = GroupMetaD(*np.full((2, len(counts)), np.nan))
    # Sorting makes the simulation the same whatever the people's names and order.
    people = np.lexsort(counts.reshape(len(counts), -1).T)
    people = people[ordinal.has_both(counts[people])]
    if not people.size:
        return found
    fits = MetaFits(counts[people])
    dprime, _, meta_d, *_ = fits.summary
    fitted = ~np.isnan(meta_d)
    if not dprime[fitted].sum() > _CLEAR * np.linalg.norm(fits.dprime_se[fitted]):
        return found

    observed = meta_d[fitted].sum() / dprime[fitted].sum()
    twins = _Twins(counts[people], fits)
    repeats = ceil(np.clip(_REPEATS * len(people), _FEWEST, _MOST) / len(people))

    def excess(of: MetaD) -> Floats:
        """By person, the mean of meta-d′ less what the observed ratio would make it."""
        return _by_person(np.atleast_2d(of.meta_d - observed * of.dprime)).compress(fitted)

    few = ceil(min(repeats / 2, _MOST_FOR_SLOPE / len(people)))
    low, high = (excess(twins.fits(observed + by, few)).mean() for by in _APART)
    if not (slope := (high - low) / np.ptp(_APART)) > 0:
        return found
    # The line between the two is only nearly right, so the last step starts from where it points.
    near = observed + _APART[0] - low / slope
    refits = twins.fits(near, repeats)
    ratios = near + (excess(fits.summary) - excess(refits)) / slope
    found.m_ratio[people[fitted]] = ratios

    unbiased = dprime - (refits.dprime - twins.dprime).mean(axis=0)
    found.meta_d[people] = ratios.mean() * unbiased
    found.meta_d[people[fitted]] += unbiased.mean() * (ratios - ratios.mean()) / fitted.mean()
    return found


def _by_person(values: Floats) -> Floats:
    """The mean over each person's repeats that were fitted, or over everyone's if none was."""
    sums, sizes = np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0)
    return np.asarray(np.where(sizes > 0, sums / sizes, sums.sum() / sizes.sum()))


class _Twins:
    """For each person, an observer with the same trials, d′, criterion and use of the scale."""

    def __init__(self, counts: Floats, fits: MetaFits) -> None:
        self._rng = np.random.default_rng(zlib.crc32(counts.astype("<f8").tobytes()))
        self._trials = counts.sum(axis=2).astype(np.int64)
        variance = fits.dprime_se**2
        self.dprime = _shrunk(fits.summary.dprime[:, None], variance)[:, 0]
        criterion = _shrunk(fits.summary.criterion[:, None], variance / 4)
        #: By person, class and answer: how far the mean evidence lies on that answer's side.
        self._lead = (self.dprime[:, None] * _MEANS - criterion)[..., None] * _SIDES
        no, yes = np.split(counts.sum(axis=1), 2, axis=1)
        self._use = np.stack([_use(no[:, ::-1]), _use(yes)], axis=1)

    def fits(self, m_ratio: float, repeats: int) -> MetaD:
        """The fits of simulated sessions, by repeat and person."""
        shares, shape = ndtr(self._lead), (repeats, len(self._lead))
        answers = self._rng.multinomial(self._trials, shares, (*shape, 2))
        chances = _confidences(m_ratio * self._lead, self._trials[..., None] * shares, self._use)
        drawn = self._rng.multinomial(answers, chances)
        counts = np.concatenate([drawn[..., 0, ::-1], drawn[..., 1, :]], axis=-1, dtype=float)
        found = MetaFits(counts.reshape(-1, *counts.shape[2:])).summary
        return MetaD(*(each.reshape(shape) for each in found))


def _shrunk(estimates: Floats, variances: Floats) -> Floats:
    """Each person's row, drawn towards the mean until rows spread only as the true ones do."""
    mean = estimates.mean(axis=0)
    between = max(estimates.var(axis=0).sum() - variances.mean(), 0)
    kept = np.sqrt(between / (between + variances))
    return np.asarray(mean + (estimates - mean) * np.nan_to_num(kept)[:, None])


def _use(counts: Floats) -> Floats:
    """Each person's shares of the levels. Someone who never gave this answer has the group's."""
    trials = counts.sum(axis=1)
    shares = np.where(trials[:, None] > 0, counts / trials[:, None], counts.sum(0) / trials.sum())
    return _shrunk(shares, (shares * (1 - shares)).sum(axis=1) / np.maximum(trials - 1, 1))


def _confidences(lead: Floats, answers: Floats, use: Floats) -> Floats:
    """The chance of each level given class and answer, at the cuts that give this `use` of them."""
    wanted = 1 - use.cumsum(axis=-1)[..., :-1]
    weights = (answers / answers.sum(axis=1, keepdims=True))[..., None]
    lead = lead[..., None].clip(-_FARTHEST, _FARTHEST)
    answered = ndtr(lead)
    cuts, step = np.zeros(wanted.shape), abs(lead).max(axis=1) + _FARTHEST
    for _ in range(_HALVINGS):
        step = step / 2
        surer = ndtr(lead - (cuts + step)[:, None]) / answered
        cuts += step * ((weights * surer).sum(axis=1) > wanted)
    chances = ordinal.chances(np.concatenate([-lead, cuts[:, None] - lead], axis=-1))[..., 1:]
    return np.asarray(chances / chances.sum(axis=-1, keepdims=True))
