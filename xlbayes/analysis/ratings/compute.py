"""From confidence ratings to the unequal-variance model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.inference.method import Method
from xlbayes.analysis.ratings import RatingsRequest
from xlbayes.analysis.ratings.mean_fit import mean_fit
from xlbayes.analysis.ratings.tally import Rated, rated
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import without_intervals
from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.rounding import ALPHA
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import ordinal
from xlbayes.engine.binormal import RatingFits
from xlbayes.errors import count
from xlbayes.tables.output import OtherTable, Row

_NEED_INDEPENDENCE = [
    "mu_se",
    "p_fit",
    "p_equal_variance",
    "sigma_low",
    "sigma_high",
    "da_low",
    "da_high",
]


@dataclass(frozen=True, repr=False, eq=False)
class CountedResult(Result):
    """A fit for each group, and the counts that it was fitted to."""

    _charts_each_group = True

    categories: list[str]
    counts: NDArray[np.int64]  # by group, noise then signal, and category


@dataclass(frozen=True, repr=False, eq=False)
class RatingsResult(CountedResult):
    """The unequal-variance model for each group."""

    fits: RatingFits

    @property
    def measures(self) -> Sequence[str]:
        return ("mu", "sigma", "da", "auc", "auc_empirical")

    @property
    def special_methods(self) -> Mapping[str, Method]:
        """The model's measures are corrected for bias, or withheld."""
        return mean_fit(self.fits.unbiased(), self.fits.fragility(), self.design.conditions)

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        """The criteria of each group that was fitted."""
        rows: list[Row] = [[*self.groups.columns, "below", "above", "criterion"]]
        in_use = ordinal.in_use(self.counts).tolist()
        for key, used, own in zip(
            self.groups.keys, in_use, self.fits.criteria().tolist(), strict=True
        ):
            names, cuts = list(compress(self.categories, used)), list(compress(own, used))
            between = zip(names, names[1:], cuts[1:], strict=False)
            rows += [[*key, below, above, cut] for below, above, cut in between if cut == cut]
        how = (
            "Each criterion lies between the ratings below and above it. It is measured from the "
            "midpoint of the two means, in noise standard deviations."
        )
        return {"criteria": OtherTable("Criteria", rows, [how])}


def results_table(
    groups: Groups, found: Rated, columns: dict[str, Floats], **words: list[str]
) -> list[Row]:
    """A row for each group: these numbers, its numbers of trials, and these words."""
    header = [*groups.columns, *columns, "noise_trials", "signal_trials", *words]
    numbers = [each.tolist() for each in (*columns.values(), *found.counts.sum(axis=2).T)]
    keys = zip(*groups.keys, strict=True)
    return [header, *map(list, zip(*keys, *numbers, *words.values(), strict=True))]


def compute(dataset: Dataset[RatingsRequest]) -> RatingsResult:
    """Fit the unequal-variance model to ratings, to answers with confidences, or to counts."""
    found, design = rated(dataset), dataset.design
    fits = RatingFits(found.counts.astype(float))
    columns = fits.summary()._asdict() | fits.tests()._asdict()
    columns["df"] = np.array([df if df != df else int(df) for df in columns["df"].tolist()], object)
    methods = [
        *found.sentences,
        "The unequal-variance normal model was fitted by maximum likelihood, with no correction to "
        "the counts. Noise has mean 0 and standard deviation 1; μ and σ are the signal's. "
        "The empirical AUC is the area under the observed points, joined by straight lines.",
    ]
    in_use = ordinal.in_use(found.counts)
    if not in_use.all():
        methods.append("The categories that a group never used were dropped from its fit.")
    if design.pooled:
        columns |= dict.fromkeys(_NEED_INDEPENDENCE, np.full(len(in_use), np.nan))
        methods.append(without_intervals(design.pooled))
    else:
        methods += _on_tests(columns["p_fit"])

    @cache
    def scale(used: bytes) -> str:
        return " < ".join(compress(found.categories, used))

    notes = map(_note, fits.reasons, columns["mu"].tolist(), columns["p_fit"].tolist())
    table = results_table(
        design.groups,
        found,
        columns,
        categories=[scale(used.tobytes()) for used in in_use],
        note=list(notes),
    )
    fitted = found.categories, found.counts, fits
    return RatingsResult(dataset.request, design, table, methods, *fitted, account=found.account)


def _note(reason: str, mu: float, p_fit: float) -> str:
    if mu < 0:
        return "below chance: the scale may run the other way"
    return f"the model fits poorly (p < {ALPHA})" if p_fit < ALPHA else reason


def _on_tests(p_fit: Floats) -> list[str]:
    sentences = [
        "Likelihood ratios tested the model against the saturated one (G²), and equal "
        "variances against the model (σ = 1). Each ratio was divided by its mean in "
        "samples of this size, which corrects its p value (Bartlett, 1937; Williams, 1976). The "
        "95% intervals are Wald's, for σ on its logarithm."
    ]
    if (tested := int((p_fit >= 0).sum())) > 1:
        sentences.append(
            f"The model was rejected at p < {ALPHA} for {(p_fit < ALPHA).sum():,} of the "
            f"{count(tested, 'group')} in which it could be tested."
        )
    return sentences
