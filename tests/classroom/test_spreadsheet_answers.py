"""Keys have a spreadsheet's answers, and sets from before format 3 keep their numbers."""

from pathlib import Path

import pytest

from tests.classroom.course import KEY, grades
from tests.support import load, named
from xlbayes.classroom.key import read_key
from xlbayes.generator.one_file.generator import OneFile
from xlbayes.generator.student import Student
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator, VariantRequest

HEAD = 'lesson = "sdt"\nsheets = []\nseed = "open sesame"\n'
EDGES = f"""{HEAD}instructions = "Of 200, {{INT(share * 200)}} are left."
[variables]
f = {{ choose = [0.2, 0.3] }}
h = {{ formula = "ROUND(1 - f, 2)" }}
share = {{ choose = [0.29, 0.57, 0.58] }}
seen = {{ formula = "INT(share * 100)" }}
step = {{ formula = "INT(100 * share)" }}
[[questions]]
id = "bias"
text = "The hit rate is {{h}}, and the false-alarm rate {{f}}. Which is the observer?"
choices = ["liberal", "unbiased", "conservative"]
answer = 'CHOOSE(2 + SIGN(SDT_CRITERION(h, f)), "liberal", "unbiased", "conservative")'
[[questions]]
id = "people"
text = "How many of 100 people is a share of {{share}}? Add 1."
answer = "step + 1"
solution = "It is {{INT(share * 100)}} + 1."
[[questions]]
id = "double"
text = "Add {{seen}} to those who are left."
answer = "seen + INT(share * 200)"
"""
DATA = """[data]
rows = 40
[data.columns]
cents = "INT(ROW() / 100 * 100)"
rest = "MOD(ROW() / 10, 0.1)"
word = '"x" & ROW() / 7'
"""
S2 = [VariantRequest(Student("s2"), {}, "")]  # whose share is 0.29, and whose rates are 0.8 and 0.2


def template(text, folder):
    (folder / "t.toml").write_text(text, encoding="utf-8")
    return Template.load(folder / "t.toml")


def batch(run, text, *more):
    template(text, Path())
    Path("class.csv").write_text("id\ns1\ns2\n", encoding="utf-8")
    return run("batch", "t.toml", "class.csv", "-o", "ps", *more)


def test_a_new_set_has_a_spreadsheets_numbers_and_answers(tmp_path):
    (variant,) = Generator(template(EDGES + DATA, tmp_path)).variants(S2)
    assert variant.content["column cents"].tolist() == list(range(1, 41))
    assert variant.content["the instructions"] == "Of 200, 58 are left."
    assert variant.answers == ("unbiased", 30, 29 + 58)


@pytest.mark.parametrize(
    ("text", "fingerprint"), [(EDGES, "XUSC5-PIOV3-KWVGW"), (EDGES + DATA, "XSU67-FIXNU-GCYNK")]
)
def test_an_older_set_keeps_what_was_shown_and_gets_right_answers(text, fingerprint, tmp_path):
    """The fingerprints are those that format 2 gave, with the answers liberal, 29 and 85."""
    generator = Generator(template(text, tmp_path).of_older_set())
    (variant,) = generator.variants(S2)
    assert variant.fingerprint == fingerprint
    assert variant.content["the instructions"] == "Of 200, 57 are left."
    assert variant.content["question double"] == "Add 28 to those who are left."
    assert variant.answers == ("unbiased", 30, 28 + 57)
    scope = generator.assignment.definitions.scope(generator.randomness, ["s2"], [variant.values])
    assert generator.assignment.worked(scope)[1].solutions == ["It is 29 + 1."]
    assert generator.assignment.followed(scope.some_of([0, 0]))[2] == [[85, 85]]


def test_an_older_set_is_not_stopped_by_a_divisor_that_is_now_0(tmp_path):
    text = EDGES.replace('"step + 1"', '"SIGN(1 / (0.3 - 0.1 - 0.2))"')
    (variant,) = Generator(template(text, tmp_path).of_older_set()).variants(S2)
    assert variant.answers[1] == -1


