"""A table as people read it: its main columns, rounded, under their readers' names."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import isfinite
from typing import NamedTuple, cast

from xlbayes.analysis.labels import Label, ends_at_one, label, limits
from xlbayes.analysis.results.rounding import P_VALUES, amount, figure, p_value
from xlbayes.analysis.results.wording import factors_in
from xlbayes.tables.output import Below, Row, printable

#: These are details in a table of each person.
_COUNTS = ["hits", "misses", "false_alarms", "correct_rejections"]
#: The columns that only files and frames have.
_DETAILS = {
    "raw_hit_rate", "raw_fa_rate", "beta", "aprime", "bppd", "discriminators", "effective_trials",
    "loglik", "g2", "categories", "noise_trials", "signal_trials", "uncertainty",
    "log_score", "p_if_true", "p_if_false", "log_likelihood", "risky_top", "safe_top", "seed",
    "ideal_dprime", "ideal_criterion",
}  # fmt: skip
#: The first column of each pair is a detail in a table that also has the second.
_DETAILS_BESIDE = {
    *product(["df", "mu"], ["g2"]),
    *product(["a", "b"], ["score_a"]),
    *product(["positives", "negatives"], ["rule", "a"]),
}
#: These follow the main estimates, in this order.
_LAST = ["sigma", "hit_rate", "fa_rate", *_COUNTS, "missing", "flag", "note"]
_NAME = re.compile(r"(?<![^ (])(?:auc|[a-z]+_[a-z]+)(?![^ ,])")  # of a column, in a note
_AMOUNTS = {"n", "df", "df1", "df2", "best_for", "best"}
_INTERVAL = Label("95% CI", "The 95% confidence interval of the figure before it.")
_BAND = Label("95% band", "Where the event rate of a calibrated forecaster would mostly lie.")
_USERS = "A column of your data."


class Excerpt(NamedTuple):
    """The top of a table, rounded for reading."""

    title: str
    header: list[str]
    rows: list[list[str]]
    total: int  # rows in the whole table
    meanings: list[str]  # one for each column
    each_person: bool  # whether its rows are people's own, and not the group's

    @property
    def caption(self) -> str:
        """The title, which says so if rows were cut."""
        cut = f" (the first {len(self.rows)} of {self.total:,} rows)"
        return self.title + (cut if len(self.rows) < self.total else "")


class _Column(NamedTuple):
    label: Label
    cell: Callable[[Row], str]


def excerpt(
    title: str,
    table: Sequence[Row],
    most: int | None,
    users: int,
    each_person: bool,
    factors: Sequence[str],
) -> Excerpt:
    """The `most` first rows. The user named the first `users` columns, and an ANOVA's `factors`."""
    header, rows = list(map(str, table[0])), table[1:]
    if "measure" in header[users:]:
        at = header.index("measure", users)
        measures = list(dict.fromkeys(row[at] for row in rows))
        rows = sorted(rows, key=lambda row: measures.index(row[at]))
    places = {name: at for at, name in enumerate(header) if at >= users}
    if each_person:
        places = {name: at for name, at in places.items() if name not in _COUNTS}
    columns = [
        *(_plain(Label(printable(header[at]), _USERS), at) for at in range(users)),
        *_main_columns(places, rows, factors),
    ]
    return _excerpt(title, columns, rows, most, each_person)


def wide_excerpt(
    title: str, table: Sequence[Row], most: int | None, measures: Sequence[str]
) -> Excerpt:
    """The same for the wide table, whose columns are named by a measure and a condition."""
    columns = []
    for at, (name, first) in enumerate(zip(map(str, table[0]), table[1], strict=True)):
        if isinstance(first, str):
            columns.append(_plain(Label(printable(name), _USERS), at))
            continue
        measure = max((each for each in measures if name.startswith(each)), key=len)
        text, meaning = label(measure, ["learner"])
        condition = name.removeprefix(measure).replace("_", " ")
        named = Label(f"{text},{condition}" if condition else text, meaning)
        written = partial(figure, ends_at_one=ends_at_one(measure, ["learner"]))
        columns.append(_plain(named, at, written))
    return _excerpt(title, columns, table[1:], most, True)


