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

from xlbayes.codes import LOGICAL, PLAIN_NUMBER, SPACE, code, has_odd_case
from xlbayes.errors import InputError, brief, fold, listing
from xlbayes.numerals import with_point

#: The usual spellings of a missing value. Python's `None` is one; a condition called `none` is not.
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", ".", "[]"}
NONE = "None"


def is_missing(text: str) -> bool:
    """Whether a cell is a usual spelling of a missing value."""
    return fold(text) in MISSING or text.strip() == NONE


def absent(cells: pl.Series, also: Collection[str] = ()) -> pl.Series:
    """`is_missing` for a whole column of trimmed cells, with `also` as further spellings."""
    return cells.str.to_lowercase().is_in([*MISSING, *map(fold, also)]) | (cells == NONE)


def identities(cells: pl.Series, missing: Collection[str] = ()) -> NDArray[np.int64]:
    """A number from 0 up for each row's identifier, or -1 where it is missing.

    Cells with one `code` are one identifier, unless letter case tells some apart, as in aZ and Az.
    """
    cells, named = cells.cast(pl.String).fill_null(""), [code(each) for each in missing]
    keys = cells.cast(pl.Int64, strict=False)
    if not keys.null_count():
        keys = keys.set(keys.cast(pl.String).is_in(named), None) if named else keys
    else:
        cells = cells.str.strip_chars()
        keys = _codes(cells)
        keys = keys.set(keys.is_in([*MISSING, *named]) | (cells == NONE), None)
        if cells.str.contains(r"\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}").any():
            pairs = pl.DataFrame({"key": keys, "cell": cells}).drop_nulls().unique()
            if any(map(has_odd_case, pairs.filter(pl.col("key").is_duplicated())["cell"])):
                keys = keys + cells.str.replace_all(r"\P{L}", "")
    return (keys.rank("dense").cast(pl.Int64) - 1).fill_null(-1).to_numpy()


def _codes(cells: pl.Series) -> pl.Series:
    """The `code` of each cell. It is called only for those that are not plain words or integers."""
    keys = cells.str.to_lowercase()
    is_whole = keys.str.contains(r"^[0-9]{1,18}(\.0)?$")
    is_number = keys.str.contains(r"^[-+]?[0-9.,]+(e[-+]?[0-9]+)? ?%?$")
    others = cells.filter(
        keys.str.contains("[^ -~]|  ") | keys.is_in(list(LOGICAL)) | (is_number & ~is_whole)
    ).unique()
    if is_whole.any():
        whole = keys.str.strip_suffix(".0").cast(pl.Int64, strict=False).cast(pl.String)
        keys = whole.zip_with(is_whole, keys)
    return cells.replace_strict({each: code(each) for each in others}, default=keys)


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
    return with_point(label) if PLAIN_NUMBER.fullmatch(key) else label
