"""Native workbooks in real LibreOffice. Their stored values are spoilt first, as proof that it
did recalculate."""

import pytest

from tests.headless import books
from tests.headless.engines import in_libreoffice
from tests.support import FISHER, load, named, without_charts
from xlbayes.lessons import LESSONS


def check(files, folder):
    spoilt = [books.with_wrong_values(data) for data in files]
    assert -777 in books.stored(spoilt[0]).values()
    for data, found in zip(files, in_libreoffice(spoilt, folder), strict=True):
        expected = books.stored(data)
        assert not books.differences(found, expected, found.keys() | expected.keys())


def test_as_built(tmp_path):
    """A template's charts are those of its lesson."""
    files = {source: books.built(source, "native") for source in books.SOURCES}
    check(
        [data if each in LESSONS else without_charts(data) for each, data in files.items()],
        tmp_path,
    )


@pytest.mark.parametrize("lesson", LESSONS)
def test_with_other_inputs(lesson, tmp_path):
    book, compiled = books.made(lesson, "native")
    files = compiled.fill_all(list(books.scenarios(book, 2)))
    check(list(map(without_charts, files)), tmp_path)


def test_fishers_table(tmp_path):
    _, compiled = books.made("sdt", "native")
    outcomes = ["payoff_hit", "payoff_miss", "payoff_false_alarm", "payoff_correct_rejection"]
    copies = [
        {"prior": prior, "criterion": c, **dict(zip(outcomes, payoffs, strict=True))}
        for prior, payoffs, c, *_ in FISHER
    ]
    files = [books.with_wrong_values(without_charts(d)) for d in compiled.fill_all(copies)]
    sheet = load(files[0])["Ideal Observer"]
    names = ["optimal_criterion", "expected_utility", "variance", "posterior_yes", "risk_criterion"]
    cells = [(sheet.title, named(sheet, name).row, named(sheet, name).column) for name in names]
    for row, values in zip(FISHER, in_libreoffice(files, tmp_path), strict=True):
        *exact, careful = (values[cell] for cell in cells)
        assert exact == pytest.approx(row[2:6], rel=1e-8)
        assert careful == pytest.approx(row[6], abs=0.01)
