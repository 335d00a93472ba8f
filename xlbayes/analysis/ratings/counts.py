"""Tables of counts, with a row for each rating."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis import sentinels
from xlbayes.analysis.data import Data
from xlbayes.analysis.groups import Groups
from xlbayes.analysis.scales import Scale
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, Setting, fold, listing, option
from xlbayes.tables.numbers import Notation, Written, as_written, blank

Rows = NDArray[np.intp]

_RATING = re.compile("rating|categ|scale|level|conf|resp|score")
_FEWEST = 3  # ratings in a table
_CLEAR = 3  # standard errors


def read(data: Data, columns: Sequence[str], notation: Notation, real: Sequence[str]) -> Floats:
    """The noise counts and the signal counts."""
    written = [as_written(data.texts(name), notation) for name in columns]
    for name, each in zip(columns, written, strict=True):
        if each.unit:
            raise InputError(f"{data.header[name]} has percentages. Give the numbers of trials.")
    both = np.array([each.values for each in written])
    if (bad := ((both < 0) | (both > 1e15) | (both % 1 != 0)).any(axis=0)).any():
        raise InputError(
            f"{data.place(int(bad.argmax()))}: a count must be a whole number. Type 0 for none."
        )
    most = both.max()
    label, next_most = f"{most:.0f}", both[both < most].max(initial=0)
    if set(label) == {"9"} and 0 < 4 * next_most < most > 9 and label not in map(code, real):
        raise AmbiguityError(
            f"{data.place(int((both == most).any(axis=0).argmax()))} has a count of {label}, "
            f"and no other is above {next_most:.0f}.",
            f"What does {label} mean?",
            [
                Reading("A missing value: type the true count in the file, or 0 for none"),
                Reading("A real count", {"real": label}),
            ],
        )
    return both


def by_position(data: Data, grouped: Groups, both: Floats) -> Scale:
    """Each row's place in its own table."""
    rank = np.zeros(len(data), np.intp)
    for tables in _tables(data, grouped):
        for table in tables:
            rank[table] = np.arange(len(table))
            if len(table) > 3 and (2 * both[:, table[-1]] == both[:, table].sum(axis=1)).all():
                raise InputError(
                    f"{data.place(int(table[-1]))} looks like a row of totals. Delete it or, if it "
                    f"is a rating, name the column of ratings with {option('rating')}."
                )
        if len(lengths := sorted(set(map(len, tables)))) > 1:
            raise InputError(
                f"The files' tables have {listing(lengths)} rows, so their ratings cannot be "
                f"matched by position. Name the column of ratings with {option('rating')}."
            )
    return Scale(rank, [f"row {number}" for number in range(1, rank.max() + 2)])


def _tables(data: Data, grouped: Groups) -> list[list[Rows]]:
    """The rows that each group has in each file."""
    files = data.file_index
    return [np.split(rows, np.flatnonzero(np.diff(files[rows])) + 1) for rows in grouped.rows()]


def check_not_stacked(data: Data, grouped: Groups, both: Floats) -> None:
    """Ask if the rows of one group seem to hold several tables."""
    others = data.sessions.others
    cells = {name: data.texts(name).cells.str.strip_chars().to_numpy() for name in others}
    for table in (each for tables in _tables(data, grouped) for each in tables):
        if len(table) < 2 * _FEWEST:
            continue
        labels = {name: column[table].tolist() for name, column in cells.items()}
        repeats = [(name, at) for name, each in labels.items() if (at := _repeat(name, each))]
        if repeats:
            name, at = repeats[0]
            evidence = f"{data.place(int(table[at]))}: the values of {name} come round again."
        elif at := _restart(both[:, table]):
            evidence = f"{data.place(int(table[at]))}: the counts start again from the other end."
        else:
            continue
        raise AmbiguityError(evidence, "Are there several tables?", _ways_to_unstack(labels))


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
    trials = counts.sum(axis=0)
    if not counts.sum(axis=1).all():
        return 0
    used = np.flatnonzero(trials)
    share = counts[1].sum() / trials.sum()
    excess = (counts[1] - share * trials)[used] / np.sqrt(trials[used] * share * (1 - share))
    # Each table runs from one side of the average to the other, so three crossings make two.
    clear = abs(excess) > _CLEAR
    crossings = used[clear][1:][np.diff(np.sign(excess[clear])) != 0]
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


def check_row_labels(data: Data, both: Floats, real: Sequence[str]) -> None:
    """Ask if a column that labels the rows shows one that counts trials without a rating."""
    for name in data.sessions.others:
        if not _RATING.search(fold(name)):
            continue
        cells = data.texts(name).cells.str.strip_chars()
        values, empty = cells.cast(float, strict=False).to_numpy(), blank(cells)
        if (np.isnan(values) & ~empty).any() or empty.all():
            continue
        if (unrated := empty | np.isin(cells, data.missing(name))).any():
            raise AmbiguityError(
                f"{data.place(int(unrated.argmax()))} has counts, but no {name}.",
                "Is that row a rating?",
                [Reading("No", {"rating": name}), Reading("Yes", {"one_scale": True})],
            )
        tally = sentinels.Tally.of(values, both[1], both.sum(axis=0))
        sentinels.check(
            data, name, Written(values, ""), tally, real, ratings=True, also={"rating": name}
        )
