"""One group's rows, and their areas."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.roc.clusters import Cases, Index
from xlbayes.analysis.roc.scores import Score
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.areas import RocSummary, roc_summary
from xlbayes.errors import DomainError


class Sample(NamedTuple):
    """One group's rows."""

    key: tuple[str, ...]
    rows: NDArray[np.intp]
    labels: Floats  # 1, 0 or NaN
    scores: dict[str, Floats]  # turned so that higher means positive
    clusters: Index | None
    areas: dict[str, RocSummary]  # of the scores that have both classes

    def scored(self, *names: str) -> NDArray[np.bool_]:
        """The rows with a label and each of these scores."""
        columns = [self.labels, *(self.scores[name] for name in names)]
        return np.asarray(~np.isnan(columns).any(axis=0))

    def units(self, *names: str) -> int:
        """The independent units behind those rows: one more than their degrees of freedom."""
        rows = self.scored(*names)
        if self.clusters is None or len(np.unique(self.clusters[rows])) == rows.sum():
            return int(rows.sum())
        return min(len(np.unique(self.clusters[rows & (self.labels == each)])) for each in (0, 1))


def sample_of(
    key: tuple[str, ...],
    rows: NDArray[np.intp],
    labels: Floats,
    scores: dict[str, Score],
    cases: Cases,
) -> Sample:
    """These rows of the whole data."""
    clusters = cases.columns[cases.cluster][rows] if cases.cluster else None
    own = {name: each.values[rows] for name, each in scores.items()}
    sample = Sample(key, rows, labels[rows], own, clusters, {})
    for name, values in own.items():
        with suppress(DomainError):  # one class only, which the result's note says
            area = roc_summary(values, sample.labels, clusters=clusters)
            if cases.withheld:
                area = area._replace(auc_se=np.nan, auc_low=np.nan, auc_high=np.nan)
            sample.areas[name] = area
    return sample


def class_sizes(labels: Floats) -> tuple[int, int]:
    """How many are positive, and how many negative."""
    return int((labels == 1).sum()), int((labels == 0).sum())
