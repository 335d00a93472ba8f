import pytest

from tests.classroom.course import folder
from tests.support import shared
from tests.tables.saving import WAYS, as_csv, as_ods, as_xlsx
from xlbayes import InputError
from xlbayes.tables.table import EmptyTable, column, read_table

ROWS = [
    ["id", "name", "d"],
    ["007", "José, Jr; “Pepe”", "1.25"],
    ["12", "NA", ""],
    ["x", "Zoë", "2"],
]


@pytest.mark.parametrize("way", WAYS)
def test_a_class_list_gives_the_same_files(batch, way):
    batch(table=as_csv(ROWS)).ok()
    clean = folder()
    batch("--force", table=WAYS[way](ROWS)).ok()
    assert folder() == clean


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'id,name\n1,"Lee, Ann\n2,b\n', "Row 2 has a quotation mark"),
        (b"id,ID\n1,2\n", "More than one column"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        (bytes(range(256)), "not readable text"),
        (as_xlsx(ROWS, Other=ROWS), "Other, Sheet all fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguous_or_damaged_file_names_the_cause(tmp_path, data, words):
    def read():
        table = read_table(tmp_path / "t", ["id"])
        return table.find("Id"), table.rows()

    (tmp_path / "t").write_bytes(data)
    with pytest.raises(InputError, match=words):
        read()


@pytest.mark.parametrize("way", WAYS)
def test_each_way_of_saving_gives_the_same_cells(read, way):
    table = read(WAYS[way](ROWS), "id", "name")
    ids, names = table.find("id"), table.find("name")
    assert [[cells[ids], cells[names]] for _, cells in table.rows()] == [r[:2] for r in ROWS[1:]]


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_rows_are_numbered_as_in_a_spreadsheet(read, save):
    table = read(save([["Title"], [], ["a", "b"], ["x", "two\nlines"], [], ["", "y"], [" ", " "]]))
    assert table.header_row == 3
    assert table.rows() == [(4, ["x", "two\nlines"]), (6, ["", "y"])]


@pytest.mark.parametrize("save", [as_csv, as_xlsx, as_ods])
def test_a_space_is_not_an_empty_cell(read, save):
    table = read(save([["a", "b"], ["go", " "], ["go", ""], ['12"', " "]]))
    assert table.read(column(1))["1"].to_list() == [" ", "", " "]


@pytest.mark.parametrize(
    "data", ["a,b", "a,b\r\n", as_xlsx([["a", "b"]])], ids=["bare", "crlf", "xlsx"]
)
def test_a_header_alone_gives_no_rows(read, data):
    table = read(data)
    assert (table.header, table.read(column(1)).shape) == (["a", "b"], (0, 2))


@pytest.mark.parametrize("data", ["", "\ufeff", " \r\n\n", ",,\n,,\n", as_xlsx([])], ids=range(5))
def test_a_file_with_nothing_in_it(read, data):
    with pytest.raises(EmptyTable, match="is empty"):
        read(data)


def test_the_header_is_the_first_row_with_the_most_names(read):
    assert read("a\nx,a\nb,a\nb,a,\n").header_row == 3
    assert read("a\nx,a\na,y,z\n", "a").header == ["x", "a"]
    assert read("Title, draft\nx,y,z\n1,2,3\n").header == ["x", "y", "z"]


def test_columns_are_found_whatever_their_case(read):
    table = read("a,Bb,c,C\n")
    assert [table.find(name) for name in (" bB", "c", "C")] == [1, 2, 3]
    assert (table.has("BB"), table.has("d")) == (True, False)
    with pytest.raises(InputError, match=r"t\.csv: There is no column 'd'"):
        table.find("d")


def test_only_semicolons_settle_a_comma_before_three_digits(read):
    assert [read("a;b\n").with_point(cell) for cell in ("1,234", "x,y")] == ["1.234", "x,y"]
    assert read("a\tb\n").with_point("1,234") == "1,234"
    assert read("a\n0,5\n").rows() == [(2, ["0,5"])]


def test_excels_first_line_settles_the_separator(read):
    table = read("sep=;\r\na;x,y,z\r\n1;2,3\r\n", "q")
    assert (table.header, table.rows()) == (["a", "x,y,z"], [(3, ["1", "2,3"])])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_fence_around_a_table_copied_from_markdown_is_no_row(read, end):
    assert read(end.join(["```csv", "a,b", "1,2", "```", ""])).rows() == [(3, ["1", "2"])]
    assert read(end.join(["a,b", "```", ""])).rows() == [(2, ["```", ""])]
    titled = end.join(["My class", "```csv", "a,b", "1,2", "```", ""])
    assert read(titled).rows() == [(4, ["1", "2"])]
    code = end.join(["```", "x", "```", "y"])
    assert read(end.join(["a,b", f'1,"{code}"', ""])).rows() == [(2, ["1", code])]


def test_line_ends_doubled_on_windows(read):
    assert read('a,b\r\r\n1,"x"\r\r\n2,y\r\r\n').rows() == [(2, ["1", "x"]), (3, ["2", "y"])]


@pytest.mark.parametrize("cell", ["x" * 200_000, '{"x": 1},\n' * 120_000], ids=len)
def test_a_very_long_cell(read, cell):
    table = read(as_csv([["a", "b", "log"], ["1", "2", cell], ["3", "4", ""]]))
    assert table.read(column(1))["1"].to_list() == ["2", "4"]


def test_tab_text_named_as_a_workbook(read):
    table = read('"a"\t"b"\n"Zoë"\t""\n'.encode("utf-16"), name="gc.xls")
    assert (table.separator, table.encoding, table.rows()) == ("\t", "utf-16", [(2, ["Zoë", ""])])


@pytest.mark.parametrize(
    "text",
    [
        '"a"\t"b"\n"p"\t0\t5\n"q"\t1\t6\n',
        '"a" "b"\n"1" 0 5\n"2" 1 6\n',
        '"a","b"\n"1",0,5\n"2",1,6\n\n',
        "a\tb\n1\t0\t5\n3\t1\t6\n",
    ],
)
def test_row_names_from_r(read, text):
    table = read(text)
    assert table.header == ["", "a", "b"]
    assert [cells[1:] for _, cells in table.rows()] == [["0", "5"], ["1", "6"]]
    assert "row names" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,0,5\n2,0,7\n",
        "trial\tb\n1\t0\t5\n2\t1\t6\n",
        "a\tb\n1\t0\t5\n1\t1\t6\n",
        "a\tb\nx\t0\t5\ny\t1\t6\n",
        "a\tb\n1\t0\t5\n2\t1\n",
        '"a","b"\n"x",0,5\n"x",1,6\n',
    ],
)
def test_an_unnamed_last_column_is_not_taken_for_row_names(read, text):
    with pytest.raises(InputError, match="row 2 has more cells"):
        read(text, "a", "b", "trial").rows()


