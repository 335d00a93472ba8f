"""An answer in words reaches the marker whole, wherever it goes on."""

from io import BytesIO

import pytest

import xlbayes
from tests.classroom.test_follow_through import key_of
from tests.support import load, named
from xlbayes import Template
from xlbayes.classroom.marking.entries import fullest, read
from xlbayes.classroom.marking.marks import mark_all

WORDS, NUMBER = {"kind": "text", "text": "Why?"}, {"text": "How many?", "answer": "7"}
TEMPLATE = Template(lesson="sdt", questions=[WORDS, NUMBER, WORDS])


def filled(cells, edit=lambda book, row: None):
    """`cells` are placed by their rows and columns from the first answer's cell."""
    book = load(xlbayes.build(TEMPLATE, "a.xlsx", force=True), values=False)
    first = named(book["Questions"], "answer_q1")
    edit(book, first.row)
    for (down, right), value in cells.items():
        book["Questions"].cell(first.row + down, first.column + right).value = value
    book.save(saved := BytesIO())
    return read(saved.getvalue())


def typed(entries):
    key = key_of(TEMPLATE)
    return [mark.typed for mark in next(mark_all(key, key.variants, [entries]))]


@pytest.mark.parametrize(
    ("cells", "essay"),
    [
        ({(2, 0): "One.\nTwo."}, "One.\nTwo."),
        ({(2, 0): "One.", (3, 0): "Two.", (6, 0): "Three."}, "One.\nTwo.\nThree."),
        ({(2, 0): "One.", (2, 1): "Two.", (2, 4): "Three."}, "One.\nTwo.\nThree."),
        ({(2, 0): "One.", (3, -2): "Also", (4, -1): "two."}, "One.\nAlso\ntwo."),
        ({(2, 0): "One.", (3, 0): "d′ is", (3, 1): 1.5}, "One.\nd′ is 1.5"),
        ({(2, 0): "One.", (5, 1): 0.25}, "One."),
        ({(3, 0): "Below."}, "Below."),
        ({(2, 3): "Beside."}, "Beside."),
        ({}, ""),
    ],
)
def test_the_last_question(run, cells, essay):
    assert typed(filled({(0, 0): "First.", (1, 0): 7, (1, 4): "a note"} | cells)) == [
        "First.",
        7,
        essay,
    ]


def test_inserted_rows(run):
    cells = {(0, 0): "One.", (1, 0): "Two.", (2, 0): "Three.", (3, 0): 7, (4, 0): "Last."}
    entries = filled(cells, lambda book, row: book["Questions"].insert_rows(row + 1, 2))
    assert typed(entries) == ["One.\nTwo.\nThree.", 7, "Last."]


def test_of_two_files_the_one_that_goes_on_is_marked(run):
    short, long, other = (filled({(2, 0): "One.", (3, 0): more}) for more in (None, "Two.", "2nd"))
    assert fullest([short, long]) is fullest([long, short]) is long
    assert fullest([long, other]) is None


def test_an_essay_that_goes_on_in_a_copy_of_the_sheet(run):
    def copy(book, row):
        sheet = book.copy_worksheet(book["Questions"])
        sheet.cell(row + 2, 4, "One.")
        sheet.cell(row + 3, 4, "Two.")

    assert typed(filled({(1, 0): 7}, copy)) == ["", 7, "One.\nTwo."]
