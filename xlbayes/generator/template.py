"""A template: a lesson, the sheets wanted from it, values for its inputs, and any questions."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct, field, structs, to_builtins

from xlbayes import files
from xlbayes.errors import InputError, brief, fold, pick, place
from xlbayes.files import AnyPath
from xlbayes.generator.data import DataTable
from xlbayes.generator.reader import TemplateReader
from xlbayes.generator.rules import Rules
from xlbayes.lessons import LESSONS
from xlbayes.questions import Question, question_from
from xlbayes.questions.question import Share
from xlbayes.settings import checked, within
from xlbayes.tables import formats, text

FORMAT = 2
MAX_BYTES = files.MB
MAX_VARIABLES, MAX_QUESTIONS = 1000, 200
_MAX_DOTS = 2000  # in a section's name. tomllib's time grows as the square of their number.
_GRADEBOOK_COLUMNS = {"id", "name", "total", "status"}  # which no question may be called

#: Where each setting stands, such as "Questions!C5", by the keys that lead to it.
Cells: TypeAlias = Mapping[tuple[str | int, ...], str]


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
    instructions: str = ""
    follow_through: Share = 1
    inputs: dict[str, Any] = {}
    variables: dict[str, Any] = {}
    data: DataTable | None = None
    questions: list[Any] = []
    rules: Rules = field(default_factory=Rules)

    @property
    def source(self) -> str:
        """Where it came from, for messages."""
        return str(self.__dict__.get("source", self.lesson))

    @property
    def is_of_older_set(self) -> bool:
        """Whether it goes on with a set whose first key was of format 1 or 2.

        What those students were given must stay as it was.
        """
        return bool(self.__dict__.get("is_of_older_set"))

    def of_older_set(self) -> "Template":
        """A copy for such a set."""
        copy = self.changed()
        copy.__dict__["is_of_older_set"] = True
        return copy

    @classmethod
    def load(cls, source: AnyPath) -> "Template":
        """The template in a file, or a lesson's own."""
        path, name = Path(source), str(source)
        if names_a_lesson(source):
            return cls(lesson=pick(name, LESSONS, "lesson"))
        data = files.read(path, MAX_BYTES)
        if formats.is_workbook(data):
            book = TemplateReader(data, name)
            return cls.of(book.settings, name, book.cells)
        content = text.decode(data, path)
        with place(path):
            settings = _toml(content)
        return cls.of(settings, name)

    @classmethod
    def of(cls, settings: Mapping[str, Any], source: str, cells: Cells | None = None) -> "Template":
        """From settings as TOML gives them. A workbook's reader adds their `cells`."""
        cells = cells or {}
        with _placed(source, cells):
            template = cls._checked(settings)
        template.__dict__.update(source=source, cells=cells)
        return template

    @classmethod
    def _checked(cls, settings: Mapping[str, Any]) -> "Template":
        if settings.get("format", FORMAT) not in range(1, FORMAT + 1):
            raise InputError(f"This xlbayes reads formats up to {FORMAT} only. Upgrade xlbayes.")
        if "lesson" not in map(fold, settings):
            raise InputError('It names no lesson. Begin it with a line such as lesson = "sdt".')
        template = checked(settings, cls)
        with within("lesson"):
            template.lesson = pick(template.lesson, LESSONS, "lesson")
        template.questions = _questions(template.questions)
        _check_names(template.variables, template.data.columns if template.data else {})
        if template.data and not template.questions:
            raise InputError("It has data but no questions. Add some, or remove the data.")
        template.rules.check(round(sum(each.points for each in template.questions), 10))
        return template

    def changed(self, **settings: Any) -> "Template":
        """A checked copy, with any of these settings that are not None in place of its own."""
        given = {name: value for name, value in settings.items() if value is not None}
        copy = self.of(structs.asdict(self) | given, self.source, self.__dict__.get("cells", {}))
        copy.__dict__.update(self.__dict__)
        return copy

    @property
    def settings(self) -> dict[str, Any]:
        """As plain data, which `of` takes."""
        questions = [each.settings for each in self.changed().questions]
        return to_builtins(structs.asdict(self) | {"questions": questions}, enc_hook=float)  # type: ignore[no-any-return]

    def placed(self) -> AbstractContextManager[None]:
        """Say that an error is in this template, and in which cell if it is a workbook."""
        return _placed(self.source, self.__dict__.get("cells", {}))

    def __repr__(self) -> str:
        return f"<Template {self.source}: lesson {self.lesson}, {len(self.questions)} questions>"


#: A template, the path of one, or a lesson's name.
TemplateSource: TypeAlias = Template | AnyPath


def names_a_lesson(source: AnyPath) -> bool:
    """Whether this is meant as a lesson's name, and not as a file's."""
    path = Path(source)
    is_file = path.suffix or len(path.parts) > 1 or path.is_file()
    return str(source).lower() in LESSONS or not is_file


def template_from(source: TemplateSource) -> Template:
    """The template that a caller gave, or named."""
    return source if isinstance(source, Template) else Template.load(source)


@contextmanager
def _placed(source: str, cells: Cells) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        starts = (error.setting[:length] for length in range(len(error.setting), 0, -1))
        cell = next((cells[keys] for keys in starts if keys in cells), None)
        with place(f"{source}, {cell}" if cell else source):
            raise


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
        with within("questions", position - 1), place(f"question {position}"):
            if not isinstance(entry, dict | Question):
                raise InputError("Begin each question with the line [[questions]].")
            question = question_from(entry if isinstance(entry, dict) else entry.settings)
            question.id = question.id or f"q{position}"
            if fold(question.id) in questions.keys() | _GRADEBOOK_COLUMNS:
                raise InputError(f"The id {question.id!r} is already in use. Choose another.")
            questions[fold(question.id)] = question
    return list(questions.values())


def _check_names(variables: Mapping[str, Any], columns: Mapping[str, Any]) -> None:
    if len(variables) > MAX_VARIABLES:
        raise InputError(f"It has more than the limit of {MAX_VARIABLES} variables.")
    taken = set()
    places = [*(("variables", n) for n in variables), *(("data", "columns", n) for n in columns)]
    for keys in places:
        name = keys[-1]
        with within(*keys):
            if not name.isidentifier() or (name in variables and fold(name) in ("id", "name")):
                raise InputError(
                    f"A variable or column cannot be called {brief(name)}. Use letters, digits and "
                    "_, and do not call a variable id or name."
                )
            if fold(name) in taken:
                raise InputError(
                    f"The name {name} is used twice, whatever its letter case. Rename one."
                )
        taken.add(fold(name))
