import datetime
import io
import os
import shutil
import subprocess

import openpyxl
import pytest

from tests.support import need
from tests.tables.saving import as_ods, as_xlsx, ods_cell
from xlbayes import InputError
from xlbayes.errors import AmbiguityError
from xlbayes.tables.extent import Extent
from xlbayes.tables.table import column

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


@both
def test_a_wanted_name_outranks_the_tier_under_it(read, save):
    table = read(save([["x", "a", "b"], ["", "", "(ms)"], list("pqr")], ["A1:A2", "B1:B2"]))
    assert (table.header, table.rows()) == (["x", "a", "b"], [(3, list("pqr"))])


@both
def test_a_merge_in_a_later_column(read, save):
    table = read(save([list("abcd"), list("wxyz"), list("pqr")], ["D2:D3"]))
    assert table.rows()[1] == (3, list("pqrz"))


def test_a_large_sheet_is_refused_only_if_nearly_empty():
    Extent((row, 50) for row in range(1, 30_001)).check("Data")
    with pytest.raises(InputError, match=r"reaches A30000 and AY29999\."):
        Extent([*((row, 51) for row in range(1, 30_000)), (30_000, 1)]).check("Data")


@pytest.mark.parametrize("form", ["xls", "ods"])
def test_workbooks_saved_by_libreoffice(read, tmp_path, form):
    soffice = need(shutil.which("soffice"), "LibreOffice")
    merged = as_xlsx([["a", "b"], ["p1", " "], ["", "1.5"]], ["A2:A3"], Notes=[["Read me"]])
    (tmp_path / "merged.xlsx").write_bytes(merged)
    far = changed(as_xlsx([[], ["", *"ab"]]), lambda book: book.active.__setitem__("Z60000", "x"))
    (tmp_path / "far.xlsx").write_bytes(far)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        [soffice, profile, "--headless", "--convert-to", form, "merged.xlsx", "far.xlsx"],
        cwd=tmp_path,
        env=os.environ | {"PATH": os.defpath},
        check=True,
        capture_output=True,
    )
    table = read((tmp_path / f"merged.{form}").read_bytes())
    assert table.read(column(0), column(1)).rows() == [(2, "p1", " "), (3, "p1", "1.5")]
    with pytest.raises(InputError, match=r"reaches Z60000\."):
        read((tmp_path / f"far.{form}").read_bytes())
