"""Which copies of a class's one file are marked, and on whose numbers."""

from dataclasses import replace

import pytest

from tests.classroom.desk import graded
from xlbayes import Template
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.marking.submissions import Submission
from xlbayes.errors import InputError
from xlbayes.generator.one_file.randomness import SheetRandomness
from xlbayes.generator.student import Identifier, Student
from xlbayes.generator.variants import Generator, VariantRequest

QUESTION = {"id": "Twice", "text": "What is twice {n}?", "answer": "2 * n"}


def key_for_one(questions):
    """A class of one student, whose number is 7."""
    template = Template(
        lesson="bayes",
        sheets=[],
        seed="steady",
        variables={"n": {"formula": "7"}},
        questions=questions,
    )
    generator = Generator(template, SheetRandomness("steady"))
    (variant,) = generator.variants([VariantRequest(Student("a"), {}, "")])
    return Key("Set", generator.template, [replace(variant, fingerprint="SET")], one_file=True)


@pytest.fixture(scope="module")
def key():
    return key_for_one([QUESTION])


def copy(student="a", fingerprint="SET", text="What is twice 7?"):
    return Submission("x.xlsx", Entries(student, fingerprint, {"twice": [14.0]}, texts={text}))


@pytest.mark.parametrize("change", [{}, {"student": "A"}, {"text": "what is  twice 7.0?"}], ids=str)
def test_a_copy_that_shows_the_students_numbers_is_marked(key, change):
    assert graded(key, copy(**change)).table.rows() == [("a", "", 1, 1, "ok")]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"text": "What is twice 8?"}, "it does not show the numbers of a"),
        ({"fingerprint": "OLD"}, "it is from another set"),
        ({"student": ""}, "no student ID is typed in it"),
        ({"student": "z"}, "its student ID, 'z', is not on the class list"),
    ],
)
def test_any_other_copy_earns_no_total_and_says_why(key, change, words):
    grades = graded(key, copy(**change))
    assert grades.results[0].total is None
    assert words in [grades.results[0].explained, *grades.strays][-1]


def test_a_file_that_cannot_be_read_stops_no_other(key):
    grades = graded(key, copy(), Submission("y.xlsx", None, InputError("It is damaged.")))
    assert (grades.results[0].total, len(grades.strays)) == (1, 1)


def test_every_text_with_numbers_must_be_shown():
    key = key_for_one([QUESTION, {"text": "And three times {n}?", "answer": "3 * n"}])
    assert "does not show the numbers" in graded(key, copy()).results[0].explained


def test_another_id_of_the_student_is_marked_as_work_on_the_same_set(key):
    (variant,) = key.variants
    student = Student("a", identifiers=(Identifier("email", "a@example.org"),))
    key = replace(key, variants=[replace(variant, student=student)])
    (result,) = graded(key, copy("a@example.org")).results
    assert (result.total, result.variant.fingerprint) == (1, "SET")