def test_a_separator_at_the_end_of_each_row(read):
    assert read("a\tb\n1\t0\t\n2\t1\t\n").rows() == [(2, ["1", "0"]), (3, ["2", "1"])]


IMPORT_IDS = ['{"ImportId":"x"}'] * 2


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    "top",
    [
        [["ResponseId", "b"], ["Response ID", "Seen\nbefore, or not?"], IMPORT_IDS],
        [["ResponseId", "b"], ["Antwort-ID", "Gesehen?"]],
        [["StartDate", "b"], ["Start Date", "Seen?"]],
        [["V1", "b"], ["ResponseID", "Seen?"]],
        [["Q1", "b"], ["Seen?", "b"]],
        [["x", "Q1"], ["Response ID", "b"], IMPORT_IDS],
        [["ResponseId", "b"], ["", ""], ["Response ID", "Seen?"], ["", ""], IMPORT_IDS],
        [["ResponseId", "b"], ["", ""], ["Antwort-ID", "Gesehen?"]],
    ],
)
def test_qualtrics_labels_are_not_data(read, save, top):
    table = read(save([*top, ["R_1", "No, certainly"], ["R_2", "Yes"]]))
    first = len(top) + 1
    assert table.rows() == [(first, ["R_1", "No, certainly"]), (first + 1, ["R_2", "Yes"])]
    assert "Qualtrics" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "ResponseId,b\nR_1,x\nR_2,y\n",
        "ResponseId,b\n1,x\n2,y\n",
        "a,b\nx,b\ny,a\n",
        "Q1,b,\n1,x,\n2,y,",
    ],
)
def test_a_first_row_of_data_is_kept(read, text):
    table = read(text)
    assert (len(table.rows()), table.notes) == (2, [])


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("t.csv", b"$FL2@(#) SPSS DATA FILE", "SPSS.*Export"),
        ("t.dta", b"r\2\1\0", "Stata"),
        ("t.mat", b"MATLAB 5.0 MAT-file", "writetable"),
        ("t.RData", b"\x1f\x8b\x08", "write.csv"),
        ("t.edat3", b"\xd0\xcf\x11\xe0", "E-DataAid"),
        ("t.txt", "*** Header Start ***\r\n".encode("utf-16"), "raw E-Prime log"),
        ("t.numbers", b"PK\x03\x04", "Numbers"),
        ("t", b"%PDF-1.7", "PDF"),
        ("t.txt", b'\xef\xbb\xbf [\n {"a": 1, "b": 2}]', "JSON"),
        ("t.xls", b"<HTML><table>", "web page"),
        ("t.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password-prot"),
        ("t.xls", b"\xd0\xcf\x11\xe0 cut short", "not a readable workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(read, name, start, words):
    with pytest.raises(InputError, match=words):
        read(start, name=name)


@pytest.mark.parametrize(
    ("name", "wanted", "rows"),
    [
        ("data/quotation.txt", "Type", 20),
        ("data/inch-mark.txt", "Type", 20),
        ("data/quote-ditto.csv", "stimulus", 8),
        ("data/qualtrics.csv", "kind", 40),
        ("data/row-names.tsv", "y", 5),
        ("data/plain.xls", "kind", 20),
        ("data/merged.xlsx", "participant", 40),
        ("class/moodle.csv", "Identifier", 3),
    ],
)
def test_exports_keep_every_row(name, wanted, rows):
    table = read_table(shared(f"cases/{name}"), [wanted])
    assert sum(bool(cells[table.find(wanted)]) for _, cells in table.rows()) == rows
