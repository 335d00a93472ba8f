"""What a student's workbook says, found by its visible labels.

Only the sheet with the labels is parsed. No table library tells a formula without a stored value
from a blank, and one stray cell in a far corner must not cost a gigabyte.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from lxml import etree

from xlbayes.classroom import questions
from xlbayes.errors import InputError, fold
from xlbayes.files import MB
from xlbayes.tables import archive
from xlbayes.tables.sheets import column_number

MAX_BYTES, MAX_UNPACKED = 50 * MB, 100 * MB
_MAX_PARSED = 20 * MB

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")


@dataclass(frozen=True)
class Unusable:
    why: str


Entry: TypeAlias = float | str | Unusable
Rows: TypeAlias = list[dict[int, Entry]]  # each row's filled cells, by column


@dataclass(frozen=True)
class Script:
    id: str
    fingerprint: str
    #: For each label in the question column, what stands under "Your answer" in its rows.
    typed: dict[str, list[Entry]]


def read_script(data: bytes) -> Script:
    with archive.workbook(data, MAX_UNPACKED) as parts:
        names = parts.namelist()
        if "[Content_Types].xml" not in names:
            raise InputError("It is not an xlsx workbook. Save it as .xlsx.")
        shared = [name for name in names if name.lower().endswith("sharedstrings.xml")]
        strings = [_text(item) for name in shared for item in _parse(archive.part(parts, name))]
        indices = b"|".join(
            b"%d" % i for i, text in enumerate(strings) if text == questions.FINGERPRINT
        )
        label = re.compile(rb't="s"[^>]*>\s*<[\w:]*v>(?:%b)<' % indices)
        sheets = (
            archive.part(parts, name)
            for name in names
            if re.search(r"worksheets/[^/]+\.xml$", name)
        )
        marked = (
            xml
            for xml in sheets
            if questions.FINGERPRINT.encode() in xml or (indices and label.search(xml))
        )
        scripts = [script for xml in marked if (script := _script(_rows(_parse(xml), strings)))]
    if not scripts:
        raise InputError("It has no Questions sheet with its labels.")
    if any(script != scripts[0] for script in scripts):
        raise InputError("It has several Questions sheets, which differ.")
    return scripts[0]


def _parse(xml: bytes) -> etree._Element:
    if len(xml) > _MAX_PARSED:
        raise InputError(f"Its Questions sheet is larger than the limit of {_MAX_PARSED // MB} MB.")
    return etree.fromstring(xml, _PARSER)


def _text(item: etree._Element) -> str:
    return "".join(t.text or "" for t in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")))


def _rows(sheet: etree._Element, strings: list[str]) -> Rows:
    rows = []
    for row in sheet.iter("{*}row"):
        cells, column = {}, 0
        for cell in row.iterfind("{*}c"):
            address = _ADDRESS.fullmatch(cell.get("r", ""))
            column = column_number(address[1].encode()) if address else column + 1
            if len(cell) and (entry := _entry(cell, strings)) != "":
                cells[column] = entry
        rows.append(cells)
    return rows


def _entry(cell: etree._Element, strings: list[str]) -> Entry:
    kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
    if kind == "inlineStr":
        return "".join(map(_text, cell.iterfind("{*}is"))).strip()
    if not stored:
        unsaved = cell.find("{*}f") is not None and (kind != "str" or stored is None)
        return Unusable("a formula with no stored value") if unsaved else ""
    if kind == "s":
        return strings[int(stored)].strip()
    if kind == "n":
        return float(stored)
    return (
        stored.strip()
        if kind == "str"
        else Unusable({"b": "TRUE or FALSE", "d": "a date"}.get(kind, stored))
    )


def _label(entry: Entry) -> str:
    return "" if isinstance(entry, Unusable) else fold(questions.shown(entry))


def _script(rows: Rows) -> Script | None:
    beside: dict[str, str] = {}
    for at, row in enumerate(rows):
        labels = {column: _label(entry) for column, entry in row.items()}
        columns = {label: column for column, label in reversed(labels.items())}
        if {fold(questions.QUESTION_ID), fold(questions.YOUR_ANSWER)} <= columns.keys():
            if fold(questions.FINGERPRINT) not in beside:
                return None
            asked, answered = (
                columns[fold(questions.QUESTION_ID)],
                columns[fold(questions.YOUR_ANSWER)],
            )
            typed: dict[str, list[Entry]] = {}
            for below in rows[at + 1 :]:
                entry = below.get(answered, "")
                numbers = sum(
                    isinstance(value, float) for column, value in below.items() if column != asked
                )
                if entry == "" and numbers > 1:  # the points are the only number that we put there
                    entry = Unusable("nothing, but a number is typed beside it")
                typed.setdefault(_label(below.get(asked, "")), []).append(entry)
            return Script(
                beside.get(fold(questions.STUDENT_ID), ""),
                beside[fold(questions.FINGERPRINT)].upper(),
                typed,
            )
        beside = dict(pairwise(labels.values())) | beside
    return None
