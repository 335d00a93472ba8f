"""Files whose rows, people or codes are not what they seem, in each analysis that they fit."""

import random
from io import StringIO

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.analysis.rows import counts, session, table
from xlbayes import AmbiguityError, InputError
from xlbayes import analyze as library

ANSWERED = {"stimulus": "kind", "signal": "old", "response": "key"}
ANALYSES = {
    "trials": ANSWERED,
    "ratings": {"stimulus": "kind", "signal": "old", "rating": "rating"},
    "confidence": ANSWERED | {"confidence": "sure"},
    "roc": {"label": "kind", "positive": "old", "score": "rating"},
    "forecasts": {"outcome": "kind", "event": "old", "forecast": "chance"},
    "choices": {"choice": "key", "risky": "old", "payoff": "rating"},
}
UNORDERED = [name for name in ANALYSES if name != "choices"]


def study(seed=0, people=4, trials=60, groups=("young", "old")):
    """Each group numbers its people from 1."""
    rng, rows = random.Random(seed), []
    for group in groups:
        for person in range(1, people + 1):
            for trial in range(trials):
                rating = min(6, max(1, round(rng.gauss(2.8 + 1.4 * (trial % 2), 1.3))))
                answer = ["new", "old"][rating > 3], int(abs(rating - 3.5) + 0.5)
                rows.append([group, person, ["new", "old"][trial % 2], *answer, rating, rating / 8])
    header = ["group", "participant", "kind", "key", "sure", "rating", "chance"]
    return pd.DataFrame(rows, columns=header)


def run_on(name, data, **more):
    return getattr(library, name)(data, **ANALYSES[name] | more)


def question(name, data, **more):
    with pytest.raises(AmbiguityError) as asked:
        run_on(name, data, **more)
    return [dict(each.options) for each in asked.value.readings]


def assert_same(one, other):
    assert list(one.tables) == list(other.tables)
    for name, frame in one.tables.items():
        pd.testing.assert_frame_equal(frame, other.tables[name], rtol=1e-6, obj=name)


@pytest.mark.parametrize("name", UNORDERED)
@settings(max_examples=4)
@given(seed=st.integers(0, 999))
def test_a_table_of_counts_is_asked_about_and_gives_what_its_rows_give(name, seed):
    rows = study(seed, groups=["all"]).drop(columns="group")
    counted = rows.value_counts(sort=False).rename("n").reset_index()
    assert question(name, counted, participant="participant")[0] == {"count": "n"}
    found = run_on(name, counted, participant="participant", count="n")
    assert_same(found, run_on(name, rows, participant="participant"))
    assert "stood for 240 observations" in found.methods


@pytest.mark.parametrize("name", UNORDERED)
def test_a_count_of_a_billion(name):
    counted = (
        study().drop(columns=["group", "participant"]).value_counts().rename("n").reset_index()
    )
    found = run_on(name, counted.assign(n=counted["n"] * 10**9), count="n")
    assert "stood for 480,000,000,000 observations" in found.methods


@pytest.mark.parametrize("count", ["-1", "2.5", "", "many"])
def test_a_count_must_be_a_whole_number(analyze, count):
    data = f"kind,key,n\nold,old,3\nnew,new,{count}\n"
    analyze("trials", data, "--stimulus kind --signal old --response key --count n").refused(
        "row 3"
    )


@pytest.mark.parametrize("name", ANALYSES)
def test_groups_that_each_number_their_people_from_1(name):
    data = study()
    for grouping in ({"by": "group"}, {}):
        readings = question(name, data, participant="participant", **grouping)
        assert readings[0] == {"between": "group"}
    found = run_on(name, data, participant="participant", between="group").tables
    apart = data.assign(participant=data["group"] + data["participant"].astype(str))
    expected = run_on(name, apart, participant="participant", by="group").tables
    compared = "condition_comparisons" if "condition_comparisons" in found else "comparisons"
    assert set(found[compared]["test"]) == {"Welch"}
    pd.testing.assert_frame_equal(found[compared], expected[compared])
    assert len(found["wide"]) == 8
    same = run_on(name, data, participant="participant", by="group", **readings[1]).tables
    assert set(same[compared]["test"]) == {"paired"}


