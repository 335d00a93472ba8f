"""Types into a running LibreOffice, on request. It runs on the Python that has `uno`."""

import json
import sys
import time
from functools import cache
from statistics import median

import uno
from com.sun.star.beans import NamedValue, PropertyValue
from com.sun.star.connection import NoConnectException

ERRORS = {503: "#NUM!", 519: "#VALUE!", 521: "#NULL!", 525: "#NAME?", 532: "#DIV/0!", 32767: "#N/A"}
HIDDEN = (PropertyValue(Name="Hidden", Value=True),)


def connect():
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={sys.argv[1]};urp;StarOffice.ServiceManager")
        except NoConnectException:
            time.sleep(0.1)
    sys.exit("LibreOffice did not start")


SERVICES = connect()
DESKTOP = SERVICES.createInstance("com.sun.star.frame.Desktop")
DOCUMENT = DESKTOP.loadComponentFromURL("private:factory/scalc", "_blank", 0, HIDDEN)
SHEET = DOCUMENT.Sheets.getByIndex(0)
# Each new object costs several calls to LibreOffice, so these are kept.
by_name, by_position = cache(SHEET.getCellRangeByName), cache(SHEET.getCellByPosition)
by_corners = cache(SHEET.getCellRangeByPosition)


def shown(cell):
    """Its number, text or error. An array of data has None for an error."""
    ((value,),) = cell.getDataArray()
    return ERRORS.get(code := cell.getError(), f"Err:{code}") if value is None else value


def enter(cells, formula, rows, columns):
    """Fill cells, then type a formula at A20: as an array formula if it gives several values."""
    by_name("A1:Z2000").clearContents(1023)
    for name, text in cells.items():
        by_name(name).setFormula(text)
    if rows * columns == 1:
        by_position(0, 19).setFormula(formula)
        return shown(by_position(0, 19))
    (area := by_corners(0, 19, columns - 1, 18 + rows)).setArrayFormula(formula)
    return [
        [shown(by_position(c, r)) if value is None else value for c, value in enumerate(values)]
        for r, values in enumerate(area.getDataArray(), 19)
    ]


def formatted(value, code, formula):
    """A formula on A1, which holds a number in a format."""
    english = uno.createUnoStruct("com.sun.star.lang.Locale", "en", "US", "")
    formats, cell = DOCUMENT.NumberFormats, by_name("A1")
    enter({}, formula, 1, 1)
    key = formats.queryKey(code, english, False)
    cell.Value, cell.NumberFormat = value, formats.addNew(code, english) if key < 0 else key
    return shown(by_position(0, 19))


def as_typed(cells):
    """Type into cells as a user of this locale does. Gives what the last one shows."""
    by_name("A1:Z2000").clearContents(1023)
    for name, text in cells.items():
        by_name(name).FormulaLocal = text
    return shown(by_name(name))


def limit_decimals(places):
    DOCUMENT.StandardDecimals = places


def set_locale(tag):
    provider = SERVICES.createInstance("com.sun.star.configuration.ConfigurationProvider")
    settings = provider.createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationUpdateAccess",
        (PropertyValue(Name="nodepath", Value="/org.openoffice.Setup/L10N"),),
    )
    settings.setPropertyValue("ooSetupSystemLocale", tag)
    settings.commitChanges()
    provider.flush()


def reopen(source, numbers, names):
    """Open a file, change some numbers, recalculate, and give the named cells."""
    document = DESKTOP.loadComponentFromURL(source, "_blank", 0, HIDDEN)
    cell = document.Sheets.getByIndex(0).getCellRangeByName
    for name, number in numbers.items():
        cell(name).Value = number
    document.calculateAll()
    found = [shown(cell(name)) for name in names]
    document.close(True)
    return found


def wizard(names):
    descriptions = SERVICES.createInstance("com.sun.star.sheet.FunctionDescriptions")
    entries = {name: {p.Name: p.Value for p in descriptions.getByName(name)} for name in names}
    return {
        name: [
            entry["Description"],
            [[a.Name, a.Description, a.IsOptional] for a in entry["Arguments"]],
        ]
        for name, entry in entries.items()
    }


def recalculate(formulas):
    """Seconds to recalculate a column of formulas, and the last one's value."""
    column = SHEET.getCellRangeByPosition(0, 0, 0, len(formulas) - 1)
    column.FormulaArray = tuple((formula,) for formula in formulas)
    start = time.perf_counter()
    DOCUMENT.calculateAll()
    return time.perf_counter() - start, shown(by_position(0, len(formulas) - 1))


