"""Moodle's XML for questions, and text that stays text in it."""

import re
from base64 import b64encode

from xlbayes.workbook.text import clean

WORKBOOK = "workbook.xlsx"
LINK = f'<a href="@@PLUGINFILE@@/{WORKBOOK}">your workbook</a>'

# HTML, cloze parts and filters all use punctuation: one filter makes a picture of the (n) in P(n).
_PUNCTUATION = re.compile(r"[!-+\-/:->@\[-`{-~]")
# A name can hold no entities. Moodle strips tags from it, and a slash begins a subcategory.
_LOOKALIKES = str.maketrans("<>/", "‹›∕")


def html(text: str) -> str:
    """A teacher's text, in which Moodle finds no markup of any kind."""
    coded = _PUNCTUATION.sub(lambda found: f"&#{ord(found[0])};", clean(text).strip())
    return "<br>".join(coded.splitlines())


def paragraphs(*contents: str) -> str:
    """Each piece of HTML that is not empty, as a paragraph."""
    return "\n".join(f"<p>{each}</p>" for each in contents if each)


def name(text: str) -> str:
    """A teacher's text as the name of a category or question."""
    return " ".join(clean(text).translate(_LOOKALIKES).split())


def document(questions: list[str]) -> bytes:
    """The file. Each question goes into the last category before it."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", *questions, "</quiz>\n"]
    return "\n".join(lines).encode()


def category(path: str) -> str:
    """A category of the course's question bank."""
    return _question("category", f"<category>{_text(f'$course$/top/{path}')}</category>")


def cloze(title: str, text: str, solution: str, workbook: bytes) -> str:
    """A question whose text holds its parts. Moodle takes its mark from their weights."""
    return _question("cloze", *_common(title, text, solution, workbook), "<penalty>0</penalty>")


def essay(
    title: str, text: str, solution: str, points: float, for_grader: str, workbook: bytes = b""
) -> str:
    """A question that the teacher marks."""
    return _question(
        "essay",
        *_common(title, text, solution, workbook),
        f"<defaultgrade>{points:.7f}</defaultgrade>",
        "<responseformat>editor</responseformat>",
        "<responserequired>1</responserequired>",
        "<responsefieldlines>10</responsefieldlines>",
        "<attachments>0</attachments>",
        "<attachmentsrequired>0</attachmentsrequired>",
        _field("graderinfo", for_grader),
        _field("responsetemplate", ""),
    )


def _common(title: str, text: str, solution: str, workbook: bytes) -> list[str]:
    file = (
        f'<file name="{WORKBOOK}" path="/" encoding="base64">{b64encode(workbook).decode()}</file>'
    )
    return [
        f"<name>{_text(title)}</name>",
        _field("questiontext", text, file if workbook else ""),
        _field("generalfeedback", solution),
    ]


def _question(kind: str, *fields: str) -> str:
    return "\n    ".join([f'  <question type="{kind}">', *fields]) + "\n  </question>"


def _field(tag: str, content: str, file: str = "") -> str:
    return f'<{tag} format="html">{_text(content)}{file}</{tag}>'


def _text(content: str) -> str:
    """Neither `html` nor `name` leaves a > that could end the section."""
    return f"<text><![CDATA[{content}]]></text>" if content else "<text></text>"
