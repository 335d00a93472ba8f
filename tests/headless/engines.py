"""Spreadsheet programs that recalculate a workbook and give back {(sheet, row, column): value}."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import formualizer

from tests.headless import books
from tests.support import need, opened, sheet_parts
from xlbayes import udfs
from xlbayes.engine import CATALOGUE

_KINDS = {"Na": "#N/A", "Num": "#NUM!", "Value": "#VALUE!", "Div": "#DIV/0!", "Name": "#NAME?"}
_SETTINGS = "user/registrymodifications.xcu"
#: Every sheet in UTF-8, with texts in quotes and numbers in full. Saving xlsx takes twice as long.
_AS_CSV = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true,true,false,false,false,-1"
_FIELD = re.compile(r'(,*)(?:"((?:[^"]+|"")*)"|([^,\n]+)|\n)')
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
    if not (folder / "profile" / _SETTINGS).exists():
        shutil.copytree(_first_profile().name, folder / "profile", dirs_exist_ok=True)
    return _command(folder / "profile")


def _command(profile):
    program = need(shutil.which("soffice"), "LibreOffice (soffice on the PATH)")
    return [program, f"-env:UserInstallation={profile.as_uri()}", "--headless"]


@cache
def _first_profile():
    """A profile to copy, since LibreOffice's first start takes five times as long as the next."""
    profile = Path((folder := TemporaryDirectory()).name)
    (profile / _SETTINGS).parent.mkdir()
    (profile / _SETTINGS).write_text(_ALWAYS_RECALCULATE, encoding="utf-8")
    (profile / "any.csv").write_text("1")
    command = [*_command(profile), "--convert-to", "xlsx", "any.csv"]
    subprocess.run(command, cwd=profile, check=True, capture_output=True)
    return folder


def in_libreoffice(files, folder):
    """Each of several workbooks, recalculated by one run of the program."""
    paths = [folder / f"{index}.xlsx" for index in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    command = [*soffice(folder), "--convert-to", _AS_CSV, "--outdir", folder / "out", *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [
        {
            (sheet, *place): value
            for sheet in sheet_parts(opened(data))
            for place, value in _values(folder / "out" / f"{index}-{sheet}.csv")
        }
        for index, data in enumerate(files)
    ]


def _values(path):
    """The filled cells. Python's reader of CSV does not tell which fields were in quotes."""
    row = column = 1
    for commas, text, bare in (each.groups() for each in _FIELD.finditer(path.read_text("utf-8"))):
        column += len(commas)
        if text is None and bare is None:
            row, column = row + 1, 1
        elif text or bare:
            yield (row, column), text.replace('""', '"') if text else _bare_value(bare)


def _bare_value(text):
    if text in ("TRUE", "FALSE"):
        return text == "TRUE"
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)
