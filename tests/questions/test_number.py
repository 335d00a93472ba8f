"""What a typed number earns, and what students are told of the tolerance."""

import pytest

from xlbayes.errors import InputError
from xlbayes.questions import TextQuestion, question_from
from xlbayes.questions.language import StudentError
from xlbayes.questions.question import Alternative, Unusable, Verdict


def asked(tolerance="", **settings):
    return question_from({"id": "q", "text": "?", "answer": "1", "tolerance": tolerance} | settings)


@pytest.mark.parametrize(
    ("tolerance", "answer", "allowed"),
    [
        ("", 0.8, 0.005),
        ("default", -40, 0.005),
        ("", 0.02, 0.001),
        ("", -0.02, 0.001),
        ("", 0, 0.005),
        ("", 0.1 + 0.2 - 0.3, 0.005),
        ("", 1e-14, 5e-16),
        (0.1, 0.7, 0.1),
        (0.1, 0, 0.1),
        (0.1, -123456.7, 0.1),
        ("0.25", 0.001, 0.25),
        ("2%", 150, 3),
        (" 2% ", -150, 3),
        ("2%", 0, 1e-14),
    ],
)
def test_the_edge_of_the_tolerance_is_right_and_no_more(tolerance, answer, allowed):
    steps = [-1.001, -1, 0, 1, 1.001]
    marks = [asked(tolerance).mark(answer + step * allowed, answer) for step in steps]
    assert [mark.points == 1 for mark in marks] == [False, True, True, True, False]


@pytest.mark.parametrize(("answer", "exact", "off"), [(0.1 + 0.2, 0.3, 0.3001), (0.0, 0.0, 1e-9)])
def test_a_tolerance_of_0_forgives_only_binary_arithmetic(answer, exact, off):
    assert [asked(0).mark(entry, answer).points for entry in (exact, off)] == [1, 0]


@pytest.mark.parametrize(
    ("tolerance", "in_the_key", "told"),
    [
        ("", "default", "± 0.005, or 5% if that is less"),
        (0.0123456789, 0.0123456789, "± 0.0123456789"),
        ("7%", "7%", "± 7% of the answer"),
    ],
)
def test_how_a_tolerance_is_written(tolerance, in_the_key, told):
    assert (asked(tolerance).written_tolerance, asked(tolerance).hint) == (in_the_key, told)


@pytest.mark.parametrize("tolerance", [-0.001, "-1%", "close"])
def test_a_tolerance_without_a_meaning(tolerance):
    with pytest.raises(InputError) as refusal:
        asked(tolerance).check()
    assert refusal.value.setting == ("tolerance",)


@pytest.mark.parametrize(
    ("entry", "answer", "tolerance", "meant", "why"),
    [
        (69.0, 0.69, "", 0.69, "69 may mean 69%"),
        (100.0, 1, "", 1, "100 may mean 100%"),
        (0.8, 0.008, "", 0.008, "0.8 may mean 0.8%"),
        (1.2, 0.008, 0.01, 0.012, "1.2 may mean 1.2%"),
        (-1.2, -0.008, 0.01, -0.012, "-1.2 may mean -1.2%"),
        (0.69, 69, "", 69, "69% may mean 69"),
        (1.0, 100, "", 100, "100% may mean 100"),
        (0.01, 1, "", 1, "1% may mean 1"),
        (0.005, 0.5, "", 0.5, "0.5% may mean 0.5"),
        (802.0, 0.802, "", 0.802, "802 may be 0.802 with its decimal mark lost"),
        (-12345.0, -1.2345, "", -1.2345, "-12345 may be -1.2345 with its decimal mark lost"),
        (1.0, 0.001, "", 0.001, "1 may be 0.001 with its decimal mark lost"),
        (8.0, 0.003, 0.006, 0.008, "8 may be 0.008 with its decimal mark lost"),
        (333333333333333.0, 1 / 3, "", 1 / 3, "with its decimal mark lost"),
        (1.0, 1000, "", 1000, "1 may be 1000 with a mark between its thousands"),
        (-2.5, -2500, "", -2500, "-2.5 may be -2500 with a mark between its thousands"),
        (36526.0, 1.1, "", None, "36526 may be a number that became a date"),
        (73051.0, -99.5, "", None, "73051 may be a number that became a date"),
    ],
)
def test_a_wrong_number_that_may_be_the_right_one_waits(entry, answer, tolerance, meant, why):
    mark = asked(tolerance).mark(entry, answer)
    assert (mark.typed, mark.verdict, mark.points) == (entry, "to check", None)
    assert mark.meant == pytest.approx(meant)
    assert mark.why.endswith(why)


