"""Files as they are joined, exported and annotated give the clean result, or the true cause."""

import io
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest

from tests.tables.saving import as_csv, as_ods, as_xlsx
from xlbayes import InputError, analyze
from xlbayes.errors import AmbiguityError
from xlbayes.tables.numbers import Notation, Texts, as_written

HEADER = ["marker", "diagnosis"]
#: Eight of the nine pairs are in the right order.
CASES = [["1250", "ill"], ["980", "well"], ["1100", "ill"], ["870", "well"]]
CASES += [["990", "ill"], ["1010", "well"]]
AUC = pytest.approx(8 / 9)
each_format = pytest.mark.parametrize("save", [as_csv, as_xlsx, as_ods])


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        (tmp_path / "t").write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / "t"

    return saved


def roc(source, **options):
    return analyze.roc(source, score="marker", label="diagnosis", positive="ill", **options)


def auc(result):
    return result.tables["results"]["auc"][0]


@each_format
@pytest.mark.parametrize("again", [HEADER, ["\ufeffmarker", "diagnosis"], ["MARKER", "Diagnosis"]])
def test_a_repeated_header_is_skipped_and_said(saved, save, again):
    path = saved(save([HEADER, *CASES[:3], again, *CASES[3:]]))
    assert auc(roc(path)) == AUC
    assert analyze.preview(path).notes == ["t: Skipped the repeated header in row 5."]
    assert "repeated header in row 5" in str(roc(path))


@each_format
@pytest.mark.parametrize("again", [HEADER[::-1], ["id", *HEADER], [*HEADER, "site"]])
def test_a_different_second_header_is_refused(saved, save, again):
    with pytest.raises(InputError, match="row 5 is a second header"):
        roc(saved(save([HEADER, *CASES[:3], again, *CASES[3:]])))


def test_a_repeated_header_in_a_frame():
    assert auc(roc(pl.DataFrame([*CASES[:3], HEADER, *CASES[3:]], HEADER, orient="row"))) == AUC


def test_values_that_are_also_column_names_are_data(saved):
    rows = [["left", "right", "choice"], ["right", "left", "left"], ["left", "0.5", "right"]]
    assert analyze.preview(saved(as_csv(rows))).rows == 2
    assert analyze.preview(saved("class,1,2,3\nold,2,3,1\nnew,1,2,3\n")).rows == 2


@each_format
@pytest.mark.parametrize("title", [[], [["Pilot study"], []]])
@pytest.mark.parametrize(
    "rows",
    [
        [["", *HEADER], *([str(at), *row] for at, row in enumerate(CASES))],
        [[*HEADER, "", ""], [*CASES[0], "", "see the log"], *CASES[1:]],
        [[*HEADER, ""], *CASES[:4], [*CASES[4], "repeated"], CASES[5]],
    ],
    ids=["row numbers", "note", "later note"],
)
def test_a_preview_finds_a_header_that_is_narrower_than_the_data(saved, save, title, rows):
    found = analyze.preview(saved(save([*title, *rows])))
    assert (found.rows, found.codes["diagnosis"]) == (6, {"ill": 3, "well": 3})


def test_a_header_of_numbers_under_a_title(saved):
    found = analyze.preview(saved("Counts, pilot\nclass,1,2,3\nold,4,5,6\nnew,6,5,4\n"))
    assert list(found.codes) == ["class", "1", "2", "3"]


@pytest.mark.parametrize(("name", "mark"), [("point", "."), ("comma", ",")])
@pytest.mark.parametrize("gap", [[], [["NA", "ill"]]])
def test_a_mark_that_may_group_thousands_is_asked_about(saved, name, mark, gap):
    rows = [[f"{int(score):,}".replace(",", mark), label] for score, label in CASES]
    path = saved(as_csv([HEADER, *rows, *gap], ";"))
    with pytest.raises(AmbiguityError, match=r"row 2.*250.*row 3.*980") as asked:
        roc(path)
    answers = [each.options for each in asked.value.readings]
    assert answers[:2] == [{"thousands": name}, {"thousands": "none"}]
    assert auc(roc(path, thousands=name)) == AUC
    assert auc(roc(path, thousands=name, where="marker>900")) == pytest.approx(5 / 6)
    assert auc(roc(path, thousands="none")) == pytest.approx(5 / 9)


def share_asked(draw, write):
    random, asked = np.random.default_rng(1), 0
    for size in [5, 10, 20, 100] * 100:
        cells = pl.Series([write(each) for each in draw(random, size)])
        try:
            as_written(Texts(cells, (), True, str), Notation())
        except AmbiguityError:
            asked += 1
    return asked / 400


@pytest.mark.parametrize("write", ["{:.3f}".format, lambda x: f"{round(x, 3):g}"])
@pytest.mark.parametrize(("median", "spread"), [(0.7, 0.4), (2, 0.3), (30, 1), (600, 0.3)])
def test_numbers_with_three_decimals_are_seldom_asked_about(write, median, spread):
    assert share_asked(lambda r, n: median * r.lognormal(0, spread, n), write) < 0.01


def test_grouped_thousands_are_asked_about_wherever_they_spoil_the_order():
    def draw(random, size):
        return [random.uniform(400, 999), 1001, *1000 * random.lognormal(0, 0.5, size)]

    assert share_asked(draw, lambda x: f"{x:,.0f}".replace(",", ".")) == 1


@each_format
def test_error_values(saved, save):
    assert auc(roc(saved(save([HEADER, *CASES, ["#NULL!", "ill"]])))) == AUC
    path = saved(save([HEADER, *CASES, ["#DIV/0!", "ill"]]))
    with pytest.raises(InputError, match=r"row 8.*a spreadsheet's error value"):
        roc(path)
    assert auc(roc(path, missing="#DIV/0!")) == AUC


@each_format
def test_remarks_under_the_table_are_skipped_and_said(saved, save):
    path = saved(save([HEADER, *CASES, ["(6 rows)"], [], ["Source: the lab"]]))
    assert auc(roc(path)) == AUC
    assert "'(6 rows)' in row 8" in str(roc(path))
    assert analyze.preview(path).rows == 6


@pytest.mark.parametrize("form", ["csv", "xlsx", "frame"])
def test_the_line_that_closes_a_gorilla_export_is_no_row(saved, form):
    rows = [["Event Index", *HEADER], *([str(at), *row] for at, row in enumerate(CASES, 1))]
    rows.append(["END OF FILE", *[""] * len(HEADER)])
    data = saved({"xlsx": as_xlsx}.get(form, as_csv)(rows))
    found = roc(pl.read_csv(data) if form == "frame" else data)
    assert auc(found) == AUC
    assert "The data were 6 rows" in found.methods
    assert "None was left out" in found.methods


@pytest.mark.parametrize("last", ["Sample A,", "7,", "Sample B,x"])
def test_a_last_row_of_data_is_no_remark(saved, last):
    assert analyze.preview(saved(f"id,answer\nSample A,y\n{last}\n")).rows == 2


def test_a_workbook_with_backslashes_in_its_names(saved):
    book = ZipFile(io.BytesIO(as_xlsx([HEADER, *CASES])))
    with ZipFile(data := io.BytesIO(), "w") as copy:
        for name in book.namelist():
            copy.writestr(name.replace("/", "\\"), book.read(name))
    assert auc(roc(saved(data.getvalue()))) == AUC
