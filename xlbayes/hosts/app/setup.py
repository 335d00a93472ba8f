"""Putting the app's shortcut in the menu and on the desktop, and taking it away again."""

import sys
from pathlib import Path

import msgspec

from xlbayes import files
from xlbayes.errors import InputError, option
from xlbayes.hosts import environment, folders, status
from xlbayes.hosts.app import shortcuts
from xlbayes.hosts.status import HostStatus

NAME, SUFFIX = "App shortcut", None
_INSTALL = "xlbayes install app"


class _Record(msgspec.Struct):
    python: str = ""
    digests: dict[str, str] = {}  # by path
    made_folders: list[str] = []

    def is_changed(self, path: Path) -> bool:
        """Whether something other than what was installed is there."""
        return path.exists() and not folders.holds(path, self.digests.get(str(path)))

    def unchanged(self) -> list[Path]:
        """The installed files that nobody has edited or replaced."""
        return [path for path in map(Path, self.digests) if not self.is_changed(path)]


def install(force: bool) -> str:
    """Make the shortcut, and say where it is."""
    parts = [part for part in shortcuts.parts() if not folders.would_be_private(part.path)]
    if not parts:
        raise InputError(f"Cannot make the shortcut: {folders.STORE}. {folders.OTHER_PYTHON}.")
    old = _record()
    _protect(parts, old, force, "replace")
    paths = [_record_path(), *(part.path for part in parts)]
    digests = {str(part.path): folders.digest(part.content) for part in parts}
    record = _Record(sys.executable, digests, old.made_folders + folders.missing(paths))
    for part in parts:
        folders.put(part.path, part.content)
        if part.mode:
            with files.writing(part.path):
                part.path.chmod(part.mode)
    folders.remove([path for path in old.unchanged() if path not in paths], [])
    folders.put(_record_path(), msgspec.json.encode(record))
    installed = "".join(f"Installed {part.path}\n" for part in parts)
    return f"{installed}To open the app, look for xlbayes among your programs."


def uninstall(force: bool) -> str:
    """Remove the shortcut and its record, and say so."""
    parts, record = shortcuts.parts(), _record()
    _protect(parts, record, force, "remove")
    paths = [*(part.path for part in parts), *record.unchanged(), _record_path()]
    if not any(path.exists() for path in paths):
        return "The shortcut is not installed."
    folders.remove(paths, record.made_folders)
    return "Removed the shortcut. Your lessons, classes and analyses stay where they are."


def python() -> str | None:
    """The Python that it was installed to start."""
    return _record().python


def examine() -> HostStatus:
    """Whether the shortcut is installed, and its Python still runs."""
    record = _record()
    if not record.digests:
        return status.not_installed(_INSTALL)
    paths = list(map(Path, record.digests))
    changed = next(filter(record.is_changed, paths), None)
    remedy = f"{_INSTALL} {option('force', True)}" if changed else _INSTALL
    # Anyone may clear the shortcut off their desktop, and still have the one in the menu.
    needed = [path for path in paths if path.parent not in shortcuts.desktop()] or paths
    if missing := [path for path in needed if not path.exists()]:
        return status.broken(f"{missing[0]} is missing", remedy)
    if change := environment.changed({"python": record.python}):
        return status.broken(change, remedy)
    if changed:
        return status.installed(f"but {changed} has been changed ({remedy} replaces it)")
    return status.installed(f"with {record.python}")


def _protect(
    parts: list[shortcuts.ShortcutFile], record: _Record, force: bool, action: str
) -> None:
    """Refuse, before anything is touched, if a file is neither the old shortcut nor the new."""
    for path, content, _ in parts:
        if record.is_changed(path) and not (force or files.is_written(path, content, force=True)):
            raise folders.not_ours(path, action)


def _record_path() -> Path:
    return environment.settings_folder() / "app.json"


def _record() -> _Record:
    try:
        return msgspec.json.decode(_record_path().read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return _Record()
