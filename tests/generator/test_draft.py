from dataclasses import replace

import pytest

import xlbayes
from tests.headless import books
from tests.headless.cells import Sheet
from tests.support import ROOT, load, named
from xlbayes.generator.draft import Draft
from xlbayes.lessons import LESSONS


def typed(lesson, sheet, **texts):
    return replace(Draft.of(lesson), sheets=[sheet], typed=texts)


def stored(lesson, sheet, name, text):
    return named(Sheet(typed(lesson, sheet, **{name: text}).workbook(), sheet), name).value


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("prior", "0,25", 0.25),
        ("prior", " 25 %", 0.25),
        ("prior", "0.250", 0.25),
        ("criterion", "1.645", 1.645),
        ("criterion", "−1,645", -1.645),
        ("payoff_hit", "1.000,5", 1000.5),
        ("payoff_hit", "1,000,000", 1e6),
        ("payoff_miss", "-10\N{NO-BREAK SPACE}000", -1e4),
    ],
)
def test_a_number_with_one_meaning_is_taken(name, text, value):
    assert stored("sdt", "Ideal Observer", name, text) == value


def test_a_whole_number_has_no_decimals():
    assert stored("bayes", "Bayes", "population", "2.500") == 2500


@pytest.mark.parametrize(
    ("lesson", "sheet", "name", "text", "answers"),
    [
        ("sdt", "Ideal Observer", "payoff_hit", "1.125", ["1125", "1.1250"]),
        ("sdt", "Ideal Observer", "payoff_miss", "-1,000", ["-1000", "-1"]),
        ("bayes", "Bayes", "population", "100.000", ["100000", "100"]),
        # 100,000 is too much here, but that does not make it 100.
        ("experience", "Learning", "risky_payoff", "100.000", ["100000", "100"]),
    ],
)
def test_a_number_with_two_meanings_is_asked_about(lesson, sheet, name, text, answers):
    draft = typed(lesson, sheet, **{name: text})
    assert list(draft.faults[sheet][name].answers.values()) == answers
    assert not typed(lesson, sheet, **{name: answers[1]}).faults


@pytest.mark.parametrize(
    ("sheet", "texts", "at_fault"),
    [
        ("Bayes", {"evidence": " ", "prior": "nan"}, {"evidence", "prior"}),
        ("Evidence", {"seen_4": "A rash"}, {"p_if_true_4", "p_if_false_4"}),
        ("Evidence", {"p_if_true_2": ""}, {"p_if_true_2"}),
        ("Shortcuts", {"shortcut": "guess"}, {"shortcut"}),
        ("Shortcuts", {"p_if_true": "0", "p_if_false": "0"}, {"Shortcuts"}),
    ],
)
def test_faults_stop_the_workbook_unless_their_sheet_is_left_out(sheet, texts, at_fault):
    draft = typed("bayes", sheet, **texts)
    assert draft.faults[sheet].keys() == at_fault
    with pytest.raises(xlbayes.InputError, match=sheet):
        draft.workbook()
    assert load(replace(draft, sheets=["Problems"]).workbook()).sheetnames == ["Problems"]


@pytest.mark.parametrize("name", ["phantom-vibrations", "rare-disease-screening", "hot-stove"])
def test_a_scenario_is_its_template(tmp_path, name):
    expected = xlbayes.build(ROOT / "templates" / f"{name}.toml", tmp_path / "x.xlsx")
    assert books.stored(Draft.of(name).workbook()) == books.stored(expected)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_sheet_shows_something_and_labels_its_own_inputs(lesson):
    for page in lesson.book("", lesson.sheet_names, "native").pages:
        view = Draft.of(lesson.name).view(page.name)
        assert view.sections[0].lines
        boxes = [*view.boxes, *(box for row in view.rows for box in row)]
        assert len({box.label for box in boxes} - {""}) == len(boxes)
        assert [box.field.name for box in boxes] == list(page.inputs)


def test_results_are_written_as_the_sheet_writes_them():
    sections = typed("bayes", "Bayes", prior="0.00001").view("Bayes").sections
    lines = {line.label: line.values for each in sections for line in each.lines}
    assert lines["P(recession | forecast)"] == ["1.40E−04"]  # 0.000007 / 0.0500065
    assert lines["× the likelihood ratio"] == ["14.000", "0.316"]
