"""Workbooks that call the functions by name, in a program that does not have them."""

import pytest

from tests.headless import books, cells
from tests.headless.engines import in_libreoffice
from tests.support import without_charts
from xlbayes.lessons import LESSONS


@pytest.mark.parametrize(("mode", "cause"), [("addin", "add-in"), ("lambda", "no LAMBDA")])
def test_each_sheet_that_fails_says_why(mode, cause, tmp_path):
    files = [without_charts(books.built(lesson, mode)) for lesson in LESSONS]
    for data, found in zip(files, in_libreoffice(files, tmp_path), strict=True):
        calling = {sheet for (sheet, *_), _, xml in cells.read(data) if xml[0].get("t") == "array"}
        warned = {
            sheet
            for (sheet, *at), value in found.items()
            if at == [3, 2] and "cannot calculate" in value and cause in value
        }
        assert warned == calling != set()
        assert not any("cannot calculate" in str(value) for value in books.stored(data).values())
