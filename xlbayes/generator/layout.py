"""Which sheets a template's workbook has."""

from typing import cast, get_args

from xlbayes.errors import InputError, fold, pick
from xlbayes.generator import data
from xlbayes.generator.assignment import Assignment
from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import ANSWERS, PROBLEMS, START, Sheet
from xlbayes.questions import sheet
from xlbayes.settings import within
from xlbayes.workbook.page import Book, Formulas


def book(template: Template, assignment: Assignment) -> Book:
    """An assignment's own sheets come first, and it has no Problems or Answers."""
    lesson, definitions = LESSONS[template.lesson], assignment.definitions
    title = template.title or lesson.title
    own = []
    if template.questions:
        about = "Your own questions. Type your answers there."
        own.append(Sheet(sheet.SHEET, about, lambda _: assignment.page(title)))
    if columns := definitions.visible:
        own.append(
            Sheet(data.SHEET, "Your own data.", lambda _: data.page(columns, definitions.rows))
        )
    others = [each for other in LESSONS.values() if other is not lesson for each in other.sheets]
    known = [*lesson.sheet_names, *(each.name for each in (*own, *others))]
    with within("formulas"):
        formulas = cast(Formulas, pick(template.formulas, get_args(Formulas), "kind of formulas"))
    with within("sheets"):
        listed = lesson.sheet_names if template.sheets is None else template.sheets
        names = [pick(name, known, "sheet") for name in listed]
        if not (names or own):
            raise InputError("sheets is empty. Name at least one, or remove the line.")
    if own:
        first = [START] if START in names else []
        names = [
            *first,
            *(each.name for each in own),
            *(n for n in names if n not in (PROBLEMS, ANSWERS)),
        ]
    return lesson.book(
        title, list(dict.fromkeys(names)), formulas, *own, *others, sliders=template.sliders
    )


def handed_out(book: Book, template: Template) -> Book:
    """The sheets that students get.

    A lesson's sheets would solve the homework, so an assignment keeps only those that it names,
    or whose inputs it sets.
    """
    if template.sheets is not None or not template.questions or template.is_of_older_set:
        return book
    given = set(map(fold, template.inputs))
    pages = [
        page
        for page in book.pages
        if page.name in (sheet.SHEET, data.SHEET) or given & set(map(fold, page.inputs))
    ]
    return Book(book.title, pages, book.formulas)
