"""The edges of the rules by which answers match a classmate's, as docs/matches.md gives them."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.classroom.desk import class_of, graded, key_for, paper, sent
from xlbayes.classroom.marking.matches.chance import Chance, in_tolerances
from xlbayes.questions import NumberQuestion

IDS = [f"s{n:02}" for n in range(12)]


@cache
def key_with(values, questions, mistakes=()):
    """Each answer is a variable of its own, which has so many values."""
    names = "abcdefg"[:questions]
    asked = [{"id": n * 2, "text": f"{{{n}}}", "answer": n, "tolerance": 0.1} for n in names]
    for question, mistake in zip(asked, mistakes, strict=False):
        question["mistakes"] = [{"answer": str(mistake)}]
    return key_for(
        IDS,
        asked,
        variables={n: {"from": 1, "to": values, "step": 1} for n in names},
        seed="steady",
    )


def noted(*patterns, values=100_000, off=0.0):
    """A pattern says whose answer each entry of a paper is: . their own, x nobody's, _ blank."""
    key = key_with(values, len(patterns[0]))

    def entry(student, at, whose):
        if whose in "x_":
            return {"x": -7.0, "_": ""}[whose]
        answer = key.variants[student if whose == "." else int(whose)].answers[at]
        return answer + off * (whose != ".")

    papers = [
        paper(key, IDS[n], [entry(n, at, whose) for at, whose in enumerate(pattern)])
        for n, pattern in enumerate(patterns)
    ]
    return [line.strip() for line in graded(key, *papers).summary if " matches " in line]


@pytest.mark.parametrize(
    ("patterns", "questions"),
    [
        (["55555"], "aa, bb, cc, dd, ee"),
        (["55"], "aa, bb"),
        (["5.5._"], "aa, cc"),
        (["5...."], ""),
        (["555xx"], "aa, bb, cc"),
        (["55xx."], ""),
        (["11xx.", "..xx."], "aa, bb"),
        (["5566."], ""),
        (["55666"], "cc, dd, ee"),
        (["5678."], ""),
        (["55...", "67..."], "aa, bb"),
    ],
    ids=str,
)
def test_most_wrong_entries_must_be_right_for_one_classmate(patterns, questions):
    source = max("156", key=patterns[0].count)
    assert noted(*patterns) == [f"s00 matches s0{source} in {questions}"] * bool(questions)


@pytest.mark.parametrize(("off", "found"), [(0.1, 1), (-0.1, 1), (0.11, 0), (-0.11, 0)])
def test_a_copy_must_be_within_the_tolerance(off, found):
    assert len(noted("555", off=off)) == found


@pytest.mark.parametrize(
    ("patterns", "just_enough", "too_few"),
    [
        (["55"], 34, 32),  # 11 classmates: 1 in 1,100
        (["55", "66", "77", "88"], 74, 55),  # and 4 papers as wrong: 1 in 4,400
        (["55."], 74, 60),  # a question left out counts 4 times: 1 in 4,400
        (["55x"], 128, 103),  # and 3 ways to choose the entries: 1 in 13,200
    ],
    ids=str,
)
def test_a_match_is_noted_only_if_chance_gives_it_in_under_1_class_of_100(
    patterns, just_enough, too_few
):
    """Two answers agree with a classmate's once in `values` squared."""
    assert len(noted(*patterns, values=just_enough)) == len(patterns)
    assert noted(*patterns, values=too_few) == []


def test_nobody_is_named_if_two_classmates_fit_as_well():
    key = key_with(100_000, 3)
    answers = key.variants[5].answers
    twins = replace(key, variants=[*key.variants[:-1], replace(key.variants[-1], answers=answers)])
    found = [graded(each, paper(each, "s00", answers)).results[0].notes for each in (key, twins)]
    assert found == [["matches s05"], []]


@pytest.mark.parametrize(("explained", "values", "found"), [(2, 100_000, 0), (1, 37, 1)])
def test_a_known_mistake_is_no_sign_of_copying(explained, values, found):
    """Nor does a paper with such mistakes count among those that are as wrong."""
    answers = key_with(values, 2).variants[5].answers
    key = key_with(values, 2, tuple(answers[:explained]))
    papers = [paper(key, "s00", answers), paper(key, "s01", (answers[0], ""))]
    assert len(graded(key, *papers).results[0].notes) == found


def test_the_summary_lists_ten_matches_and_counts_every_student():
    key = key_with(100_000, 4)
    papers = [paper(key, each, key.variants[0].answers) for each in IDS]
    _, heading, *lines = graded(key, *papers).summary
    assert heading.startswith("11 with answers that match a classmate's: s01, s02")
    assert [line.split()[0] for line in lines] == IDS[1:11]


