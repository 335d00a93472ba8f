"""Shows sheets in a running LibreOffice, for illustrate.py. It runs on the Python that has uno."""

import json
import sys
import time

import uno
from com.sun.star.awt.PosSize import POSSIZE
from com.sun.star.connection import NoConnectException
from com.sun.star.sheet.FillDirection import TO_BOTTOM

BARS = ["toolbar/standardbar", "toolbar/formatobjectbar", "statusbar/statusbar"]


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ServiceManager")
        except NoConnectException:
            time.sleep(0.2)
    sys.exit("LibreOffice did not start")


def show(desktop, address, size, sheet, top=None, formulas=None):
    """Open a sheet, scrolled to the label `top`. Each formula is typed and filled down."""
    document = desktop.loadComponentFromURL(address, "_blank", 0, ())
    view = document.CurrentController
    view.Frame.ContainerWindow.setPosSize(0, 0, *size, POSSIZE)
    for bar in BARS:
        view.Frame.LayoutManager.hideElement(f"private:resource/{bar}")
    view.Sidebar.setVisible(False)
    view.ActiveSheet = page = document.Sheets.getByName(sheet)
    if top:
        search = page.createSearchDescriptor()
        search.SearchString, search.SearchWords = top, True
        view.FirstVisibleRow = page.findFirst(search).CellAddress.Row
    table = page.createCursor()
    table.gotoEndOfUsedArea(False)
    for name, formula in (formulas or {}).items():
        cell = page.getCellRangeByName(name)
        cell.FormulaLocal = formula
        column = page.getCellRangeByName(f"{name}:{name[0]}{table.RangeAddress.EndRow + 1}")
        column.fillAuto(TO_BOTTOM, 1)
        if cell.getError():
            sys.exit(f"{formula} gives {cell.String}")
        view.select(cell)


services = connect(sys.argv[1])
for line in sys.stdin:
    show(services.createInstance("com.sun.star.frame.Desktop"), **json.loads(line))
    print("shown", flush=True)
