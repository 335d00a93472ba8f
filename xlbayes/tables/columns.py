"""A long column of text as codes."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.codes import PLAIN_NUMBER, SPACE, code
from xlbayes.errors import InputError, brief, fold, listing

#: The usual spellings of a missing value. Python's `None` is one; a condition called `none` is not.
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", ".", "[]"}
NONE = "None"


def is_missing(text: str) -> bool:
    """Whether a cell is a usual spelling of a missing value."""
    return fold(text) in MISSING or text.strip() == NONE


def spelling(text: str) -> str:
    """A cell as its writer spelled it, without stray spaces."""
    return " ".join(normalize("NFC", text).split())


def shown(label: str) -> str:
    """A label for a message, in which a blank could not be seen."""
    return {"": "(empty)", SPACE: "(space)"}.get(label, label)


def quoted(labels: Iterable[str]) -> str:
    """Labels as alternatives in a sentence."""
    return " or ".join(f"“{each}”" if each.strip() else shown(each) for each in labels)


def in_order(spelling: str) -> list[tuple[int, float, str]]:
    """A sort key that puts 2 before 10, and p2 before p10."""
    if PLAIN_NUMBER.fullmatch(spelling):
        return [(0, float(spelling), "")]
    return [
        (0, float(part), part) if index % 2 else (1, 0, part)
        for index, part in enumerate(re.split("([0-9]+)", spelling))
        if part
    ]


@dataclass(frozen=True)
class Codes:
    """A column with few different values, in natural order."""

    name: str
    index: NDArray[np.int32]  # for each row, into the lists below
    codes: list[str]
    labels: list[str]  # as they are shown
    missing: list[bool]
    spellings: list[list[str]]
    weights: NDArray[np.float64] | None = None  # how many each row stands for

    @classmethod
    def of(
        cls,
        name: str,
        column: pl.Series,
        same: Callable[[str], str] = code,
        weights: NDArray[np.float64] | None = None,
    ) -> "Codes":
        """Cells are one value if `same` gives them one text."""
        distinct = column.unique()
        texts = distinct.cast(pl.String).to_list()
        keys = [(same(text), is_missing(text)) for text in texts]
        spelled = defaultdict(set)
        for key, text in zip(keys, texts, strict=True):
            spelled[key].add(spelling(text))
        ranked = sorted(spelled, key=lambda key: (in_order(key[0]), key))
        rank = {key: at for at, key in enumerate(ranked)}
        physical = distinct.to_physical().to_numpy()
        ranks = np.zeros(physical.max(initial=0) + 1, np.int32)
        ranks[physical] = [rank[key] for key in keys]
        return cls(
            name,
            ranks[column.to_physical().to_numpy()],
            [key[0] for key in ranked],
            [_label(key[0], spelled[key]) for key in ranked],
            [key[1] for key in ranked],
            [sorted(spelled[key]) for key in ranked],
            weights,
        )

    @cached_property
    def counts(self) -> list[int]:
        """How many rows have each code."""
        return list(np.bincount(self.index, self.weights, len(self.codes)).astype(int).tolist())

    def found(self) -> str:
        """The values and their counts, for a message."""
        pairs = zip(self.labels, self.counts, strict=True)
        return listing((f"{shown(label)} ({n:,})" for label, n in pairs), 30)

    def check(self, values: Collection[str], option: str) -> None:
        """Refuse any of these values that the column does not have."""
        for value in values:
            if code(value) not in self.codes:
                raise self.lacks(value, option)

    def lacks(self, value: str, option: str) -> InputError:
        """The refusal of a value that the column does not have."""
        return InputError(
            f"{option}: {self.name} has no value {brief(value)}. It has: {self.found()}."
        )


def _label(key: str, spellings: set[str]) -> str:
    """The shortest of the user's spellings, with a decimal point as in the rest of the output."""
    label = min(spellings, key=lambda text: (len(text), text)) or key
    return label.replace(",", ".") if PLAIN_NUMBER.fullmatch(key) else label
