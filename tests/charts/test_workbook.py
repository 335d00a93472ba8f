from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from tests.charts.support import means
from xlbayes.workbook.compiled import CompiledWorkbook


def chart_of(book):
    with ZipFile(BytesIO(CompiledWorkbook(book).fill({}))) as file:
        return etree.fromstring(file.read("xl/charts/chart1.xml"))


def test_categories_are_labels_under_the_axis_and_not_in_the_legend():
    chart = chart_of(means(["easy", "hard"]))
    _, labels = chart.iter("{*}scatterChart")
    assert [each.text for each in labels.iterfind("{*}ser/{*}tx/{*}v")] == ["easy", "hard"]
    assert [each.text for each in labels.iterfind(".//{*}xVal//{*}v")] == ["1", "2"]
    assert [each.get("val") for each in labels.iter("{*}showSerName")] == ["1", "1"]
    assert [each.get("val") for each in chart.iterfind(".//{*}legendEntry/{*}idx")] == list("0134")
    assert chart.find(".//{*}valAx/{*}numFmt").get("formatCode") == ";;;"


def test_the_plot_begins_under_the_whole_title():
    one, three = (
        500 * float(chart_of(means("ab", title)).find(".//{*}manualLayout/{*}y").get("val"))
        for title in ("Means", "A long title " * 12)
    )
    # In LibreOffice, one line ends 33 pixels down a chart of 500, and each further one adds 15.
    marker = 6
    assert one > 33 + marker
    assert three > 33 + 2 * 15 + marker


def test_control_characters_in_a_label_do_not_stop_the_workbook():
    chart = chart_of(means(["a\x0bb", "\ufdd01\ufdd0"], "Two\x01\nlines"))
    assert chart.findtext(".//{*}title//{*}t") == "Two lines"
    assert [each.text for each in chart.iterfind(".//{*}ser/{*}tx/{*}v")] == ["Mean", "a b", "1"]


def test_names_that_would_overlap_are_turned_upright():
    short, long = (
        chart_of(means(names)).find(".//{*}dLbls//{*}bodyPr").get("rot")
        for names in (["easy", "hard"], [f"congruent cue {at}" for at in range(8)])
    )
    assert (short, long) == (None, "-5400000")
