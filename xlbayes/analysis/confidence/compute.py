"""From answers and confidences to meta-d′."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xlbayes.analysis.confidence import ConfidenceRequest
from xlbayes.analysis.confidence.group_ratio import group_ratio
from xlbayes.analysis.inference.method import Method
from xlbayes.analysis.ratings.compute import CountedResult, results_table
from xlbayes.analysis.ratings.tally import rated
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.engine.metacognition import MetaD, MetaFits
from xlbayes.errors import InputError, count, option

_NEAR_CHANCE = "d′ is near 0 (its 95% interval includes 0), so meta-d′ and M-ratio are unreliable"
_BELOW_CHANCE = "d′ is below 0: the keys may be swapped, and the M-ratio has no usual meaning"
DOUBTFUL = _NEAR_CHANCE, _BELOW_CHANCE
_BACKWARDS = "surer of wrong answers than of right ones: by chance, or the scale runs the other way"


@dataclass(frozen=True, repr=False, eq=False)
class ConfidenceResult(CountedResult):
    """Meta-d′ for each group."""

    @property
    def measures(self) -> Sequence[str]:
        return MetaD._fields

    @property
    def special_methods(self) -> Mapping[str, Method]:
        """meta_d and m_ratio are estimated for each condition as a whole."""
        return group_ratio(self.counts.astype(float), self.design.conditions)


def compute(dataset: Dataset[ConfidenceRequest]) -> ConfidenceResult:
    """Fit meta-d′ to each group's answers and confidences."""
    tally, design = rated(dataset), dataset.design
    size = len(tally.categories)
    if size < 4:
        raise InputError(
            f"{dataset.measures[0].name} has only one value, but meta-d′ needs at "
            "least two levels of confidence. For d′ alone, use: xlbayes analyze trials"
        )
    fits = MetaFits(tally.counts.astype(float))
    found = fits.summary
    notes = list(map(_note, fits.reasons, fits.near_chance, found.dprime, found.meta_d))
    methods = [
        *tally.sentences,
        "Meta-d′ was fitted by maximum likelihood with equal variances (Maniscalco and Lau, 2012), "
        f"and M-ratio is meta-d′ / d′. With {size // 2} levels of confidence, 1/{size} was added "
        "to every count, for d′ and the criterion too. Type 2 AUC is from the counts as they were.",
    ]
    if doubtful := sum(note in DOUBTFUL for note in notes):
        methods.append(
            f"In {count(doubtful, 'group')}, d′ was below 0 or not clearly above it, which can "
            "make the M-ratio extreme. None was left out for that."
        )
    if people := design.pooled:
        methods.append(
            "Pooling people who use the scale differently distorts meta-d′. To fit each "
            f"{people} apart, add {option('participant', people)}."
        )
    table = results_table(design.groups, tally, found._asdict(), note=notes)
    used = tally.categories, tally.counts
    return ConfidenceResult(dataset.request, design, table, methods, *used, account=tally.account)


def _note(reason: str, near_chance: bool, dprime: float, meta_d: float) -> str:
    if reason:
        return reason
    if near_chance:
        return _NEAR_CHANCE
    if dprime < 0:
        return _BELOW_CHANCE
    return _BACKWARDS if meta_d < 0 else ""
