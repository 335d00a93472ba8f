"""Later questions follow the entries that a student made, as the teacher rules them."""

import pytest

from xlbayes import Template
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.marking.marks import mark_all
from xlbayes.generator.variants import Generator, Request, Student


def key_of(template, students=1):
    generator = Generator(template)
    requests = [Request(Student(f"s{n}"), {}, "") for n in range(students)]
    return Key("", "id", generator.template, generator.variants(requests))


def marked(key, papers, rulings=None):
    ids = [question.id for question in key.questions]
    work = [Entries("", "", {q: [e] for q, e in zip(ids, each, strict=True)}) for each in papers]
    return list(mark_all(key, key.variants[: len(work)], work, rulings))


def asking(*answers, students=1, **settings):
    questions = [{"text": "?", "answer": answer} for answer in answers]
    return key_of(Template(lesson="bayes", sheets=[], questions=questions, **settings), students)


def points(marks):
    return [mark.points for mark in marks]


@pytest.mark.parametrize(
    ("later", "unruled", "as_meant", "as_typed"),
    [
        (9.624, 1, 1, 1),  # from the right answer
        (9.62, 1, 1, 1),
        (1.23, 0, 0, 0),
        (967.0, None, 0, 0.5),  # from 48.35
        (9.67, None, 1, 0),  # from 0.4835, which is right within the tolerance
    ],
)
def test_a_later_mark_follows_a_doubtful_entry_as_it_is_ruled(later, unruled, as_meant, as_typed):
    key = asking("0.4812", "20 * q1", "7", students=4, follow_through=0.5)
    found = marked(key, [[48.35, later, 7.0]] * 4, [{}, {0: 1}, {0: 0.5}, {0: 0}])
    expected = [unruled, as_meant, as_meant, as_typed]
    assert list(map(points, found)) == [[None, each, 1] for each in expected]
    if unruled is None:
        assert found[0][1].why == "it depends on the points that you give for q1"


def test_overruling_an_automatic_mark_leaves_follow_through_as_it_was():
    key = asking("0.4812", "20 * q1", students=3, follow_through=0.5)
    found = marked(key, [[0.37, 7.4]] * 3, [{}, {0: 1}, {0: 0}])
    assert list(map(points, found)) == [[0, 0.5]] * 3


def test_a_mark_waits_only_for_the_entries_that_are_not_yet_ruled():
    key = asking("0.48", "0.23", "q1 + q2", students=3)
    found = marked(key, [[48.0, 23.0, 23.48]] * 3, [{}, {0: 1}, {0: 1, 1: 0}])
    assert [marks[2].points for marks in found] == [None, None, 1]
    assert "q1" in found[0][2].why
    assert found[1][2].why.endswith("give for q2")


def test_a_percentage_without_its_sign_is_in_doubt_after_a_slip_too():
    key = asking("0.48", "1 - q1", "10 * q2", students=2)
    unruled, ruled = marked(key, [[0.37, 63.0, 6.3]] * 2, [{}, {1: 1}])
    assert unruled[1].why == "ambiguous: 63 may mean 63%"
    assert (points(unruled), points(ruled)) == ([0, None, None], [0, None, 1])


def test_many_doubtful_entries_do_not_multiply_the_work():
    key = asking(*["0.48"] * 40, "+".join(f"q{n}" for n in range(1, 41)))
    assert points(*marked(key, [[48.0] * 40 + [1920.0]])) == [None] * 41
