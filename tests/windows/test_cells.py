"""The installed add-in's VBA, in an interpreter, calling the real DLL and COM server."""

import pytest

from tests.headless.cases import agree, cases, each_function
from tests.headless.vba import AddIn
from tests.windows import com


@pytest.fixture(scope="module")
def server(xlbayes):
    xlbayes("install", "excel").ok()
    yield com.Server(*com.launch())
    xlbayes("uninstall", "excel").ok()


@pytest.fixture(scope="module")
def excel(server):
    return AddIn(com.vba("Functions"), server.call_udf)


@each_function
def test_the_table_of_cases(excel, function):
    for case in cases(function):
        assert agree(excel.cell(case.name, *case.args), case.expected), case
    assert excel.restarts == 0  # or a failure of COM would pass for #VALUE!


def test_a_column_against_a_row_is_a_grid(excel):
    assert excel.cell("SDT_CUT", [[2], [4]], [[0, 10, 20]]) == [[1, 11, 21], [2, 12, 22]]


def test_a_long_column(server):
    column = [[float(row)] for row in range(20_000)]
    assert server.call_udf("SDT_CUT", [0.0, column]) == column
