import pytest

from tests.accuracy.exact import EXACT
from tests.accuracy.measure import BOUNDS, worst


@pytest.mark.parametrize("name", EXACT)
def test_against_mpmath(name):
    error, args = worst(name, 120)
    assert error < BOUNDS.get(name, 1e-12), args
