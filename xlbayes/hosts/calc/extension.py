"""The .oxt file, generated from the catalogue."""

import json
import sys
from importlib.metadata import version
from importlib.resources import files
from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from xlbayes.catalog import CellFunction, help
from xlbayes.engine import CATALOGUE
from xlbayes.hosts.environment import ISOLATED

IDENTIFIER = "org.xlbayes"

_MANIFEST = """<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
<manifest:file-entry manifest:full-path="functions.idl"
 manifest:media-type="application/vnd.sun.star.uno-typelibrary;type=RDB"/>
<manifest:file-entry manifest:full-path="functions.xcu"
 manifest:media-type="application/vnd.sun.star.configuration-data"/>
<manifest:file-entry manifest:full-path="component.py"
 manifest:media-type="application/vnd.sun.star.uno-component;type=Python"/>
</manifest:manifest>"""

_DESCRIPTION = """<description xmlns="http://openoffice.org/extensions/description/2006">
<identifier value="{identifier}"/><version value="{version}"/>
<display-name><name lang="en">xlbayes</name></display-name>
</description>"""

_REGISTRY = """<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
 oor:name="CalcAddIns" oor:package="org.openoffice.Office">
<node oor:name="AddInInfo"><node oor:name="org.xlbayes.Functions" oor:op="replace">
<node oor:name="AddInFunctions">{functions}</node></node></node>
</oor:component-data>"""

_INTERFACE = "module org { module xlbayes { interface XFunctions {\n%s}; }; };\n"

# Only `any` may be omitted. Either way a range keeps its blanks, and one blank cell becomes 0.
_RANGE = "sequence< sequence< any > >"


def build() -> bytes:
    command = [sys.executable, *ISOLATED, "-m", "xlbayes.hosts.calc.worker"]
    methods = "".join(map(_method, CATALOGUE.values()))
    names = {_identifier(name): name for name in CATALOGUE}
    parts = {
        "META-INF/manifest.xml": _MANIFEST,
        "description.xml": _DESCRIPTION.format(identifier=IDENTIFIER, version=version("xlbayes")),
        "functions.idl": _INTERFACE % methods,
        "functions.xcu": _REGISTRY.format(functions="\n".join(map(_entry, CATALOGUE.values()))),
        "component.py": files("xlbayes.hosts.calc")
        .joinpath("component.py")
        .read_text(encoding="utf-8"),
        "settings.json": json.dumps({"command": command, "functions": names}),
    }
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, text in parts.items():
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)
    return buffer.getvalue()


def _identifier(name: str) -> str:
    """The interface allows no underscores. Users' .ods files store these: keep them."""
    return name.lower().replace("_", "")


def _method(function: CellFunction) -> str:
    declared = (
        f"[in] {'any' if p.optional else _RANGE} {_identifier(p.name)}" for p in function.parameters
    )
    return f"{_RANGE} {_identifier(function.name)}({', '.join(declared)});\n"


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
