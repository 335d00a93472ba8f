"""Which rows, answers, people and items are read, and what the methods say of them."""

from pathlib import Path
from string import ascii_lowercase

import numpy as np
import polars as pl
import pytest

import xlbayes as xb
from tests.analysis.rows import session, table
from tests.support import contents, load
from tests.tables.saving import as_xlsx
from xlbayes import AmbiguityError, InputError
from xlbayes.analysis.reading import classes, items, measures, names, preview

CELLS = ["hits", "misses", "false_alarms", "correct_rejections", "missing"]
ONE = table("kind,key", session())


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(*texts):
    paths = [Path(f"{name}.csv") for name in ascii_lowercase[: len(texts)]]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def trials(*texts, **options):
    answers = {} if "correct" in options else {"response": "key", "yes": "y"}
    return xb.analyze.trials(saved(*texts), stimulus="kind", signal="old", **answers | options)


def counts(found):
    return found.tables["results"].select(CELLS).rows()


def says(found, *sentences):
    for each in sentences:
        assert each in found.methods


def test_the_methods_of_a_plain_file():
    found = trials(ONE)
    says(
        found,
        "The data were 40 rows from a.csv. None was left out.",
        "All rows were pooled.",
        "yes if key was “y”, and no if it was “n”.",
    )
    assert "Files left out" not in found.methods


def test_the_methods_count_what_each_rule_left_out():
    rows = session(before="1,a,") | {"1,b,old,y": 2, "1,c,old,y": 3, "9,a,old,y": 4, "1,a,,y": 1}
    rows |= session(before="1,d,")
    text = table("rt,part,kind,key", rows)
    found = trials(text, text, where=["part=a", "part=c", "part=d", "part!=c", "rt<5"], by="part")
    assert counts(found) == [(36, 4, 8, 32, 0)] * 2
    says(
        found,
        "180 rows from a.csv, b.csv. Of these, 20 were left out: 4 because part is not a or c or "
        "d; 6 because part is c; 8 because rt is not < 5; 2 because kind is missing.",
        "pooled across 2 files within each part (2 groups)",
    )
    says(trials(ONE + ",y\n"), "Of these, 1 was left out")
    says(trials(ONE, ONE, by="file"), "pooled within each file (2 groups)")


def test_the_methods_count_observations_where_rows_stand_for_many():
    text = "kind,key,n\nold,y,1800\nold,n,200\nnew,y,400\nnew,n,1600\n,y,7\nodd,y,0\n"
    says(
        trials(text, count="N"),
        "6 rows from a.csv, which by n stood for 4,007 observations. Of these, 7 were left out",
    )


def test_the_methods_name_each_file_that_gave_nothing():
    kept, dropped = (table("part,kind,key", session(before=f"{part},")) for part in "ab")
    says(
        trials(kept, dropped, "", "part,kind,key\n", where="part=a"),
        "80 rows from a.csv, b.csv.",
        "Files left out: b.csv, which has no row that was kept; c.csv, which is empty; d.csv, "
        "which has no rows.",
    )


@pytest.mark.parametrize(
    ("texts", "options", "words"),
    [
        ([""], {}, "a.csv is empty"),
        (["kind,key\n", "kind,key\n"], {}, "a.csv has no rows under its header"),
        (["kind,ky\nold,y\n", "kind,kye\nold,y\nnew,n\n"], {}, "^b.csv"),
        ([ONE, "consent\n" + "given\n" * 21], {}, "^b.csv.*no column"),
        ([ONE], {"missing": "rt=9"}, "no analysed column 'rt'"),
        ([ONE], {"exact": "key", "merge": "KEY"}, "`exact` and `merge` both name key"),
        ([ONE], {"keep_empty": "key", "drop_empty": "key"}, "`drop_empty` both name key"),
        ([ONE], {"no": "Y"}, "`yes` and `no` both name y"),
        ([ONE], {"where": "key=z"}, r"`where`: key has no value 'z'. It has: n \(18\), y \(22\)"),
        ([ONE], {"where": ["key=y", "key!=y"]}, "in all 22, key is y"),
        ([ONE], {"where": "key!=z"}, "`where`: key has no value"),
        ([ONE], {"participant": "key", "between": "key"}, "`between` names the participants"),
        ([ONE], {"correct": "kind"}, "`correct`: kind must hold 1 and 0.* has: new"),
        (["kind,key,rt\nold,y,1\n"], {"where": "rt<x"}, "`where`: the limit for rt is 'x'"),
        (["kind,key,x\n,y,1\n,n,1\nold,,1\n"], {}, "kind and key.*row 4 and a.csv, row 2"),
        (["kind,key\n,y\n"], {}, "`signal`: kind has no value 'old'"),
        (["kind,key,n\nold,y,0\n"], {"count": "n"}, "in all 1, n is 0"),
        (["kind,key,n\nold,y,5%\n"], {"count": "n"}, "n has percentages"),
        (["kind,key,n\nold,y,1\nold,n,2e15\n"], {"count": "n"}, "row 3: a count must be"),
        (["kind,key,file\nold,y,x\n"] * 2, {"by": "file"}, "Write by='filename' for the file's"),
    ],
)
def test_a_refusal_names_its_cause(texts, options, words):
    with pytest.raises(InputError, match=words):
        trials(*texts, **options)


