"""Tables of counts whose rows may not be the ratings of one scale."""

import re

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.checks import missing_values
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.ratings.read import tables
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.measures import Measure, Role
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, Setting, fold, listing, option
from xlbayes.tables.numbers import blank

_RATING = re.compile("rating|categ|scale|level|conf|resp|score")
_FEWEST = 3  # ratings in a table
_CLEAR = 3  # standard errors


def _counts(dataset: Dataset[Request]) -> Floats:
    return np.array([each.values for each in dataset.with_role(Role.COUNT)])


def _by_position(dataset: Dataset[Request]) -> list[list[NDArray[np.intp]]]:
    """Each group's tables, if a row's rating is its place in its table."""
    return tables(dataset) if {each.role for each in dataset.measures} == {Role.COUNT} else []


def count_may_mean_missing(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A count such as 999 is far above all the others."""
    both = _counts(dataset)
    most = both.max(initial=0)
    label, next_most = f"{most:.0f}", both[both < most].max(initial=0)
    is_code = set(label) == {"9"} and 0 < 4 * next_most < most > 9
    if not is_code or label in map(code, dataset.request.real_numbers):
        return None
    return AmbiguityError(
        f"{dataset.rows.place(int((both == most).any(axis=0).argmax()))} has a count of {label}, "
        f"and no other is above {next_most:.0f}.",
        f"What does {label} mean?",
        [
            Reading("A missing value: type the true count in the file, or 0 for none"),
            Reading("A real count", {"real": label}),
        ],
    )


def rows_are_not_ratings(dataset: Dataset[Request]) -> InputError | None:
    """A table ends in its totals, or the tables of several files differ in length."""
    both = _counts(dataset)
    for own in _by_position(dataset):
        for table in own:
            if len(table) > 3 and (2 * both[:, table[-1]] == both[:, table].sum(axis=1)).all():
                return InputError(
                    f"{dataset.rows.place(int(table[-1]))} looks like a row of totals. Delete it "
                    f"or, if it is a rating, name the column of ratings with {option('rating')}."
                )
        if len(lengths := sorted(set(map(len, own)))) > 1:
            return InputError(
                f"The files' tables have {listing(lengths)} rows, so their ratings cannot be "
                f"matched by position. Name the column of ratings with {option('rating')}."
            )
    return None


def stacked_tables(dataset: Dataset[Request]) -> AmbiguityError | None:
    """The rows of one group seem to hold several tables."""
    data, both = dataset.rows, _counts(dataset)
    if getattr(dataset.request, "one_scale", False):
        return None
    for table in (t for own in _by_position(dataset) for t in own if len(t) >= 2 * _FEWEST):
        labels = {n: [c.strip() for c in data.texts(n).cells[table]] for n in data.files.others}
        signs = {f"the values of {n} come round again": _repeat(n, v) for n, v in labels.items()}
        signs["the counts start again from the other end"] = _restart(both[:, table])
        for sign in filter(signs.get, signs):
            evidence = f"{data.place(int(table[signs[sign]]))}: {sign}."
            return AmbiguityError(evidence, "Are there several tables?", _ways_to_unstack(labels))
    return None


def _repeat(name: str, labels: list[str]) -> int:
    """Where a column starts to repeat itself, or 0. A mirrored scale (3 2 1 1 2 3) does not."""
    size = len(set(labels))
    if not 1 < size < len(labels) or "" in labels:
        return 0
    if len(labels) >= 2 * size and labels[size:] == labels[:-size]:
        return size
    if "rating" in fold(name) and size >= _FEWEST and labels != labels[::-1]:
        return next(at for at, label in enumerate(labels) if label in labels[:at])
    return 0


def _restart(counts: Floats) -> int:
    """Where the signal's share of the trials jumps back across its average, or 0."""
    trials, share = counts.sum(axis=0), counts[1].sum() / max(counts.sum(), 1)
    excess = counts[1] - share * trials
    clear = np.flatnonzero(excess**2 > _CLEAR**2 * trials * share * (1 - share))
    # Each table runs from one side of the average to the other, so three crossings make two.
    crossings = clear[1:][np.diff(excess[clear] > 0)]
    return int(crossings[1]) if len(crossings) > 2 else 0


def _ways_to_unstack(labels: dict[str, list[str]]) -> list[Reading]:
    sizes = {name: len(set(each)) for name, each in labels.items()}
    repeated = [name for name, each in labels.items() if 1 < sizes[name] < len(each)]
    rating = max(
        (name for name in repeated if sizes[name] >= _FEWEST),
        key=lambda name: (bool(_RATING.search(fold(name))), bool(_repeat("", labels[name]))),
        default=None,
    )
    by = [n for n in repeated if n != rating and sizes[n] * _FEWEST <= len(labels[n])]
    readings = []
    if rating:
        pooled: dict[str, Setting] = {"rating": rating}
        if not all(re.fullmatch(r"-?[\d.]+", each) for each in labels[rating]):
            pooled["order"] = list(dict.fromkeys(labels[rating]))
        readings.append(Reading(f"Yes; add up the rows with the same {rating}", pooled))
    if by:
        readings.append(Reading(f"Yes; fit each {' × '.join(by)} apart", {"by": by}))
    if not readings:
        readings.append(Reading("Yes: add a column of ratings, and one that names each table"))
    return [*readings, Reading("No, the rows are one scale", {"one_scale": True})]


def row_without_a_rating(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A column that labels the rows shows one that counts trials without a rating."""
    data = dataset.rows
    names = [name for name in data.files.others if _RATING.search(fold(name))]
    for name in names if _by_position(dataset) else []:
        cells = data.texts(name).cells.str.strip_chars()
        values, empty = cells.cast(float, strict=False).to_numpy(), blank(cells)
        if (np.isnan(values) & ~empty).any() or empty.all():
            continue
        if (unrated := empty | np.isin(cells, data.missing(name))).any():
            return AmbiguityError(
                f"{data.place(int(unrated.argmax()))} has counts, but no {name}.",
                "Is that row a rating?",
                [Reading("No", {"rating": name}), Reading("Yes", {"one_scale": True})],
            )
        labels = Measure(Role.RATING, name, name, values)
        if found := missing_values.question(dataset, labels, rating=name):
            return found
    return None
