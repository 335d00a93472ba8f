from pathlib import Path

import pytest

from xlbayes import InputError, analyze


@pytest.fixture
def files(tmp_path):
    def write(*texts):
        paths = [Path(tmp_path, f"{number}.csv") for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text.replace(" ", "\n"))
        return paths

    return write


@pytest.mark.parametrize("other", ["y,s 0,3 1,4", "y,s,patient,patient 0,3,3,3 1,4,4,4"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_column_of_people_that_only_one_file_has_once(files, other, order):
    paths = files("y,s,patient 0,1,1 1,2,2", other)[::order]
    assert analyze.roc(paths, score="s", label="y", positive=1).tables["results"]["auc"][0] == 0.75


def test_an_empty_session_does_not_hide_the_cases_of_the_others(files):
    rows = [f"{case % 2},{case * 7 % 5 + eye},{case}" for case in range(8) for eye in (0, 1)]
    paths = files("y,s", " ".join(["y,s,specimen", *rows]))
    assert "these 8 clusters" in analyze.roc(paths, score="s", label="y", positive=1).methods


def test_a_short_table_of_counts_with_other_headers_is_not_taken_for_an_aborted_session(files):
    rows = [f"{person},{n},{5 - n}" for person in range(3) for n in range(1, 5)]
    paths = files(" ".join(["who,n,s", *rows]), "who,noise,signal 9,1,4 9,2,3 9,3,2 9,4,1")
    with pytest.raises(InputError, match=r"1\.csv: There is no column 'n'"):
        analyze.ratings(paths, counts=["n", "s"], participant="who")


def test_a_preview_keeps_apart_columns_that_differ_in_letter_case(files):
    (path,) = files("r,R x,1 x,2")
    assert analyze.preview(path).codes == {"r": {"x": 2}, "R": {"1": 1, "2": 1}}


@pytest.mark.parametrize("typed", ["0,75", "75%", "75,000%", 0.75, True, "7.5"])
def test_a_specificity_as_it_is_typed(files, typed):
    (path,) = files("y,s 0,1 0,2 0,3 1,4 0,5 1,6")
    given = {"score": "s", "label": "y", "positive": 1, "specificity": typed}
    if typed in (True, "7.5"):
        with pytest.raises(InputError, match="must be from 0 to 1"):
            analyze.roc(path, **given)
    else:
        assert analyze.roc(path, **given).tables["cutoffs"]["chosen"][0] == "specificity ≥ 0.75"
