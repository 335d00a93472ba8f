"""A long column of text as codes."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from unicodedata import normalize

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.errors import InputError, brief, fold, listing
from xlbayes.tables.text import THOUSANDS

#: The usual spellings of a missing value. Python's `None` is one; a condition called `none` is not.
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", ".", "[]"}
_NONE = "None"
_PLAIN_NUMBER = re.compile(r"[+-]?(0|[1-9]\d*)([.,]\d+)?", re.A)


def code(text: str) -> str:
    """One spelling for each code: 1, 1.0 and " 1" are the same, and so are Yes and yes."""
    text = fold(text).replace("−", "-")
    if len(text) < 28 and _PLAIN_NUMBER.fullmatch(text) and not THOUSANDS.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')).normalize() + 0:f}"
    return text


def is_missing(text: str) -> bool:
    return fold(text) in MISSING or text.strip() == _NONE


def in_order(spelling: str) -> list[tuple[int, float, str]]:
    """A sort key that puts 2 before 10, and p2 before p10."""
    if _PLAIN_NUMBER.fullmatch(spelling):
        return [(0, float(spelling.replace(",", ".")), "")]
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

    @classmethod
    def of(cls, name: str, column: pl.Series) -> "Codes":
        distinct = column.unique()
        texts = distinct.cast(pl.String).to_list()
        keys = [(code(text), is_missing(text)) for text in texts]
        ranked = sorted(set(keys), key=lambda key: (in_order(key[0]), key))
        rank = {key: at for at, key in enumerate(ranked)}
        shown = {
            key: " ".join(normalize("NFC", text).split())
            for text, key in sorted(zip(texts, keys, strict=True), reverse=True)
        }
        physical = distinct.to_physical().to_numpy()
        ranks = np.zeros(physical.max(initial=0) + 1, np.int32)
        ranks[physical] = [rank[key] for key in keys]
        labels = [key[0] if _PLAIN_NUMBER.fullmatch(key[0]) else shown[key] for key in ranked]
        return cls(
            name,
            ranks[column.to_physical().to_numpy()],
            [k[0] for k in ranked],
            labels,
            [k[1] for k in ranked],
        )

    def found(self) -> str:
        counts = np.bincount(self.index, minlength=len(self.codes))
        return listing(
            (f"{label or '(empty)'} ({n:,})" for label, n in zip(self.labels, counts, strict=True)),
            30,
        )

    def check(self, values: Collection[str], option: str) -> None:
        for value in values:
            if code(value) not in self.codes:
                raise InputError(
                    f"{option}: {self.name} has no value {brief(value)}. It has: {self.found()}."
                )
