import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbayes
from tests.quizzes.moodle import read, seen
from tests.support import ROOT, load, named, shared

SDT = ROOT / "templates" / "assignment-sdt.toml"
P = {"p": {"from": 0.101, "to": 0.899, "step": 0.001}}


def assignment(*questions, **settings):
    return xlbayes.Template(lesson="sdt", questions=list(questions), **settings)


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """What `quiz` says of a template, and the questions that Moodle would find."""
    path = tmp_path_factory.mktemp("quiz") / "quiz.xml"

    def imported(template, versions=1):
        return xlbayes.quiz(template, path, versions=versions, force=True), read(path)

    return imported


def test_the_reader_and_the_fields_agree_with_a_file_that_moodle_took(imported):
    cloze, _, essay = read(shared("cases/moodle/quiz-example.xml"))
    assert cloze.points([0.304, "neither"], 3) == [1, 0.25]
    assert cloze.parts[0].match(0.25).feedback == "That is the miss rate."
    for ours, theirs in zip(imported(SDT)[1], (cloze, essay), strict=True):
        assert ours.kind == theirs.kind
        fields = [(each.tag, each.attrib) for each in theirs.element if each.tag != "idnumber"]
        assert [(each.tag, each.attrib) for each in ours.element] == fields


def test_entries_earn_what_grade_gives_them(imported, tmp_path):
    mistakes = [
        {"answer": "p + 0.004", "credit": 0.25},
        {"answer": "p + 0.012", "credit": 0.5},
        {"answer": "1 - p"},
    ]
    template = assignment(
        {"text": "p is {p}!", "answer": "p", "points": 0.5, "mistakes": mistakes},
        {"text": "Large", "answer": "-p * 1E20", "tolerance": "2%", "points": 1 / 3},
        {"text": "Small", "answer": "p * 1E-9", "points": 2.25},
        {"text": "Exact", "answer": "(100 + p) - 100", "tolerance": 0},
        {"text": "Shown: {p / 7:0.000}", "answer": "p / 7", "tolerance": 0.001},
        {
            "text": "Which?",
            "choices": ["low", "high", "=50%"],
            "answer": 'IF(p < 0.5, "low", "high")',
            "mistakes": [{"answer": "low", "credit": 0.1}, {"answer": "=50%", "credit": 0.75}],
        },
        {"text": "For practice", "answer": "p", "points": 0},
        variables=P,
    )
    made, versions = imported(template, 3)
    papers = []
    for version in versions:
        p = float(re.search(r"p is (.*)!", version.text)[1])
        for at, off in enumerate([0, 1, -1, 1.01, -1.01, 1.5, 3.3, 3.5]):
            entries = [
                p + 0.005 * off,
                -p * 1e20 * (1 + 0.02 * off),
                p * 1e-9 * (1 + 0.05 * off),
                p + 1e-9 * off,
                round(p / 7, 3) + 0.001 * off,
                ["low", "high", "=50%"][at % 3],
                p,
            ]
            papers.append((p, entries, version.points(entries, made.mark)))
    table = pl.DataFrame({"id": [f"s{n}" for n in range(len(papers))], "p": [e[0] for e in papers]})
    issued = xlbayes.batch(template, table, tmp_path / "set")
    for path, (_, entries, _) in zip(issued.workbooks.values(), papers, strict=True):
        book = load(path, values=False)
        for number, entry in enumerate(entries, 1):
            cell = named(book["Questions"], f"answer_q{number}")
            cell.value, cell.data_type = entry, "s" if isinstance(entry, str) else "n"
        book.save(path)
    grades = xlbayes.grade(issued.key, list(issued.workbooks.values())).table
    for row, (_, _, points) in zip(grades.iter_rows(named=True), papers, strict=True):
        assert [row[f"q{n}"] for n in range(1, 8)] == pytest.approx(points, abs=1e-6)
    assert set(grades["q1"]) == {0, 0.125, 0.25, 0.5}
    assert set(grades["q6"]) >= {0.75, 1}


AWKWARD = [
    *"<>&\"'~#}\\=%:*$ aé😀",
    *["]]>", "<b>", "&amp;", "&#125;", "\\}", "\\#", "%50%", "{1:NUMERICAL:=7:0 + 1", "{#1}"],
    *["$$x$$", "\\(x\\)", "(n)", "8-)", "[[1]]", "@@PLUGINFILE@@", "http://a.example", "a\nb"],
]
texts = (
    st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6)
    .map(lambda pieces: "".join(pieces).strip())
    .filter(lambda text: text and not re.search(r"\{(?!#1\})", text))
)


