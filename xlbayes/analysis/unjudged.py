"""Asking about a filter that cannot judge the rows of one answer or class."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from xlbayes.analysis.data import Data, Rows
from xlbayes.errors import AmbiguityError, Reading, listing
from xlbayes.tables.columns import quoted


def ask_if_lopsided(data: Data, column: str, answers: Collection[str]) -> None:
    """Ask if a filter drops most rows with one of these codes, and few others, for want of a value.

    Practice rows take a like share of every code.
    """
    lost = data.unjudged(column)
    if not lost.codes:
        return
    totals: Counter[str] = Counter()
    for found in (data.codes(column), lost):
        for each, n in zip(found.codes, found.counts, strict=True):
            totals[each] += n if each in answers else 0
    wanted = [at for at, each in enumerate(lost.codes) if each in answers]
    blamed: dict[str, str] = {}
    for name, rows in data.wanting().items():
        gone = np.bincount(lost.index[rows], minlength=len(lost.codes))
        for at in wanted:
            n, total = gone[at], totals[lost.codes[at]]
            if n / total - (gone[wanted].sum() - n) / max(totals.total() - total, 1) > 0.5:
                label = quoted([lost.labels[at]])
                blamed[name] = f"{n:,} of the {total:,} rows where {lost.name} is {label}"
    if blamed:
        raise question(data, list(blamed), next(iter(blamed.values())))


def at_fault(data: Data, rows: Rows) -> list[str]:
    """The filtered columns that have no value in most of these unjudged rows."""
    return [name for name, empty in data.wanting().items() if 2 * empty[rows].sum() > rows.sum()]


def question(data: Data, filtered: list[str], rows: str) -> AmbiguityError:
    """Whether these rows, in words, should pass the filters on these columns."""
    return AmbiguityError(
        f"The filter on {listing(filtered)} has no value to judge in {rows}, and would drop them.",
        "Do those rows count?",
        [
            Reading("They count", keeping(data, filtered)),
            Reading("They are to be left out", {"drop_empty": filtered}),
        ],
    )


def keeping(data: Data, filtered: list[str], missing: Collection[str] = ()) -> dict[str, list[str]]:
    """The parameters that let rows without a value pass these filters, with any more `missing`."""
    stand_ins = [f"{name}={each}" for name in filtered for each in data.stand_ins.get(name, [])]
    options = {"keep_empty": filtered, "missing": list(dict.fromkeys([*missing, *stand_ins]))}
    return {name: values for name, values in options.items() if values}
