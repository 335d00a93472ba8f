"""Files with one header are read in one query, and each row still knows its file and number."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from xlbayes import analyze
from xlbayes.errors import InputError
from xlbayes.tables.table import PART, ROW, column, read_table, read_together, runs

CELLS = st.sampled_from(["1", "é", "two\nlines", 'a "mark"', "x,y"])
ROWS = st.lists(st.just(()) | st.just(("a", "b")) | st.tuples(CELLS, CELLS), max_size=4)
FILES = st.tuples(st.integers(0, 2), ROWS, st.sampled_from(["\n", "\r\n"]), st.booleans())


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(FILES, min_size=2, max_size=4))
def test_each_row_keeps_its_file_and_number(tmp_path, files):
    tables, expected = [], []
    for part, (titles, rows, ending, is_ended) in enumerate(files):
        text = io.StringIO()
        csv.writer(text, lineterminator=ending).writerows([*[["A title"]] * titles, "ab", *rows])
        path = tmp_path / f"{part}.csv"
        path.write_bytes((text.getvalue() if is_ended else text.getvalue().rstrip()).encode())
        tables.append(read_table(path, ["a", "b"]))
        numbered = enumerate(rows, titles + 2)
        expected += [(part, at, *row) for at, row in numbered if row not in [(), ("a", "b")]]
    (run,) = runs(tables)
    assert read_together(run, column(0), column(1)).select(PART, ROW, "0", "1").rows() == expected


def written(folder, *texts):
    paths = [folder / f"p{at}.csv" for at in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


def test_a_run_ends_where_the_header_or_separator_changes(tmp_path):
    paths = written(tmp_path, "a,b\n1,2", "a,b\n3,4", "b,a\n5,6", "b;a\n7;8", "b;a\n9;0")
    assert [len(run) for run in runs(read_table(path, "ab") for path in paths)] == [2, 1, 2]


def test_remarks_empty_files_and_faults_are_put_down_to_their_own_files(tmp_path):
    rows = "s,r\nold,old\nold,old\nold,new\nnew,new\n"
    keywords = {"stimulus": "s", "signal": "old", "response": "r", "by": "file"}
    paths = written(tmp_path, "s,r\n", rows, rows + "old,old\n", rows)
    assert analyze.trials(paths, **keywords).tables["results"]["file", "hits"].rows() == [
        ("p1", 2),
        ("p2", 3),
        ("p3", 2),
    ]
    rows = "s,r,who\nold,old,{0}\nold,new,{0}\nnew,new,{0}\n"
    paths = written(tmp_path, rows.format(1) + "(3 rows)\n", "s,r,who\n", rows.format(2))
    methods = analyze.trials(paths, **keywords | {"by": "who"}).methods
    assert "p0.csv: Skipped the remark '(3 rows)' in row 5." in methods
    assert "p1.csv, which has no rows" in methods
    paths[2].write_text(rows.format(2) + "new,new,2,more\n")
    with pytest.raises(InputError, match=r"p2\.csv, row 5 has more cells"):
        analyze.trials(paths, **keywords)