@given(texts | st.sampled_from(["{1:NUMERICAL:=7}", "{1:MC:=a~b}", "{mlang en}a{mlang other}"]))
def test_the_teachers_text_stays_text(imported, text):
    asked = {"text": text, "solution": text}
    mistake = {"answer": "2", "feedback": text}
    template = assignment(
        asked | {"answer": "1", "mistakes": [mistake]},
        asked | {"choices": [text, "2", "3"], "answer": "3", "mistakes": [mistake]},
        asked | {"kind": "text"},
        instructions=text,
        title=text,
    )
    _, (version, essay) = imported(template)
    number, choice = version.parts
    assert version.text.startswith(f"{text}\n")
    assert f"q1. {text}\n☐" in version.text
    assert version.solution == f"q1. {text}\nq2. {text}"
    assert [seen(each.text) for each in choice.answers] == [text, "2", "3"]
    assert [each.fraction for each in choice.answers] == [0, 0, 1]
    assert seen(number.match(2).feedback) == seen(choice.match("2").feedback) == text
    assert (essay.text, essay.solution, essay.for_grader) == (f"q3. {text}", text, text)
    assert len(version.category) == 4
    assert "<" not in version.name
    for filtered in (version.html, number.match(2).feedback, choice.answers[0].text):
        assert not re.search(r"[{}\\$@\[(]|://|8-", filtered)


def test_characters_that_xml_cannot_hold_are_dropped(imported):
    _, (version,) = imported(assignment({"text": "a\x01b\uffff", "answer": "1"}, title="c\x0b/d"))
    assert "q1. ab\n" in version.text
    assert re.fullmatch(r"\$course\$ top c∕d \(\w{4}\) Versions", " ".join(version.category))


def test_two_assignments_with_one_title_do_not_share_a_category(imported):
    first, second = (
        imported(assignment({"text": "?", "answer": answer}, title="Problem set"))[1][0].category
        for answer in "12"
    )
    assert first != second


@pytest.mark.parametrize("points", [[1e6, 0.5e6], [0.333, 0.1234567, 7], [1e-4, 3e-4], [0, 0]])
def test_weights_are_whole_and_fit_moodles_store(imported, points):
    made, (version,) = imported(
        assignment(*({"text": "?", "answer": "1", "points": each} for each in points))
    )
    assert 0 < sum(part.weight for part in version.parts) < 100_000
    assert version.points([1] * len(points), made.mark) == pytest.approx(points, rel=1e-3)


def test_a_version_has_its_data_and_no_answer(imported):
    made, (*versions, _) = imported(SDT, 3)
    assert made.mark == 7
    for version in versions:
        assert 'href="@@PLUGINFILE@@/workbook.xlsx"' in version.html
        book = load(version.files["workbook.xlsx"])
        assert book.sheetnames == ["Data", "ROC", "Ideal Observer"]
        header, *rows = book["Data"].values
        assert header == ("trial", "signal", "yes")
        hits, signals = sum(s * y for _, s, y in rows), sum(s for _, s, _ in rows)
        assert version.parts[0].match(hits).fraction == 1
        assert version.parts[1].match((hits + 0.5) / (signals + 1)).fraction == 1
    first, second = (ZipFile(BytesIO(each.files["workbook.xlsx"])) for each in versions[:2])
    differing = {name for name in first.namelist() if first.read(name) != second.read(name)}
    assert differing - {"docProps/core.xml"} == {"xl/worksheets/sheet1.xml"}


def test_a_hidden_column_stays_hidden(imported):
    data = {"rows": 5, "columns": {"x": "RAND()", "y": "IF(x > 0.5, 1, 0)"}, "hide": ["x"]}
    _, (version,) = imported(assignment({"text": "?", "answer": "SUM(y)"}, data=data))
    (sheet,) = load(version.files["workbook.xlsx"])
    assert next(sheet.values) == ("y",)


