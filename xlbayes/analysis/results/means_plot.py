"""The report's plot of means, their intervals and the participants behind them."""

from collections import defaultdict
from collections.abc import Sequence
from math import prod

import numpy as np

from xlbayes.analysis.inference.method import GROUP, Key
from xlbayes.analysis.inference.participants import ParticipantTables
from xlbayes.charts.parts import by_category, error_bars
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import STAGE, Dashboard
from xlbayes.workbook.page import Box

_SPOKEN = {
    "dprime": "d′", "meta_d": "meta-d′", "m_ratio": "M-ratio", "type2_auc": "type 2 AUC",
    "hit_rate": "hit rate", "fa_rate": "false-alarm rate", "auc": "AUC", "bic": "BIC",
    "brier": "Brier score",
}  # fmt: skip
MOST_CATEGORIES, MOST_CHARTS = 12, 24
_HEIGHT = 19  # of a chart, in rows


def means_page(across: ParticipantTables, lead: str) -> tuple[Dashboard, list[str]]:
    """A chart for each measure, and sentences on any that are not drawn."""
    board = Dashboard("Means", lead)
    board.note(
        f"Each small point is one {across.who}. Beside them are the summary's figure and its 95% "
        "interval. Intervals that overlap do not show that conditions are alike: see the "
        "comparisons.",
        lines=4,
    )
    categories, colours = _layout(across)
    if len(categories) > MOST_CATEGORIES or len(colours) > len(style.SERIES):
        return board, [
            f"Means are drawn for up to {MOST_CATEGORIES} values of one factor and "
            f"{len(style.SERIES)} of the others, so there is no chart of them."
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
    return key[axis] if factors else "All", (*key[:axis], *key[axis + 1 : factors])


def _layout(across: ParticipantTables) -> tuple[list[str], list[Key]]:
    axis = _axis(across)
    categories, colours = zip(*(_split(k, axis, across.by) for k in across.conditions), strict=True)
    return list(dict.fromkeys(categories)), list(dict.fromkeys(colours))


def _named(columns: Sequence[str], values: Key) -> list[str]:
    return [f"{column}: {value}" for column, value in zip(columns, values, strict=False)]


def means_chart(
    board: Dashboard, across: ParticipantTables, measure: int, keys: list[Key]
) -> Chart:
    """One measure in these conditions: each participant, the mean and its interval."""
    name, estimate, by = across.measures[measure], across.estimates[measure], across.by
    categories, colours = _layout(across)
    axis = _axis(across)
    along, coloured = _split(across.columns, axis, by)
    room = 0.7 / len(colours)  # across, for one condition
    figure = "Estimate" if estimate == GROUP else estimate
    shown = (
        f"The group's {name}"
        if estimate == GROUP
        else f"Each participant's {name}, beside the mean"
    )
    series = []
    for turn, (rest, colour) in enumerate(zip(colours, style.SERIES, strict=False)):
        shift = 1 + room * (turn - (len(colours) - 1) / 2)
        places = {
            key: shift + categories.index(category)
            for key in keys
            for category, others in [_split(key, axis, by)]
            if others == rest
        }
        if places:
            label = ", ".join(_named(coloured, rest)) or f"{figure} and 95% interval"
            series += _series(board, across, measure, places, room, label, colour)
    chart = Chart(
        ", ".join(
            [f"{estimate} {_SPOKEN.get(name, name)}", *_named(across.columns[by:], keys[0][by:])]
        ),
        f"{shown} and its 95% interval, for each condition.",
        Axis(along if by else across.who),
        Axis(_SPOKEN.get(name, name)),
        series,
    )
    return by_category(board, chart, categories)


def _series(
    board: Dashboard,
    across: ParticipantTables,
    measure: int,
    places: dict[Key, float],
    room: float,
    label: str,
    colour: str,
) -> list[Series]:
    """The participants, intervals and means of conditions, each around its place on the axis."""
    is_group = across.estimates[measure] == GROUP
    means = {x + (not is_group) * room / 4: across.means[key][measure] for key, x in places.items()}
    series = []
    if not is_group:
        values = [across.conditions[key].values[measure] for key in places]
        values = [own[own == own] for own in values]
        # Each has a place of its own across, so that equal values do not hide each other.
        spread = [
            x - room * np.linspace(0.2, 0.6, len(own)) for x, own in zip(means, values, strict=True)
        ]
        table = board.table(across.measures[measure], sum(map(len, spread)))
        each = table.column("x", np.concatenate(spread)), table.column("y", np.concatenate(values))
        series.append(Series(*each, "", colour, width=0, opacity=0.5, marker="circle", size=4))
    table = board.table(label, len(means))
    centres = table.column("x", list(means)), table.column("y", [m.mean for m in means.values()])
    intervals = [(x, mean.low, mean.high) for x, mean in means.items() if mean.low == mean.low]
    return [
        *series,
        *error_bars(board, intervals, colour),
        points(*centres, label, colour, size=8),
    ]
