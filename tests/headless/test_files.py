import pytest

from tests.headless import books
from tests.headless.audit import audit
from tests.headless.cells import CELL
from tests.support import ROOT
from xlbayes.generator.build import workbook
from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS


@pytest.mark.parametrize("mode", ["native", "lambda", "addin"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_file_is_sound(lesson, mode, tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(books.built(lesson, mode))
    audit(path, mode)


@pytest.mark.parametrize(
    ("attribute", "value"), [("r", "A1"), ("s", "999"), ("t", "number"), ("ph", "7")]
)
def test_the_audit_finds_a_fault_in_the_last_of_many_like_cells(attribute, value, tmp_path):
    def spoil(sheet):
        [*sheet.iter(CELL)][-1].set(attribute, value)

    path = tmp_path / "book.xlsx"
    path.write_bytes(books.edited(workbook(Template(lesson="sdt", sheets=["ROC"])), spoil))
    with pytest.raises(AssertionError):
        audit(path)


@pytest.mark.parametrize("template", books.TEMPLATES, ids=lambda path: path.stem)
def test_the_shipped_workbook_is_up_to_date(template):
    shipped = (ROOT / "workbooks" / f"{template.stem}.xlsx").read_bytes()
    fresh = books.built(template.stem, Template.load(template).formulas)
    for read in (books.formulas, books.stored):
        old, new = read(shipped), read(fresh)
        assert not books.differences(old, new, old.keys() | new.keys()), (
            "run: python docs/refresh.py"
        )
