"""A template: a lesson, the sheets wanted from it, values for its inputs, and any questions."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct, structs

from xlbayes import files
from xlbayes.errors import InputError, brief, fold, pick, place
from xlbayes.files import AnyPath
from xlbayes.lessons import LESSONS
from xlbayes.questions import Question, question_from
from xlbayes.settings import checked
from xlbayes.tables import text

FORMAT = 1
MAX_BYTES = files.MB
MAX_VARIABLES, MAX_QUESTIONS = 1000, 200
_MAX_DOTS = 2000  # in a section's name, where the time to read them grows as their square
_TAKEN = {"id", "name", "total", "status"}  # the gradebook's other columns


class Template(Struct, kw_only=True, dict=True):
    """What a template file says. Change any of it, and give it to `build` or `batch`.

    A question is a dict of its settings, or one of the classes in `xlbayes.questions`.
    """

    lesson: str
    format: int = FORMAT
    title: str = ""
    sheets: Annotated[list[str] | None, Meta(description="a list of names in [brackets]")] = None
    formulas: str = "native"
    sliders: bool = False
    seed: str = ""
    inputs: dict[str, Any] = {}
    variables: dict[str, Any] = {}
    questions: list[Any] = []

    @property
    def source(self) -> str:
        """Where it came from, for messages."""
        return str(self.__dict__.get("source", self.lesson))

    @classmethod
    def load(cls, source: AnyPath) -> "Template":
        """The template in a file, or a lesson's own."""
        path, name = Path(source), str(source)
        if name.lower() in LESSONS or not (path.suffix or len(path.parts) > 1 or path.is_file()):
            return cls(lesson=pick(name, LESSONS, "lesson"))
        content = text.decode(files.read(path, MAX_BYTES), path)
        with place(path):
            return cls.of(_toml(content), name)

    @classmethod
    def of(cls, settings: Mapping[str, Any], source: str) -> "Template":
        """From settings as TOML gives them."""
        if settings.get("format", FORMAT) != FORMAT:
            raise InputError(f"This xlbayes reads format {FORMAT} only. Upgrade xlbayes.")
        if "lesson" not in map(fold, settings):
            raise InputError('It names no lesson. Begin it with a line such as lesson = "sdt".')
        template = checked(settings, cls)
        template.__dict__["source"] = source
        template.lesson = pick(template.lesson, LESSONS, "lesson")
        template.questions = _questions(template.questions)
        _check_names(template.variables)
        return template

    def changed(self, **settings: Any) -> "Template":
        """A checked copy, with any of these settings that are not None in place of its own."""
        given = {name: value for name, value in settings.items() if value is not None}
        with place(self.source):
            return self.of(structs.asdict(self) | given, self.source)

    def __repr__(self) -> str:
        return f"<Template {self.source}: lesson {self.lesson}, {len(self.questions)} questions>"


#: A template, the path of one, or a lesson's name.
TemplateSource: TypeAlias = Template | AnyPath


def template_from(source: TemplateSource) -> Template:
    """The template that a caller gave, or named."""
    return source if isinstance(source, Template) else Template.load(source)


def _toml(content: str) -> dict[str, Any]:
    lines = [*content.splitlines(), ""]
    if any(line.partition("=")[0].count(".") > _MAX_DOTS for line in lines):
        raise InputError("Its sections are nested too deeply.")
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


def _questions(entries: list[Any]) -> list[Question]:
    if len(entries) > MAX_QUESTIONS:
        raise InputError(f"It has more than the limit of {MAX_QUESTIONS} questions.")
    questions: dict[str, Question] = {}
    for position, entry in enumerate(entries, 1):
        with place(f"question {position}"):
            if not isinstance(entry, dict | Question):
                raise InputError("Begin each question with the line [[questions]].")
            question = question_from(entry if isinstance(entry, dict) else entry.settings)
            question.id = question.id or f"q{position}"
            if fold(question.id) in questions.keys() | _TAKEN:
                raise InputError(f"The id {question.id!r} is already in use. Choose another.")
            questions[fold(question.id)] = question
    return list(questions.values())


def _check_names(variables: dict[str, Any]) -> None:
    if len(variables) > MAX_VARIABLES:
        raise InputError(f"It has more than the limit of {MAX_VARIABLES} variables.")
    for name in variables:
        if not name.isidentifier() or fold(name) in ("id", "name"):
            raise InputError(
                f"A variable cannot be called {brief(name)}. Use letters, digits and _, but not id "
                "or name."
            )
    if len(set(map(fold, variables))) < len(variables):
        raise InputError("Two variables differ only in letter case. Rename one.")
