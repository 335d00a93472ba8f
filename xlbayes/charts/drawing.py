"""A plot as matplotlib draws it, for a journal's column or for a screen."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, MultipleLocator, PercentFormatter
from matplotlib.transforms import Bbox, offset_copy

from xlbayes.charts.fonts import fonts_for
from xlbayes.charts.plot import Plot, Trace
from xlbayes.workbook import style
from xlbayes.workbook.chart_writer import one_line


class Shape(NamedTuple):
    """An image's width and its axes' sizes, in inches."""

    width: float
    square: float
    oblong: tuple[float, float]


COLUMN = Shape(3.5, 2.74, (2.74, 2.2))  # 89 mm
SCREEN = Shape(5.2, 2.6, (4.44, 2.2))  # whose type is 14 pixels high when it is 640 wide
DPI = 300
_LEFT, _RIGHT = 0.64, 0.12  # inches beside the axes
_LEAST_BESIDE = 100  # points that a legend needs to stand beside the axes, and not under them
_TYPE = 8  # points
_SCALE = 0.6  # of a workbook's lines and markers
_MOST_LINES = 4  # of one label
_MARKERS = {"circle": "o", "diamond": "D", "square": "s", "triangle": "^", None: ""}
_SETTINGS = {
    "font.size": _TYPE,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "xlbayes",  # or its ids are random
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.solid_capstyle": "butt",  # so that a bar or an interval ends at its value
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"],
        f"#{style.INK}",
    ),
}
_LOCK = threading.Lock()  # matplotlib's settings are shared by all threads


def render(plot: Plot, *kinds: Literal["svg", "png"], shape: Shape = COLUMN) -> list[bytes]:
    """The plot as a file of each kind. The caller's matplotlib settings are not used or changed."""
    chart = plot.chart
    texts = [plot.full_title, chart.x.title, chart.y.title, *plot.categories.values()]
    with _LOCK, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        families, missing = fonts_for(one_line("".join([*texts, *(t.name for t in plot.traces)])))
        matplotlib.rcParams["font.family"] = [*families, "sans-serif"]
        matplotlib.rcParams["font.sans-serif"] = ["DejaVu Sans", "Arial", "Helvetica"]
        # An SVG leaves such characters to its viewer's fonts. A PNG gives their numbers.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        spelt = {ord(each): f"[U+{ord(each):04X}]" for each in missing}
        drawing, images = _Drawing(plot, shape, {}), []
        for kind in kinds:
            own = _Drawing(plot, shape, spelt) if spelt and kind == "png" else drawing
            images.append(own.save(kind))
        return images


