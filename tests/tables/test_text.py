import pytest

from xlbayes import InputError
from xlbayes.numerals import number
from xlbayes.tables.output import to_csv, to_text

NAMES = "a,b\ns1,Ann\ns2,Łukasz Wałęsa\ns3,Jiří\n"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("50%", 0.5),
        (" 7 % ", 0.07),
        ("−1.5", -1.5),
        ("−2,5%", -0.025),
        ("1e−3", 0.001),
        ("0,125", 0.125),
        (".5", 0.5),
        ("12.3456789%", 0.123456789),
    ],
)
def test_typed_numbers(typed, value):
    assert number(typed, "It") == value


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("1,234", r"1234 or 1\.234"),
        ("1e999", "too large"),
        ("nan", "must be"),
        ("1.2.3", "must be"),
    ],
)
def test_what_is_not_one_number(typed, words):
    with pytest.raises(InputError, match=f"^The rate is '{typed}'.*{words}"):
        number(typed, "The rate")


@pytest.mark.parametrize(
    ("saved", "given", "read_as"),
    [
        ("cp1250", "Windows-1250", "cp1250"),
        ("iso8859_2", "latin2", "iso8859-2"),
        ("utf-16-le", "utf-16le", "utf-16-le"),
        ("utf-8", "cp1250", "utf-8"),
        ("utf-8-sig", None, "utf-8-sig"),
        ("utf-16", None, "utf-16"),
    ],
)
def test_an_encoding_is_used_and_kept(read, saved, given, read_as):
    table = read(NAMES.encode(saved), encoding=given)
    assert (table.rows()[1][1][1], table.encoding, table.notes) == ("Łukasz Wałęsa", read_as, [])


def test_a_guessed_encoding_shows_its_first_accented_value(read):
    table = read("a,b,c\ns1,Ann,x\ns2,Lech Wałęsa,y\n".encode("cp1250"))
    assert table.encoding == "cp1252"
    assert "gives 'Lech Wa³êsa'" in table.notes[0]
    assert "encoding='cp1250'" in table.notes[0]


def test_text_that_is_not_western_names_the_option(read):
    with pytest.raises(InputError, match=r"not readable text.*`encoding`"):
        read("a,b\n1,Šťastný\n".encode("cp1250"))


@pytest.mark.parametrize("name", ["polish", "zip", "rot13"])
def test_an_unknown_encoding(read, name):
    with pytest.raises(
        InputError, match=f"'{name}' is not a known encoding. Usual ones are cp1250"
    ):
        read(NAMES, encoding=name)


def test_text_that_would_run_as_a_formula_stays_text():
    row = ["=A1", "+cmd", "-2+3", "@x", "-", "-1.5", "1e-5", -2.0]
    assert to_csv([row], encoding="utf-8") == b"'=A1,'+cmd,'-2+3,'@x,-,-1.5,1e-5,-2\r\n"


def test_csv_keeps_every_digit_and_shows_accents_in_excel():
    row = ["é", 0.1 + 0.2, float("nan"), 3]
    assert to_csv([row], ";") == b"\xef\xbb\xbf\xc3\xa9;0.30000000000000004;;3\r\n"


def test_columns_for_the_terminal():
    assert to_text([["a", "n", "p"], ["1.235", "12", ""]]) == "a      n   p\n1.235  12"


def test_a_wide_table_is_wrapped_and_loses_nothing():
    note = " ".join(f"word{at}" for at in range(60))
    lines = to_text(
        [["name", "95% CI", "note"], ["x" * 150, "-1.000 to -0.500", note]]
    ).splitlines()
    assert max(map(len, lines)) <= 120
    assert "-1.000 to -0.500" in lines[1]
    assert "".join(lines).count("x") == 150
    assert [word for line in lines for word in line.split() if "word" in word] == note.split()


def test_columns_that_do_not_fit_follow_beside_those_that_name_the_rows():
    rows = [
        [who, task, *(f"{at}{task:.>9}" for at in range(12))] for who, task in ["hH", "ax", "ay"]
    ]
    first, second = (
        [line.split() for line in each.splitlines()] for each in to_text(rows).split("\n\n")
    )
    assert [one + other[2:] for one, other in zip(first, second, strict=True)] == rows
    assert [row[:2] for row in second] == [row[:2] for row in rows]
