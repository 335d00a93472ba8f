"""A template workbook, read into the settings that TOML would give."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeAlias

from xlbayes.errors import InputError, brief, fold, pick, place
from xlbayes.generator import forms, notation
from xlbayes.generator.forms import Form
from xlbayes.questions import sheet as questions_sheet
from xlbayes.questions.language import Scope, read
from xlbayes.tables.addresses import address
from xlbayes.workbook.typed import Grid, Typed, grids

Keys: TypeAlias = tuple[str | int, ...]

_FORMULAS = ("answer", "formula")
_NUMBERS = ("value", "from", "to", "step", "rows", "points", "credit", "follow_through")
_RETYPE = "Format the cell as Text, and type it again."


def _sheets(typed: str | float) -> list[str]:
    names = [name.strip() for name in re.split("[;,\n]", str(typed)) if name.strip()]
    return [] if list(map(fold, names)) == [forms.NO_SHEETS] else names


#: What a cell stands for, by its setting. The model takes any other as it was typed.
_MEANINGS: dict[str, Callable[[str | float], Any]] = {
    **dict.fromkeys(("value", "from", "to", "step", "rows", "format"), notation.value),
    **dict.fromkeys(("sliders", "hide", "bare_percent"), notation.switch),
    **dict.fromkeys(("name", "id", "question"), lambda typed: str(typed).strip()),
    "choose": lambda typed: notation.items(typed, notation.value),
    **dict.fromkeys(forms.LISTS, lambda typed: notation.items(typed, notation.choice)),
    "sheets": _sheets,
}


@dataclass
class _Row:
    """A row of a table, whose cells are found by their settings' names."""

    source: str
    sheet: str
    number: int
    columns: Mapping[str, int]
    filled: dict[str, Typed]

    def cell(self, key: str) -> str:
        column = self.columns.get(key, min(self.columns.values()))
        return f"{self.sheet}!{address(self.number, column)}"

    def placed(self, key: str) -> AbstractContextManager[None]:
        return place(f"{self.source}, {self.cell(key)}")

    def get(self, key: str, setting: str = "") -> Any:
        """What a cell stands for, as the value of `setting` if that is not the column's own."""
        setting = setting or key
        with self.placed(key):
            if key not in self.filled:
                raise InputError("This cell is empty. Fill it in, or clear its row.")
            value, kind = self.filled[key]
            if kind == "date":
                raise InputError(f"The spreadsheet made a date or time of this. {_RETYPE}")
            if kind == "error":
                raise InputError(f"It holds the error {value}. {_RETYPE}")
            if setting in _NUMBERS and setting != "value" and str(value).startswith("="):
                kind = "formula"  # typed in a Text cell
            if kind == "formula" and setting not in _FORMULAS:
                if setting not in _NUMBERS:
                    raise InputError(f"The spreadsheet made a formula of this. {_RETYPE}")
                (value,) = Scope().each(read(str(value)))
                value = repr(value) if isinstance(value, float) else value
            return _MEANINGS[setting](value) if setting in _MEANINGS else value


