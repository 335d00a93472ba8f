"""Filters, groups and files."""

from pathlib import Path

import pytest

from tests.analysis.rows import YES, counts, outcomes, session, table

GO = table("kind,key,rt", session(yes="y,410", no="null,null") | {"new,y,90": 1})


@pytest.mark.parametrize(
    ("sign", "kept"), [("<", 1), ("<=", 3), (">", 4), (">=", 6), ("=", 2), ("==", 2), ("!=", 5)]
)
@pytest.mark.parametrize("cells", [("0.49", "0.50", "0.51"), ("49%", "50%", "51%")])
@pytest.mark.parametrize("bound", ["0.5", "50%"])
def test_each_sign_at_its_boundary(analyze, sign, kept, cells, bound):
    rows = {
        f"{cell},{trial}": n
        for cell, n in zip(cells, (1, 2, 4), strict=True)
        for trial in ("old,y", "new,n")
    }
    found = analyze("trials", table("x,kind,key", rows), f"{YES} --where x{sign}{bound}")
    assert counts(found) == [[kept, 0, 0, kept, 0]]


@pytest.mark.parametrize(("rule", "fast"), [("--where rt>150", 0), ("--require rt", 1)])
def test_a_filter_that_cannot_judge_one_answer(analyze, readings, rule, fast):
    assert outcomes(readings("trials", GO, f"{YES} --no null {rule}")) == {
        "--keep-empty rt": [[18, 2, 4 + fast, 16, 0]],
        "--drop-empty rt": [[18, 0, 4 + fast, 0, 0]],
    }
    analyze("trials", GO, f"{YES} --no null {rule}").asked("18 of the 18 rows where key is “null”")
    assert outcomes(readings("trials", GO, f"{YES} {rule}")) == {
        "--no null --keep-empty rt": [[18, 2, 4 + fast, 16, 0]],
        "--missing key=null": [[18, 0, 4 + fast, 0, 0]],
    }


@pytest.mark.parametrize(
    ("no", "options", "answer"),
    [
        (",0", "--where rt>150", '--no "" --keep-empty rt --missing rt=0'),
        (",-1", "--where rt>150 --no ''", "--keep-empty rt --missing rt=-1"),
        ("withheld,", "--where rt>150", "--keep-empty rt"),
        ("timeout,", "--where rt>150", "--no timeout --keep-empty rt"),
        ("n,", "--where rt=410", "--keep-empty rt"),
        ("n,", "--where RT>150 --where rt<900", "--keep-empty rt"),
    ],
)
def test_other_ways_to_log_no_time(readings, no, options, answer):
    data = table("kind,key,rt", session(yes="y,410", no=no))
    assert counts(readings("trials", data, f"{YES} {options}")[answer]) == [[18, 2, 4, 16, 0]]


def test_practice_timeouts_and_rows_between_trials_are_dropped_unasked(analyze):
    rows = session(yes="y,0.4", no="n,0.5", before="1,") | session(
        (30, 3, 3, 30), "y,1", "n,1", ","
    )
    rows |= {"1,old,None,": 2, "1,new,timeout,": 1, "1,,n,": 99, "1,old,n,0": 30}
    found = analyze(
        "trials", table("main,kind,key,rt", rows), f"{YES} --require main --where rt>0.2"
    )
    assert counts(found) == [[18, 2, 4, 16, 0]]
    assert "198 were left out: 66 because main is empty; 132 because rt is" in analyze.said.stdout


def test_only_the_filter_at_fault_is_named(readings):
    rows = session(yes="y,410", no="None,", before="1,") | session(
        (1, 1, 1, 1), "y,410", "None,", ","
    )
    found = readings(
        "trials", table("main,kind,key,rt", rows), f"{YES} --require main --require rt"
    )
    assert counts(found["--no None --keep-empty rt"]) == [[18, 2, 4, 16, 0]]


def test_a_filter_that_cannot_judge_one_class(readings):
    data = table("y,x,age", {"1,5,60": 9, "0,1,": 8, "0,9,60": 2})
    found = readings("roc", data, "--score x --label y --positive 1 --where age>50")
    assert {options: rows[0]["auc"] for options, rows in found.items()} == {
        "--keep-empty age": "0.8",
        "--drop-empty age": "0",
    }


def test_a_filter_that_cannot_judge_the_noise_trials(readings):
    rows = {"old,y,5": 8, "old,n,5": 8, "new,y,": 3, "new,n,": 7, "new,n,5": 1}
    found = readings("trials", table("kind,key,lag", rows), f"{YES} --where lag>1")
    assert counts(found["--keep-empty lag"]) == [[8, 8, 3, 8, 0]]


def test_text_in_a_row_that_is_already_out_does_no_harm(analyze):
    data = table("block,rt,kind,key", session(before="main,1,") | {"intro,slow,old,y": 1})
    assert counts(analyze("trials", data, f"{YES} --where rt>0 --where block=main"))[0][0] == 18