class _Drawing:
    """Axes of a fixed size. The image grows in height to hold the title and legend outside them."""

    def __init__(self, plot: Plot, shape: Shape, spelt: dict[int, str]) -> None:
        self._plot, self._spelt = plot, spelt
        across, up = (shape.square, shape.square) if plot.is_square else shape.oblong
        #: In points: the axes' width, and what they leave free on their right.
        self._room, self._beside = across * 72, (shape.width - _LEFT - across - _RIGHT) * 72
        self.figure = Figure((shape.width, up))
        FigureCanvasAgg(self.figure)
        self.axes = self.figure.add_axes((_LEFT / shape.width, 0, across / shape.width, 1))
        entries = _draw(self.axes, plot.traces)
        self._set_axes()
        self._set_title()
        if entries:
            self._set_legend(entries)
        used = self.figure.get_tightbbox().padded(0.04)
        left = min(0, used.x0)
        self._edges = Bbox([[left, used.y0], [max(left + shape.width, used.x1), used.y1]])

    def save(self, kind: str) -> bytes:
        file = io.BytesIO()
        about: dict[str, Any] = {"Title": self._plot.full_title, "Description": self._plot.alt}
        about |= dict.fromkeys(["Date", "Creator"] if kind == "svg" else ["Software"])
        self.figure.savefig(file, format=kind, dpi=DPI, bbox_inches=self._edges, metadata=about)
        return file.getvalue()

    def _set_axes(self) -> None:
        axes, plot = self.axes, self._plot
        x, y = plot.ranges
        axes.set(xlim=x, ylim=y)
        lengths = self._room, self.figure.get_figheight() * 72
        for drawn, axis, room, (low, high) in zip(
            (axes.xaxis, axes.yaxis), (plot.chart.x, plot.chart.y), lengths, (x, y), strict=True
        ):
            drawn.set_label_text(self._wrapped(axis.title, room))
            if axis.step and (high - low) / axis.step < 12:
                drawn.set_major_locator(MultipleLocator(axis.step))
            else:
                whole = axis.number in ("0", style.WHOLE)
                drawn.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=whole))
            if axis.number.endswith("%"):
                drawn.set_major_formatter(PercentFormatter(1))
        if plot.categories:
            self._set_categories()
        axes.xaxis.set_visible(bool(plot.chart.x.title or plot.categories))
        axes.yaxis.set_visible(bool(plot.chart.y.title))
        axes.spines[["left", "bottom"]].set_visible(bool(plot.chart.y.title))

    def _set_categories(self) -> None:
        places, names = list(self._plot.categories), self._plot.categories.values()
        room = 0.9 * self._room / len(places)
        if _widest(" ".join(names).translate(self._spelt).split()) <= room:
            self.axes.set_xticks(places, [self._wrapped(name, room) for name in names])
        else:
            labels = [self._wrapped(name, 120) for name in names]
            self.axes.set_xticks(places, labels, rotation=90, ma="right")

    def _set_title(self) -> None:
        above = 6.0
        for text, bold in (self._plot.group, False), (self._plot.chart.title, True):
            if text:
                lines = self._wrapped(text, (self._room + self._beside) / (1.15 if bold else 1))
                place = offset_copy(self.axes.transAxes, self.figure, y=above, units="points")
                weight = "bold" if bold else "normal"
                self.axes.text(0, 1, lines, transform=place, va="bottom", weight=weight)
                above += 1.3 * _TYPE * (lines.count("\n") + 1)

    def _set_legend(self, entries: list[tuple[str, Artist]]) -> None:
        is_beside = self._beside >= _LEAST_BESIDE
        room = self._beside - _TYPE if is_beside else self._room
        labels = [self._wrapped(name, room - 3 * _TYPE) for name, _ in entries]
        corner = 1 + 1.5 * _TYPE / self._room, 1.0
        if not is_beside:
            under = self.axes.xaxis.get_tightbbox() or self.axes.bbox
            corner = 0, self.axes.transAxes.inverted().transform(under.p0)[1] - 0.04
        legend = self.axes.legend(
            [artist for _, artist in entries],
            ["-"] * len(entries),  # it would drop a label that begins with _
            loc="upper left",
            bbox_to_anchor=corner,
            ncols=1 if is_beside else _columns(labels, room),
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1.2,
            handletextpad=0.5,
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)

    def _wrapped(self, text: str, room: float) -> str:
        """The text in lines that are at most `room` points wide."""
        text = one_line(text).translate(self._spelt)
        letters = min(len(text), int(room / 2))
        while True:
            lines = textwrap.wrap(text, max(letters, 2), max_lines=_MOST_LINES, placeholder="…")
            widest = _widest(lines)
            if widest <= room or letters <= 2:
                return "\n".join(lines)
            letters = min(letters - 1, round(max(map(len, lines)) * room / widest))


def _columns(labels: list[str], room: float) -> int:
    """The most columns that a legend has room for."""
    key = 3.7 * _TYPE  # a sample of the line, and the gaps beside it
    widths = [_widest(label.split("\n")) + key for label in labels]
    for count in range(min(len(labels), 4), 1, -1):
        if sum(map(max, np.array_split(widths, count))) <= room + _TYPE:
            return count
    return 1


def _widest(lines: Iterable[str]) -> float:
    """The width of the widest line, in points."""
    font, measure = FontProperties(), text_to_path.get_text_width_height_descent
    return max((measure(line, font, False)[0] for line in lines if line), default=0)


def _draw(axes: Axes, traces: list[Trace]) -> list[tuple[str, Artist]]:
    """Draw the series, and give the legend's entries."""
    entries: list[tuple[str, Artist]] = []
    floor: Any = 0
    for series, name, x, y in traces:
        paint: dict[str, Any] = {"color": f"#{series.colour}", "alpha": series.opacity}
        artist: Artist
        if series.filled:
            artist = axes.fill_between(x, floor, floor + y, linewidth=0, **paint)
            floor = floor + y
        else:
            known = np.isfinite(x)  # a line runs on over a missing point, as in Excel
            (artist,) = axes.plot(
                x[known],
                y[known],
                linewidth=series.width * _SCALE,
                linestyle="none" if not series.width else (0, (4, 3)) if series.dashed else "-",
                marker=_MARKERS[series.marker],
                markersize=series.size * _SCALE,
                markeredgecolor="white",
                markeredgewidth=0.25 if series.size > 6 else 0,
                **paint,
            )
        if name:
            entries.append((name, artist))
    return entries
