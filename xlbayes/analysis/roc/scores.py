"""A column of scores: numbers, values beyond a limit of measurement, or ordered words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_FLOOR, Context, Decimal
from typing import NamedTuple

import numpy as np
import polars as pl

from xlbayes.analysis import scales, sentinels
from xlbayes.analysis.data import Data
from xlbayes.catalog.arguments import Floats
from xlbayes.errors import AmbiguityError, InputError, Reading, count, fold, listing, option
from xlbayes.numerals import in_full
from xlbayes.tables.numbers import NotANumber, Notation, Texts, Written, as_written

_LIMIT = r"^(<=|>=|[<>≤≥])\s*"
_NAMED_LIMIT = r"^\p{L}[\p{L} .]*$"  # <LOD
_SHORT = 12  # digits of a score that are shown in full
_FEWEST = 6  # digits shown of a longer one


class Limit(NamedTuple):
    """A limit of measurement, beyond which values are tied."""

    side: int  # 1 for a lower limit, and -1 for an upper one
    value: float
    reached: bool  # whether a value beyond it may equal it, as with ≤0.5
    rule: str


@dataclass(frozen=True)
class Score:
    """A score for each row, and how to speak of them."""

    name: str
    values: Floats  # NaN where missing; higher means positive, so negated if `lower`
    lower: bool = False
    unit: str = ""
    #: Rules for the values that stand for a word or a limit, by the value before negation.
    special: Mapping[float, str] = field(default_factory=dict)
    methods: tuple[str, ...] = ()
    words: Sequence[str] = ()  # lowest first, if it is in words
    limits: tuple[Limit, ...] = ()

    def turned(self) -> "Score":
        """The same score, with low values meaning positive."""
        return replace(self, values=-self.values, lower=True)

    def rule(self, cutoff: float, below: float) -> str:
        """Words for calling `cutoff` and all above it positive, and `below` not."""
        if below == -np.inf:
            return "every case is positive"
        sign, side = (-1, "≤") if self.lower else (1, "≥")
        if words := self.special.get(sign * cutoff):
            return f"positive if {words.replace('{side}', side, 1)}"
        bar = in_full(sign * _shortened(cutoff, below) + 0.0)
        return f"positive if {side} {bar}{self.unit}"


def _shortened(cutoff: float, below: float) -> float:
    """The cut-off or, if it is long, a shorter number that splits the scores at the same place."""
    if float(f"{cutoff:.{_SHORT}g}") == cutoff:
        return cutoff
    exact = Decimal(repr(cutoff))
    rounded = (float(Context(digits, ROUND_FLOOR).plus(exact)) for digits in range(_FEWEST, 18))
    return next(each for each in rounded if each > below)


def read(
    data: Data,
    columns: Sequence[str],
    labels: Floats,
    order: Sequence[str],
    notation: Notation,
    real: Sequence[str],
    limits: str,
) -> list[Score]:
    """`order` ranks the columns that hold words or, if none does, every column."""
    if order:
        worded = [name for name in columns if _has_words(data.texts(name), notation)] or columns
    else:
        worded = []
    try:
        return [
            _in_words(data, name, order)
            if name in worded
            else _in_numbers(data, name, labels, notation, real, limits)
            for name in columns
        ]
    except NotANumber as error:
        raise InputError(
            f"{error.found}, which is not a number. If the scores are words, list them with "
            f"{option('order')}, lowest first. If it was too small or large to measure, write it "
            f"as <0.01 or >500. Only if it says nothing of the score, add {error.leave_out}."
        ) from None


def _has_words(texts: Texts, notation: Notation) -> bool:
    try:
        _with_limits(texts, notation)
    except NotANumber:
        return True
    return False


def _in_words(data: Data, column: str, order: Sequence[str]) -> Score:
    """A score whose values are ranked by `order`."""
    name, scale = data.header[column], scales.in_words(data, column, order)
    return Score(
        name,
        np.where(scale.rank < 0, np.nan, scale.rank),
        special={rank: f"{{side}} {word}" for rank, word in enumerate(scale.names)},
        methods=(f"The values of {name} were ranked {' < '.join(scale.names)}.",),
        words=scale.names,
    )


def _in_numbers(
    data: Data, column: str, labels: Floats, notation: Notation, real: Sequence[str], limits: str
) -> Score:
    """A score in numbers, of which some may be limits such as <0.01."""
    texts = data.texts(column)
    try:
        written, signs = as_written(texts, notation), None
    except NotANumber:
        written, signs = _with_limits(texts, notation)
    values = np.where(np.isnan(labels), np.nan, written.values)
    measured = values if signs is None else np.where(signs == "", values, np.nan)
    ends = np.fmin.reduce(measured), np.fmax.reduce(measured)
    if any(map(sentinels.is_code, ends)):
        tally = sentinels.Tally.of(measured, labels)
        sentinels.check(data, column, written, tally, real, ratings=False)
    score = Score(data.header[column], values, unit=written.unit)
    if signs is not None:
        signs = signs.set(pl.Series(np.isnan(labels)), "")
        for side in (1, -1):
            score = _beyond_limit(score, texts, signs, side, limits)
    return score


def _with_limits(texts: Texts, notation: Notation) -> tuple[Written, pl.Series]:
    """The numbers, and the sign before each: <, ≤, >, ≥ or none. A limit such as <LOD is NaN."""
    cells = texts.cells.str.strip_chars()
    signs = cells.str.extract(_LIMIT).fill_null("").str.replace_many(["<=", ">="], ["≤", "≥"])
    rest = cells.str.replace(_LIMIT, "")
    named = rest.str.contains(_NAMED_LIMIT)
    # <NA> and <5 years are not limits.
    limited = (signs != "") & (named | rest.str.contains(r"^[-−+]?[\d.,]+([eE][-+]?\d+)?\s*%?$"))
    limited &= ~cells.str.to_lowercase().is_in(list(map(fold, texts.missing)))
    rest = rest.set(named, "").zip_with(limited, cells)
    values, unit = as_written(texts._replace(cells=rest), notation)
    if texts.missing:  # `missing` 5 does not mean <5
        bounds = as_written(texts._replace(cells=rest.set(~limited, ""), missing=()), notation)
        values = np.where(limited.to_numpy() & np.isnan(values), bounds.values, values)
    return Written(values, unit), signs.set(~limited, "")


def _beyond_limit(score: Score, texts: Texts, signs: pl.Series, side: int, limits: str) -> Score:
    """Rank the values below a limit (side 1) lowest, or those above one (side -1) highest."""
    strict, loose = "<≤" if side > 0 else ">≥"
    beyond = signs.is_in([strict, loose]).to_numpy()
    if not beyond.any():
        return score
    word, end = ("below", "lowest") if side > 0 else ("above", "highest")
    values = side * score.values
    limit = np.fmax.reduce(values[beyond])  # the one nearest the middle; NaN if none is a number
    reached = bool(((signs == loose).to_numpy() & (values == limit)).any())
    inside = (signs == "").to_numpy() & ((values <= limit) if reached else (values < limit))
    spelled = texts.cells.filter(beyond).str.strip_chars().unique(maintain_order=True)
    bound = (
        f"{side * limit + 0.0:.15g}{score.unit}"
        if limit == limit
        else spelled.str.replace(_LIMIT, "")[0]
    )
    rule = f"{loose if reached else strict} {bound}"
    if inside.any() and not limits:
        raise AmbiguityError(
            f"{texts.first(pl.Series(beyond & (values == limit)))}, but "
            f"{texts.first(pl.Series(inside))}, so their order is unknown.",
            "How should they be ranked?",
            [
                Reading(f"Tie all values {rule}, measured or not", {"limits": "tie"}),
                Reading(f"Rank those reported {word} a limit {end}", {"limits": "ends"}),
            ],
        )
    tied = beyond | inside if limits == "tie" else beyond
    last = np.fmin.reduce(values[~tied], initial=limit)
    value = np.nextafter(last, -np.inf) if last == last else -np.finfo(float).max
    if reached and (limits == "tie" or not inside.any()):
        value = limit
    methods = (
        f"Values of {score.name} reported {word} a limit ({listing(spelled, 5)}; "
        f"{count(int(beyond.sum()), 'case')}) were ranked {end}, as ties"
    )
    if inside.any() and limits == "tie":
        methods += f", together with {count(int(inside.sum()), 'measured value')} {rule}"
    elif inside.any():
        rule = f"reported {word} a limit"
        methods += f", though {count(int(inside.sum()), 'measured value')} lay {word} {bound} too"
    return replace(
        score,
        values=np.where(tied, side * value, score.values),
        special={**score.special, side * value: rule},
        methods=(*score.methods, f"{methods}."),
        limits=(
            *score.limits,
            Limit(side, side * (limit if limit == limit else last), reached, rule),
        ),
    )
