"""The lessons and the scenarios that ship with them, as a form would show them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from xlbayes.formula.sheet import shown
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import inputs_of
from xlbayes.workbook.cell import Field

_PACKAGE = Path(__file__).parent.parent
#: A wheel has the templates inside the package, and a checkout beside it.
_PLACES = _PACKAGE / "templates", _PACKAGE.parent / "templates"


class Input(NamedTuple):
    """An input of a lesson, which is set on every sheet that has it."""

    field: Field
    sheets: list[str]
    value: str  # the scenario's; "" where each sheet keeps its own
    defaults: list[str]


@dataclass(frozen=True)
class Outline:
    """What can be chosen in a lesson or scenario."""

    title: str
    sheets: dict[str, bool]  # and whether the scenario has each
    inputs: list[Input]

    def inputs_for(self, sheets: Collection[str], typed: Mapping[str, str]) -> dict[str, str]:
        """Of what was typed, that which is filled in and belongs to these sheets."""
        wanted = (each.field.name for each in self.inputs if set(each.sheets) & set(sheets))
        return {name: typed[name] for name in wanted if typed.get(name, "").strip()}


@cache
def _shipped() -> dict[str, Template]:
    paths = sorted(next(filter(Path.is_dir, _PLACES)).glob("*.toml"))
    return {path.stem: Template.load(path) for path in paths}


def assignments() -> dict[str, Template]:
    """The shipped templates that ask questions, by name."""
    return {name: each for name, each in _shipped().items() if each.questions}


@cache
def scenarios() -> dict[str, Template]:
    """Each lesson's own template, and then those that set its inputs, by name."""
    own = {name: Template.load(name) for name in LESSONS}
    return own | {
        name: each for name, each in _shipped().items() if each.inputs and not each.questions
    }


@cache
def outline(name: str) -> Outline:
    """That of one of the `scenarios`."""
    template = scenarios()[name]
    lesson, book = LESSONS[template.lesson], Generator(Template.load(template.lesson)).book
    inputs = [
        Input(
            fields[0],
            [page.name for page in book.pages if key in page.inputs],
            shown(template.inputs.get(key, "")),
            list(dict.fromkeys(shown(field.default) for field in fields)),
        )
        for key, fields in inputs_of(book).items()
    ]
    sheets = {each: each in (template.sheets or lesson.sheet_names) for each in lesson.sheet_names}
    return Outline(template.title or lesson.title, sheets, inputs)
