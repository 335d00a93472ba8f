"""pandas and polars Series in and out. Only a library that the caller has loaded is used."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlbayes.errors import InputError, brief


def _is(value: object, library: str, kind: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(library), kind, ()))


def index_of(value: Any) -> Any:
    """The row labels of a pandas Series or frame, and None for anything else."""
    return (
        value.index if _is(value, "pandas", "Series") or _is(value, "pandas", "DataFrame") else None
    )


def is_blank(value: object) -> bool:
    """Whether this is None or pandas' NA."""
    return value is None or type(value).__name__ == "NAType"


def check_indexes(together: Mapping[str, object]) -> None:
    """Refuse to pair rows by position where their labels differ."""
    indexes = [
        (name, index) for name, each in together.items() if (index := index_of(each)) is not None
    ]
    for name, index in indexes[1:]:
        first, expected = indexes[0]
        if not index.equals(expected):
            raise InputError(
                f"{first} and {name} have different indexes. To pair them by label, pass "
                f"{name}.reindex({first}.index); by position, {name}.to_numpy()."
            )


def leading(together: Mapping[str, Any], shape: tuple[int, ...]) -> Any:
    """The Series that a result of this shape is modelled on, if any. pandas' comes first."""
    for library in ("pandas", "polars"):
        for each in together.values():
            if _is(each, library, "Series") and each.shape == shape:
                return each
    return None


def like(series: Any, name: str, values: NDArray[Any]) -> Any:
    """The values as the same kind of Series, with its index. They stay an array if it is None."""
    if series is None:
        return values
    if (index := index_of(series)) is None:
        return sys.modules["polars"].Series(name, values)
    return sys.modules["pandas"].Series(values, index=index, name=name)


def place(given: object, bad: NDArray[np.bool_]) -> str:
    """Where the first bad element is, for a message: by its label if `given` has an index."""
    first = np.argwhere(bad)[0].tolist()
    if bad.ndim == 1 and (index := index_of(given)) is not None and len(index) == len(bad):
        return f" at index {brief(index[first].tolist()[0])}"
    if bad.size == 1:
        return ""
    return f" at position {first[0] if bad.ndim == 1 else tuple(first)}"
