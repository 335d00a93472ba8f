"""The files that make a shortcut on each system."""

import os
import plistlib
import re
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import platformdirs

from xlbayes.hosts.environment import ISOLATED

_ARGUMENTS = [*ISOLATED, "-m", "xlbayes", "app"]
_DESCRIPTION = "Make a lesson, run a class or analyse data"
_HERE = Path(__file__).parent


class ShortcutFile(NamedTuple):
    """One file of a shortcut."""

    path: Path
    content: bytes
    executable: bool = False


def parts() -> list[ShortcutFile]:
    """This system's shortcut to this Python. The part that starts the app comes first."""
    make = {"win32": _windows, "darwin": _mac}.get(sys.platform, _linux)
    return make(Path(sys.executable))


def _linux(python: Path) -> list[ShortcutFile]:
    # Through sh, since desktops cannot find a program that has % or = in its path.
    command = ["/bin/sh", "-c", 'exec "$0" "$@"', str(python), *_ARGUMENTS]
    entry = {
        "Type": "Application",
        "Name": "xlbayes",
        "Comment": _DESCRIPTION,
        "Exec": " ".join(map(_exec_argument, command)),
        "Icon": str(_HERE.parents[1] / "app" / "static" / "icon.svg"),
        "Terminal": "false",
        "Categories": "Education;Math;",
    }
    lines = [f"{key}={value}".replace("\\", r"\\") for key, value in entry.items()]
    content = os.fsencode("\n".join(["[Desktop Entry]", *lines, ""]))
    folders = [platformdirs.user_data_path() / "applications", *_desktop()]
    return [
        ShortcutFile(folder / "xlbayes.desktop", content, executable=True) for folder in folders
    ]


def _exec_argument(text: str) -> str:
    if re.fullmatch(r"[\w/.-]+", text):
        return text
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", text).replace("%", "%%") + '"'


def _mac(python: Path) -> list[ShortcutFile]:
    contents = Path.home() / "Applications" / "xlbayes.app" / "Contents"
    # The script ends at once, so that a second click runs it again and reopens the page.
    script = f"#!/bin/sh\nnohup {shlex.join([str(python), *_ARGUMENTS])} >/dev/null 2>&1 &\n"
    info = {
        "CFBundleName": "xlbayes",
        "CFBundleIdentifier": "org.xlbayes.app",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "xlbayes",
        "CFBundleIconFile": "icon.icns",
        "LSUIElement": True,
        "LSArchitecturePriority": ["arm64", "x86_64"],  # or a script is run as an Intel program
    }
    return [
        ShortcutFile(contents / "MacOS" / "xlbayes", os.fsencode(script), executable=True),
        ShortcutFile(contents / "Info.plist", plistlib.dumps(info)),
        ShortcutFile(contents / "Resources" / "icon.icns", (_HERE / "icon.icns").read_bytes()),
    ]


def _windows(python: Path) -> list[ShortcutFile]:
    import pythoncom  # type: ignore[import-untyped]
    from win32com.shell import shell, shellcon  # type: ignore[import-untyped]

    link = pythoncom.CoCreateInstance(
        shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
    )
    link.SetPath(str(python.with_name("pythonw.exe")))
    link.SetArguments(" ".join(_ARGUMENTS))
    link.SetWorkingDirectory(str(Path.home()))
    link.SetDescription(_DESCRIPTION)
    link.SetIconLocation(str(_HERE / "icon.ico"), 0)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "xlbayes.lnk")
        link.QueryInterface(pythoncom.IID_IPersistFile).Save(str(draft), False)
        content = draft.read_bytes()
    menu = Path(shell.SHGetFolderPath(0, shellcon.CSIDL_PROGRAMS, None, 0))
    return [ShortcutFile(folder / draft.name, content) for folder in (menu, *_desktop())]


def _desktop() -> list[Path]:
    """The desktop, if there is one. Linux says that there is none by naming the home folder."""
    folder = platformdirs.user_desktop_path()
    return [folder] if folder.is_dir() and folder != Path.home() else []
