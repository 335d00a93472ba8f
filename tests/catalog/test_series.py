import numpy as np
import polars as pl
import pytest

import xlbayes as xb
from xlbayes.catalog import Column
from xlbayes.engine import CATALOGUE

pd = pytest.importorskip("pandas")
PEOPLE = ["p1", "p2", "p3"]


def labelled(values, dtype=None):
    return pd.Series(values, index=PEOPLE, dtype=dtype)


@pytest.mark.parametrize("dtype", ["int64", "float32", "Int64", "Float64", "object", "category"])
def test_a_pandas_series_keeps_its_index(dtype):
    found = xb.sdt_cut(labelled([2, 4, 6], dtype), [0, 0, 1])
    pd.testing.assert_series_equal(found, labelled([1.0, 2.0, 4.0]).rename("sdt_cut"))


def test_a_polars_series_gives_one_unless_there_is_an_index_to_keep():
    found = xb.sdt_cut(pl.Series([2, 4, 6]), 1)
    assert (type(found), found.name, found.to_list()) == (pl.Series, "sdt_cut", [2, 3, 4])
    assert xb.sdt_cut(pl.Series([2, 4, 6]), labelled([0, 0, 1])).to_dict()["p3"] == 4


def test_a_grid_is_an_array():
    found = xb.sdt_cut(labelled([2, 4, 6]), [[0], [1]])
    assert found.tolist() == [[1, 2, 3], [2, 3, 4]]


def test_a_record_has_series_for_fields():
    found = xb.bayes_freq(labelled([8, 16, 24]), 0.5, 0.75)
    assert found.true_positives.to_dict() == {"p1": 3, "p2": 6, "p3": 9}
    assert found.false_negatives.name == "false_negatives"
    assert repr(found).splitlines()[-1].split() == ["p3", "9", "3", "3", "9"]


@pytest.mark.parametrize("kind", [pd.Series, pl.Series])
@pytest.mark.parametrize("name", CATALOGUE)
def test_every_function_gives_the_same_numbers_for_series(name, kind):
    entry, function = CATALOGUE[name], getattr(xb, name.lower())
    lists, follows = [], False
    for p, value in zip(entry.parameters, entry.example, strict=False):
        spread = p.is_number and entry.gives == "each"
        lists.append([value, value] if spread else value)
        follows |= spread or (isinstance(p.kind, Column) and entry.gives == "rows")
    found = function(*(kind(each) if isinstance(each, list) else each for each in lists))
    expected = function(*lists)
    for got, wanted in zip(found, expected, strict=True) if entry.fields else [(found, expected)]:
        assert isinstance(got, kind) == follows
        np.testing.assert_array_equal(np.asarray(got), wanted)


@pytest.mark.parametrize(
    "call",
    [
        lambda: xb.sdt_cut(labelled([2, 4, 6]), labelled([0, 0, 1])[::-1]),
        lambda: xb.sdt_cut(labelled([2, 4, 6]), labelled([0, 0, 1])[:1]),
        lambda: xb.roc_auc(labelled([2, 4, 6]), labelled([0, 0, 1])[::-1]),
        lambda: xb.roc_auc(labelled([2, 4, 6]).to_frame(), labelled([0, 0, 1])[::-1]),
        lambda: xb.bayes_multi(labelled([2, 4, 6]), pd.Series([1, 1, 1])),
    ],
)
def test_rows_with_different_labels_are_never_paired(call):
    with pytest.raises(xb.InputError, match=r"different indexes.*\.reindex\("):
        call()


def test_columns_that_are_not_paired_may_differ():
    utilities, priors = [0.1, 0.5, 0.9], [0.2, 0.4]
    found = xb.heuristic_study("average", "symmetric", labelled(utilities), pd.Series(priors))
    assert found == xb.heuristic_study("average", "symmetric", utilities, priors)


@pytest.mark.parametrize(
    "weights",
    [
        labelled([1, None, 3], "Int64"),
        labelled([1, pd.NA, 3], "object"),
        pl.Series([1, None, 3]),
    ],
)
def test_a_null_in_a_data_column_is_a_blank(weights):
    found = xb.bayes_multi(weights, [1, 1, 1])
    assert type(found) is type(weights)
    assert found.to_numpy() == pytest.approx([0.25, np.nan, 0.75], nan_ok=True)


@pytest.mark.parametrize(
    "scores",
    [
        [True, True, False, False, False],
        [np.True_, True, False, False, None],
        np.array([True, True, False, False, False]),
        pd.Series([True, True, False, False, False]),
        pd.Series([True, True, False, False, None], dtype="boolean"),
        pl.Series([True, True, False, False, None]),
    ],
)
def test_logical_scores(scores):
    assert xb.roc_auc(scores, [1, 1, 1, 0, 0]) == pytest.approx((2 / 3 + 1) / 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xb.bayes_post(labelled([0.1, 2, 3]), 0.5), "prior is 2 at index 'p2', but"),
        (lambda: xb.bayes_post(pd.Series([0.1, 2], [7, 9]), 0.5), "is 2 at index 9, but"),
        (lambda: xb.bayes_post(pl.Series([0.1, 2]), 0.5), "is 2 at position 1, but"),
        (lambda: xb.sdt_hit(labelled([1, 2, None], "Int64"), 0), "is nan at index 'p3', but"),
        (lambda: xb.sdt_hit(labelled([1, "x", "y"]), 0), "is 'x' at index 'p2', but"),
        (lambda: xb.sdt_hit(labelled([True] * 3), 0), "is True at index 'p1', but"),
        (lambda: xb.sdt_dprime(labelled([0.5, 0.5, 1]), 0.2), "at index 'p3'"),
        (lambda: xb.sdt_summary(labelled([1, 0, 1]), 0, 2, 3), "undefined at index 'p2': "),
        (lambda: xb.bayes_seq(0.5, labelled([0.5, 1, 0])), "undefined at index 'p3': "),
    ],
)
def test_an_error_names_the_row(call, message):
    with pytest.raises(xb.InputError, match=message):
        call()
