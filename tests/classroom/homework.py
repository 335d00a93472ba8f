"""An assignment with data, and students who do it from their own file, without xlbayes."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from tests.headless.cells import typed_in

HOMEWORK = """
lesson = "sdt"
title = "Your own trials"
sheets = []
seed = "open sesame"
instructions = "Each row of Data is one of your trials."

[variables]
d = { from = 1, to = 1.6, step = 0.1 }
prize = { from = 20, to = 90, step = 1 }

[data]
rows = 80
hide = ["evidence"]
[data.columns]
signal = "IF(RAND() < 0.5, 1, 0)"
evidence = "NORMSINV(RAND()) + d * signal"
yes = "IF(evidence > d / 2, 1, 0)"

[[questions]]
id = "hit"
text = "On what share of the signal trials did you say yes?"
answer = "SUM(signal * yes) / SUM(signal)"
tolerance = 0.002
points = 2
solution = "You said yes on {SUM(signal * yes)} of {SUM(signal)} signal trials."
[[questions.mistakes]]
answer = "SUM(signal * yes) / 80"
credit = 0.25
feedback = "Leave the noise trials out."

[[questions]]
id = "pay"
text = "A hit pays {prize} cents. What does a signal trial pay on average?"
answer = "prize * hit"
tolerance = 0.05
points = 2
follow_through = 0.5

[[questions]]
id = "bias"
text = "Did you say yes more often than there was a signal?"
choices = ["more often", "no more often"]
answer = 'IF(SUM(yes) > SUM(signal), "more often", "no more often")'

[[questions]]
id = "why"
kind = "text"
text = "Why is the hit rate alone no measure of skill?"
points = 3
solution = "Saying yes every time makes it 1."
"""


def rows_of(data, name):
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


class Paper:
    """What a student finds in their workbook."""

    def __init__(self, student):
        self.data = Path("ps", f"{student}.xlsx").read_bytes()
        header, *trials = rows_of(self.data, "Data")
        assert header == ["signal", "yes"]
        self.trials = len(trials)
        self.signals, self.yeses = map(sum, zip(*trials, strict=True))
        self.hits = sum(signal and yes for signal, yes in trials)
        self.prize = int(re.search(r"pays (\d+) cents", str(rows_of(self.data, "Questions")))[1])

    def answers(self, rate=None):
        """Worked correctly from a hit rate, by default the right one."""
        rate = self.hits / self.signals if rate is None else rate
        return {
            "hit": round(rate, 5),
            "pay": round(self.prize * rate, 3),
            "bias": "more often" if self.yeses > self.signals else "no more often",
        }

    def filled(self, answers):
        entries = {f"answer_{question}": entry for question, entry in answers.items()}
        return typed_in(self.data, "Questions", entries)


def feedback(data):
    """A feedback file as {question: {label: content}}. What is above the questions is under ""."""
    found = {"": (block := {})}
    for *_, label, content in rows_of(data, "Feedback")[1:]:
        if label and label[0].islower():
            found[label] = block = {"text": content}
        elif label:
            block[label] = content
    return found


def unzipped(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