@pytest.mark.parametrize(
    ("entry", "answer", "tolerance"),
    [
        (150.0, 1.5, ""),  # The answer is no share.
        (-150.0, -1.5, ""),
        (1.5, 150, ""),  # The entry is no share.
        (-1.5, -150, ""),
        (0.7, 0.003, 0.01),  # Where 0 is right, so is a hundredth of any share.
        (500.0, 0.003, 0.01),
        (0.5, 0.0005, ""),  # A number that has lost its mark is whole.
        (0.999, 999, ""),
        (36525.0, 1.1, ""),  # The last day of 1999.
        (73052.0, 1.1, ""),
        (46000.5, 1.1, ""),
        (46000.0, 100, ""),
        (46000.0, -100, ""),
        ("0,3", 0.69, ""),
    ],
)
def test_a_number_that_is_simply_wrong(entry, answer, tolerance):
    assert asked(tolerance).mark(entry, answer)[:3] == (entry, "wrong", 0)


@pytest.mark.parametrize(
    ("entry", "verdict", "points", "why"),
    [
        ("0,5", "right", 2, ""),
        ("50%", "right", 2, ""),
        ("", "blank", 0, ""),
        ("no idea", "no attempt", 0, "no attempt at a number"),
        ("A Half", "to check", None, "A Half"),
        ("about 0.5", "to check", None, "about 0.5"),
        ("1,234", "to check", None, "a decimal mark or a thousands mark"),
        (Unusable("a date"), "to check", None, "it holds a date"),
    ],
)
def test_text_in_place_of_a_number(entry, verdict, points, why):
    mark = asked(points=2).mark(entry, 0.5)
    assert (mark.verdict, mark.points) == (verdict, points)
    assert why in mark.why


def test_an_entry_that_fits_several_answers_gets_the_highest_credit():
    known = [
        Alternative(4, 0.1, Verdict.MISTAKE, "Less", 0),
        Alternative(4, 0.7, Verdict.MISTAKE, "More", 1),
        Alternative(0.4, 0, Verdict.MISTAKE),
        Alternative(0.6, 0.5, Verdict.MISTAKE),
        Alternative("words", 1, Verdict.FOLLOWED),
    ]
    mark = asked(points=3).mark(4.0, 9, known)
    assert (mark.points, mark.feedback, mark.mistake, mark.is_percentage) == (2.1, "More", 1, False)
    # 40 and 60 may be percentages, but only the second would then earn anything.
    assert [asked().mark(entry, 9, known).points for entry in (40.0, 60.0)] == [0, None]


def test_the_teacher_is_told_for_how_many_a_guess_of_0_is_right():
    (warning,) = asked(0.01).warnings([0.01, -0.004, 1e-14, 0.011, 0, 1e-17, 1])
    assert "for 3 students" in warning
    assert asked(0.01).warnings([0.011, 0]) == asked().warnings([0.001]) == []


def test_an_answer_in_words_is_refused_for_the_student_who_has_it():
    with pytest.raises(StudentError, match=r"high.*not one number") as refusal:
        asked().check_answers([1, 2, "high"])
    assert refusal.value.student == 2


@pytest.mark.parametrize(
    ("now", "told", "kept"),
    [("", 0.005, 0.005), ("2%", 0.02, 0.02), ("2%", 0.03, "2%"), (0.02, "0.02", 0.02)],
)
def test_an_older_set_keeps_the_tolerance_that_students_were_told(now, told, kept):
    assert asked(now).as_issued(asked(told)) == asked(kept)
    assert asked(now).as_issued(TextQuestion(text="?")) == asked(now)