def answer(source, typed, target):
    """Open a workbook, type into named cells, and save it as a student would."""
    document = DESKTOP.loadComponentFromURL(source, "_blank", 0, HIDDEN)
    for name, text in typed.items():
        holders = [document, *document.Sheets]
        (names,) = (each.NamedRanges for each in holders if each.NamedRanges.hasByName(name))
        names.getByName(name).ReferredCells.getCellByPosition(0, 0).FormulaLocal = text
    document.storeToURL(target, (PropertyValue(Name="FilterName", Value="Calc MS Excel 2007 XML"),))
    document.close(True)


def scroll_bars(sheet):
    kind = "com.sun.star.drawing.ControlShape"
    return [shape.Control for shape in sheet.DrawPage if shape.supportsService(kind)]


def add_scroll_bar(document):
    """One that is linked to A1."""
    sheet, shape = document.Sheets[0], document.createInstance("com.sun.star.drawing.ControlShape")
    shape.Control = document.createInstance("com.sun.star.form.component.ScrollBar")
    sheet.DrawPage.add(shape)
    linked = (NamedValue("BoundCell", sheet.getCellByPosition(0, 0).CellAddress),)
    shape.Control.ValueBinding = document.createInstanceWithArguments(
        "com.sun.star.table.CellValueBinding", linked
    )


def time_sliders(source, moves):
    """For each slider: the median seconds to move it and recalculate, its sheet and its index.
    Moves are shares of its length. With no source, the slider is alone on an empty sheet."""
    document = DESKTOP.loadComponentFromURL(source or "private:factory/scalc", "_blank", 0, HIDDEN)
    if not source:
        add_scroll_bar(document)

    def move(bar, position):
        start = time.perf_counter()
        bar.ScrollValue = position
        document.calculate()
        return time.perf_counter() - start

    found = []
    for sheet in document.Sheets:
        for index, bar in enumerate(scroll_bars(sheet)):
            home, low, high = bar.ScrollValue, bar.ScrollValueMin, bar.ScrollValueMax
            times = [move(bar, round(low + share * (high - low))) for share in moves]
            found.append([median(times), sheet.Name, index])
            move(bar, home)
    document.close(True)
    return found


def time_gradebook(source, rows):
    """The best seconds to recalculate everything, after typing points in each of these rows of
    Decisions; and then the first students' totals."""
    document = DESKTOP.loadComponentFromURL(source, "_blank", 0, HIDDEN)
    document.enableAutomaticCalculation(False)
    times = []
    for row in rows:
        document.Sheets.getByName("Decisions").getCellRangeByName(f"G{row}").String = "0.25"
        start = time.perf_counter()
        document.calculateAll()
        times.append(time.perf_counter() - start)
    header, *grades = document.Sheets.getByName("Grades").getCellRangeByName("A1:Z9").DataArray
    document.close(True)
    return min(times), [row[header.index("total")] for row in grades]


def drag(source, sheet_name, actions, names):
    """Move sliders (an index and a position) or type (a name and a text). Gives the named cells
    after each action, and the line under the title."""
    document = DESKTOP.loadComponentFromURL(source, "_blank", 0, HIDDEN)
    sheet = document.Sheets.getByName(sheet_name)
    bars = scroll_bars(sheet)

    def cell(name):
        return sheet.NamedRanges.getByName(name).ReferredCells.getCellByPosition(0, 0)

    seen = []
    for target, value in actions:
        if isinstance(target, int):
            bars[target].ScrollValue = value
        elif target:
            cell(target).Formula = value
        seen.append([*(cell(name).Value for name in names), sheet.getCellRangeByName("B3").String])
    document.close(True)
    return seen


def choose(title, source=None, sheet_name=None, typed=None):
    """Choose from the extension's menu, after opening a file and typing into one of its sheets.
    Gives the document's address, and whether it counts as changed."""
    document = DESKTOP.loadComponentFromURL(source, "_blank", 0, HIDDEN) if source else DOCUMENT
    view = document.CurrentController
    if sheet_name:
        view.ActiveSheet = document.Sheets.getByName(sheet_name)
    for name, text in (typed or {}).items():
        view.ActiveSheet.getCellRangeByName(name).Formula = text
    provider = SERVICES.createInstance("com.sun.star.configuration.ConfigurationProvider")
    path = "/org.openoffice.Office.Addons/AddonUI/OfficeMenuBar/org.xlbayes/Submenu"
    menu = provider.createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationAccess",
        (PropertyValue(Name="nodepath", Value=path),),
    )
    items = map(menu.getByName, menu.ElementNames)
    (command,) = (item.URL for item in items if item.Title.replace("~", "") == title)
    dispatcher = SERVICES.createInstance("com.sun.star.frame.DispatchHelper")
    dispatcher.executeDispatch(view.Frame, command, "", 0, ())
    state = [document.URL, document.isModified()]
    if source:
        document.close(True)
    return state


for line in sys.stdin:
    action, args = json.loads(line)
    print(json.dumps(globals()[action](*args)), flush=True)
