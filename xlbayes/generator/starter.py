"""A commented template to start from."""

import json
import secrets

from xlbayes.errors import pick
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import inputs_of

_ASSIGNMENT = """

# To make it an assignment, remove the # from the lines below.
# [variables]
# p = { from = 0.1, to = 0.4, step = 0.05 }
#
# [[questions]]
# id = "q1"
# text = "The prior is {p}, and a test that is right 80% of the time says yes. Find the posterior."
# answer = "BAYES_POST(p, 0.8)"
# tolerance = 0.005
# points = 1"""


def starter(name: str) -> str:
    """The text of a template for this lesson, with every input in a comment."""
    lesson = LESSONS[pick(name, LESSONS, "lesson")]
    book = lesson.book(lesson.title, lesson.sheet_names, "native")
    lines = [
        "# Save this as lesson.toml, edit it, and run: xlbayes build lesson.toml",
        f"lesson = {_toml(lesson.name)}",
        f"title = {_toml(lesson.title)}",
        "# Each student's numbers follow from this seed and their id. Keep it secret.",
        f"seed = {_toml(secrets.token_hex(16))}",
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
    return json.dumps(value, ensure_ascii=False)
