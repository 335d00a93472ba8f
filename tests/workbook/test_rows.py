from io import BytesIO
from zipfile import ZipFile

from tests.support import load
from xlbayes.analysis.results.report import Block, table_page
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import Book


def test_a_long_column_has_its_formula_once_and_a_value_in_every_row():
    names = ["=1+1", " <a> & b ", 'say "{0}"']
    page = table_page("Results", "", [["name", "n", "half"], *([name, 1, 1] for name in names)])
    block = Block(page, 3)
    block.fixed(names)
    block.live(block.fixed([2, 5, 8]) / 2)
    data = CompiledWorkbook(Book("Halves", [page])).fill({})

    def rows(sheet):
        return list(sheet.iter_rows(min_row=5, min_col=2, values_only=True))

    assert rows(load(data)["Results"]) == list(zip(names, [2, 5, 8], [1, 2.5, 4], strict=True))
    assert [row[2] for row in rows(load(data, values=False)["Results"])] == [
        f'=IFERROR(C{row}/2,"undefined")' for row in (5, 6, 7)
    ]
    assert ZipFile(BytesIO(data)).read("xl/worksheets/sheet1.xml").count(b"IFERROR") == 1