@pytest.mark.parametrize(("values", "limit", "is_below"), [
    (100, 1.2e-6, True), (100, 0.8e-6, False), (10**6, 3e-9, True), (10**6, 1e-9, False),
])  # fmt: skip
def test_rare_agreement_is_counted_among_up_to_54000_students(values, limit, is_below):
    """Of their 1.5 billion pairs, 3 may be due to agree where none was seen to."""
    key = key_with(values, 3)
    answers = np.array([each.answers for each in key.variants])
    assert Chance(key, range(3), answers).is_below(limit, answers[0], [0, 1, 2]) is is_below


def test_answers_are_measured_in_tolerances_and_wide_gaps_count_as_3():
    questions = [NumberQuestion(text="", answer="", tolerance=each) for each in (0.5, "10%", 0)]
    table = np.array([[1, 95, 1e6], [2, 105, 1e6 + 2e-6], [1.25, 105, 1e6], [1e9, 300, 2e6]])
    expected = [[0, 0, 0], [2, 1, 2], [0.5, 1, 0], [5, 4, 5]]
    assert in_tolerances(table, questions) == pytest.approx(np.array(expected), abs=1e-3)


def words(letter, many):
    return " ".join(f"{letter}{n}" for n in range(many))


@pytest.mark.parametrize(
    ("essays", "given", "matched"),
    [
        ([words("a", 28)] * 2, "", 2),  # 25 runs of four
        ([words("a", 27)] * 2, "", 0),
        ([words("a", 28)] * 2, "a0 a1 a2 a3", 0),
        ([words("a", 28)] * 2, "a0 a1 a2", 2),
        ([words("a", 28)] * 2 + ["a24 a25 a26 a27"], "", 0),
        ([words("a", 28)] * 5, "", 5),
        ([words("a", 28)] * 6, "", 0),
        ([words("a", 34), f"{words('a', 34)} {words('b', 6)}"], "", 2),  # 85%
        ([words("a", 34), f"{words('b', 7)} {words('a', 34)}"], "", 0),
        ([f"{words('a', 34)} {words('b', 7)}", words("a", 34)], "", 0),
    ],
    ids=range(10),
)
def test_how_alike_two_essays_must_be(essays, given, matched):
    questions = [{"kind": "text", "text": "Why?", "solution": given}]
    grades = class_of({IDS[n]: (essay,) for n, essay in enumerate(essays)}, questions=questions)
    assert sum(bool(result.notes) for result in grades.results) == matched


def test_an_answer_that_is_far_commoner_than_most_is_no_sign_of_copying():
    """Two students in 100 have 0, and so agree once in 2,500 pairs, against a limit of 1 in 500."""
    asked = [{"text": "{n}", "answer": "IF(n > 2000, n, 0)"}]
    key = key_for(IDS, asked, variables={"n": {"from": 1, "to": 10**5, "step": 1}}, seed="steady")
    chance = Chance(key, [0], np.array([each.answers for each in key.variants]))
    assert [chance.is_below(0.002, np.array([each]), [0]) for each in (0.0, 5000.0)] == [
        False,
        True,
    ]


@pytest.mark.parametrize("patterns", [["555x6"], ["x5556"], ["66x555"], ["5.5.5.6"]], ids=str)
def test_an_entry_far_above_or_below_a_classmates_is_no_fit(patterns):
    """The entry x is below every answer, and a 6 may be on either side of student 5's."""
    fitting = [name * 2 for name, whose in zip("abcdefg", *patterns, strict=False) if whose == "5"]
    is_most = 2 * len(fitting) > len(patterns[0].replace(".", ""))
    assert noted(*patterns) == [f"s00 matches s05 in {', '.join(fitting)}"] * is_most


@pytest.mark.parametrize(("values", "limit", "is_below"), [
    (30, 1.2 / 30**2, True), (30, 0.8 / 30**2, False),
    (1000, 2e-6, True), (1000, 0.5e-6, False),
])  # fmt: skip
def test_two_answers_agree_once_in_the_square_of_their_values(values, limit, is_below):
    key = key_with(values, 2)
    answers = np.array([each.answers for each in key.variants])
    assert Chance(key, range(2), answers).is_below(limit, answers[0], [0, 1]) is is_below


