"""Areas across participants who judged the same cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from xlbayes.analysis.inference.method import Effect, Key, Members, Method, anova_terms
from xlbayes.analysis.reading.design import Design
from xlbayes.analysis.roc.clusters import SharedCases
from xlbayes.analysis.roc.samples import Sample
from xlbayes.engine import readers
from xlbayes.engine.anova import MAX_CELLS, MAX_FACTORS
from xlbayes.engine.means import MeanDifference, MeanSummary
from xlbayes.engine.readers import Reading
from xlbayes.errors import DomainError, count

TEST = "Obuchowski–Rockette"
_Readers = dict[int, Reading]  # of one condition, by participant


@dataclass(eq=False)
class ReadersMethod(Method):
    """Obuchowski and Rockette's method. A row of the results is one score in one sample."""

    design: Design
    samples: list[Sample]
    scores: list[str]
    cases: SharedCases
    _read: dict[int, Reading] = field(default_factory=dict)
    has_interval = False

    def __post_init__(self) -> None:
        if self.cases.doubt:
            self.sentences = [self.cases.doubt]
            return
        self.sentences = [
            f"Participants judged the same cases ({count(self._total, 'value')} of "
            f"{self.cases.name}), so every 95% interval and test across them takes both as "
            "samples. The method is Obuchowski and Rockette's (1995), with jackknife covariances "
            f"and Hillis's (2007) degrees of freedom. A mean area over {readers.NEAR_CEILING} has "
            "its interval made on the logit."
        ]
        everyone = range(len(self._keys))
        readings = (each for row in everyone for each in self._readers(np.array([row])).values())
        if not all(each.has_jackknife for each in readings):
            self.sentences.append(
                f"Where one {self.cases.name} holds all of a class for every participant, cases "
                "cannot be taken as a sample, so there is no interval or test."
            )
        if len(set(self._keys)) > 2:
            self.sentences.append(
                "A comparison's error is pooled over the values of its column if each participant "
                "read the same cases in all of them, and is otherwise that of its two conditions. "
                "An ANOVA has the participants with an area in every condition. If conditions had "
                "different cases, its p has Greenhouse and Geisser's correction where that "
                "raises it."
            )

    def mean(self, members: Members) -> MeanSummary:
        own = self._readers(members)
        areas = np.array([each.auc for each in own.values()])
        if len(own) < 2:
            return MeanSummary(len(own), areas[0] if own else np.nan, np.nan, np.nan, np.nan)
        ends = readers.mean_interval(_alone(own))
        return MeanSummary(len(own), areas.mean(), areas.std(ddof=1), *ends)

    def difference(self, a: Members, b: Members) -> tuple[MeanDifference, str]:
        one, other = self._readers(a), self._readers(b)
        if both := [who for who in one if who in other]:
            rest = [own for own in self._beside(a, b) if own.keys() >= set(both)]
            panel = [[own[who] for own in (one, other, *rest)] for who in both]
            n, difference = len(both), np.mean([each[0].auc - each[1].auc for each in panel])
            error = readers.paired_error(panel, 0, 1)
        else:
            x, y = _alone(one), _alone(other)
            n, difference = len(one) + len(other), x.values.mean() - y.values.mean()
            error = readers.unpaired_error(x, y)
        return MeanDifference(n, *readers.compared(float(difference), *error), np.nan), TEST

    def anova(self, factors: Sequence[str], cells: Mapping[Key, Members]) -> list[Effect]:
        if self.cases.doubt:
            return []
        levels = [list(dict.fromkeys(column)) for column in zip(*cells, strict=True)]
        sizes = tuple(map(len, levels))
        if len(factors) > MAX_FACTORS or len(cells) > MAX_CELLS or len(cells) != np.prod(sizes):
            raise DomainError("The conditions are too many, or some combinations do not occur.")
        conditions = [self._readers(cells[key]) for key in product(*levels)]
        complete = [who for who in conditions[0] if all(who in own for own in conditions)]
        if len(complete) < 2:
            raise DomainError(
                "Obuchowski and Rockette's needs two participants who have an area in every "
                "condition. The comparisons do not."
            )
        panel = [[own[who] for own in conditions] for who in complete]
        terms = anova_terms(factors, sizes)
        return [readers.f_test(name, panel, weights) for name, weights in terms]

    @cached_property
    def _total(self) -> int:
        return len(np.unique(self.cases.index[self.cases.index >= 0]))

    def _readers(self, members: Members) -> _Readers:
        """Those of these rows who have an area."""
        found = {}
        for row in members.tolist():
            group, at = divmod(row, len(self.scores))
            sample, score = self.samples[group], self.scores[at]
            if score in sample.areas:
                if row not in self._read:
                    scored = sample.scores[score], sample.classes(score)
                    cases = self.cases.index[sample.rows]
                    self._read[row] = (
                        Reading(sample.areas[score].auc, np.zeros(1, np.intp), np.full(1, np.nan))
                        if self.cases.doubt
                        else readers.reading_of(*scored, cases, self._total, sample.counts)
                    )
                found[int(self.design.people[group])] = self._read[row]
        return found

    @cached_property
    def _keys(self) -> list[Key]:
        """Each row's condition."""
        factors = self.design.factors
        return [(*(s.key[at] for at in factors), x) for s in self.samples for x in self.scores]

    def _beside(self, a: Members, b: Members) -> list[_Readers]:
        """The other values of the factor in which these two conditions differ."""
        one, other = self._keys[a[0]], self._keys[b[0]]
        same = [at for at, value in enumerate(one) if value == other[at]]
        rows: dict[Key, list[int]] = {}
        for row, key in enumerate(self._keys):
            if key not in (one, other) and all(key[at] == one[at] for at in same):
                rows.setdefault(key, []).append(row)
        return [self._readers(np.array(each)) for each in rows.values()]


def _alone(own: _Readers) -> readers.Pooled:
    return readers.pooled([[each] for each in own.values()], np.eye(1))
