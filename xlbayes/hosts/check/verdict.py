"""The first sheet: the verdict, what a person should look at, and the versions."""

import platform
from dataclasses import replace
from functools import partial
from importlib.metadata import version

import numpy as np

from xlbayes import __version__
from xlbayes.catalog import Domain
from xlbayes.engine import CATALOGUE, sdt_roc
from xlbayes.formula.expr import IF, Apply, Num, lift
from xlbayes.formula.sheet import charted, first_of, if_error, is_number, join
from xlbayes.hosts.check.comparison import Tally, error_type, when_opened
from xlbayes.workbook import sliders, style
from xlbayes.workbook.cell import Cell, Content, Field
from xlbayes.workbook.chart import Chart, Series, share
from xlbayes.workbook.page import MARGIN, Box, Page

_LABEL, _ANSWER, _CHART, _WORKINGS = 2, 4, 6, 9  # columns
_VERDICT, _NAMES, _ADVICE, _TOP = 2, 3, 4, 6  # rows
_NAME_ERROR = 5  # as ERROR.TYPE numbers #NAME?
_LETTERS = 150  # that the banner has room for, of the failed calls' names
_BANNER = replace(style.VERDICT, fill=style.PAPER)
_DPRIME = Field("dprime", 1, "Sensitivity d′", Domain(0, 4), slider=(0, 4, 0.25))

_MEND = "open the xlbayes app, follow “Add-ins on this computer” on its first page, and"
_NOT_RUN = (
    "Not checked yet",
    "Nothing has been calculated. Open this file in Excel or LibreOffice Calc, and press Enable "
    "Editing if you see it. If this stays, press Ctrl+Alt+F9 in Excel, or Ctrl+Shift+F9 in Calc.",
)
_MISSING = (
    "Not checked: the add-in is missing",
    f"This program does not know the xlbayes functions. Close it, {_MEND} press Install. "
    "Then open this file again.",
)
_SILENT = (
    "Not checked: the add-in does not answer",
    f"Its Python may have failed to start. Close this program, {_MEND} see what is broken. "
    "Then open this file again.",
)
_PASSED = (
    "Now go through the list below. In Protected View, a copy that you saved shows the verdict "
    "from the time given there: press Enable Editing to check again."
)
_FAILED = (
    f"Do not rely on these. Close this program, {_MEND} install the add-in again. If a new copy "
    "of this file still fails, report it. The Comparison sheet shows each value."
)
_TO_LOOK_AT = [
    "This file opened with no offer to repair it.",
    "There is a slider below, and moving it changes d′.",
    "The curve in the chart follows the slider.",
    "The ribbon has an xlbayes tab (in Calc, a menu).",
    "There, Open xlbayes opens the app in a browser.",
]