def test_a_file_is_not_counted_twice():
    (path,) = saved(ONE)
    with pytest.raises(InputError, match="given twice"):
        xb.analyze.trials([path, path.resolve()], stimulus="kind", signal="old", response="key")


def test_a_session_of_at_most_half_the_rows_may_have_stopped_before_its_trials():
    found = trials(ONE, "consent\n" + "given\n" * 20, "consent\n")
    says(found, "b.csv, which lacks the trials' columns; c.csv, which has no rows.")


def test_a_column_called_file_leaves_filename_for_the_files_name():
    text = table("file,kind,key", session(before="x.png,"))
    assert trials(text, by="file").tables["results"].row(0)[0] == "x.png"
    assert trials(text, text, by="filename").tables["results"][:, 0].to_list() == ["a", "b"]


def test_progress_has_a_step_for_each_file_and_one_for_the_analysis():
    steps = []
    trials(ONE, ONE, progress=lambda *step: steps.append(step))
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]
    preview.pooled(saved(ONE, ""), None, None, lambda *step: steps.append(step))
    assert steps[4:] == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a,b\n1,2\n(1 row)\n,Made in May\n", 1),
        ("a,b,c\n1,2,3\nThe end,The end,\n", 1),
        ("a,b\n1,2\n" + "".join(f"Note {n}\n" for n in range(11)), 2),
        ("a,b\n(no rows)\n", 1),
        ("a\nold word\nnew word\n", 2),
        ("a,b\n1,2\nalone \n", 2),
        ("a,b\nold word,2\nold word\n", 2),
        ("a,b\n1,2\nold word,old word\n", 2),
        ("a,b,c\n1,2,3\nold word,new word,\n", 2),
    ],
    ids=range(9),
)
def test_only_a_lone_phrase_under_the_table_is_a_remark(text, rows):
    found = xb.analyze.preview(*saved(text))
    lines = text.count("\n")
    assert found.rows == rows
    assert [int(note.split()[-1][:-1]) for note in found.notes] == [*range(lines, rows + 1, -1)]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("correct", "incorrect"), ("Right", "Wrong"), ("yes", "no"), ("y", "n"), ("T", "F"),
        ("1", "0"), ("hit", "miss"), ("CR", "FA"), ("correct rejection", "false alarm"),
        ("correct", "error"),
    ],
)  # fmt: skip
def test_the_usual_words_for_right_and_wrong(right, wrong):
    found = trials(table("kind,ok", session((18, 2, 16, 4), right, wrong)), correct="ok")
    assert counts(found) == [(18, 2, 4, 16, 0)]
    says(
        found,
        f"match the stimulus if ok was “{right}”, and to be the other one if it was “{wrong}”.",
        "Without `response`, a timeout",
    )


@pytest.mark.parametrize(("code", "options"), [("0", {}), ("1", {"incorrect": 1})])
def test_someone_who_was_never_right(code, options):
    text = table("kind,ok", {f"old,{code}": 3, f"new,{code}": 2})
    found = trials(text, correct="ok", below_chance="keep", **options)
    assert counts(found) == [(0, 3, 2, 0, 0)]
    says(found, f"if ok was “{1 - int(code)}”")


