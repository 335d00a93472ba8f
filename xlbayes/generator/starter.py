"""A template to start from, or one turned from TOML into a workbook or back."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from xlbayes import files
from xlbayes.errors import pick
from xlbayes.files import AnyPath
from xlbayes.generator import writer
from xlbayes.generator.examples import example
from xlbayes.generator.template import Template, TemplateSource, names_a_lesson, template_from
from xlbayes.generator.variants import Generator
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import inputs_of

_ASSIGNMENT = """

# To make it an assignment, remove the # from the lines below.
## Students then get only the sheets that you name above, or else those whose inputs you set.
# [variables]
# p = { from = 0.1, to = 0.4, step = 0.05 }
#
# [[questions]]
# id = "q1"
# text = "The prior is {p}, and a test that is right 80% of the time says yes. Find the posterior."
# answer = "BAYES_POST(p, 0.8)"
# tolerance = 0.005
# points = 1
# mistakes = [{ answer = "0.8", credit = 0.25, feedback = "That leaves out the prior." }]
# solution = "{0.8 * p} / ({0.8 * p} + {0.2 * (1 - p)}) = {q1:0.000}"
#
# [[questions]]
# text = "Is it now more likely than not?"
# choices = ["yes", "no"]
# answer = 'IF(q1 > 0.5, "yes", "no")'
#
# [[questions]]
# kind = "text"
# text = "Explain why."

# For each student's own data, which an answer can use as in SUM(sick):
## [data]
## rows = 100
## columns = { sick = "IF(RAND() < p, 1, 0)" }

# For late work, by the day begun, and for the total of missing work:
## [rules]
## late = "10%"
## missing = 0"""


def template(source: TemplateSource, output: AnyPath, *, force: bool = False) -> Path:
    """Write a template to edit, as a workbook or as TOML.

    Parameters
    ----------
    source : a lesson's name, to start a new one; or a template to convert
    output : where to write, ending in .xlsx or .toml
    force : replace a file that exists and differs

    Returns
    -------
    The path of the template.
    """
    path = Path(output)
    if not _is_new(source):
        files.protect({Path(template_from(source).source): "the template itself"}, [path])
    if files.ending(path, ".xlsx", ".toml") == ".toml":
        content = f"{as_toml(source)}\n".encode()
    elif _is_new(source):
        content = writer.workbook(Template.of(example(template_from(source).lesson), str(source)))
    else:
        content = writer.workbook(_checked(source))
    files.write(path, content, force=force)
    return path


def as_toml(source: TemplateSource) -> str:
    """A lesson's starter, or the settings of a template."""
    if _is_new(source):
        return starter(str(source))
    return "\n".join(toml_lines(_checked(source).settings))


def _is_new(source: TemplateSource) -> bool:
    return not isinstance(source, Template) and names_a_lesson(source)


def _checked(source: TemplateSource) -> Template:
    return Generator(template_from(source)).template


def toml_lines(settings: Mapping[str, Any]) -> Iterator[str]:
    """The lines of a TOML file that gives these settings."""
    sections = ("inputs", "variables", "data", "questions", "rules")
    yield from _lines({k: v for k, v in settings.items() if k not in sections and v != ""})
    for name in ("inputs", "variables"):
        if settings[name]:
            yield from ["", f"[{name}]", *_lines(settings[name])]
    if rules := {k: v for k, v in settings["rules"].items() if v != "" and v is not False}:
        yield from ["", "[rules]", *_lines(rules)]
    if data := settings["data"]:
        yield from ["", "[data]", *_lines(data | {"columns": None})]
        yield from ["", "[data.columns]", *_lines(data["columns"])]
    for question in settings["questions"]:
        given = {k: v for k, v in question.items() if k == "text" or v not in ("", [])}
        yield from ["", "[[questions]]", *_lines(given)]


def _lines(settings: Mapping[str, Any]) -> list[str]:
    return [
        f"{name if name.isascii() and name.isidentifier() else _toml(name)} = {_toml(value)}"
        for name, value in settings.items()
        if value is not None
    ]


def starter(name: str) -> str:
    """The text of a template for this lesson, with every input in a comment."""
    lesson = LESSONS[pick(name, LESSONS, "lesson")]
    book = lesson.book(lesson.title, lesson.sheet_names, "native")
    lines = [
        "# Save this as lesson.toml, edit it, and run: xlbayes build lesson.toml",
        f"lesson = {_toml(lesson.name)}",
        f"title = {_toml(lesson.title)}",
        "# For a scroll bar beside each number, change this to true.",
        "sliders = false",
        "",
        "# To leave sheets out, remove the # below and delete their names.",
        f"# sheets = {_toml(lesson.sheet_names)}",
        "",
        "# Remove a # to set that input on every sheet that has it.",
        "# For xlbayes batch, a value may be { choose = [1, 2] } or { from = 1, to = 2, step = 0.1 "
        "}.",
        "[inputs]",
    ]
    for name, (field, *_) in inputs_of(book).items():
        sheets = ", ".join(page.name for page in book.pages if name in page.inputs)
        lines.append(f"{f'# {name} = {_toml(field.default)}':<36} # {field.allowed} ({sheets})")
    return "\n".join(lines) + _ASSIGNMENT


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_lines(value))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
