"""How the installation in one program stands."""

from typing import Literal, NamedTuple


class HostStatus(NamedTuple):
    """A state, and the same in words for the user."""

    state: Literal["installed", "not installed", "not available", "broken"]
    description: str
    remedy: str = ""  # what to do, if it is broken


def installed(how: str) -> HostStatus:
    """It works, as far as can be told."""
    return HostStatus("installed", f"installed, {how}")


def not_installed(command: str) -> HostStatus:
    """It is not there, but `command` would add it."""
    return HostStatus("not installed", f"not installed ({command} adds it)")


def not_available(why: str) -> HostStatus:
    """It cannot be installed on this computer."""
    return HostStatus("not available", f"not available: {why}")


def broken(why: str, remedy: str) -> HostStatus:
    """It is there, but will not work."""
    return HostStatus("broken", f"broken: {why}", remedy)
