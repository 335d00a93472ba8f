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
        ("E2:F3", ["pqrs", "wxyz", "klmn"]),
        ("A5:B6", ["pqrs", "wxyz", "klmn"]),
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


@pytest.mark.parametrize(("alike", "keys"), [(0, 1), (1, 2), (2, 3), (5, 4)])
def test_columns_that_follow_below_repeat_at_most_half_a_line_of_names(alike, keys):
    widths = [18, 18, 16, 2, 18, 18, 18, 1]
    rows = [[("x" if at < alike else row) * w for at, w in enumerate(widths)] for row in "hpq"]
    first, second = (each.splitlines()[1].split() for each in to_text(rows).split("\n\n"))
    assert (first, second) == (rows[1][:7], [*rows[1][:keys], "p"])


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1250", "Łódź"), ("cp1251", "Да"), ("cp1252", "Zoë"), ("cp1253", "Ναι"),
        ("cp1254", "Hayır"), ("mac_roman", "Zoë"), ("gbk", "是的"), ("cp932", "はい"),
    ],
)  # fmt: skip
def test_each_encoding_that_is_suggested_can_be_read(read, encoding, word):
    assert cells(read(f"a,b\n{word},1\n".encode(encoding), encoding=encoding)) == [[word, "1"]]
    with pytest.raises(InputError, match=rf"readable text\. Save it as UTF-8\. Or.* {encoding} \("):
        read(b"a,b\n\0")


def test_a_byte_order_mark_outranks_the_encoding_that_was_named(read):
    assert read("\ufeffa,b\né,1\n".encode("utf-16-be"), encoding="cp1250").header == ["a", "b"]
    with pytest.raises(InputError, match="not readable text in cp1250"):
        read(b"\xef\xbb\xbfa,b\n\xe9,1\n", encoding="cp1250")


@pytest.mark.parametrize(
    ("text", "example"),
    [
        ("é,b\n", "é"),
        ("a\tb\nx\té|y\n", "é"),
        (f"a,b\n{'x' * 40}é{'y' * 40}", f"{'x' * 30}é{'y' * 29}"),
    ],
)
def test_a_guessed_encoding_shows_no_more_than_one_short_cell(read, text, example):
    assert f"gives '{example}'." in read(text.encode("cp1252")).notes[0]


@pytest.mark.parametrize(
    ("text", "has_names"),
    [
        ('"a","b"\n"x",0,\n"y",1,6\n', True),
        ("a\tb\n1\t\t5\n2\t1\t\n9\t1\t6\n", True),
        ("a\ttrial\n1\t0\t5\n2\t1\t6\n", True),
        ('"a","b"\n"x",0,\n"y",1,\n', False),
        ('"a",b\n"x",0,5\n"y",1,6\n', False),
        ('"a","b"\n"x",0,5\ny,1,6\n', False),
        ("a\tb\n1\t0\t5\n3\t1\t6\n2\t1\t6\n", False),
        ("a\tb\n1\t0\t5\n2.5\t1\t6\n", False),
        ("Trial\tb\n1\t0\t5\n2\t1\t6\n", False),
    ],
)
def test_row_names_need_rs_quotes_or_rising_numbers_in_every_row(read, text, has_names):
    assert (read(text, "a", "b", "trial").header[0] == "") == has_names


@pytest.mark.parametrize(
    ("top", "skipped"),
    [
        ("EndDate,b\nEnd Date,Seen?", 1),
        ("b,RecordedDate\nSeen?,Recorded Date", 1),
        ("b,ResponseId\nSeen?,Response ID", 1),
        ("a,b\n{'ImportId': 'x'},y", 1),
        ("b,Q1_2\nb,Seen?", 1),
        ("a,b\n\n\n\n\n\n{'ImportId': 'x'},y", 1),
        ("a,b\n1,2\n3,4\n{'ImportId': 'x'},y", 0),
        ("b,ResponseId\nSeen?", 0),
        ("ResponseId,b\n,Seen?", 0),
        ("a,b\nAntwort-ID,Gesehen?", 0),
    ],
    ids=range(10),
)
def test_only_qualtrics_own_labels_are_skipped(read, top, skipped):
    table = read(f"{top}\nR_1,x\n", "b")
    assert len(table.rows()) == len([line for line in top.split("\n") if line]) - skipped


@both
def test_a_sheets_rows_keep_their_numbers_under_a_header_of_several_tiers(read, save):
    rows = [["Title"], ["a", "Trial", "c"], ["", "Early"], ["", " b "], list("xyz")]
    table = read(save(rows, ["A2:A4", "C2:C4"]), "a")
    assert (table.header_row, table.header, table.rows()) == (2, list("abc"), [(5, list("xyz"))])


def test_a_frames_column_may_be_headed_by_a_number_and_hold_only_numbers_or_lists():
    frame = pd.DataFrame({0: [1, 2], "b": [[1], None], "c": [True, False], "d": [2.0, "x"]})
    table = read_table(frame, [])
    assert table.header == list("0bcd")
    assert cells(table) == [["1", "[1]", "True", "2"], ["2", "", "False", "x"]]


def test_only_the_first_rows_are_read_on_request(read):
    assert read("a,b\n1,2\n3,4\n5,6\n").read(most=2).rows() == [(2,), (3,)]


def test_a_part_that_fails_its_checksum_is_refused_though_no_cell_is_in_it(read):
    data = rezipped(as_xlsx(ROWS), lambda name, data: (name, data))
    with pytest.raises(InputError, match="not a readable workbook"):
        read(data.replace(b"<Application>", b"<Applicatiom>"))
