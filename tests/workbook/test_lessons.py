"""What the experience sheets show, against values worked out apart from them."""

import pytest

from tests.headless import books
from tests.support import load, named


def sheet(lesson, name, **inputs):
    return load(books.made(lesson, "native")[1].fill(inputs))[name]


def shown(page, *names):
    return [named(page, name).value for name in names]


def column(page, header):
    """The numbers under each header of that name in the workings."""
    found = [cells[3:] for cells in page.iter_cols(values_only=True) if cells[2] == header]
    return [[value for value in cells if isinstance(value, int | float)] for cells in found]
