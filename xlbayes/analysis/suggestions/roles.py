"""What speaks for a column in each role, and what its codes usually mean.

A pattern is matched against whole words of a name or a value: see `words_of`.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.reading.answers import RIGHT, WRONG
from xlbayes.analysis.reading.classes import Level
from xlbayes.analysis.reading.names import participant_among
from xlbayes.analysis.reading.observations import Mask
from xlbayes.analysis.suggestions.sample import Column, has, words_of
from xlbayes.codes import PLAIN_NUMBER

SCALE = 12  # values at most; one with more is a slider
PRACTICE = r"prac\w*|warm ?up|fillers?|buffers?|attention ?checks?"
#: Columns of times, numbering and the like, which are no answer, condition or score.
CLERICAL = (
    r"rts?|\w*time\w*|latency|duration|ms|msec|secs?|seconds|onset|offset|started|stopped|elapsed"
    r"|date|year|month|week|day|id|idx|index|num|number|nr|(?<= )no|order|this|ran|seed|version"
    r"|^(trials?|items?|blocks?|runs?|rows?|cases?|records?|unnamed|x)( n| \d+)?$|trial(num|no|nr)"
    rf"|instr\w*|welcome|consent|{PRACTICE}"
)
_PERSONAL = r"age|sex|gender|(fe)?male|hand\w*|smok\w*|height|weight|finished|progress|zip"
_EXPECTED = r"(corr?|correct|expected|right|true|target) ?(ans\w*|resp\w*|key|button|side|choice)"
STIMULUS = (
    r"stim|stimulus|signal|target|old|is ?old|old ?new|studied|present|presence|direction"
    rf"|(item|word|probe|trial) ?type|{_EXPECTED}"
)
_LABEL = (
    r"truth|true|actual|diagnosis|dx|diseased?|outcome|label|class|status|gold|reference|observed"
    r"|pathology|histology|biopsy|event|happened|occurred|resolution|resolved"
)
_ANSWER = r"resp|responses?|keys?|key ?press|button|pressed|clicked|answer|judge?ment|decision|said"
SAID = r"(say|said) ?(old|yes|present|signal)"
_CONFIDENCE = r"conf|confidence|certainty|sure|sureness"
_FORECAST = r"forecasts?|predicted|prediction|pred|risk|prob|probability|chance|pop"
PERCENT = r"prob|probability|chance|pop|percent|pct|%"
_COUNT = r"(n|num|number|count|freq|frequency)( ?(of )?(trials|cases|obs))?s?"
_NOUNS = r"counts?|freq|items?|trials?|words?|faces?|stim|btn|button"
ERRORS = r"errors?|incorrect|wrong"


class Meaning(NamedTuple):
    """The usual codes of two classes."""

    one: str  # the signal, the positive case or the event
    other: str
    is_detected: bool = True  # whether "yes" means the first, as it does not for right and left


YES_NO = Meaning("yes|y|ja|oui", "no|n|nein|non")
BINARY = Meaning("1", "0")
GO = Meaning("go", "no ?go")
STIMULI = [
    Meaning("old|o|target|studied|seen", "new|n|lure|foil|distractor|unstudied|unseen|novel"),
    Meaning(
        "signal|target|present|target present",
        "noise|absent|catch|blank|non ?target|no (signal|target)|target absent",
    ),
    Meaning("word|real", "non ?word|pseudo ?word"),
    Meaning("change|match", "no ?change|same|mismatch|non ?match|no match"),
    GO,
    Meaning("different|diff", "same", False),
    Meaning("right|r", "left|l", False),
]
_CLASSES = [
    Meaning(
        "ill|sick|diseased?|case|patient|abnormal|malignant|cancer|positive|pos|poor|dead|died",
        "well|healthy|no disease|control|normal|benign|negative|neg|good|alive|survived",
    ),
    Meaning(
        "rain|wet|event|win|won|fraud|spam|phish(ing)?",
        "dry|no (rain|event)|loss|lost|legit\\w*|ham",
    ),
]
RISKY = Meaning("risky?|gamble|lottery", "safe|sure|certain")
MEANINGS = [*STIMULI, *_CLASSES, YES_NO, BINARY]


def meant(pair: list[Level], meanings: Iterable[Meaning]) -> tuple[Level, Meaning] | None:
    """Which of two codes is the signal, and by which meaning, if their words say."""
    for meaning in meanings:
        for one, other in (pair, pair[::-1]) if pair else ():
            if _is(meaning.one, _text(one)) and _is(meaning.other, _text(other)):
                return one, meaning
    return None


def _text(level: Level) -> str:
    return level.code if PLAIN_NUMBER.fullmatch(level.code) else level.label


def name_classes(one: str, other: str) -> bool:
    """Whether two columns are named for the signal and for the noise, in that order."""
    return any(_is(each.one, one) and _is(each.other, other) for each in (*STIMULI, *_CLASSES))


def _is(pattern: str, text: str) -> bool:
    """Whether a code or a name is one of these, as n_old and oldWord are old."""
    words = text if PLAIN_NUMBER.fullmatch(text) else words_of(text)
    return bool(re.fullmatch(rf"((n|q|num) )?({pattern})( ?({_NOUNS}))?", words))


class Role(NamedTuple):
    """A column scores 4 if its name is one of `names`, and 2 if it has one among its words."""

    names: str
    values: Callable[[Column], float]  # 0 rules the column out; more is added to its score
    never: str = CLERICAL  # words that rule it out
    hints: str = "(?!)"  # words that score 1
    unnamed: Callable[[Column], bool] = lambda _: False  # whether its values alone will do

    def score(self, column: Column) -> float:
        words = column.words
        named = 2 * (has(self.names, words) + bool(re.fullmatch(self.names, words)))
        named = named or has(self.hints, words)
        if has(self.never, words) or not (named or self.unnamed(column)):
            return 0
        return (values := float(self.values(column))) and named + values

    def ranked(self, columns: Iterable[Column]) -> list[Column]:
        """Those that could have this role, the likeliest first."""
        scores = {each: self.score(each) for each in columns}
        return sorted(filter(scores.get, scores), key=lambda each: -scores[each])

    def best(self, columns: Iterable[Column]) -> Column | None:
        """The likeliest, unless another is as likely. One with few values is no rival."""
        found = self.ranked(columns)
        most = max((each.filled.sum() for each in found), default=0)
        found = [each for each in found if 2 * each.filled.sum() > most]
        is_tied = len(found) > 1 and self.score(found[0]) == self.score(found[1])
        return found[0] if found and not is_tied else None


def is_person(column: Column) -> bool:
    return participant_among([column.name]) is not None and column.words not in ("p", "s", "file")


def _two_classes(column: Column) -> float:
    if not column.pair:
        return 0
    in_words = meant(column.pair, [*STIMULI, *_CLASSES])
    return 1 + (4.5 if in_words else 0.5 if meant(column.pair, MEANINGS) else 0)


def _right_and_wrong(column: Column) -> bool:
    codes = {each.code for each in column.values} - {"-1"}
    return bool(codes & RIGHT) and codes <= RIGHT | WRONG


def _scale(column: Column) -> bool:
    return column.distinct > 1 and (len(column.known) > 0 or 2 < len(column.values) <= SCALE)


def counts_up(numbers: NDArray[np.float64]) -> bool:
    """Whether most numbers are one more than the one before."""
    return len(numbers) > 2 and bool((np.diff(numbers) == 1).mean() > 0.7)


def _measured(column: Column) -> bool:
    """Numbers that do not merely count the rows."""
    found = np.unique(column.known)
    is_serial = len(found) > SCALE and (
        counts_up(column.known) or (len(found) == len(column.known) and counts_up(found))
    )
    return len(found) > 2 and not is_serial and not is_person(column)


def _probabilities(column: Column) -> bool:
    is_percent = has(f"{_FORECAST}|{PERCENT}", column.words) or column.cells.str.contains("%").any()
    most = 100 if is_percent else 1
    found = column.known.round(9)
    return _measured(column) and 0 <= found.min() <= found.max() <= most


def are_counts(column: Column) -> bool:
    found = column.known
    return len(found) > 0 and bool(((found >= 0) & (found % 1 == 0)).all()) and found.max() > 1


TRUTH = Role(
    f"{STIMULUS}|{_LABEL}",
    _two_classes,
    rf"{CLERICAL}|{_PERSONAL}|{SAID}|cue|prime|previous|prev|pred\w*|keys|mapping"
    rf"|^(?!.*({_EXPECTED})).*(resp|response|corr|correct|acc|accuracy|{ERRORS})",
    "type|category|answer|ans|side|position|location",
    lambda column: bool(meant(column.pair, MEANINGS)),
)
RESPONSE = Role(
    rf"responses?|resp|key ?press|.* keys|button pressed|{SAID}",
    lambda column: 2 if column.pair else bool(column.values),
    rf"{CLERICAL}|{_EXPECTED}|{_CONFIDENCE}|corr|correct|acc|type|rating|slider|mapping",
    f"{_ANSWER}|choice",
)
CORRECT = Role(
    r"(is |.* )?corr|(is )?correct|acc|accuracy|correctness",
    _right_and_wrong,
    f"{CLERICAL}|{_EXPECTED}",
    ERRORS,
    lambda column: any(each.code in ("incorrect", "miss") for each in column.values),
)
CONFIDENCE = Role(_CONFIDENCE, _scale)
RATING = Role("ratings?", _scale, hints="slider|scale")
SCORE = Role(
    r"scores?|\w*markers?|ratings?|grade",
    _measured,
    rf"{CLERICAL}|{_PERSONAL}|^({_COUNT})$|site|cent(re|er)|fold|visit|session|stim\w*|group",
    f"{_FORECAST}|{_CONFIDENCE}",
    lambda _: True,
)
FORECAST = Role(_FORECAST, _probabilities, f"{CLERICAL}|{_PERSONAL}", "^p", lambda _: True)
CHOICE = Role(
    "choices?|chosen|choose|chose",
    lambda column: 1 < len(column.values) <= 8,
    hints=f"{_ANSWER}|option|deck|action",
)
PAYOFF = Role(
    "payoff|pay ?out|reward",
    lambda column: len(np.unique(column.known)) > 1,
    rf"{CLERICAL}|total|cum\w*|sum|forgone|foregone|other|max|mean|risky|safe",
    "outcome|points|earned|earnings|won|winnings|feedback",
)
COUNT = Role(f"^({_COUNT})$", are_counts, "(?!)")
CONDITION = Role(
    "conditions?|cond|group|treatment|problem|game|product",
    lambda column: 1 < column.distinct <= 12,
    rf"{CLERICAL}|file|counterbalanc\w*|list|keys?",
    r"difficulty|^task$|^cue$|load|set ?size|coherence|contrast|horizon|modality|emotion|valence"
    r"|congruen\w*|dose|drug|delay|soa|snr|frame|^site$|encoding|frequency|^session$|^sample$",
)


def could_be_truth(column: Column) -> bool:
    """Whether nothing speaks against a column, though its name and codes may say nothing."""
    return not has(TRUTH.never, column.words) and bool(column.pair) and not is_person(column)


def is_surely_truth(column: Column) -> bool:
    """Whether more speaks for a column than that it holds 0 and 1, or yes and no."""
    return TRUTH.score(column) > 1.5


def named(pattern: str, level: Level) -> bool:
    """Whether a value has any of these words."""
    return has(pattern, words_of(level.label))


def rightly(correct: Column) -> Mask:
    """The rows that a column of right and wrong, or of errors, scores as right."""
    codes = WRONG if has(ERRORS, correct.words) else RIGHT
    return correct.among(*(each for each in correct.values if each.code in codes))