class VerdictPage(Page):
    """It is stored as not yet checked, and is worked out afresh each time that it is opened."""

    def __init__(self) -> None:
        super().__init__("Check", "A check of the xlbayes add-in", [130, 300, 80, MARGIN, 400])
        self.heights |= {_VERDICT: 54, _NAMES: 40, _ADVICE: 58, _ADVICE + 1: 8}
        self.widths[_WORKINGS - 1] = 900  # keeps the workings off the screen
        # NOW makes a program calculate this cell, and so every call, whatever values are stored.
        self._now = self._working(1, Apply(when_opened("NOW"), []))
        call = CATALOGUE["SDT_FA"].trace({"dprime": 0, "criterion": 0 * self._now})
        self._trial = self._working(2, IF(self._now > 0, call, ""))
        self._trial.by_name = True
        #: Whether the add-in has just answered a call.
        self.answers = self._working(3, is_number(self._trial))
        self.row = _TOP
        self._checklist()
        dprime = self._slider()
        self._versions()
        self._chart(dprime)

    def announce(self, tally: Tally) -> None:
        """Fill in the verdict, the calls that differ, and what to do."""
        failures = join(tally.calls - tally.agreeing, f" of {tally.calls} calls")
        passed = f"Passed: all {tally.calls} calls gave the stored values"
        outcomes = [
            (self._now == 0, _NOT_RUN),
            (if_error(error_type(self._trial) == _NAME_ERROR, False), _MISSING),
            (~self.answers, _SILENT),
            (tally.agreeing == tally.calls, (passed, _PASSED)),
        ]
        verdict, advice = (
            first_of(*((holds, words[part]) for holds, words in outcomes), otherwise=otherwise)
            for part, otherwise in enumerate([join("FAILED: ", failures, " went wrong"), _FAILED])
        )
        is_cut = when_opened("LEN")(tally.differing) > _LETTERS + 2
        names = join(when_opened("MID")(tally.differing, 3, _LETTERS), IF(is_cut, "…", ""))
        functions = f"This workbook calls each of the {len(CATALOGUE)} functions of xlbayes."
        banner = partial(self.put, column=_LABEL, across=self.last_column - 1)
        banner(_VERDICT, content=verdict, look=replace(_BANNER, size=26), name="verdict")
        names = IF(tally.differing == "", functions, names)
        banner(_NAMES, content=names, look=_BANNER, name="differing")
        banner(_ADVICE, content=advice, look=replace(_BANNER, bold=False), name="advice")

    def _checklist(self) -> None:
        self._heading("Look at each of these, and choose Yes or No")
        for number, words in enumerate(_TO_LOOK_AT, 1):
            self.put(self.row, _LABEL, words, across=2)
            self.put(self.row, _ANSWER, Field(f"seen_{number}", choices=("Yes", "No")), style.INPUT)
            self.row += 1

    def _slider(self) -> Cell:
        self.gap()
        self.put(self.row, _LABEL, _DPRIME.label)
        dprime = self.put(self.row, _ANSWER, _DPRIME, style.DATUM.showing("0.00"), name="dprime")
        rows = iter(range(4, 100))
        places = [lambda content: self._working(next(rows), content)] * (len(sliders.COLUMNS) + 1)
        bar, _ = sliders.connect(dprime, Box(self.row, _LABEL + 1, 1, 1), places)
        self.scroll_bars.append(bar)
        self.row += 2
        return dprime

    def _versions(self) -> None:
        def info(about: str) -> Num:
            return if_error(Apply(when_opened("INFO"), [lift(about)]), "unknown")

        self._heading("To report this, send a picture or a PDF of this sheet")
        made = f"xlbayes {__version__}, xlwings {version('xlwings')}"
        lines: dict[str, Content] = {
            "Made by": f"{made}, Python {platform.python_version()}",
            "Made on": platform.platform(),
            "Program": IF(self._now > 0, info("release"), ""),
            "System": IF(self._now > 0, info("osversion"), ""),
            "Checked at": IF(self._now > 0, self._now, ""),
        }
        for label, content in lines.items():
            self.put(self.row, _LABEL, label, style.LEAD)
            look = style.LABEL.showing("yyyy-mm-dd hh:mm") if label == "Checked at" else style.LABEL
            self.put(self.row, _LABEL + 1, content, look, across=2)
            self.row += 1
        self.put(self.row, _LABEL, "Your remarks", style.LEAD)
        look = replace(style.INPUT, align="left", vertical="top", shrink=False, wrap=True)
        self.put(self.row, _LABEL + 1, Field("remarks"), look, across=2, down=2)
        self.row += 2

    def _chart(self, dprime: Cell) -> None:
        """Its formulas are native, so that it can be checked without the add-in."""
        rates = np.round(np.linspace(0.01, 0.999, 40) ** 2, 4).tolist()
        false_alarms = self.put(1, _WORKINGS + 1, rates, style.WORKING)
        hits = self.put(1, _WORKINGS + 2, sdt_roc(charted(dprime), false_alarms), style.WORKING)
        hits.rows, hits.name = false_alarms.rows, "hits"
        chart = Chart(
            "The ROC curve",
            "The hit rate against the false-alarm rate. The curve rises with d′.",
            share("False-alarm rate"),
            share("Hit rate"),
            [Series(false_alarms, hits, colour=style.BLUE)],
        )
        self.charts.append((chart, Box(_TOP, _CHART, self.row - _TOP, 1)))

    def _heading(self, words: str) -> None:
        self.put(self.row, _LABEL, words, style.HEADING, across=3)
        self.row += 1

    def _working(self, row: int, content: Content) -> Cell:
        return self.put(row, _WORKINGS, content, style.WORKING)