def test_an_older_one_file_set_is_marked_on_what_the_spreadsheet_shows(
    run, tmp_path, monkeypatch, in_calc
):
    with monkeypatch.context() as earlier:
        earlier.setattr("xlbayes.formula.evaluate.InCells.computing", lambda _, op: op.compute)
        earlier.setattr(Template, "is_of_older_set", True)
        earlier.setattr("xlbayes.classroom.key.FORMAT", 2)
        batch(run, EDGES + DATA, "--one-file").ok()
        first = read_key(Path(KEY)).variants[0]
    assert (first.fingerprint, first.answers) == ("Y6AVJ-PCFZ5-6JRV5", ("liberal", 29, 85))
    Path("in").mkdir()
    blank = tmp_path / "ps" / "ps.xlsx"
    issued = blank.read_bytes()
    typed = {"answer_bias": "unbiased", "answer_people": "30", "answer_double": "87"}
    done = (tmp_path / "in" / "s1.xlsx").as_uri()
    in_calc("answer", blank.as_uri(), {"student_id": "s1", **typed}, done)
    assert grades(run)["s1"]["total"] == "3"
    batch(run, EDGES + DATA, "--one-file").ok()
    assert blank.read_bytes() == issued
    assert grades(run)["s1"]["total"] == "3"


def hidden(answer, more=""):
    return f"""{HEAD}[variables]
d = {{ from = 0.5, to = 2.5, step = 0.01 }}
h = {{ formula = "SDT_HIT(d, 0.1)" }}
[[questions]]
id = "q"
text = "With d′ = {{d}}, is the hit rate above d′? A 1 means yes: {{h > d}}."
answer = '{answer}'
{more}
"""


@pytest.mark.parametrize(
    ("answer", "more"),
    [
        ("h", ""), ("ROUND(h, 2)", ""), ("ROUND(h, 1)", "tolerance = 0"), ("100 * h", ""),
        ("INT(100 * h)", ""), ("ROUNDUP(h, 2)", ""), ("-h", ""), ("h + 0.003", ""),
        ("h * 1.01", 'tolerance = "2%"'), ("IF(d > 2.45, 0, h)", ""),
        ("ROUND(h, 1)", "choices = [0.6, 0.7, 0.8, 0.9]"),
    ],
)  # fmt: skip
def test_a_cell_that_would_be_marked_right_is_refused(run, answer, more):
    batch(run, hidden(answer, more), "--one-file").refused("answer to q", "h, which a cell")


@pytest.mark.parametrize("answer", ["1 - h", "h ^ 2", "d / 2", "d > 0.6", "SDT_FA(d, 0.1)"])
def test_an_answer_that_takes_work_is_allowed(run, answer):
    batch(run, hidden(answer), "--one-file").ok()


def test_a_file_that_is_already_out_can_still_have_its_key_corrected(tmp_path):
    generator = OneFile(template(hidden("ROUND(h, 2)"), tmp_path).of_older_set())
    (variant,) = generator.variants(S2)
    assert variant.answers == (round(variant.values["h"], 2),)


@pytest.mark.parametrize("depth", [63, 64])
def test_functions_may_be_nested_64_deep_in_a_cell(run, depth):
    """The cell adds an IF of its own. A template's brackets alone cannot reach the limit."""
    cases = ", ".join(["d"] * 50)
    inner = "ABS(" * (depth - 52) + "d" + ")" * (depth - 52)
    text = hidden("d / 2").replace(
        "SDT_HIT(d, 0.1)", f"ABS(ABS(CHOOSE(1 + (d > 9), {cases[3:]}, {inner})))"
    )
    outcome = batch(run, text, "--one-file")
    outcome.ok() if depth == 63 else outcome.refused("variable h", "64 deep")


def test_a_choice_stays_as_it_is_typed(run, tmp_path):
    asked = {"half": ('["1/2", "1/3"]', "1/2"), "count": ("[1, 2, 0.5]", "2")}
    text = HEAD + "".join(
        f'[[questions]]\nid = "{name}"\ntext = "Which?"\nchoices = {choices}\nanswer = "{right}"\n'
        for name, (choices, right) in asked.items()
    )
    batch(run, text).ok()
    Path("in").mkdir()
    for student, count in [("s1", "2"), ("s2", 2)]:  # the second is pasted as a number
        book = load(f"ps/{student}.xlsx", values=False)
        for name, entry in {"half": "1/2", "count": count}.items():
            cell = named(book["Questions"], f"answer_{name}")
            assert cell.number_format == "@"
            cell.value = entry
        book.save(f"in/{student}.xlsx")
    lists = book["Questions"].data_validations.dataValidation
    assert [each.formula1 for each in lists] == ['"1/2,1/3"', '"1,2,0.5"']
    assert [row["total"] for row in grades(run).values()] == ["2", "2"]