def test_between_gives_welchs_test():
    found = run_on("trials", study(), participant="participant", between="group").tables
    old, young = (each["dprime"] for _, each in found["results"].groupby("group"))
    assert found["comparisons"]["p"][0] == pytest.approx(
        stats.ttest_ind(old, young, equal_var=False).pvalue
    )


@pytest.mark.parametrize("name", ANALYSES)
def test_rounded_ids_are_refused(name):
    data = study(groups=["all"]).assign(
        participant=lambda d: [f"4.1025{n}E+11" for n in d["participant"]]
    )
    with pytest.raises(InputError, match="a spreadsheet has rounded the ids"):
        run_on(name, data, participant="participant")


@pytest.mark.parametrize("name", UNORDERED)
def test_a_column_called_id_is_noticed_as_one_called_participant_is(name):
    data = study(groups=["all"])
    found = run_on(name, data.rename(columns={"participant": "id"}))
    assert_same(found, run_on(name, data))
    assert found.methods == run_on(name, data).methods.replace("one participant", "one id").replace(
        "each participant", "each id"
    ).replace("='participant'", "='id'")


@pytest.mark.parametrize("name", ANALYSES)
def test_one_column_cannot_have_two_roles(name):
    first, _, last, *_ = ANALYSES[name]
    data = study(groups=["all"]).assign(
        kind=lambda d: (d["kind"] == "old") * 1, key=lambda d: (d["key"] == "old") * 1
    )
    codes = {list(ANALYSES[name])[1]: 1, last: ANALYSES[name][first]}
    with pytest.raises(InputError, match="named for two things"):
        run_on(name, data, **codes)


@pytest.mark.parametrize("name", ANALYSES)
def test_a_record_that_is_split_over_rows_is_refused(name):
    data = study(people=1, groups=["all"]).astype(str)
    first = next(iter(ANALYSES[name].values()))
    split = pd.concat([data[[first]], data.drop(columns=first)]).fillna("")
    with pytest.raises(InputError, match="they are in different rows"):
        run_on(name, split)


@pytest.mark.parametrize("name", ["trials", "ratings", "confidence", "roc", "forecasts"])
def test_none_beside_other_grades_may_be_a_class(name):
    data = study(people=1, groups=["all"])
    graded = data.assign(kind=["None", "old", "mild", "old"] * 15)
    as_class, as_missing = question(name, graded)
    assert_same(run_on(name, graded, **as_class), run_on(name, data))
    assert "15 because kind is missing" in run_on(name, graded, **as_missing).methods


@pytest.mark.parametrize("name", ["trials", "confidence"])
@pytest.mark.parametrize("signal", [0, 1])
def test_codes_that_are_shifted_by_one(name, signal):
    data = study(people=1, groups=["all"])
    shifted = data.assign(kind=(data["kind"] == "old") * 1, key=(data["key"] == "old") + 1)
    assert question(name, shifted, signal=signal) == [{"yes": "1"}, {"yes": "2"}]
    found = run_on(name, shifted, signal=signal, yes=signal + 1).tables["results"]["dprime"]
    assert found[0] == pytest.approx(run_on(name, data).tables["results"]["dprime"][0])


@pytest.mark.parametrize("name", ["confidence", "ratings"])
@pytest.mark.parametrize("scale", [lambda r: r, lambda r: 7 - r, lambda r: r - 3 - (r < 4)])
def test_a_two_sided_scale_is_asked_about_and_folded(name, scale):
    data = study(people=1, trials=200, groups=["all"])
    call, keywords = getattr(library, name), ANALYSES["confidence"]
    two_sided = data.assign(sure=scale(data["rating"]))
    with pytest.raises(AmbiguityError, match="two_sided=True"):
        call(two_sided, **keywords)
    found, expected = call(two_sided, **keywords, two_sided=True), call(data, **keywords)
    assert found.table[1][:4] == pytest.approx(expected.table[1][:4])


