"""The teacher's view of a set, its piles and each paper, and the feedback that students read."""

import pytest

from tests.classroom.desk import ESSAY, RIGHT, RULES, class_of, graded, key_for, paper, sent
from tests.classroom.homework import feedback, rows_of
from tests.classroom.test_gradebook import DECIDED, marked
from tests.support import load
from xlbayes.classroom.marking import store
from xlbayes.classroom.marking.overview import Overview, Stage
from xlbayes.errors import InputError


def overview(grades):
    return Overview(grades.key, grades)


def test_before_anything_is_handed_in():
    empty = Overview(key_for("ab"))
    assert (empty.handed_in, empty.stages) == (0, {Stage.ABSENT: 2})
    assert (empty.piles, empty.next_pile, empty.paper("b").items) == ({}, None, [])
    assert [line[1:6] for line in empty.paper("b").lines] == [
        ("The rate?", 0.48, "12 of 25.", None, ""), ("The pay?", 9.6, "", None, ""),
        ("Is it fair?", "yes", "", None, ""), ("Why?", "", "It pays.", None, ""),
    ]  # fmt: skip
    with pytest.raises(InputError, match="no such student"):
        empty.paper("c")
    with pytest.raises(InputError, match="no total yet"):
        empty.feedback(empty.paper("a"))


def test_each_student_in_a_line():
    first, later = overview(marked()), overview(marked(DECIDED))
    assert (first.handed_in, later.handed_in) == (8, 8)
    assert first.stages == {Stage.READY: 3, Stage.WAITING: 6}
    assert first.grades.summary[0] == "3 of 9 students marked."
    assert [each.notes for each in first.standings[:7]] == [
        ["1 question left blank"],
        ["to mark: why", "late penalty of 2"],
        ["to mark: rate, pay", "1 question left blank"],
        ["2 questions left blank"],
        [f"duplicate: {sent('twice', 4)}, {sent('twice', 6)}"],
        ["nothing handed in", "total given by the rules"],
        ["days late: nothing says when it was handed in", "1 question left blank"],
    ]
    assert later.standings[0].notes == ["1 question left blank", "adjusted by -0.5"]
    assert later.standings[5][1:] == (Stage.READY, 4, ["nothing handed in", "total given by you"])


def test_a_workbook_under_a_classmates_name():
    key = key_for("ab", rules={"missing": 0})
    grades = graded(key, paper(key, "a", ESSAY, "b.xlsx"))
    sender, absent = overview(grades).standings
    assert "their workbook came as b.xlsx, perhaps from a classmate" in sender.notes
    assert absent[1:] == (Stage.ABSENT, None, ["b.xlsx is the workbook of a"])
    given = overview(grades.decide("b", "total", 1)).standings[1]
    assert given.notes == ["nothing handed in", "total given by you"]


def piles(grades):
    found = overview(grades).piles.values()
    return [(p.title, p.is_essay, sorted(i.id for i in p.items), p.left) for p in found]


def test_the_piles_have_what_waits_and_what_was_decided():
    assert piles(marked()) == [
        ("Files to choose", False, ["twice"], 1),
        ("Question “rate”", False, ["doubt"], 1),
        ("Question “pay”", False, ["doubt"], 1),
        ("Question “why”", True, ["essay", "m1"], 2),
        ("Days late", False, ["essay", "loose"], 1),
        ("Not handed in", False, ["gone"], 0),
    ]
    assert overview(marked()).next_pile.topic == "which file"
    assert overview(marked(DECIDED)).next_pile.topic == "rate"
    papers = {"a": None, "b": RIGHT, "c": RIGHT}
    grades = class_of(papers, ("a", "pay", "1"), ("b", "total", "+5"), ("c", "total", "+1"))
    assert piles(grades) == [
        ("Totals to give", False, ["b"], 1),
        ("Not handed in", False, ["a"], 1),
    ]
    assert overview(class_of(papers)).next_pile is None


