import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables.saving import as_csv
from xlbayes import InputError


def cells(table):
    return [row for _, row in table.rows()]


def unquoted(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


@given(
    marks=st.dictionaries(
        st.tuples(st.integers(0, 7), st.integers(0, 3)),
        st.sampled_from(['"', '"Wait', 'here"', 'a 12" ruler', '"No" he said']),
        max_size=3,
    ),
    separator=st.sampled_from(",;\t"),
    end=st.sampled_from(["\n", "\r\n"]),
)
def test_stray_marks_never_lose_a_row(read, marks, separator, end):
    rows = [[f"p{n}", ["old", "new"][n % 2], "yn"[n % 3 > 0], f"word{n}"] for n in range(8)]
    for (row, column), mark in marks.items():
        rows[row][column] = mark
    try:
        found = cells(read(unquoted([list("abcd"), *rows], separator, end)))
    except InputError as error:
        assert len(marks) > 1, error  # noqa: PT017
        assert "ow " in str(error)  # noqa: PT017
    else:
        # Two marks on one line may be a quoted value, which no reader can tell.
        assert len(found) == 8
        if len({row for row, _ in marks}) == len(marks):
            assert found == rows


@pytest.mark.parametrize(
    ("separator", "rows"),
    [
        (",", [["old", "y", '"'], ["new", "n", '"'], ["old", "n", ""]]),
        (",", [['"Wait', "old", "y"], ['here"', "new", "n"], ["x", "old", "n"]]),
        (";", [["s1", "Ann", '"'], ["s2", "Bob", ""], ["s3", "Cy", '"']]),
        (",", [["p1", "x", "y"], ['"', '"', "n"]]),
        ("\t", [['"Wait', 'here"', "n"]]),
        (",", [["1", '12"', "y"], ["2", '5" or 6"', "n"]]),
        (", ", [["old", "y", '"'], ["old", "n", '"']]),
    ],
)
def test_marks_that_enclose_no_cell_are_text(read, separator, rows):
    table = read(unquoted([list("abc"), *rows], separator))
    assert table.rows() == list(enumerate(rows, 2))


def test_the_first_stray_mark_is_noted(read):
    (note,) = read('Title\na,b,c\n0,"x\ny",z\n1,old,"\n2,new,\n3,old,"\n').notes
    assert "in row 4 " in note
    assert "in row 2 " in read('a, b\n1, "Wait\n').notes[0]
    assert not read('a,b,c\n1,12",x\n2,"No" he said\n').notes


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ('a,b,c\nold,y\nold,n,"\nnew,n\nnew,y\nnew,n,"\n', 3),
        ('a,b,c,d,e,f\nold,y\nold,n,"\nold,y\nnew,y\nnew,n,"\n', 3),
        ('a,b\nAnn,"\nBob,\nCy,"\n', 2),
        ('a,b\n1,"x\n2,y"\n', 2),
        ('a,b,c,d\np0,"\np1,old\np2,old,y,1\np3,",y,7\np4,old\n', 2),
        ('a,b,c\np0,7,"<p>\nrgb(0,0,0)"\np1,7,new\n', 2),
        ('a,b,c\n1,"two\nlines",x\n2,"Lee, Ann,x\n', 3),
        ('a,b\n1,"he said "no"\nand left"\n', 3),
    ],
)
def test_marks_in_doubt_are_refused_with_their_row(read, text, row):
    with pytest.raises(InputError, match=f"t.csv: Row {row} has a quotation mark"):
        read(text)


@pytest.mark.parametrize("width", [2, 3, 10])
@pytest.mark.parametrize("at", [0, -1])
@pytest.mark.parametrize(
    "cell",
    [
        "- good start\n- see me",
        "Good\nsee me, please",
        "Press f, or j.\n\nBe quick, and be right.\nReady, then?",
        "Marks:\n3,5 for style\nand no more",
        '{\n"x":1,\n"y":[2,3]\n}',
        "Dear Ann,\nwell done.\nYours,\nB",
        ",",
    ],
)
def test_real_cells_of_several_lines_are_kept(read, width, at, cell):
    rows = [[str(n)] * width for n in range(4)]
    rows[1][at] = rows[2][at] = cell
    table = read(as_csv([list("abcdefghij")[:width], *rows]))
    assert (table.rows(), table.notes) == (list(enumerate(rows, 2)), [])


@given(
    rows=st.lists(st.lists(st.text('x1 ",;\t', max_size=5), min_size=3, max_size=3), max_size=5),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(read, rows, separator, quoting):
    table = read(as_csv([list("abc"), *rows], separator, quoting=quoting))
    stripped = [[cell.strip() for cell in row] for row in rows]
    assert cells(table) == list(filter(any, stripped))


def test_spaces_round_quoted_values(read):
    assert cells(read('a, b\n1, "Lee, Ann" \n2, "x"')) == [["1", "Lee, Ann"], ["2", "x"]]


def test_a_stray_mark_in_the_title(read):
    assert cells(read('"Pilot, 12 May\na,b\n1,"x"\n')) == [["1", "x"]]
