import pytest

from tests.headless import books
from tests.headless.audit import audit
from tests.support import ROOT
from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS


@pytest.mark.parametrize("mode", ["native", "lambda", "addin"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_file_is_sound(lesson, mode, tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(books.built(lesson, mode))
    audit(path, mode)


@pytest.mark.parametrize("template", books.TEMPLATES, ids=lambda path: path.stem)
def test_the_shipped_workbook_is_up_to_date(template):
    shipped = (ROOT / "workbooks" / f"{template.stem}.xlsx").read_bytes()
    fresh = books.built(template.stem, Template.load(template).formulas)
    for read in (books.formulas, books.stored):
        old, new = read(shipped), read(fresh)
        assert not books.differences(old, new, old.keys() | new.keys()), (
            "run: python docs/refresh.py"
        )
