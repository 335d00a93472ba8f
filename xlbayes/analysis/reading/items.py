"""A survey's export, with a row for each person and a column for each item, as a row for each item.

Such a table has three more columns than its header shows. Naming one of them stacks it.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from xlbayes.errors import fold

NAME, KIND, ANSWER = COLUMNS = ("item name", "item kind", "item answer")
_FEWEST = 4  # items of a kind. A table needs twice as many in all.
#: Words with a digit, and at most one point, which lies between digits: old_12, Q3.2.
_NUMBERED = re.compile(r"(?=\D*\d)[\w -]*+((?<=\d)\.\d[\w -]*+)?")
_NO_ANSWER = re.compile(r".*_(First Click|Last Click|Page Submit|Click Count|TEXT|DO(_.*)?)")


def items_of(header: Sequence[str]) -> dict[str, str]:
    """The numbered columns, and the kind of each: old for old_12, and Q5 for a loop's 3_Q5."""
    folded = Counter(map(fold, header))
    kinds = {
        name: re.sub(r"^\d+_" if re.match(r"\d+_", name) else r"[ _.-]*\d+", "", name).strip("_ -")
        for name in header
        if _NUMBERED.fullmatch(name) and not _NO_ANSWER.fullmatch(name) and folded[fold(name)] == 1
    }
    sizes = Counter(kinds.values())
    items = {name: kind for name, kind in kinds.items() if kind and sizes[kind] >= _FEWEST}
    return items if len(items) >= 2 * _FEWEST and folded.keys().isdisjoint(COLUMNS) else {}


def stacked(others: pl.DataFrame, answers: pl.DataFrame, kinds: Mapping[str, str]) -> pl.DataFrame:
    """Each row of `others`, once for each column of `answers`, with the three columns."""
    row, item = np.divmod(np.arange(len(answers) * answers.width), answers.width)
    names = pl.Series(NAME, answers.columns)
    return others[row].with_columns(
        names.gather(item),
        names.replace_strict(kinds).alias(KIND).gather(item),
        pl.concat(answers.get_columns()).alias(ANSWER).gather(item * len(answers) + row),
    )
