"""Answers to an analysis's questions. Each holds only while its question would be asked."""

from collections.abc import Callable, Collection, Sequence
from hashlib import sha256
from typing import Generic, NamedTuple, TypeVar

from xlbayes.errors import AmbiguityError, InputError, Reading

T = TypeVar("T")


class Answer(NamedTuple):
    """A question with one of its readings."""

    question: AmbiguityError
    reading: Reading

    @property
    def key(self) -> str:
        """A name for it, which changes if the question does, or any reading that it offers."""
        offered = [dict(each.options) for each in (self.reading, *self.question.readings)]
        return sha256(repr((self.question.question, offered)).encode()).hexdigest()[:10]


class Outcome(NamedTuple, Generic[T]):
    """A result, an error, or a result with a question that it leaves open; and the answers used."""

    result: T | None
    error: InputError | None
    answers: list[Answer]


def answers_to(error: InputError | None) -> list[Answer]:
    """The answers to an error's question that need no change to the data."""
    if not isinstance(error, AmbiguityError):
        return []
    return [Answer(error, each) for each in error.readings if each.options]


def settle(
    attempt: Callable[[Sequence[Reading]], T],
    left_open: Callable[[T], AmbiguityError | None],
    keys: Collection[str],
) -> Outcome[T]:
    """Try with no reading, and add each of those that `keys` name when its question comes up."""
    used: dict[str, Answer] = {}
    while True:
        error: InputError | None
        try:
            result = attempt([each.reading for each in used.values()])
            error = left_open(result)
        except InputError as raised:
            result, error = None, raised
        if not (known := [each for each in answers_to(error) if each.key in {*keys} - {*used}]):
            return Outcome(result, error, list(used.values()))
        used[known[0].key] = known[0]