def _excerpt(
    title: str, columns: list[_Column], rows: Sequence[Row], most: int | None, each_person: bool
) -> Excerpt:
    header, meanings = map(list, zip(*(each.label for each in columns), strict=True))
    shown = [[each.cell(row) for each in columns] for row in rows[:most]]
    return Excerpt(title, header, shown, len(rows), meanings, each_person)


def _main_columns(
    places: dict[str, int], rows: Sequence[Row], factors: Sequence[str]
) -> Iterator[_Column]:
    """The main columns that have something to say, each estimate followed by its interval."""

    def has_any(name: str) -> bool:
        at, nothing = places[name], 0 if name == "missing" else ""
        return any(row[at] == row[at] and row[at] != nothing for row in rows)

    repeated = set()
    if "p_holm" in places:
        tests = ((row[places["p"]], row[places["p_holm"]]) for row in rows)
        repeated.add("p" if any(p != holm and p == p for p, holm in tests) else "p_holm")
    if "test" in places and len({row[places["test"]] for row in rows}) == 1:
        repeated.add("test")  # The methods name it.
    for name in sorted(places, key=lambda name: _LAST.index(name) if name in _LAST else -1):
        low, high = limits(name)
        has_interval = low in places and (has_any(low) or has_any(high))
        if name in repeated or _is_detail(name, places) or not (has_interval or has_any(name)):
            continue
        yield _column(name, places, factors)
        if has_interval:
            named = _BAND if low == "band_low" else _INTERVAL
            yield _Column(named, partial(_interval, name, places, places[low], places[high]))


def _is_detail(name: str, places: dict[str, int]) -> bool:
    return (
        name in _DETAILS
        or name.rpartition("_")[2] in ("low", "high", "se")
        or name.startswith("game_")
        or (name.endswith(("_loss", "_gap")) and name != "bayes_gap")
        or any((name, other) in _DETAILS_BESIDE for other in places)
    )


def _column(name: str, places: dict[str, int], factors: Sequence[str]) -> _Column:
    named, at = label(name, places), places[name]
    if name == "measure":
        return _Column(named, lambda row: label(str(row[at]), places).text)
    if name == "effect":
        return _Column(named, lambda row: printable(" × ".join(factors_in(str(row[at]), factors))))
    if name in ("note", "test"):
        return _Column(named, lambda row: printable(_NAME.sub(_label_text, str(row[at]))))
    if name in P_VALUES:
        return _plain(named, at, p_value)
    if name in _AMOUNTS or name.endswith("payoff"):
        return _plain(named, at, amount)
    return _Column(named, lambda row: _text(row[at], _rounding(name, places, row)))


def _rounding(name: str, places: dict[str, int], row: Row) -> Callable[[float], str]:
    """A mean or a difference is rounded as its row's measure is."""
    if name in ("mean", "difference") and "measure" in places:
        name = str(row[places["measure"]])
    return partial(figure, ends_at_one=ends_at_one(name, places))


def _label_text(name: re.Match[str]) -> str:
    return label(name[0]).text


def _plain(named: Label, at: int, written: Callable[[float], str] = figure) -> _Column:
    return _Column(named, lambda row: _text(row[at], written))


def _text(value: float | str, written: Callable[[float], str]) -> str:
    if isinstance(value, Below):
        return written(value.limit)
    if isinstance(value, str):
        return printable(value)
    return f"{value:d}" if isinstance(value, int) else written(value)


def _interval(name: str, places: dict[str, int], low: int, high: int, row: Row) -> str:
    lower, upper = cast(float, row[low]), cast(float, row[high])
    written = _rounding(name, places, row)
    if not isfinite(upper):
        return f"{written(lower)} or more" if isfinite(lower) else "-"
    if not isfinite(lower):
        return f"{written(upper)} or less"
    return f"{written(lower)} to {written(upper)}"
