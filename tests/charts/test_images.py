import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from PIL import Image

from tests.charts.support import book_of, dots, means
from xlbayes.catalog import Domain
from xlbayes.charts import images
from xlbayes.charts.detection import Bell, bells, roc_chart, z_roc_chart
from xlbayes.errors import InputError
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Axis, Chart, points
from xlbayes.workbook.dashboard import Dashboard


def roc(x=(0.2,), y=(0.8,), name="Observed", groups=()):
    board = Dashboard("Curves", "")
    board.groups = groups
    return book_of(board, roc_chart(board, [dots(board, x, y, name)]))


def texts(figure):
    return [each.text for each in etree.fromstring(figure.svg.encode()).iter("{*}text")]


def blue(path):
    """The rows and columns of the pixels that have the points' colour."""
    pixels = np.asarray(Image.open(path).convert("RGB"))
    return np.nonzero((pixels == list(bytes.fromhex(style.BLUE))).all(axis=2))


def chosen(names):
    board = Dashboard("Curves", "")
    board.groups = names
    group = board.input(Field("group", 1, "Group", Domain(1, len(names), whole=True)))
    table = board.table("Point")
    point = points(table.column("x", group / 100), table.column("y", 0.5), "", style.BLUE)
    return book_of(board, roc_chart(board, [point]))


def test_an_image_is_one_column_wide_at_300_dpi(tmp_path):
    svg, png = images.write(roc(name="a long name " * 30), tmp_path / "new" / "folder")
    assert (svg.name, png.name) == ("roc-curve.svg", "roc-curve.png")
    assert etree.parse(svg).getroot().get("width") == "252pt"
    assert Image.open(png).width == 1050
    assert Image.open(png).info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_an_roc_is_square_and_its_corner_points_are_whole(tmp_path):
    middle = blue(images.write(roc([0.5], [0.5], ""), tmp_path / "middle")[1])
    rows, columns = blue(images.write(roc([0, 0, 1, 1], [0, 1, 0, 1], ""), tmp_path / "ends")[1])
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=1)
    assert len(rows) == pytest.approx(4 * len(middle[0]), rel=0.03)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(*[st.integers(-900, 900)] * 2), min_size=1, max_size=5), st.booleans())
def test_every_point_is_inside_the_axes(pairs, fixed):
    board = Dashboard("Curves", "")
    x, y = np.transpose(pairs) / 100
    chart = z_roc_chart(board, [dots(board, x, y)], 3 if fixed else None)
    (plot,) = images.plots(book_of(board, chart))
    assert plot.ranges[0] == plot.ranges[1]
    assert plot.ranges[0][0] < min(*x, *y) <= max(*x, *y) < plot.ranges[0][1]


@pytest.mark.parametrize("name", ["$5 or $10", r"$\nope{$", "_first", "<b>&amp;", "実験 😀"])
def test_users_text_stays_text(name, recwarn, caplog, tmp_path):
    book = roc(name=name, groups=[name])
    assert texts(images.svgs(book)[0]).count(name) == 2
    images.write(book, tmp_path)
    assert not recwarn.list
    assert "findfont" not in caplog.text


def test_characters_that_no_font_has_are_told_apart(tmp_path):
    first, second = (
        images.write(roc(name=name), tmp_path / str(ord(name)))[1].read_bytes()
        for name in "\U0010fff0\U0010fff1"
    )
    assert first != second


def test_control_characters_do_not_break_the_svg():
    assert "a b" in texts(images.svgs(roc(name="a\x00\n\tb", groups=["\x0b\ud800"]))[0])


def test_each_group_is_drawn_with_its_own_values():
    plots = list(images.plots(chosen(["id: a", "id: b"])))
    assert [(plot.full_title, *plot.traces[-1].x) for plot in plots] == [
        ("ROC curve: id: a", 0.01),
        ("ROC curve: id: b", 0.02),
    ]


def test_titles_say_when_not_every_group_is_drawn():
    plots = list(images.plots(chosen([f"p{number}" for number in range(1, 102)])))
    assert [plot.group for plot in plots[98:]] == ["p99 (99 of 101)", "p100 (100 of 101)"]


def test_file_names_are_safe_and_distinct():
    names = [each.name for each in images.svgs(chosen(["A+", "a-", "../a", "é" * 300]))]
    assert names[:3] == ["roc-curve-a", "roc-curve-a_2", "roc-curve-a_3"]
    assert names[3] == "roc-curve-" + "é" * 55


