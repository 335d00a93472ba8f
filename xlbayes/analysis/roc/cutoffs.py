"""The table `cutoffs`: rules chosen beforehand, for a specificity, and by Youden's index."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlbayes.analysis.roc.chosen_cutoffs import ChosenCutoffs
from xlbayes.analysis.roc.samples import Sample
from xlbayes.analysis.roc.scores import Score
from xlbayes.engine.cutoffs import at_best_cutoff, measures_of, outcomes_at, roc_at_specificity
from xlbayes.engine.diagnostic import Diagnostics
from xlbayes.engine.scores import roc_cutoff
from xlbayes.tables.output import Row

MOST_CUTOFFS = 10  # listed, of those that tie for best
BEFOREHAND, YOUDEN = "beforehand", "Youden"
_BOUNDS = [f"{share}_{end}" for share in ("sensitivity", "specificity") for end in ("low", "high")]
_FIGURES = ["sensitivity", "specificity", "positives", "negatives", *_BOUNDS]
COLUMNS = ["score", "rule", *_FIGURES, "chosen"]


class Cutoff(NamedTuple):
    """One rule for a score, and how it does."""

    key: tuple[str, ...]
    score: str
    rule: str
    chosen: str  # BEFOREHAND, YOUDEN, or the specificity that was asked for
    counts: list[int]  # hits, misses, false alarms and correct rejections
    measures: Diagnostics

    @property
    def cases(self) -> tuple[int, int]:
        """How many were positive, and how many negative."""
        return sum(self.counts[:2]), sum(self.counts[2:])

    @property
    def row(self) -> Row:
        """The group, and then the COLUMNS."""
        _, estimate, low, high = self.measures
        bounds = low[0], high[0], low[1], high[1]
        return [*self.key, self.score, self.rule, *estimate[:2], *self.cases, *bounds, self.chosen]


def cutoffs_of(
    sample: Sample, score: Score, wanted: ChosenCutoffs, withheld: bool
) -> Iterator[Cutoff]:
    """Those that were asked for, and then the best. `withheld` leaves out their intervals."""
    labels, values, classes = sample.labels, sample.scores[score.name], sample.classes(score.name)
    clusters, counts = sample.clusters, sample.counts

    def at(cutoff: float, rule: str, chosen: str) -> Cutoff:
        outcomes = outcomes_at(values, classes, cutoff)
        judge = at_best_cutoff if chosen == YOUDEN else measures_of
        measures = judge(outcomes, sample.cluster_labels, counts)
        if withheld:
            measures.low[:] = measures.high[:] = np.nan
        return Cutoff(sample.key, score.name, rule, chosen, sample.cases(outcomes), measures)

    def observed(cutoff: float) -> str:
        next_lower = values[(values < cutoff) & ~np.isnan(labels)].max(initial=-np.inf)
        return score.rule(cutoff, next_lower)

    for cutoff, rule in wanted.cutoffs[score.name]:
        yield at(cutoff, rule, BEFOREHAND)
    for least in wanted.specificities:
        found = roc_at_specificity(values, labels, least, clusters=clusters, counts=counts)
        chosen = f"specificity ≥ {least:.15g}"
        if np.isnan(found.cutoff):
            reached = at(np.finfo(float).max, "no case is positive", chosen)
        else:
            reached = at(found.cutoff, observed(found.cutoff), chosen)
        if not withheld:
            reached.measures.low[0], reached.measures.high[0] = found.low, found.high
        yield reached
    best = roc_cutoff(values, labels, counts=counts).cutoff
    tied = f" (one of {len(best):,} tied)" if len(best) > MOST_CUTOFFS else ""
    for cutoff in best[:MOST_CUTOFFS].tolist():
        yield at(cutoff, observed(cutoff) + tied, YOUDEN)


def methods(wanted: ChosenCutoffs, clustered: bool, withheld: bool) -> list[str]:
    """How the rules were chosen, and their intervals made."""
    sentences = []
    if any(wanted.cutoffs.values()):
        sentences.append(
            "A score equal to a cut-off that was chosen beforehand counts as positive."
        )
    if wanted.specificities:
        sentences.append(
            "For a specificity, the rule is the most sensitive that reaches it or more in these "
            "data, and of several the most specific. Tied scores are never split, and nothing is "
            "interpolated between the curve's steps."
        )
    sentences.append(
        "The best cut-offs maximise Youden's index on these same data, which flatters them."
    )
    if not withheld:
        rows = ", on the effective number of rows that the clusters give" if clustered else ""
        sentences.append(
            f"Sensitivity and specificity have Wilson's 95% interval{rows}, with Brown, Cai and "
            "DasGupta's (2001) bound near 0 and 1. To allow for the choice of a best cut-off, the "
            "bound on a measure's worse side is there that of a 98% interval, if it has errors."
        )
        if wanted.specificities:
            sentences[-1] += (
                " That of a sensitivity at a specificity is widened for the error in its cut-off."
            )
    return sentences