@pytest.mark.parametrize(
    ("key", "ok", "options", "expected", "words"),
    [
        ("-1", 0, {}, (9, 1, 2, 8, 1), "no answer if key was “-1”."),
        ("-1", 1, {}, (10, 1, 2, 8, 0), "key showed no timeouts."),
        ("", 0, {}, (9, 1, 2, 8, 1), "no answer if key was (empty)."),
        ("x", 0, {"missing": "key=x"}, (9, 1, 2, 8, 1), "no answer if key was “x”."),
        ("skip", 0, {}, (9, 1, 2, 8, 1), "no answer if key was “skip”."),
        ("skip", 0, {"no": "skip"}, (9, 2, 2, 8, 0), "key showed no timeouts."),
    ],
)
def test_a_response_beside_accuracy_shows_only_timeouts(key, ok, options, expected, words):
    rows = {"old,f,1": 9, "old,j,0": 1, "new,f,0": 2, "new,j,1": 8, f"old,{key},{ok}": 1}
    found = trials(table("kind,key,ok", rows), correct="ok", response="key", **options)
    assert counts(found) == [expected]
    says(found, words)


def test_the_usual_pairs_of_answers_and_words_for_none():
    pairs = """0 1, 2 1, n y, no yes, new old, n o, f t, absent present, noise signal,
    different same, right left, negative positive, neg pos, nogo go, n j, nein ja,
    j f, k d, l s, l a, p q, i e, m z, m x, m c"""
    assert all(classes.are_opposites(*pair.split()) for pair in pairs.split(","))
    assert not classes.are_opposites("y", "t")
    assert all(map(classes.means_no_answer, ["timeout", "too slow", "no_resp", "nr", "-99", "?"]))
    assert not any(map(classes.means_no_answer, ["no", "9", "-1", "slow"]))


@pytest.mark.parametrize("time", ["0", "-1", "-99", "-999"])
def test_a_time_that_stands_for_no_key_is_not_taken_for_a_fast_answer(time):
    rows = {"old,y,400": 18, f"old,,{time}": 2, "new,y,400": 4, f"new,,{time}": 16}
    with pytest.raises(AmbiguityError) as asked:
        trials(table("kind,key,rt", rows), no="", where="rt>200")
    assert asked.value.readings[0].options == {"keep_empty": ["rt"], "missing": [f"rt={time}"]}


def test_the_column_that_most_clearly_names_people_is_the_participant():
    columns = ["file", "pp", "worker_id", "Subject Nr"]
    assert [names.participant_among(columns[:n]) for n in range(5)] == [None, 0, 1, 2, 3]
    assert names.participant_among(["subject", "reader", "id"]) is None
    assert [names.person_column(columns[:n]) for n in (2, 3, 4)] == [None, *columns[2:]]
    assert [names.identifies(each) for each in ("s", "Pet name", "surname", "block")] == [
        1,
        1,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("people", "n", "is_pooled"),
    [("aabb", 1, True), ("abcd", 1, False), ("abcd", 2, True), ("aa  ", 1, False)],
)
def test_intervals_are_left_out_only_where_several_people_repeat(people, n, is_pooled):
    rows = "".join(f"{who},{row},{n}\n" for who, row in zip(people, session(), strict=True))
    found = trials(f"subject,kind,key,n\n{rows}", count="n", below_chance="keep")
    assert (found.tables["results"]["dprime_low"][0] is None) == is_pooled
    assert ("add participant='subject'" in found.methods) == is_pooled


def test_groups_with_their_own_people_keep_namesakes_apart():
    rows = {}
    for before in ("1,x,", "2,x,", "1,y,", "2,y,", ",y,"):
        rows |= session(before=before)
    found = trials(table("who,group,kind,key", rows), participant="who", between="group")
    assert found.tables["wide"][:, :2].rows() == [("1", "x"), ("1", "y"), ("2", "x"), ("2", "y")]
    says(found, "Each value of group had people of its own.", "It omits (empty) (y).")


