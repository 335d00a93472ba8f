"""Which rows are from one case or person, and so are not independent."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import Design
from xlbayes.analysis.reading.names import person_column
from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.analysis.roc import RocRequest
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.frequencies import counts_of
from xlbayes.errors import count, fold, option
from xlbayes.tables.columns import identities

Index = NDArray[np.int64]  # a number for each row's value, or -1 where it has none

_NUMBER = r"[ _.-]?(id|no|nr|num|number|code)"
_CASE = re.compile(
    rf"p?id|(case|specimen|donor|animal)({_NUMBER})?|(sample|record|image|lesion){_NUMBER}"
)


@dataclass(frozen=True)
class Dependence:
    """Which rows share a case or person, and what the intervals do about it."""

    ids: dict[str, Index]  # by the name of each column that identifies cases
    cluster: str = ""  # the one that intervals allow for
    withheld: bool = False  # whether no interval can allow for them
    methods: str = ""


@dataclass(frozen=True)
class SharedCases:
    """The cases that several participants judged."""

    name: str
    index: Index
    doubt: str = ""  # why no interval across participants can allow for them, if none can


def names_cases(column: str) -> bool:
    """Whether a column is named like a participant's or a case's."""
    return bool(person_column([column]) or _CASE.fullmatch(fold(column)))


def find(dataset: Dataset[RocRequest], used: Mask) -> Dependence:
    """The cluster is the widest column of ids that was named or that repeats in the `used` rows."""
    design = dataset.design
    ids = _apart(_ids(dataset), design)
    group, counts = design.groups.index[used], counts_of(used, design.weight)
    within = {name: _within(group, each[used]) for name, each in ids.items()}
    named = list(ids)[:1] if dataset.request.cluster else []
    repeating = [name for name in ids if name in named or _repeats(group, within[name], counts)]
    ids = {name: np.where(used, each, -1) for name, each in ids.items()}
    if not repeating:
        return Dependence(ids)
    widest = next(
        (a for a in repeating if all(_nested(within[b], within[a]) for b in repeating)), ""
    )
    if not widest:
        fewest = min(repeating[len(named) :], key=lambda name: ids[name].max())
        why = f"rows repeat over {' and '.join(repeating)}, and neither lies within the other"
        return _withheld(ids, why, f"add {option('by', fewest)}")
    if (within[widest] < 0).any():
        why = f"rows of one {widest} are not independent, and some rows have no {widest}"
        return _withheld(ids, why, f"fill it in, or add {option('cluster', widest)}")
    if not used.any() or np.bincount(within[widest], counts).max() == 1:
        return Dependence(ids, methods=f"No {widest} had more than one row in a group.")
    clusters = count(len(np.unique(ids[widest][used])), "cluster")
    allowed = f"every interval and test allows for these {clusters}"
    methods = f"Rows of one {widest} were not taken as independent: {allowed}."
    return Dependence(ids, widest, methods=methods)


def shared_cases(dataset: Dataset[RocRequest], used: Mask) -> SharedCases | None:
    """The widest column of ids of which two participants have a value in common, if any is."""
    design = dataset.design
    if design.unit is None:
        return None
    people, ids = design.people[design.groups.index], _ids(dataset)
    known = used & (people >= 0)
    shared = {
        name: each[known]
        for name, each in ids.items()
        if name != design.unit_name and not _nested(each[known], people[known])
    }
    if not shared:
        return None
    named = [name for name in list(ids)[:1] if dataset.request.cluster and name in shared]
    widest = [a for a in shared if all(_nested(each, shared[a]) for each in shared.values())]
    name, why = [*widest, *named, *shared][0], ""
    if not widest and not named:
        why = f"they share {' and '.join(shared)}. Name the cases with {option('cluster')}"
    elif (shared[name] < 0).any():
        why = f"some rows have no {name}. Fill it in, or add {option('cluster', name)}"
    doubt = why and f"Intervals and tests across participants are left out, because {why}."
    return SharedCases(name, np.where(known, ids[name], -1), doubt)


def _ids(dataset: Dataset[RocRequest]) -> dict[str, Index]:
    """The column that was named as the cluster, and then any other ids that occur twice."""
    request, data = dataset.request, dataset.rows
    taken = {data.header[name] for name in [request.label, *request.score, *request.by]}
    cluster = request.cluster
    ids = {data.header[cluster]: data.levels(cluster).index.astype(np.int64)} if cluster else {}
    for name in filter(None, [*data.files.others, data.files.people]):
        if data.header[name] not in {*ids, *taken}:
            found = index(data, name)
            is_class = fold(name) == "case" and found.max() < 2  # case or control
            if not is_class and found.max() + 1 < data.total(found >= 0):
                ids[data.header[name]] = found
    return ids


def _apart(ids: dict[str, Index], design: Design) -> dict[str, Index]:
    """The same, where groups number their own participants or, if there are none, their cases."""
    if not design.nesting:
        return ids
    others = set(range(len(design.groups.columns))) - set(design.nesting)
    nest = design.groups.over(others)[design.groups.index]
    return {
        name: _within(nest, each) if design.unit_name in (None, name) else each
        for name, each in ids.items()
    }


def _withheld(ids: dict[str, Index], why: str, mend: str) -> Dependence:
    methods = f"Intervals and tests are left out, because {why}. To get them, {mend}."
    return Dependence(ids, withheld=True, methods=methods)


def index(data: Observations, name: str) -> Index:
    """A number for each row's identifier, or -1 where it has none."""
    texts = data.texts(name)
    return identities(texts.cells, texts.missing)


def _within(group: NDArray[np.intp], index: Index) -> Index:
    """The values numbered afresh, so that no two groups have one in common."""
    known, found = index >= 0, np.full(len(index), -1)
    pairs = group * (index.max(initial=0) + 1) + index
    found[known] = np.unique(pairs[known], return_inverse=True)[1]
    return found


def _repeats(group: NDArray[np.intp], index: Index, counts: Floats | None) -> bool:
    """Whether a group pools several ids, of which one has several cases."""
    known = index >= 0
    of_id, of_group = (
        np.bincount(each[known], counts_of(known, counts))[each[known]] for each in (index, group)
    )
    return bool(((of_id > 1) & (of_id < of_group)).any())


def _nested(inner: Index, outer: Index) -> bool:
    """Whether rows that share `inner` always share `outer`."""
    known = inner >= 0
    home = np.zeros(inner.max(initial=0) + 1, np.int64)
    home[inner[known]] = outer[known]
    return bool((home[inner[known]] == outer[known]).all())
