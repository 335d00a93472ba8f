"""How much empty space a sheet may have, in each format."""

from io import BytesIO
from struct import pack
from zipfile import ZipFile

import pytest

from tests.tables.saving import as_ods, ods_cell
from xlbayes import InputError
from xlbayes.tables import extent, ods
from xlbayes.tables.extent import Extent


def refusal(call, *arguments):
    try:
        call(*arguments)
    except InputError as error:
        return str(error).partition("it reaches ")[2].partition(".")[0]
    return None


@pytest.mark.parametrize(
    ("row", "column", "filled", "reach"),
    [
        (100_000, 1, 1, None),
        (100_001, 1, 1, "A100001"),
        (1000, 1000, 1, None),
        (9901, 101, 1, "CW9901"),
        (20_000, 100, 40_000, None),
        (20_000, 100, 39_999, "CV20000"),
        (500_000, 100, 10**7, None),
        (500_001, 100, 10**7, "CV500001"),
    ],
)
def test_a_million_cells_are_read_and_fifty_million_if_one_in_50_is_filled(
    row, column, filled, reach
):
    (found := Extent()).add(row, column, filled)
    assert refusal(found.check, "Data") == reach


@pytest.mark.parametrize(
    ("row", "cell", "reach"),
    [
        (' r="100001"', '<c r="A100001"><v>1</v></c>', "A100001"),
        ("", '<c r="A100001"><v>1</v></c>', "A100001"),
        (' r="2000"', '<c r="ALL2000" t="s"><v>1</v></c>', "ALL2000"),
        (' r="2000"', '<c r="ALL2000" s="1"></c><c r="ALM2000" s="1"/>', None),
    ],
)
def test_an_xlsx_sheet_reaches_as_far_as_its_values(row, cell, reach):
    xml = f"<sheetData><row{row}>{cell}</row></sheetData>".encode()
    assert refusal(extent.of_xlsx(xml).check, "Data") == reach


def repeated(rows, *cells):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">{"".join(cells)}</table:table-row>'
    )


def across(columns, value):
    return ods_cell(value, f' table:number-columns-repeated="{columns}"')


@pytest.mark.parametrize(("columns", "reach"), [(100, None), (101, "CW20000")])
def test_repeated_cells_of_an_ods_sheet_all_count(columns, reach):
    rows = repeated(19_999, across(2, "x")) + repeated(1, across(columns - 2, ""), across(2, "x"))
    with ZipFile(BytesIO(as_ods([], after=rows))) as file:
        assert refusal(ods.survey, file.read("content.xml")) == reach


def test_each_ods_sheet_has_its_own_merges(read):
    merged = ods_cell("m", ' table:number-columns-spanned="2"')
    second = repeated(1, *map(ods_cell, "abc")) + repeated(1, merged) + repeated(1, ods_cell("z"))
    after = f'</table:table><table:table table:name="Second">{second}'
    data = as_ods([list("abc"), list("pqr"), list("s")], ["A3:B3"], after)
    assert read(data, sheet="Sheet").rows() == [(2, list("pqr")), (3, ["s", "s", ""])]
    assert read(data, sheet="Second").rows() == [(2, ["m", "m", ""]), (3, ["z", "", ""])]


def as_xlsb(cells, end=b"\x92\x01\0\x82\x01\0"):
    """A binary workbook with a number in each (row, column), counted from 1, and then the `end`."""

    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind | 128, kind >> 7]) + bytes([len(data)]) + data

    def text(words):
        return pack("<I", len(words)) + words.encode("utf-16-le")

    rows = b"".join(
        record(0, pack("<I13x", row - 1)) + record(5, pack("<I4xd", column - 1, column))
        for row, column in cells
    )
    link = '<Relationship Id="rId1" Target="worksheets/sheet1.bin" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/>'
    book = record(156, pack("<II", 0, 1) + text("rId1") + text("Data")) + record(144) + record(132)
    with ZipFile(buffer := BytesIO(), "w") as file:
        file.writestr("xl/workbook.bin", book)
        file.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{link}</Relationships>")
        sheet = record(148, bytes(16)) + record(145) + rows + end
        file.writestr("xl/worksheets/sheet1.bin", sheet)
    return buffer.getvalue()


def test_a_binary_workbook_is_read_unless_a_cell_is_far_from_the_rest(read):
    near = [(2, 2), (2, 3), (3, 2)]
    assert read(as_xlsb(near)).rows() == [(3, ["", "2", ""])]
    assert refusal(read, as_xlsb([*near, (4, 101), (9901, 5)])) == "E9901 and CW4"


def test_a_binary_sheet_that_is_cut_short_is_called_damaged(read):
    with pytest.raises(InputError, match=r"t\.csv: Its sheet Data is damaged"):
        read(as_xlsb([(1, 1)], end=b""))
