"""Later questions follow the entries that a student made, as the teacher rules them."""

import random
from pathlib import Path

import pytest

from xlbayes import Template
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.marking.marks import mark_all
from xlbayes.generator.student import Student
from xlbayes.generator.variants import Generator, VariantRequest

TEMPLATES = Path(__file__).parents[2] / "templates"


def key_of(template, students=1):
    generator = Generator(template)
    requests = [VariantRequest(Student(f"s{n}"), {}, "") for n in range(students)]
    return Key("", generator.template, generator.variants(requests))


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


def shipped(name, students):
    return key_of(Template.load(TEMPLATES / f"assignment-{name}.toml").changed(seed="s"), students)


def test_one_zero_one_earns_nothing_by_following_through():
    key = shipped("bayes", 40)
    for variant, marks in zip(
        key.variants, marked(key, [[1.0, 0.0, 1.0, "", "stay in port", ""]] * 40), strict=True
    ):
        is_lucky = variant.answers[4] == "stay in port"
        assert points(marks) == [0, 0, None, 0, 1 if is_lucky else None, 0]
        assert marks[2].why == "it follows from if_storm, which may be guessed"


@pytest.mark.parametrize("name", ["bayes", "sdt", "experience"])
def test_junk_never_follows_through(name):
    key, draw = shipped(name, 300), random.Random(1).choice
    pools = [[0.0, 0.5, 1.0, ""], [0.0], [0.5], [1.0], [0.3], [0.77], [10.0]]
    papers = [
        [draw(q.field("").choices or pool) for q in key.questions]
        for pool in (draw(pools) for _ in key.variants)
    ]
    assert "follows through" not in {m.verdict for marks in marked(key, papers) for m in marks}


def test_an_honest_slip_follows_through_to_the_end():
    key, papers = shipped("bayes", 40), []
    for variant in key.variants:
        prior, calm = variant.values["prior"], variant.answers[1]
        storm = round(variant.answers[0] - 0.137, 3)
        posterior = prior * storm / (prior * storm + (1 - prior) * calm)
        choice = "stay in port" if posterior > 0.5 else "sail"
        papers.append([storm, calm, posterior, (prior + storm) / (1 + storm + calm), choice, ""])
    assert list(map(points, marked(key, papers))) == [[0, 1, 2, 1, 1, 0]] * 40


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([0.63, 0.24, 0.39], [0, 0, 1]),
        ([0.63, 0.63, 0.0], [0, 0, None]),
        ([0.63, 0.13, 0.5], [0, 0, None]),
        ([0.5, 0.21, 0.29], [0, 1, None]),
        ([0.62, 0.31, 0.31], [0, 0, None]),
        ([1.0, 0.0, 0.61], [0, 0, 1]),  # A right answer needs no follow-through.
    ],
)
def test_what_counts_as_a_guess(entries, expected):
    assert points(*marked(asking("0.82", "0.21", "q1 - q2"), [entries])) == expected


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [([0.82, 0.21, 0.9], 1), ([0.82, 0.4, 0.9], None), ([0.82, "", 0.9], 1), (["", "", 0.9], None)],
)
def test_a_choice_follows_through_beside_some_real_work(numbers, expected):
    questions = [{"text": "?", "answer": answer} for answer in ("0.82", "0.21", "0.3")]
    questions.append({"text": "?", "choices": ["a", "b"], "answer": 'IF(q3 > 0.5, "a", "b")'})
    key = key_of(Template(lesson="bayes", questions=questions))
    assert marked(key, [[*numbers, "a"]])[0][3].points == expected


def test_an_entry_in_doubt_after_a_guess_keeps_its_own_reason():
    ((_, mark),) = marked(asking("0.82", "q1 / 4"), [[0.5, 12.5]])
    assert (mark.points, mark.why) == (None, "ambiguous: 12.5 may mean 12.5%")


def test_ruled_entries_leave_room_to_read_three_more_both_ways():
    """The last answer follows only if the fourth entry is read as typed and the fifth as meant."""
    key = asking(*["0.48"] * 5, "q1 + q2 + q3 + q4 + 2 * q5")
    (marks,) = marked(key, [[48.0] * 5 + [3 * 0.48 + 48 + 2 * 0.48]], [{0: 1, 1: 1, 2: 1}])
    assert marks[5].why == "it depends on the points that you give for q4, q5"


def test_doubtful_entries_past_the_third_are_read_as_the_third_is():
    key = asking(*["0.48"] * 4, "q1 + 2 * q2 + 4 * q3 + 8 * q4", students=2)
    typed = [[48.0] * 4 + [total] for total in (3 * 0.48 + 12 * 48, 11 * 0.48 + 4 * 48)]
    assert [marks[4].points for marks in marked(key, typed)] == [None, 0]


def test_a_known_mistake_after_a_slip_earns_its_share_of_the_share():
    mistake = {"answer": "10 * q1", "credit": 0.25}
    questions = [
        {"text": "?", "answer": "0.48"},
        {"text": "?", "answer": "20 * q1", "points": 8, "mistakes": [mistake]},
    ]
    key = key_of(Template(lesson="bayes", questions=questions, follow_through=0.5), 2)
    assert list(map(points, marked(key, [[0.48, 4.8], [0.37, 3.7]]))) == [[1, 2], [0, 1]]
