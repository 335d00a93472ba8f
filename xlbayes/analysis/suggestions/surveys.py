"""Whether a table has a row for each person, and which of its items are the trials."""

from itertools import combinations

from xlbayes.analysis.reading import items
from xlbayes.analysis.reading.preview import Preview
from xlbayes.analysis.suggestions import roles
from xlbayes.analysis.suggestions.sample import Sample
from xlbayes.analysis.suggestions.study import Study
from xlbayes.tables.columns import is_missing

_MOST_ROWS = 20_000  # once stacked


def survey_of(preview: Preview, plain: Study) -> Study | None:
    """The study of the stacked items, unless some other column holds the stimuli or the classes."""
    kinds = items.items_of(preview.sample.columns)
    pairs = combinations(dict.fromkeys(kinds.values()), 2)
    named = [pair for pair in pairs if roles.name_classes(*pair) or roles.name_classes(*pair[::-1])]
    truths = (
        each for each in plain.sample if each.name not in kinds and roles.is_surely_truth(each)
    )
    if not kinds or (not named and any(truths)):
        return None
    if len(named) == 1:
        trials = [name for name in kinds if kinds[name] in named[0]]
    else:
        trials = _alike({name: preview.codes[name] for name in kinds})
    if not trials:
        return None
    head = preview.sample.with_columns(preview.sample_files).head(_MOST_ROWS // len(trials) + 1)
    frame = items.stacked(head.drop(kinds), head.select(trials), kinds)
    files = preview.sample_files.name
    study = Study(Sample.of(frame.drop(files), frame[files]), preview.rows * len(trials))
    study.filters["where"] = [*_choosing(trials, kinds), *study.filters.get("where", [])]
    study.response = study.sample[items.ANSWER]
    has_kinds = frame[items.KIND].n_unique() > 1
    study.truth = study.sample[items.KIND if has_kinds else items.NAME]
    return study


def _alike(codes: dict[str, dict[str, int]]) -> list[str]:
    """The most items that share a few answers, and so ask the same question."""
    answers = {name: {c for c in each if not is_missing(c)} for name, each in codes.items()}
    scales = {frozenset(each) for each in answers.values() if 1 < len(each) <= roles.SCALE}
    alike = ([name for name, each in answers.items() if each and each <= s] for s in scales)
    return max(sorted(alike), key=len, default=[])


def _choosing(trials: list[str], kinds: dict[str, str]) -> list[str]:
    """The conditions that keep these items alone."""
    wanted = dict.fromkeys(kinds[name] for name in trials)
    others = [name for name in kinds if kinds[name] in wanted and name not in trials]
    by_kind = [f"{items.KIND}={each}" for each in wanted if len(wanted) < len({*kinds.values()})]
    return by_kind + [f"{items.NAME}!={name}" for name in others]
