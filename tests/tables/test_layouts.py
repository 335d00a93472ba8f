"""Where a table begins and ends, and how large it may be."""

from io import BytesIO
from zipfile import ZipFile

import pandas as pd
import polars as pl
import pytest

from tests.tables.saving import as_csv, as_ods, as_xlsx, ods_cell
from xlbayes import InputError
from xlbayes.tables import archive
from xlbayes.tables.frames import to_frame
from xlbayes.tables.output import Below, printable, to_csv, to_html, to_text
from xlbayes.tables.table import EmptyTable, read_table, sheet_names

ROWS = [["a", "b"], ["x", "y"]]
both = pytest.mark.parametrize("save", [as_xlsx, as_ods])


def cells(table):
    return [row for _, row in table.rows()]


def rezipped(data, change):
    """`change` takes each entry's name and bytes, and gives them back."""
    with ZipFile(BytesIO(data)) as old, ZipFile(buffer := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(*change(name, old.read(name)))
    return buffer.getvalue()


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(("titles", "header_row"), [(0, 1), (99, 100), (100, 1)])
def test_the_header_is_sought_in_a_hundred_rows(read, save, titles, header_row):
    assert read(save([["Title"]] * titles + ROWS)).header_row == header_row


@pytest.mark.parametrize(
    ("text", "row", "header"),
    [
        ("Title\n,p,q\n1,x,5\n2,y,6\n3,x,7\n", 2, ",p,q"),
        ("p,q,\n1,x,\n2,y,see me\n3,x,\n", 1, "p,q,"),
        ("p,q,r,\n1,x,5,0\n2,y,6,0\n", 1, "p,q,r,"),
        ("p,q,\n1,x,5\n2,y,6\n", 2, "1,x,5"),
        ("Pilot,May,June\np,q,r,s\n1,x,5,0\n2,y,6,0\n", 2, "p,q,r,s"),
        ("Title;draft\n\n,p,q\n1,x,5\n2,y,6\n", 3, ",p,q"),
    ],
)
def test_a_header_of_unknown_names_is_the_row_over_the_data(read, text, row, header):
    table = read(text, "unknown")
    assert (table.header_row, table.header) == (row, header.split(","))


@pytest.mark.parametrize("again", ["a,b,c", "A,B,C", " a, b, c", "\ufeffa,b,c", '"a","b","c"'])
def test_the_header_of_a_joined_file_is_skipped_and_noted_once(read, again):
    table = read(f"a,b,c\n1,2,3\n{again}\na,5,6\n{again}\n")
    assert table.rows() == table.rows() == [(2, ["1", "2", "3"]), (4, ["a", "5", "6"])]
    assert table.notes == ["t.csv: Skipped the repeated header in row 3, 5."]


@pytest.mark.parametrize("row", ["b,a,c,d", "x,b,c,d", "a,b,c,d,e"])
def test_a_second_header_that_differs_is_refused(read, row):
    with pytest.raises(InputError, match="row 3 is a second header"):
        read(f"a,b,c,d\n1,2,3,4\n{row}\n{row}\n").rows()


@pytest.mark.parametrize("text", ["a,b,c,d\na,b,x,y", "a,b,c,d\na,b,c,c", "1,2\n1,2", "a,1\na,2"])
def test_data_that_resemble_the_header_are_kept(read, text):
    table = read(text)
    assert (cells(table), table.notes) == ([text.split()[1].split(",")], [])


def test_two_columns_of_one_name_are_refused_when_one_is_needed(read):
    table = read("a,b,b,Cc,cC\n")
    assert table.find("A") == 0
    for name in ("b", "cc"):
        with pytest.raises(InputError, match=f"More than one column is called '{name}'"):
            table.find(name)


@pytest.mark.parametrize(
    ("text", "separator"),
    [("a;b,c\n1;2,3\n", ";"), ("a\tb|c\n", "\t"), ("a,b,c;d\n", ","), ('"SEP=|",,\na,b|c\n', "|")],
)
def test_the_separator_that_gives_the_widest_header_or_the_declared_one(read, text, separator):
    assert read(text, "unknown").separator == separator


@pytest.mark.parametrize(
    ("suffixes", "words"),
    [
        ("sav zsav", "an SPSS file"),
        ("dta", "a Stata file"),
        ("sas7bdat xpt", "a SAS file"),
        ("mat", "a MATLAB file"),
        ("rds rdata rda", "an R data file"),
        ("jasp omv", "a JASP or jamovi file"),
        ("psydat", "a PsychoPy session file"),
        ("edat edat2 emrg3", "an E-Prime data file"),
        ("doc docx", "a Word document"),
        ("pdf", "a PDF"),
        ("parquet", "a Parquet file"),
        ("zip gz 7z", "a compressed file"),
    ],
)
def test_a_format_is_known_by_its_ending(read, tmp_path, suffixes, words):
    for suffix in suffixes.split():
        with pytest.raises(InputError, match=rf"is {words}, which xlbayes does not read\. \w"):
            read("a,b\n", name=f"t.{suffix}")
    with pytest.raises(InputError, match=words):
        sheet_names(tmp_path / f"t.{suffix}")


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (b"<stata_dta>", "Stata"),
        (b"MATLAB 7.3 MAT-file", "MATLAB"),
        (b"RDX3\n", "R data"),
        (b"PAR1\x15", "Parquet"),
        (b"\x1f\x8b", "compressed"),
        (b"PK\x03\x04" + b"\n" * 26 + b"Index/", "Numbers"),
        ("\ufeff[[1, 2]]".encode("utf-16-be"), "JSON"),
    ],
)
def test_a_renamed_file_is_known_by_its_first_bytes(read, start, words):
    with pytest.raises(InputError, match=words):
        read(start)


