"""Batches and marking"""

import random
import shutil
from io import BytesIO
from pathlib import Path

import openpyxl
import xlsxwriter

import xlbayes
from benchmarks.timing import XLBAYES, Row, memory, process, race
from xlbayes.classroom.key import read_key
from xlbayes.classroom.marking import submissions
from xlbayes.classroom.marking.feedback import write_feedback
from xlbayes.classroom.marking.results import mark_class
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.chart_writer import address
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.formulas import formulas
from xlbayes.workbook.values import CellValues

ASSIGNMENT = """lesson = "sdt"
seed = "benchmark"
[inputs]
{inputs}
[variables]
d = {{ from = 0.5, to = 2.5, step = 0.01 }}
[[questions]]
text = "With d′ = {{d}}, what is the hit rate?"
answer = "SDT_HIT(d, 0)"
"""
HOMEWORK = """lesson = "sdt"
seed = "benchmark"
[variables]
d = {{ from = 0.8, to = 2, step = 0.01 }}
{data}
[[questions]]
id = "hit"
text = "With d′ = {{d}}, what is the hit rate?"
answer = "{hit}"
[[questions]]
id = "alarm"
text = "And the false alarm rate?"
answer = "{alarm}"
[[questions]]
id = "gap"
text = "How far apart are they?"
answer = "({hit}) - ({alarm})"
"""
TRIALS = """[data]
rows = 200
hide = ["evidence"]
[data.columns]
signal = "IF(RAND() < 0.5, 1, 0)"
evidence = "NORMSINV(RAND()) + d * signal"
yes = "IF(evidence > d / 2, 1, 0)"
"""
WITH_DATA = HOMEWORK.format(
    data=TRIALS,
    hit="SUM(signal * yes) / SUM(signal)",
    alarm="SUM(yes - signal * yes) / SUM(1 - signal)",
)
WITHOUT_DATA = HOMEWORK.format(data="", hit="SDT_HIT(d, 0)", alarm="1 - SDT_HIT(d, 0)")
RANGES = {
    "dprime": (0.5, 3),
    "criterion": (-1, 1),
    "sigma": (0.7, 2),
    "prior": (0.1, 0.9),
    "payoff_hit": (5, 50),
    "curvature": (0.5, 1.2),
    "effect": (0.2, 0.9),
    "significance": (0.01, 0.1),
}


def with_xlsxwriter(book, texts, copies):
    """The same cells, stored values and charts. The mathematics is ours, and is timed."""
    evaluate = CellValues(copies)
    for index in range(len(copies)):
        with xlsxwriter.Workbook(BytesIO(), {"in_memory": True}) as out:
            formats = {}
            for page in book.pages:
                sheet = out.add_worksheet(page.name)
                for cell in page.cells:
                    if cell.style not in formats:
                        formats[cell.style] = out.add_format(
                            {"num_format": cell.style.number, "bold": cell.style.bold}
                        )
                    look, values = formats[cell.style], evaluate(cell)
                    for offset, value in enumerate(values[index % len(values)].tolist()):
                        at = cell.row - 1 + offset, cell.column - 1
                        value = "#N/A" if value != value else value
                        if cell.key in texts:
                            sheet.write_formula(*at, texts[cell.key][offset], look, value)
                        else:
                            sheet.write(*at, value, look)
                for chart, box in page.charts:
                    drawn = out.add_chart({"type": "scatter", "subtype": "straight"})
                    for series in chart.series:
                        drawn.add_series(
                            {"categories": address(series.x), "values": address(series.y)}
                        )
                    sheet.insert_chart(box.row, box.column, drawn)


def batch(students, jobs):
    Path("class.csv").write_text("id\n" + "\n".join(map(str, range(students))))
    shutil.rmtree("ps", ignore_errors=True)
    Path("ps-KEY-private.xlsx").unlink(missing_ok=True)
    return [*XLBAYES, "batch", "t.toml", "class.csv", "-o", "ps", "--jobs", str(jobs)]


def timed(students, jobs):
    return race(process(*batch(students, jobs)), rounds=1)[0]


def homework(template, students=1000):
    """Seconds to make a class's workbooks on one core, to mark them, and to write feedback."""
    Path("t.toml").write_text(template, encoding="utf-8")
    batch(students, 1)
    shutil.rmtree("back", ignore_errors=True)
    (making,) = race(lambda: xlbayes.batch("t.toml", "class.csv", "ps", jobs=1), rounds=1)
    marked = []
    (marking,) = race(lambda: marked.append(xlbayes.grade("ps-KEY-private.xlsx", "ps")), rounds=1)
    key, results, rng = marked[0].key, marked[0].results, random.Random(1)
    for result in results:  # texts of many lengths need many layouts
        result.marks[-1] = result.marks[-1]._replace(
            typed="Some words. " * rng.randrange(200), comment="A remark. " * rng.randrange(30)
        )
    (returning,) = race(lambda: write_feedback(key, results, Path("back")), rounds=1)
    return making, marking, returning


def rows():
    book, rng = Generator(Template(lesson="sdt")).book, random.Random(1)
    copies = [{name: rng.uniform(*ends) for name, ends in RANGES.items()} for _ in range(20)]
    compiled = CompiledWorkbook(book)
    texts = {cell.key: lines for page in book.pages for cell, lines in formulas(page, "native")}
    times = race(
        lambda: list(compiled.fill_all(copies)),
        lambda: with_xlsxwriter(book, texts, copies),
        rounds=2,
    )
    yield Row("One `sdt` workbook of a batch", "XlsxWriter", *(t / len(copies) for t in times), 10)

    drawn = (
        f"{name} = {{ from = {a}, to = {b}, step = 0.001 }}" for name, (a, b) in RANGES.items()
    )
    Path("t.toml").write_text(ASSIGNMENT.format(inputs="\n".join(drawn)), encoding="utf-8")
    yield Row("`batch` of 4,000 on two cores", "one core", timed(4000, 2), timed(4000, 1), 1.7)
    many, note = timed(10_000, 2), memory(*batch(10_000, 2))
    yield Row("`batch` of 10,000", "10 × a batch of 1,000", many, 10 * timed(1000, 2), 1, note)

    def grade(paths):
        return mark_class(read_key(Path("ps-KEY-private.xlsx")), submissions.collect(paths, []))

    timed(50, 2)
    paths = list(Path("ps").iterdir())
    assert all(result.total == 0 for result in grade(paths)[0])
    times = race(
        lambda: grade(paths),
        lambda: [openpyxl.load_workbook(p, data_only=True) for p in paths],
        rounds=1,
    )
    yield Row("Marking 50 workbooks", "loading each with openpyxl", *times, 5)

    (making, marking, returning), plain = homework(WITH_DATA), homework(WITHOUT_DATA)
    yield Row("Making 1,000 with 200 data rows each", "the same without", making, plain[0], 0.5)
    yield Row("Marking those 1,000", "the same without data", marking, plain[1], 0.5)
    yield Row("Feedback for those 1,000", "making them without data", returning, plain[0], 0.5)
