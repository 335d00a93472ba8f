"""Adding the extension to LibreOffice with its own tool, unopkg."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from xlbayes import files
from xlbayes.errors import InputError, option
from xlbayes.hosts import environment, folders, status
from xlbayes.hosts.calc.extension import IDENTIFIER, digest
from xlbayes.hosts.calc.extension import build as build
from xlbayes.hosts.status import HostStatus

NAME, SUFFIX = "Calc extension", ".oxt"
_INSTALL = "xlbayes install calc"
_USUAL_PLACES = [
    str(Path(os.environ.get("PROGRAMFILES", "/"), "LibreOffice", "program")),
    "/Applications/LibreOffice.app/Contents/MacOS",
]


def install(force: bool) -> str:
    """Install the extension, and say what to do next."""
    with TemporaryDirectory() as folder:
        files.write(path := Path(folder, "xlbayes.oxt"), build())
        _change("add", "--force", str(path))
    described = environment.describe() | {"extension": digest()}
    del described["xlwings"]
    folders.put(_record_path(), msgspec.json.encode(described))
    return (
        f"Installed the {NAME}.\nStart LibreOffice afresh, and type =SDT_HIT(1;0) in any "
        f"spreadsheet, or use its xlbayes menu.{_caution()}"
    )


def uninstall(force: bool) -> str:
    """Remove the extension and its record, and say so."""
    if installed := _is_installed():
        _change("remove", IDENTIFIER)
    with suppress(OSError):
        _record_path().unlink()
    return f"Removed the {NAME}." if installed else f"The {NAME} is not installed."


def python() -> str | None:
    """The Python that it was installed to start."""
    return _record().get("python")


def examine() -> HostStatus:
    """Whether the extension is installed, and still fits its Python."""
    if not _find():
        return status.not_available("LibreOffice was not found")
    if not _is_installed():
        return status.not_installed(_INSTALL)
    if "python" not in (record := _record()):
        how = f"from a file, so it cannot be checked ({_INSTALL} replaces it)"
        return HostStatus("installed", f"installed {how}")
    if change := environment.changed(record):
        return status.broken(change, _INSTALL)
    if record.get("extension") != digest():
        return status.broken("it was built by another version of xlbayes", _INSTALL)
    return status.installed(f"with {record['python']}{_caution()}")


def _caution() -> str:
    """A line to add if LibreOffice, started from this terminal, could run no Python extension.

    Without a Python of its own, it takes its packages from the first python3 on the PATH. A virtual
    environment lacks `uno`, so LibreOffice fails before any of the extension's code has run.
    """
    python, unopkg = shutil.which("python3"), _find()
    if sys.platform != "linux" or not (python and unopkg and _is_virtual(Path(python).parent)):
        return ""
    if Path(unopkg).resolve().with_name("uno.py").exists():
        return ""
    return (
        "\n  Start LibreOffice from your desktop, or deactivate this terminal's virtual "
        "environment first.\n  LibreOffice would take that Python for its own, and every call "
        f"would fail.\n  If cells go on showing #NAME? after that, run {_INSTALL} again."
    )


def _is_virtual(programs: Path) -> bool:
    return (programs.parent / "pyvenv.cfg").exists()


def _record_path() -> Path:
    return environment.settings_folder() / "calc.json"


def _record() -> dict[str, str]:
    """What the extension was built for. Empty if it was not installed by `install`."""
    try:
        return msgspec.json.decode(_record_path().read_bytes(), type=dict[str, str])
    except (OSError, msgspec.DecodeError):
        return {}


def _find() -> str | None:
    return shutil.which(
        "unopkg", path=os.pathsep.join([os.environ.get("PATH", ""), *_USUAL_PLACES])
    )


def _unopkg(action: str, *args: str) -> subprocess.CompletedProcess[str]:
    if not (program := _find()):
        raise InputError(
            f"LibreOffice was not found. Install it, or add {option('output', 'xlbayes.oxt')} and "
            "open that file with it."
        )
    as_root = ["--shared"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    # LibreOffice would take an active virtual environment's Python for its own.
    path = [folder for folder in os.get_exec_path() if not _is_virtual(Path(folder))]
    return subprocess.run(
        [program, action, *as_root, *args],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | {"PATH": os.pathsep.join(path)},
    )


def _is_installed() -> bool:
    return _unopkg("list", IDENTIFIER).returncode == 0


def _change(action: str, *args: str) -> None:
    done = _unopkg(action, *args)
    if done.returncode:
        said = " ".join((done.stdout + done.stderr).replace("\0", "").split())[:300]
        raise InputError(
            f"LibreOffice could not {action} the extension ({said}). Close LibreOffice and try "
            "again; on Debian and Ubuntu it also needs the package python3-uno."
        )