def test_a_workbooks_sheets_are_listed_with_or_without_the_hidden(tmp_path):
    def hide(name, data):
        return name, data.replace(b'state="visible"', b'state="hidden"', 1)

    (path := tmp_path / "t.xlsx").write_bytes(rezipped(as_xlsx(ROWS, Old=ROWS), hide))
    assert (sheet_names(path), sheet_names(path, hidden=True)) == (["Sheet"], ["Old", "Sheet"])
    path.write_text("a,b\n")
    assert sheet_names(path) == []


def test_a_workbook_with_backslashes_in_its_names(read):
    data = rezipped(as_xlsx(ROWS), lambda name, data: (name.replace("/", "\\"), data))
    assert read(data).rows() == [(2, ["x", "y"])]


@pytest.mark.parametrize(
    ("part", "words"),
    [("sheet1.xml", "sheet Sheet is damaged"), ("workbook.xml", "not a readable")],
)
def test_a_workbook_with_a_part_cut_short_is_refused(read, part, words):
    def cut(name, data):
        return name, data[: data.rindex(b"</sheet") - 10] if name.endswith(part) else data

    with pytest.raises(InputError, match=rf"t\.csv: .*{words}"):
        read(rezipped(as_xlsx(ROWS), cut))


def test_an_ods_file_that_is_encrypted_as_a_whole(read):
    data = rezipped(
        as_ods(ROWS), lambda name, data: (name.replace("content.xml", "encrypted-package"), data)
    )
    with pytest.raises(InputError, match="password-protected"):
        read(data)


def test_a_workbook_may_unpack_to_its_limit_and_no_more():
    with ZipFile(data := BytesIO(), "w") as file:
        file.writestr("a", b" " * 2**21)
    with archive.workbook(data.getvalue(), 2**21) as parts:
        assert len(archive.part(parts, "a")) == 2**21
    with (
        pytest.raises(InputError, match=r"limit of \d MB"),
        archive.workbook(data.getvalue(), 2**21 - 1),
    ):
        pass


@both
def test_an_empty_workbook(read, save):
    with pytest.raises(EmptyTable):
        read(save([]))


