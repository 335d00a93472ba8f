"""Class labels: words, numbers or logical values that sort cases into two classes."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Column, Option, flat, is_number, to_float
from xlbayes.catalog.series import is_blank
from xlbayes.codes import PLAIN_NUMBER, SPACE, code
from xlbayes.errors import InputError, brief, listing


def label(value: object) -> float | str | None:
    """One spelling for a label, or None for a blank. TRUE, 1 and "1.0" are the same."""
    if isinstance(value, bool | np.bool_) or is_number(value):
        return None if value != value else to_float(value)
    if is_blank(value):
        return None
    text = code(str(value))
    if text in ("", SPACE, "nan"):
        return None
    return float(text) if PLAIN_NUMBER.fullmatch(text) else text


@dataclass(frozen=True)
class Labelled:
    """Labels as numbers, with NaN for blanks. Any `names` say what 0, 1, … stand for."""

    codes: NDArray[Any]
    names: tuple[float | str, ...] | None = None

    def __len__(self) -> int:
        return len(self.codes)

    def classes(self, positive: float | str | None) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which cases are positive, and which negative."""
        positives = self._having(1.0 if positive is None else positive)
        rest = ~positives & (self.codes == self.codes)
        if positive is None:
            if (rest != self._having(0.0)).any():
                raise InputError(f"Say which label is positive: they are {self._found()}.")
        elif rest.any() and (rest != (self.codes == self.codes[rest.argmax()])).any():
            raise InputError(
                f"There must be one label besides {brief(positive)}, but they are {self._found()}."
            )
        return positives, rest

    def has(self, name: float | str) -> bool:
        """Whether any case has this label."""
        return bool(self._having(name).any())

    def name(self, case: int) -> float | str:
        """The label of a case that is not blank."""
        found = float(self.codes[case])
        return found if self.names is None else self.names[int(found)]

    def _having(self, name: float | str) -> NDArray[np.bool_]:
        if self.names is not None and name in self.names:
            return np.asarray(self.codes == self.names.index(name))
        if self.names is None and not isinstance(name, str):
            return np.asarray(self.codes == name)
        return np.zeros(len(self), bool)

    def _found(self) -> str:
        found = self.names or np.unique(self.codes[self.codes == self.codes]).astype(float).tolist()
        return listing(map(brief, found), 10)


@dataclass(frozen=True)
class Labels(Column):
    """A column that says which class each case is in."""

    @property
    def allowed(self) -> str:
        return "a column or row with two different labels"

    def check(self, name: str, value: object) -> Any:
        array = flat(
            name, np.asarray(value, dtype=object if isinstance(value, list | tuple) else None)
        )
        if array.dtype.kind in "fiub":
            return Labelled(array)
        return self._numbered(name, array.tolist())

    def _numbered(self, name: str, items: list[Any]) -> Labelled:
        if not all(issubclass(kind, Hashable) for kind in set(map(type, items))):
            raise InputError(f"{name} must be one column or row of labels.")
        spelled = {item: label(item) for item in dict.fromkeys(items)}
        different = [each for each in dict.fromkeys(spelled.values()) if each is not None]
        names = {each: at for at, each in enumerate(different)}
        codes = {item: np.nan if each is None else names[each] for item, each in spelled.items()}
        return Labelled(np.fromiter(map(codes.__getitem__, items), float, len(items)), tuple(names))


@dataclass(frozen=True)
class Grouped:
    """Each row's group, or NaN for a blank, and how each group was first written."""

    codes: NDArray[Any]
    firsts: NDArray[Any]

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def spellings(self) -> list[float | str]:
        return [_as_written(each) for each in self.firsts.tolist()]


@dataclass(frozen=True)
class GroupLabels(Labels):
    """A column that says which of any number of groups each row is in."""

    @property
    def allowed(self) -> str:
        return "a column or row of labels"

    def check(self, name: str, value: object) -> Any:
        labels = super().check(name, value).codes
        found, first, group = np.unique(labels, return_index=True, return_inverse=True)
        first = first[found == found]  # blanks come last
        order_met = np.append(np.argsort(np.argsort(first)), np.nan)
        items = np.ravel(np.asarray(value, None if isinstance(value, np.ndarray) else object))
        return Grouped(order_met[group], items[np.sort(first)])


def _as_written(value: object) -> float | str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    finite = is_number(value) and np.isfinite(to_float(value))
    return to_float(value) if finite else str(value).strip()


@dataclass(frozen=True)
class Label(Option):
    """One label, which picks out a class."""

    choices: tuple[str, ...] = ()
    #: When it may be omitted, in words. Empty if it never may.
    omitted: str = "they are 0 and 1, or FALSE and TRUE"

    @property
    def allowed(self) -> str:
        if self.omitted:
            return f"one of the labels; it may be omitted if {self.omitted}"
        return "one of the labels"

    def check(self, name: str, value: object) -> Any:
        if (found := label(value)) is None:
            raise InputError(f"{name} is blank, but must be one of the labels.")
        return found
