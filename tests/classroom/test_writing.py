"""Data, choices, essays, follow-through and known mistakes, from template to marks."""

import hashlib
import json
from pathlib import Path
from statistics import NormalDist
from zipfile import ZipFile

import numpy as np
import pytest

import xlbayes
from tests.classroom.course import KEY
from tests.headless.audit import audit
from tests.headless.cells import Sheet, typed_in
from tests.support import ROOT, contents, load, named
from xlbayes.classroom.key import read_key
from xlbayes.generator.randomness import Randomness
from xlbayes.generator.student import Student
from xlbayes.generator.variants import Generator, VariantRequest

HOMEWORK = """
lesson = "sdt"
sheets = ["Bayes"]
seed = "hush hush"
instructions = "Your cut is {cut}."

[variables]
cut = { formula = "d / 2 + 0.3" }
d = { from = 0.8, to = 2, step = 0.1 }

[data]
rows = 60
hide = ["evidence"]
[data.columns]
signal = "IF(RAND() < 0.5, 1, 0)"
evidence = "NORMSINV(RAND()) + d * signal"
yes = "IF(evidence > cut, 1, 0)"
word = 'IF(yes, "+old", "new")'

[[questions]]
id = "hit"
text = "The hit rate?"
answer = "SUM(signal * yes) / SUM(signal)"
tolerance = "1%"
points = 2
mistakes = [{ answer = "SUM(signal * yes) / 60", credit = 0.25, feedback = "Only {SUM(signal)}." }]
solution = "A confidential solution: {hit}."

[[questions]]
id = "miss"
text = "The miss rate?"
answer = "1 - hit"
tolerance = 0.001

[[questions]]
id = "odds"
text = "The odds of a miss?"
answer = "miss / (1 - miss)"
mistakes = [{ answer = "-miss", credit = 0.5 }]

[[questions]]
id = "most"
text = "Were most signals found?"
choices = ["yes, most", "no", "TRUE"]
answer = 'IF(hit > 0.05, "yes, most", "no")'

[[questions]]
id = "why"
kind = "text"
text = "Explain."
points = 3
"""


def columns(path):
    header, *rows = Sheet(path, "Data").rows
    return dict(zip(header, map(np.array, zip(*rows, strict=True)), strict=True))


def marks(batch, typed, template=HOMEWORK):
    """Each answer's points and verdict. `typed` is given the hits and the number of signals."""
    batch(template=template, table="id\nfirst\nme").ok()
    data = columns(mine := Path("ps/me.xlsx"))
    answers = typed(int(data["signal"] @ data["yes"]), int(data["signal"].sum()))
    entries = {f"answer_{question}": entry for question, entry in answers.items()}
    mine.write_bytes(typed_in(mine, "Questions", entries))
    grades = xlbayes.grade(KEY, "ps")
    found = dict(zip((q.id for q in grades.key.questions), grades.results[1].marks, strict=True))
    return {name: (found[name].points, found[name].verdict) for name in answers}, found


def test_a_students_file_has_their_data_and_nothing_secret(batch):
    batch(template=HOMEWORK).ok()
    audit(Path("ps/007.xlsx"))
    book, data = load("ps/007.xlsx", values=False), columns("ps/007.xlsx")
    assert book.sheetnames == ["Questions", "Data", "Bayes"]
    assert list(data) == ["signal", "yes", "word"]
    assert {cell.data_type for row in book["Data"] for cell in row} == {"n", "s"}
    assert list(data["word"]) == ["+old" if yes else "new" for yes in data["yes"]]
    assert list(data["signal"]) != list(columns("ps/NA.xlsx")["signal"])
    variant = read_key(Path(KEY)).variants[0]
    assert f"Your cut is {variant.values['d'] / 2 + 0.3:g}." in contents(book).values()
    assert variant.answers[0] == pytest.approx(data["yes"][data["signal"] == 1].mean())
    with ZipFile("ps/007.xlsx") as archive:
        sheets = [n for n in archive.namelist() if "sheet3" not in n and "chart" not in n]
        inside = b"".join(map(archive.read, sheets)).decode()
    for secret in ("hush", "confidential", "Only ", "RAND", "SUM(", repr(variant.answers[0])[:9]):
        assert secret not in inside


def test_the_recipe_of_rand():
    stream = hashlib.shake_256(json.dumps(["s", "ab", "col", 1]).encode()).digest(16)
    expected = [((int.from_bytes(stream[i : i + 8]) >> 12) + 0.5) / 2**52 for i in (0, 8)]
    assert Randomness("s").uniform(["x", "AB"], "Col", 1, 5)[1, :2].tolist() == expected


def test_data_follow_their_model_whoever_else_is_in_the_class(tmp_path):
    (path := tmp_path / "t.toml").write_text(HOMEWORK.replace("60\n", "5000\n"), encoding="utf-8")
    generator = Generator(xlbayes.Template.load(path))
    everyone = generator.variants([VariantRequest(Student(f"s{n}"), {}, "") for n in range(50)])
    assert (
        generator.variants([VariantRequest(Student("S45"), {}, "")])[0].answers
        == everyone[45].answers
    )
    for variant in everyone:
        expected = NormalDist().cdf(variant.values["d"] / 2 - 0.3)
        assert variant.answers[0] == pytest.approx(expected, abs=0.04)


def test_right_answers(batch):
    found, _ = marks(
        batch,
        lambda h, n: {
            "hit": h / n,
            "miss": 1 - h / n,
            "most": " Yes, MOST",
            "why": "Because.",
        },
    )
    assert found == {
        "hit": (2, "right"), "miss": (1, "right"), "most": (1, "right"), "why": (None, "to check")
    }  # fmt: skip


