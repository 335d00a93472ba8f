"""The errors that a user can mend, and the words for them."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple, TypeAlias

NA, NUM, VALUE = "#N/A", "#NUM!", "#VALUE!"


class InputError(ValueError):
    """Bad input. The message says what is wrong, where, and how to mend it."""

    in_cell = VALUE
    #: The keys that lead to the setting at fault, in a template.
    setting: tuple[str | int, ...] = ()


class DomainError(InputError):
    """A number outside what is allowed, or a result that is undefined."""

    in_cell = NUM


class OtherSetError(InputError):
    """A folder holds another set of workbooks than the one that is being made."""

    def __init__(self, problem: str, alternative: str) -> None:
        super().__init__(problem, alternative)

    def worded(self, start_afresh: str) -> str:
        """The message, with a front end's own words for making a separate set."""
        problem, alternative = self.args
        return f"{problem} {start_afresh}, or {alternative}."

    def __str__(self) -> str:
        return self.worded("Choose another folder")


#: A parameter's value. True switches a flag on, and None names the parameter alone.
Setting: TypeAlias = str | bool | Sequence[str] | None


def _as_keyword(name: str, value: Setting) -> str:
    return f"`{name}`" if value is None else f"{name}={value!r}"


#: How the front end in use writes a parameter: `missing='99'` in Python, `--missing 99` in a shell.
SPELLING: ContextVar[Callable[[str, Setting], str]] = ContextVar("spelling", default=_as_keyword)


def option(name: str, value: Setting = None) -> str:
    """A parameter for a message, as this user would type it."""
    return SPELLING.get()(name, value)


class Reading(NamedTuple):
    """One possible answer to an AmbiguityError."""

    meaning: str
    #: What to add to the call. Empty where only a change to the file gives this reading.
    options: Mapping[str, Setting] = {}

    @property
    def spelled(self) -> str:
        return " ".join(option(name, value) for name, value in self.options.items())


class AmbiguityError(InputError):
    """The input has several plausible readings with different results, so the user must choose."""

    def __init__(self, evidence: str, question: str, readings: Sequence[Reading]) -> None:
        super().__init__(evidence, question, readings)

    @property
    def evidence(self) -> str:
        return str(self.args[0])

    @property
    def question(self) -> str:
        return str(self.args[1])

    @property
    def readings(self) -> list[Reading]:
        return list(self.args[2])

    def __str__(self) -> str:
        answers = [
            f"  {each.meaning}: add {each.spelled}" if each.options else f"  {each.meaning}"
            for each in self.readings
        ]
        return "\n".join([f"{self.evidence} {self.question}", *answers])


@contextmanager
def place(where: object) -> Iterator[None]:
    """Say where an error was found."""
    try:
        yield
    except InputError as error:
        error.args = (f"{where}: {error.args[0]}", *error.args[1:])
        raise


def in_words(error: OSError | MemoryError) -> str:
    """A failure of the system that no part of the library has explained."""
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or split the input."
    return f"{error.filename or 'The system'}: {error.strerror}."


def count(number: int, noun: str) -> str:
    """A number with its noun: 1 row, 2 rows."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listing(items: Iterable[object], most: int = 60) -> str:
    """The items with commas between, cut short if there are very many."""
    words = [str(item) for item in items]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def brief(value: object) -> str:
    """A user's value, quoted and short enough for a one-line message."""
    text = f"{value:.15g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 80 else text[:77] + "..."


@lru_cache(4096)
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
