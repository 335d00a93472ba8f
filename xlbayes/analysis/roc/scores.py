"""A score on the scale that is analysed, and the words for a cut-off on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from xlbayes.analysis.reading.measures import Measure
from xlbayes.analysis.reading.observations import Observations
from xlbayes.analysis.roc.read import Limit, limits_of
from xlbayes.catalog.arguments import Floats
from xlbayes.errors import count, listing
from xlbayes.numerals import in_full

_SHORT = 12  # digits of a score that are shown in full
_FEWEST = 6  # digits shown of a longer one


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


def score_of(measure: Measure, data: Observations, limits: str) -> Score:
    """Words stand for their ranks, and values beyond a limit are tied at its end."""
    if words := measure.words:
        return Score(
            measure.name,
            measure.values,
            special={rank: f"{{side}} {word}" for rank, word in enumerate(words)},
            methods=(f"The values of {measure.name} were ranked {' < '.join(words)}.",),
            words=words,
        )
    score = Score(measure.name, measure.values, unit=measure.unit)
    for limit in limits_of(measure, data.texts(measure.column)):
        score = _tied(score, data, measure.column, limit, ties_all=limits == "tie")
    return score


def _tied(score: Score, data: Observations, column: str, limit: Limit, ties_all: bool) -> Score:
    """With one value for all that were reported beyond a limit, or measured there if `ties_all`."""
    side, beyond, inside, word = limit.side, limit.beyond, limit.inside, limit.word
    values, rule = side * score.values, limit.rule
    tied = beyond | inside if ties_all else beyond
    last = np.fmin.reduce(values[~tied], initial=side * limit.value)
    value = np.nextafter(last, -np.inf) if last == last else -np.finfo(float).max
    if limit.reached and (ties_all or not inside.any()):
        value = side * limit.value
    spelled = data.texts(column).cells.filter(beyond).str.strip_chars().unique(maintain_order=True)
    methods = (
        f"Values of {score.name} reported {word} a limit ({listing(spelled, 5)}; "
        f"{count(data.total(beyond), 'case')}) were ranked {limit.end}, as ties"
    )
    measured = count(data.total(inside), "measured value")
    if inside.any() and ties_all:
        methods += f", together with {measured} {rule}"
    elif inside.any():
        rule = f"reported {word} a limit"
        methods += f", though {measured} lay {word} {limit.bound} too"
    known = limit if limit.value == limit.value else limit._replace(value=side * last)
    return replace(
        score,
        values=np.where(tied, side * value, score.values),
        special={**score.special, side * value: rule},
        methods=(*score.methods, f"{methods}."),
        limits=(*score.limits, known),
    )