def test_confidence_from_a_column_of_accuracy():
    data = study(people=1, groups=["all"])
    scored = data.assign(ok=data["kind"] == data["key"]).drop(columns="key")
    assert_same(
        run_on("confidence", scored, response=None, correct="ok"), run_on("confidence", data)
    )


@pytest.mark.parametrize("name", ["trials", "confidence"])
def test_a_row_for_each_screen(name):
    data = study(people=1, groups=["all"])
    scored = data.assign(ok=(data["kind"] == data["key"]) * 1, zone="keyboard")
    screens = pd.concat([scored.assign(ok=0, zone="fixation", key=""), scored]).sort_index(
        kind="stable"
    )
    accuracy = {"response": None, "correct": "ok"}
    (where, _) = question(name, screens, **accuracy)
    assert where == {"where": ["zone=keyboard"]}
    assert_same(run_on(name, screens, **accuracy, **where), run_on(name, data))


def test_feedback_to_someone_who_guesses_is_no_screen(analyze):
    lines = [
        f"{kind},{ok},{'good' if ok else 'bad'}" for kind in ("old", "new") for ok in (0, 1)
    ] * 15
    random.Random(1).shuffle(lines)
    found = analyze(
        "trials", "\n".join(["kind,ok,shown", *lines]), "--stimulus kind --signal old --correct ok"
    )
    assert counts(found) == [[15, 15, 15, 15, 0]]


def test_a_column_of_errors(analyze):
    data = table("kind,error", {"old,0": 18, "old,1": 2, "new,1": 3, "new,0": 17})
    found = analyze("trials", data, "--stimulus kind --signal old --correct error --incorrect 1")
    assert counts(found) == [[18, 2, 3, 17, 0]]


@pytest.mark.parametrize(
    "order",
    [
        lambda d: d[::-1],
        lambda d: d.sample(frac=1, random_state=0),
        lambda d: d.sort_values("trial", key=lambda t: t.astype(str)),
    ],
)
def test_choices_that_are_not_in_order(order):
    data = study(people=1, groups=["all"]).assign(trial=range(1, 61)).drop(columns="participant")
    assert question("choices", order(data))[0] == {"trial": "trial"}
    assert_same(run_on("choices", order(data), trial="trial"), run_on("choices", data))


def test_trial_numbers_that_start_again_in_each_block_are_in_order():
    data = study(people=1, groups=["all"])
    assert_same(run_on("choices", data.assign(trial=[*range(10)] * 6)), run_on("choices", data))


def test_one_persons_choices_need_no_participant_and_several_peoples_do():
    alone = run_on("choices", study(people=1, groups=["all"]))
    named = run_on("choices", study(people=1, groups=["all"]), participant="participant")
    assert alone.tables["results"]["bic"].tolist() == named.tables["results"]["bic"].tolist()
    assert alone.xlsx()
    assert question("choices", study(groups=["all"]))[0] == {"participant": "participant"}


@pytest.mark.parametrize(
    ("rows", "brier"),
    [
        ("0.1,0\n0.3,0\n", 0.05),
        ("0.9,1\n0.7,1\n", 0.05),
        ("1.0000000000000002,1\n-1e-17,0\n0.5,1\n0.5,0\n", 0.125),
    ],
)
def test_forecasts_of_one_outcome_or_a_hair_out_of_range(rows, brier):
    data = pd.read_csv(StringIO(f"chance,kind\n{rows}"), dtype=str)
    found = run_on("forecasts", data, event=1)
    assert found.tables["results"]["brier"][0] == pytest.approx(brier)
    assert found.xlsx()


def test_a_misspelt_event_is_not_taken_for_one_that_never_happened():
    with pytest.raises(InputError, match="has no value 'rian'"):
        run_on("forecasts", pd.DataFrame({"chance": [0.1, 0.3], "kind": "rain"}), event="rian")


def test_a_refusal_cannot_be_skipped(analyze):
    options = "--stimulus kind --signal old --response kind --skip-check one_column_in_two_roles"
    analyze("trials", table("kind,key", session()), options).refused("two things")
