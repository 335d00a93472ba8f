"""One group's rows, and their areas."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.reading.observations import Mask
from xlbayes.analysis.roc.clusters import Dependence, Index
from xlbayes.analysis.roc.scores import Score
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import Labelled
from xlbayes.engine.areas import RocSummary, roc_summary
from xlbayes.engine.frequencies import cases_in, counts_of
from xlbayes.errors import DomainError


class Sample(NamedTuple):
    """One group's rows."""

    key: tuple[str, ...]
    rows: NDArray[np.intp]
    labels: Floats  # 1, 0 or NaN
    scores: dict[str, Floats]  # turned so that higher means positive
    clusters: Index | None
    counts: Floats | None
    areas: dict[str, RocSummary]  # of the scores that have both classes

    def classes(self, *scores: str) -> list[Mask]:
        """The positive rows and the negative ones, of those that have each of these scores."""
        scored = ~np.isnan([self.scores[name] for name in scores]).any(axis=0)
        return [scored & (self.labels == each) for each in (1, 0)]

    def cases(self, kinds: list[Mask]) -> list[int]:
        """How many cases each kind of row stands for."""
        return [cases_in(rows, self.counts) for rows in kinds]

    @property
    def cluster_labels(self) -> Labelled | None:
        """The clusters, as the engine takes them."""
        return None if self.clusters is None else Labelled(self.clusters)

    def fewer(self, score: str) -> int:
        """The cases, or the clusters, of the class that has fewer."""
        if self.clusters is None:
            return min(self.areas[score].positives, self.areas[score].negatives)
        return min(len(np.unique(self.clusters[rows])) for rows in self.classes(score))


def sample_of(
    key: tuple[str, ...],
    rows: NDArray[np.intp],
    labels: Floats,
    scores: dict[str, Score],
    counts: Floats | None,
    dependence: Dependence,
) -> Sample:
    """These rows of the whole data."""
    clusters = dependence.ids[dependence.cluster][rows] if dependence.cluster else None
    own = {name: each.values[rows] for name, each in scores.items()}
    sample = Sample(key, rows, labels[rows], own, clusters, counts_of(rows, counts), {})
    for name, values in own.items():
        with suppress(DomainError):  # one class only, which the result's note says
            area = roc_summary(values, sample.labels, clusters=clusters, counts=sample.counts)
            if dependence.withheld:
                area = area._replace(auc_se=np.nan, auc_low=np.nan, auc_high=np.nan)
            sample.areas[name] = area
    return sample
