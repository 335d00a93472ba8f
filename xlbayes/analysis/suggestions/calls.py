"""Each analysis's keywords for a study, and which analysis the study is likeliest to want."""

import re
from collections.abc import Callable
from itertools import permutations
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from xlbayes.analysis.reading.answers import RIGHT
from xlbayes.analysis.reading.classes import Level
from xlbayes.analysis.suggestions import roles
from xlbayes.analysis.suggestions.sample import Column, combinations, has, words_of
from xlbayes.analysis.suggestions.study import CLEAR, Keywords, Study

_TASK = re.compile(r"\b([2-9] afc|triangle|duo trio|tetrad)\b")
_DATE = r"^\d{4}(-\d\d-\d\d| ?Q[1-4])$"
_CASES = r"(case|image|patient|lesion|question|event|quarter|week|date)( id| no| number)?"
_MISCALIBRATED = 0.1
_NARROW = 10  # Percentages with a smaller SD are likelier a measurement, such as HbA1c.
_MOST_MEASURES = 4  # that are compared, unless their names say what they are


def _one(level: Level | None) -> list[Level]:
    return [level] if level else []


def _design(study: Study, *taken: Column | None) -> Keywords:
    by = study.conditions(study.truth, study.count, *taken, classes=study.truth)
    return {"participant": study.participant, "by": by, "count": study.count}


def _answers(study: Study, signal: Level | None) -> Keywords:
    """The stimuli and the answers. Scoring, where there is any, also holds for swapped keys."""
    response, correct, yes = study.response, study.correct, study.yes
    found: Keywords = {"stimulus": study.truth, "signal": _one(signal), "response": response}
    blanks = [each for each in response.levels if each.is_absence] if response else []
    if correct:
        found |= {"correct": correct}
        if has(roles.ERRORS, correct.words):
            found["incorrect"] = [v for v in correct.values if v.code in RIGHT]
        right = roles.rightly(correct)
        no = [each for each in blanks if response and (response.among(each) & right).any()]
    else:
        found["yes"] = _one(yes) if yes and signal and yes.code != signal.code else []
        no = blanks if response and yes and not response.pair else []
        if response and study.meaning == roles.BINARY and study.lead(response.numbers) < 0:
            found["signal"] = []  # The same numbers seem to mean other things in the two columns.
    return found | {"no": no, "missing": study.missing(study.truth, None if no else response)}


def trials(study: Study) -> Keywords:
    found = _answers(study, study.signal) | _design(study)
    if (task := _task(study)) and study.correct and not (task == "2afc" and study.signal):
        by = study.conditions(study.count)
        return found | {"stimulus": None, "signal": None, "task": task, "by": by}
    return found | {"task": task if task == "2afc" else None}


def _task(study: Study) -> str | None:
    """The one kind of forced choice that the file's name, its columns or its values mention."""
    texts = [each.name for each in study.sample]
    texts += [Path(each).stem for each in study.sample.files.cells.unique()]
    texts += [
        level.label
        for each in study.sample
        if has("task|test|method|protocol|exp|experiment", each.words)
        for level in each.values
    ]
    found = {task for text in texts for task in _TASK.findall(words_of(text))}
    return found.pop().replace(" afc", "afc").replace(" ", "-") if len(found) == 1 else None


def confidence(study: Study) -> Keywords:
    """Meta-d′ is the same whichever stimulus is the signal, so the second will do."""
    truth, response, scale = study.truth, study.response, roles.CONFIDENCE.best(study.sample)
    codes = [[level.code for level in each.pair] for each in (truth, response) if each]
    is_symmetric = study.correct or (len(codes) == 2 and codes[0] == codes[1])
    signal = study.signal or (truth.pair[1] if truth and truth.pair and is_symmetric else None)
    scaled = {"confidence": scale, "bins": _bins(scale, 4)}
    return _answers(study, signal) | scaled | _design(study, scale)


def _bins(scale: Column | None, levels: int) -> str | None:
    return str(levels) if scale and scale.distinct > roles.SCALE else None


