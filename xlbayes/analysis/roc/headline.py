"""The answer from scores and a true label."""

import numpy as np

from xlbayes.analysis.results import headline as shared
from xlbayes.analysis.results.findings import Estimate, Measure, column, records
from xlbayes.analysis.results.rounding import percent
from xlbayes.analysis.results.wording import Wordings, short
from xlbayes.analysis.roc.compute import RocResult
from xlbayes.errors import count

_AUC = Measure("auc", "the AUC", 3)
_WITHHELD = "Intervals and tests are withheld where rows are not independent."


def headline(result: RocResult) -> str:
    """It gives the area under the curve."""
    tests = [] if result.across_several else records(result.compared.rows)
    is_withheld = result.dependence.withheld or (result.shared and result.shared.doubt)
    below = (area < 0.5 for area in column(result.table, "auc"))
    return shared.written(
        result,
        *shared.finding(result, _AUC, tests, "with no adjustment for their number"),
        _rule(result),
        [_WITHHELD] if is_withheld else _dependence(result),
        shared.caution(result, below, "the AUC is below 0.5, so the score may run the other way"),
        sample=f" ({percent(result.prevalence)} positive)",
    )


def _dependence(result: RocResult) -> Wordings:
    """What the intervals allow for."""
    if not shared.has_interval(result, _AUC):
        return []
    if result.shared:
        name, index = result.shared.name, result.shared.index
        allowed = "Intervals take both the readers and {} as samples."
        noun = "shared case"
    elif name := result.dependence.cluster:
        index, noun = result.dependence.ids[name], "cluster"
        allowed = "Intervals allow for {}."
    else:
        return []
    units = count(len(np.unique(index[index >= 0])), noun)
    return [allowed.format(f"{units} ({short(name, 3)})"), allowed.format(units)]


def _rule(result: RocResult) -> Wordings:
    """The first cut-off that was asked for, if there is only one curve."""
    chosen = result.chosen
    is_asked = chosen.specificities or any(chosen.cutoffs.values())
    if len(result.table) > 2 or not is_asked or not result.rules:
        return []
    rule, plain = result.rules[0], Measure("", "")
    _, *figures = rule.measures
    sensitivity, specificity = (
        plain.stated(Estimate("", *(each[at] for each in figures)), named=False) for at in (0, 1)
    )
    found = f"sensitivity was {sensitivity} and specificity {specificity}"
    return [f"With the rule “{short(rule.rule, 7)}”, {found}.", ""]
