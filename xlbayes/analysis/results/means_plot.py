"""The report's plot of means, their intervals and the participants behind them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import prod
from typing import TypeAlias

import numpy as np

from xlbayes.analysis.inference.method import GROUP, Key
from xlbayes.analysis.inference.participants import ParticipantTables
from xlbayes.analysis.labels import label
from xlbayes.analysis.results.estimates_plot import (
    MOST_POINTS,
    axis_of,
    estimates_chart,
    evenly,
    intervals_at,
    spoken,
)
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.wording import named
from xlbayes.catalog.arguments import Floats
from xlbayes.charts.parts import by_category, error_bars
from xlbayes.errors import count
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import STAGE, Dashboard
from xlbayes.workbook.page import Box

Span: TypeAlias = tuple[float, float]

MOST_CATEGORIES = 12
MOST_CHARTS = 24  # of one kind in a report
MOST_LINES = 120  # of participants; Excel allows a chart 255 series
_HEIGHT = 19  # of a chart, in rows
_ALL = "All participants"
_ANYWHERE = -np.inf, np.inf


def means_page(across: ParticipantTables, lead: str) -> tuple[Dashboard, list[str]]:
    """A chart for each measure, and sentences on any that are not drawn."""
    board = Dashboard("Means", lead)
    board.note(
        f"Each small point is one participant, up to {MOST_POINTS} in a condition. Beside them are "
        "the summary's figure and its 95% interval. Intervals that overlap do not show that "
        "conditions are alike: see the comparisons.",
        lines=4,
    )
    if not _fits(across):
        return board, [
            f"Means are drawn for up to {MOST_CATEGORIES} values of one factor and "
            f"{len(style.SERIES)} of the others, so there is no sheet of them."
        ]
    panels = defaultdict(list)
    for measure in range(len(across.measures)):
        for key, means in across.means.items():
            if means[measure].n:
                panels[measure, key[across.by :]].append(key)
    drawn = list(panels.items())[:MOST_CHARTS]
    for at, ((measure, _), keys) in enumerate(drawn):
        (down, right), width = divmod(at, 2), STAGE.columns // 2
        box = Box(STAGE.row + down * _HEIGHT, STAGE.column + right * width, _HEIGHT, width)
        board.show([means_chart(board, across, measure, keys)], within=box)
    cut = len(panels) > MOST_CHARTS
    return board, [f"Only the first {MOST_CHARTS} charts of means are drawn."] if cut else []


def _axis(across: ParticipantTables) -> int:
    """The factor that lies along the axis: the first, unless the others have too many colours."""
    sizes = [len({key[at] for key in across.conditions}) for at in range(across.by)]
    return 0 if prod(sizes[1:]) <= len(style.SERIES) else sizes.index(max(sizes))


def _split(key: Sequence[str], axis: int, factors: int) -> tuple[str, Key]:
    """A condition's place along the axis, and the other factors, which choose its colour."""
    return key[axis] if factors else _ALL, (*key[:axis], *key[axis + 1 : factors])


def _layout(across: ParticipantTables) -> tuple[list[str], list[Key]]:
    axis = _axis(across)
    categories, colours = zip(*(_split(k, axis, across.by) for k in across.conditions), strict=True)
    return list(dict.fromkeys(categories)), list(dict.fromkeys(colours))


def _fits(across: ParticipantTables) -> bool:
    categories, colours = _layout(across)
    return len(categories) <= MOST_CATEGORIES and len(colours) <= len(style.SERIES)


def main_means(
    board: Dashboard, result: Result, name: str, people_within: Span = _ANYWHERE
) -> Chart | None:
    """A measure in every condition, as a main figure. There is none without a group's mean."""
    if not (across := result.across_several):
        return None
    measure = across.measures.index(name)
    keys = [key for key, means in across.means.items() if np.isfinite(means[measure].mean)]
    if not keys:
        return None
    if _fits(across) and len({key[across.by :] for key in keys}) == 1:
        return means_chart(board, across, measure, keys, people_within)
    title, axis = _title(across, measure), axis_of(name)
    figures = np.array(_figures(across, measure, keys))
    return estimates_chart(board, title, axis, across.columns, keys, figures)


def _title(across: ParticipantTables, measure: int) -> str:
    words = label(across.measures[measure]).text
    is_plain = re.match("[A-Z][a-z]", words) and not words.startswith("Brier")
    return f"{across.estimates[measure]} {words[0].lower() + words[1:] if is_plain else words}"


def _figures(across: ParticipantTables, measure: int, keys: Iterable[Key]) -> list[list[float]]:
    means = (across.means[key][measure] for key in keys)
    return [[each.mean, each.low, each.high] for each in means]


