import csv
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.tables.saving import WAYS

YES_NO = "--stimulus s --signal 1 --response r"
ROC = "--score x --label y --positive 1"
MEMORY, MARKERS = (
    ROOT / "docs" / "samples" / f"simulated-{name}.csv" for name in ("memory", "markers")
)
SAMPLES = {
    "trials": (
        MEMORY,
        "--stimulus stimulus --signal old --response response --by participant --by condition",
    ),
    "ratings": (
        MEMORY,
        "--stimulus stimulus --signal old --response response --confidence confidence --by "
        "condition",
    ),
    "roc": (
        MARKERS,
        "--score marker_a --score marker_b --label diagnosis --positive ill --where marker_a>7.5",
    ),
}


def trials(hits, misses, false_alarms, rejections):
    return (
        "s,r\n" + "1,1\n" * hits + "1,0\n" * misses + "0,1\n" * false_alarms + "0,0\n" * rejections
    )


def scores(negatives, positives):
    return "y,x\n" + "".join(
        f"{y},{x}\n" for y, xs in enumerate([negatives, positives]) for x in xs
    )


def counts(row):
    return [
        int(row[key]) for key in ("hits", "misses", "false_alarms", "correct_rejections", "missing")
    ]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", SAMPLES)
def test_every_ordinary_way_of_saving_gives_the_same(analyze, kind, way):
    path, options = SAMPLES[kind]
    rows = list(csv.reader(path.read_text().splitlines()))
    clean, saved = analyze(kind, path, options), analyze(kind, WAYS[way](rows), options)
    assert str(saved).lower() == str(clean).lower()
    assert f"were {len(rows) - 1} rows" in analyze.said.stdout


@pytest.mark.parametrize(
    ("correction", "dprime"), [("loglinear", "3.961504"), ("half", "3.919927"), ("none", "")]
)
def test_a_perfect_observer_is_flagged(analyze, correction, dprime):
    (row,) = analyze("trials", trials(20, 0, 0, 20), f"{YES_NO} --correction {correction}")
    assert (row["dprime"][:8], row["flag"], row["raw_hit_rate"]) == (dprime, "rate of 0 or 1", "1")


def test_no_answer_is_not_yes(analyze):
    (row,) = analyze("trials", "s,r\n1,1\n1,NaN\n0,0\n0,NaN\n", YES_NO)
    assert counts(row) == [1, 0, 0, 1, 2]


def test_the_first_label_is_not_taken_as_positive(analyze):
    (row,) = analyze("trials", "s,r\n1,1\n1,1\n1,0\n0,0\n0,0\n", YES_NO)
    assert (float(row["raw_hit_rate"]), row["raw_fa_rate"]) == (2 / 3, "0")


def test_spellings_of_one_code_and_a_condition_called_none(analyze):
    rows = analyze(
        "trials",
        'c,s,r\nnone,1,1.0\nnone,1.0," 1"\nNONE,0,None\nNA,0.0,0\n10,0,0\n9,0,0\n',
        f"{YES_NO} --by C",
    )
    assert [row["c"].lower() for row in rows] == ["9", "10", "na", "none"]
    assert counts(rows[3]) == [2, 0, 0, 0, 1]
    assert [row["note"] for row in rows[2:]] == [
        "no answered signal trials",
        "no answered noise trials",
    ]


def test_a_third_code_must_be_placed(analyze):
    data = "s,r\n1,1\n0,0\n0,space\ncatch,0\n2,1\n"
    analyze("trials", data, YES_NO).refused("0 (2), 1 (1), 2 (1), catch (1)", "--noise")
    analyze("trials", data, f"{YES_NO} --noise 0 --noise 2").refused("catch (1)")
    placed = f"{YES_NO} --noise 0 --noise 2 --missing catch"
    analyze("trials", data, placed).refused("space (1)", "--no")
    assert counts(analyze("trials", data, f"{placed} --missing r=space")[0]) == [1, 0, 1, 1, 1]
    assert "1 because s is missing; 1 because r is missing" in analyze.said.stdout


def test_files_filters_and_their_account(analyze):
    Path("p1.csv").write_text("s,r,rt,n\n1,1,0.5,1\n0,0,0.1,2\n0,1,0.7,3\n1,0,0.9,\n")
    Path("p2.tsv").write_text("n\tRT\tR\tS\n1\t0,5\t0\t1\n2\t0,6\t0\t0\n".replace(",", "."))
    rows = analyze("trials", ["p1.csv", "p2.tsv"], f"{YES_NO} --by file --where rt>0.2 --require n")
    assert {row["file"]: counts(row) for row in rows} == {
        "p1": [1, 0, 1, 0, 0],
        "p2": [0, 1, 0, 1, 0],
    }
    assert "6 rows from p1.csv, p2.tsv. Of these, 2 were left out" in analyze.said.stdout
    analyze("trials", ["p1.csv", "./p1.csv"], YES_NO).refused("twice")


