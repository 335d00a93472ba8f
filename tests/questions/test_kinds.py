"""The settings of each kind of question, and how choices and answers in words are marked."""

import json

import numpy as np
import pytest

from xlbayes.errors import InputError
from xlbayes.questions import question_from
from xlbayes.questions.language import StudentError
from xlbayes.questions.question import Unusable


def checked(**settings):
    question = question_from({"text": "?"} | settings)
    question.check()
    return question


def choice(*choices):
    return checked(choices=list(choices), answer="a")


def lines(*points):
    return [{"text": f"Line {n}", "points": each} for n, each in enumerate(points)]


@pytest.mark.parametrize(
    ("settings", "kind", "formula", "in_the_key"),
    [
        ({"answer": "1"}, "number", "1", "default"),
        ({"answer": "a", "Choices": ["a", "b"]}, "choice", "a", ""),
        ({"Kind": "Text"}, "text", "", ""),
    ],
)
def test_the_kind_is_named_or_implied(settings, kind, formula, in_the_key):
    question = checked(**settings)
    assert (question.kind, question.points) == (kind, 1)
    assert (question.formula, question.written_tolerance) == (formula, in_the_key)
    assert question.warnings([0.5]) == []
    assert question.as_issued(checked(answer="2")) == question
    assert question_from(question.settings) == question
    assert "follow_through" not in question.settings


@pytest.mark.parametrize(
    ("name", "allowed", "refused"),
    [
        ("points", [0, 1e6], [-0.5, 1e6 + 0.5]),
        ("follow_through", [0, 1], [-0.1, 1.1]),
        ("id", ["a" * 40, "A_1"], ["a" * 41, "a b"]),
    ],
)
def test_the_limits_of_a_setting(name, allowed, refused):
    assert [getattr(checked(answer="1", **{name: each}), name) for each in allowed] == allowed
    for each in refused:
        with pytest.raises(InputError, match=r"from 0 to 1|at most 40"):
            checked(answer="1", **{name: each})


def test_a_known_mistake_earns_nothing_unless_it_is_given_credit():
    assert checked(answer="1", mistakes=[{"answer": "2"}]).mistakes[0].credit == 0


@pytest.mark.parametrize(
    "choices", [[], ["a"], ["a", "b", "A "], ["a", "b", " "], ["a", ["b"]], range(51)], ids=str
)
def test_choices_that_make_no_list(choices):
    with pytest.raises(InputError, match="from 2 to 50 different") as refusal:
        choice(*choices)
    assert refusal.value.setting == ("choices",)


def test_numbers_from_numpy_are_stored_as_plain_ones():
    assert json.dumps(choice(*np.array([0.5, 2])).settings["choices"]) == "[0.5, 2.0]"


def test_the_list_has_the_choices_as_text():
    assert choice(" Yes ", 0.5).field("").choices == ("Yes", "0.5")
    assert len(choice(*range(50)).field("").choices) == 50


@pytest.mark.parametrize(
    ("entry", "answer", "verdict", "points"),
    [
        (" YES", "yes", "right", 1),
        (2.0, "2", "right", 1),
        (Unusable("TRUE or FALSE", "TRUE"), "true", "right", 1),
        (Unusable("TRUE or FALSE", "TRUE"), "yes", "wrong", 0),
        (Unusable("TRUE or FALSE", "FALSE"), "yes", "to check", None),
        ("2", "yes", "wrong", 0),
        ("perhaps", "yes", "to check", None),
        ("", "yes", "blank", 0),
    ],
)
def test_what_a_choice_earns(entry, answer, verdict, points):
    mark = choice("Yes", 2, "True").mark(entry, answer)
    assert (mark.verdict, mark.points) == (verdict, points)
    assert bool(mark.why) == (points is None)


@pytest.mark.parametrize(
    ("answer", "formula"),
    [("Yes", '"Yes"'), ('"so"', '"""so"""'), ("D", "D"), ("IF(d, 1, 2)", "IF(d, 1, 2)")],
)
def test_an_answer_is_a_choice_itself_unless_a_variable_has_that_name(answer, formula):
    assert choice("yes", '"so"', "d").as_formula(answer, ["d"]) == formula


def test_an_answer_that_is_not_listed_is_refused_for_the_student_who_has_it():
    with pytest.raises(StudentError, match="not one of the choices: a, b") as refusal:
        choice("a", "b").check_answers(["A", "c"])
    assert refusal.value.student == 1


def test_words_wait_for_the_teacher_even_if_they_are_the_solution():
    question = checked(kind="text")
    assert question.mark("Yes", "Yes")[:4] == ("Yes", "to check", None, "it is in words")
    assert question.mark("", "").points == 0


@pytest.mark.parametrize(
    ("settings", "points"),
    [
        ({"rubric": lines(0.1, 0.2)}, 0.3),
        ({"rubric": lines(0.1, 0.2), "Points": 0.1 + 0.2}, 0.1 + 0.2),
        ({"rubric": [{"text": "One"}, {"text": "Two"}]}, 2),
        ({"rubric": lines(*[1] * 20)}, 20),
        ({"points": 4}, 4),
    ],
)
def test_a_rubric_gives_the_points(settings, points):
    assert checked(kind="text", **settings).points == points


@pytest.mark.parametrize(
    ("settings", "words", "place"),
    [
        ({"rubric": lines(*[1] * 21)}, "up to 20 lines", ("rubric", 0)),
        ({"rubric": lines(1, 0)}, "points above 0", ("rubric", 0)),
        ({"rubric": [{"text": "One"}, {"text": "ONE"}]}, "text of its own", ("rubric", 0)),
        ({"rubric": [{"text": " "}]}, "text of its own", ("rubric", 0)),
        ({"rubric": lines(1, 2), "Points": 4}, "add up to 3, but points is 4", ("points",)),
        ({"mistakes": [{"answer": "1"}]}, "no mistakes", ()),
    ],
)
def test_an_essay_that_cannot_be_marked_so(settings, words, place):
    with pytest.raises(InputError, match=words) as refusal:
        checked(kind="text", **settings)
    assert refusal.value.setting == place
