"""Accuracy columns, reversed keys and shared noise trials."""

from pathlib import Path

import numpy as np
import pytest

from tests.analysis.rows import OLD, YES, counts, outcomes, session, table
from tests.headless import books
from tests.headless.engines import in_formualizer
from tests.support import load
from xlbayes.analysis.reading.groups import Groups

KEYS = ["a.csv", "b.csv"]
BELOW = "far below chance"


def scored(right="1", wrong="0", yes="y", no="n"):
    return {
        f"old,{yes},{right}": 18,
        f"old,{no},{wrong}": 2,
        f"new,{yes},{wrong}": 3,
        f"new,{no},{right}": 17,
    }


@pytest.fixture
def reversed_keys(run):
    Path("a.csv").write_text(table("kind,key,ok", scored()))
    Path("b.csv").write_text(table("kind,key,ok", scored(yes="n", no="y")))


@pytest.fixture
def summary(run):
    """The report's number of participants and mean d′, if it has a summary."""

    def summary(options):
        summary.said = run(
            "analyze", "trials", *KEYS, *options.split(), "-o", "r.xlsx", "--force"
        ).ok()
        data = Path("r.xlsx").read_bytes()
        cells = books.formula_cells(data)
        assert not books.differences(in_formualizer(data, cells, {}), books.stored(data), cells)
        if "Summary" not in (book := load(data)):
            return None
        (row,) = (row for row in book["Summary"].values if "d′" in row)
        return pytest.approx(row[2:4], abs=5e-5)

    return summary


@pytest.mark.parametrize(
    "codes", [("1", "0"), ("TRUE", "FALSE"), ("Correct", "incorrect"), ("1.0", "0.0"), ("1", "-1")]
)
def test_accuracy_alone(analyze, codes):
    data = table("kind,key,ok", scored(*codes) | {"old,,": 1})
    assert counts(analyze("trials", data, f"{OLD} --correct ok")) == [[18, 2, 3, 17, 1]]
    assert "1 because ok is missing" in analyze.said.stdout


def test_other_codes_of_accuracy(analyze, readings):
    data, options = table("kind,key,ok", scored() | {"old,y,2": 1}), f"{OLD} --correct ok"
    analyze("trials", data, options).refused("2 (1)", "with --incorrect or --missing")
    assert counts(analyze("trials", data, f"{options} --incorrect 2")) == [[18, 3, 3, 17, 0]]
    found = readings("trials", table("kind,key,ok", scored(wrong="")), options)
    assert counts(found['--incorrect ""']) == [[18, 2, 3, 17, 0]]
    analyze("trials", data, f"{OLD} --correct kind").refused("must hold 1 and 0")


@pytest.mark.parametrize("timeout", ["None", "", "timeout", "-1", "99"])
def test_a_timeout_that_is_scored_0_is_no_wrong_answer(analyze, timeout):
    data = table("kind,key,ok", scored() | {f"old,{timeout},0": 2, f"new,{timeout},0": 1})
    rows = analyze("trials", data, f"{OLD} --correct ok --response key")
    assert counts(rows) == [[18, 2, 3, 17, 3]]


def test_responses_that_accuracy_does_not_settle(analyze, readings):
    options = f"{OLD} --correct ok --response key"
    go = table("kind,key,ok", scored(no="None"))
    assert counts(readings("trials", go, options)["--no None"]) == [[18, 2, 3, 17, 0]]
    assert outcomes(
        readings("trials", table("kind,key,ok", scored() | {"old,x,0": 1}), options)
    ) == {
        "--no x": [[18, 3, 3, 17, 0]],
        "--missing key=x": [[18, 2, 3, 17, 1]],
    }
    signed = table("kind,key,ok", scored(yes="1", no="-1"))
    assert counts(analyze("trials", signed, options)) == [[18, 2, 3, 17, 0]]


@pytest.mark.parametrize("four", [(18, 2, 3, 17), (11, 9, 9, 11)])
@pytest.mark.parametrize("response", ["", "--response key", "--response key --no None"])
def test_a_filter_on_time_keeps_withheld_answers_that_were_scored(readings, response, four):
    data = table("kind,key,rt,ok", dict(zip(scored(yes="y,410", no="None,"), four, strict=True)))
    found = readings("trials", data, f"{OLD} --correct ok {response} --where rt>150")
    assert list(outcomes(found).values()) == [[[*four, 0]], [[four[0], 0, four[2], 0, 0]]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (OLD, "--response, or give --correct"),
        (f"{OLD} --correct ok --yes y", "--response"),
        (f"{YES} --incorrect 0", "needs --correct"),
        (f"{YES} --swap-keys b", "COLUMN=VALUE"),
        (f"{YES} --swap-keys file=c", "--swap-keys: file has no value 'c'"),
    ],
)
def test_refusals(analyze, reversed_keys, options, words):
    analyze("trials", KEYS, options).refused(words)