def test_categories_replace_the_numbers_and_error_bars_set_the_range():
    book = means(["easy", "hard"])
    shown = texts(images.svgs(book)[0])
    assert shown[:3] == ["easy", "hard", "condition"]
    assert shown.count("easy") == 1
    assert next(images.plots(book)).ranges[1] == pytest.approx((-1.14, 3.14))


def test_a_chart_without_values_has_no_image():
    board = Dashboard("Empty", "")
    missing = board.table("Missing").stack("x", [np.nan]).whole
    chart = Chart("Empty", "", Axis("x"), Axis("y"), [points(missing, missing, "a", style.BLUE)])
    assert images.svgs(book_of(board, chart)) == []


def test_areas_are_drawn_over_their_labels():
    board = Dashboard("Bells", "")
    noise, signal = Bell("Noise", 0, 1, "FA", "CR"), Bell("Signal", 1, 1, "Hit", "Miss")
    chart = bells(board, "Bells", Axis("Evidence", -2, 2), noise, signal, "Cut", lambda x: x - 0.5)
    (figure,) = images.svgs(book_of(board, chart))
    assert texts(figure)[:6] == ["-2", "-1", "0", "1", "2", "Evidence"]
    assert f"fill: #{style.MISS.lower()}" in figure.svg


def test_shares_can_be_percentages():
    board = Dashboard("Shares", "")
    chart = roc_chart(board, [])
    chart = replace(chart, y=replace(chart.y, number="0%"))
    assert "80%" in texts(images.svgs(book_of(board, chart))[0])


def test_a_rerun_needs_no_force_and_a_refusal_writes_nothing(tmp_path):
    svg, png = images.write(roc(), tmp_path)
    assert images.write(roc(), tmp_path) == [svg, png]
    svg.unlink()
    png.write_bytes(b"mine")
    with pytest.raises(InputError, match=re.escape("roc-curve.png exists and differs")):
        images.write(roc(), tmp_path)
    assert (svg.exists(), png.read_bytes()) == (False, b"mine")
    images.write(roc(), tmp_path, force=True)
    assert Image.open(png).width == 1050


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(InputError, match="it is a file"):
        images.write(roc(), tmp_path / "taken", force=True)


def test_threads_and_the_callers_settings_change_nothing():
    alone = images.svgs(roc())
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True, "svg.fonttype": "path"}):
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(images.svgs, [roc() for _ in range(4)])) == [alone] * 4
        assert matplotlib.rcParams["font.size"] == 30


def test_another_process_draws_the_same_bytes_and_loads_matplotlib_only_then(tmp_path):
    data = tmp_path / "scores.csv"
    data.write_text("ill,score\n1,3\n1,1\n0,2\n0,0\n")
    program = f"""
import sys
from xlbayes import analyze
result = analyze.roc({str(data)!r}, label="ill", positive="1", score="score")
result.save("report.xlsx")
assert result.alt
assert "matplotlib" not in sys.modules
assert result.figures("figures")
assert "matplotlib.pyplot" not in sys.modules
"""
    for _ in range(2):
        subprocess.run([sys.executable, "-c", program], check=True, cwd=tmp_path)


def test_an_axis_without_a_title_hides_only_itself():
    board = Dashboard("Means", "")
    chart = Chart("Means", "", Axis(""), Axis("d′", 0, 2, 1), [dots(board, [70], [1])])
    assert texts(images.svgs(book_of(board, chart))[0]) == ["0", "1", "2", "d′", "Means"]


def test_a_report_and_its_figures_are_refused_together(tmp_path):
    report, picture = tmp_path / "report.csv", tmp_path / "roc-curve.png"
    picture.write_bytes(b"mine")
    with pytest.raises(InputError, match=re.escape("roc-curve.png exists and differs")):
        images.write(roc(), tmp_path, also={report: b"new"})
    assert not report.exists()
    picture.rename(report)
    with pytest.raises(InputError, match=re.escape("report.csv exists and differs")):
        images.write(roc(), tmp_path, also={report: b"new"})
    assert list(tmp_path.iterdir()) == [report]
    images.write(roc(), tmp_path, also={report: b"new"}, force=True)
    assert (report.read_bytes(), picture.exists()) == (b"new", True)
