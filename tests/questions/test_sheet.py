"""The Questions sheet as students see it, and the cell that checks a lesson's problem."""

import pytest

from tests.headless.engines import in_formualizer
from tests.support import contents, load, named
from xlbayes.lessons.problems import problems_page
from xlbayes.questions import question_from, sheet
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import Book

NUMBER = {"id": "n", "text": "How many?", "answer": "1", "tolerance": 0.1, "points": 2}
CHOICE = {"id": "c", "text": "Which?", "answer": "a", "choices": ["a", "b" * 16]}
ESSAY = {"id": "e", "text": "Why?", "kind": "text"}


def written(page, values):
    (data,) = CompiledWorkbook(Book("Set", [page])).fill_all([values])
    return data


def issued(*settings, instructions=""):
    questions = list(map(question_from, settings))
    page = sheet.page("Set", questions, [each.text for each in questions], instructions)
    values = {sheet.text_field(each): each.text for each in questions}
    values |= {sheet.INSTRUCTIONS: instructions} if instructions else {}
    return load(written(page, values | {sheet.STUDENT_ID: "007"}))["Questions"]


def height(page, question):
    return page.row_dimensions[named(page, f"answer_{question}").row].height


def test_what_the_sheet_says():
    page = issued(NUMBER, NUMBER | {"id": "m"}, CHOICE, ESSAY, instructions="Work alone.")
    rows = [[cell for cell in row if cell] for row in page.iter_rows(values_only=True)]
    *top, (how,), header, number, _, choice, essay = filter(None, rows)
    assert top == [["Set"], ["Student ID", "007"], ["Name"], ["Fingerprint"], ["Work alone."]]
    assert [how.count(words) for words in ("Type a number", "has a list", "in words")] == [1, 1, 1]
    assert header == ["Question", "Your answer", "Tolerance", "Points"]
    assert number == ["n", "How many?", "± 0.1", 2]
    assert choice == ["c", "Which?", "Choose from the list", 1]
    assert essay == ["e", "Why?", "In your own words", 1]
    assert named(page, "answer_c").number_format == "@"


def test_long_questions_long_choices_and_essays_have_room():
    long = {"text": "word " * 200}
    plain, wordy = issued(NUMBER, CHOICE), issued(NUMBER, CHOICE | {"choices": ["a", "b" * 17]})
    essays = issued(ESSAY, ESSAY | long | {"id": "long"}, NUMBER | long)
    narrow, *wide = (page.column_dimensions["D"].width for page in (plain, wordy, essays))
    assert min(wide) > 2 * narrow
    assert height(plain, "n") == pytest.approx(20, abs=1)
    assert height(essays, "e") == 6 * 15  # lines of 15 points
    # About 60 letters fit on a line.
    assert 16 * 15 < height(essays, "long") == height(essays, "n") < 19 * 15


def test_a_problem_checks_what_is_typed():
    said = {"": "± 0.1", "x": "Type a number", 0.8: "Right", 0.6: "Right", 0.7: "Right"}
    said |= {0.801: "Not yet", 0.599: "Not yet"}
    data = written(problems_page([question_from(NUMBER | {"answer": "0.7"})] * len(said)), {})
    cells = [cell for cell, value in contents(load(data)).items() if value == "± 0.1"]
    typed = {(name, row, at - 1): each for (name, row, at), each in zip(cells, said, strict=True)}
    assert list(in_formualizer(data, cells, typed).values()) == list(said.values())
