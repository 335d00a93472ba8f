"""Hits, misses, false alarms and correct rejections."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import MISSING
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import Design
from xlbayes.catalog import unchecked
from xlbayes.engine import sdt_summary
from xlbayes.formula.expr import Num

OUTCOMES = 5  # those four, and no answer


def outcomes_of(dataset: Dataset[Request]) -> NDArray[np.int8]:
    """Each row's outcome, numbered from 0 in that order."""
    truth, answers = dataset.truth, dataset.answers
    assert truth
    assert answers
    return np.where(answers.side == MISSING, 4, 2 * truth.side + answers.side)


def far_below_chance(hits: Num, misses: Num, false_alarms: Num, rejections: Num) -> Num:
    """d′ is under −1 and 2 standard errors below 0, or under −0.5 and 3 below."""
    found = unchecked(sdt_summary)(hits, misses, false_alarms, rejections, "loglinear")
    d, se = found.dprime, found.dprime_se
    far = (d < -1) & (d < -2 * se) | (d < -0.5) & (d < -3 * se)
    return far & (hits + misses > 0) & (false_alarms + rejections > 0)


def unlucky(counts: NDArray[np.int64], design: Design) -> NDArray[np.bool_]:
    """The results that guessing explains, however far below chance each seems by itself.

    Most people guess in that condition, this one does well overall, and among so many results one
    as low would not be rare.
    """
    if design.unit is None:
        return np.zeros(len(counts), bool)
    conditions, people = design.condition_index, design.people + 1
    z = _errors_above_chance(counts)
    overall = _errors_above_chance(np.transpose([np.bincount(people, n) for n in counts.T]))
    guessing = np.bincount(conditions, np.abs(z) < 2) > np.bincount(conditions) / 2
    rare = NormalDist().inv_cdf(0.01 / len(z))
    return np.asarray(guessing[conditions] & (overall[people] > 2) & (z > rare))


def _errors_above_chance(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    hits, misses, false_alarms, rejections = counts[:, :4].T
    with np.errstate(all="ignore"):
        found = unchecked(sdt_summary)(hits, misses, false_alarms, rejections, "loglinear")
    return np.asarray(found.dprime / found.dprime_se)
