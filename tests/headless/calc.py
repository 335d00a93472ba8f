"""A running LibreOffice, with its profile and any extension inside one temporary folder."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tests.headless.engines import soffice
from tests.support import need


def sandbox(folder):
    """Environment variables that keep unopkg and LibreOffice inside `folder`."""
    (folder / "home").mkdir(exist_ok=True)
    return {
        "HOME": str(folder / "home"),
        "XDG_CONFIG_HOME": str(folder / "home" / ".config"),
        "UserInstallation": (folder / "profile").as_uri(),
        "UNO_SHARED_PACKAGES": (folder / "shared").as_uri(),
        "UNO_SHARED_PACKAGES_CACHE": (folder / "shared" / "cache").as_uri(),
    }


@cache
def uno_python():
    system = shutil.which("python3", path=os.defpath) if sys.platform == "linux" else None
    works = (
        system and subprocess.run([system, "-c", "import uno"], capture_output=True).returncode == 0
    )
    return need(works and system, "LibreOffice on Linux, with python3-uno")


def with_extension(folder):
    """The folder, once the command line has installed the extension in it."""
    uno_python()
    command = [sys.executable, "-m", "xlbayes", "install", "calc"]
    subprocess.run(command, env=os.environ | sandbox(folder), check=True)
    return folder


@contextmanager
def running(folder, path=os.defpath):
    """Yields the office process, and a function that makes a request of `calc_driver`."""
    python, pipe = uno_python(), f"xlbayes_{secrets.token_hex(4)}"
    env = os.environ | sandbox(folder) | {"PATH": path}
    command = [*soffice(folder), "--norestore", f"--accept=pipe,name={pipe};urp;"]
    driver = [python, Path(__file__).with_name("calc_driver.py"), pipe]
    quiet, piped = subprocess.DEVNULL, subprocess.PIPE
    with (
        subprocess.Popen(
            command, env=env, stdout=quiet, stderr=quiet, start_new_session=True
        ) as office,
        subprocess.Popen(driver, env=env, stdin=piped, stdout=piped, text=True) as remote,
    ):

        def request(action, *args):
            print(json.dumps([action, args]), file=remote.stdin, flush=True)
            return json.loads(remote.stdout.readline())

        try:
            yield office, request
        finally:
            subprocess.run(["kill", "-KILL", "--", f"-{office.pid}"], stderr=quiet)
