"""A template, written as a workbook to edit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from xlbayes.errors import InputError, brief, fold
from xlbayes.generator import forms, notation
from xlbayes.generator.data import MAX_ROWS
from xlbayes.generator.forms import Form
from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import inputs_of
from xlbayes.workbook import package, style
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.page import Book, Formulas, Page
from xlbayes.workbook.text import clean
from xlbayes.workbook.zipping import zipped

_SPARE = 20  # empty rows under a table
#: Beside its settings, a record may have help, and a drop-down list for its value.
_HELP_KEY, _CHOICES_KEY = "", "list"
# As Text, a cell keeps 1/2, 2% and =q1 just as they are typed.
_ENTRY = replace(style.INPUT, number="@", align="left", wrap=True, shrink=False)
_NAME = replace(style.PROSE, bold=True, vertical="center", edges="b")
_HELP = replace(style.NOTE, vertical="center")
_HEADING = style.Style(bold=True, colour="FFFFFF", fill=style.NAVY)
_CHOICES = {"lesson": tuple(LESSONS), "formulas": get_args(Formulas)}
_CHOICES |= dict.fromkeys(("sliders", "bare_percent"), forms.YES_NO)
#: For each sheet, the table that gives its columns their widths.
_WIDEST = (forms.INPUTS, forms.VARIABLES, forms.COLUMNS, forms.QUESTIONS, *forms.PARTS.values())
_LEADS = {
    "Settings": "Fill in the yellow cells of each sheet, save, and give this file to xlbayes "
    "batch. Keep it from students: it holds the answers.",
    "Variables": "The numbers that each student gets. Give each in one of the four ways.",
    "Data": "A table of each student's own, which answers can use: SUM(column). "
    "For no data, clear the columns.",
    "Questions": "A row for each question. Formulas use variables, data columns and earlier "
    "questions by name, never cells.",
    "Mistakes": "Optional: wrong answers that you foresee, with part of the points or a word of "
    "feedback.",
    "Rubric lines": "Optional: what earns the points of an answer in words. In marking, you tick "
    "the lines that it meets.",
}


def workbook(template: Template) -> bytes:
    """The file, which `Template.load` reads."""
    settings = template.settings
    data = settings["data"] or {"rows": "", "columns": {}, "hide": []}
    pages = {}
    for form in _WIDEST:
        widths = [column.width for column in form.columns]
        pages[form.sheet] = page = Page(form.sheet, form.sheet, widths)
        page.long = True
        page.paragraph(_LEADS[page.name], style.LEAD)
    hidden, questions = set(map(fold, data["hide"])), settings["questions"]
    columns = [
        {"name": name, "formula": formula, "hide": fold(name) in hidden}
        for name, formula in data["columns"].items()
    ]
    rows = {
        "name": "rows",
        "value": data["rows"],
        _HELP_KEY: f"For each student: 2 to {MAX_ROWS:,}.",
    }
    parts = [
        (form, [{"question": q["id"], **each} for q in questions for each in q.get(setting, [])])
        for setting, form in forms.PARTS.items()
    ]
    variables = [_rule(name, rule) for name, rule in settings["variables"].items()]
    for form, records in [
        (forms.SETTINGS, list(_settings(settings))),
        (forms.INPUTS, list(_inputs(settings))),
        (forms.VARIABLES, variables),
        (forms.ROWS, [rows]),
        (forms.COLUMNS, columns),
        (forms.QUESTIONS, [_question(each) for each in questions]),
        *parts,
    ]:
        _table(pages[form.sheet], form, records)
    for form in (forms.VARIABLES, forms.QUESTIONS, *forms.PARTS.values()):
        pages[form.sheet].frozen_rows = 5
    return zipped(package.parts(Book(template.title, list(pages.values()))).items())


def _settings(settings: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for name, about in (forms.ABOUT | forms.RULES).items():
        value = (settings["rules"] if name in forms.RULES else settings)[name]
        if name == "sheets":
            about += " " + "; ".join(LESSONS[settings["lesson"]].sheet_names)
            value = "" if value is None else "; ".join(value) or forms.NO_SHEETS
        yield {
            "name": name.replace("_", " "),
            "value": value,
            _HELP_KEY: about,
            _CHOICES_KEY: _CHOICES.get(name),
        }


def _inputs(settings: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Those that are set, and then the lesson's others."""
    lesson = LESSONS[settings["lesson"]]
    fields = inputs_of(lesson.book("", lesson.sheet_names, "native"))
    given = {fold(name): _rule(name, rule) for name, rule in settings["inputs"].items()}
    for name in dict.fromkeys([*given, *fields]):
        record = given.get(name, {"name": name})
        if name in fields:
            field = fields[name][0]
            usual = "" if field.default == "" else f" If empty, {field.default}."
            record |= {_HELP_KEY: f"Type {field.allowed}.{usual}", _CHOICES_KEY: field.choices}
        yield record


def _rule(name: str, rule: Any) -> dict[str, Any]:
    if not isinstance(rule, dict):
        return {"name": name, "value": notation.written(rule) if isinstance(rule, str) else rule}
    record = {fold(key): value for key, value in rule.items()}
    if "choose" in record:
        record["choose"] = notation.listed(record["choose"])
    return {"name": name, **record}


def _question(settings: Mapping[str, Any]) -> dict[str, Any]:
    lists = {key: notation.listed(settings.get(key, []), notation.choice) for key in forms.LISTS}
    return {**settings, **lists}


def _table(page: Page, form: Form, records: Sequence[Mapping[str, Any]]) -> None:
    page.gap()
    first, *others = (column.help for column in form.columns)
    if first:
        _line(page, [(forms.MARK + first, _HELP), *((text, _HELP) for text in others)])
    _line(page, [(column.heading, _HEADING) for column in form.columns])
    takes_more_rows = all(column.key for column in form.columns)
    for record in [*records, *({} for _ in range(_SPARE if takes_more_rows else 0))]:
        looks = [_ENTRY if column.key else _HELP for column in form.columns]
        looks[0] = _ENTRY if takes_more_rows else _NAME
        values = [_value(record.get(column.key, "")) for column in form.columns]
        _line(page, list(zip(values, looks, strict=True)))
        for cell, column in zip(page.cells[-len(values) :], form.columns, strict=True):
            if choices := record.get(_CHOICES_KEY) if column.key == "value" else column.choices:
                cell.accepts = Field(column.heading, choices=choices)
        if form in (forms.QUESTIONS, forms.MISTAKES):
            page.heights[page.row - 1] = max(page.heights[page.row - 1], 46)


def _line(page: Page, cells: Sequence[tuple[Value, style.Style]]) -> None:
    for column, (value, look) in enumerate(cells, 2):
        page.put(page.row, column, value, look)
    page.heights[page.row] = max(page.height_of(str(v), at) for at, (v, _) in enumerate(cells, 2))
    page.row += 1


def _value(value: Value) -> Value:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):  # a spreadsheet keeps only 15 digits of a number
        return value if float(f"{value:.15g}") == value else repr(value)
    if clean(value) != value:
        raise InputError(f"{brief(value)} is too long for a cell, or has a control character.")
    return value