def ratings(study: Study) -> Keywords:
    if not study.truth and (table := _table_of_counts(study)):
        return table
    found: Keywords = {"stimulus": study.truth, "signal": _one(study.signal)}
    sure, response = roles.CONFIDENCE.best(study.sample), study.response
    rating = roles.RATING.best(study.sample)
    if (
        sure
        and response
        and response.pair
        and not (rating and abs(study.lead(rating.numbers)) > CLEAR)
    ):
        found |= {"response": response, "yes": _one(study.yes), "confidence": sure}
        found |= {"bins": _bins(sure, 3), "missing": study.missing(study.truth, response)}
        return found | _design(study, sure)
    # Under another name, a scale is a rating only if it runs from noise to signal.
    scales = (c for c in (sure, response) if c and c.distinct > 2 and not c.pair)
    rating = rating or next(
        (each for each in scales if abs(study.lead(each.numbers)) > CLEAR), None
    )
    if rating and study.lead(rating.numbers) < -CLEAR:
        if rating.distinct > roles.SCALE:
            return found | _design(study)
        found["order"] = rating.values[::-1]
    return found | {"rating": rating, "bins": _bins(rating, 6)} | _design(study, rating)


def _table_of_counts(study: Study) -> Keywords:
    """A row for each rating, with its counts under the names of the two classes."""
    columns = permutations(study.sample, 2) if len(study.sample.columns) < 10 else ()
    pairs = [[noise, one] for noise, one in columns if roles.name_classes(one.name, noise.name)]
    if len(pairs) != 1 or not all(map(roles.are_counts, pairs[0])):
        return {}
    scale = roles.RATING.best(study.sample) or roles.CONFIDENCE.best(study.sample)
    if not scale:
        return {"counts": pairs[0]} if _rises(np.arange(len(study.sample)), *pairs[0]) else {}
    order = scale.values if len(scale.known) else _as_listed(scale)
    ranks = sum(at * scale.among(each) for at, each in enumerate(order))
    order = order if _rises(ranks, *pairs[0]) else order[::-1]
    is_plain = len(scale.known) and order == scale.values
    keywords = {"counts": pairs[0], "rating": scale, "order": None if is_plain else order}
    return keywords | {"participant": study.participant, "by": study.conditions(scale)}


def _as_listed(column: Column) -> list[Level]:
    return sorted(column.values, key=lambda each: int(column.among(each).argmax()))


def _rises(ranks: ArrayLike, noise: Column, signal: Column) -> bool:
    means = [
        np.nansum(np.multiply(each.numbers, ranks)) / each.known.sum() for each in (noise, signal)
    ]
    return bool(means[1] > means[0])


def _measures(study: Study, role: roles.Role) -> list[Column]:
    """The columns that are named for a role. Outside an experiment, any few that could have it."""
    found = role.ranked(c for c in study.sample if c not in (study.truth, study.count))
    found = [each for each in study.sample if each in found and not roles.CONDITION.score(each)]
    named = [each for each in found if has(role.names, each.words)]
    named = named or [each for each in found if has(role.hints, each.words)]
    is_log = study.is_experiment or study.response or study.correct
    has_classes = roles.TRUTH.ranked(study.sample)
    return named or (found if has_classes and not is_log and len(found) <= _MOST_MEASURES else [])


def _cases(study: Study, *measures: Column) -> Keywords:
    """Those who judge many cases are participants, and rows that share a case are a cluster."""
    truth, rows, person = study.truth, study.size, study.participant
    judges = truth and person and person is study.person and rows >= 10 * person.distinct
    judge = person if judges and person and not has("patient", person.words) else None
    shared = [
        each
        for each in study.sample
        if each is not judge and (each is study.person or re.fullmatch(_CASES, each.words))
        if each is not truth and 5 <= each.distinct < each.filled.sum()
    ]
    cluster = min(shared, key=lambda each: each.distinct, default=None)
    return _design(study, *measures) | {"participant": judge, "cluster": cluster}


