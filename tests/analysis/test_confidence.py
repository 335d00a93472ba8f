"""Meta-d′ from rows of trials, and what ratings add to their fit."""

import pytest
from openpyxl import load_workbook

import xlbayes as xb
from tests.support import ROOT
from xlbayes.analyze import confidence, ratings

OPTIONS = "--stimulus s --signal 1 --response a --confidence c"
EACH = f"{OPTIONS} --participant participant"
GOOD = [91, 77, 71, 56, 32, 23, 10, 0], [3, 5, 12, 19, 38, 74, 85, 124]
OTHER = [35, 81, 86, 66, 37, 34, 18, 3], [12, 22, 38, 31, 77, 86, 74, 20]


def study(*people, levels=(1, 2, 3, 4)):
    scale = [(0, level) for level in reversed(levels)] + [(1, level) for level in levels]
    return "participant,s,a,c\n" + "".join(
        f"p{number},{shown},{answer},{level}\n" * trials
        for number, both in enumerate(people, 1)
        for shown, counts in enumerate(both)
        for (answer, level), trials in zip(scale, counts, strict=True)
    )


def test_against_metadpy_0_1_2(analyze):
    rows = analyze("confidence", study(GOOD, OTHER), EACH)
    assert [float(row["meta_d"]) for row in rows] == pytest.approx([1.948628, 0.415116], abs=1e-5)
    assert [row["note"] for row in rows] == ["", ""]
    assert "With 4 levels of confidence, 1/8 was added" in analyze.said.stdout


def test_the_levels_are_those_of_the_whole_file(analyze):
    narrow = [0, 0, 30, 20, 8, 2, 0, 0], [0, 0, 3, 9, 20, 30, 0, 0]
    row = analyze("confidence", study(GOOD, narrow), EACH)[1]
    assert float(row["meta_d"]) == pytest.approx(xb.sdt_metad(*narrow, 1 / 8).meta_d)


def test_words_and_missing_codes(analyze):
    clean = analyze("confidence", study(GOOD), EACH)
    assert analyze("confidence", study(GOOD, levels="wxyz"), f"{EACH} --order w,x,y,z") == clean
    assert analyze("confidence", study(GOOD) + "p1,1,,0\n", EACH) == clean  # 0 is no level
    coded = study(GOOD) + "p1,1,1,99\np1,0,1,99\n"
    analyze("confidence", coded, EACH).asked("--missing 99")
    assert analyze("confidence", coded + "p1,1,,2\n", f"{EACH} --missing 99") == clean


@pytest.mark.parametrize(
    ("counts", "words", "fitted"),
    [
        (([5] * 8, [4, 5, 5, 4, 5, 6, 5, 6]), "d′ is near 0", True),
        (GOOD[::-1], "d′ is below 0", True),
        (([10, 20, 30, 40, 2, 4, 8, 16], [16, 8, 4, 2, 40, 30, 20, 10]), "surer of wrong", True),
        (([5] * 8, [5] * 8), "d′ is 0", False),
        (([30, 0, 0, 0, 0, 0, 0, 9], [8, 0, 0, 0, 0, 0, 0, 30]), "more than one level", False),
        (([0] * 8, GOOD[1]), "both noise and signal", False),
    ],
)
def test_notes(analyze, counts, words, fitted):
    good, odd = analyze("confidence", study(GOOD, counts), EACH)
    assert words in odd["note"]
    assert (bool(odd["meta_d"]), bool(odd["m_ratio"]), good["note"]) == (fitted, fitted, "")


@pytest.mark.parametrize(
    ("levels", "words"), [([1] * 4, "only one value"), ([-2, -1, 1, 2], "Remove the signs")]
)
def test_unusable_confidences(analyze, levels, words):
    said = analyze("confidence", study(GOOD, levels=levels), EACH)
    assert said.returncode
    assert words in said.stderr


def test_pooled_people(analyze):
    analyze("confidence", study(GOOD, OTHER), OPTIONS)
    assert "add --participant participant" in analyze.said.stdout
    (pooled,) = analyze("ratings", study(GOOD, OTHER), OPTIONS)
    assert "add --participant participant" in analyze.said.stdout
    assert [pooled[key] for key in ("da_low", "sigma_high", "p_fit", "df")] == ["", "", "", "5"]
    first, _ = analyze("ratings", study(GOOD, OTHER), EACH)
    expected = xb.sdt_fit_tests(*GOOD)._asdict()
    assert {key: float(first[key]) for key in expected} == pytest.approx(expected)


def test_criteria_skip_unused_ratings_and_unfitted_groups(analyze):
    gappy = [40, 0, 30, 0, 9, 0, 0, 4], [5, 0, 12, 0, 25, 0, 0, 40]
    data = study(gappy, ([9, 4, *[0] * 6], [*[0] * 6, 4, 9]))
    rows = analyze("ratings", data, f"{EACH} --order 1,2,3,4 --table criteria")
    assert [(row["participant"], row["below"], row["above"]) for row in rows] == [
        ("p1", "no 4", "no 2"),
        ("p1", "no 2", "yes 1"),
        ("p1", "yes 1", "yes 4"),
    ]
    assert [float(row["criterion"]) for row in rows] == pytest.approx(xb.sdt_fit_criteria(*gappy))
    unfitted = analyze("ratings", data, EACH)[1]
    assert (unfitted["da"], unfitted["auc_empirical"]) == ("", "1")


@pytest.mark.parametrize(
    ("analysis", "sheets"),
    [(confidence, {"Meta-d′ and d′", "Confidence"}), (ratings, {"Curves", "Criteria"})],
)
def test_the_reports(tmp_path, analysis, sheets):
    result = analysis(
        ROOT / "docs" / "samples" / "simulated-confidence.csv",
        stimulus="stimulus",
        signal="right",
        response="response",
        confidence="confidence",
        participant="participant",
        by="condition",
    )
    result.save(tmp_path / "report.xlsx")
    assert sheets < set(load_workbook(tmp_path / "report.xlsx").sheetnames)
    assert set(result.tables["summary"]["measure"]) == set(result.measures)
