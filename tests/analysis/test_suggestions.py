"""A suggested call gives the counts that a file was made with, or leaves a choice open."""

from functools import partial
from pathlib import Path

import polars as pl
import pytest

from tests.analysis import exports
from tests.analysis.exports import COUNTS, gorilla, jspsych, psychopy, qualtrics, spreadsheet
from xlbayes import InputError, analyze
from xlbayes.analysis.reading.preview import pooled

SAMPLES = Path(__file__).parents[2] / "docs" / "samples"


def suggested(paths, analysis=None):
    return analyze.suggest(pooled(paths, None, None), analysis)


def of_frame(analysis=None, **columns):
    return analyze.suggest(analyze.preview(pl.DataFrame(columns)), analysis)


def counts(data, keywords):
    table = analyze.trials(data, **keywords).tables["results"]
    return table.select("hits", "misses", "false_alarms", "correct_rejections").rows()


@pytest.mark.parametrize(
    "save",
    [
        psychopy,
        partial(psychopy, practice_keys="key_resp_3", no_key="", named=False),
        jspsych,
        partial(jspsych, buttons=True),
        gorilla,
        partial(gorilla, builder=2),
        spreadsheet,
        partial(spreadsheet, answers={"old": "Y", "new": "N"}),
        partial(spreadsheet, stimuli={"old": "target", "new": "lure"}),
        partial(
            spreadsheet,
            names=("subno", "is_old", "said_old"),
            stimuli={"old": "TRUE", "new": "FALSE"},
            answers={"old": 1, "new": 0, None: -99},
        ),
    ],
)
def test_a_usual_export_gives_its_counts(tmp_path, save):
    paths = save(tmp_path)
    analysis, keywords = suggested(paths)
    assert analysis == "trials"
    assert counts(paths, keywords) == COUNTS


@pytest.mark.parametrize("item", ["{kind}_{at}", "{at}_{kind}", "Q{at}_{kind}", "{kind}Item{at}"])
def test_a_survey_with_a_column_for_each_item_gives_its_counts(tmp_path, item):
    paths = qualtrics(tmp_path, item)
    assert counts(paths, suggested(paths).keywords) == COUNTS[::2]


def test_only_its_user_knows_which_numbered_questions_were_signals(tmp_path):
    paths = qualtrics(tmp_path, "Q{at}")
    keywords = suggested(paths).keywords
    assert "signal" not in keywords
    new, old = ([f"Q{at}" for at in range(first, first + 20)] for first in (2, 22))
    assert counts(paths, keywords | {"signal": old, "noise": new, "yes": "Old"}) == COUNTS[::2]


def test_a_preview_offers_the_columns_of_the_items(tmp_path):
    codes = analyze.preview(qualtrics(tmp_path)[0]).codes
    assert codes["item kind"] == {"new": 80, "old": 80, "Q": 16}
    assert (codes["item answer"]["Old"], codes["item name"]["old_22"]) == (80, 4)


@pytest.mark.parametrize(
    "save",
    [
        partial(psychopy, scored=False),
        partial(jspsych, scored=False),
        partial(jspsych, scored=False, buttons=True),
        partial(qualtrics, answers=(1, 2)),
        partial(spreadsheet, stimuli={"old": 1, "new": 2}, answers={"old": 1, "new": 2}),
        partial(spreadsheet, stimuli={"old": 1, "new": 0}, answers={"old": 0, "new": 1}),
        partial(
            spreadsheet,
            stimuli={"old": "same", "new": "different"},
            answers={"old": "yes", "new": "no"},
        ),
    ],
)
def test_codes_that_could_mean_either_give_no_answer(tmp_path, save):
    paths = save(tmp_path)
    keywords = suggested(paths).keywords
    assert {"stimulus", "response", "participant"} <= keywords.keys()
    assert "yes" not in keywords
    with pytest.raises(InputError):
        analyze.trials(paths, **keywords)


def test_one_more_choice_completes_a_suggestion(tmp_path):
    paths = jspsych(tmp_path, scored=False)
    assert counts(paths, suggested(paths).keywords | {"yes": "j"}) == COUNTS


@pytest.mark.parametrize("scored", [False, True])
def test_no_key_is_an_answer_in_go_no_go(scored):
    data = {"trial_type": ["go"] * 30 + ["nogo"] * 10}
    data["key_resp.keys"] = ["space"] * 27 + ["None"] * 3 + ["space"] * 2 + ["None"] * 8
    data |= {"key_resp.corr": [1] * 27 + [0] * 5 + [1] * 8} if scored else {}
    assert counts(pl.DataFrame(data), of_frame(**data).keywords) == [(27, 3, 2, 8)]


