"""Meta-d′ and the M-ratio across participants."""

from collections.abc import Sequence

import numpy as np

from xlbayes.analysis.inference.method import GROUP, Members, Method, PseudoValues
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.group_meta_d import GroupMetaD, group_meta_d
from xlbayes.errors import count

_HOW = (
    "Across participants, the M-ratio is an estimate for the group, since each person's ratio is "
    "biased in a short session. It is mean meta-d′ over mean d′, corrected by indirect inference "
    "(Gouriéroux, Monfort and Renault, 1993): sessions with each participant's trials, d′, "
    "criterion and use of the scale were simulated at known M-ratios, and fitted in the same way. "
    "meta-d′ is that M-ratio times mean d′, less the bias of d′ in those simulations. The standard "
    "deviations, intervals, tests and effect sizes of both are those of each participant's "
    "linearised contribution to the estimate."
)


def group_ratio(counts: Floats, conditions: Sequence[Members]) -> dict[str, Method]:
    """The methods for meta_d and m_ratio, from the counts of each row of the results."""
    values = np.full((len(GroupMetaD._fields), len(counts)), np.nan)
    for members in conditions:
        values[:, members] = group_meta_d(counts[members])
    sentences = [_HOW]
    if withheld := sum(bool(np.isnan(values[:, each]).all()) for each in conditions):
        where = f" in {count(withheld, 'condition')}" if len(conditions) > 1 else ""
        sentences.append(
            f"The group has no meta-d′ or M-ratio{where}: too few participants could be fitted, or "
            "their mean d′ was not clearly enough above 0 to divide by."
        )
    named = zip(GroupMetaD._fields, values, strict=True)
    return {name: PseudoValues(each, GROUP, sentences) for name, each in named}
