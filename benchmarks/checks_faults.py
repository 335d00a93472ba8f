"""For each check, a way to plant its fault in a clean study."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks import checks_studies as clean
from benchmarks.checks_studies import pick


class Fault(NamedTuple):
    check: str
    what: str
    plant: Callable


FAULTS: list[Fault] = []


def fault(check):
    """Register a function of a generator and a size. Its docstring says what is wrong."""

    def register(plant):
        FAULTS.append(Fault(check, plant.__doc__, plant))
        return plant

    return register


def _some(rng, study, column, value, share=0.05):
    """With this value in a share of the rows, and at least in one."""
    cells = study[column]
    chosen = rng.permutation(len(cells)) < share * len(cells)
    return study.having(**{column: np.where(chosen, str(value), cells)})


def _keys(rng, n, people=None):
    """Trials that are read from their keys, without a filter."""
    while "correct" in (study := clean.trials(rng, n, people)).options:
        pass
    return study.called(where=None)


def _go_no_go(rng, n):
    study = _keys(rng, n)
    went = study["key"] == study.options["yes"]
    return study.having(key=np.where(went, study["key"], "None"), rt=np.where(went, "400", "NA"))


def _stacked(*studies):
    return replace(studies[0], frame=pl.concat(each.frame for each in studies))


@fault("spellings_that_may_differ")
def _(rng, n):
    """Participants 1.1 and 1.10."""
    study = _keys(rng, n, 2).called(participant="participant")
    return study.having(participant=np.repeat(["1.1", "1.10"], n))


@fault("filter_drops_a_class")
def _(rng, n):
    """A filter on time, where “no” is to press no key."""
    return _go_no_go(rng, n).called(no="None", where="rt>150")


@fault("filter_drops_right_answers")
def _(rng, n):
    """A filter on time, where “no” is to press no key, with only a column of accuracy."""
    return _go_no_go(rng, n).called(correct="correct", response=None, yes=None, where="rt>150")


@fault("filter_drops_a_class")
def _(rng, n):
    """A filter on a column that only signal trials have."""
    study = _keys(rng, n).called(where="lag>1")
    return study.having(lag=np.where(study["stimulus"] == study.options["signal"], "5", ""))


@fault("named_code_is_absent")
def _(rng, n):
    """A misspelt stimulus."""
    return _keys(rng, n).called(signal="odl")


@fault("doubtful_second_code")
def _(rng, n):
    """“No” is to press no key, and one wrong key was pressed."""
    return _some(rng, _go_no_go(rng, n), "key", "x", 1e-9)


@fault("more_than_two_codes")
def _(rng, n):
    """A third key."""
    return _some(rng, _keys(rng, n), "key", "space")


@fault("one_class_only")
def _(rng, n):
    """No negative case."""
    study = clean.roc(rng, n).called(where=None)
    return study.rows(study["diagnosis"] == study.options["positive"])


@fault("key_or_timeout")
def _(rng, n):
    """No key press is sometimes scored as right."""
    return _go_no_go(rng, n).called(correct="correct", yes=None)


@fault("reversed_keys_are_pooled")
def _(rng, n):
    """One of four people had the keys the other way round."""
    study = _keys(rng, n, 4).called(participant=None, yes="y")
    is_right = (study["correct"] == "1") != (study["participant"] == "1")
    is_signal = study["stimulus"] == study.options["signal"]
    return study.having(key=np.where(is_right == is_signal, "y", "n"))


@fault("more_than_two_options")
def _(rng, n):
    """Two risky options in one series."""
    study = clean.choices(rng, n)
    return _some(rng, study, "choice", "C").called(risky=[study.options["risky"], "C"])


@fault("forecast_out_of_range")
def _(rng, n):
    """999 in 5% of the forecasts."""
    study = clean.forecasts(rng, n).called(percent=None)
    return _some(rng, study.having(p=rng.random(n).round(2)), "p", 999)


def _coded(value, scale, share=0.05):
    def plant(rng, n):
        return _some(rng, clean.rated(rng, n, scale), "rating", value, share)

    what = f"{value} in {share:.0%} of ratings from {scale[0]} to {scale[-1]}."
    FAULTS.append(Fault("number_may_mean_missing", what, plant))


_coded(99, range(1, 7))
_coded(-1, range(101))
_coded(0, range(50, 101, 10))
_coded(9, range(1, 7))
_coded(0, range(1, 7))
_coded(0, range(1, 7), 0.15)


@fault("number_may_mean_missing")
def _(rng, n):
    """-999 in 5% of a marker's values."""
    return _some(rng, clean.roc(rng, n), "marker", -999)


@fault("number_may_mean_missing")
def _(rng, n):
    """0 in 5% of a marker's values, which lie about 100."""
    return _some(rng, clean.roc(rng, n).having(marker=rng.normal(100, 12, n).round()), "marker", 0)


@fault("negative_confidence")
def _(rng, n):
    """A signed rating is named as the confidence."""
    study = clean.confidence(rng, n)
    return study.having(confidence=rng.integers(-3, 4, len(study.frame)))


@fault("probabilities_among_percentages")
def _(rng, n):
    """One of two forecasters wrote probabilities."""
    who, said = np.arange(n) % 2, rng.integers(1, 96, n)
    study = clean.forecasts(rng, n).having(who=who, p=np.where(who, said, said / 100))
    return study.called(by="who", percent="p")


