"""Ratings: missing-value codes, tables of counts and labels."""

import csv
import re
import shlex
from io import StringIO
from pathlib import Path

import pytest

from tests.support import shared, shared_rows
from xlbayes.analyze import ratings
from xlbayes.errors import AmbiguityError, InputError

RATED = "--stimulus s --signal old --rating r"
SURE = "--stimulus s --signal old --response a --confidence c"
COUNTS = "--counts n s"
NOISE, SIGNAL = [40, 30, 15, 8, 5, 2], [3, 6, 10, 16, 25, 40]
TWO_TABLES = [(40, 5), (30, 15), (20, 30), (10, 50), (45, 5), (25, 10), (20, 25), (10, 60)]


def text(header, rows):
    file = StringIO()
    csv.writer(file).writerows([header.split(","), *rows])
    return file.getvalue()


def rated(scale, *codes, each=15):
    """The usual counts on this scale, and some trials of both kinds with each code."""
    rows = [
        (kind, value)
        for kind, counts in [("new", NOISE), ("old", SIGNAL)]
        for value, n in zip(scale, counts, strict=True)
        for _ in range(n)
    ]
    return text("s,r", rows + [(kind, code) for code in codes for kind in ("new", "old")] * each)


def answers(outcome):
    """The options of each reading that has any."""
    outcome.asked()
    return re.findall(r": add (--.*)", outcome.stderr)


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        *((range(1, 7), [code]) for code in (99, -1, -9, -99, 9, 0, 999, 88, 55, 8)),
        (range(1, 7), [8, 9]),
        (range(1, 7), [-9, 99]),
        (range(1, 7), [-2, -1]),
        (range(1, 7), [9, 98, 99]),
        (range(2, 8), [9]),
        (range(3, 9), [9]),
        (range(6), [-1]),
        (range(50, 101, 10), [0]),
        (range(50, 101, 10), [99]),
        (range(0, 101, 20), [-1]),
        (range(0, 101, 20), [999]),
        ([-3, -2, -1, 1, 2, 3], [-9]),
        ([-3, -2, -1, 1, 2, 3], [9]),
        (range(6, 0, -1), [0]),
    ],
)
def test_a_code_is_asked_about_and_both_answers_work(analyze, scale, codes):
    (clean,) = analyze("ratings", rated(scale), RATED)
    missing, real = answers(analyze("ratings", rated(scale, *codes), RATED))
    assert missing == " ".join(f"--missing {code}" for code in codes)
    assert analyze("ratings", rated(scale, *codes), f"{RATED} {missing}") == [clean]
    (kept,) = analyze("ratings", rated(scale, *codes), f"{RATED} {real}")
    assert int(kept["noise_trials"]) == 100 + 15 * len(codes)


def test_the_question_shows_its_evidence(analyze):
    analyze("ratings", rated(range(1, 7), 99, each=1), RATED).asked(
        "r runs from 1 to 6, but is 99 for 2 trials (first in data.csv, row 202)",
        "A real rating: add --real 99",
    )


@pytest.mark.parametrize(
    "scale",
    [
        range(6),
        range(4, 10),
        range(-1, -7, -1),
        range(50, 101, 10),
        range(0, 101, 20),
        [-3, -2, -1, 1, 2, 3],
        [-2, -1, 0, 1, 2, 3],
        [1, 2, 3, 5, 6, 7],
        [1, 2, 3, 4, 5, 7],
        [0, 2, 3, 4, 5, 6],
        [1, 2, 3, 7, 8, 9],
        [3, 4, 5, 6, 8, 9],
        [-9, -5, -1, 1, 5, 9],
        [0, 31, 44, 58, 71, 99],
        [1, 2, 5, 10, 20, 99.5],
        [1, 10, 100, 1000, 10_000, 100_000],
    ],
)
def test_a_scale_goes_through_unasked(analyze, scale):
    (row,) = analyze("ratings", rated(scale), RATED)
    assert (row["noise_trials"], row["categories"].count("<")) == ("100", 5)


def test_a_slider_goes_through_unasked(analyze):
    rows = [("new", n) for n in [0] * 9 + [*range(9, 70, 3)]]
    rows += [("old", n) for n in [*range(30, 90, 2)] + [99] * 9]
    assert analyze("ratings", text("s,r", rows), RATED)[0]["signal_trials"] == "39"


def test_a_code_that_another_column_uses_is_missing_in_its_own_only(analyze):
    data = rated(range(50, 101, 10), 0).replace("new", "0").replace("old", "1")
    options = "--stimulus s --signal 1 --rating r"
    missing, _ = answers(analyze("ratings", data, options))
    assert missing == "--missing r=0"
    assert analyze("ratings", data, f"{options} {missing}")[0]["noise_trials"] == "100"


