"""Reading the rows that pass `where` and `require`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from xlbayes import numerals
from xlbayes.analysis.options.parameters import Condition
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.files import Files
from xlbayes.analysis.reading.measures import in_counts
from xlbayes.analysis.reading.observations import WEIGHT, Mask, Observations, no_rows_left
from xlbayes.errors import InputError, fold, listing, option
from xlbayes.tables.numbers import blank, numbers

_COMPARE = {"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal}
_NO_TIME = (0, -1, -99, -999)  # what programs log as the time of a key that was never pressed

#: Reads a request's files, given all that decides what is read from them. A front end that runs
#: many requests on the same files may set one that keeps them.
KEEPING = ContextVar[Callable[[object, Callable[[], Files]], Files]](
    "keeping", default=lambda _, read: read()
)


class _Filter(NamedTuple):
    column: str
    passes: Mask
    empty: Mask  # the rows that fail because the column has no value
    reason: str
    stand_ins: Sequence[str] = ()


def observations(
    request: Request,
    codes: Sequence[str],
    numbers: Sequence[str] = (),
    *,
    also: Sequence[str] = (),
    others: Callable[[str], bool] | None = None,
    are_logs: bool = True,
) -> Observations:
    """`codes` and `numbers` name the columns that are analysed as each; `also` other codes.

    Of the remaining columns, those whose names `others` takes are read too. Only files that
    `are_logs` may be sessions that stopped early, which are left out.
    """
    counts = [request.weights] if request.weights else []
    taken = set(map(fold, [*codes, *numbers, *counts, *also, *request.by]))
    conditions = request.where
    compared = [each.column for each in conditions if each.sign in _COMPARE]
    matched = [each.column for each in conditions if each.sign not in _COMPARE]
    coded = list(dict.fromkeys([*codes, *request.by, *matched, *also]))
    texts, analysed = [*numbers, *compared, *request.require, *counts], [*codes, *numbers]
    is_wanted = others and (lambda name: fold(name) not in taken and others(name))
    read = partial(Files, request, coded, texts, analysed, is_wanted, are_logs)
    how = request.by, request.participant, request.sheet, request.encoding, is_wanted, are_logs
    files = KEEPING.get()((coded, texts, analysed, *how), read)
    data = Observations(request, files, files.frame, files.frame)
    data.missing("")  # which refuses a column that is not there
    for one, other in [("exact", "merge"), ("keep_empty", "drop_empty")]:
        if both := sorted(data.named(one) & data.named(other)):
            raise InputError(
                f"{option(one)} and {option(other)} both name {listing(both)}. Give one of them."
            )
    if counts:
        weight = in_counts(data, request.weights, request.notation).values
        frame = data.frame.with_columns(pl.Series(WEIGHT, weight)).filter(weight > 0)
        if frame.is_empty():
            raise no_rows_left(len(data), f"{data.header[request.weights]} is 0")
        data = replace(data, frame=frame)
    data = _filtered(replace(data, read=data.frame), conditions, codes)
    if codes and are_logs:
        _refuse_split_rows(data, codes[0], [n for n in (*codes, *numbers) if n != codes[0]])
    return data


def _refuse_split_rows(data: Observations, first: str, others: Sequence[str]) -> None:
    """Some exports put each form or visit of a record in a row of its own."""
    for rows in (replace(data, frame=data.frame.head(1000)), data):
        known, *filled = (~blank(rows.texts(n).cells.cast(pl.String)) for n in (first, *others))
        if not others or (known & np.any(filled, axis=0)).any():
            return
    if known.any() and np.any(filled):
        raise InputError(
            f"No row has both {data.header[first]} and {listing(data.header[n] for n in others)}: "
            f"they are in different rows, such as {data.place(int(known.argmax()))} and "
            f"{data.place(int(np.any(filled, axis=0).argmax()))}. Put each case in one row."
        )


def _filtered(
    data: Observations, conditions: Sequence[Condition], analysed: Sequence[str]
) -> Observations:
    passed, possible = np.ones((2, len(data)), bool)  # possible: had no value been empty
    names = [*data.request.require, *(each.column for each in conditions)]
    empties = {data.header[name]: np.zeros(len(data), bool) for name in names}
    left_out, stand_ins = Counter[str](), defaultdict[str, list[str]](list)
    for name, passes, empty, reason, logged in _filters(data, conditions, analysed, passed):
        column = data.header[name]
        stand_ins[column] += logged
        if column in data.named("keep_empty"):
            passes = passes | empty
        elif column in data.named("drop_empty"):
            empty = passes
        else:
            empties[column] |= empty
        if not (passed & passes).any():
            raise no_rows_left(passed.sum(), reason)
        left_out[reason] += data.total(passed & ~passes)
        passed[~passes] = possible[~(passes | empty)] = False
    marks = (pl.Series(f"empty {name}", rows) for name, rows in empties.items())
    return replace(
        data,
        frame=data.frame if passed.all() else data.frame.filter(passed),
        left_out=left_out,
        unfilterable=data.frame.with_columns(marks).filter(possible & ~passed),
        stand_ins=stand_ins,
    )


def _filters(
    data: Observations, conditions: Sequence[Condition], analysed: Sequence[str], passed: Mask
) -> Iterator[_Filter]:
    """Comparisons come last, and look only at the rows that have `passed` by then."""
    for name in data.request.require:
        empty = blank(data.texts(name).cells)
        yield _Filter(name, ~empty, empty, f"{name} is empty")
    for name in dict.fromkeys(name for name, sign, _ in conditions if sign == "="):
        values = [value for each, sign, value in conditions if (each, sign) == (name, "=")]
        passes = data.among(name, values, "where")
        reason = f"{name} is not {' or '.join(values)}"
        yield _Filter(name, passes, data.empty(name) & ~passes, reason)
    for name, sign, value in conditions:
        if sign == "!=":
            passes = ~data.among(name, [value], "where")
            yield _Filter(name, passes, np.zeros(len(data), bool), f"{name} is {value}")
    for condition in conditions:
        if condition.sign in _COMPARE:
            yield _comparison(data, condition, analysed, passed)


def _comparison(
    data: Observations, condition: Condition, analysed: Sequence[str], wanted: Mask
) -> _Filter:
    name, sign, value = condition
    texts = data.texts(name)
    cells = texts.cells
    if not wanted.all():  # text in a row that is already out must do no harm
        is_number = cells.cast(pl.Float64, strict=False).is_finite().fill_null(False)
        cells = cells.set(~(is_number | pl.Series(wanted)), "")
    notation = data.request.notation if hasattr(data.request, "thousands") else None
    values = numbers(texts._replace(cells=cells), notation)
    limit = numerals.number(value, f"{option('where')}: the limit for {name}")
    passes = _COMPARE[sign](values, limit)
    timeless = ~passes & np.isin(values, _NO_TIME)
    if timeless.any():
        timeless &= np.any([data.empty(each) for each in analysed], axis=0)
    stand_ins = [f"{each:g}" for each in np.unique(values[timeless])]
    reason = f"{name} is not {sign} {value}"
    return _Filter(name, passes, np.isnan(values) | timeless, reason, stand_ins)
