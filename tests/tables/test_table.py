import pytest

from tests.classroom.course import folder
from tests.tables.saving import WAYS, as_csv, as_xlsx
from xlbayes import InputError
from xlbayes.tables.output import to_csv
from xlbayes.tables.table import read_table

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
        (b'id,name\n1,"open\n2,b\n', "quotation mark"),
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


def test_text_that_would_run_as_a_formula_stays_text():
    row = ["=A1", "+cmd", "-2+3", "@x", "-", "-1.5", "1e-5", -2.0]
    assert to_csv([row], encoding="utf-8") == b"'=A1,'+cmd,'-2+3,'@x,-,-1.5,1e-5,-2\r\n"
