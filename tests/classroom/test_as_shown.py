"""What students are handed: numbers that can be worked from, no stray braces, and no solver."""

from pathlib import Path

import pytest

import xlbayes
from tests.classroom.course import grades
from tests.classroom.homework import rows_of
from tests.classroom.test_follow_through import key_of, marked, points
from tests.support import load, named
from xlbayes import Template
from xlbayes.errors import InputError
from xlbayes.generator.variants import Generator

RATES = {"p": {"choose": [0.005, 0.015, 0.025]}}
ROWS = {"rows": 4, "columns": {"x": "ROW()"}}
POSTERIOR = "BAYES_POST(p, 0.9, 0.05)"


def template(text, answer=POSTERIOR, variables=RATES, *more, question=(), **settings):
    questions = [{"text": text, "answer": answer, **dict(question)}, *more]
    return Template(lesson="bayes", variables=variables, questions=questions, **settings)


def handed_out(template, students="id\na\n", **options):
    Path("class.csv").write_text(students)
    xlbayes.batch(template, "class.csv", "ps", **options)
    return "ps/a.xlsx"


@pytest.mark.parametrize(
    ("given", "mend"),
    [
        (template("{p:0%}"), "Write {p:0.0%}."),
        (template("{p:0.0}"), "Write {p:0.000}."),
        (template("{p:0E+00}"), "Write {p:0.0E+00}."),
        (template("{100 * p:0} in 100"), "Write {100 * p:0.0}."),
        (template("{1 - p:0%} are well"), "Write {1 - p:0.0%}."),
        (template("{ROUND(p, 2) * 100}%"), "without rounding, in the format 0.0."),
        (template("?", instructions="{p:0%}"), "instructions: {p:0%} shows"),
        (template("{p:0%}", instructions="{p}"), "Write {p:0.0%}."),
        (template("{p:0%}", "r", RATES | {"r": {"formula": "10 * p"}}), "Write {p:0.0%}."),
        (template("{r:0}", POSTERIOR, {"p": 0.015, "r": {"formula": "100 * p"}}), "{r:0.0}."),
        (template("{n:#,##0}", "n", {"n": 1234.5}), "Write {n:#,##0.0}."),
        (template("{r}", "2 * r", {"r": {"formula": "1234567 / 4"}}), "Write {r:0.00}."),
        (template("{a * b}", "a * b - 1", {"a": 1111.5, "b": 111}), "Write {a * b:0.0}."),
        (template("{p:0%} {b:0} {c:0}", "p * b * c", RATES | {"b": 7, "c": 9.5}),
         "Write {p:0.0%}, and {c:0.0}."),
        (template("{p:0%}", 'IF(p < 0.02, "a", "b")', question={"choices": ["a", "b"]}),
         "shows 0.015 as 2%. A student who works from what is shown gets 'b' for q1"),
        (template("{p:0%}", "1 / p", {"p": 0.004}), "gets no answer for q1, where the key has 250"),
        (template("{SDT_HIT(d, 0):0.0}", "d", {"d": 1.3}), "Write {SDT_HIT(d, 0):0.000}."),
        (template("{AVERAGE(x):0}", "AVERAGE(x) * 2", {}, data=ROWS),
         "Write {AVERAGE(x):0.0}."),
    ],
)  # fmt: skip
def test_rounding_that_matters_is_refused(run, given, mend):
    with pytest.raises(InputError) as refusal:
        xlbayes.build(given, "a.xlsx")
    assert mend in str(refusal.value)


@pytest.mark.parametrize(
    "given",
    [
        template("{p:0.0%}"),
        template("{p:0%}", question={"tolerance": 0.1}),
        template("{p:0%}", "1 + 1"),
        template("{p}, or about {p:0%}"),
        template("{1000 * p} in 1000, or about {p:0%}"),
        template("{p}", POSTERIOR, RATES, {"text": "About {p:0%}", "answer": "2"}),
        template("{p / 7}"),
        template("{ROUND(p, 2)}", "ROUND(p, 2) * 50"),
        template("{r:0.0}", instructions="{p}", variables=RATES | {"r": {"formula": "p / 3"}}),
    ],
)
def test_rounding_that_does_no_harm_is_let_through(run, given):
    assert xlbayes.build(given, "a.xlsx").exists()


def test_the_numbers_of_a_class_list_are_those_that_are_checked(run):
    given = template("{p:0%}", variables={"p": 0.025})
    with pytest.raises(InputError, match=r"shows 0\.015 as 2%"):
        handed_out(given, "id,p\na,0.02\nb,0.015\n")
    assert Path(handed_out(given, "id,p\na,0.02\nb,0.01\n")).exists()


def test_one_file_is_checked_too(run):
    with pytest.raises(InputError, match=r"Write \{p:0.0%\}"):
        handed_out(template("{p:0%}"), one_file=True)


def test_a_late_student_joins_a_set_whose_wording_is_out(run):
    given = template("{p:0%}", variables={"p": 0.02})
    handed_out(given)
    handed_out(given, "id,p\na,\nb,0.015\n")
    book = load("ps/b.xlsx", values=False)
    named(book["Questions"], "answer_q1").value = 0.018 / (0.018 + 0.049)
    book.save("b.xlsx")
    assert grades(run, "b.xlsx")["b"]["total"] == "1"