def means_chart(
    board: Dashboard,
    across: ParticipantTables,
    measure: int,
    keys: list[Key],
    people_within: Span | None = None,
) -> Chart:
    """One measure in these conditions: each participant, the mean and its interval.

    A main figure has `people_within`. It draws the people in that span, even beside an estimate
    that is not their mean, and joins each one's conditions by a line if there is room.
    """
    by, is_group = across.by, across.estimates[measure] == GROUP
    (categories, colours), axis = _layout(across), _axis(across)
    along, coloured = _split(across.columns, axis, by)
    figures = _figures(across, measure, keys)
    has_interval = np.isfinite(figures).all(axis=1).any()
    figure = "Group estimate" if is_group else across.estimates[measure]
    figure += " and 95% CI" if has_interval else ""
    people = {
        key: across.conditions[key].values[measure]
        for key in (keys if people_within or not is_group else ())
    }
    low, high = people_within or _ANYWHERE
    beyond = sum(int(((own < low) | (own > high)).sum()) for own in people.values())
    people = {key: np.where((own < low) | (own > high), np.nan, own) for key, own in people.items()}
    is_thinned = any(np.isfinite(own).sum() > MOST_POINTS for own in people.values())
    each = f"Up to {MOST_POINTS} participants, at even ranks" if is_thinned else "Each participant"
    each += f" ({count(beyond, 'value')} off the scale)" if beyond else ""
    lines = _values_to_join(across, people) if people_within and len(colours) == 1 else []
    room = 0 if lines else min(0.7 / len(colours), 0.5)  # across, for one condition
    series: list[Series] = []
    for turn, (rest, colour) in enumerate(zip(colours, style.SERIES, strict=False)):
        shift = 1 + room * (turn - (len(colours) - 1) / 2)
        places = {
            key: shift + categories.index(category)
            for key in keys
            for category, others in [_split(key, axis, by)]
            if others == rest
        }
        if not places:
            continue
        legend = each if people_within and (beyond or is_thinned or not rest) and not series else ""
        pale = colour if rest else style.SKY
        if lines:
            series += _thin_lines(board, list(places.values()), lines, legend)
        elif people:
            series.append(
                _person_points(board, {x: people[k] for k, x in places.items()}, room, legend, pale)
            )
        series += _means(
            board,
            [x + bool(people) * room / 4 for x in places.values()],
            _figures(across, measure, places),
            ", ".join(named(coloured, rest)) or figure,
            colour if rest else style.NAVY,
            joined=bool(people_within and (lines or rest)) and _is_within(across, places),
        )
    words = axis_of(across.measures[measure]).title
    beside = f" {each}: {'thin lines' if lines else 'small points'}." if people else ""
    chart = Chart(
        ", ".join([_title(across, measure), *named(across.columns[by:], keys[0][by:])]),
        f"{figure}.{beside} " + spoken([", ".join(key[:by]) or _ALL for key in keys], figures),
        Axis(along if by else ""),
        Axis(f"{words} ({figure[0].lower()}{figure[1:]})" if len(colours) > 1 else words),
        series,
    )
    return by_category(board, chart, categories)


def _is_within(across: ParticipantTables, keys: Iterable[Key]) -> bool:
    """Whether anyone did several of these conditions."""
    people = np.concatenate([across.conditions[key].people for key in keys])
    return len(np.unique(people)) < len(people)


def _values_to_join(across: ParticipantTables, people: dict[Key, Floats]) -> list[Floats]:
    """Each participant's value in each condition, if they are few and some did several."""
    if len(across.people) > MOST_LINES or not _is_within(across, people):
        return []
    values = np.full((len(across.people), len(people)), np.nan)
    for at, (key, own) in enumerate(people.items()):
        values[across.conditions[key].people, at] = own
    return list(values[np.isfinite(values).any(axis=1)])


def _thin_lines(board: Dashboard, xs: list[float], lines: list[Floats], name: str) -> list[Series]:
    series, opacity = [], 0.8 if len(lines) <= 40 else 0.45
    for at, values in enumerate(lines):
        known = np.isfinite(values)
        table = board.table("One participant", int(known.sum()))
        own = table.column("x", np.array(xs)[known]), table.column("y", values[known])
        series.append(
            Series(
                *own, "" if at else name, style.SKY, 0.75, opacity=opacity, marker="circle", size=3
            )
        )
    return series


def _person_points(
    board: Dashboard, people: dict[float, Floats], room: float, name: str, colour: str
) -> Series:
    """A point for each person, spread sideways so that equal values do not hide each other."""
    values = [own[own == own] for own in people.values()]
    values = [own[evenly(own)] for own in values]
    # Steps of the golden ratio spread them evenly, with no slope where they come in order.
    spread = [
        x + room * (0.05 - 0.4 * (np.arange(len(own)) * 0.618034 % 1))
        for x, own in zip(people, values, strict=True)
    ]
    table = board.table("Participants", sum(map(len, spread)))
    each = table.column("x", np.concatenate(spread)), table.column("y", np.concatenate(values))
    return Series(*each, name, colour, width=0, opacity=0.55, marker="circle", size=4)


def _means(
    board: Dashboard,
    xs: list[float],
    figures: list[list[float]],
    name: str,
    colour: str,
    joined: bool,
) -> list[Series]:
    table = board.table(name, len(xs))
    centres = table.column("x", xs), table.column("y", [mean for mean, *_ in figures])
    return [
        *error_bars(board, intervals_at(xs, figures), colour),
        Series(*centres, name, colour, 1.5 if joined else 0, marker="circle", size=8),
    ]
