"""The .oxt file, generated from the catalogue."""

import hashlib
import json
import sys
from importlib.resources import files
from xml.sax.saxutils import escape

from xlbayes import __version__, notice
from xlbayes.catalog import CellFunction, Column, Number, help
from xlbayes.catalog.function import Parameter
from xlbayes.engine import CATALOGUE
from xlbayes.files.zips import zipped
from xlbayes.hosts.environment import ISOLATED

IDENTIFIER = "org.xlbayes"
TIME_LIMIT = 60  # seconds for one call

_MANIFEST = """<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
{entries}</manifest:manifest>"""
_MEDIA_TYPES = {
    "idl": "application/vnd.sun.star.uno-typelibrary;type=RDB",
    "xcu": "application/vnd.sun.star.configuration-data",
    "py": "application/vnd.sun.star.uno-component;type=Python",
}

_DESCRIPTION = """<description xmlns="http://openoffice.org/extensions/description/2006">
<identifier value="{identifier}"/><version value="{version}"/>
<display-name><name lang="en">xlbayes</name></display-name>
</description>"""

_REGISTRY = """<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
 oor:name="CalcAddIns" oor:package="org.openoffice.Office">
<node oor:name="AddInInfo"><node oor:name="org.xlbayes.Functions" oor:op="replace">
<node oor:name="AddInFunctions">{functions}</node></node></node>
</oor:component-data>"""

_MENU = """<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
 oor:name="Addons" oor:package="org.openoffice.Office">
<node oor:name="AddonUI"><node oor:name="OfficeMenuBar">
<node oor:name="org.xlbayes" oor:op="replace">
<prop oor:name="Title"><value>xlbayes</value></prop>
<prop oor:name="Context"><value>com.sun.star.sheet.SpreadsheetDocument</value></prop>
<node oor:name="Submenu">
<node oor:name="m1" oor:op="replace">
<prop oor:name="Title"><value>~Open xlbayes</value></prop>
<prop oor:name="URL"><value>org.xlbayes:open</value></prop></node>
<node oor:name="m2" oor:op="replace">
<prop oor:name="Title"><value>~Analyse this sheet</value></prop>
<prop oor:name="URL"><value>org.xlbayes:analyse</value></prop></node>
</node></node></node></node>
</oor:component-data>"""

_COMMANDS = """<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
 oor:name="ProtocolHandler" oor:package="org.openoffice.Office">
<node oor:name="HandlerSet"><node oor:name="org.xlbayes.Menu" oor:op="replace">
<prop oor:name="Protocols"><value>org.xlbayes:*</value></prop></node></node>
</oor:component-data>"""

#: How LibreOffice's own environment variables begin. They would mislead our Python.
_INHERITED = ["PYTHON", "LD_LIBRARY_PATH", "DYLD_", "UNO_", "URE_"]

_ERROR_CODES = {
    "#NUM!": 503,
    "#VALUE!": 519,
    "#NULL!": 521,
    "#REF!": 524,
    "#NAME?": 525,
    "#DIV/0!": 532,
    "#N/A": 32767,
}

_INTERFACE = "module org { module xlbayes { interface XFunctions {\n%s}; }; };\n"

# Only `any` may be omitted. It and _RANGE are exact, and keep the blanks of a range, but turn one
# blank cell into 0. _TEXT keeps that blank too, at the price of numbers rounded to 15 digits.
_RANGE = "sequence< sequence< any > >"
_TEXT = "sequence< sequence< string > >"
_DOCUMENT = "[in] com::sun::star::beans::XPropertySet document"  # Calc supplies it unseen


def build() -> bytes:
    """The .oxt file, which starts this Python."""
    python = [sys.executable, *ISOLATED, "-m"]
    functions = {
        _identifier(name): {
            "name": name,
            "as_text": [i for i, p in enumerate(each.parameters) if _type(each, p) == _TEXT],
        }
        for name, each in CATALOGUE.items()
    }
    settings = {
        "command": [*python, "xlbayes.hosts.calc.worker"],
        "opener": [*python, "xlbayes.hosts.calc.opener"],
        "mend": f"{notice.MEND}\n\nClose LibreOffice first.",
        "inherited": _INHERITED,
        "time_limit": TIME_LIMIT,
        "errors": _ERROR_CODES,
        "functions": functions,
    }
    parts = _code() | {
        "description.xml": _DESCRIPTION.format(identifier=IDENTIFIER, version=__version__),
        "functions.xcu": _REGISTRY.format(functions="\n".join(map(_entry, CATALOGUE.values()))),
        "settings.json": json.dumps(settings),
    }
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{media}"/>\n'
        for name in parts
        if (media := _MEDIA_TYPES.get(name.rpartition(".")[2]))
    )
    parts["META-INF/manifest.xml"] = _MANIFEST.format(entries=entries)
    return zipped(parts.items(), deflate=True)


def digest() -> str:
    """Changes whenever the code that runs inside Calc does."""
    return hashlib.sha256(json.dumps([_code(), _INHERITED, _ERROR_CODES]).encode()).hexdigest()[:16]


def _code() -> dict[str, str]:
    package = files("xlbayes.hosts.calc")
    return {
        "functions.idl": _INTERFACE % "".join(map(_method, CATALOGUE.values())),
        "component.py": (package / "component.py").read_text(encoding="utf-8"),
        "menu.py": (package / "menu.py").read_text(encoding="utf-8"),
        "menu.xcu": _MENU,
        "commands.xcu": _COMMANDS,
    }


def _identifier(name: str) -> str:
    """The interface allows no underscores. Users' .ods files store these: keep them."""
    return name.lower().replace("_", "")


def _method(function: CellFunction) -> str:
    declared = (f"[in] {_type(function, p)} {_identifier(p.name)}" for p in function.parameters)
    return f"{_RANGE} {_identifier(function.name)}({_DOCUMENT}, {', '.join(declared)});\n"


def _type(function: CellFunction, p: Parameter) -> str:
    """Text only where one blank cell, taken as 0, would give a result."""
    if p.optional:
        return "any"
    if isinstance(p.kind, Column) and not (p.kind.repeats or function.gives == "rows"):
        return _RANGE
    return _TEXT if isinstance(p.kind, Number) and p.kind.domain.holds(0) else _RANGE


def _entry(function: CellFunction) -> str:
    parameters = "".join(
        _node(_identifier(p.name), DisplayName=p.name, Description=help.argument_help(p))
        for p in function.parameters
    )
    rest = '<prop oor:name="Category"><value>Add-In</value></prop>'
    rest += f'<node oor:name="Parameters">{parameters}</node>'
    # CompatibilityName lets newer versions read the function from an xlsx file.
    names = {"DisplayName": function.name, "CompatibilityName": function.name}
    return _node(_identifier(function.name), rest, Description=help.summary(function), **names)


def _node(name: str, rest: str = "", **texts: str) -> str:
    props = "".join(
        f'<prop oor:name="{key}"><value xml:lang="en-US">{escape(text)}</value></prop>'
        for key, text in texts.items()
    )
    return f'<node oor:name="{name}" oor:op="replace">{props}{rest}</node>'