class TemplateReader:
    """Reads a template workbook into `settings`, and records in `cells` where each stands."""

    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        with place(source):
            self._grids = grids(data)
            self._titles = {fold(title): title for title in self._grids}
            self._check_sheets()
        self.cells: dict[Keys, str] = {}
        self.settings = self._settings(forms.SETTINGS)
        rules = [name for name in forms.RULES if name in self.settings]
        self.settings["rules"] = {name: self.settings.pop(name) for name in rules}
        self.cells |= {("rules", name): self.cells[name,] for name in rules}
        inputs = [row for row in self._rows(forms.INPUTS) if row.filled.keys() - {"name"}]
        self.settings["inputs"] = self._draws("inputs", inputs)
        self.settings["variables"] = self._draws("variables", self._rows(forms.VARIABLES))
        self.settings["data"] = self._data()
        self.settings["questions"] = self._questions()
        if "lesson" not in self.settings:
            with place(f"{source}, {self.cells.get(('lesson',), forms.SETTINGS.sheet)}"):
                raise InputError("It names no lesson. Beside the setting lesson, type one: sdt.")

    def _check_sheets(self) -> None:
        wanted = {fold(form.sheet): form.sheet for form in forms.FORMS}
        if fold(forms.SETTINGS.sheet) not in self._titles:
            asked = self._grids.get(questions_sheet.SHEET, {}).values()
            if "students" in self._titles:
                what = "is an answer key, not a template"
            elif any(Typed(questions_sheet.FINGERPRINT) in row.values() for row in asked):
                what = "is a student's workbook, not a template"
            else:
                what = f"has no sheet named {forms.SETTINGS.sheet}, so it is not a template"
            raise InputError(
                f"It {what}. Give the file that the assignment was written in, "
                "or start one with xlbayes template."
            )
        missing = [name for folded, name in wanted.items() if folded not in self._titles]
        others = [title for folded, title in self._titles.items() if folded not in wanted]
        others = [title for title in others if fold(title) != fold(forms.RUBRIC.sheet)]
        if missing and others:
            raise InputError(
                f"It has no sheet named {missing[0]}, but has one named {others[0]}. "
                f"Rename that, or add an empty sheet named {missing[0]}."
            )

    def _rows(self, form: Form) -> list[_Row]:
        title = self._titles.get(fold(form.sheet), "")
        if not (grid := self._grids.get(title)):
            return []
        with place(f"{self._source}, sheet {title}"):
            top = _header(grid, form)
            columns = _columns(grid[top], form)
            tops = [_header(grid, other) for other in forms.FORMS if other.sheet == form.sheet]
        # A table ends where the sheet's next one begins.
        end = min((other for other in tops if other > top), default=max(grid) + 1)
        rows = []
        for at, row in grid.items():
            filled = {key: row[column] for key, column in columns.items() if column in row}
            if top < at < end and filled and not (end in tops and _is_help(row)):
                rows.append(_Row(self._source, title, at, columns, filled))
        return rows

    def _named(self, rows: list[_Row]) -> Iterator[tuple[str, _Row]]:
        seen: dict[str, _Row] = {}
        for row in rows:
            name = row.get("name")
            if (first := seen.setdefault(fold(name), row)) is not row:
                with row.placed("name"):
                    raise InputError(f"{brief(name)} is also in {first.cell('name')}. Remove one.")
            yield name, row

    def _settings(self, form: Form, *keys: str) -> dict[str, Any]:
        found = {}
        for name, row in self._named(self._rows(form)):
            setting = _key(name).replace(" ", "_")
            self.cells[*keys, setting] = row.cell("value")
            if "value" in row.filled:
                with row.placed("name"):
                    pick(setting, ["rows"] if keys else forms.ABOUT | forms.RULES, "setting")
                found[setting] = row.get("value", setting)
        return found

    def _draws(self, section: str, rows: list[_Row]) -> dict[str, Any]:
        """How each input or variable gets its value."""
        draws = {}
        for name, row in self._named(rows):
            rule = {key: row.get(key) for key in row.filled if key != "name"}
            if list(rule) not in (["value"], ["choose"], ["formula"], ["from", "to", "step"]):
                with row.placed("name"):
                    raise InputError(
                        f"Give {name} in one way only: a Value, a list to Choose from, "
                        f"{'a Formula, ' if 'formula' in row.columns else ''}"
                        "or all of From, To and Step."
                    )
            where = row.cell(next(iter(rule)) if name.isidentifier() else "name")
            if "step" in rule and name.isidentifier():
                where += ":" + row.cell("step").rpartition("!")[2]
            self.cells[section, name] = where
            self.cells |= {(section, name, key): row.cell(key) for key in rule}
            draws[name] = rule.get("value", rule)
        return draws

    def _data(self) -> dict[str, Any] | None:
        data = self._settings(forms.ROWS, "data")
        data.update(columns={}, hide=[])
        for name, row in self._named(self._rows(forms.COLUMNS)):
            at_fault = "formula" if name.isidentifier() else "name"
            self.cells["data", "columns", name] = row.cell(at_fault)
            data["columns"][name] = row.get("formula")
            if "hide" in row.filled and row.get("hide"):
                data["hide"].append(name)
        return data if data["columns"] else None

    def _questions(self) -> list[dict[str, Any]]:
        rows = self._rows(forms.QUESTIONS)
        questions = [self._record(row, "questions", at) for at, row in enumerate(rows)]
        ids = {each.get("id", f"q{at + 1}"): at for at, each in enumerate(questions)}
        for setting, form in forms.PARTS.items():
            for row in self._rows(form):
                name = row.get("question")
                with row.placed("question"):
                    at = ids[pick(name, ids, "question")]
                parts = questions[at].setdefault(setting, [])
                parts.append(self._record(row, "questions", at, setting, len(parts)))
                del parts[-1]["question"]
        return questions

    def _record(self, row: _Row, *keys: str | int) -> dict[str, Any]:
        self.cells[keys] = row.cell("")
        self.cells |= {(*keys, key): row.cell(key) for key in row.columns}
        return {key: row.get(key) for key in row.filled}


def _key(heading: object) -> str:
    return fold(re.sub("[-_]", " ", str(heading)))


def _header(grid: Grid, form: Form) -> int:
    first, *others = (_key(column.heading) for column in form.columns)
    for number, row in grid.items():
        headings = {_key(cell.value) for cell in row.values()}
        if first in headings and headings.intersection(others):
            return number
    first, second = (column.heading for column in form.columns[:2])
    raise InputError(f"No row has the headings {first} and {second}. Put them back.")


def _columns(header: Mapping[int, Typed], form: Form) -> dict[str, int]:
    """Where each setting's column is. Others are notes, unless one may have been renamed."""
    headings = {at: _key(cell.value) for at, cell in header.items()}
    known = {_key(column.heading) for column in form.columns}
    others = [header[at].value for at, heading in headings.items() if heading not in known]
    found = {}
    for column in (each for each in form.columns if each.key):
        places = [at for at, heading in headings.items() if heading == _key(column.heading)]
        if len(places) > 1:
            raise InputError(f"Two columns are headed {column.heading}. Rename one.")
        if places:
            found[column.key] = places[0]
        elif others:
            raise InputError(
                f"No column is headed {column.heading}, but one is headed {brief(others[0])}. "
                f"Rename that, or add an empty column headed {column.heading}."
            )
    return found


def _is_help(row: Mapping[int, Typed]) -> bool:
    """Whether it is the help above the headings of a sheet's second table."""
    return any(str(cell.value).startswith(forms.MARK) for cell in row.values())
