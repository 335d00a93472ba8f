"""The files that make a shortcut on each system."""

import os
import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import platformdirs

from xlbayes import notice
from xlbayes.errors import InputError
from xlbayes.hosts.environment import ISOLATED, settings_folder

_ARGUMENTS = [*ISOLATED, "-m", "xlbayes", "app"]
_DESCRIPTION = "Make a lesson, run a class or analyse data"
_HERE = Path(__file__).parent
# By folder. An applet saves its state into a script that it may write to.
_APPLET_MODES = {"MacOS": 0o755, "Scripts": 0o444}


class ShortcutFile(NamedTuple):
    """One file of a shortcut."""

    path: Path
    content: bytes
    mode: int | None = None


def parts() -> list[ShortcutFile]:
    """This system's shortcut to this Python."""
    make = {"win32": _windows, "darwin": _mac}.get(sys.platform, _linux)
    return make(Path(sys.executable))


def _starter(python: Path) -> tuple[list[str], list[ShortcutFile]]:
    """The command that starts the app or shows why it cannot, and the scripts that it needs."""
    start = settings_folder() / "start.sh"
    script = (_HERE / start.name).read_text(encoding="ascii")
    return ["/bin/sh", str(start), str(python), *_ARGUMENTS], [
        ShortcutFile(start, script.replace("@MEND@", shlex.quote(notice.MEND)).encode()),
        ShortcutFile(start.with_name(notice.SCRIPT.name), notice.SCRIPT.read_bytes()),
    ]


def _linux(python: Path) -> list[ShortcutFile]:
    command, scripts = _starter(python)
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
    folders = [platformdirs.user_data_path() / "applications", *desktop()]
    entries = [ShortcutFile(each / "xlbayes.desktop", content, 0o755) for each in folders]
    return entries + scripts


def _exec_argument(text: str) -> str:
    if re.fullmatch(r"[\w/.-]+", text):
        return text
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", text).replace("%", "%%") + '"'


def _mac(python: Path) -> list[ShortcutFile]:
    """An applet, since macOS may refuse a bare script, and never lets one ask for Documents."""
    command, scripts = _starter(python)
    # The applet ends at once, so that a second click runs it again and reopens the page.
    line = re.sub(r'["\\]', r"\\\g<0>", f"{shlex.join(command)} >/dev/null 2>&1 &")
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "xlbayes.app")
        _run("osacompile", "-o", str(draft), "-e", f'do shell script "{line}"')
        _brand(draft / "Contents")
        _run("codesign", "--force", "--sign", "-", str(draft))  # branding broke its signature
        applet = [
            ShortcutFile(
                Path.home() / "Applications" / path.relative_to(scratch),
                path.read_bytes(),
                _APPLET_MODES.get(path.parent.name),
            )
            for path in sorted(draft.rglob("*"))
            if path.is_file()
        ]
    return applet + scripts


def _brand(contents: Path) -> None:
    """Give an applet our icon, and the identity by which macOS remembers what it may open."""
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    info.pop("CFBundleIconName", None)
    info |= {"CFBundleIdentifier": "org.xlbayes.app", "CFBundleIconFile": "icon.icns"}
    (contents / "Info.plist").write_bytes(plistlib.dumps(info))
    (contents / "Resources" / "icon.icns").write_bytes((_HERE / "icon.icns").read_bytes())


def _run(*command: str) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InputError(
            f"macOS could not make the shortcut ({command[0]}: {done.stderr.strip()}). "
            "You can still start the app with: xlbayes app"
        )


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
    return [ShortcutFile(folder / draft.name, content) for folder in (menu, *desktop())]


def desktop() -> list[Path]:
    """The desktop, if there is one. Linux says that there is none by naming the home folder."""
    folder = platformdirs.user_desktop_path()
    return [folder] if folder.is_dir() and folder != Path.home() else []
