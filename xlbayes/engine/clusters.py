"""Standard errors for rows that come in clusters, such as the repeated readings of one case."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Labelled, Labels
from xlbayes.engine.frequencies import counts_of


@dataclass(frozen=True)
class ClusterLabels(Labels):
    """A column that says which cluster each row is in."""

    @property
    def allowed(self) -> str:
        return "a column or row of names or numbers; a row with a blank is left out"


Clusters = Annotated[Any, ClusterLabels("Which case each row is from, if cases have several rows")]


def cluster_totals(
    clusters: Labelled,
    kinds: list[NDArray[np.bool_]],
    counts: Floats | None,
    values: list[Floats] | None = None,
) -> Floats:
    """A row for each kind of case and a column for each cluster: their number, or `values`' sum."""
    names, index = np.unique(clusters.codes, return_inverse=True)
    totals = []
    for at, rows in enumerate(kinds):
        weights = counts_of(rows, counts)
        if values:
            weights = values[at] if weights is None else values[at] * weights
        totals.append(np.bincount(index[rows], weights, len(names)))
    return np.array(totals, float)


def cluster_df(sizes: Floats) -> float:
    """One less than the clusters of the class that has fewest; infinite if none has two rows."""
    if sizes.sum(axis=0).max() <= 1:
        return np.inf
    return float(np.count_nonzero(sizes, axis=1).min() - 1)


def cluster_error(shifts: Floats, sizes: Floats) -> float:
    """Obuchowski's (1997) standard error, from what each class of each cluster adds to a figure."""
    having, clusters = np.count_nonzero(sizes, axis=1), np.count_nonzero(sizes.sum(axis=0))
    if having.min() < 2:
        return np.nan
    within = (shifts**2).sum(axis=1)
    between = (shifts.sum(axis=0) ** 2).sum() - within.sum()
    variance = within @ (having / (having - 1)) + between * clusters / (clusters - 1)
    return float(np.sqrt(max(variance, 0)))


def effective_rows(yes: Floats, no: Floats) -> float:
    """How many independent rows would give a share as precisely as these clusters do.

    Where all rows agree, so that the clusters show no spread, each cluster counts as one row.
    """
    sizes = yes + no
    rows = sizes.sum()
    share = yes.sum() / rows
    if share in (0, 1):
        return float(rows**2 / (sizes @ sizes))
    variance = cluster_error(np.array([(yes - share * sizes) / rows]), np.array([sizes])) ** 2
    return float(rows / np.maximum(variance * rows / (share * (1 - share)), 1))
