"""Starts the app for Calc's menu, with the sheet that arrives as JSON, if one does.

As a process of its own, it removes the sheet's temporary copy even if Calc is closed meanwhile.
If the app does not start, it prints why and fails.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import msgspec

from xlbayes import notice
from xlbayes.hosts.calc.snapshot import Snapshot, save


def run(sheet: Snapshot | None) -> str | None:
    """Run the app until it ends. Gives the reason if it does not start."""
    options = sys.orig_argv[1 : sys.orig_argv.index("-m")]  # as isolated as this process
    with TemporaryFile() as complaints:
        with TemporaryDirectory(prefix="xlbayes-") as folder:
            data = [str(save(sheet, Path(folder)))] if sheet else []
            app: Any = subprocess.Popen(
                [sys.executable, *options, "-X", "utf8", "-m", "xlbayes", "app", *data],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=complaints,
            )
            address = app.stdout.readline()  # by now it has its own copy
        app.communicate()  # the browser shares this pipe, and could die of its closing
        if address:
            return None
        complaints.seek(0)
        return notice.reason(complaints.read().decode(errors="replace"))


def main() -> None:
    """Take the request from the input, and print any failure."""
    try:
        reason = run(msgspec.json.decode(sys.stdin.buffer.read(), type=Snapshot | None))
    except OSError as error:
        reason = str(error)
    if reason:
        sys.stdout.buffer.write(reason.encode())
        sys.exit(1)


if __name__ == "__main__":
    main()
