"""Which codes are the two answers or classes, and which are missing."""

import shlex

import pytest

from tests.analysis.rows import OLD, YES, counts, outcomes, session, table

HEADER = "kind,key"
ROC = "--score x --label y --positive 1"


@pytest.mark.parametrize(
    "blank", ["None", "", "null", "NA", "[]", "timeout", "No response", "99", "-1", "-999"]
)
def test_no_key_press_may_be_the_answer(readings, blank):
    found = readings("trials", table(HEADER, session(no=blank)), YES)
    assert list(map(shlex.split, found)) == [["--no", blank], ["--missing", f"key={blank}"]]
    assert list(outcomes(found).values()) == [[[18, 2, 4, 16, 0]], [[18, 0, 4, 0, 18]]]
    assert float(next(iter(found.values()))[0]["dprime"]) == pytest.approx(1.9714, abs=5e-5)


def test_the_question_shows_its_evidence(analyze):
    analyze("trials", table(HEADER, session(no="None")), YES).asked(
        "key has y (22), None (18). What counts as “no”?",
        "  “None” is “no”: add --no None\n  “None” is missing: add --missing key=None",
    )


def test_the_space_bar_is_not_an_empty_cell(analyze, readings):
    data = table(HEADER, session(yes=" ", no=""))
    found = outcomes(readings("trials", data, f"{OLD} --response key --yes ' '"))
    assert found['--no ""'] == [[18, 2, 4, 16, 0]]
    analyze("trials", data, f"{OLD} --response key --yes ' ' --no ''")
    assert "yes if key was (space), and no if it was (empty)" in analyze.said.stdout


@pytest.mark.parametrize("stray", ["x", "n"])
def test_a_stray_key_beside_many_no_presses(readings, stray):
    data = table(HEADER, session(no="None") | {f"new,{stray}": 1})
    assert outcomes(readings("trials", data, YES)) == {
        f"--no None --missing key={stray}": [[18, 2, 4, 16, 1]],
        f"--no {stray} --missing key=None": [[18, 0, 4, 1, 18]],
        f"--no None --no {stray}": [[18, 2, 4, 17, 0]],
        f"--missing key=None --missing key={stray}": [[18, 0, 4, 0, 19]],
    }


@pytest.mark.parametrize("strays", [{"new,x": 1, "old,z": 1}, {"new,x": 8}])
def test_more_stray_keys(readings, strays):
    found = readings("trials", table(HEADER, session(no="") | strays), YES)
    assert counts(next(iter(found.values()))) == [[18, 2, 4, 16, sum(strays.values())]]


def test_a_stray_key_where_no_never_occurs(readings):
    assert outcomes(readings("trials", table(HEADER, session((20, 0, 16, 4), no="x")), YES)) == {
        "--no x": [[20, 0, 16, 4, 0]],
        "--missing key=x": [[20, 0, 16, 0, 4]],
    }


@pytest.mark.parametrize(
    ("yes", "no", "four", "timeouts"),
    [
        ("j", "f", (18, 2, 4, 16), 3),
        ("j", "f", (20, 0, 15, 5), 5),
        ("y", "n", (20, 0, 19, 1), 3),
        ("1", "-1", (18, 2, 4, 16), 0),
        ("seen", "new", (20, 0, 19, 1), 0),
        ("y", "n", (20, 0, 20, 0), 0),
    ],
)
def test_two_real_answers_and_a_few_timeouts_are_not_asked_about(analyze, yes, no, four, timeouts):
    data = table(HEADER, session(four, yes, no) | {"old,None": timeouts, ",space": 50})
    rows = analyze("trials", data, f"{OLD} --response key --yes {yes}")
    assert counts(rows) == [[*four, timeouts]]


def test_programs_may_log_no_key_press_in_two_ways(analyze, readings, tmp_path):
    (tmp_path / "a.csv").write_text(table(HEADER, session((180, 20, 40, 160), no="None")))
    (tmp_path / "b.csv").write_text(table(HEADER, session(no="")))
    found = outcomes(readings("trials", ["a.csv", "b.csv"], f"{YES} --no None"))
    assert found['--no ""'] == [[198, 22, 44, 176, 0]]
    both = table(HEADER, session(no="None") | {"old,": 9})
    analyze("trials", both, f"{YES} --no None").asked('--no ""')
    few = table(HEADER, session(no="None") | {"old,": 1})
    assert counts(analyze("trials", few, f"{YES} --no None")) == [[18, 2, 4, 16, 1]]


@pytest.mark.parametrize("noise", ["None", "", "99"])
def test_the_noise_stimulus_may_look_missing(readings, noise):
    data = table(HEADER, {"old,y": 8, "old,n": 2, f"{noise},y": 3, f"{noise},n": 7})
    assert list(outcomes(readings("trials", data, YES)).values()) == [[[8, 2, 3, 7, 0]]]


@pytest.mark.parametrize(
    "others",
    [{"NA,1": 20, "x,2": 1}, {",1": 20, "0,2": 2}, {"-1,1": 3}, {"x,1": 2}, {",1": 20, "x,2": 3}],
)
def test_the_negative_label_may_be_a_stray_one(readings, others):
    found = readings("roc", table("y,x", {"1,5": 30} | others), ROC)
    assert next(iter(found)).startswith("--negative")
    assert next(iter(found.values()))[0]["auc"] == "1"


@pytest.mark.parametrize(
    "others",
    [{"well,1": 3}, {"0,1": 1}, {"-1,1": 20}, {"well,1": 10, ",2": 90}, {"0,1": 3, ",2": 90}],
)
def test_a_small_class_and_rows_without_a_label_are_ordinary(analyze, others):
    assert analyze("roc", table("y,x", {"1,5": 30} | others), ROC)[0]["auc"] == "1"


def test_one_code_cannot_be_both_answers(analyze):
    analyze("trials", table(HEADER, session()), f"{YES} --no Y").refused(
        "--yes and --no both name y"
    )