def confident(*more):
    scale = [("new", 3), ("new", 2), ("new", 1), ("old", 1), ("old", 2), ("old", 3)]
    rows = [
        (kind, *answer)
        for kind, counts in [("new", NOISE), ("old", SIGNAL)]
        for answer, n in zip(scale, counts, strict=True)
        for _ in range(n)
    ]
    return text("s,a,c", [*rows, *more])


@pytest.mark.parametrize("code", [-1, 9, -99, 99])
def test_a_code_among_confidences(analyze, code):
    (clean,) = analyze("ratings", confident(), SURE)
    assert clean["mu"] == analyze("ratings", rated(range(6)), RATED)[0]["mu"]
    data = confident(("old", "old", code), ("new", "old", code))
    missing, real = answers(analyze("ratings", data, SURE))
    assert analyze("ratings", data, f"{SURE} {missing}") == [clean]
    assert f"yes {code}" in analyze("ratings", data, f"{SURE} {real}")[0]["categories"]
    assert analyze("ratings", confident(("old", "", code)), SURE) == [clean]  # no answer anyway


def test_signed_confidences_are_refused(analyze):
    data = confident(*(("old", "new", c) for c in (-1, -2, -3)))
    analyze("ratings", data, SURE).refused("not unsigned", "--rating")


@pytest.mark.parametrize("label", [99, -1, ""])
@pytest.mark.parametrize("named", ["", "--rating rating"])
def test_a_row_of_counts_without_a_rating(analyze, label, named):
    rows = list(zip(range(1, 7), NOISE, SIGNAL, strict=True))
    (clean,) = analyze("ratings", text("rating,n,s", rows), f"{COUNTS} --rating rating")
    data, options = text("rating,n,s", [*rows, (label, 7, 8)]), f"{COUNTS} {named}"
    if named and label == "":
        assert analyze("ratings", data, options) == [clean]
        return
    missing, real = answers(analyze("ratings", data, options))
    assert analyze("ratings", data, f"{options} {missing}") == [clean]
    assert analyze("ratings", data, f"{options} {real}")[0]["noise_trials"] == "107"


def test_a_count_that_looks_like_a_code(analyze):
    data = "n,s\n40,5\n999,15\n10,50\n"
    assert answers(analyze("ratings", data, COUNTS)) == ["--real 999"]
    assert "row 3 has a count of 999, and no other is above 50" in analyze.said.stderr
    assert analyze("ratings", data, f"{COUNTS} --real 999")[0]["noise_trials"] == "1049"
    assert analyze("ratings", data.replace("999", "99"), COUNTS)[0]["noise_trials"] == "149"
    assert analyze("ratings", data.replace("999", "998"), COUNTS)[0]["noise_trials"] == "1048"


