"""The errors that a user can mend, and the words for them."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

NA, NUM, VALUE = "#N/A", "#NUM!", "#VALUE!"


class InputError(ValueError):
    """Bad input. The message says what is wrong, where, and how to mend it."""

    in_cell = VALUE


class DomainError(InputError):
    """A number outside what is allowed, or a result that is undefined."""

    in_cell = NUM


@contextmanager
def place(where: object) -> Iterator[None]:
    """Say where an error was found."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listing(items: Iterable[object], most: int = 60) -> str:
    """The items with commas between, cut short if there are very many."""
    words = [str(item) for item in items]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def brief(value: object) -> str:
    """A user's value, quoted and short enough for a one-line message."""
    text = f"{value:.15g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 80 else text[:77] + "..."


def fold(text: str) -> str:
    """One spelling for texts that differ only in letter case, spacing or how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def pick(name: str, known: Iterable[str], kind: str) -> str:
    """The known name that `name` spells, whatever its letter case and surrounding spaces."""
    known = list(known)
    if name in known:
        return name
    folded = {fold(each): each for each in known}
    wanted = fold(name)
    if wanted in folded:
        return folded[wanted]
    near = get_close_matches(wanted[:200], folded, n=1)
    guess = f" Did you mean {folded[near[0]]!r}?" if near else ""
    choices = f" Choose from: {listing(known)}." if known else ""
    raise InputError(f"There is no {kind} {brief(name)}.{guess}{choices}")