def test_too_many_groups_are_refused():
    frame = pl.DataFrame({"x": np.arange(100_489) // 317, "y": np.arange(100_489) % 317, "s": 1})
    with pytest.raises(InputError, match="by='y' makes more than the limit of 100,000 groups"):
        xb.analyze.trials(
            frame.with_columns(r=1), stimulus="s", signal=1, response="r", by=["x", "y"]
        )


def ratings(levels, **options):
    """Signals get each level once more than the one below it, and noise once less."""
    rows = [("old", each) for at, each in enumerate(levels) for _ in range(at + 1)]
    rows += [("new", each) for at, each in enumerate(levels) for _ in range(len(levels) - at)]
    frame = pl.DataFrame(rows, ["kind", "sure"], orient="row")
    return xb.analyze.ratings(frame, stimulus="kind", signal="old", rating="sure", **options)


@pytest.mark.parametrize(
    "order",
    [
        ["No, surely", " Unsure ", "Yes, I think", "Yes, surely"],
        "No, surely,Unsure,Yes, I think,Yes, surely",
        "no, surely, Unsure, 'Yes, I think', \"Yes, surely\"",
        "No, surely,No, I think,Unsure,Yes, I think,Yes, surely",
    ],
)
def test_words_with_commas_in_them_are_put_in_order(order):
    found = ratings(["No, surely", "Unsure", "Yes, I think", "Yes, surely"], order=order)
    assert found.tables["results"]["auc_empirical"][0] == pytest.approx(0.75)
    assert ("No, I think" in found.methods) == ("No, I think" in order)
    says(found, "No, surely", "Yes, I think")


@pytest.mark.parametrize(
    ("levels", "options", "words"),
    [
        (["low", "mid", "high"], {}, "row 0: sure is 'low'.*list them with `order`"),
        (["low", "mid", "high"], {"order": "low,high"}, "`order` must list each.*`missing`"),
        (
            ["low", "mid", "high"],
            {"order": "low,mid,high,Low"},
            "must list each value of sure once",
        ),
        (["1", "2"], {"missing": [1, 2]}, "sure has no ratings"),
    ],
)
def test_what_is_no_rating_scale_is_refused(levels, options, words):
    with pytest.raises(InputError, match=words):
        ratings(levels, **options)


def test_a_slider_with_too_many_values_must_be_cut_into_levels():
    frame = pl.DataFrame({"kind": np.arange(201) % 2, "sure": range(201)})
    with pytest.raises(InputError, match=r"201 different values.*bins='6'"):
        xb.analyze.ratings(frame, stimulus="kind", signal=1, rating="sure")


def test_numbered_columns_are_items_if_there_are_four_of_a_kind_and_eight_in_all():
    old, loop = [f"old_{n}" for n in range(4)], [f"{n}_Q5" for n in range(4)]
    kinds = dict.fromkeys(old, "old") | dict.fromkeys(loop, "Q5")
    others = [f"{n}{end}" for n in range(4) for end in ("", "_Q6_Page Submit", "_Q5_TEXT", " a?")]
    assert items.items_of([*old, *loop, *others, "new1", "new2", "new3"]) == kinds
    for header in ([*old, "old_4", "old_5", "old_6"], [*kinds, "OLD_1"], [*kinds, "Item name"]):
        assert items.items_of(header) == {}


def test_a_survey_is_read_as_a_row_for_each_item():
    header = ",".join(f"{kind}{n}" for kind in ("old", "new") for n in range(4))
    (path,) = saved(f"who,{header}\np,y,y,y,n,n,n,n,n\nq,y,y,n,n,y,n,n,\n")
    codes = xb.analyze.preview(path).codes
    assert codes["item name"] == dict.fromkeys(header.split(","), 2)
    assert codes["item kind"] == {"new": 8, "old": 8}
    assert codes["item answer"] == {"": 1, "n": 9, "y": 6}
    found = xb.analyze.trials(
        path, stimulus="Item kind", signal="old", response="item answer", yes="y", by="who"
    )
    assert counts(found) == [(3, 1, 0, 4, 0), (2, 2, 1, 2, 1)]
    says(found, "old0, old1, old2, old3 and 4 more was read as an item", "if item kind was")


def test_a_preview_pools_the_codes_of_its_files_and_shows_the_head_of_the_first():
    first = "Kind,n,few,\n" + "".join(f"old,{n},{n % 200},x\n" for n in range(201))
    paths = saved("", first, "kind,few,file\nOLD,0,x\nnew,0,x\n")
    paths[2].write_bytes(paths[2].read_bytes() + b"new,0,\xe9\n")
    found = preview.pooled(paths, None, None)
    assert (found.rows, found.encoding, len(found.head)) == (204, "cp1252", 20)
    assert found.head.row(19) == ("old", "19", "19", "x")
    assert found.codes == {
        "Kind": {"new": 2, "OLD": 202},
        "n": {},
        "few": {str(n): 1 for n in range(200)} | {"0": 5},
        "file": {"x": 2, "é": 1},
    }
    assert [note[:12] for note in found.notes] == ["c.csv is not", "a.csv is emp"]
    assert found.sample.row(-1) == ("new", "", "0", "é")
    assert found.sample_files.name == "filename"
    assert found.sample_files.to_list() == ["b.csv"] * 201 + ["c.csv"] * 3


def test_a_preview_samples_the_first_rows_and_others_from_all_over():
    frame = pl.DataFrame({"n": range(10_000)})
    found = xb.analyze.preview(frame)
    rows = found.sample["n"].cast(int).to_list()
    assert (len(rows), rows[:2000], found.encoding) == (4000, [*range(2000)], "")
    assert rows == sorted(set(rows))
    assert np.mean(rows[2000:]) == pytest.approx(6000, rel=0.03)
    for files, each in [(4, 1000), (101, 40)]:
        assert len(preview.pooled([frame.head(1001)] * files, None, None).sample) == files * each


def test_a_preview_of_empty_files_names_the_first():
    with pytest.raises(InputError, match=r"a\.csv is empty"):
        preview.pooled(saved("", ""), None, None)


def test_the_methods_name_the_sheet_and_the_first_twelve_files():
    Path("t.xlsx").write_bytes(as_xlsx([line.split(",") for line in ONE.split()]))
    options = {"stimulus": "kind", "signal": "old", "response": "key", "yes": "y"}
    says(xb.analyze.trials("t.xlsx", sheet="Sheet", **options), "from t.xlsx (sheet Sheet). None")
    says(trials(*[ONE] * 13), "k.csv, l.csv and 1 more.")


def test_files_with_a_column_called_file_are_told_apart_by_filename():
    usual, reversed_keys = (
        table("file,kind,key", session(each, before="x.png,"))
        for each in [(38, 2, 2, 38), (2, 38, 38, 2)]
    )
    with pytest.raises(AmbiguityError, match="filename"):
        trials(usual, reversed_keys)


def test_an_empty_last_column_does_not_make_a_stopped_session_look_renamed():
    found = trials(table("who,kind,key", session(before="p,")), "who,kind,\np,,\n")
    says(found, "b.csv, which lacks the trials' columns")


def test_a_series_without_any_time_is_refused():
    with pytest.raises(InputError, match="No rows are left: in all 2, when is missing"):
        xb.analyze.forecasts(
            saved("p,y,when\n0.2,1,\n0.3,0,\n"), forecast="p", outcome="y", event=1, time="when"
        )


def test_rows_count_for_each_score_that_they_have():
    text = "y,a,b,n\n1,3,4,1\n0,1,2,1\n1,2,5,1\n0,4,1,1\n1,,3,2\n0,5,,3\n0,,,4\n"
    options = {"label": "y", "positive": 1, "count": "n"}
    says(
        xb.analyze.roc(saved(text), score=["a", "b"], **options),
        "4 because every score is missing",
        "Rows that lacked a score counted for the others only: 2 for a, 3 for b.",
    )
    says(xb.analyze.roc(saved(text), score="a", **options), "6 because a is missing")


def test_decimal_commas_are_settled_only_if_every_file_has_semicolons():
    semicolons = "y;a\n1;3,125\n0;1,250\n"
    options = {"label": "y", "positive": 1, "score": "a"}
    assert xb.analyze.roc(saved(semicolons, semicolons), **options).tables["results"]["auc"][0] == 1
    with pytest.raises(AmbiguityError, match=r"a\.csv, row 2: a is '3,125'"):
        xb.analyze.roc(saved(semicolons.replace(";", "\t"), semicolons), **options)


def test_a_group_is_named_by_its_values_or_as_all_rows():
    options = {"forecast": "p", "outcome": "y", "event": 1}
    (path,) = saved("p,y,a,b\n0.2,0,x,1\n0.7,1,x,1\n")
    for by, name in [([], "All rows. "), (["a", "b"], "a x, b 1. ")]:
        book = load(xb.analyze.forecasts(path, by=by, **options).xlsx())
        assert any(str(cell).startswith(name) for cell in contents(book).values())


def measure(*values, **more):
    return measures.Measure(measures.Role.CONFIDENCE, "c", "c", np.array(values, float), **more)


@pytest.mark.parametrize(
    ("answered", "ranks", "levels"),
    [
        ([1, 1, 1, 1], [2, 0, -1, 1], ["0.5%", "20%", "100%"]),
        ([1, 0, 1, 1], [1, -1, -1, 0], ["20%", "100%"]),
        ([0, 1, 0, 1], [-1, 0, -1, 1], ["0.5%", "20%"]),
        ([0, 0, 1, 0], [2, 0, -1, 1], ["0.5%", "20%", "100%"]),
    ],
)
def test_a_scale_has_the_levels_that_were_used_with_an_answer(answered, ranks, levels):
    found = measure(100, 0.5, np.nan, 20, unit="%").scale(np.array(answered, bool))
    assert (list(found.rank), found.names) == (ranks, levels)


@pytest.mark.parametrize(
    ("sides", "distances"),
    [
        ([0, 0, 1, 1], [1.5, 0.5, 0.5, 3.5]),
        ([1, 0, 0, 0], [0.5, 0.5, 1.5, 4.5]),
        ([0, 1, 0, 1], [2.5, 1.5, 0.5, 2.5]),
    ],
)
def test_a_scale_is_folded_where_the_answer_changes_or_else_in_its_middle(sides, distances):
    found = measures.folded(measure(1, 2, 3, 6, words="abcdefg"), np.array(sides))
    assert (list(found.values), found.words) == (distances, ())
    assert measures.sides_apart(measure(1, 2, 2, 3), np.array([0, 0, 1, 1])) is None


def test_a_word_may_mark_a_missing_rating():
    found = ratings(["low", "mid", "high", "skip", ""], order="low,mid,high", missing="skip")
    says(found, "12 because sure is missing")


def test_a_message_lists_thirty_values():
    rows = "".join(f"old,y,{n}\n" for n in range(31))
    with pytest.raises(InputError, match=r"29 \(1\) and 1 more\.$"):
        trials(f"kind,key,n\n{rows}", where="n=x")


def test_a_message_counts_the_trials_that_rows_stand_for():
    with pytest.raises(InputError, match=r"It has: new \(1,200\), old \(5\)"):
        trials("kind,n\nold,5\nnew,1200\n", correct="kind", count="n")


def test_forecasts_that_are_all_missing_are_refused():
    with pytest.raises(InputError, match="in all 2, p is missing"):
        xb.analyze.forecasts(saved("y,p\n1,\n0,\n"), forecast="p", outcome="y", event=1)


def test_each_of_several_files_has_its_own_remark_header_and_row_numbers():
    first = f"Title\n{ONE}The end"
    found = trials(first, "kind,key\n", f"{ONE}{ONE}The end\n", ONE, by="file")
    assert counts(found) == [(18, 2, 4, 16, 0), (36, 4, 8, 32, 0), (18, 2, 4, 16, 0)]
    says(
        found,
        "a.csv: Skipped the remark 'The end' in row 43.",
        "b.csv, which has no rows",
        "c.csv: Skipped the repeated header in row 42.",
        "c.csv: Skipped the remark 'The end' in row 83.",
    )
    with pytest.raises(InputError, match=r"^b\.csv, row 42 has more cells.* holds ','"):
        trials(ONE, f"{ONE}old,y,1\nold,y,2\n")


def test_files_of_one_name_are_told_apart_by_their_ending_or_their_folder():
    Path("x").mkdir()
    options = {"stimulus": "kind", "signal": "old", "response": "key", "yes": "y", "by": "file"}
    for paths in (["a.csv", "A.txt"], ["a.csv", str(Path("x/a.csv"))]):
        for path in paths:
            Path(path).write_text(ONE)
        assert set(xb.analyze.trials(paths, **options).tables["results"]["file"]) == set(paths)


def test_a_column_that_starts_late_is_not_taken_for_a_split_record():
    text = table("kind,key", {"old,": 1000, ",y": 1} | session())
    assert counts(trials(text, no="n", missing="key=")) == [(18, 2, 4, 16, 1000)]


def test_an_empty_value_fails_a_filter_unless_it_is_kept():
    rows = session(before="a,1,") | session(before=",1,") | session(before="a,,")
    text = table("part,rt,kind,key", rows)
    for options, hits in [
        ({"require": "rt"}, 36),
        ({"where": "part=a"}, 36),
        ({"where": "part=a", "keep_empty": "part"}, 54),
        ({"where": ["part=a", "rt>0"], "keep_empty": "rt", "drop_empty": "part"}, 36),
        ({"where": "part!=a"}, 18),
    ]:
        assert counts(trials(text, **options))[0][0] == hits, options
    says(trials(text, require="rt"), "40 because rt is empty")


def test_rows_that_were_to_be_dropped_are_not_asked_about_for_another_empty_value():
    text = table("part,rt,kind,key", {"a,1,old,y": 9, "a,1,new,y": 2, ",,old,n": 1, ",,new,n": 8})
    options = {"no": "n", "where": ["part=a", "rt>0"]}
    with pytest.raises(AmbiguityError):
        trials(text, **options)
    assert counts(trials(text, drop_empty="part", **options)) == [(9, 0, 2, 0, 0)]
