import pytest

from tests.headless import books
from tests.headless.audit import audit
from tests.support import ROOT, contents, load
from xlbayes.generator.build import workbook
from xlbayes.lessons import LESSONS


@pytest.mark.parametrize("mode", ["native", "lambda", "addin"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_file_is_sound(lesson, mode, tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(workbook(lesson, formulas=mode))
    audit(path, mode)


@pytest.mark.parametrize("template", books.TEMPLATES, ids=lambda path: path.stem)
def test_the_shipped_workbook_is_up_to_date(template):
    shipped = (ROOT / "workbooks" / f"{template.stem}.xlsx").read_bytes()
    fresh = workbook(str(template))
    for values in (False, True):
        both = (load(data, values=values) for data in (shipped, fresh))
        old, new = (contents(book) | books.formulas(book) for book in both)
        assert not books.differences(old, new, old.keys() | new.keys()), (
            "run: python docs/refresh.py"
        )
