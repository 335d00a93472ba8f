import datetime
import io

import openpyxl
import pytest

from tests.tables.saving import as_ods, as_xlsx, ods_cell
from xlbayes import InputError
from xlbayes.errors import AmbiguityError

ROWS = [["a", "b"], ["x", "y"]]
both = pytest.mark.parametrize("save", [as_xlsx, as_ods])


def changed(data, change):
    book = openpyxl.load_workbook(io.BytesIO(data))
    change(book)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@both
def test_merged_cells_hold_their_value_throughout(read, save):
    rows = [list("abc"), ["p1", "old", ""], ["", "new", "y"], [], ["", "x", "z"], ["p2", "", ""]]
    rows += [["", "", "n"], ["", "q", ""]]
    table = read(save(rows, ["A2:A5", "B2:C2", "A6:B7"]))
    assert table.rows() == [
        (2, ["p1", "old", "old"]),
        (3, ["p1", "new", "y"]),
        (5, ["p1", "x", "z"]),
        (6, ["p2", "p2", ""]),
        (7, ["p2", "p2", "n"]),
        (8, ["", "q", ""]),
    ]


@both
def test_a_record_merged_over_two_rows_counts_once(read, save):
    rows = [["a", "b"], ["p1", "x"], [], ["p2", "y"], [], ["z", ""]]
    table = read(save(rows, ["A2:A3", "B2:B3", "A4:A5", "B4:B5", "A6:C9"]))
    assert table.rows() == [(2, ["p1", "x"]), (4, ["p2", "y"]), (6, ["z", "z"])]


@both
@pytest.mark.parametrize("wanted", ["a", "unknown"])
def test_a_merged_title_or_heading_is_not_spread(read, save, wanted):
    rows = [["A"], [], list("abc"), ["Block 1"], list("xyz")]
    table = read(save(rows, ["A1:C2", "A4:C4"]), wanted)
    assert (table.header, table.header_row) == (list("abc"), 3)
    assert table.rows() == [(4, ["Block 1", "", ""]), (5, list("xyz"))]


@both
@pytest.mark.parametrize("wanted", ["a", "ab", "bc"])
def test_a_header_of_two_tiers(read, save, wanted):
    table = read(save([["a", "Trial"], ["", "b", "c"], list("xyz")], ["A1:A2", "B1:C1"]), *wanted)
    assert (table.header, table.rows()) == (list("abc"), [(3, list("xyz"))])


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(read, state):
    data = as_xlsx(ROWS, Old=[["a", "b"], ["old", "=1+1"]], Older=[["a", "b"], ["older", 1]])

    def hide(book):
        book.active = 2
        book["Old"].sheet_state = book["Older"].sheet_state = state

    data = changed(data, hide)
    assert read(data).rows() == [(2, ["x", "y"])]
    assert read(data, sheet="older").rows() == [(2, ["older", "1"])]
    with pytest.raises(InputError, match="sheet Old, the formula in B2 has no stored value"):
        read(data, sheet="Old")


def test_several_sheets_that_fit_are_asked_about(read):
    data = as_xlsx(ROWS, Other=ROWS, Partly=[["a", "c"]])
    with pytest.raises(AmbiguityError, match=r"t\.csv: ") as asked:
        read(data)
    assert [each.options for each in asked.value.readings] == [
        {"sheet": "Other"},
        {"sheet": "Sheet"},
    ]
    assert read(data, "unknown").header == ["a", "c"]


def test_values_become_the_text_that_a_csv_file_would_hold(read):
    row = [2.0, 0.1 + 0.7, 1e-7, True, "#N/A", datetime.date(2026, 1, 2)]
    table = read(as_xlsx([], Data=[list("abcdef"), row]))
    assert table.rows() == [(2, ["2", "0.7999999999999999", "1e-07", "TRUE", "#N/A", "2026-01-02"])]
    assert (table.separator, table.encoding) == ("", "")


@pytest.mark.parametrize("cell", ["AU1048576", "A500000", "XFD100"])
def test_a_far_stray_cell_is_named(read, cell):
    with pytest.raises(InputError, match=f"sheet Sheet .* reaches .*{cell}"):
        read(changed(as_xlsx(ROWS), lambda book: book.active.__setitem__(cell, " ")))


def test_a_near_cell_or_a_far_format_does_no_harm(read):
    def change(book):
        book.active["XFD1048576"].number_format = "0.00"
        book.active["A900"] = "z"

    assert read(changed(as_xlsx(ROWS), change)).rows() == [(2, ["x", "y"]), (900, ["z", ""])]


def test_empty_space_in_an_ods_file(read):
    gap = ods_cell("", ' table:number-columns-repeated="46"')
    empty = f'<table:table-row table:number-rows-repeated="1048573">{gap}</table:table-row>'
    assert read(as_ods(ROWS, after=empty)).rows() == [(2, ["x", "y"])]
    stray = f"{empty}<table:table-row>{gap}{ods_cell('x')}</table:table-row>"
    with pytest.raises(InputError, match=r"sheet Sheet .* reaches AU1048576\."):
        read(as_ods(ROWS, after=stray))


def test_an_ods_file_with_a_password(read):
    with pytest.raises(InputError, match="password-protected"):
        read(as_ods(ROWS, manifest="<encryption-data/>"))
