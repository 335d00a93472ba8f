"""What a student's entries earn. In doubt, no mark is given and the reason is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xlbayes.classroom.key import Item
from xlbayes.classroom.marking.cells import Entry, Unusable
from xlbayes.classroom.marking.entries import Entries, as_number
from xlbayes.classroom.questions import shown
from xlbayes.errors import InputError, fold
from xlbayes.tables import text
from xlbayes.workbook.cell import Value

RIGHT, WRONG, BLANK = "right", "wrong", "blank"
_DATES = (36_526, 73_051)  # the years 2000 to 2100, as a spreadsheet counts days


@dataclass(frozen=True)
class Mark:
    typed: Value
    verdict: str
    points: float | None  # None where a person must decide


def mark_all(entries: Entries, items: Sequence[Item], answers: Sequence[float]) -> list[Mark]:
    marks = [_mark(entries, item, answer) for item, answer in zip(items, answers, strict=True)]
    if not _have_moved(entries, marks, items, answers):
        return marks
    moved = "the answers seem to have moved out of their rows"
    return [
        replace(mark, verdict=moved, points=None) if mark.verdict in (WRONG, BLANK) else mark
        for mark in marks
    ]


def _have_moved(
    entries: Entries, marks: list[Mark], items: Sequence[Item], answers: Sequence[float]
) -> bool:
    """Inserting or deleting a cell leaves a blank, and an answer where none or another belongs."""
    if BLANK not in (mark.verdict for mark in marks):
        return False
    wrong = [n for m in marks if m.verdict == WRONG and (n := as_number(m.typed)) is not None]
    points = Counter(item.points for item in items if item.points % 1)  # issued, not typed
    elsewhere = Counter(entries.elsewhere) - points
    return bool(entries.displaced) or any(
        item.tolerance.accepts(number, answer)
        for mark, item, answer in zip(marks, items, answers, strict=True)
        if mark.verdict == BLANK
        for number in (*wrong, *elsewhere)
    )


def _mark(entries: Entries, item: Item, answer: float) -> Mark:
    typed = entries.typed.get(fold(item.id), [])
    if len(typed) != 1:
        return Mark("", "its row is repeated" if typed else "its row is missing", None)
    return judge(typed[0], answer, item)


def judge(entry: Entry, answer: float, item: Item) -> Mark:
    if isinstance(entry, Unusable):
        return Mark("", f"it holds {entry.why}", None)
    if entry == "":
        return Mark("", BLANK, 0)
    try:
        typed = text.number(entry, "the entry") if isinstance(entry, str) else entry
    except InputError as error:
        return Mark(entry, str(error).partition(". Write")[0].rstrip("."), None)
    if item.tolerance.accepts(typed, answer):
        return Mark(entry, RIGHT, item.points)
    if doubt := _other_reading(typed, answer, item):
        return Mark(entry, f"ambiguous: {doubt}", None)
    return Mark(entry, WRONG, 0)


def _other_reading(typed: float, answer: float, item: Item) -> str:
    """How a right answer could have been stored as this wrong one."""

    def fits(value: float) -> bool:
        return item.tolerance.accepts(value, answer)

    if fits(typed / 100) and abs(answer) <= 1 and (abs(typed) > 1 or not fits(0)):
        return f"{shown(typed)} may mean {shown(typed)}%"
    # A cell that once held a percentage adds the sign to whatever is typed next.
    if fits(typed * 100) and abs(typed) <= 1 and not fits(0):
        return f"{shown(typed * 100)}% may mean {shown(typed * 100)}"
    # The other language's decimal mark is taken to group digits: 0,802 is stored as 802.
    for decimals in [3] if fits(0) else range(3, 16):
        if abs(typed) >= 1 and fits(meant := typed / 10**decimals):
            return f"{shown(typed)} may be {shown(meant)} with its decimal mark lost"
    if abs(answer) >= 1000 and fits(typed * 1000):
        return f"{shown(typed)} may be {shown(typed * 1000)} with a mark between its thousands"
    if _DATES[0] <= typed <= _DATES[1] and typed.is_integer() and abs(answer) < 100:
        return f"{shown(typed)} may be a number that became a date"
    return ""