@fault("errors_follow_the_dates")
def _(rng, n):
    """Quarterly forecasts of spells that last two years."""
    spells = (rng.permutation(n // 8 + 1) % 3 == 0).repeat(8)[:n]
    study = clean.forecasts(rng, n).called(percent=None, event="1")
    quarters = [f"{1900 + at // 4}Q{at % 4 + 1}" for at in range(n)]
    return study.having(date=quarters, p=rng.beta(2, 5, n).round(2), outcome=spells.astype(int))


@fault("values_within_a_limit")
def _(rng, n):
    """Values under 1 beside <1."""
    return _some(rng, clean.roc(rng, n).having(marker=rng.lognormal(size=n)), "marker", "<1", 0.2)


@fault("empty_payoffs")
def _(rng, n):
    """Nothing was logged when nothing was paid."""
    study = clean.choices(rng, n)
    return study.having(payoff=np.where(study["payoff"] == "0", "", study["payoff"]))


@fault("trial_number_twice")
def _(rng, n):
    """Trial numbers restart in each block."""
    study = clean.choices(rng, n).called(trial="trial")
    return study.having(trial=study["trial"].astype(int) % 10)


@fault("count_may_mean_missing")
def _(rng, n):
    """A count of 999."""
    return _some(rng, clean.counted(rng, n), "noise", 999)


@fault("rows_are_not_ratings")
def _(rng, n):
    """A last row of totals."""
    study = clean.counted(rng, n)
    totals = {name: [study[name].astype(int).sum()] for name in ("noise", "signal")}
    return _stacked(study, study.rows([0]).having(rating=["total"], **totals))


@fault("stacked_tables")
def _(rng, n):
    """Two tables, one under the other."""
    return _stacked(clean.counted(rng, n), clean.counted(rng, n))


@fault("row_without_a_rating")
def _(rng, n):
    """A row that counts the trials without a rating."""
    study = clean.counted(rng, n)
    unrated = study.rows([0]).having(rating=[pick(rng, ["", "99"])], noise=[1], signal=[2])
    return _stacked(study, unrated)


@fault("one_column_in_two_roles")
def _(rng, n):
    """The stimulus is named as the response too."""
    return _keys(rng, n).called(response="stimulus", yes=None)


@fault("rounded_ids")
def _(rng, n):
    """Ids such as 4.10257E+11."""
    study = _keys(rng, n, 2).called(participant="participant")
    return study.having(participant=np.repeat(["4.10257E+11", "4.10258E+11"], n))


@fault("rows_stand_for_many")
def _(rng, n):
    """A table of frequencies."""
    study = clean.rated(rng, n, range(1, 6))
    return replace(
        study, frame=study.frame.group_by("stimulus", "rating", maintain_order=True).len("n")
    ).called(participant=None)


@fault("rows_are_not_trials")
def _(rng, n):
    """A row for each fixation screen, scored as wrong."""
    study = _keys(rng, n).called(correct="correct", response=None, yes=None)
    size = len(study.frame)
    return study.rows(np.repeat(np.arange(size), 2)).having(
        zone=["fixation", "response"] * size,
        correct=np.column_stack([["0"] * size, study["correct"]]).ravel(),
    )


@fault("numbers_restart_in_groups")
def _(rng, n):
    """Two groups that both number their people from 1."""
    study = _keys(rng, n, 4).called(participant="participant", by="group")
    return study.having(participant=np.repeat([1, 1, 2, 2], n))


@fault("none_may_be_a_class")
def _(rng, n):
    """The grades None, mild and severe."""
    study = clean.roc(rng, n).called(positive="severe", where=None)
    return study.having(diagnosis=rng.permutation(np.resize(["None", "mild", "severe"], n)))


@fault("shifted_codes")
def _(rng, n):
    """Stimuli 0 and 1, with responses 1 and 2."""
    study = _keys(rng, n)
    return study.having(
        stimulus=0 + (study["stimulus"] == study.options["signal"]),
        key=1 + (study["key"] == study.options["yes"]),
    ).called(signal="1", yes=None)


@fault("several_people_in_a_series")
def _(rng, n):
    """Two people's choices, with no participant named."""
    study = clean.choices(rng, n).called(participant=None)
    return study.having(participant=2 * np.arange(len(study.frame)) // len(study.frame))


@fault("rows_out_of_order")
def _(rng, n):
    """The newest choice is listed first."""
    return clean.choices(rng, n).called(trial=None).rows(slice(None, None, -1))


@fault("game_comes_back")
def _(rng, n):
    """Each session numbers its own games."""
    study = clean.choices(rng, n)
    return study.having(game=np.arange(len(study.frame)) // 3 % 2).called(reset="game")


@fault("two_sided_confidence")
def _(rng, n):
    """Confidence runs from 1, surely no, to 6, surely yes."""
    study = clean.rated(rng, n, range(1, 7))
    study = study.having(key=np.where(study["rating"].astype(int) > 3, "y", "n"))
    study = study.called(rating=None, confidence="rating", response="key", yes="y")
    return replace(study, analysis="confidence")


@fault("no_score_in_a_class")
def _(rng, n):
    """Only the positive cases were measured."""
    study = clean.roc(rng, n)
    is_ill = study["diagnosis"] == study.options["positive"]
    return study.having(marker=np.where(is_ill, study["marker"], ""))
