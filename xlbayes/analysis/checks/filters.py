"""Ask before a filter drops the rows of one answer or class because a value is empty in them."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import ONE, OTHER, Classes, levels_of, means_no_answer
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, Reading, count, listing
from xlbayes.tables.columns import quoted

#: How much more of one code's rows than of the others' a filter may drop. Practice rows take a
#: like share of every code.
_LOPSIDED = 0.5


def filter_drops_a_class(dataset: Dataset[Request]) -> AmbiguityError | None:
    """As rt>150 drops every trial on which no key was pressed."""
    for classes in dataset.classes:
        has_both = all(
            side & set(classes.found.codes)
            for side in (classes.one, classes.other or classes.others)
        )
        if classes is dataset.truth and dataset.answers and has_both:
            continue  # The answers show the cause better.
        lost = dataset.unfilterable(classes)
        if found := _lopsided(dataset, lost, classes.coding.column, _answers(classes, lost)):
            return found
    return None


def filter_drops_a_key(dataset: Dataset[Request]) -> AmbiguityError | None:
    """The same, for responses that stand beside a column of accuracy."""
    if not (dataset.answers and (keys := dataset.answers.keys)):
        return None
    named = set(map(code, [*keys.one, *keys.other]))
    return _lopsided(dataset, dataset.unfilterable(), keys.column, named)


def filter_drops_right_answers(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Only one answer is left, and rows that were scored as right are gone."""
    answers = dataset.answers
    if not (answers and answers.is_accuracy) or (ONE in answers.side and OTHER in answers.side):
        return None
    lost = _answered(dataset)
    if not (right := scored_right(lost, answers.source)).any():
        return None
    rows = f"{count(int(right.sum()), 'row')} scored as right, leaving one answer only"
    return _question(lost, at_fault(lost, right), rows)


def filter_drops_a_stimulus(dataset: Dataset[Request]) -> AmbiguityError | None:
    """The same as for a class, where the answers show no cause."""
    if not (dataset.answers and (truth := dataset.truth)):
        return None
    return _lopsided(dataset, _answered(dataset), truth.coding.column, {*truth.one, *truth.others})


def _answered(dataset: Dataset[Request]) -> Observations:
    """The dropped rows, without those whose response shows a timeout."""
    lost, keys = dataset.unfilterable(), dataset.answers and dataset.answers.keys
    if not keys:
        return lost
    found, named = lost.codes(keys.column), set(map(code, [*keys.one, *keys.other]))
    missing = set(map(code, lost.missing(keys.column)))
    kept = [
        v.code not in missing and (v.code in named or not v.is_absence) for v in levels_of(found)
    ]
    return replace(lost, frame=lost.frame.filter(np.array(kept, bool)[found.index]))


def _answers(classes: Classes, lost: Observations) -> set[str]:
    """The codes that are a class, which one that is gone altogether may be."""
    answers = {*classes.one, *classes.other}
    if classes.other:
        return answers
    answers |= {each.code for each in classes.rest if not means_no_answer(each.code)}
    if not (classes.needs_both and classes.rest):
        kept, missing = (
            sum(each.rows for each in classes.rest),
            map(code, lost.missing(classes.coding.column)),
        )
        gone = levels_of(lost.codes(classes.coding.column))
        answers |= {each.code for each in gone if each.rows > kept and not each.is_absence} - {
            *missing
        }
    return answers


def _lopsided(
    dataset: Dataset[Request], lost: Observations, column: str, answers: Collection[str]
) -> AmbiguityError | None:
    if not len(lost):
        return None
    found, totals = lost.codes(column), Counter[str]()
    for each in (*levels_of(dataset.rows.codes(column)), *levels_of(found)):
        totals[each.code] += each.rows if each.code in answers else 0
    wanted = [at for at, each in enumerate(found.codes) if each in answers]
    blamed: dict[str, str] = {}
    for name, rows in _empties(lost).items():
        weight = None if lost.weight is None else lost.weight[rows]
        gone = np.bincount(found.index[rows], weight, len(found.codes)).astype(int)
        for at in wanted:
            n, total = gone[at], totals[found.codes[at]]
            if n / total - (gone[wanted].sum() - n) / max(totals.total() - total, 1) > _LOPSIDED:
                label = quoted([found.labels[at]])
                blamed[name] = f"{n:,} of the {total:,} rows where {found.name} is {label}"
    return _question(lost, list(blamed), next(iter(blamed.values()))) if blamed else None


def _empties(lost: Observations) -> dict[str, Mask]:
    marks = (each for each in lost.frame if each.name.startswith("empty "))
    return {each.name.removeprefix("empty "): each.to_numpy() for each in marks}


def scored_right(lost: Observations, scored: Classes) -> Mask:
    """Which of the dropped rows were scored as right."""
    found = lost.codes(scored.coding.column)
    return np.isin(found.codes, list(scored.one))[found.index]


def at_fault(lost: Observations, rows: Mask) -> list[str]:
    """The filtered columns that are empty in most of these dropped rows."""
    return [name for name, empty in _empties(lost).items() if 2 * empty[rows].sum() > rows.sum()]


def _question(data: Observations, filtered: list[str], rows: str) -> AmbiguityError:
    return AmbiguityError(
        f"The filter on {listing(filtered)} has no value to judge in {rows}, and would drop them.",
        "Do those rows count?",
        [
            Reading("They count", keeping(data, filtered)),
            Reading("They are to be left out", {"drop_empty": filtered}),
        ],
    )


def keeping(
    data: Observations, filtered: list[str], missing: Collection[str] = ()
) -> dict[str, list[str]]:
    """The parameters that let rows without a value pass these filters, with any more `missing`."""
    stand_ins = [f"{name}={each}" for name in filtered for each in data.stand_ins.get(name, [])]
    options = {"keep_empty": filtered, "missing": list(dict.fromkeys([*missing, *stand_ins]))}
    return {name: values for name, values in options.items() if values}
