"""A slider, cut into levels at each person's quantiles."""

import numpy as np

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.groups import distinct
from xlbayes.analysis.reading.measures import Role, Scale
from xlbayes.analysis.reading.observations import Mask


def in_bins(dataset: Dataset[Request], scale: Scale, answered: Mask | bool = True) -> Scale:
    """The scale cut into levels, if that was asked for. Ties go to the level of their middle."""
    if not (levels := dataset.request.slider_levels):
        return scale
    design, size = dataset.design, len(scale.names)
    trials = np.ones(len(scale.rank)) if design.weight is None else design.weight
    if tables := dataset.with_role(Role.COUNT):
        trials = np.sum([each.values for each in tables], axis=0)
    rows = np.flatnonzero((scale.rank >= 0) & answered)
    people = design.people[design.groups.index[rows]] + 1
    pairs, pair = distinct(people * size + scale.rank[rows], (len(design.groups) + 1) * size)
    owner, tied = pairs // size, np.bincount(pair, trials[rows])
    totals = np.bincount(owner, tied)
    middles = tied.cumsum() - tied / 2 - (totals.cumsum() - totals)[owner]
    level = np.minimum(levels * middles // np.maximum(totals[owner], 1), levels - 1)
    rank = np.full(len(scale.rank), -1)
    rank[rows] = level[pair]
    return Scale(rank, [f"bin {number}" for number in range(1, levels + 1)])


def on_bins(dataset: Dataset[Request]) -> list[str]:
    """The sentence for a methods section, if the scale was cut."""
    design, levels = dataset.design, dataset.request.slider_levels
    whose = "the quantiles of all the trials"
    if design.unit is not None:
        whose = f"the quantiles of each {design.unit_name}'s trials"
        whose += ", over all conditions" if design.factors else ""
    cut = f"The scale was cut into {levels} levels at {whose}. Equal values stayed in one level."
    return [cut] if levels else []