def test_going_through_a_pile_of_essays():
    papers = dict.fromkeys("abcdef", ESSAY)
    order = [item.id for item in overview(class_of(papers)).piles["why"].items]
    assert order != sorted(order) == list(papers)
    said = {order[0]: "Thin", order[2]: "Thin", order[3]: "Clear", order[5]: ""}
    pile = overview(class_of(papers, *((s, "why", "1", c) for s, c in said.items()))).piles["why"]
    items = pile.items
    assert (pile.left, pile.comments) == (2, ["Thin", "Clear"])
    assert [pile.at(None), pile.at(items[3].place)] == [items[1], items[3]]
    assert list(map(pile.before, items)) == [items[0], *items[:-1]]
    assert list(map(pile.after, items)) == [items[1], *[items[4]] * 3, None, None]
    done = overview(class_of(papers, *((each, "why", "1") for each in papers))).piles["why"]
    assert list(map(done.after, done.items)) == [*done.items[1:], None]
    assert len({item.handle for item in (*items, *done.items)}) == 11  # One is the same in both.


def places(items):
    return [(item.question, item.kind, item.maximum, item.automatic) for item in items]


def test_an_adjustment_is_rewritten_in_its_place(tmp_path):
    path = tmp_path / "d.csv"
    grades = class_of({"a": RIGHT}).decide("a", "total", 1, "Neat", store=path)
    view = overview(grades)
    view.settle(view.paper("a").on_the_whole[0], "2", "", "Very neat", path)
    assert grades.with_decisions(path).results[0].total == 8


def test_a_paper_has_a_place_for_each_decision_that_could_be_made():
    first, later = overview(marked()), overview(marked(DECIDED))
    late, comment = ("days late", "days late", 0), ("total", "comment", 0, None)
    adjustment = ("total", "adjustment", 10, None)
    assert places(first.paper("slip").items) == [
        ("rate", "points", 2, 0.5), ("pay", "points", 3, 1.5), ("fair", "points", 1, 0),
        ("why", "points", 4, 0), (*late, 0), adjustment, comment,
    ]  # fmt: skip
    assert [letter for letter, _ in first.paper("slip").items[3].rubric] == ["A", "B"]
    assert [line.feedback for line in first.paper("doubt").lines] == [
        "", "", "This is not the right answer.", "Left blank.",
    ]  # fmt: skip
    assert places(first.paper("essay").on_the_whole) == [(*late, 2), adjustment, comment]
    assert places(first.paper("twice").items) == [
        ("which file", "file", 2, None), ("total", "whole total", 10, None), comment,
    ]  # fmt: skip
    assert len(first.paper("twice").doubts) == 2
    assert [item.typed for item in later.paper("right").on_the_whole] == ["0.5", "-1", "", "", ""]
    assert places(later.paper("loose").on_the_whole) == [(*late, None), comment, adjustment]
    assert [item.id for item in later.paper("m2").items] == ["m1"] * 4 + ["m2"] * 3
    assert later.paper("m2").lines[3].items[0].typed == "2"
    absent = overview(class_of({"a": None}, ("a", "pay", "1"))).paper("a")
    assert (places(absent.unused), absent.lines[1].items) == ([("pay", "points", 3, None)], [])


@pytest.mark.parametrize(
    ("at", "typed", "words", "part"),
    [
        (3, ("1", "A", ""), "Tick lines or type points", "points"),
        (3, ("5", "", ""), "Points is 5", "points"),
        (4, ("", "", "Neat"), "Type the points", "points"),
        (4, ("1", "", ""), "Give the reason", "comment"),
    ],
)
def test_a_refusal_names_the_part_to_mend(tmp_path, at, typed, words, part):
    view = overview(class_of({"a": ESSAY}))
    with pytest.raises(InputError, match=f"^{words}") as refusal:
        view.settle(view.paper("a").items[at], *typed, tmp_path / "d.csv")
    assert refusal.value.setting == (part,)
    assert not (tmp_path / "d.csv").exists()


def test_settling_stores_one_row_and_nothing_at_all_undoes_it(tmp_path):
    grades, path = class_of({"a": ESSAY}), tmp_path / "d.csv"
    view = overview(grades)
    view.settle(view.paper("a").items[3], "", "", "", path)
    assert not path.exists()
    view.settle(view.paper("a").items[3], "", "B", "Thin", path)
    view.settle(view.paper("a").items[5], "", "", "See me", path)
    assert [row[:4] for row in store.read(path)] == [
        ("a", "why", "B", "Thin"), ("a", "total", "", "See me"),
    ]  # fmt: skip
    view = overview(grades.with_decisions(path))
    view.settle(view.paper("a").items[3], "", "", "", path)
    assert [row.comment for row in store.read(path)] == ["See me"]


