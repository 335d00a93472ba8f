import pytest

from tests.headless import windows


@pytest.fixture(scope="session")
def excel():
    """Runs a function of `windows` beside xlwings' Windows code."""
    with windows.server() as server:
        yield lambda function, *args: server.submit(function, *args).result()
