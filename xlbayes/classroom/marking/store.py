"""Decisions as the rows of a table: a gradebook's Decisions sheet, a CSV file or a data frame."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from xlbayes import files
from xlbayes.errors import AmbiguityError, InputError, fold, listing
from xlbayes.formula.sheet import shown
from xlbayes.tables.output import to_csv
from xlbayes.tables.source import TableSource, is_path
from xlbayes.tables.table import MAX_BYTES, Table, read_table, sheet_names
from xlbayes.workbook import typed
from xlbayes.workbook.zipping import is_untouched

SHEET = "Decisions"
#: What stands in the column "question" where a decision is not on a question.
TOTAL, FILE, LATE = "total", "which file", "days late"
#: What is decided for each student, even in a group.
PERSONAL = (TOTAL, LATE)
ADJUSTMENT, WHOLE_TOTAL = "adjustment", "whole total"  # the two kinds of points for TOTAL
_HEADER = ["id", "question", "points", "comment", "kind", "entry code"]
#: The gradebook's other columns, in which nothing is decided.
_BESIDE = ["name", "entry", "expected", "out of", "reason", "automatic", "earlier", "was", "kept"]
_GUARD = re.compile(r"^'(?=\s*[=@+-])")  # that keeps text in a CSV file from being a formula


class DecisionRow(NamedTuple):
    """One decision as it is written. `decisions.parse` says what it means."""

    id: str
    question: str
    points: str = ""
    comment: str = ""
    kind: str = ""
    code: str = ""  # of what it was made on; "" for whatever is there
    was: str = ""  # the row's `seal` when its gradebook was written
    unread: tuple[str, ...] = ()  # the columns of that gradebook in which more was typed

    @property
    def is_empty(self) -> bool:
        return not self.points and not self.comment

    @property
    def is_signed(self) -> bool:
        """Points for the total that begin with + or - are added, unless the kind says otherwise."""
        return self.points.startswith(("+", "-", "−"))

    @property
    def seal(self) -> str:
        """A code that changes when the row is edited."""
        return "" if self.is_empty else "X" + digest([fold(cell) for cell in self[:4]])


def digest(content: object) -> str:
    """A short code for plain data. Stored decisions depend on it."""
    return hashlib.sha256(repr(content).encode()).hexdigest()[:12]


def read(source: TableSource) -> list[DecisionRow]:
    """The rows of a table of any released format. Only a table that cannot be read is refused."""
    sheet = SHEET if is_path(source) and SHEET in sheet_names(Path(source), hidden=True) else None
    try:
        table = read_table(source, _HEADER, sheet)
    except AmbiguityError as error:
        raise InputError(f"{error.evidence} Name the one to use {SHEET}.") from None
    names = list(map(fold, table.header))
    if "comments" in names and "comment" not in names:
        names[names.index("comments")] = "comment"
    for name in filter(table.has, _HEADER):
        table.find(name)  # which refuses two columns of one name
    for name in ["id", "question", *([] if "comment" in names else ["points"])]:
        table.find(name)
    records = list(_records(table, names, sheet))
    others = [name for name in names if name not in (*_HEADER, *_BESIDE)]
    unread = [name for name in others if any(each[name] for each in records)]
    is_gradebook = bool(sheet) and table.has("entry code")
    if unread and not is_gradebook:
        raise InputError(
            f"{table.path}: nothing would be read from the columns {listing(map(repr, unread))}. "
            "Keep to id, name, question, points and comment: rename the others, or delete them."
        )
    # A gradebook asks some students for a whole total, and any other total adjusts their marks.
    asked = {each["id"] for each in records if each["question"] == TOTAL and each.get("entry")}
    rows = []
    for each in records:
        cells = [each.get(name, "") for name in [*_HEADER, "was"]]
        row = DecisionRow._make([*cells, tuple(name for name in unread if each[name])])
        is_bare = fold(row.question) == TOTAL and not (row.kind or row.code)
        if is_gradebook and is_bare and not row.is_signed:
            row = row._replace(kind=WHOLE_TOTAL if row.id in asked else ADJUSTMENT)
        if each.get("earlier") and not table.has("kind") and not row.points:
            rows.append(_earlier(row, each["earlier"]))
        rows.append(row)
    return [row for row in rows if not row.is_empty or row.was or row.unread]


def _records(table: Table, names: list[str], sheet: str | None) -> Iterator[dict[str, str]]:
    """Each row, by its columns' names."""
    # A spreadsheet stores -10% as -0.1, and only the cell's format tells the two apart.
    percentages: set[tuple[int, float]] | None = set()
    has_formats = not table.separator and table.path.is_file() and "points" in names
    if has_formats and not is_untouched(data := files.read(table.path, MAX_BYTES)):
        percentages = typed.percentages(data, sheet, names.index("points"))
    for number, cells in table.rows():
        texts = (_GUARD.sub("", cell) if table.separator else cell for cell in cells)
        record = dict.fromkeys(names, "")
        record |= {name: text for name, text in zip(names, texts, strict=True) if text}
        record["points"] = table.with_point(record.get("points", ""))
        with suppress(ValueError):
            percent = f"{shown(100 * (share := float(record['points'])))}%"
            if (number, share) in (percentages or ()):
                record["points"] = percent
            elif percentages is None and 0 < abs(share) < 1:
                record["points"] += f" or {percent}"  # which waits for the teacher to say
        yield record


def _earlier(row: DecisionRow, earlier: str) -> DecisionRow:
    """Format 2 kept a decision on a changed entry only in words, such as "2; Good"."""
    points, _, comment = earlier.partition("; ")
    if not re.fullmatch(r"-?[\d.]+", points):
        points, comment = "", earlier
    return DecisionRow(row.id, row.question, points, comment, WHOLE_TOTAL, f"{row.code}:earlier")


def update(path: Path, change: Callable[[list[DecisionRow]], Sequence[DecisionRow]]) -> None:
    """Change the rows of a CSV file. Of two callers at once, one waits for the other."""
    files.ending(path, ".csv")
    with files.locked(path):
        rows = change(read(path) if path.exists() else [])
        cells = ([r.id, r.question, r.points, r.comment, r.kind, r.code] for r in rows)
        files.write(path.resolve(), to_csv([_HEADER, *cells]), force=True)


def merged(stored: Sequence[DecisionRow], gradebook: Sequence[DecisionRow]) -> list[DecisionRow]:
    """The stored rows, with what was typed in a gradebook since it was written."""
    untouched = {row.was for row in gradebook if row.was == row.seal}
    edited = {row.was for row in gradebook} - untouched
    kept = [row for row in stored if row.seal not in edited]
    decided = {row[:2] for row in kept}  # perhaps anew, since the gradebook was written
    new = (row for row in gradebook if row.was != row.seal or row[:2] not in decided)
    return kept + [row for row in new if not row.is_empty]