def test_no_essay_speaks_of_another_versions_numbers(imported):
    template = assignment(
        {"text": "p is {p}!", "answer": "p"},
        {"kind": "text", "text": "Why {p}?", "points": 2.5},
        {"kind": "text", "text": "Explain yours.", "solution": "Yours is {p}."},
        variables=P,
    )
    made, (*versions, why, explain) = imported(template, 4)
    for version in versions:
        p = re.search(r"p is (.*)!", version.text)[1]
        assert f"q2. Why {p}?" in version.text
        assert version.solution == f"q3. Yours is {p}."
    for essay in (why, explain):
        assert essay.category[-1] == "Essays"
        assert "0." not in essay.text + essay.solution + essay.for_grader
    assert (made.mark, float(why.element.findtext("defaultgrade"))) == (1, 2.5)


def test_with_only_essays_each_version_is_one_essay(imported):
    essay = {"kind": "text", "text": "Why {p}?", "solution": "Because {p}.", "points": 2}
    made, versions = imported(assignment(essay, essay, variables=P), 2)
    assert (made.mark, [each.kind for each in versions]) == (4, ["essay", "essay"])
    for version in versions:
        (p,) = set(re.findall(r"Why (.*)\?", version.text))
        assert version.for_grader == f"q1. Because {p}.\nq2. Because {p}."


@pytest.mark.parametrize("others", [[], [{"text": "?", "answer": "1"}]])
def test_only_the_grader_sees_a_rubric(imported, others):
    rubric = [{"text": "Names <the> rate", "points": 2}, {"text": "Is brief", "points": 0.5}]
    essay = {"kind": "text", "text": "Why?", "points": 2.5, "rubric": rubric}
    *_, found = imported(assignment(essay, *others))[1]
    assert "Names <the> rate: 2" in found.for_grader
    assert "Is brief: 0.5" in found.for_grader
    assert "brief" not in found.text + found.solution


def test_no_version_is_a_students_workbook(imported, tmp_path):
    variables = {"n": {"from": 1, "to": 1e9, "step": 1}}
    template = assignment({"text": "n is {n}!", "answer": "n"}, variables=variables, seed="kept")
    table = pl.DataFrame({"id": ["1", "2", "version 1", "version 2", "preview"]})
    issued = xlbayes.batch(template, table, tmp_path / "set").workbooks.values()
    theirs = str([list(load(path)["Questions"].values) for path in issued])
    made, versions = imported(template, 2)
    ours = {re.search(r"n is \d+!", each.text)[0] for each in versions}
    assert (len(ours), theirs.count("n is ")) == (2, 5)
    assert not any(each in theirs for each in ours)
    assert b"kept" not in made.path.read_bytes()


def test_more_versions_and_a_correction_keep_the_numbers(imported):
    def numbers(text, versions):
        template = assignment({"text": text, "answer": "p"}, variables=P)
        return [each.parts for each in imported(template, versions)[1]]

    assert numbers("Waht is {p}?", 3) == numbers("What is {p}?", 12)[:3]


def test_the_teacher_is_told_what_differs_from_a_workbook(imported):
    first = {"text": "{n}", "answer": "n", "mistakes": [{"answer": "-n", "credit": 1 / 3}]}
    template = assignment(first, {"text": "?", "answer": "q1"}, variables={"n": {"choose": [1, 2]}})
    made, (version, *_) = imported(template.changed(rules={"missing": 0}), 20)
    for words in ("Follow-through", "2 different versions", "rules", "q1, a mistake's credit"):
        assert words in repr(made)
    assert "earlier slip" in version.text
    made, (version,) = imported(template.changed(follow_through=0))
    assert "cannot carry over" not in repr(made)
    assert "earlier slip" not in version.text


def test_the_command_repeats_itself_and_replaces_nothing(run):
    for _ in range(2):
        assert "set its mark to 7." in run("quiz", SDT, "--versions", 2, "-o", "q.xml").ok()
    run("quiz", SDT, "--versions", 3, "-o", "q.xml").refused("exists and differs", "--force")
    assert len(read("q.xml")) == 3
    run("quiz", SDT, "--versions", 3, "-o", "q.xml", "--force").ok()
    assert len(read("q.xml")) == 4


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ([SDT, "--versions", 0], "--versions is 0"),
        ([SDT, "--versions", 501], "limit of 500"),
        ([SDT, "--versions", 500], "limit of 50 MB"),
        ([SDT, "-o", "q.xlsx"], "must end in .xml"),
        (["sdt"], "has no questions"),
    ],
)
def test_refusals(run, args, words):
    run("quiz", *args).refused(words)
    assert not list(Path().iterdir())
