"""Sentences that fit a limit of words, whatever the user's labels."""

from collections.abc import Iterable, Sequence
from itertools import combinations, takewhile
from typing import TypeAlias

from xlbayes.tables.output import printable

MOST_WORDS = 120
_MOST_LETTERS = 12  # for each word that a label may have

#: One thing to say, in wordings from the fullest to the briefest. An empty one says nothing.
Wordings: TypeAlias = Sequence[str]


def fitted(parts: Iterable[Wordings]) -> str:
    """The parts in order. From the last, each in turn is worded more briefly until all fit."""
    left = [list(each) for each in parts if each]

    def spare() -> int:
        return MOST_WORDS - sum(len(each[0].split()) for each in left)

    for _ in range(max(map(len, left))):
        for wordings in reversed(left):
            if wordings[1:] and spare() < 0:
                del wordings[0]
    if spare() < 0:
        left.append(["The methods say more."])
        while spare() < 0:
            del left[-2]
    return " ".join(each[0] for each in left if each[0])


def short(label: str, most: int = 4) -> str:
    """A user's text in at most so many words. What is cut is its middle."""
    words = printable(label).split()
    if len(words) > most:
        words = [*words[: most - 1], f"{words[most - 1]}…{words[-1]}"]
    text, half = " ".join(words), most * _MOST_LETTERS // 2
    return text if len(text) <= 2 * half else f"{text[:half]}…{text[-half:]}"


def told_apart(labels: Sequence[str]) -> list[str]:
    """Each made short. If any must be cut, the words with which all begin go first."""
    if all(short(each) == each for each in labels):
        return list(labels)
    words = [each.split() for each in labels]
    places = zip(*(each[:-1] for each in words), strict=False)
    shared = len(list(takewhile(lambda place: len(set(place)) == 1, places)))
    return [short("…" * bool(shared) + " ".join(each[shared:])) for each in words]


def series(items: Iterable[str], most: int | None = None, last: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 3 more"."""
    words = list(items)
    if most and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(columns: Iterable[str], values: Iterable[str]) -> list[str]:
    """Each value after its column's name, for a legend."""
    return [f"{column}: {value}" for column, value in zip(columns, values, strict=False)]


def factors_in(effect: str, factors: Sequence[str]) -> tuple[str, ...]:
    """Those that an ANOVA's effect is named after. Their own names may have a colon."""
    terms = (term for order in range(len(factors)) for term in combinations(factors, order + 1))
    return next(term for term in terms if ":".join(term) == effect)


def people(number: int) -> str:
    """1 person, 2 people."""
    return "1 person" if number == 1 else f"{number:,} people"


def were(number: int) -> str:
    """The verb for so many."""
    return "was" if number == 1 else "were"
