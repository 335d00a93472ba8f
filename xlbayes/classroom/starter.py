"""A commented template to start from."""

import json

from xlbayes.lessons.lesson import Lesson, inputs_of


def starter(lesson: Lesson) -> str:
    book = lesson.book(lesson.title, lesson.sheet_names, "native")
    lines = [
        "# Save this as lesson.toml, edit it, and run: xlbayes build lesson.toml",
        f"lesson = {_toml(lesson.name)}",
        f"title = {_toml(lesson.title)}",
        "",
        "# To leave sheets out, remove the # below and delete their names.",
        f"# sheets = {_toml(lesson.sheet_names)}",
        "",
        "# Remove a # to set that input on every sheet that has it.",
        "[inputs]",
    ]
    for name, (field, *_) in inputs_of(book).items():
        sheets = ", ".join(page.name for page in book.pages if name in page.inputs)
        lines.append(f"{f'# {name} = {_toml(field.default)}':<36} # {field.allowed} ({sheets})")
    return "\n".join(lines)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
