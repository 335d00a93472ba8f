"""Putting the add-in where Excel loads it, and taking it away again."""

import csv
import io
import locale
import os
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

from xlbayes import files
from xlbayes.errors import InputError, option
from xlbayes.hosts import environment, folders, status
from xlbayes.hosts.excel.addin import build as build
from xlbayes.hosts.status import HostStatus

NAME, SUFFIX = "Excel add-in", ".xlam"
_INSTALL = "xlbayes install excel"
_UNSEEN = f"{folders.STORE}, where Excel cannot see it"
_ON_ARM = "xlwings, which joins Excel to Python, has no library for Python on ARM"
_USE_X64 = "Use the xlbayes installer or the x64 build of Python, which Windows 11 on ARM also runs"
_SHARING_VIOLATION = 32
_RECORDED = {"python": "INTERPRETER_WIN", "xlwings": "XLWINGS_VERSION", "functions": "FUNCTIONS"}


def install(force: bool) -> str:
    """Install the add-in, and say what to do next."""
    addin, conf = _paths()
    if _is_on_arm():
        raise InputError(
            f"Cannot install the {NAME}: {_ON_ARM}. {_USE_X64}. "
            "The app, the lessons and the LAMBDAs need no add-in."
        )
    _check_closed(addin)
    if folders.would_be_private(addin):
        raise InputError(f"Cannot install the {NAME}: {_UNSEEN}. {folders.OTHER_PYTHON}.")
    data, old = build(), _settings(conf)
    # `is_written` refuses a file that is not ours. Both are checked before either is written.
    files.is_written(addin, data, force=force or _is_ours(addin, old))
    missing = folders.missing([addin, conf])
    settings = {_RECORDED[key]: value for key, value in environment.describe().items()} | {
        "DLL_FOLDER": str(_dll_folder()),
        "ADDIN_SHA256": folders.digest(data),
        "MADE_FOLDERS": "|".join(filter(None, [old.get("MADE_FOLDERS"), *missing])),
    }
    text = _as_conf(settings)
    files.is_written(conf, text, force=force or bool(old))
    folders.put(addin, data)
    folders.put(conf, text)
    return (
        f"Installed {addin}\nRestart Excel, and type =SDT_HIT(1,0) in any workbook, "
        "or open the app from the xlbayes tab."
    )


def uninstall(force: bool) -> str:
    """Remove the add-in and its record, and say so."""
    addin, conf = _paths()
    _check_closed(addin)
    settings = _settings(conf)
    if addin.exists() and not (force or _is_ours(addin, settings)):
        raise folders.not_ours(addin, "remove")
    if not (addin.exists() or settings):
        return f"The {NAME} is not installed."
    made = settings.get("MADE_FOLDERS", "").split("|")
    folders.remove([addin, conf] if settings else [addin], made)
    return f"Removed the {NAME}."


def python() -> str | None:
    """The Python that it was installed to start."""
    return _settings(_paths()[1]).get("INTERPRETER_WIN") if _has_profile() else None


def examine() -> HostStatus:
    """Whether the add-in is installed, and still fits its Python."""
    if not _has_profile():
        return status.not_available("it needs Windows")
    addin, conf = _paths()
    settings = _settings(conf)
    python = _readable(sys.executable)
    if _is_on_arm() and settings.get("INTERPRETER_WIN", python) == python:
        if addin.exists() or settings:
            return status.broken(_ON_ARM, f"{_USE_X64}. With that, run {_INSTALL}")
        return status.not_available(f"{_ON_ARM}. {_USE_X64}")
    if not (addin.exists() or settings):
        return status.not_installed(_INSTALL)
    if not addin.exists():
        return status.broken(f"{addin} is missing", _INSTALL)
    if folders.is_private(addin):
        return status.broken(_UNSEEN, f"{folders.OTHER_PYTHON}. Then run {_INSTALL}")
    if not _is_ours(addin, settings):
        return status.broken(
            f"{addin} does not match its settings", f"{_INSTALL} {option('force', True)}"
        )
    record = {key: settings.get(name, "") for key, name in _RECORDED.items()}
    if change := environment.changed(record):
        return status.broken(change, _INSTALL)
    dll = f"xlwings*-{settings['XLWINGS_VERSION']}.dll"
    if sys.platform == "win32" and not any(Path(settings.get("DLL_FOLDER", "")).glob(dll)):
        reinstall = "python -m pip uninstall xlwings && python -m pip install xlwings"
        return status.broken("xlwings' DLL is missing", f"{reinstall} && {_INSTALL}")
    return status.installed(f"with {settings['INTERPRETER_WIN']}")


def _has_profile() -> bool:
    return all(os.environ.get(name) for name in ("APPDATA", "USERPROFILE"))


def _is_on_arm() -> bool:
    """Whether Python is built for ARM. `platform.machine` would also say so of an emulated one."""
    return sysconfig.get_platform() == "win-arm64"


def _paths() -> tuple[Path, Path]:
    """Those of the add-in and of its settings."""
    if not _has_profile():
        raise InputError(
            f"The Excel add-in needs Windows. Here, use {option('formulas', 'lambda')} or xlwings "
            f"Lite, or add {option('output', 'FILE.xlam')} to only build it."
        )
    addin = Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", "xlbayes.xlam")
    return addin, Path(os.environ["USERPROFILE"], ".xlbayes", "xlbayes.conf")


def _check_closed(addin: Path) -> None:
    """Windows refuses to rename a file that is in use, even to its own name."""
    try:
        addin.rename(addin)
    except OSError as error:
        if getattr(error, "winerror", None) == _SHARING_VIOLATION:
            raise InputError(
                f"{addin} is in use. Close every Excel window, and run this again."
            ) from None


def _dll_folder() -> Path:
    dlls = [file for file in distribution("xlwings").files or [] if file.suffix == ".dll"]
    return Path(dlls[0].locate()).resolve().parent if dlls else Path(sys.prefix)


def _readable(text: str) -> str:
    """The text with the profile's short name, if its own has letters that VBA cannot read."""
    profile, encoding = os.environ["USERPROFILE"], locale.getencoding()
    if profile.encode(encoding, "replace").decode(encoding) == profile:
        return text
    return text.replace(profile, _short_name(profile))


def _short_name(path: str) -> str:
    """A name such as C:\\Users\\5B5F~1, or the long one if the disk keeps no short names."""
    import win32api  # type: ignore[import-untyped]

    return str(win32api.GetShortPathName(path))


def _as_conf(settings: dict[str, str]) -> bytes:
    """VBA reads files in the system's code page."""
    text = io.StringIO()
    rows = [(key, _readable(value)) for key, value in settings.items()]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    try:
        return text.getvalue().encode(locale.getencoding())
    except UnicodeEncodeError as error:
        raise InputError(
            f"Excel cannot start Python from a folder with {error.object[error.start]!r} in its "
            "name. Install Python and xlbayes in a folder with plain letters."
        ) from None


def _settings(conf: Path) -> dict[str, str]:
    """Empty unless xlbayes wrote the file."""
    if not conf.is_file():
        return {}
    lines = files.read(conf, 100_000).decode(locale.getencoding(), "replace").splitlines()
    settings = {row[0]: row[1] for row in csv.reader(lines) if len(row) == 2}
    return settings if "ADDIN_SHA256" in settings else {}


def _is_ours(addin: Path, settings: dict[str, str]) -> bool:
    return addin.is_file() and folders.holds(addin, settings.get("ADDIN_SHA256"))
