"""Small books of charts."""

from xlbayes.charts.parts import by_category, error_bars
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, points
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book


def book_of(board, chart):
    board.show([chart], within=SQUARE)
    return Book("Charts", [board])


def dots(board, x, y, name=""):
    table = board.table("Points", len(x))
    return points(table.column("x", x), table.column("y", y), name, style.BLUE)


def means(names, title="Means"):
    board = Dashboard("Means", "")
    series = [*error_bars(board, [(1, -1, 1), (2, 1, 3)]), dots(board, [1, 2], [0, 2], "Mean")]
    chart = Chart(title, "Two means.", Axis("condition"), Axis("d′"), series)
    return book_of(board, by_category(board, chart, names))