@both
@pytest.mark.parametrize(
    ("merged", "rows"),
    [
        ("B2:C2", ["pqqs", "wxyz", "klmn"]),
        ("B2:C3", ["pqqs", "wqqz", "klmn"]),
        ("A3:C4", ["pqrs", "wwwz", "wwwn"]),
        ("C4:F9", ["pqrs", "wxyz", "klmm"]),
        ("F2:G3", ["pqrs", "wxyz", "klmn"]),
        ("A8:B9", ["pqrs", "wxyz", "klmn"]),
    ],
)
def test_a_merge_fills_its_own_cells_within_the_table(read, save, merged, rows):
    table = read(save([list(row) for row in ("abcd", "pqrs", "wxyz", "klmn")], [merged]))
    assert ["".join(row) for row in cells(table)] == rows


@both
def test_a_merge_across_two_columns_of_two_is_data(read, save):
    assert cells(read(save([*ROWS, ["z"]], ["A3:B3"]))) == [["x", "y"], ["z", "z"]]


def test_repeated_rows_and_cells_of_an_ods_file_keep_a_merge_in_its_place(read):
    twice = ods_cell("x", ' table:number-columns-repeated="2"')
    rows = f'<table:table-row table:number-rows-repeated="2">{twice}</table:table-row>'
    merged = ods_cell("m", ' table:number-columns-spanned="2"')
    rows += f"<table:table-row>{twice}{merged}</table:table-row>"
    table = read(as_ods([list("abcd")], after=rows))
    assert ["".join(row) for row in cells(table)] == ["xx", "xx", "xxmm"]


def test_a_frame_has_its_rows_counted_from_0_and_its_empty_ones_left_out():
    frame = pl.DataFrame({" a ": [1.0, None, None, float("nan")], "b": ["x", " ", "y", None]})
    table = read_table(frame, [])
    assert (table.header, table.rows()) == (["a", "b"], [(0, ["1", "x"]), (2, ["", "y"])])
    with pytest.raises(EmptyTable, match="the data frame is empty"):
        read_table(pl.DataFrame(), [])


def test_a_pandas_frame_gives_its_named_index_and_both_tiers_of_its_header():
    frame = pd.DataFrame({("rt", "mean"): [1.0]}, pd.Index(["p1"], name="who"))
    table = read_table(frame, [])
    assert (table.header, cells(table)) == (["who", "rt mean"], [["p1", "1"]])


def test_results_as_a_frame_keep_columns_of_one_name_and_give_limits_as_numbers():
    rows = [["p", "p", "p"], ["x", Below.of(0.001), 1], ["y", float("nan"), 2.5]]
    assert to_frame(rows, None).to_dict(as_series=False) == {
        "p__": ["x", "y"], "p_": [0.001, None], "p": [1, 2.5],
    }  # fmt: skip


def test_users_text_stays_text_in_a_notebook_a_terminal_and_a_narrow_encoding():
    assert to_html("<t>", ["a&b", "c"], ['"x"', "y"], [["<i>", "1"], ["2", "3"]]) == (
        '<table><caption>&lt;t&gt;</caption><thead><tr><th title="&quot;x&quot;">a&amp;b</th>'
        '<th title="y">c</th></tr></thead><tbody><tr><td>&lt;i&gt;</td><td>1</td></tr>'
        "<tr><td>2</td><td>3</td></tr></tbody></table>"
    )
    assert printable("Zoë\x1b[2J\n") == "Zoë [2J "
    assert to_csv([["Łé"]], encoding="cp1252") == b"?\xe9\r\n"


@pytest.mark.parametrize(("width", "lines"), [(117, 2), (118, 3)])
def test_a_printed_table_is_wrapped_past_120_characters(width, lines):
    printed = to_text([["a", "b"], ["1", "x" * width]]).splitlines()
    assert (len(printed), printed[1]) == (lines, "1  " + "x" * 117)


@pytest.mark.parametrize(("last", "parts"), [(20, 1), (21, 2)])
def test_columns_follow_below_only_past_120_characters(last, parts):
    row = ["x" * width for width in (18, 18, 18, 18, 18, 9, last - 11)]
    assert len(to_text([list("abcdefg"), row]).split("\n\n")) == parts
