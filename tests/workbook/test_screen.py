"""Every chart and input shows without scrolling on a screen of 1366 × 768, going by the file."""

from pathlib import Path
from typing import NamedTuple

import openpyxl
import pytest
from openpyxl.cell import Cell

import xlbayes
from tests.headless import books
from tests.support import load
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.compiled import CompiledWorkbook

SAMPLES = Path(__file__).parents[2] / "docs" / "samples"


class Window(NamedTuple):
    """The pixels left for cells in a maximised window, and those of a default font's digit."""

    width: int
    height: int
    digits: dict[tuple[str, float], float]
    rounds: bool = False  # whether a digit is a whole number of pixels at any zoom


WINDOWS = {
    # Reckoned: row headers and the scroll bar take 47 pixels, and the full ribbon leaves 23 rows.
    "Excel": Window(1319, 460, {("Calibri", 11): 7, ("Verdana", 9): 8}, rounds=True),
    # Measured in Calc 25.2, with its toolbars and sidebar, under a title bar and above a task bar.
    "Calc": Window(1267, 520, {("Calibri", 11): 7.43, ("Verdana", 9): 7.63}),
    "Calc with only DejaVu": Window(1267, 520, {("Calibri", 11): 9.33, ("Verdana", 9): 7.63}),
}


def cut_off(sheet, row, column):
    """The windows that do not show the whole of this cell."""
    font, zoom = Cell(sheet).font, sheet.sheet_view.zoomScale / 100
    digits = sum(size.width for size in sheet.column_dimensions.values() if size.min <= column)
    points = [sheet.row_dimensions[at].height or 15 for at in range(1, row + 1)]
    height = sum(round(each / 0.75 * zoom) for each in points)
    found = []
    for name, window in WINDOWS.items():
        digit = window.digits[font.name, font.sz] * zoom
        if digits * (round(digit) if window.rounds else digit) > window.width:
            found.append(f"{name}, at the right")
        if height > window.height:
            found.append(f"{name}, at the foot")
    return found


def corners(sheet):
    """The last row and column that each chart covers."""
    return [(chart.anchor.to.row, chart.anchor.to.col) for chart in sheet._charts]


@pytest.mark.parametrize("sliders", [False, True])
@pytest.mark.parametrize("lesson", ["sdt", "bayes", "experience"])
def test_a_lesson_fits(lesson, sliders):
    made = Generator(Template(lesson=lesson, sliders=sliders)).book
    book = load(books.without_cells(CompiledWorkbook(made).fill({})), values=False)
    assert sum(len(corners(sheet)) for sheet in book) > 5
    for page, sheet in zip(made.pages, book, strict=True):
        assert sheet.sheet_view.zoomScale >= 85
        inputs = [(cell.row, cell.column) for cell in page.cells if cell.name in page.inputs]
        for row, column in [*corners(sheet), *inputs, (1, page.last_column)]:
            assert not cut_off(sheet, row, column), page.name


def test_a_report_fits(tmp_path):
    found = xlbayes.analyze.forecasts(
        SAMPLES / "simulated-forecasts.csv", forecast="careful", outcome="weather", event="rain"
    )
    found.save(tmp_path / "report.xlsx")
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    charts = [(sheet, *corner) for sheet in book for corner in corners(sheet)]
    assert len(charts) > 1
    assert not [(chart, cut) for chart in charts if (cut := cut_off(*chart))]
