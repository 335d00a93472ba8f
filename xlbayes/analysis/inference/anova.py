"""The table `anova`: each measure's main effects and interactions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from xlbayes.analysis.inference.method import ConditionValues, Key, Method
from xlbayes.analysis.labels import label
from xlbayes.engine.anova import Anova, Effect, factorial
from xlbayes.errors import DomainError, count, listing
from xlbayes.tables.output import OtherTable, Row

TITLE = "ANOVA"


def anova_table(
    columns: Sequence[str],
    factors: int,
    conditions: Mapping[Key, ConditionValues],
    measures: Mapping[str, Method],
) -> OtherTable:
    """The first of the `columns` are `factors`, and each value of the others has its own ANOVA."""
    varying = [at for at in range(factors) if len({key[at] for key in conditions}) > 1]
    if len({tuple(key[at] for at in varying) for key in conditions}) < 3:
        return OtherTable(TITLE, [], [])
    parts = defaultdict[Key, dict[Key, ConditionValues]](dict)
    for key, each in conditions.items():
        parts[key[factors:]][tuple(key[at] for at in varying)] = each
    names = [columns[at] for at in varying]
    table: list[Row] = [[*columns[factors:], "measure", *Effect._fields]]
    made: dict[str, Anova] = {}
    refused = defaultdict[str, list[str]](list)
    for apart, cells in parts.items():
        people = np.concatenate([each.people for each in cells.values()])
        levels = np.repeat(list(cells), [len(each.people) for each in cells.values()], axis=0)
        for at, (measure, method) in enumerate(measures.items()):
            values = np.concatenate([each.tested[at] for each in cells.values()])
            if np.isnan(values).all():
                continue
            named = " ".join([*apart, label(measure).text])
            try:
                effects = method.anova(names, {key: each.members for key, each in cells.items()})
                if effects is None:
                    made[named] = factorial(values, people, list(zip(names, levels.T, strict=True)))
                    effects = made[named].effects
            except DomainError as error:
                refused[str(error)].append(named)
                continue
            table += [[*apart, measure, *effect] for effect in effects]
    sentences = _methods(names, made) if made else []
    sentences += [f"There is no ANOVA of {listing(own, 8)}. {why}" for why, own in refused.items()]
    return OtherTable(TITLE, table, sentences)


def _methods(factors: Sequence[str], made: Mapping[str, Anova]) -> list[str]:
    between = next(iter(made.values())).between
    kinds = {"within": [each for each in factors if each not in between], "between": between}
    design = " and ".join(
        f"{listing(own)} {kind} participants" for kind, own in kinds.items() if own
    )
    sentences = [f"The ANOVA has {design}, and type III sums of squares."]
    if kinds["within"]:
        sentences[0] += (
            " Its p values have Greenhouse and Geisser's (1959) correction: both degrees of "
            "freedom are multiplied by ε."
        )
    lacking = defaultdict[tuple[int, int], list[str]](list)
    for named, each in made.items():
        if each.incomplete:
            lacking[each.incomplete, each.people].append(named)
    for (incomplete, people), labels in lacking.items():
        which = "It" if len(labels) == len(made) else f"For {listing(labels, 8)}, it"
        sentences.append(
            f"{which} leaves out {count(incomplete, 'participant')} who lacked a value in some "
            f"condition, and rests on {people:,}."
        )
    if any(each.unpooled for each in made.values()):
        sentences.append(
            "The groups differ much in size, so pooling their variances can give false alarms. "
            "Where the test of Brunner, Dette and Munk (1997), which does not pool them, had the "
            "higher p value, it is given instead, with its own degrees of freedom and no ε."
        )
    return sentences