def test_either_reading_is_right_in_an_older_set():
    later = {"text": "?", "answer": "q1 + 10 * p", "follow_through": 0.5}
    given = template("{p:0%}", POSTERIOR, {"p": 0.015}, later).changed().of_older_set()
    exact, shown = 0.0135 / (0.0135 + 0.04925), 0.018 / (0.018 + 0.049)
    papers = {
        (exact, exact + 0.15): [1, 1],
        (shown, shown + 0.2): [1, 1],
        (exact, exact + 0.2): [1, 1],
        (0.41, 0.56): [0, 0.5],
        (0.41, 0.61): [0, 0.5],
        (0.24, 0.7): [0, 0],
    }
    assert list(map(points, marked(key_of(given, 6), papers))) == list(papers.values())


def test_the_data_sheet_holds_every_digit(run):
    data = {"rows": 3, "columns": {"x": "ROW() / 7"}}
    path = handed_out(template("?", "SUM(x)", {}, question={"tolerance": 0}, data=data))
    assert rows_of(Path(path).read_bytes(), "Data")[1:] == [[1 / 7], [2 / 7], [3 / 7]]
    assert load(path)["Data"]["A2"].number_format == "General"


def with_prior(text="{prior}", question=(), **settings):
    return template(text, "prior", {"prior": 0.1}, question=question, **settings)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        *(
            (with_prior(text), "no variable 'priro'. Did you mean 'prior'")
            for text in ["{priro:0%}", "{priro * 100}", "{1 - priro:0.00}", "{ -priro }"]
        ),
        (with_prior("{SQR(priro)}"), "SQR"),
        (with_prior("It is {prior:0% now"), "{prior:0% has no closing brace"),
        (with_prior(instructions="{priro:0%}"), "instructions: There is no variable"),
        (with_prior(question={"solution": "{q11:0.00}"}), "its solution: There is no variable"),
        (with_prior(question={"mistakes": [{"answer": "1", "feedback": "{priro / 2}"}]}), "priro"),
        (with_prior(title="Set {priro}"), "title: {priro} would be printed as it stands"),
        (with_prior(title="Set {prior:0%}"), "title: {prior:0%} would be printed as it stands"),
        (with_prior(question={"choices": ["{prior}", 0.1]}), "a choice is the same for every"),
    ],
)
def test_no_formula_goes_out_as_it_was_typed(given, message):
    with pytest.raises(InputError) as refusal:
        Generator(given)
    assert message in str(refusal.value)
    assert key_of(given.changed().of_older_set()).variants[0].answers == (0.1,)


@pytest.mark.parametrize("text", ["{1, 2}", "{H, T}", "{}", "{x: x > 0}", "{heads or tails}", "{"])
def test_plain_braces_stay_text(run, text):
    path = handed_out(with_prior(text, {"choices": [text, 0.1]}, title=text))
    assert named(load(path)["Questions"], "answer_q1").offset(0, -1).value == text


def sdt(**settings):
    return Template(lesson="sdt", questions=[{"text": "?", "answer": "1"}], **settings)


def test_students_get_only_the_sheets_that_are_named_or_set(run):
    def sheets(given):
        return load(xlbayes.build(given, "a.xlsx", force=True)).sheetnames

    assert sheets(sdt()) == ["Questions"]
    assert sheets(sdt(sheets=["ROC"])) == ["Questions", "ROC"]
    lesson = Generator(Template(lesson="sdt")).book.pages
    with_sigma = [page.name for page in lesson if "sigma" in page.inputs]
    assert 0 < len(with_sigma) < len(lesson) - 3
    assert sheets(sdt(inputs={"Sigma": 1.25})) == ["Questions", *with_sigma]


def test_a_class_list_cannot_set_an_input_of_a_sheet_that_is_left_out(run):
    with pytest.raises(InputError, match=r'sigma is an input of a .* as in sheets = \["') as error:
        handed_out(sdt(), "id,sigma\na,1.5\n")
    sheet = str(error.value).split('"')[1]
    book = load(handed_out(sdt(sheets=[sheet]), "id,sigma\na,1.5\n"))
    assert named(book[sheet], "sigma").value == 1.5


def test_an_older_set_takes_a_late_student_as_it_was(run):
    given = template("{p:0%} {priro:0%}", title="Set {p}", seed="secret").changed()
    handed_out(given.of_older_set())
    handed_out(given, "id\na\nb\n")
    assert load("ps/b.xlsx").sheetnames == load("ps/a.xlsx").sheetnames
    assert "Bayes" in load("ps/b.xlsx").sheetnames


def test_worker_processes_keep_an_older_set_as_it_was(run):
    students = "id\na\n" + "\n".join(f"s{number}" for number in range(200))
    path = handed_out(template("{p} {priro:0%}").changed().of_older_set(), students, jobs=2)
    assert "Bayes" in load(path).sheetnames
