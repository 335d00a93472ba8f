import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.conftest import Outcome


@pytest.fixture(scope="session", autouse=True)
def _on_windows():
    if sys.platform != "win32":
        pytest.skip("needs Windows: .ci/windows runs it under Wine")


@pytest.fixture(scope="session")
def xlbayes():
    """The installed program, as a terminal starts it."""
    if not os.environ.get("XLBAYES_SPARE_PROFILE"):
        pytest.skip("installs for the current user: set XLBAYES_SPARE_PROFILE=1 to allow that")

    def run(*args):
        done = subprocess.run(
            [Path(sysconfig.get_path("scripts"), "xlbayes.exe"), *args],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            timeout=120,
        )
        return Outcome(args, done.returncode, done.stdout, done.stderr)

    return run
