"""A template: a lesson, the sheets wanted from it, and values for its inputs."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

from xlbayes import files
from xlbayes.catalog.arguments import is_number, to_float
from xlbayes.errors import InputError, brief, pick
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import Lesson, inputs_of
from xlbayes.tables import text
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.page import Book, Formulas

T = TypeVar("T")

MAX_BYTES = files.MB
FORMAT = 1
_KINDS = {
    str: "text in quotes",
    list: "a list in [brackets]",
    dict: "a [section]",
    int: "a whole number",
}


@dataclass(frozen=True)
class Template:
    source: str  # where it came from, for messages
    lesson: Lesson
    title: str
    sheets: list[str]
    inputs: dict[str, Any] = field(default_factory=dict)
    formulas: Formulas = "native"

    def book(self, formulas: Formulas | None = None) -> Book:
        return self.lesson.book(self.title, self.sheets, formulas or self.formulas)


@contextmanager
def place(where: object) -> Iterator[None]:
    """Say where an error was found."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def find(name: str) -> Template:
    """A lesson's own template, or the one in a file."""
    path = Path(name)
    if name.lower() not in LESSONS and (path.suffix or len(path.parts) > 1 or path.is_file()):
        return load(path)
    lesson = LESSONS[pick(name, LESSONS, "lesson")]
    return Template(lesson.name, lesson, lesson.title, lesson.sheet_names)


def load(path: Path) -> Template:
    content = text.decode(files.read(path, MAX_BYTES), path)
    with place(path):
        settings = named(
            _parse(content),
            ["format", "lesson", "title", "sheets", "formulas", "inputs"],
            "setting",
        )
        if setting(settings, "format", int, FORMAT) != FORMAT:
            raise InputError(f"This xlbayes reads format {FORMAT} only. Upgrade xlbayes.")
        if "lesson" not in settings:
            raise InputError('It names no lesson. Begin it with a line such as lesson = "sdt".')
        lesson = LESSONS[pick(setting(settings, "lesson", str, ""), LESSONS, "lesson")]
        listed = setting(settings, "sheets", list, lesson.sheet_names)
        sheets = list(
            dict.fromkeys(pick(str(name), lesson.sheet_names, "sheet") for name in listed)
        )
        if not sheets:
            raise InputError("sheets is empty. Name at least one, or remove the line.")
        title = setting(settings, "title", str, lesson.title)
        mode = pick(
            setting(settings, "formulas", str, "native"), get_args(Formulas), "kind of formulas"
        )
        inputs = setting(settings, "inputs", dict, {})
        return Template(str(path), lesson, title, sheets, inputs, cast(Formulas, mode))


def _parse(content: str) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(content.splitlines()) + "\n")
    except RecursionError:
        raise InputError("Its brackets are nested too deeply.") from None
    except ValueError as error:
        raise InputError(
            f"Not valid TOML: {error}. Put text in straight quotes, and write decimals with a "
            "point."
        ) from None


def named(given: Mapping[str, T], known: list[str], kind: str) -> dict[str, T]:
    """`given`, under the known names that its keys spell."""
    found = {}
    for key, value in given.items():
        if (name := pick(key, known, kind)) in found:
            raise InputError(f"The {kind} {name} is given twice. Remove one.")
        found[name] = value
    return found


def setting(settings: Mapping[str, Any], name: str, kind: type[T], default: T) -> T:
    value = settings.get(name, default)
    if type(value) is not kind:
        raise InputError(f"{name} is {brief(value)}, but must be {_KINDS[kind]}.")
    return value


def input_values(book: Book, given: Mapping[str, object]) -> dict[str, Value]:
    """Values for a book's inputs, checked on every sheet that has each."""
    fields = inputs_of(book)
    return {
        name: input_value(field, value)
        for name, value in named(given, list(fields), "input").items()
        for field in fields[name]
    }


def input_value(field: Field, value: object) -> Value:
    if field.domain is None:
        if not isinstance(value, str):
            raise InputError(f"{field.name} is {brief(value)}, but must be text in quotes.")
        return pick(value, field.choices, field.name) if field.choices else value
    if field.optional and value == "":
        return ""
    number = text.number(value, field.name) if isinstance(value, str) else value
    if not is_number(number) or not field.domain.holds(to_float(number)):
        raise InputError(f"{field.name} is {brief(number)}, but must be {field.domain}.")
    return to_float(number)