def test_the_id_of_an_item_is_no_participant():
    data = {
        "id": [1, 2, 3, 4] * 5,
        "stimulus": ["old", "new"] * 10,
        "response": ["new", "old"] * 10,
    }
    assert "participant" not in of_frame(**data).keywords


def test_a_phase_with_one_stimulus_is_no_test():
    rows = [("learning", "old", key) for key in "yn" * 15]
    rows += [("recognition", t.kind, "yn"[t.said == "new"]) for t in exports.trials(0, False)]
    data = pl.DataFrame(rows, ["phase", "type", "response"], orient="row")
    assert counts(data, of_frame(**data.to_dict()).keywords) == [(30, 10, 9, 31)]


def test_yes_is_not_the_signal_if_the_question_was_the_other_way_round():
    data = {"stimulus": ["old", "old", "new", "new"], "response": ["yes", "no"] * 2}
    assert of_frame(**data, n=[40, 10, 15, 35]).keywords["yes"] == ["yes"]
    assert "yes" not in of_frame(**data, n=[10, 40, 35, 15]).keywords


def test_the_stimulus_is_the_column_that_explains_the_scoring_whatever_its_name():
    keywords = of_frame(
        pressed_side=[0, 1, 1, 0] * 10,
        tilted=[0, 1, 0, 1] * 10,
        response=["f", "j", "j", "f"] * 10,
        correct=[1, 1, 0, 0] * 10,
    ).keywords
    assert (keywords["stimulus"], keywords["signal"]) == ("tilted", ["1"])


@pytest.mark.parametrize("name", ["PCT", "HbA1c (%)", "ratio"])
def test_a_marker_that_could_be_a_probability_is_no_forecast(name):
    data = {name: [0.05, 0.07, 0.04, 0.09] * 5, "diagnosis": ["well", "ill"] * 10}
    assert of_frame(**data).analysis == "roc"


def test_readers_are_the_participants_and_their_patients_the_clusters():
    rows = [(case, who, case % 2, case * 7 % 5) for who in "AB" for case in range(20)]
    data = pl.DataFrame(rows, ["patient", "radiologist", "truth", "score"], orient="row")
    keywords = of_frame(**data.to_dict()).keywords
    assert (keywords["participant"], keywords["cluster"]) == ("radiologist", "patient")


def test_a_column_that_does_not_explain_the_scoring_is_no_stimulus():
    keywords = of_frame(
        stimulus=["left", "right"] * 20,
        response=["f", "f", "j", "j"] * 10,
        correct=[1] * 32 + [0] * 8,
    ).keywords
    assert keywords == {"response": "response", "correct": "correct"}


@pytest.mark.parametrize(
    ("name", "analysis", "call"),
    [
        ("memory", "trials", "stimulus=stimulus signal=old response=response "
         "participant=participant by=condition where=block=main"),
        ("confidence", "confidence", "stimulus=stimulus signal=right response=response "
         "confidence=confidence participant=participant by=condition"),
        ("triangle", "trials", "task=triangle correct=correct participant=assessor by=product"),
        ("markers", "roc", "score=marker_a,marker_b label=diagnosis positive=ill"),
        ("eyes", "roc", "score=thickness lower_is_positive=True label=diagnosis positive=ill "
         "cluster=patient by=site"),
        ("forecasts", "forecasts", "forecast=careful,bold outcome=weather event=rain cluster=week"),
        ("choices", "choices", "choice=choice risky=risky payoff=payoff participant=participant "
         "by=problem trial=trial"),
    ],
)  # fmt: skip
def test_the_samples_get_the_calls_of_the_manual(name, analysis, call):
    found = suggested([SAMPLES / f"simulated-{name}.csv"])
    words = {f"{k}={','.join(v) if isinstance(v, list) else v}" for k, v in found.keywords.items()}
    assert (found.analysis, words) == (analysis, set(call.split()))


@pytest.mark.parametrize(
    ("analysis", "wanted"),
    [
        ("ratings", {"stimulus": "stimulus", "signal": ["old"], "rating": "rating"}),
        ("confidence", {"response": "response", "confidence": "confidence"}),
        ("roc", {"score": ["rating"], "label": "stimulus", "positive": ["old"]}),
    ],
)
def test_a_named_analysis_gets_its_own_keywords(analysis, wanted):
    found = suggested([SAMPLES / "simulated-memory.csv"], analysis)
    assert found.analysis == analysis
    assert found.keywords.items() >= wanted.items()


