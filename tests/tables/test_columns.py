import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlbayes.codes import code
from xlbayes.tables.columns import identities, is_missing


def in_order_of_appearance(values):
    first = {}
    return [-1 if each == -1 else first.setdefault(each, len(first)) for each in values]


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical])
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["7", "07", "-9", "8"], [0, 0, -1, 1]),
        (["7", "7.0", "7,0", " 7", "-9.0", "NA", "", "None", "none"], [0] * 4 + [-1] * 4 + [1]),
        (["P1", "p1", "p2", "NoGo", "nogo"], [0, 0, 1, 2, 2]),
        (["aZ", "Az", "az", "aZ", "NA"], [0, 1, 2, 0, -1]),
        (["Zoë", "ZOE\u0308", "1" * 30, "1" * 29 + "2"], [0, 0, 1, 2]),
        ([], []),
    ],
)
def test_identifiers(cells, expected, kind):
    found = identities(pl.Series(cells, dtype=kind), ["-9"]).tolist()
    assert in_order_of_appearance(found) == expected
    assert max(found, default=-1) == max(expected, default=-1)


@given(st.lists(st.text("01,.e-−+%aé ", max_size=5) | st.just("true"), max_size=12))
def test_identifiers_are_the_same_where_their_codes_are(cells):
    expected = [-1 if is_missing(cell) else code(cell) for cell in cells]
    found = identities(pl.Series(cells, dtype=pl.String)).tolist()
    assert in_order_of_appearance(found) == in_order_of_appearance(expected)
