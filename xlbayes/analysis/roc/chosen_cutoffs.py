"""The cut-offs and specificities that a user typed, on the scale of each score."""

from typing import NamedTuple

import numpy as np
import polars as pl

from xlbayes.analysis.options.parameters import probability
from xlbayes.analysis.roc import RocRequest
from xlbayes.analysis.roc.scores import Score
from xlbayes.codes import code
from xlbayes.errors import InputError, fold, listing, option, pick, place
from xlbayes.numerals import from_percent, in_full
from xlbayes.tables.numbers import NotANumber, Notation, Texts, Written, as_written


class ChosenCutoffs(NamedTuple):
    """The rules to judge, besides the best."""

    cutoffs: dict[str, list[tuple[float, str]]]  # by score: on its turned scale, and in words
    specificities: list[float]


def read(request: RocRequest, scores: dict[str, Score], decimal_comma: bool) -> ChosenCutoffs:
    """A cut-off without a score's name is for each score that has none of its own."""
    own: dict[str, list[str]] = {}
    for typed in request.cutoff:
        name, equals, value = typed.rpartition("=")
        if equals and not name.endswith(("<", ">")):
            with place(option("cutoff", typed)):
                own.setdefault(pick(name.strip(), scores, "score"), []).append(value)
        else:
            own.setdefault("", []).append(typed)
    cutoffs = {
        name: list(
            dict.fromkeys(
                _cutoff(typed.strip(), score, request, decimal_comma)
                for typed in own.get(name, own.get("", []))
            )
        )
        for name, score in scores.items()
    }
    specificities = (probability("specificity", typed) for typed in request.specificity)
    return ChosenCutoffs(cutoffs, list(dict.fromkeys(specificities)))


def _number(typed: str, said: str, decimal_comma: bool, notation: Notation) -> Written:
    """As a cell would be read, with NaN for what is no number."""
    try:
        return as_written(Texts(pl.Series([typed]), (), decimal_comma, lambda _: said), notation)
    except NotANumber:
        return Written(np.array([np.nan]), "")


def _cutoff(
    typed: str, score: Score, request: RocRequest, decimal_comma: bool
) -> tuple[float, str]:
    sign, side = (-1, "≤") if score.lower else (1, "≥")
    said = option("cutoff", typed)
    several = f" For one score only, write {option('cutoff', 'SCORE=VALUE')}."
    if len(request.score) == 1:
        several = ""
    if score.words:
        ranks = [at for at, word in enumerate(score.words) if code(word) == code(fold(typed))]
        if not ranks:
            raise InputError(
                f"{said} is not a value of {score.name}, which has {listing(score.words)}.{several}"
            )
        return sign * ranks[0], f"positive if {side} {score.words[ranks[0]]}"
    notation = Notation(thousands=request.thousands)
    (value,), unit = _number(typed, option("cutoff"), decimal_comma, notation)
    if np.isnan(value):
        raise InputError(
            f"{said} must be a number alone, as {score.name} is in numbers. A score {side} it "
            f"counts as positive.{several}"
        )
    value = (
        float(value) if unit == score.unit else _in_unit(float(value), said, score, request.bare)
    )
    for limit in score.limits:
        # A value equal to the cut-off is positive, so at one end that tie is harmless.
        at_limit = value == limit.value and limit.reached and limit.side == sign
        if limit.side * value < limit.side * limit.value or at_limit:
            raise InputError(
                f"{said} cannot be applied to {score.name}: values {limit.rule} could lie on "
                f"either side of it. Choose a cut-off within the measured range.{several}"
            )
    bar = in_full(value + 0.0)
    return sign * value, f"positive if {side} {bar}{score.unit}"


def _in_unit(value: float, said: str, score: Score, bare: str) -> float:
    """For a cut-off with a percent sign and a score without, or the other way round."""
    if score.unit:
        if bare != "percent" and 0 < abs(value) <= 1:
            raise InputError(
                f"{score.name} is in percentages, so {said} could mean two things. Write "
                f"{value:.15g}% or {100 * value:.15g}%."
            )
        return value
    if bare != "fraction" and np.fmax.reduce(abs(score.values)) > 1:
        raise InputError(
            f"{said} has a percent sign, but {score.name} has none and goes beyond 1. Write the "
            "cut-off as the scores are written."
        )
    return from_percent(value)
