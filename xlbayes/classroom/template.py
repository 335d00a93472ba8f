"""A template: a lesson, the sheets wanted from it, values for its inputs, and any questions."""

import re
import tomllib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast, get_args

from xlbayes import files
from xlbayes.classroom import questions
from xlbayes.classroom.answer import Answer
from xlbayes.classroom.questions import Question, read_questions
from xlbayes.classroom.settings import named, setting
from xlbayes.errors import InputError, brief, fold, pick, place
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import ANSWERS, PROBLEMS, START, Lesson, Sheet
from xlbayes.tables import text
from xlbayes.workbook.page import Book, Formulas

MAX_BYTES = files.MB
MAX_VARIABLES = 1000
FORMAT = 1
_SETTINGS = [
    "format",
    "lesson",
    "title",
    "sheets",
    "formulas",
    "seed",
    "inputs",
    "variables",
    "questions",
]


@dataclass(frozen=True)
class Template:
    source: str  # where it came from, for messages
    lesson: Lesson
    title: str
    sheets: list[str]
    formulas: Formulas = "native"
    seed: str = ""
    inputs: dict[str, Any] = field(default_factory=dict)
    variables: dict[str, Any] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    def book(self, formulas: Formulas | None = None) -> Book:
        mode = formulas or self.formulas
        if not self.questions:
            return self.lesson.book(self.title, self.sheets, mode)
        about = "Your own questions. Type your answers there."
        asking = Sheet(questions.SHEET, about, lambda _: questions.page(self.title, self.questions))
        rest = [name for name in self.sheets if name not in (START, PROBLEMS, ANSWERS)]
        names = [START, asking.name, *rest] if START in self.sheets else [asking.name, *rest]
        return self.lesson.book(self.title, names, mode, asking)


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
        parsed = _parse(content)
        if parsed.get("format", FORMAT) != FORMAT:
            raise InputError(f"This xlbayes reads format {FORMAT} only. Upgrade xlbayes.")
        settings = named(parsed, _SETTINGS, "setting")
        if "lesson" not in settings:
            raise InputError('It names no lesson. Begin it with a line such as lesson = "sdt".')
        lesson = LESSONS[pick(setting(settings, "lesson", str), LESSONS, "lesson")]
        variables = _variables(setting(settings, "variables", dict, {}))
        asked = read_questions(setting(settings, "questions", list, []), variables)
        listed = setting(settings, "sheets", list, lesson.sheet_names)
        known = [*lesson.sheet_names, questions.SHEET] if asked else lesson.sheet_names
        sheets = dict.fromkeys(pick(str(name), known, "sheet") for name in listed)
        if not (sheets or asked):
            raise InputError("sheets is empty. Name at least one, or remove the line.")
        mode = pick(
            setting(settings, "formulas", str, "native"), get_args(Formulas), "kind of formulas"
        )
        return Template(
            str(path),
            lesson,
            setting(settings, "title", str, lesson.title),
            [name for name in sheets if name != questions.SHEET],
            cast(Formulas, mode),
            str(seed)
            if type(seed := settings.get("seed")) is int
            else setting(settings, "seed", str, ""),
            setting(settings, "inputs", dict, {}),
            variables,
            asked,
        )


def _parse(content: str) -> dict[str, Any]:
    lines = [*content.splitlines(), ""]
    try:
        return tomllib.loads("\n".join(lines))
    except RecursionError:
        raise InputError("Its brackets are nested too deeply.") from None
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        shown = f" It reads {brief(lines[int(line[1]) - 1])}." if line else ""
        raise InputError(
            f"Not a template in plain-text TOML: {error}.{shown} Write text in straight quotes, "
            "numbers like 0.5, and [[questions]] above each question."
        ) from None


def _variables(given: dict[str, Any]) -> dict[str, Any]:
    if len(given) > MAX_VARIABLES:
        raise InputError(f"It has more than the limit of {MAX_VARIABLES} variables.")
    for name in given:
        if not name.isidentifier() or fold(name) in ("id", "name"):
            raise InputError(
                f"A variable cannot be called {brief(name)}. Use letters, digits and _, but not id "
                "or name."
            )
    if len(set(map(fold, given))) < len(given):
        raise InputError("Two variables differ only in letter case. Rename one.")
    for name, rule in given.items():
        choices = next(iter(rule.values()), None) if isinstance(rule, dict) else [rule]
        for choice in choices if isinstance(choices, list) else []:
            if isinstance(choice, str) and _is_formula(choice, given):
                raise InputError(
                    f"The variable {name} is {brief(choice)}, which would be shown as text and "
                    "not worked out. Put the formula in the answer instead."
                )
    return given


def _is_formula(text: str, variables: Collection[str]) -> bool:
    with suppress(InputError):
        bare = Answer(text.replace("{", "(").replace("}", ")"), variables)
        return bool(re.search("[-−+*/^({=]", text)) and (bool(bare.variables) or "(" in text)
    return False
