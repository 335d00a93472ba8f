"""The kinds of parameter that an analysis has.

Each is a field of a `Request`. It takes what a caller would naturally give, holds it as text, and
tells a front end how to ask for it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

from xlbayes import numerals
from xlbayes.errors import InputError, brief, option, pick, place
from xlbayes.numerals import in_full

Given = TypeVar("Given")
Held = TypeVar("Held")

#: A value in a column. 1, 1.0, True and "1" are the same code.
Code: TypeAlias = str | float | bool


@dataclass
class Parameter(ABC, Generic[Given, Held]):
    """A keyword of an analysis, and so an option of its command."""

    help: str  # other parameters are named in `backticks`
    _: KW_ONLY
    required: bool = False
    rare: bool = False  # a form need not show it at first
    placeholder: str = ""  # what stands for its value in help, if not its kind's word
    aliases: Sequence[str] = ()  # its other names on the command line
    default: object = None
    name: str = field(init=False)

    word: ClassVar[str] = ""
    repeatable: ClassVar[bool] = False

    @property
    @abstractmethod
    def accepts(self) -> str:
        """The type that a signature shows."""

    @abstractmethod
    def convert(self, value: Any) -> Held:
        """A caller's value as the analysis uses it, which is empty if there is none."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, request: object, owner: type) -> Held:
        if request is None and self.required:
            raise AttributeError(self.name)  # which tells `dataclass` that there is no default
        held: Any = self.default if request is None else vars(request)[self.name]
        return held  # type: ignore[no-any-return]

    def __set__(self, request: object, value: Given) -> None:
        held = vars(request)[self.name] = self.convert(value)
        if self.required and not held:
            raise InputError(f"{option(self.name)} needs a value. {self.help}")

    def _text(self, value: object) -> str:
        if _is_several(value):
            raise InputError(
                f"{option(self.name)} takes a name or a value here, not a {type(value).__name__}."
            )
        if isinstance(value, float):
            return in_full(value) if value == value else ""
        return "" if value is None else str(value)

    def _texts(self, value: Any) -> list[str]:
        if value is None:
            return []
        several = _is_several(value) and not isinstance(value, Mapping)
        return [self._text(each) for each in (value if several else [value])]

    def _pairs(self, given: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
        for column, values in given.items():
            if not (texts := self._texts("" if values is None else values)):
                raise InputError(f"{option(self.name)} has no value for {column}.")
            yield from ((str(column), each) for each in texts)


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


class Text(Parameter[str | None, str]):
    """Any one text."""

    word, accepts = "NAME", "str"

    def convert(self, value: object) -> str:
        return self._text(value)


class Column(Text):
    """The name of a column."""

    word = "COLUMN"


class _Several(Parameter[Given, list[str]]):
    repeatable = True

    def convert(self, value: object) -> list[str]:
        return self._texts(value)


class Columns(_Several[str | Sequence[str] | None]):
    """The names of any number of columns."""

    word, accepts = "COLUMN", "str | list[str]"


class ColumnPair(Parameter[Sequence[str] | None, list[str]]):
    """The names of two columns, in order."""

    word, accepts = "COLUMN COLUMN", "tuple[str, str]"

    def convert(self, value: object) -> list[str]:
        names = self._texts(value)
        if len(names) not in (0, 2):
            raise InputError(f"{option(self.name)} takes two columns, not {brief(value)}.")
        return names


@dataclass
class Codes(_Several[Code | Sequence[Code | None] | None]):
    """Any number of a column's values."""

    of: str = ""  # the parameter that names the column, if it is always the same one

    word, accepts = "VALUE", "Code | list[Code]"


class Conditions(_Several[Code | Sequence[Code] | Mapping[str, Code | Sequence[Code]] | None]):
    """Any number of texts such as COLUMN=VALUE, or a mapping from columns to their values."""

    word, accepts = "COLUMN=VALUE", "Code | list[Code] | dict"

    def convert(self, value: object) -> list[str]:
        if not isinstance(value, Mapping):
            return self._texts(value)
        return [equation(column, each) for column, each in self._pairs(value)]


SIGNS = ("!=", "<=", ">=", "==", "=", "<", ">")
_SIGN = "|".join(SIGNS)
_BRACKETED = r"\[(.*?[<=>].*?)\] *"  # a column's name that holds a sign


class Condition(NamedTuple):
    """One of `where`, such as rt>150. As text, a name that holds a sign is in square brackets."""

    column: str
    sign: str
    value: str

    @classmethod
    def of(cls, given: Sequence[str]) -> "Condition":
        """From its three fields, or from the user's text."""
        if isinstance(given, str):
            bracketed = re.fullmatch(rf"{_BRACKETED}({_SIGN})(.*)", given, re.S)
            if not (match := bracketed or re.fullmatch(rf"(.+?)({_SIGN})(.*)", given, re.S)):
                raise InputError(
                    f"{option('where')} {brief(given)} is not a condition. Write COLUMN=VALUE, or "
                    "use !=, < or >."
                )
            given = match.groups()
        column, sign, value = given
        return cls(column.strip(), sign.replace("==", "="), value.strip())

    def __str__(self) -> str:
        column = f"[{self.column}]" if re.search("[<=>]", self.column) else self.column
        gap = " " if column.endswith("!") or self.value.startswith("=") else ""
        return gap.join([column, self.sign, self.value])


def equation(column: str, value: str) -> str:
    """COLUMN=VALUE, as `where`, `missing` and `swap_keys` all read it."""
    return str(Condition(column, "=", value))


def sides(typed: str) -> Condition:
    """The parts of COLUMN=VALUE. A value alone has no column and no sign."""
    match = re.fullmatch(rf"(?:{_BRACKETED}|(.*?))=(.*)", typed, re.S)
    if not match:
        return Condition("", "", typed)
    return Condition.of((match[1] or match[2], "=", match[3]))


#: A condition as text, or as its column, sign and value.
Filter: TypeAlias = str | tuple[str, str, Code]


class Filters(
    Parameter[
        Filter | Sequence[Filter] | Mapping[str, Code | Sequence[Code]] | None, list[Condition]
    ]
):
    """Any number of conditions, or a mapping from columns to their values."""

    word, accepts, repeatable = "COLUMN=VALUE", "str | tuple | list | dict", True

    def convert(self, value: Any) -> list[Condition]:
        if value is None:
            return []
        if isinstance(value, Mapping):
            return [Condition.of((name, "=", each)) for name, each in self._pairs(value)]
        several = _is_several(value) and not _is_fields(value)
        return [
            Condition.of(self._texts(each) if _is_fields(each) else self._text(each))
            for each in (value if several else [value])
        ]


def _is_fields(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 3 and value[1] in SIGNS


class Probability(Parameter[Code | None, float | None]):
    """A number from 0 to 1, which may be written as 0,3 or 30%."""

    word, accepts = "VALUE", "float | str"

    def convert(self, value: object) -> float | None:
        return None if value is None else probability(self.name, self._text(value))


def probability(name: str, typed: str) -> float:
    """The value of the parameter `name`, which may be written as 0,3 or 30%."""
    with suppress(InputError):
        if 0 <= (number := numerals.number(numerals.with_point(typed), name)) <= 1:
            return number
    raise InputError(
        f"{option(name, typed[:80])} must be from 0 to 1, or have a percent sign: 0.9 or 90%."
    )


@dataclass
class WholeNumber(Parameter[int | str | None, int]):
    """A whole number within limits, or 0 if none is given."""

    lowest: int
    highest: int

    word, accepts = "N", "int"

    def convert(self, value: object) -> int:
        if not (typed := self._text(value).strip()):
            return 0
        if typed not in map(str, range(self.lowest, self.highest + 1)):
            raise InputError(
                f"{option(self.name)} must be a whole number from {self.lowest} to "
                f"{self.highest}, not {brief(typed)}."
            )
        return int(typed)


@dataclass
class Choice(Parameter[str | None, str]):
    """One of a few words."""

    choices: Sequence[str]

    open_ended: ClassVar[bool] = False  # whether `convert` takes others too

    @property
    def accepts(self) -> str:
        return f"Literal{list(self.choices)}"

    def convert(self, value: object) -> str:
        if not (value or self.default):
            return ""
        with place(option(self.name)):
            return pick(str(value), self.choices, "choice")


@dataclass
class Flag(Parameter[bool, bool]):
    """On or off."""

    default: object = field(default=False, kw_only=True)

    accepts = "bool"

    def convert(self, value: object) -> bool:
        if _is_several(value) or value not in (True, False, None):
            raise InputError(f"{option(self.name)} must be True or False, not {brief(value)}.")
        return bool(value)
