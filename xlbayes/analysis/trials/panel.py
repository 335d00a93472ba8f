"""The mean of a panel whose assessors repeat a forced-choice test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from xlbayes.analysis.inference.method import Effect, Key, Members, Method
from xlbayes.catalog import unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import sdt_discrimination, sdt_similarity
from xlbayes.engine.forced_choice import Discrimination, panel_counts, protocol
from xlbayes.engine.means import MeanDifference, MeanSummary
from xlbayes.formula.expr import Num

OF_THE_PANEL = (
    "Answers of one participant are not independent, so the panel's mean share has Korn and "
    "Graubard's (1998) interval in place of a t interval: Clopper and Pearson's, at the effective "
    "number of trials that the spread between participants gives. Its p uses the same number. The "
    "panel's d′ is that of its mean share, so participants at chance or with every answer right "
    "count in full. Conditions are tested on the share right, since equal shares mean equal d′."
)


@np.errstate(all="ignore")
def measured(right: Num, trials: Num, task: str, similar: float | None) -> Discrimination:
    """The measures of these counts. With `similar`, p is that of the similarity test."""
    found: Discrimination = unchecked(sdt_discrimination)(right, trials, task)
    if similar is None:
        return found
    return found._replace(p=unchecked(sdt_similarity)(right, trials, task, similar))


@dataclass(frozen=True)
class Panel:
    """The counts in each row of the results."""

    right: Floats
    trials: Floats
    task: str
    similar: float | None

    def answering(self, members: Members) -> Members:
        """Those who gave any answer."""
        return members[self.trials[members] > 0]

    def shares(self, members: Members) -> Floats:
        """Each one's share of right answers."""
        rows = self.answering(members)
        return self.right[rows] / self.trials[rows]

    def effective(self, members: Members) -> tuple[float, float]:
        """The right answers and trials that their mean is worth."""
        rows = self.answering(members)
        return panel_counts(self.right[rows], self.trials[rows])

    def measures(self, members: Members) -> Discrimination:
        """The measures of their mean share. A lone participant has no interval or test."""
        found = measured(*self.effective(members), self.task, self.similar)
        if len(shares := self.shares(members)) == 1:
            model, share = protocol(self.task), shares[0]
            found = found._replace(
                share_right=share,
                discriminators=model.discriminators(share),
                dprime=model.dprime(share),
            )
        return Discrimination._make(map(float, found))


class PanelShare(Method):
    """The mean share, with an interval that holds near chance and near the ceiling."""

    sentences = (OF_THE_PANEL,)

    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.pseudo_values = panel.right / np.where(panel.trials, panel.trials, np.nan)

    def mean(self, members: Members) -> MeanSummary:
        found, shares = self.panel.measures(members), self.panel.shares(members)
        sd = float(shares.std(ddof=1)) if len(shares) > 1 else np.nan
        return MeanSummary(len(shares), found.share_right, sd, found.share_low, found.share_high)


class PanelDPrime(PanelShare):
    """The d′ of the mean share. Its tests are those of the share, and are not repeated."""

    def mean(self, members: Members) -> MeanSummary:
        found, n = self.panel.measures(members), len(self.panel.answering(members))
        return MeanSummary(n, found.dprime, np.nan, found.dprime_low, found.dprime_high)

    def difference(self, a: Members, b: Members) -> tuple[MeanDifference, str]:
        one, other = self.mean(a), self.mean(b)
        untested = MeanDifference._make([np.nan] * len(MeanDifference._fields))
        return untested._replace(difference=one.mean - other.mean), "see share_right"

    def anova(self, factors: Sequence[str], cells: Mapping[Key, Members]) -> list[Effect]:
        return []
