"""The parts of a cloze question, each of which marks one entry as `grade` does."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from xlbayes.errors import InputError
from xlbayes.questions import ChoiceQuestion, NumberQuestion, Question
from xlbayes.questions.question import Alternative
from xlbayes.quizzes.moodle_xml import html

_MOST_WEIGHT = 99_000  # in all, since Moodle stores a mark with five digits before the point
_SLACK = 1e-12  # of a number, which marking allows for the error of binary arithmetic


def weights(points: Sequence[float]) -> list[int]:
    """Whole numbers in the proportions of the points. Moodle divides by their sum."""
    if not any(points):
        return [1] * len(points)
    shares = (Fraction(each).limit_denominator(1_000_000) for each in points)
    scale = min(math.lcm(*(each.denominator for each in shares)), _MOST_WEIGHT / sum(points))
    return [round(each * scale) for each in points]


def percent(credit: float) -> int:
    """A credit as a whole percentage, which is all that a part can hold."""
    return round(100 * credit)


def part(question: Question, weight: int, known: Sequence[Alternative]) -> str:
    """The box for one entry. `known` begins with the right answer."""
    # Moodle takes the first answer that fits, where marking takes the one that earns most.
    best_first = sorted(known, key=lambda each: -each.credit)
    match question:
        case NumberQuestion():
            kind, answers = "NUMERICAL", _numbers(question, best_first)
        case ChoiceQuestion():
            kind, answers = "MULTICHOICE", _choices(question, best_first)
        case _:
            raise InputError(f"{question.id} is of the kind {question.kind}, which no quiz has.")
    return f"{{{weight}:{kind}:{'~'.join(dict.fromkeys(answers))}}}"


def _numbers(question: NumberQuestion, known: Sequence[Alternative]) -> Iterator[str]:
    for each in known:
        if not isinstance(each.value, str) and math.isfinite(each.value):
            allowed = question.within.around(each.value)
            allowed += _SLACK * max(abs(each.value), allowed)
            yield _answer(f"{each.value:.15g}:{allowed:.15g}", each.credit, each.feedback)


def _choices(question: ChoiceQuestion, known: Sequence[Alternative]) -> Iterator[str]:
    for choice in question.field("").choices:
        fitting = ((e.credit, e.feedback) for e in known if question.is_right(choice, e.value))
        yield _answer(_inside(choice), *next(fitting, (0, "")))


def _answer(answer: str, credit: float, feedback: str) -> str:
    earns = "=" if credit == 1 else f"%{percent(credit)}%"
    said = _inside(feedback)
    return f"{earns}{answer}#{said}" if said else f"{earns}{answer}"


def _inside(text: str) -> str:
    """Moodle decodes the entities in a part once, and then shows what is left as HTML."""
    return html(text).replace("&", "&amp;")
