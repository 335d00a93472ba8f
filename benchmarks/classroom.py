"""Batches and marking"""

import shutil
from functools import partial
from io import BytesIO
from pathlib import Path

import openpyxl

import xlbayes
from benchmarks.matches import TEMPLATES, Course
from benchmarks.timing import XLBAYES, Row, cpu_time, measured, memory, process, race
from tests.pooling import players
from xlbayes.classroom.key import read_key
from xlbayes.classroom.marking import submissions
from xlbayes.classroom.marking.feedback import write_feedback
from xlbayes.classroom.marking.sorting import mark_class
from xlbayes.generator.student import Student
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator, VariantRequest
from xlbayes.lessons import LESSONS
from xlbayes.pooling.pool import GAMES
from xlbayes.workbook.chart_writer import address
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.formulas import formulas
from xlbayes.workbook.values import CellValues

ASSIGNMENT = """lesson = "sdt"
seed = "SEED"
[inputs]
{inputs}
[variables]
d = {{ from = 0.5, to = 2.5, step = 0.01 }}
[[questions]]
text = "With d′ = {{d}}, what is the hit rate?"
answer = "SDT_HIT(d, 0)"
"""
HOMEWORK = """lesson = "sdt"
seed = "SEED"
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
DRAWN = ASSIGNMENT.format(
    inputs="\n".join(
        f"{name} = {{ from = {a}, to = {b}, step = 0.001 }}" for name, (a, b) in RANGES.items()
    )
)


def write_template(text, rng):
    Path("t.toml").write_text(text.replace("SEED", rng.bytes(8).hex()), encoding="utf-8")


def write_class(students):
    Path("class.csv").write_text("id\n" + "\n".join(map(str, range(students))))


def with_xlsxwriter(book, texts, copies):
    """The same cells, stored values and charts. The mathematics is ours, and is timed."""
    import xlsxwriter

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
    write_class(students)
    shutil.rmtree("ps", ignore_errors=True)
    Path("ps-KEY-private.xlsx").unlink(missing_ok=True)
    return [*XLBAYES, "batch", "t.toml", "class.csv", "-o", "ps", "--jobs", str(jobs)]


def timed(students, jobs):
    return race(process(*batch(students, jobs)), rounds=1)[0]


def one_workbook(work, target, students, sampled=4):
    """Laying the template out is left out on both sides. What copies share is timed each round."""
    generator = Generator(Template.load("t.toml"))
    wanted = [VariantRequest(Student(str(number)), {}, "") for number in range(students)]
    copies, book = list(map(generator.fields, generator.variants(wanted))), generator.book
    texts = {cell.key: lines for page in book.pages for cell, lines in formulas(page, "native")}
    unused = [CompiledWorkbook(book) for _ in range(2)]
    ours, theirs = race(
        lambda: sum(map(len, unused.pop().fill_all(copies))),
        lambda: with_xlsxwriter(book, texts, copies[:sampled]),
        rounds=len(unused),
        least=0,
    )
    work = f"One workbook of {students}, {work}"
    return Row(work, "XlsxWriter", ours / students, theirs / sampled, target)


def against_xlsxwriter(rng, students=400):
    every_sheet = f"sheets = {list(LESSONS['sdt'].sheet_names)}\n"
    write_template(every_sheet + DRAWN, rng)
    yield one_workbook("every sheet differing", 48, students)
    write_template(every_sheet + WITHOUT_DATA, rng)
    yield one_workbook("only questions differing", 200, students)


def marking(rng, students=50):
    write_template(DRAWN, rng)
    timed(students, 1)
    paths = list(Path("ps").iterdir())

    def grade():
        return mark_class(read_key(Path("ps-KEY-private.xlsx")), submissions.collect(paths, []))

    assert [result.total for result in grade()[0]] == [0] * students
    times = race(
        grade, lambda: [openpyxl.load_workbook(p, data_only=True) for p in paths], rounds=1
    )
    yield Row(f"Marking {students} workbooks", "loading each with openpyxl", *times, 5)


def homework(template, rng, students):
    """Seconds to make a class's workbooks on one core, to mark them, and to write feedback."""
    write_template(template, rng)
    batch(students, 1)
    shutil.rmtree("back", ignore_errors=True)
    make, mark, marked = xlbayes.batch, xlbayes.grade, []  # imported before the clock starts
    (making,) = race(lambda: make("t.toml", "class.csv", "ps", jobs=1), rounds=1, least=0)
    (grading,) = race(lambda: marked.append(mark("ps-KEY-private.xlsx", "ps")), rounds=1)
    key, results = marked[0].key, marked[0].results
    for result in results:  # texts of many lengths need many layouts
        result.marks[-1] = result.marks[-1]._replace(
            typed="Some words. " * rng.integers(200), comment="A remark. " * rng.integers(30)
        )
    (returning,) = race(lambda: write_feedback(key, results, Path("back")), rounds=1, least=0)
    return making, grading, returning


def feedback(rng, students=1000):
    making, _, returning = homework(WITH_DATA, rng, students)
    yield Row(
        f"Feedback for {students:,} students", "making their workbooks", returning, making, 0.5
    )


def with_data(rng, students=1000):
    (making, grading, _), plain = (homework(t, rng, students) for t in (WITH_DATA, WITHOUT_DATA))
    work = f"{students:,} with 200 data rows each"
    yield Row(f"Making {work}", "the same without data", making, plain[0], 0.5)
    yield Row(f"Marking {work}", "the same without data", grading, plain[1], 0.5)


def matching(rng, students=3000):
    """The workbooks are blank, which is the least that marking can take."""
    for name in ("Four variables, 43 million variants", "`assignment-sdt`"):
        write_template(TEMPLATES[name], rng)
        timed(students, 2)
        key, course = read_key(Path("ps-KEY-private.xlsx")), Course(TEMPLATES[name], students, rng)
        seats, marks, _ = course.with_copier(students)
        times = race(
            partial(course.matches, seats, marks),
            lambda key=key: mark_class(key, submissions.collect([Path("ps")], [])),
            rounds=1,
        )
        yield Row(f"Finding matches among {students:,}: {name}", "marking them", *times, 5)


def pooling(rng, students=300, games=players.LESSON):
    """In processor time, on the same workbooks: each has a played game and three questions."""
    for game in games:
        sheets = f"sheets = {[GAMES[game].sheet.name]}\n"
        write_template(sheets + WITHOUT_DATA.replace("sdt", players.LESSON[game]), rng)
        timed(students, 1)
        for path, typed in zip(
            Path("ps").glob("*.xlsx"), players.simulated(game, students, rng)[1], strict=True
        ):
            players.type_in(path, typed)
        times = race(
            lambda: xlbayes.pool("ps").save("class.xlsx", force=True),
            lambda: xlbayes.grade("ps-KEY-private.xlsx", "ps").save("grades.xlsx", force=True),
            rounds=3,
            clock=cpu_time,
        )
        yield Row(f"Pooling {students} games of {game}", "marking them", *times, 1)


def large_batches(rng, students=1000):
    write_template(DRAWN, rng)
    some, many = 4 * students, 10 * students
    yield Row(f"`batch` of {some:,} on two cores", "one core", timed(some, 2), timed(some, 1), 1.7)
    times = timed(many, 2), 10 * timed(students, 2)
    yield Row(f"`batch` of {many:,}", "10 × a tenth of it", *times, 1, memory(*batch(many, 2)))


def rows(rng):
    yield from measured("Workbooks of a batch", against_xlsxwriter(rng))
    for part in (large_batches, marking, pooling, matching, feedback, with_data):
        yield from part(rng)