def test_made_up_students_are_modelled_on_all_whose_numbers_the_list_set():
    """The list gives 12 values, so two students agree once in 12 pairs, and not always."""
    key = key_with(100_000, 1)
    variants = [
        replace(each, values={"a": n}, answers=(n,)) for n, each in enumerate(key.variants, 1)
    ]
    chance = Chance(replace(key, variants=variants), [0], np.arange(1.0, 13)[:, None])
    assert [chance.is_below(each, np.array([1.0]), [0]) for each in (0.09, 0.08)] == [True, False]


def test_many_who_make_known_mistakes_do_not_hide_a_copier():
    """Only papers with a slip count as equally wrong, so the limit stays 1 in 1,100."""
    answers = [each.answers for each in key_with(37, 2).variants]
    key = key_with(37, 2, tuple(answers[6]))
    papers = [paper(key, "s00", answers[5]), *(paper(key, s, answers[6]) for s in IDS[1:5])]
    assert [each.notes for each in graded(key, *papers).results[:2]] == [["matches s05"], []]


def test_a_group_is_one_group_in_any_capitals():
    questions, essay = [{"kind": "text", "text": "Why?"}], (words("a", 28),)
    grades = class_of(
        {"a": essay, "b": essay}, questions=questions, groups={"a": "Red", "b": "RED"}
    )
    assert [result.notes for result in grades.results] == [[], []]


def test_an_answer_that_follows_from_an_earlier_one_adds_no_evidence():
    asked = [{"text": "{n}", "answer": "n", "tolerance": 0.1}, {"text": "?", "answer": "2 * q1"}]
    key = key_for(IDS, asked, variables={"n": {"from": 1, "to": 30, "step": 1}}, seed="steady")
    answers = np.array([each.answers for each in key.variants])
    chance = Chance(key, range(2), answers)
    assert [chance.is_below(n / 30, answers[0], [0, 1]) for n in (1.2, 0.8)] == [True, False]


def test_two_classmates_who_fit_as_well_name_nobody_wherever_they_are_listed():
    key = key_with(100_000, 3)
    variants = list(key.variants)
    variants[1] = replace(variants[1], answers=variants[5].answers)
    twins = replace(key, variants=variants)
    assert graded(twins, paper(twins, "s00", variants[5].answers)).results[0].notes == []


def key_with_multiples(values, questions):
    """Every later answer is a multiple of the first, so all agree once in `values`."""
    later = [{"text": "?", "answer": f"{n} * q1"} for n in range(2, questions + 1)]
    asked = [{"text": "{n}", "answer": "n", "tolerance": 0.1}, *later]
    return key_for(IDS, asked, variables={"n": {"from": 1, "to": values, "step": 1}}, seed="steady")


@pytest.mark.parametrize(("values", "notes"), [(2600, ["matches s05"]), (1800, [])])
def test_three_entries_that_follow_from_one_slip_must_be_twice_as_rare(values, notes):
    """The limit is 1 in 2,200, and not 1 in 1,100."""
    key = key_with_multiples(values, 3)
    assert graded(key, paper(key, "s00", key.variants[5].answers)).results[0].notes == notes


def test_papers_with_one_wrong_entry_are_not_as_wrong_as_one_with_two():
    """The limit stays 1 in 1,100, where five papers as wrong would make it 1 in 5,500."""
    key = key_with_multiples(1500, 2)
    slips = [paper(key, each, (key.variants[6].answers[0], "")) for each in IDS[1:5]]
    grades = graded(key, paper(key, "s00", key.variants[5].answers), *slips)
    assert [each.notes for each in grades.results[:2]] == [["matches s05"], []]


def test_a_copier_is_found_among_wrong_entries_that_are_right_for_many():
    """Three entries are each right for two other students, and lie between the copied ones."""
    key = key_with(100_000, 7)
    variants = list(key.variants)
    variants[9:] = [replace(variants[n + 3], answers=variants[n].answers) for n in (6, 7, 8)]
    key = replace(key, variants=variants)
    typed = [variants[int(whose)].answers[at] for at, whose in enumerate("6575855")]
    assert graded(key, paper(key, "s00", typed)).results[0].notes == ["matches s05"]


@pytest.mark.parametrize("source", [4, 5])
def test_members_keep_their_own_numbers_whichever_workbook_their_group_hands_in(source):
    key = key_with(100_000, 3)
    variants = list(key.variants)
    variants[4:6] = [replace(v, student=replace(v.student, group="Red")) for v in variants[4:6]]
    key = replace(key, variants=variants)
    of_group = paper(key, "s05", variants[5].answers, sent("Red", 5))
    grades = graded(key, paper(key, "s00", variants[source].answers), of_group)
    assert grades.results[0].notes == [f"matches s0{source}"]
