"""A chart as openpyxl draws it, with every setting that Excel would otherwise get wrong."""

import math
import textwrap
import unicodedata
from dataclasses import replace
from functools import cache
from typing import Any

from openpyxl.chart import AreaChart, LineChart, ScatterChart
from openpyxl.chart import series as xl
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumFmt, NumRef, StrRef
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.legend import Legend, LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import (
    CharacterProperties,
    Paragraph,
    ParagraphProperties,
    RegularTextRun,
    RichTextProperties,
)
from openpyxl.utils import quote_sheetname

from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.chart import Axis, Chart, Data, Series
from xlbayes.workbook.page import Box

_POINT, _PIXEL = 12_700, 9_525  # in English metric units
_UNSEEN = ";;;"  # a number format
_UPRIGHT = RichTextProperties(rot=-5_400_000, vert="horz")


def whole(data: Data) -> Whole:
    """A series' values as a range."""
    return data if isinstance(data, Whole) else Whole(data)


def address(data: Data) -> str:
    """The reference to a series' values."""
    return f"{quote_sheetname(whole(data).cells[0].sheet)}!{whole(data).address}"


def one_line(text: str) -> str:
    """A label without line breaks, or characters that XML forbids."""
    kept = (" " if unicodedata.category(each) in ("Cc", "Cs", "Cn") else each for each in text)
    return " ".join("".join(kept).split())


def write_chart(chart: Chart, box: Box, size: tuple[int, int]) -> ScatterChart | AreaChart:
    """The chart that fills `box`, which is `size` pixels."""
    turned = _turned_names(chart, size[0])
    drawn = _areas(chart) if chart.series and chart.series[0].filled else _scatter(chart, turned)
    drawn.title = _title(chart.title, 11, style.NAVY, bold=True)
    drawn.roundedCorners = False
    drawn.graphical_properties = GraphicalProperties(solidFill="FFFFFF", ln=_line(style.RULE, 0.5))
    unnamed = [index for index, series in enumerate(chart.series) if not _is_named(series)]
    entries = [LegendEntry(idx=index, delete=True) for index in unnamed]
    legend = Legend("b", legendEntry=entries, overlay=False, txPr=_text(9, style.INK))
    drawn.legend = legend if len(unnamed) < len(chart.series) else None
    drawn.layout = _plot_area(chart, *size)
    drawn.anchor = TwoCellAnchor(
        _from=AnchorMarker(box.column - 1, 3 * _PIXEL, box.row - 1, 3 * _PIXEL),
        to=AnchorMarker(box.column + box.columns - 1, 0, box.row + box.rows - 1, 0),
    )
    return drawn  # type: ignore[no-any-return]


def _turned_names(chart: Chart, width: int) -> int:
    """The height that categories' names need if they must be turned upright to fit; or else 0."""
    lengths = [5.6 * len(s.name) for s in chart.series if s.is_category and isinstance(s.name, str)]
    longest = max(lengths, default=0)
    return min(round(longest), 150) if longest * len(lengths) > width - 84 else 0


def _scatter(chart: Chart, turned: int) -> Any:
    drawn = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    names: Any = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    for index, series in enumerate(chart.series):
        (names if series.is_category else drawn).series.append(_series(series, index))
    _set_axis(drawn.x_axis, chart.x, "b")
    _set_axis(drawn.y_axis, chart.y, "l")
    if names.series:
        # They label points at the foot of unseen second axes, wherever the data's axis begins.
        x = drawn.x_axis
        x.numFmt.formatCode, x.majorTickMark, x.majorGridlines = _UNSEEN, "none", None
        _set_axis(names.x_axis, replace(chart.x, title=""), "t")
        _set_axis(names.y_axis, Axis("", 0, 1), "r")
        names.x_axis.axId = names.y_axis.crossAx = 30
        names.y_axis.axId = names.x_axis.crossAx = 40
        names.x_axis.delete, names.y_axis.crosses = True, "max"
        if turned:
            x.title = None  # which would lie across them
            for each in names.series:
                each.dLbls.txPr = RichText(_UPRIGHT, p=each.dLbls.txPr.p)
        drawn += names
    return drawn


def _areas(chart: Chart) -> Any:
    """Stacked areas under lines. A scatter chart cannot fill, so x is an axis of categories."""
    areas: Any = AreaChart(grouping="stacked", varyColors=False)
    lines: Any = LineChart(varyColors=False)
    for index, series in enumerate(chart.series):
        drawn: Any = _series(series, index)
        drawn.cat, drawn.val = AxDataSource(strRef=StrRef(address(series.x))), drawn.yVal
        if series.filled:
            drawn.spPr.solidFill = series.colour
        (areas if series.filled else lines).series.append(drawn)
    x, y = areas.x_axis, areas.y_axis
    _set_axis(x, chart.x, "b")
    _set_axis(y, chart.y, "l")
    x.majorGridlines, x.majorTickMark, x.tickLblSkip = None, "none", 1
    x.txPr = RichText(RichTextProperties(rot=0, vert="horz"), p=x.txPr.p)
    y.crossBetween = "midCat"
    areas += lines
    return areas