def returned(grades, student="a"):
    view = overview(grades)
    return view.feedback(view.paper(student))


def test_all_that_a_student_reads():
    key = key_for("a", rules=RULES | {"bare_percent": True})
    decisions = [("a", "why", "B", "Thin"), ("a", "total", "+2", "Neat"), ("a", "days late", "1")]
    work = paper(key, "a", (52.0, 10.4, "", "Hm."), sent("a", 7))
    rows = rows_of(returned(graded(key, work, decisions=decisions)), "Feedback")
    assert [" | ".join(str(each) for each in row[-2:] if each != "") for row in rows] == [
        "Set",
        "Feedback for | Sample a (a)",
        "Total | 4 of 10",
        "Late penalty | -1 for 1 day. Each day begun costs 1. "
        "Your teacher has excused the other days.",
        "Adjustment | The total includes +2 from your teacher.",
        "Comment | Neat",
        "",
        "rate | The rate?",
        "Your answer | 52.0",
        "Read as | 52%, since the answer is a share.",
        "Right answer | 0.48",
        "Points | 0.5 of 2. That is the rest.",
        "Solution | 12 of 25.",
        "",
        "pay | The pay?",
        "Your answer | 10.4",
        "Right answer | 9.6",
        "Points | 1.5 of 3. This follows correctly from a slip in an earlier answer of yours.",
        "",
        "fair | Is it fair?",
        "Your answer | (none)",
        "Right answer | yes",
        "Points | 0 of 1. Left blank.",
        "",
        "why | Why?",
        "Your answer | Hm.",
        "Points | 1 of 4. Marked by your teacher.",
        "Rubric A | ✗ Missed, 0 of 3: Base rate",
        "Rubric B | ✓ Got 1 of 1: Example",
        "Solution | It pays.",
        "Comment | Thin",
        "",
        f"Feedback on workbook {key.variants[0].fingerprint}",
    ]


@pytest.mark.parametrize(("points", "said"), [("4", "✓ Got"), ("0", "✗ Missed"), ("3", "Worth 3")])
def test_points_without_ticks_say_which_lines_were_met_only_if_they_can(points, said):
    read = feedback(returned(class_of({"a": ESSAY}, ("a", "why", points))))
    assert read["why"]["Rubric A"].startswith(said)


def test_a_total_of_0_for_missing_work():
    assert feedback(returned(class_of({"a": None}, rules={"missing": 0})))[""] == {
        "Feedback for": "Sample a (a)",
        "Total": "0 of 10",
        "Missing work": "Nothing was handed in, for which the total is 0.",
    }


@pytest.mark.parametrize(
    ("answer", "tolerance", "given"),
    [("1 / 3", "", 0.333333), ("1 / 3", 1e-9, 1 / 3), ("-100000.25", 1, -100000.25)],
)
def test_the_right_answer_has_six_digits_if_they_are_enough(answer, tolerance, given):
    grades = class_of(
        {"a": ("",)}, questions=[{"text": "?", "answer": answer, "tolerance": tolerance}]
    )
    assert overview(grades).paper("a").lines[0].answer == given


@pytest.mark.parametrize(
    ("letter", "fitting"),
    [("a", 100), ("A", 68), ("m", 68), ("7", 85), ("é", 85), ("語", 42)],
)
def test_a_row_is_as_tall_as_its_letters_need(letter, fitting):
    """The column is 680 pixels wide, and a line is 15 points."""
    for length, lines in ((fitting - 1, 1), (fitting + 1, 2)):
        sheet = load(returned(class_of({"a": None}, ("a", "total", "1", letter * length)))).active
        (row,) = (cell.row for cell in sheet["B"] if cell.value == "Comment")
        assert sheet.row_dimensions[row].height // 15 == lines


def test_a_long_comment_goes_on_in_the_next_row_with_nothing_lost():
    comment = "\n".join(["A well-made\tpoint,  twice. " * 20] * 6).strip()
    rows = rows_of(returned(class_of({"a": None}, ("a", "total", "1", comment))), "Feedback")
    (label, first), (no_label, second) = (row[-2:] for row in rows[3:5])
    assert (label, no_label, first + second) == ("Comment", "", comment)
