import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlbayes.errors import InputError
from xlbayes.tables.table import EmptyTable, read_table

CELLS = {
    "id": [1234.0, float("nan"), None, 0.25],
    "name": ["007", None, " ", "NA"],
    "old": [True, False, None, None],
    "n": [2**60 + 1, 0, None, None],
}
ROWS = [
    (0, ["1234", "007", "True", "1152921504606846977"]),
    (1, ["", "", "False", "0"]),
    (3, ["0.25", "NA", "", ""]),
]


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame])
@pytest.mark.parametrize("text", [pl.String, pl.Categorical])
def test_a_polars_frame_has_the_cells_of_a_file(make, text):
    table = read_table(make(CELLS, schema_overrides={"name": text}), [])
    assert (table.header, table.rows()) == (list(CELLS), ROWS)


@pytest.mark.parametrize(
    "types",
    [
        {},
        {"id": "float32", "name": "category", "old": "category"},
        {"id": "Float64", "name": "string", "old": "boolean", "n": "Int64"},
    ],
)
def test_a_pandas_frame_has_the_cells_of_a_file(pd, types):
    frame = pd.DataFrame(CELLS, dtype=object).astype(types)
    for each in (frame, frame.set_index("name").iloc[:, ::-1]):
        table = read_table(each, [])
        at = [table.find(name) for name in CELLS]
        assert [(row, [cells[i] for i in at]) for row, cells in table.rows()] == ROWS


def test_columns_of_any_type_do_no_harm(pd):
    cells = {"a": [[1, 2]], "b": [datetime.date(2020, 1, 2)], "c": [{"x": 1}], "d": [None]}
    for frame in (pl.DataFrame(cells), pd.DataFrame(cells)):
        assert read_table(frame, []).rows() == [(0, ["[1, 2]", "2020-01-02", "{'x': 1}", ""])]


def test_qualtrics_labels_are_skipped_in_a_frame_too():
    frame = pl.DataFrame({"Q1": ["Old?", '{"ImportId":"QID1"}', "yes"]})
    assert read_table(frame, []).rows() == [(2, ["yes"])]


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_numbers_keep_every_digit(values):
    rows = read_table(pl.DataFrame({"x": values}), []).rows()
    assert [float(cells[0]) for _, cells in rows] == values


def test_what_is_no_table_is_refused():
    with pytest.raises(InputError, match="not a dict"):
        read_table(CELLS, [])
    with pytest.raises(EmptyTable, match="the data frame is empty"):
        read_table(pl.DataFrame(), [])