def test_opposite_answers_are_refused(analyze):
    analyze("trials", GO, f"{YES} --require rt --keep-empty rt --drop-empty RT").refused(
        "both name"
    )


def two(column, a, b):
    rows = session((8, 2, 3, 7), before=f"{a},") | session(before=f"{b},")
    return table(f"{column},kind,key", rows)


@pytest.mark.parametrize(
    ("column", "a", "b"),
    [
        ("participant", "1.1", "1.10"),
        ("participant", "P1", "p1"),
        ("subject_id", "01", "1"),
        ("prolific_pid", "AB", "ab"),
        ("who", "Ab", "aB"),
        ("who", "1.1", "1.10"),
        ("who", "1000", "1e3"),
    ],
)
def test_different_people_are_never_merged(readings, column, a, b):
    found = readings("trials", two(column, a, b), f"{YES} --by {column}")
    apart = found[f"--exact {column}"]
    assert dict(zip((row[column] for row in apart), counts(apart), strict=True)) == {
        a: [8, 2, 3, 7, 0],
        b: [18, 2, 4, 16, 0],
    }
    assert counts(found[f"--merge {column}"]) == [[26, 4, 7, 23, 0]]


def test_a_named_participant_and_a_filter_keep_people_apart_too(analyze, readings):
    analyze("trials", two("who", "AB", "ab"), f"{YES} --participant who").asked("AB and ab")
    data = two("id", "1.1", "1.10") + "2,old,y\n2,new,n\n"
    found = readings("trials", data, f"{YES} --where id=1.10")
    assert counts(found["--exact id"]) == [[18, 2, 4, 16, 0]]
    assert counts(analyze("trials", data, f"{YES} --where id=2")) == [[1, 0, 0, 1, 0]]


@pytest.mark.parametrize(
    ("column", "a", "b"),
    [
        ("level", "Easy", "easy"),
        ("level", "NoGo", "nogo"),
        ("level", "0.5", "0.50"),
        ("level", "1", "TRUE"),
        ("level", "", " "),
        ("participant", "1", "1.0"),
    ],
)
def test_files_may_spell_one_group_differently(analyze, column, a, b):
    for name, value in [("a.csv", a), ("b.csv", b)]:
        Path(name).write_text(table(f"{column},kind,key", session(before=f"{value},")))
    rows = analyze("trials", ["a.csv", "b.csv"], f"{YES} --by {column}")
    assert (counts(rows), rows[0][column]) == ([[36, 4, 8, 32, 0]], a or "(empty)")


def test_files_are_never_merged_by_name(analyze):
    for name in ("1.1.csv", "1.10.csv"):
        Path(name).write_text(table("kind,key", session()))
    rows = analyze("trials", ["1.1.csv", "1.10.csv"], f"{YES} --by file")
    assert [row["file"] for row in rows] == ["1.1", "1.10"]
    assert counts(analyze("trials", ["1.1.csv", "1.10.csv"], f"{YES} --where file=1.1"))[0][0] == 18


@pytest.mark.parametrize(
    ("aborted", "why"),
    [
        ("", "is empty"),
        ("kind,key,rt\n", "has no rows"),
        ("started,participant,\n1.2,p3,\n", "lacks the trials' columns"),
        ("kind,rt\nold,1\nnew,1\n", "lacks the trials' columns"),
        ("kind,key,rt\n,,1\n", "has no row that was kept"),
    ],
)
def test_an_aborted_session_is_listed(analyze, aborted, why):
    Path("a.csv").write_text(aborted)
    Path("b.csv").write_text(table("kind,key,rt", session(yes="y,1", no="n,1")))
    rows = analyze("trials", ["a.csv", "b.csv"], f"{YES} --by file")
    assert (counts(rows), rows[0]["file"]) == ([[18, 2, 4, 16, 0]], "b")
    assert f"Files left out: a.csv, which {why}." in analyze.said.stdout
    analyze("trials", ["a.csv", "b.csv"], f"{YES} --by rtt").refused("b.csv", "Did you mean 'rt'")
    analyze("trials", ["a.csv"], YES).refused()


@pytest.mark.parametrize(
    ("header", "four"), [("kind,keys", (1, 1, 1, 1)), ("type,answer", (8, 3, 3, 7))]
)
def test_a_session_with_other_names_for_its_columns_is_refused(analyze, header, four):
    Path("a.csv").write_text(table("kind,key", session()))
    Path("b.csv").write_text(table(header, session(four)))
    analyze("trials", ["a.csv", "b.csv"], YES).refused("b.csv: There is no column")


def test_a_short_session_that_lacks_only_its_group_is_refused(analyze):
    Path("a.csv").write_text(table("g,kind,key", session(before="1,")))
    Path("b.csv").write_text(table("kind,key", session((1, 1, 1, 1))))
    analyze("trials", ["a.csv", "b.csv"], f"{YES} --by g").refused("b.csv: There is no column 'g'")
