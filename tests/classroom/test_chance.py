"""How chance is judged from a count of agreeing pairs, on classes whose count is known."""

from functools import cache
from math import comb

import numpy as np
import pytest

from tests.classroom.desk import key_for
from xlbayes.classroom.marking.matches.chance import Chance, in_tolerances
from xlbayes.questions import NumberQuestion

PAIRS = comb(2000, 2)  # among the students who are counted first
NOBODYS = np.array([-1.0])


@cache
def one_answer(tolerance=0.1):
    return key_for("a", [{"text": "?", "answer": "1", "tolerance": tolerance}])


def with_pairs(first, later=0):
    """So many pairs agree among the first 2,000 students, and among the next 4,000."""
    answers = np.arange(6000.0)
    answers[:first] = answers[first : 2 * first]
    answers[2000 : 2000 + later] = answers[4000 : 4000 + later]
    return Chance(one_answer(), [0], answers[:, None])


@pytest.mark.parametrize(("pairs", "needed"), [(0, 3), (1, 6), (9, 18), (19, 30.7), (20, 20)])
def test_a_small_count_must_be_well_under_the_limit_to_settle_it(pairs, needed):
    """The margin is 3 and two standard errors, up to 20 pairs. A further count would refuse."""
    chance = with_pairs(pairs, later=2000)
    found = [chance.is_below((needed + by) / PAIRS, NOBODYS, [0]) for by in (-0.1, 0.1)]
    assert found == [False, True]


@pytest.mark.parametrize(("pairs", "needed"), [(9, 3), (16, 8), (19, 10.3), (20, 20)])
def test_a_small_count_must_be_well_over_the_limit_to_settle_it(pairs, needed):
    """The margin is two standard errors, up to 20 pairs. A further count would accept."""
    chance = with_pairs(pairs)
    found = [chance.is_below((needed + by) / PAIRS, NOBODYS, [0]) for by in (-0.1, 0.1)]
    assert found == [False, True]


@pytest.mark.parametrize(("limit", "most"), [(1e-5, 2), (0.0021, 14)])
def test_an_answer_may_fit_two_students_and_three_times_as_many_as_the_limit_gives(limit, most):
    """Of 2,000 students, 2 + 3 * 0.02 may share it, or 2 + 3 * 4.2."""
    found = []
    for sharing in (most, most + 1):
        answers = np.append(np.full(sharing, -1.0), np.arange(2000))
        found.append(Chance(one_answer(), [0], answers[:, None]).is_below(limit, NOBODYS, [0]))
    assert found == [True, False]


def test_agreeing_pairs_are_those_that_trying_every_pair_finds():
    answers = np.random.default_rng(0).uniform(0, 100, (2000, 1))
    rate = (np.count_nonzero(abs(answers - answers.T) <= 0.1) - 2000) / 2 / PAIRS
    chance = Chance(one_answer(), [0], answers)
    assert [chance.is_below(rate + by / PAIRS, NOBODYS, [0]) for by in (-0.5, 0.5)] == [False, True]


@pytest.mark.filterwarnings("error")
def test_exact_answers_may_be_negative_or_0():
    """With no tolerance, answers still agree to 12 digits."""
    question = NumberQuestion(text="", answer="", tolerance=0)
    table = np.array([[-1e6], [-1e6 + 0.5e-6], [0]])
    assert in_tolerances(table, [question])[:, 0] == pytest.approx([0, 0.5, 3.5], abs=1e-3)


@pytest.mark.parametrize(
    ("answer", "settings", "rate"),
    [
        ("n", {"variables": {"n": {"from": 1, "to": 4, "step": 1}}}, 1 / 4),
        ("n / (n > 10)", {"variables": {"n": {"from": 1, "to": 100, "step": 1}}}, 1 / 90),
        (
            "SUM(heads)",
            {"data": {"rows": 4, "columns": {"heads": "IF(RAND() < 0.5, 1, 0)"}}},
            (1 + 4**2 + 6**2 + 4**2 + 1) / 16**2,
        ),
    ],
    ids=["every value is drawn", "those with no answer are left out", "each has their own data"],
)
def test_made_up_students_agree_as_often_as_real_ones_would(answer, settings, rate):
    asked = [{"text": "{n}" if "variables" in settings else "?", "answer": answer}]
    key = key_for("a", asked, seed="steady", **settings)
    chance = Chance(key, [0], np.array([key.variants[0].answers], float))
    assert [chance.is_below(rate * by, NOBODYS, [0]) for by in (0.9, 1.1)] == [False, True]