@pytest.mark.parametrize(("setting", "share"), [("", 1), ("follow_through = 0.5", 0.5)])
def test_follow_through(batch, setting, share):
    typed = {"hit": 0.02, "miss": 0.98, "odds": 49, "most": "no"}
    found, _ = marks(batch, lambda *_: typed, setting + HOMEWORK)
    assert found == {"hit": (0, "wrong")} | dict.fromkeys(
        list(typed)[1:], (share, "follows through")
    )


def test_following_through_a_blank_and_into_a_mistake(batch):
    found, _ = marks(
        batch, lambda *_: {"hit": 0.02, "odds": -0.98}, "follow_through = 0.5" + HOMEWORK
    )
    assert found["odds"] == (0.25, "known mistake")


def test_no_follow_through(batch):
    template = HOMEWORK.replace('"1 - hit"', '"1 - hit"\nfollow_through = 0')
    assert marks(batch, lambda *_: {"hit": 0.02, "miss": 0.98}, template)[0]["miss"] == (0, "wrong")


def test_rounding_a_right_entry_costs_nothing_later(batch):
    def typed(h, n):
        return {"hit": h / n * 0.992, "miss": 1 - h / n * 0.992}

    assert marks(batch, typed, "follow_through = 0.5" + HOMEWORK)[0]["miss"] == (1, "right")


def test_a_known_mistake(batch):
    found, whole = marks(batch, lambda h, n: {"hit": h / 60, "miss": 1 - h / n})
    assert found == {"hit": (0.5, "known mistake"), "miss": (1, "right")}
    assert whole["hit"].feedback == f"Only {columns('ps/me.xlsx')['signal'].sum()}."


@pytest.mark.parametrize(
    ("question", "entry", "expected"),
    [
        ("hit", "no idea", (0, "no attempt")), ("hit", "?", (0, "no attempt")),
        ("hit", "about half", (None, "to check")), ("hit", "½", (None, "to check")),
        ("hit", "see sheet", (None, "to check")), ("most", "no", (0, "wrong")),
        ("most", True, (0, "wrong")), ("most", "maybe", (None, "to check")),
        ("why", None, (0, "blank")),
    ],
)  # fmt: skip
def test_other_entries(batch, question, entry, expected):
    assert marks(batch, lambda *_: {question: entry})[0][question] == expected


def test_an_essay_under_its_cell_is_not_a_blank(batch):
    batch(template=HOMEWORK, table="id\nme").ok()
    book = load("ps/me.xlsx", values=False)
    named(book["Questions"], "answer_why").offset(1, 0).value = "My essay."
    book.save("ps/me.xlsx")
    assert xlbayes.grade(KEY, "ps").results[0].marks[-1].points is None


def test_choices_with_commas_are_listed_whole(batch):
    batch(template=HOMEWORK).ok()
    sheet = load("ps/007.xlsx")["Questions"]
    (rule,) = (each for each in sheet.data_validations.dataValidation if each.type == "list")
    assert [cell.value for cell in sheet[rule.formula1.replace("$", "")][0]] == [
        "yes, most",
        "no",
        "TRUE",
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"1 - hit"', '"AVERAGE(evidence)"', "uses evidence, which differs"),
        ('"1 - hit"', '"d"', "uses d, which differs"),
        ('"1 - hit"', '"1 - odds"', "no variable 'odds'"),
        ('"1 - hit"', '"yes"', "several values (60)"),
        ('"1 - hit"', '"RAND()"', "only in a variable or a data column"),
        ("The miss rate?", "It is not {hit}.", "no variable 'hit'"),
        ("d / 2 + 0.3", "SUM(yes)", "depends on itself"),
        ("d / 2 + 0.3", "1 / (d - d)", "(007): variable cut: The formula is undefined"),
        ("yes) / 60", "yes) / 0", "question hit, a mistake"),
        ("{hit}", "{hit / 0}", "question hit, its solution"),
        ('"no")', '"never")', None),
        ('0.05, "yes, most"', '0.05, "yes"', "not one of the choices"),
        ('"no", "TRUE"', '"no", "No"', "different answers"),
        ("credit = 0.25", "credit = 25", "share from 0 to 1"),
        ("credit = 0.25", "credits = 0.25", "Did you mean 'credit'"),
        ("rows = 60", "rows = 5001", "limit of 5,000"),
        ('["evidence"]', '["evidnce"]', "Did you mean 'evidence'"),
        ("word =", "D =", "used twice"),
        ('kind = "text"', 'kind = "essay"', "no kind of question"),
    ],
)
def test_everything_is_checked_before_anything_is_written(batch, old, new, words):
    outcome = batch(template=HOMEWORK.replace(old, new))
    if words:
        outcome.refused("t.toml", words)
        assert not Path("ps").exists()
    else:  # a fault that no student meets
        outcome.ok()


def test_other_data_need_force_but_a_better_solution_does_not(batch):
    batch(template=HOMEWORK).ok()
    assert "Wrote 0" in batch(template=HOMEWORK.replace("A confidential", "The")).ok()
    assert read_key(Path(KEY)).questions[0].solution.startswith("The solution")
    batch(template=HOMEWORK.replace("< 0.5", "< 0.6")).refused("other questions or numbers")


@pytest.mark.parametrize("lesson", ["sdt", "bayes", "experience"])
def test_a_shipped_assignment_has_answers_for_everyone(lesson):
    template = xlbayes.Template.load(ROOT / "templates" / f"assignment-{lesson}.toml")
    variants = Generator(template).variants(
        [VariantRequest(Student(str(n)), {}, "") for n in range(3000)]
    )
    for question, answers in zip(
        template.questions, zip(*(v.answers for v in variants), strict=True), strict=True
    ):
        if question.kind == "choice":  # no blind choice is nearly always right
            assert max(map(answers.count, set(answers))) < 0.8 * len(answers), question.id
