"""The .xlam file: the installed xlwings' template, with our own VBA and ribbon in it."""

import io
import re
from importlib.metadata import distribution
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from pyopenvba import ExcelFile

from xlbayes.catalog import CellFunction, help
from xlbayes.engine import CATALOGUE

_FIRST_PROCEDURE = re.compile(r"^(Public |Private )?(Function|Sub) ", re.M)


def build() -> bytes:
    """The .xlam file."""
    template = distribution("xlwings").locate_file("xlwings/quickstart_addin_ribbon.xlam")
    with ExcelFile(str(template)) as addin, TemporaryDirectory() as folder:
        project = addin.vba_project()
        for name in ("RibbonMyAddin", "Dictionary"):
            project.delete_module(name)
        addin.set_module(
            "xlwings", _crlf(_declarations(addin.get_module("xlwings")) + _source("server"))
        )
        project.add_module(
            "Functions", _crlf(_source("functions") + "".join(map(_wrapper, CATALOGUE.values())))
        )
        addin.set_module(
            "ThisWorkbook",
            _crlf(addin.get_module("ThisWorkbook") + _source("workbook") + _descriptions()),
        )
        addin.save(path := Path(folder, "xlbayes.xlam"))
        return _with_ribbon(path)


def _with_ribbon(path: Path) -> bytes:
    ours = {
        "customUI/customUI.xml": files("xlbayes.hosts.excel").joinpath("ribbon.xml").read_bytes()
    }
    result = io.BytesIO()
    with ZipFile(path) as source, ZipFile(result, "w") as target:
        for part in source.infolist():
            target.writestr(part, ours.get(part.filename) or source.read(part))
    return result.getvalue()


def _source(name: str) -> str:
    return files("xlbayes.hosts.excel").joinpath(f"{name}.bas").read_text(encoding="ascii")


def _crlf(source: str) -> str:
    return "\r\n".join(source.splitlines()) + "\r\n"


def _declarations(module: str) -> str:
    """xlwings' licence, constants and DLL entry points, which name its exact version."""
    head = _FIRST_PROCEDURE.split(module, maxsplit=1)[0]
    head = re.sub(r"(?m)^(\s*)Declare ", r"\1Private Declare ", head)
    return re.sub(r'(PROJECT_NAME As String = )"\w+"', r'\1"xlbayes"', head)


def _wrapper(function: CellFunction) -> str:
    declared = ", ".join(
        f"Optional {p.name} As Variant" if p.optional else f"{p.name} As Variant"
        for p in function.parameters
    )
    passed = ", ".join(p.name for p in function.parameters)
    return (
        f"\nPublic Function {function.name}({declared}) As Variant\n"
        f'    {function.name} = CallPython("{function.name}", Array({passed}))\n'
        "End Function\n"
    )


def _descriptions() -> str:
    lines = ["", "Private Sub DescribeFunctions()"]
    for function in CATALOGUE.values():
        arguments = ", _\n            ".join(
            _literal(help.argument_help(p)) for p in function.parameters
        )
        summary = _literal(help.summary(function))
        macro = _literal("'") + " & ThisWorkbook.Name & " + _literal(f"'!{function.name}")
        lines += [
            f"    Application.MacroOptions Macro:={macro}, _",
            f'        Category:="xlbayes", Description:={summary}, _',
            f"        ArgumentDescriptions:=Array({arguments})",
        ]
    return "\n".join([*lines, "End Sub"])


def _literal(text: str) -> str:
    """Text as a VBA expression in ASCII, which every code page reads alike."""
    parts = []
    for is_ascii, run in groupby(text, str.isascii):
        plain = "".join(run).replace('"', '""')
        parts += [f'"{plain}"'] if is_ascii else [f"ChrW({ord(sign)})" for sign in plain]
    return " & ".join(parts)
