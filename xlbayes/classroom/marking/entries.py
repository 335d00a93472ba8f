"""What a student typed, found by the visible labels of the Questions sheet."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from xlbayes import numerals
from xlbayes.classroom.marking.cells import Rows, sheets_with
from xlbayes.errors import InputError, fold
from xlbayes.files import MB
from xlbayes.formula.sheet import shown
from xlbayes.questions import sheet
from xlbayes.questions.question import Entry, Unusable
from xlbayes.questions.text import IN_WORDS

MAX_BYTES = 50 * MB


class NoQuestionsError(InputError):
    """A sound workbook of some other kind, such as a student's workings."""


@dataclass(frozen=True)
class Entries:
    """One Questions sheet."""

    id: str
    fingerprint: str
    #: For each label in the question column, what stands under "Your answer" in its rows.
    typed: dict[str, list[Entry]]
    #: Numbers under "Your answer" in rows of no question, as after a cell or row is inserted.
    displaced: list[float] = field(default_factory=list)
    #: Numbers anywhere else among the questions.
    elsewhere: list[float] = field(default_factory=list)
    #: Words under "Your answer" in rows of no question.
    loose_words: list[str] = field(default_factory=list)
    #: For each question, the words to the right of its cell and in the rows down to the next one.
    words_beside: dict[str, list[str]] = field(default_factory=dict)
    #: Every text on the sheet.
    texts: set[str] = field(default_factory=set)

    @property
    def beside_essays(self) -> dict[str, list[str]]:
        """For each answer in words, what goes on beside and below its cell."""
        return {
            label: [" ".join(each.split()) for each in words if each != IN_WORDS]
            for label, words in self.words_beside.items()
            if IN_WORDS in words
        }

    def includes(self, other: "Entries") -> bool:
        """Whether this is the same work as `other`, or that work taken further."""
        essays = {label: words for label, words in other.words_beside.items() if IN_WORDS in words}
        return (
            set(other.displaced) <= set(self.displaced)
            and all(typed in ([""], self.typed.get(label)) for label, typed in other.typed.items())
            and all(
                {*words} <= {IN_WORDS, *self.words_beside.get(label, [])}
                for label, words in essays.items()
            )
        )

    def essay(self, label: str, entry: Entry) -> Entry:
        """An answer in words, with all that goes on beside and below its cell."""
        more = [words for words in self.words_beside.get(label, []) if words != IN_WORDS]
        return "\n".join(filter(None, [_text(entry), *more])) if more else entry


def read(data: bytes) -> Entries:
    """A workbook's Questions sheet. Of several copies, the fullest is taken, or all are merged."""
    sheets = [found for rows in sheets_with(sheet.FINGERPRINT, data) if (found := _sheet(rows))]
    if not sheets:
        raise NoQuestionsError("It has no Questions sheet with its labels.")
    if len({each.fingerprint for each in sheets}) > 1:
        raise InputError("It has several Questions sheets, from different workbooks.")
    return fullest(sheets) or _merged(*sheets)


def _merged(first: Entries, *others: Entries) -> Entries:
    """The first sheet, with the others' entries added. Where two differ, neither is used."""
    for label, entries in first.typed.items():
        filled = {e for each in (first, *others) for e in each.typed.get(label, []) if e != ""}
        if len(filled) > 1:
            entries[:] = [Unusable("different entries on several Questions sheets")]
        elif filled:
            entries[:] = filled
    for label, words in first.words_beside.items():
        words += [w for each in others for w in each.words_beside.get(label, []) if w not in words]
    first.displaced.extend(number for each in others for number in each.displaced)
    return first


def fullest(copies: list[Entries]) -> Entries | None:
    """The copy that includes all the others, if there is one."""
    whole = (each for each in copies if all(map(each.includes, copies)))
    return max(whole, key=lambda each: (len(each.elsewhere), len(each.texts)), default=None)


def as_number(entry: Entry) -> float | None:
    """The number that an entry is or spells, if any."""
    if isinstance(entry, str):
        with suppress(InputError):
            return numerals.number(numerals.with_point(entry), "")
    return entry if isinstance(entry, float) else None


def _text(entry: Entry) -> str:
    return entry.text if isinstance(entry, Unusable) else shown(entry)


def _label(entry: Entry) -> str:
    return "" if isinstance(entry, Unusable) else fold(shown(entry))


def _sheet(rows: Rows) -> Entries | None:
    """Above the row of headings, each label has its value beside it. Below are the questions."""
    question, answer = fold(sheet.QUESTION_ID), fold(sheet.YOUR_ANSWER)
    beside: dict[str, str] = {}
    for at, row in enumerate(rows):
        labels = {column: _label(entry) for column, entry in row.items()}
        columns = {label: column for column, label in reversed(labels.items())}
        if {question, answer} <= columns.keys():
            if not (fingerprint := beside.get(fold(sheet.FINGERPRINT))):
                return None
            found = Entries(beside.get(fold(sheet.STUDENT_ID), ""), fingerprint.upper(), {})
            found.texts.update(e for each in rows for e in each.values() if isinstance(e, str))
            for below in rows[at + 1 :]:
                _add_words(found, below, columns[question], columns[answer])
                label = _label(below.pop(columns[question], ""))
                _add_row(found, label, below, columns[answer], columns.get(fold(sheet.POINTS)))
            return found
        beside = dict(pairwise(labels.values())) | beside
    return None


def _add_words(found: Entries, row: dict[int, Entry], labels: int, answers: int) -> None:
    """A question's row has its id, and at least two of its text, hint and points."""
    label = _label(row.get(labels, ""))
    if re.fullmatch(r"\w+", label) and len(row.keys() - {labels, answers}) >= 2:
        words = [cell for at, cell in row.items() if at > answers and _is_words(cell)]
        found.words_beside[label] = list(map(_text, words))
    elif found.words_beside and any(map(_is_words, row.values())):
        next(reversed(found.words_beside.values())).append(" ".join(map(_text, row.values())))


def _is_words(entry: Entry) -> bool:
    return isinstance(entry, str) and as_number(entry) is None


def _add_row(
    found: Entries, label: str, row: dict[int, Entry], answers: int, points: int | None
) -> None:
    entry = row.pop(answers, "")
    numbers = {at: number for at, cell in row.items() if (number := as_number(cell)) is not None}
    # The points are the only number that a question's row is issued with.
    if label and entry == "" and len(numbers) > 1:
        entry = Unusable("nothing, but a number is typed beside it")
    found.elsewhere.extend(n for at, n in numbers.items() if at != points or not n.is_integer())
    if label:
        found.typed.setdefault(label, []).append(entry)
    elif (number := as_number(entry)) is not None:
        found.displaced.append(number)
    elif isinstance(entry, str) and entry:
        found.loose_words.append(entry)