@pytest.mark.parametrize(
    ("kind", "data", "options", "words"),
    [
        (
            "trials",
            trials(1, 1, 1, 1),
            "--stimulus stim --signal 1 --response r",
            "Choose from: s, r",
        ),
        (
            "trials",
            trials(1, 1, 1, 1),
            "--stimulus s --signal old --response r",
            "It has: 0 (2), 1 (2)",
        ),
        ("trials", "s,r\n1,j\n0,f\n", YES_NO, "--yes: r has no value '1'"),
        ("trials", trials(1, 1, 1, 1), f"{YES_NO} --where s!=practise", "no value 'practise'"),
        ("trials", trials(1, 1, 1, 1), f"{YES_NO} --where s", "not a condition"),
        ("trials", trials(1, 1, 1, 1), f"{YES_NO} --where s>5", "No rows are left"),
        ("roc", scores([], [1, 2, 3]), ROC, "one class only"),
        ("roc", scores([1], [2]), f"{ROC} --missing xx=-99", "Did you mean 'x'"),
        ("ratings", "n,s\n5,\n3,3\n1,5\n", "--counts n s", "Type 0 for none"),
        ("roc", scores([1], ["inf"]), ROC, "not a number"),
        ("ratings", trials(1, 1, 1, 1), "--stimulus s --signal 1", "either --rating"),
        ("ratings", "s,r\n1,sure\n0,maybe\n", "--stimulus s --signal 1 --rating r", "--order"),
        (
            "ratings",
            "n,s\n5,1\n3,3\n1,5\n9,9\n",
            "--counts n s",
            "row 5 looks like a row of totals",
        ),
        ("ratings", "n,s\n5,1\n-3,3\n1,5\n", "--counts n s", "row 3: a count must"),
    ],
)
def test_refusals(analyze, kind, data, options, words):
    analyze(kind, data, options).refused(words)


def test_the_direction_is_never_guessed(analyze):
    data = scores([4, 5, 3], [1, 2, 3.5])
    (row,) = analyze("roc", data, ROC)
    assert float(row["auc"]) == pytest.approx(1 / 9)
    assert "lower scores may mean positive" in row["note"]
    assert float(analyze("roc", data, f"{ROC} --lower-is-positive")[0]["auc"]) == pytest.approx(
        8 / 9
    )


def test_separation_and_the_rule_in_words(analyze, run):
    (row,) = analyze("roc", scores([1, 2], [3, 4]), ROC)
    assert (row["auc"], row["auc_se"], row["auc_high"]) == ("1", "", "1")
    assert "standard error cannot be estimated" in row["note"]
    assert "positive if ≥ 3 " in run("analyze", "roc", "data.csv", *ROC.split()).ok()
    analyze("roc", scores([3, 4], [1, 2]), ROC)
    assert (
        "positive if ≤ 2 "
        in run("analyze", "roc", "data.csv", *ROC.split(), "--lower-is-positive").ok()
    )


def test_a_european_file_and_missing_scores(analyze, run):
    (row,) = analyze("roc", "y;x\n1;0,9\n0;0,25\n0;\n1;-999\n", f"{ROC} --missing -999")
    assert (row["auc"], row["missing"]) == ("1", "2")
    assert "≥ 0.9 " in run("analyze", "roc", "data.csv", *ROC.split(), "--missing", "-999").ok()


def test_one_failed_group_does_not_stop_the_rest(analyze):
    rows = analyze("roc", "g,y,x\na,1,1\na,1,2\nb,0,1\nb,1,2\n", f"{ROC} --by g")
    assert [(row["auc"], "no negative" in row["note"]) for row in rows] == [
        ("", True),
        ("1", False),
    ]
    table = (
        "g,n,s\n"
        + "a,30,0\na,15,0\na,3,2\na,0,7\na,0,30\n"
        + "b,33,3\nb,6,2\nb,6,2\nb,11,11\nb,2,33\n"
    )
    unidentified, fitted = analyze("ratings", table, "--counts n s --by g")
    assert (unidentified["mu"], fitted["mu"][:6]) == ("", "2.3236")
    assert "not identified" in unidentified["note"]


def test_ratings_in_words(analyze):
    data = "s,r\n" + "0,Low\n" * 5 + "0,mid\n1,mid\n" * 3 + "0,high\n1,low\n" + "1,high\n" * 5
    (row,) = analyze("ratings", data, "--stimulus s --signal 1 --rating r --order low,mid,high")
    assert (row["categories"], float(row["sigma"])) == ("low < mid < high", pytest.approx(1))
    assert float(row["mu"]) == pytest.approx(1.220640349 + 0.139710299)  # z(8/9) + z(5/9)


def test_where_keeps_several_values(analyze):
    rows = analyze("trials", "c,s,r\na,1,1\nb,0,0\nc,1,0\n", f"{YES_NO} --where c=a --where c=b")
    assert counts(rows[0]) == [1, 0, 0, 1, 0]


def test_one_score_of_two_may_run_the_other_way(analyze):
    rows = analyze("roc", "y,x,w\n0,1,9\n1,2,8\n", f"{ROC} --score w --lower W")
    assert [row["auc"] for row in rows] == ["1", "1"]


def test_a_column_called_file_is_not_taken_for_the_files_name(analyze):
    for name in ("p1.csv", "p2.csv"):
        Path(name).write_text("file,s,r\ncat.png,1,1\ndog.png,0,0\n")
    analyze("trials", ["p1.csv", "p2.csv"], f"{YES_NO} --by file").refused("--by filename")
    assert [
        row["file"] for row in analyze("trials", ["p1.csv", "p2.csv"], f"{YES_NO} --by filename")
    ] == ["p1", "p2"]


@pytest.mark.parametrize(
    ("by", "words"),
    [
        ("--by c --by Subject", "each Subject as"),
        ("--by c", "no summary"),
        ("--by c --by r", "no summary"),
        ("--by file --by Subject", "each Subject as"),
        (
            "--by c --by file",
            "each file as one participant, and weights them equally, separately for each c.",
        ),
        ("--by Subject --participant c", "each c as"),
    ],
)
def test_who_the_participants_are(analyze, by, words):
    analyze("trials", "Subject,c,s,r\n1,a,1,1\n1,b,0,0\n", f"{YES_NO} {by} --table results")
    assert words in analyze.said.stdout