def roc(study: Study) -> Keywords:
    scores = _measures(study, roles.SCORE)
    lower = [each for each in scores if study.lead(each.numbers) < -CLEAR]
    direction = {"lower_is_positive": bool(lower)} if lower == scores else {"lower": lower}
    found = {"score": scores, "label": study.truth, "positive": _one(study.signal)}
    return found | direction | {"missing": study.missing(study.truth)} | _cases(study, *scores)


def forecasts(study: Study) -> Keywords:
    """Probabilities that fall as the event comes are those of something else."""
    every = _measures(study, roles.FORECAST)
    given = [each for each in every if study.lead(each.numbers) > -CLEAR]
    event = _one(study.signal) if given or not every else []
    found: Keywords = {"forecast": given or every, "outcome": study.truth, "event": event}
    found["percent"] = [
        each
        for each in given
        if has(roles.PERCENT, each.words) and each.known.max().round(9) > 1
        if not each.cells.str.contains("%").any()
    ]
    found |= {"missing": study.missing(study.truth)} | _cases(study, *every)
    dates = (c for c in study.sample if c.cells.str.contains(_DATE).all() and c.distinct > 1)
    series = next((each for each in dates if each.distinct == len(study.sample)), None)
    return found | ({"time": series, "cluster": None} if series else {})


def _is_calibrated(study: Study, column: Column) -> bool:
    """Whether its mean is near how often the event came, as that of a mere ratio need not be."""
    if not (study.truth and study.signal):
        return False
    is_percent = column.known.max().round(9) > 1 or column.cells.str.contains("%").any()
    if is_percent and column.known.std() < _NARROW:
        return False
    mean = column.known.mean() / (100 if is_percent else 1)
    return bool(abs(mean - study.truth.among(study.signal).mean()) < _MISCALIBRATED)


def choices(study: Study) -> Keywords:
    choice, payoff = roles.CHOICE.best(study.sample), roles.PAYOFF.best(study.sample)
    who, by = study.participant, study.conditions(choice, payoff)
    found: Keywords = {"choice": choice, "payoff": payoff, "participant": who, "by": by}
    numbered = [each for each in study.sample if each.words in ("block", "trial", "round")]
    order = sorted((c for c in numbered if len(c.known)), key=lambda each: each.words != "block")
    if order and combinations(who or study.sample.files, *by, *order) == len(study.sample):
        found["trial"] = order
    if choice and (named := roles.meant(choice.pair, [roles.RISKY])):
        found["risky"] = [named[0]]
    elif choice and has(roles.RISKY.one, choice.words) and roles.meant(choice.pair, [roles.BINARY]):
        found["risky"] = choice.pair[1:]
    elif choice and payoff:  # A safe option always pays the same.
        safe = [v for v in choice.values if combinations(payoff, rows=choice.among(v)) == 1]
        if 2 * len(safe) == len(choice.values):
            found |= {"risky": [v for v in choice.values if v not in safe], "safe": safe}
    return found | {"missing": study.missing(choice)}


CALLS: dict[str, Callable[[Study], Keywords]] = {
    each.__name__: each for each in (trials, ratings, confidence, roc, choices, forecasts)
}


def likeliest(study: Study) -> str:
    """The analysis whose columns the study has. Where several would do, the usual first step."""
    sample, response = study.sample, study.response
    if not study.is_experiment and roles.CHOICE.ranked(sample) and roles.PAYOFF.ranked(sample):
        return "choices"
    if study.correct or (response and (response.pair or len(response.values) == 1)):
        is_detection = study.meaning and study.meaning.is_detected
        is_rated = study.truth and roles.CONFIDENCE.best(sample)
        return "confidence" if is_rated and not is_detection else "trials"
    rated = ratings(study)
    if rated.get("counts") or (study.is_experiment and rated.get("rating")):
        return "ratings"
    scores, given = _measures(study, roles.SCORE), _measures(study, roles.FORECAST)
    are_named = any(has(f"{roles.FORECAST.names}|{roles.FORECAST.hints}", c.words) for c in given)
    are_chances = given == scores and all(_is_calibrated(study, each) for each in given)
    is_scored = any(has(roles.SCORE.names, each.words) for each in scores)
    if given and not is_scored and (are_named or are_chances):
        return "forecasts"
    return "roc" if scores else "trials"
