"""How a result with several fields is displayed."""

from typing import Any

import numpy as np

from xlbayes.catalog.series import index_of

_MOST_ROWS, _END_ROWS = 20, 5


def display(record: Any) -> str:
    """Single values on one line, and arrays as a table that is cut short in the middle."""
    title, shape = type(record).__name__, np.shape(record[0])
    fields = record._asdict()
    if not shape:
        return f"{title}({', '.join(f'{name}={_short(each)}' for name, each in fields.items())})"
    size = np.size(record[0])
    rows = np.arange(size) if size <= _MOST_ROWS else np.r_[:_END_ROWS, -_END_ROWS:0]
    columns = [[name, *map(_short, np.ravel(each)[rows])] for name, each in fields.items()]
    if (index := index_of(record[0])) is not None:
        columns.insert(0, ["", *map(str, index[rows])])
    padded = [[text.rjust(max(map(len, column))) for text in column] for column in columns]
    lines = list(map("  ".join, zip(*padded, strict=True)))
    if size > _MOST_ROWS:
        lines.insert(1 + _END_ROWS, "...")
    return "\n".join([f"{title}, each field of shape {shape}", *lines])


def _short(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