@pytest.mark.parametrize(
    ("four", "flag"),
    [
        ((2, 8, 7, 3), BELOW),
        ((0, 20, 20, 0), BELOW),
        ((35, 65, 65, 35), BELOW),
        ((10, 10, 10, 10), ""),
        ((7, 13, 14, 6), ""),
        ((1, 3, 3, 1), ""),
        ((450, 550, 550, 450), ""),
        ((0, 200, 0, 0), "rate of 0 or 1"),
    ],
)
def test_what_is_far_below_chance(analyze, four, flag):
    data = table("g,kind,key", session(four, before="a,") | session(before="b,"))
    assert analyze("trials", data, f"{YES} --by g --correction none")[0]["flag"] == flag


def test_no_summary_until_the_user_decides(reversed_keys, summary):
    options = f"{YES} --by file"
    assert summary(options) is None
    for words in ("(1 in all): file b.", "--swap-keys file=b ", "--correct", "--below-chance omit"):
        assert words in summary.said
    assert summary(f"{options} --swap-keys file=b") == (2, 2.1472)
    assert "swapped where file was b." in summary.said
    assert summary(f"{options} --correct ok") == (2, 2.1472)
    assert summary(f"{options} --below-chance keep") == (2, 0)
    assert summary(f"{options} --below-chance omit") == (1, 2.1472)
    assert "It omits b." in summary.said
    assert summary(f"{options} --below-chance omit --where file=b") is None


def test_reversed_keys_are_not_pooled_with_the_rest(readings, reversed_keys):
    people = table(
        "Subject,kind,key", session(before="p1,") | session(yes="n", no="y", before="p2,")
    )
    assert outcomes(readings("trials", KEYS, YES)) == {
        "--swap-keys file=b": [[36, 4, 6, 34, 0]],
        "--by file": [[18, 2, 3, 17, 0], [2, 18, 17, 3, 0]],
        "--below-chance keep": [[20, 20, 20, 20, 0]],
    }
    assert counts(readings("trials", people, YES)["--swap-keys Subject=p2"]) == [[36, 4, 8, 32, 0]]


def test_only_some_files_name_their_participant(analyze, reversed_keys):
    Path("b.csv").write_text(table("subject,kind,key", session(before="p1,")))
    for files in (KEYS, KEYS[::-1]):
        assert counts(analyze("trials", files, YES)) == [[36, 4, 7, 33, 0]]


@pytest.mark.parametrize("lender", ["none", "lure"])
def test_shared_noise(analyze, lender):
    rows = {"p1,familiar,old,y": 8, "p1,familiar,old,n": 2, "p1,none,old,y": 6, "p1,none,old,n": 4}
    rows |= {f"p1,{lender},new,y": 3, f"p1,{lender},new,n": 7, f"p1,{lender},new,": 1}
    rows |= {"p1,familiar,old,": 2, "p2,none,old,y": 1, f"p2,{lender},new,n": 5, "p3,none,new,n": 1}
    data, options = table("id,pair,kind,key", rows), f"{YES} --by id"
    assert analyze("trials", data, f"{options} --by pair")[0]["note"].endswith(
        "--shared-noise pair"
    )
    found = analyze("trials", data, f"{options} --shared-noise pair")
    assert counts(found) == [[8, 2, 3, 7, 3], [6, 4, 3, 7, 1], [1, 0, 0, 5, 0], [0, 0, 0, 1, 0]]
    assert [float(row["dprime"]) for row in found[:2]] == pytest.approx([1.2206, 0.7027], abs=5e-5)
    assert "3 because key is missing" in analyze.said.stdout


def test_rows_keep_their_group_when_a_lender_of_noise_goes():
    found = Groups(["g"], [("a",), ("b",), ("c",)], np.array([2, 1, 0, 2]), "")
    left = found.only(np.array([True, False, True]))
    assert (left.keys, left.index.tolist()) == ([("a",), ("c",)], [1, -1, 0, 1])


def test_nobody_is_told_to_borrow_another_participants_noise(analyze):
    data = table("id,kind,key", session(before="p1,") | {"p2,old,y": 3})
    assert analyze("trials", data, f"{YES} --by id")[1]["note"] == "no answered noise trials"
    rows = session(before="p1,a,") | session(before="p2,b,") | {"p2,a,old,y": 3}
    found = analyze("trials", table("id,c,kind,key", rows), f"{YES} --by id --by c")
    assert found[1]["note"] == "no answered noise trials"


def test_the_report_has_no_measure_for_a_group_without_noise_trials(run):
    Path("a.csv").write_text(
        table("id,kind,key", session(before="p1,") | {"p2,old,y": 3, "p2,old,n": 1})
    )
    run("analyze", "trials", "a.csv", *YES.split(), "--by", "id", "-o", "r.xlsx").ok()
    book = load("r.xlsx")
    (row,) = (row for row in book["Results"].values if "p2" in row)
    assert row[7:19] == (0.75, *["undefined"] * 11)
    (row,) = (row for row in book["Summary"].values if "d′" in row)
    assert row[2:4] == pytest.approx((1, 1.9714), abs=5e-5)
