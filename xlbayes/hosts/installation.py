"""Installing, removing and checking the spreadsheet add-ins and the app's shortcut."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from xlbayes import __version__, files
from xlbayes.errors import InputError, option, pick
from xlbayes.hosts.status import HostStatus

#: Each has a package with a `setup` module, which is loaded only when it is needed. That has NAME,
#: `install`, `uninstall`, `examine` and `python`, and an add-in's also has `build` and a SUFFIX.
HOSTS = ("excel", "calc", "app")


@dataclass(frozen=True)
class Diagnosis:
    """The versions in use, and the status of each program's installation."""

    versions: str
    statuses: dict[str, HostStatus]

    @property
    def broken(self) -> bool:
        return any(status.remedy for status in self.statuses.values())


def install(host: str, *, output: Path | None = None, force: bool = False) -> str:
    """Install an add-in or the shortcut, or only write an add-in to `output`. Says what it did."""
    setup = _setup(host)
    if output is None:
        return str(setup.install(force))
    if setup.SUFFIX is None:
        raise InputError(
            f"A shortcut is only made in place. Leave out {option('output', str(output))}."
        )
    files.ending(output, setup.SUFFIX)
    files.write(output, setup.build(), force=force)
    return f"Wrote {output}"


def uninstall(host: str, *, force: bool = False) -> str:
    """Remove what `install` added. Says what was done."""
    from xlbayes.hosts.environment import settings_folder

    done = str(_setup(host).uninstall(force))
    with suppress(OSError):  # The hosts share the folder, so it stays until it is empty.
        settings_folder().rmdir()
    return done


def installed_here() -> list[str]:
    """The hosts that start this Python, and so would break if it were removed."""
    here = Path(sys.executable).parent.resolve()  # a record may hold Windows' short names
    pythons = {host: _setup(host).python() for host in HOSTS}
    return [host for host, path in pythons.items() if path and Path(path).parent.resolve() == here]


def diagnose() -> Diagnosis:
    """Find what is installed, what is broken, and how to mend it."""
    from xlbayes.hosts.environment import describe

    now = describe()
    return Diagnosis(
        f"xlbayes {__version__}, with xlwings {now['xlwings']}, in {now['python']}",
        {setup.NAME: setup.examine() for setup in map(_setup, HOSTS)},
    )


def _setup(host: str) -> ModuleType:
    return import_module(f"xlbayes.hosts.{pick(host, HOSTS, 'host')}.setup")
