from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils import get_column_letter

from xlbayes.tables.addresses import address, column_number


@given(st.integers(1, 2**20), st.integers(1, 16_384) | st.sampled_from([26, 27, 702, 703]))
def test_addresses_are_those_of_openpyxl(row, column):
    letters = get_column_letter(column)
    assert (address(row, column), column_number(letters.encode())) == (f"{letters}{row}", column)
