"""From rows to labels and scores, which may be numbers, limits such as <0.01, or ordered words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from xlbayes.analysis.reading.classes import MISSING, Coding, classify
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import design_of
from xlbayes.analysis.reading.filters import observations
from xlbayes.analysis.reading.measures import Measure, Role, in_numbers, in_words
from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.analysis.roc import RocRequest, clusters
from xlbayes.errors import InputError, fold, option
from xlbayes.tables.numbers import NotANumber, Notation, Texts, as_written

_LIMIT = r"^(<=|>=|[<>≤≥])\s*"
_NAMED_LIMIT = r"^\p{L}[\p{L} .]*$"  # <LOD


class Limit(NamedTuple):
    """A limit of measurement. Of several on one side, the one nearest the middle."""

    side: int  # 1 for a lower limit, and -1 for an upper one
    value: float  # NaN if it has only a name
    reached: bool  # whether a value beyond it may equal it, as with ≤0.5
    bound: str  # as it was written
    beyond: Mask  # the rows that were reported so
    inside: Mask  # those that were measured beyond it

    @property
    def rule(self) -> str:
        return f"{('<≤' if self.side > 0 else '>≥')[self.reached]} {self.bound}"

    @property
    def word(self) -> str:
        return "below" if self.side > 0 else "above"

    @property
    def end(self) -> str:
        return "lowest" if self.side > 0 else "highest"


def read(request: RocRequest) -> Dataset[RocRequest]:
    """`order` ranks the scores that hold words or, if none does, every score."""
    label, order, cluster = request.label, request.order, request.cluster
    data = observations(
        request, [label, *request.score] if order else [label], request.score,
        also=[cluster] if cluster else [], others=clusters.names_cases,
    )  # fmt: skip
    if cluster:
        data = data.keep(clusters.index(data, cluster) >= 0, f"{data.header[cluster]} is missing")
    truth = classify(
        data, Coding(label, request.positive, request.negative, "positive", "negative")
    )
    found: dict[str, Measure] = {}
    for name in request.score:
        try:
            found[name] = _in_numbers(data, name, request.notation, truth.side == MISSING)
        except NotANumber as error:
            if not order:
                raise InputError(
                    f"{error.found}, which is not a number. If the scores are words, list them "
                    f"with {option('order')}, lowest first. If it was too small or large to "
                    "measure, write it as <0.01 or >500. Only if it says nothing of the score, add "
                    f"{error.leave_out}."
                ) from None
    numeric = {} if order and found.keys() == set(request.score) else found
    scores = {
        data.header[name]: numeric.get(name) or in_words(data, name, Role.SCORE, order)
        for name in request.score
    }
    return Dataset(request, data, design_of(data), truth, None, tuple(scores.values()))


def _in_numbers(data: Observations, column: str, notation: Notation, unlabelled: Mask) -> Measure:
    try:
        score = in_numbers(data, column, Role.SCORE, notation)
    except NotANumber:
        score = _with_limits(data, column, notation)
    signs = None if score.signs is None else score.signs.set(pl.Series(unlabelled), "")
    return replace(score, values=np.where(unlabelled, np.nan, score.values), signs=signs)


def _with_limits(data: Observations, column: str, notation: Notation) -> Measure:
    """The numbers, and the sign before each: <, ≤, >, ≥ or none. A limit such as <LOD is NaN."""
    texts = data.texts(column)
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
    return Measure(
        Role.SCORE, column, data.header[column], values, unit, signs=signs.set(~limited, "")
    )


def limits_of(score: Measure, texts: Texts) -> Iterator[Limit]:
    """The lower limit and the upper one, where a score has them."""
    for side, strict, loose in [(1, "<", "≤"), (-1, ">", "≥")]:
        if (
            score.signs is None
            or not (beyond := score.signs.is_in([strict, loose]).to_numpy()).any()
        ):
            continue
        values = side * score.values
        limit = np.fmax.reduce(values[beyond])
        reached = bool(((score.signs == loose).to_numpy() & (values == limit)).any())
        inside = (score.signs == "").to_numpy() & (values <= limit if reached else values < limit)
        named = texts.cells.filter(beyond).str.strip_chars().str.replace(_LIMIT, "")[0]
        bound = f"{side * limit + 0.0:.15g}{score.unit}" if limit == limit else named
        yield Limit(side, side * limit, reached, bound, beyond, inside)
