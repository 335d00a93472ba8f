"""What a student reads about their marked work, and its layout."""

import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from xlbayes.chunks import chunks
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking import rules
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.formula.sheet import shown
from xlbayes.generator.assignment import Asked, Worked
from xlbayes.generator.variants import Variant
from xlbayes.questions.question import Mark, Question, Verdict
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import LINE, Book, Page
from xlbayes.workbook.values import Copy

_WIDTHS = (130, 680)  # of the labels and the texts
#: The lines that a row may have. With so few, many students share one layout.
_HEIGHTS = (1, 2, 4, 7, 11, 16, 22)
_GREY = replace(style.PROSE, colour=style.GREY)
_BOLD = replace(style.PROSE, bold=True, colour=style.NAVY)
_LOOKS = {  # of a label and its text
    "plain": (_GREY, style.PROSE),
    "strong": (_GREY, _BOLD),
    "question": (
        replace(_BOLD, fill=style.PAPER, edges="t", wrap=False, shrink=True),
        replace(style.PROSE, fill=style.PAPER, edges="t"),
    ),
    "note": (_GREY, style.NOTE),
}
_VERDICTS = {
    Verdict.RIGHT: "Right.",
    Verdict.FOLLOWED: "This follows correctly from a slip in an earlier answer of yours.",
    Verdict.MISTAKE: "This looks like a common mistake.",
    Verdict.WRONG: "This is not the right answer.",
    Verdict.BLANK: "Left blank.",
    Verdict.NO_ATTEMPT: "A number was needed.",
}


class _Item(NamedTuple):
    """One thing that is said, which may take several rows."""

    label: str
    content: Value
    look: str = "plain"
    room: int = 1  # lines, at least


class _Row(NamedTuple):
    """What the students who share a layout have in common."""

    label: str
    look: str
    lines: int


def reference(variant: Variant) -> str:
    """The last line, by which a file is known as feedback on this student's workbook."""
    return f"Feedback on workbook {variant.fingerprint}"


def workbooks(key: Key, results: Sequence[StudentResult]) -> Iterator[tuple[int, bytes]]:
    """Each result's position and its file, in any order."""
    layouts = defaultdict[tuple[_Row, ...], dict[int, Copy]](dict)
    remaining = enumerate(results)
    for group, _, worked in key.worked([result.variant for result in results]):
        for student in range(len(group)):
            at, result = next(remaining)
            rows, contents = zip(*_rows(_items(key, result, worked, student)), strict=True)
            layouts[rows][at] = {str(row): content for row, content in enumerate(contents)}
    for layout, copies in layouts.items():
        compiled = CompiledWorkbook(_book(key.title, layout))
        yield from zip(copies, compiled.fill_all(list(copies.values())), strict=True)


def _items(
    key: Key, result: StudentResult, worked: Sequence[Worked], student: int
) -> Iterator[_Item]:
    """What the student reads. The teacher's statuses and reasons may name other students."""
    who = result.student
    yield _Item("Feedback for", f"{who.name} ({who.id})" if who.name else who.id)
    yield _Item("Total", f"{shown(result.total or 0)} of {shown(key.worth)}", "strong")
    yield from (_Item(*each) for each in rules.told(key, result))
    if result.adjustment:
        yield _Item(
            "Adjustment", f"The total includes {result.adjustment:+.12g} from your teacher."
        )
    yield _Item("Comment", result.comment)
    for at, mark in enumerate(result.marks):
        asked, own = key.assignment.asked[at], worked[at]
        yield _Item(asked.question.id, own.texts[student] or " ", "question")
        yield _Item("Your answer", "(none)" if mark.typed == "" else mark.typed)
        if mark.is_percentage:
            yield _Item("Read as", f"{shown(mark.typed)}%, since the answer is a share.")
        yield _Item("Right answer", right_answer(asked.question, result.variant.answers[at]))
        yield _earned(asked, mark)
        yield from _rubric(asked.question, mark)
        yield _Item("Solution", own.solutions[student])
        yield _Item("Comment", mark.comment)
    yield _Item("", reference(result.variant), "note")


def right_answer(question: Question, answer: Value) -> Value:
    """A choice as it is listed, or a number to six digits if they are enough."""
    if not question.is_numeric:
        return question.understood(answer) or ""
    short = float(f"{answer:.6g}")
    return short if abs(short) < 1e5 and question.is_right(short, answer) else answer


def verdict(mark: Mark) -> str:
    """What the student is told of one entry."""
    return mark.feedback or _VERDICTS.get(mark.verdict, "Marked by your teacher.")


def _earned(asked: Asked, mark: Mark) -> _Item:
    points = f"{shown(mark.points or 0)} of {shown(asked.question.points)}."
    room = max((len(_lines(f"{points} {text.longest}")) for _, text in asked.mistakes), default=1)
    return _Item("Points", f"{points} {verdict(mark)}", "strong", min(room, 2))


def _rubric(question: Question, mark: Mark) -> Iterator[_Item]:
    """Part of the points, given without ticks, does not say which lines were met."""
    is_full = mark.points == question.points
    for letter, line in question.ticked_lines.items():
        most = shown(line.points)
        if is_full or letter in mark.ticks:
            said = f"✓ Got {most} of {most}"
        else:
            said = f"✗ Missed, 0 of {most}" if mark.ticks or not mark.points else f"Worth {most}"
        yield _Item(f"Rubric {letter}", f"{said}: {line.text}")


def _rows(items: Iterator[_Item]) -> Iterator[tuple[_Row, Value]]:
    """A spreadsheet's row can be only so tall, so a long text goes on in the next."""
    for label, content, look, room in items:
        for at, part in enumerate(chunks(_lines(shown(content)), _HEIGHTS[-1])):
            height = next(each for each in _HEIGHTS if each >= max(len(part), room))
            text = "".join(part) if isinstance(content, str) else content
            yield _Row("" if at else label, look, height), text


@lru_cache(1024)
def _lines(text: str) -> list[str]:
    """The text, cut about where a cell wraps it. Joined, the lines are the text again."""
    lines = []
    for paragraph in text.splitlines(keepends=True):
        fitting = int(_WIDTHS[1] * len(paragraph) / sum(map(_pixels, paragraph)))
        if len(paragraph) <= fitting:
            lines.append(paragraph)
        else:
            lines += textwrap.wrap(
                paragraph, fitting, expand_tabs=False, replace_whitespace=False,
                drop_whitespace=False, break_on_hyphens=False,
            )  # fmt: skip
    return lines


@lru_cache(4096)
def _pixels(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 16
    if character.isupper() or character in "mw":
        return 10
    return 6.8 if character.isascii() and not character.isdigit() else 8


def _book(title: str, layout: Sequence[_Row]) -> Book:
    page = Page("Feedback", None, _WIDTHS)
    page.long = True
    page.put(1, 2, title, replace(style.TITLE, shrink=True), across=2)
    page.heights[1] = 36
    for at, (label, look, lines) in enumerate(layout):
        if look in ("question", "note") and (not at or layout[at - 1].look != look):
            page.gap()
        page.put(page.row, 2, label, _LOOKS[look][0])
        page.put(page.row, 3, Field(str(at)), _LOOKS[look][1])
        page.heights[page.row] = lines * LINE + 4
        page.row += 1
    return Book(f"Feedback: {title}", [page])
