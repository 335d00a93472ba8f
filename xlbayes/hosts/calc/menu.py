"""The menu. It runs inside LibreOffice, on its own Python: the standard library only."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from threading import Thread
from typing import Any

import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.awt.MessageBoxButtons import BUTTONS_OK
from com.sun.star.awt.MessageBoxType import ERRORBOX
from com.sun.star.frame import XDispatch, XDispatchProvider
from com.sun.star.lang import XInitialization
from com.sun.star.sheet import CellFlags, FormulaResult
from com.sun.star.util import NumberFormat

SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_text(encoding="utf-8"))
MAX_CELLS = 20_000_000

_CONTENT = CellFlags.VALUE | CellFlags.DATETIME | CellFlags.STRING | CellFlags.FORMULA
_KINDS = {NumberFormat.DATE: "date", NumberFormat.TIME: "time", NumberFormat.LOGICAL: "logical"}
_ERRORS = {code: text for text, code in SETTINGS["errors"].items()}


class SheetError(Exception):
    """The sheet cannot be analysed, for the reason given."""


def active_sheet(view: Any) -> dict[str, Any]:
    """The sheet on view, as `snapshot.Sheet` takes it."""
    document, sheet = view.Model, view.ActiveSheet
    filled = sheet.queryContentCells(_CONTENT).RangeAddresses
    if not filled:
        raise SheetError(f"The sheet {sheet.Name} is empty. Go to the sheet that has your data.")
    right, bottom = max(a.EndColumn for a in filled), max(a.EndRow for a in filled)
    if (right + 1) * (bottom + 1) > MAX_CELLS:
        raise SheetError(
            f"The sheet {sheet.Name} spans more than {MAX_CELLS:,} cells. Press Ctrl+End to see "
            "where it ends, and delete what lies outside your data."
        )
    cells = sheet.getCellRangeByPosition(0, 0, right, bottom)
    kinds, merges = [], []
    for alike in cells.UniqueCellFormatRanges:
        form = document.NumberFormats.getByKey(alike.NumberFormat).Type
        kind = next((name for bit, name in _KINDS.items() if form & bit), None)
        if kind:
            kinds += [(kind, _corners(address)) for address in alike.RangeAddresses]
        if alike.getByIndex(0).getCellByPosition(0, 0).IsMerged:
            merges += [_merge(sheet, cell) for each in alike for cell in _cells(each)]
    failed = cells.queryFormulaCells(FormulaResult.ERROR).Cells
    zero = document.NullDate
    return {
        "document": Path(unohelper.fileUrlToSystemPath(document.URL)).stem
        if document.URL.startswith("file:")
        else document.Title,
        "name": sheet.Name,
        "rows": cells.DataArray,
        "kinds": kinds,
        "merges": merges,
        "errors": [
            (_ERRORS.get(cell.getError(), "#VALUE!"), _corners(cell.RangeAddress))
            for cell in failed
        ],
        "day_zero": f"{zero.Year:04}-{zero.Month:02}-{zero.Day:02}",
    }


def _corners(address: Any) -> tuple[int, int, int, int]:
    return address.StartRow, address.StartColumn, address.EndRow, address.EndColumn


def _cells(block: Any) -> list[Any]:
    rows, columns = range(block.Rows.Count), range(block.Columns.Count)
    return [block.getCellByPosition(column, row) for row in rows for column in columns]


def _merge(sheet: Any, cell: Any) -> tuple[int, int, int, int]:
    cursor = sheet.createCursorByRange(cell)
    cursor.collapseToMergedArea()
    return _corners(cursor.RangeAddress)


def run_app(sheet: dict[str, Any] | None) -> str | None:
    """Run the app until it ends. Gives the reason if it does not start."""
    inherited = tuple(SETTINGS["inherited"])
    try:
        done = subprocess.run(
            SETTINGS["opener"],
            input=json.dumps(sheet).encode(),
            capture_output=True,
            cwd=Path.home(),
            env={name: text for name, text in os.environ.items() if not name.startswith(inherited)},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return f"Its Python, {SETTINGS['opener'][0]}, cannot be run.\n\n{SETTINGS['mend']}"
    if done.returncode <= 0:  # below 0, someone stopped it
        return None
    said = done.stdout.decode(errors="replace").strip()
    last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return said or f"Its Python can no longer load xlbayes. {last}\n\n{SETTINGS['mend']}"


class Menu(unohelper.Base, XInitialization, XDispatchProvider, XDispatch, XCallback):  # type: ignore[misc]
    """Carries out the menu's commands for one window."""

    def __init__(self, context: Any) -> None:
        self._main_thread = context.ServiceManager.createInstance("com.sun.star.awt.AsyncCallback")
        self._toolkit = context.ServiceManager.createInstance("com.sun.star.awt.Toolkit")

    def initialize(self, args: tuple[Any, ...]) -> None:
        self._frame = args[0]

    def queryDispatch(self, url: Any, *_: Any) -> Menu | None:
        return self if url.Protocol == "org.xlbayes:" else None

    def queryDispatches(self, requests: tuple[Any, ...]) -> tuple[Menu | None, ...]:
        return tuple(self.queryDispatch(request.FeatureURL) for request in requests)

    def addStatusListener(self, *_: Any) -> None:
        """The commands are always available."""

    removeStatusListener = addStatusListener

    def dispatch(self, url: Any, _: Any) -> None:
        try:
            sheet = active_sheet(self._frame.Controller) if url.Path == "analyse" else None
        except SheetError as error:
            self._say(str(error))
        except Exception as error:  # LibreOffice would drop it without a word
            self._say(f"The sheet could not be read ({error}). Save it, and open it in xlbayes.")
        else:
            Thread(target=self._open, args=[sheet], daemon=True).start()

    def notify(self, message: str) -> None:
        """Show a message. The functions show theirs through this too."""
        window = self._toolkit.ActiveTopWindow
        box = self._toolkit.createMessageBox(window, ERRORBOX, BUTTONS_OK, "xlbayes", message)
        box.execute()
        box.dispose()

    def _open(self, sheet: dict[str, Any] | None) -> None:
        if reason := run_app(sheet):
            self._say(f"xlbayes could not start.\n\n{reason}")

    def _say(self, message: str) -> None:
        self._main_thread.addCallback(self, message)


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(
    Menu, "org.xlbayes.Menu", ("com.sun.star.frame.ProtocolHandler",)
)
