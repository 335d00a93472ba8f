"""Ask before a filter drops the rows of one answer or class because a value is empty in them."""

from collections.abc import Collection, Set
from dataclasses import replace

import numpy as np

from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import Classes, Level, levels_of, means_no_answer
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, Reading, listing
from xlbayes.tables.columns import quoted

#: How much more of one code's rows than of the others' a filter may drop. Practice rows take a
#: like share of every code.
_LOPSIDED = 0.5


def filter_drops_a_class(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A filter drops most rows of one answer or class, because its column is empty in them."""
    is_scored = dataset.answers and dataset.answers.is_accuracy
    for classes in reversed(dataset.classes):  # The answers show the cause best.
        if is_scored and (classes is not dataset.truth or len(np.unique(classes.side)) > 1):
            continue  # Timeouts are scored as wrong, so only the right answers are evidence.
        lost = dataset.unfilterable(classes)
        if len(lost) and (found := _lopsided(dataset.rows, lost, classes, _sides(classes, lost))):
            return found
    return None


def filter_drops_right_answers(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A filter drops most right answers to one stimulus, because its column is empty in them."""
    truth, answers, lost = dataset.truth, dataset.answers, dataset.unfilterable()
    if not (truth and answers and answers.is_accuracy and len(lost)):
        return None
    if answers.keys:
        found = lost.codes(answers.keys.column)
        is_timeout = np.isin(found.codes, list(map(code, lost.missing(answers.keys.column))))
        lost = replace(lost, frame=lost.frame.filter(~is_timeout[found.index]))
    kept, lost = (scored_right(each, answers.source) for each in (dataset.rows, lost))
    return _lopsided(kept, lost, truth, {*truth.one, *truth.others}, "right answers")


def scored_right(data: Observations, scored: Classes) -> Observations:
    """The rows that were scored as right."""
    found = data.codes(scored.coding.column)
    right = np.isin(found.codes, list(scored.one))[found.index]
    return replace(data, frame=data.frame.filter(right))


def _sides(classes: Classes, lost: Observations) -> Set[str]:
    """The codes that stand for a side. The filter may have left no row of one."""
    column, kept = classes.coding.column, sum(each.rows for each in classes.rest)
    other = {each.code for each in classes.rest if not means_no_answer(each.code)}
    if not (classes.needs_both and kept):
        gone = {v.code for v in levels_of(lost.codes(column)) if v.rows > kept and not v.is_absence}
        other |= gone - set(map(code, lost.missing(column)))
    return {*classes.one, *(classes.other or other)}


def _lopsided(
    kept: Observations, lost: Observations, classes: Classes, codes: Set[str], what: str = "rows"
) -> AmbiguityError | None:
    column, blamed = classes.coding.column, {}
    found = lost.codes(column)
    levels = [v for v in (*levels_of(kept.codes(column)), *levels_of(found)) if v.code in codes]
    wanted = [at for at, each in enumerate(found.codes) if each in codes]
    for name, rows in _empties(lost).items():
        gone = {at: lost.total(rows & (found.index == at)) for at in wanted}
        for at, n in gone.items():
            total = sum(each.rows for each in levels if each.code == found.codes[at])
            others = sum(each.rows for each in levels) - total
            if n / total - (sum(gone.values()) - n) / max(others, 1) > _LOPSIDED:
                label = quoted([found.labels[at]])
                blamed[name] = f"{n:,} of the {total:,} {what} where {found.name} is {label}"
    if not blamed:
        return None
    return AmbiguityError(
        f"The filter on {listing(blamed)} has no value to judge in {next(iter(blamed.values()))}, "
        "and would drop them.",
        "Do those rows count?",
        [
            Reading("They count", keeping(lost, list(blamed))),
            Reading("They are to be left out", {"drop_empty": list(blamed)}),
        ],
    )


def _empties(lost: Observations) -> dict[str, Mask]:
    marks = (each for each in lost.frame if each.name.startswith("empty "))
    return {each.name.removeprefix("empty "): each.to_numpy() for each in marks}


def at_fault(lost: Observations, column: str, levels: Collection[Level]) -> list[str]:
    """The filtered columns that dropped most of the rows with these codes by being empty."""
    found, total = lost.codes(column), sum(each.rows for each in levels)
    rows = np.isin(found.codes, [each.code for each in levels])[found.index]
    return [name for name, empty in _empties(lost).items() if 2 * lost.total(empty & rows) > total]


def keeping(
    data: Observations, filtered: list[str], missing: Collection[str] = ()
) -> dict[str, list[str]]:
    """The parameters that let rows without a value pass these filters, with any more `missing`."""
    stand_ins = [equation(name, each) for name in filtered for each in data.stand_ins.get(name, [])]
    options = {"keep_empty": filtered, "missing": list(dict.fromkeys([*missing, *stand_ins]))}
    return {name: values for name, values in options.items() if values}
