"""Results so far below chance that the keys were probably the other way round."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.data import FILE, Data
from xlbayes.analysis.groups import Groups
from xlbayes.catalog import unchecked
from xlbayes.engine import sdt_summary
from xlbayes.errors import AmbiguityError, InputError, Reading, brief, listing, option
from xlbayes.formula.expr import Num


def far_below_chance(hits: Num, misses: Num, false_alarms: Num, rejections: Num) -> Num:
    """d′ is under −1 and 2 standard errors below 0, or under −0.5 and 3 below."""
    found = unchecked(sdt_summary)(hits, misses, false_alarms, rejections, "loglinear")
    d, se = found.dprime, found.dprime_se
    far = (d < -1) & (d < -2 * se) | (d < -0.5) & (d < -3 * se)
    return far & (hits + misses > 0) & (false_alarms + rejections > 0)


def swapped_values(swap_keys: Sequence[str]) -> dict[str, list[str]]:
    """Texts of the form COLUMN=VALUE, as the values for each column."""
    values = defaultdict(list)
    for typed in swap_keys:
        name, equals, value = typed.partition("=")
        if not equals:
            raise InputError(f"{option('swap_keys')} {brief(typed)} must be COLUMN=VALUE.")
        values[name.strip()].append(value)
    return values


def ask_before_pooling(data: Data, grouped: Groups, outcomes: NDArray[np.int8]) -> None:
    """Ask if a group pools a file or person who is far below chance with others who are not."""
    units = []
    if people := data.sessions.people:
        found = data.codes(people)
        units.append((people, found.labels, found.index))
    if len(data.files) > 1 and FILE not in grouped.columns:
        units.append((data.sessions.file_option, data.sessions.names, data.file_index))
    for name, labels, index in units:
        counts = np.bincount(index * 5 + outcomes, minlength=5 * len(labels)).reshape(-1, 5)
        with np.errstate(all="ignore"):
            below = far_below_chance(*counts[:, :4].T)
        if below.any() and grouped.tally(below[index].astype(int), 2).all(axis=1).any():
            named = [labels[at] for at in np.flatnonzero(below)]
            raise AmbiguityError(
                f"{name} {listing(named, 10)} is far below chance, and would be pooled with "
                "others.",
                "Were the keys the other way round?",
                [
                    Reading("They were", {"swap_keys": [f"{name}={each}" for each in named]}),
                    Reading("Show each apart", {"by": name}),
                    Reading("They were not, so pool them", {"below_chance": "keep"}),
                ],
            )
