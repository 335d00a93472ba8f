"""The unequal-variance model across participants."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlbayes.analysis.inference.method import Members, Method, PseudoValues
from xlbayes.catalog import unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.means import MeanSummary, mean_summary
from xlbayes.errors import count

_MOST_UNFITTED, _MOST_FRAGILE = 0.1, 0.12  # shares of a condition's sessions
#: In simulations, lost fits move a mean by up to this many standard deviations times their share.
_SHIFTS = {"mu": 2.3, "sigma": 1.0, "da": 1.6}
_ESTIMATE = "Corrected mean"
_CORRECTED = (
    "Fits to few trials overestimate μ, σ and dₐ, so each participant's μ, σ, dₐ and AUC "
    "had its first-order bias taken off (Cox and Snell, 1968) before it was summarised or tested. "
    "The participants' own rows are not corrected."
)
_WIDENED = (
    "Sessions like these sometimes give no fit, which biases a mean. To allow for that, the errors "
    "behind the intervals, tests and effect sizes of μ, σ and dₐ were raised by up to {:.0%}."
)


class _Widened(PseudoValues):
    """The values are spread out from each condition's mean, so that every test allows for bias."""

    def __init__(
        self, values: Floats, conditions: Sequence[Members], by: Floats, sentences: Sequence[str]
    ) -> None:
        self._values, self._spread = values, values.copy()
        for members, factor in zip(conditions, by, strict=True):
            self._spread[members] += (factor - 1) * (values[members] - np.nanmean(values[members]))
        super().__init__(self._spread, _ESTIMATE, sentences)

    def mean(self, members: Members) -> MeanSummary:
        """With the standard deviation of the values as they were."""
        found = unchecked(mean_summary)(np.array([self._spread[members], self._values[members]]))
        wide, plain = map(
            MeanSummary._make, zip(*(np.ravel(each).tolist() for each in found), strict=True)
        )
        return wide._replace(sd=plain.sd)


def mean_fit(
    values: Mapping[str, Floats], fragility: Floats, conditions: Sequence[Members]
) -> dict[str, Method]:
    """Each measure's method. `values` have no bias, and `fragility` is a fit's risk of failing."""
    if why := _why_withheld(fragility, conditions):
        sentence = (
            f"μ, σ, dₐ and AUC were not summarised or tested, because {why}, and those that "
            "can be fitted are not typical. The empirical AUC needs no fit, and stands instead."
        )
        nothing = np.full(len(fragility), np.nan)
        return dict.fromkeys(values, PseudoValues(nothing, _ESTIMATE, [sentence]))
    risks = np.array([np.nanmean(fragility[each]) * np.sqrt(len(each)) for each in conditions])
    by = {name: np.hypot(1, shift * risks) for name, shift in _SHIFTS.items()}
    sentences = [_CORRECTED]
    if (most := np.max(list(by.values())) - 1) > 0.005:
        sentences.append(_WIDENED.format(most))
    if unfitted := int(np.isnan(fragility[np.concatenate(conditions)]).sum()):
        sentences.append(
            f"Only the empirical AUC includes the {count(unfitted, 'group')} with no fit."
        )
    # An area is bounded, so the fits that are lost hardly move its mean.
    area = PseudoValues(values["auc"], _ESTIMATE, sentences)
    others = {name: _Widened(values[name], conditions, by[name], sentences) for name in by}
    return {**others, "auc": area}


def _why_withheld(fragility: Floats, conditions: Sequence[Members]) -> str:
    where = " in one condition" if len(conditions) > 1 else ""
    unfitted = max((np.isnan(fragility[each]) for each in conditions), key=np.mean)
    if unfitted.mean() > _MOST_UNFITTED:
        return f"{unfitted.sum():,} of {count(len(unfitted), 'participant')}{where} had no fit"
    if (risk := max(np.nanmean(fragility[each]) for each in conditions)) > _MOST_FRAGILE:
        return f"{risk:.0%} of sessions simulated from the fits{where} had no fit"
    return ""
