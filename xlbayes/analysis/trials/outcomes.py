"""Hits, misses, false alarms and correct rejections."""

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import MISSING
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.catalog import unchecked
from xlbayes.engine import sdt_summary
from xlbayes.formula.expr import Num

OUTCOMES = 5  # those four, and no answer


def outcomes_of(dataset: Dataset[Request]) -> NDArray[np.int8]:
    """Each row's, in that order from 0."""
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