@pytest.mark.parametrize("labels", [[1, 2, 3, 4], ["no!", "no, I think", "yes", "yes!"]])
@pytest.mark.parametrize("interleaved", [False, True])
def test_stacked_tables(analyze, labels, interleaved):
    rows = [("ab"[at // 4], labels[at % 4], *both) for at, both in enumerate(TWO_TABLES)]
    if interleaved:
        rows = [rows[at] for at in (0, 4, 1, 5, 2, 6, 3, 7)]
    data = text("cond,level,n,s", rows)
    pooled, apart, one = (
        analyze("ratings", data, f"{COUNTS} {each}")
        for each in answers(analyze("ratings", data, COUNTS))
    )
    summed = analyze("ratings", "n,s\n85,10\n55,25\n40,55\n20,110\n", COUNTS)
    assert pooled[0]["da"] == summed[0]["da"]
    assert [(row["cond"], row["noise_trials"]) for row in apart] == [("a", "100"), ("b", "100")]
    assert one[0]["categories"].endswith("row 8")


def test_stacked_tables_that_only_the_counts_or_a_repeated_rating_show(analyze):
    assert answers(analyze("ratings", text("n,s", TWO_TABLES), COUNTS)) == ["--one-scale"]
    assert "row 6: the counts start again" in analyze.said.stderr
    uneven = text("rating,n,s", [(r, 5, r) for r in (1, 2, 3, 4, 2, 3, 4)])
    assert answers(analyze("ratings", uneven, COUNTS)) == ["--rating rating", "--one-scale"]
    assert "row 6: the values of rating" in analyze.said.stderr


def test_a_mirrored_scale_is_one_table(analyze):
    rows = zip(["no"] * 3 + ["yes"] * 3, [3, 2, 1, 1, 2, 3], "aaaaaa", NOISE, SIGNAL, strict=True)
    (row,) = analyze("ratings", text("answer,rating,site,n,s", rows), COUNTS)
    assert row["noise_trials"] == "100"


def test_files_of_counts_are_matched_by_position_only_if_they_can_be(analyze):
    Path("a.csv").write_text(text("n,s", TWO_TABLES[:4]))
    Path("b.csv").write_text(text("n,s", TWO_TABLES[4:]))
    Path("c.csv").write_text(text("n,s", TWO_TABLES[5:]))
    assert analyze("ratings", ["a.csv", "b.csv"], COUNTS)[0]["da"][:4] == "1.43"
    analyze("ratings", ["a.csv", "c.csv"], COUNTS).refused("3, 4 rows", "--rating")


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ("n,s\n50%,10%\n30%,30%\n20%,60%\n", COUNTS, "n has percentages"),
        ("n,s\n5,1\n2.5,3\n1,5\n", COUNTS, "row 3: a count must"),
        ("n,s\n5,1\n", f"{COUNTS} --order a,b", "Give --stimulus"),
        ("n,s\n5,1\n", f"{COUNTS} --stimulus s", "Give --stimulus"),
        ("s,r\nold,1\n", f"{RATED} --confidence r", "Give --stimulus"),
        ("s,r\nold,1\n", "--stimulus s --signal old --response r", "Give --stimulus"),
        ("s,r\nold,a\nnew,b\n", f"{RATED} --order a,c", "It has: a (1), b (1)"),
        ("s,r\nold,a\nnew,b\n", f"{RATED} --order a,b,A", "each value of r once"),
    ],
)
def test_refusals(analyze, data, options, words):
    analyze("ratings", data, options).refused(words)


LABELS = ["No, sure", "No, maybe", "No", "Yes", "Yes, maybe", "Yes, sure"]


@pytest.mark.parametrize(
    "order",
    [
        [",".join(LABELS)],
        [", ".join(LABELS)],
        [
            ",".join(f'"{label}"' for label in LABELS)
            .replace('"No",', "No,")
            .replace('"Yes"', "Yes")
        ],
        [",".join([*LABELS[:3], "Well, perhaps", "Hm, perhaps", *LABELS[3:]])],
        LABELS,
    ],
)
def test_labels_that_hold_commas(analyze, order):
    (clean,) = analyze("ratings", rated(range(6)), RATED)
    options = " ".join(f"--order {shlex.quote(each)}" for each in order)
    (row,) = analyze("ratings", rated(LABELS, "skip"), f"{RATED} {options} --missing skip")
    assert row == clean | {"categories": " < ".join(LABELS)}
    assert "were: “No, sure”, “No, maybe”, “No”" in analyze.said.stdout


def test_dropped_categories_are_mentioned_only_if_there_were_any(analyze):
    analyze("ratings", rated("abcdef"), f"{RATED} --order a,b,c,d,e,f")
    assert "never used" not in analyze.said.stdout
    analyze("ratings", rated("abcdef"), f"{RATED} --order a,b,c,x,d,e,f")
    assert "never used" in analyze.said.stdout


def test_the_library_names_parameters(tmp_path):
    (path := tmp_path / "data.csv").write_text(rated(range(1, 7), 99))
    given = {"stimulus": "s", "signal": ["old"]}
    with pytest.raises(AmbiguityError) as asked:
        ratings(path, **given, rating="r")
    assert [each.options for each in asked.value.readings] == [
        {"missing": ["99"]},
        {"real": ["99"]},
    ]
    with pytest.raises(InputError, match="Give `stimulus`"):
        ratings(path, **given)


def test_no_published_roc_is_asked_about(analyze):
    rows = [
        (roc["id"], at, *counts)
        for roc in shared_rows("data/roc6.csv")
        for values in [list(roc.values())]
        for at, counts in enumerate(zip(values[6:12], values[:6], strict=True))
    ]
    assert len(analyze("ratings", text("id,rating,n,s", rows), f"{COUNTS} --by id")) == 459


def test_the_known_cases(analyze):
    path, options = shared("cases/data/rating-99.csv"), "--stimulus stimulus --signal old"
    analyze("ratings", path, f"{options} --rating rating").asked("--missing 99")
    (row,) = analyze("ratings", path, f"{options} --rating rating --missing 99")
    assert (row["mu"][:4], row["sigma"][:4]) == ("1.91", "1.46")
    path = shared("cases/data/counts-stacked.csv")
    analyze("ratings", path, "--counts noise signal").asked("--rating rating")
    (row,) = analyze("ratings", path, "--counts noise signal --rating rating")
    assert round(float(row["da"]), 2) == 1.44
