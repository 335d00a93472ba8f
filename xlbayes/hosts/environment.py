"""The Python that a host starts, and whether it is still the one that was installed."""

import hashlib
import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from xlbayes.catalog import help
from xlbayes.engine import CATALOGUE

#: Neither the current folder nor an environment variable may choose what is imported. Unlike -I,
#: these still allow an installation for one user.
ISOLATED = ["-E", "-P"]


def settings_folder() -> Path:
    """Where an installation's record is kept."""
    return Path.home() / ".xlbayes"


def describe() -> dict[str, str]:
    """What a host's generated code depends on."""
    signatures = "\n".join(help.signature(function) for function in CATALOGUE.values())
    return {
        "python": sys.executable,
        "xlwings": version("xlwings"),
        "functions": hashlib.sha256(signatures.encode()).hexdigest()[:16],
    }


def changed(installed: dict[str, str]) -> str | None:
    """How the Python that was installed differs now, in the respects that `installed` records."""
    python = installed["python"]
    if not Path(python).is_file():
        return f"its Python, {python}, has been moved or removed"
    try:
        command = [python, *ISOLATED, "-m", __spec__.name]
        now = json.loads(
            subprocess.run(command, capture_output=True, timeout=120, check=True).stdout
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return f"its Python, {python}, can no longer load xlbayes"
    if installed.get("xlwings", now["xlwings"]) != now["xlwings"]:
        return f"it was built for xlwings {installed['xlwings']}, which is now {now['xlwings']}"
    if installed.get("functions", now["functions"]) != now["functions"]:
        return "it was built for another version of the functions"
    return None


if __name__ == "__main__":
    print(json.dumps(describe()))