@pytest.mark.parametrize("analysis", analyze.ANALYSES)
def test_every_keyword_is_a_parameter_whatever_the_table(tmp_path, analysis):
    known = {each.name for each in analyze.ANALYSES[analysis].parameters()}
    odd = ["stimulus,response\n", "a\n1\n", ",,\n1,2,3\n", "correct,n,truth,rating\n,,,1\n"]
    for at, text in enumerate(odd):
        (tmp_path / f"{at}.csv").write_text(text)
    qualtrics(tmp_path)
    for path in [*SAMPLES.glob("*.csv"), *tmp_path.iterdir()]:
        assert suggested([path], analysis).keywords.keys() <= known


@pytest.mark.parametrize(
    "ratings", [[1, 2, 3], [3, 2, 1], ["surely not", "unsure", "surely"]], ids=str
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_table_of_counts_is_read_from_noise_to_signal(ratings, step):
    data = {"rating": ratings[::step], "n_old": [2, 3, 5][::step], "n_new": [6, 3, 1][::step]}
    analysis, keywords = of_frame(**data)
    result = getattr(analyze, analysis)(pl.DataFrame(data), **keywords)
    # Of the 100 pairs, the old item has the higher rating in 63, and 26 are tied.
    assert result.tables["results"]["auc_empirical"].to_list() == [pytest.approx(0.76)]


def test_rows_with_counts_stand_for_many_but_a_log_does_not():
    data = {"stimulus": ["old", "old", "new", "new"], "response": ["old", "new"] * 2}
    data["n"] = [40, 10, 15, 35]
    assert counts(pl.DataFrame(data), of_frame(**data).keywords) == [(40, 10, 15, 35)]
    assert "count" not in of_frame(**{name: each * 2 for name, each in data.items()}).keywords


@pytest.mark.parametrize("name", ["RT", "reaction_time", "trial", "stimID", "item_no", "age", "q"])
def test_times_and_numbers_are_neither_scores_nor_conditions(name):
    numbers = list(range(40)) if name == "q" else [3, 3, 5, 5, 9, 9, 4, 4] * 5
    data = {name: numbers, "diagnosis": ["ill", "well"] * 20}
    assert of_frame("roc", **data).keywords == {"label": "diagnosis", "positive": ["ill"]}


def test_the_risky_option_is_the_one_whose_payoff_varies():
    data = {"choice": ["B", "A", "A"] * 10, "reward": [3, 0, 4] * 10}
    assert of_frame(**data).keywords["risky"] == ["A"]
    assert "risky" not in of_frame(**data | {"reward": [3, 0, 4, 2, 4, 0] * 5}).keywords


def test_practice_is_found_all_over_a_long_file():
    rows = [("main", t.kind, t.said) for t in exports.trials(0, timeouts=False)] * 100
    rows += [("practice", "old", "new")] * 100
    data = pl.DataFrame(rows, ["phase", "stimulus", "response"], orient="row")
    assert counts(data, analyze.suggest(analyze.preview(data)).keywords) == [
        (3000, 1000, 900, 3100)
    ]


def test_a_study_of_thousands_keeps_its_participants_and_its_stimulus():
    one = [(t.condition == "easy", t.kind == "old", t.said, t.right) for t in exports.trials(0)]
    data = pl.DataFrame(one, ["target", "tilted", "response", "correct"], orient="row")
    data = pl.DataFrame({"subject": range(5000)}).join(data, how="cross", maintain_order="left")
    keywords = analyze.suggest(analyze.preview(data)).keywords
    assert (keywords["participant"], keywords["stimulus"]) == ("subject", "tilted")


def test_both_factors_of_a_crossed_design_are_offered():
    found = of_frame(
        stimulus=["old", "new"] * 16,
        response=["old", "new", "new", "new"] * 8,
        encoding=(["deep"] * 4 + ["shallow"] * 4) * 4,
        delay=["short"] * 16 + ["long"] * 16,
    )
    assert found.keywords["by"] == ["encoding", "delay"]


@pytest.mark.parametrize(
    ("values", "analysis"), [((10, 50, 90), "forecasts"), ((44, 50, 56), "roc")]
)
def test_percentages_are_forecasts_unless_they_are_narrow(values, analysis):
    outcome = ["yes" if at < events else "no" for events in (2, 10, 18) for at in range(20)]
    columns = {"Mine (%)": [each for each in values for _ in range(20)], "outcome": outcome}
    assert of_frame(**columns).analysis == analysis
    keywords = of_frame("forecasts", **columns).keywords
    assert keywords["forecast"] == keywords["percent"] == ["Mine (%)"]
