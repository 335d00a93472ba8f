"""Telling someone who has no terminal. It needs only the standard library, as all else may fail."""

import io
import subprocess
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

MEND = (
    "To mend it, run the xlbayes installer again (on a Mac or Linux, install.sh). "
    "If you used pip, install xlbayes again, and then run: xlbayes doctor"
)
SCRIPT = Path(__file__).with_name("notice.sh")
_WARNING_IN_FRONT = 0x30 | 0x10000


def show(message: str) -> None:
    """Put a message in one of the system's dialogs, and wait until it is closed."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "xlbayes", _WARNING_IN_FRONT)
    else:
        subprocess.run(["/bin/sh", SCRIPT, message])


def reason(complaints: str) -> str:
    """Why a command failed and what to do, from what it wrote to its error stream."""
    last = complaints.strip().rpartition("\n")[2] or "It ended without saying why."
    return last.removeprefix("xlbayes: ") if last.startswith("xlbayes: ") else f"{last}\n\n{MEND}"


@contextmanager
def showing_failure() -> Iterator[None]:
    """Show in a dialog what a terminal would have shown of a failure to start."""
    with redirect_stderr(io.StringIO()) as complaints:
        try:
            yield
        except (Exception, SystemExit) as error:
            if not isinstance(error, SystemExit):
                traceback.print_exc()
            elif not error.code:
                raise
            show(f"xlbayes could not start.\n\n{reason(complaints.getvalue())}")
            raise
