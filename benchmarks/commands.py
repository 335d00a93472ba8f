"""Whole commands"""

from benchmarks.timing import XLBAYES, Row, memory, process, python, race
from xlbayes.lessons import LESSONS


def rows():
    for lesson in LESSONS:
        command = [*XLBAYES, "build", lesson, "--force"]
        times = race(process(*command), python("import openpyxl, scipy.special"))
        yield Row(
            f"`build {lesson}`", "importing openpyxl and scipy", *times, 0.4, memory(*command)
        )