def _plot_area(chart: Chart, width: int, height: int) -> Layout:
    """Fixed margins, so that the plot is large and charts above one another line up."""
    names = [s.name if isinstance(s.name, str) else " " * 22 for s in chart.series if _is_named(s)]
    key = 70 if any(s.dashed and _is_named(s) for s in chart.series) else 44
    across = max(1, (width - 24) // (key + 6 * max(map(len, names), default=0)))
    legend_lines = min(math.ceil(len(names) / across), 6)
    # LibreOffice sets a title lower in a taller chart, and wraps it at 80% of the width.
    title_lines = min(len(textwrap.wrap(chart.title, int(0.8 * width / 9.3))), 6)
    top = 20 + height // 50 + 17 * title_lines
    left, right, bottom = 66, 18, 50 + 20 * legend_lines
    bottom += max(_turned_names(chart, width) - 30, 0)
    if not chart.y.title:
        left, top, right = 8, 30, 8
    if not (chart.x.title or any(series.is_category for series in chart.series)):
        bottom -= 34 if chart.y.title else 42
    bottom = min(bottom, height - top - 40)  # whatever the labels, some plot is left
    sizes = left / width, top / height, 1 - (left + right) / width, 1 - (top + bottom) / height
    return Layout(ManualLayout("inner", "edge", "edge", "factor", "factor", *sizes))


def _is_named(series: Series) -> bool:
    """Whether it is in the legend."""
    return not series.is_category and (isinstance(series.name, Cell) or bool(series.name))


def _set_axis(drawn: Any, axis: Axis, side: str) -> None:
    drawn.title = _title(axis.title, 9, style.INK, upright=side == "l")
    drawn.axPos, drawn.delete, drawn.tickLblPos, drawn.crosses = side, False, "nextTo", "min"
    drawn.scaling.min, drawn.scaling.max, drawn.majorUnit = axis.low, axis.high, axis.step
    drawn.numFmt = NumFmt(axis.number, sourceLinked=False)
    drawn.majorTickMark, drawn.txPr = "out", _text(9, style.GREY)
    drawn.spPr = GraphicalProperties(ln=_line(style.GREY, 0.75))
    drawn.majorGridlines = ChartLines(GraphicalProperties(ln=_line(style.PAPER, 0.75)))
    if not axis.title:  # a picture, whose positions mean nothing
        drawn.title = drawn.majorGridlines = None
        drawn.numFmt.formatCode, drawn.majorTickMark = _UNSEEN, "none"
        drawn.spPr.ln = _line("", 0)


def _series(series: Series, index: int) -> xl.XYSeries:
    drawn = xl.XYSeries(
        idx=index,
        order=index,
        xVal=AxDataSource(numRef=NumRef(address(series.x))),
        yVal=NumDataSource(numRef=NumRef(address(series.y))),
        smooth=False,
        spPr=GraphicalProperties(ln=_line(series.colour, series.width, dashed=series.dashed)),
        marker=Marker("none"),
    )
    if isinstance(series.name, Cell):
        drawn.tx = xl.SeriesLabel(strRef=StrRef(address(series.name)))
    elif series.name:
        drawn.tx = xl.SeriesLabel(v=one_line(series.name))
    if series.is_category:
        hidden = ["showLegendKey", "showVal", "showCatName", "showPercent", "showBubbleSize"]
        shown: dict[str, Any] = {"showSerName": True, **dict.fromkeys(hidden, False)}
        drawn.dLbls = DataLabelList(dLblPos="b", txPr=_text(9, style.INK), **shown)
    if series.marker:
        paint = GraphicalProperties(solidFill=series.colour, ln=_line(series.colour, 0.25))
        drawn.marker = Marker(series.marker, series.size, paint)
    return drawn


def _line(colour: str, width: float, *, dashed: bool = False) -> LineProperties:
    if not width:
        return LineProperties(noFill=True)
    dash = "dash" if dashed else "solid"
    return LineProperties(w=round(width * _POINT), solidFill=colour, prstDash=dash, round=True)  # type: ignore[arg-type]


@cache  # openpyxl only reads these
def _text(size: int, colour: str, words: str | None = None, *, bold: bool = False) -> RichText:
    font = CharacterProperties(sz=size * 100, b=bold, solidFill=colour)
    paragraph = Paragraph(ParagraphProperties(defRPr=font), endParaRPr=font)
    paragraph.r = [RegularTextRun(font, one_line(words))] if words else []
    return RichText(p=[paragraph])


def _title(
    words: str, size: int, colour: str, *, bold: bool = False, upright: bool = False
) -> Title:
    rich = RichText(_UPRIGHT if upright else None, p=_text(size, colour, words, bold=bold).p)
    return Title(Text(rich=rich), overlay=False)
