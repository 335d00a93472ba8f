"""Spreadsheet programs that recalculate a workbook and give back {(sheet, row, column): value}."""

import shutil
import subprocess

import formualizer

from tests.headless import books
from tests.support import contents, load, need
from xlbayes import udfs
from xlbayes.engine import CATALOGUE

_KINDS = {"Na": "#N/A", "Num": "#NUM!", "Value": "#VALUE!", "Div": "#DIV/0!", "Name": "#NAME?"}
_ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""


def in_formualizer(data, cells, typed=None):
    # It takes the stored values of a spill for cells that are in its way.
    workbook = formualizer.Workbook.from_bytes(books.without_spilled_values(data))
    for name in CATALOGUE:
        workbook.register_function(name, getattr(udfs, name), min_args=1, max_args=9)
    for cell, value in (typed or {}).items():
        workbook.set_value(*cell, None if value == "" else value)
    workbook.evaluate_all()
    values = {cell: workbook.get_value(*cell) for cell in cells}
    return {cell: _KINDS[v["kind"]] if isinstance(v, dict) else v for cell, v in values.items()}


def soffice(folder):
    """The command that starts LibreOffice with a profile in `folder`."""
    program = need(shutil.which("soffice"), "LibreOffice (soffice on the PATH)")
    settings = folder / "profile" / "user" / "registrymodifications.xcu"
    if not settings.exists():
        settings.parent.mkdir(parents=True)
        settings.write_text(_ALWAYS_RECALCULATE, encoding="utf-8")
    return [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]


def in_libreoffice(files, folder):
    """Each of several workbooks, recalculated by one run of the program."""
    paths = [folder / f"{index}.xlsx" for index in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    command = [*soffice(folder), "--convert-to", "xlsx", "--outdir", folder / "out", *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [contents(load(folder / "out" / path.name)) for path in paths]
