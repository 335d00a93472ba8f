"""Runs a command of xlbayes for the installer, and writes what it says where NSIS can read it.

The arguments are that file and the command. The command `parts` names what starts this Python.
"""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

report, said = Path(sys.argv.pop(1)), io.StringIO()
try:
    with redirect_stdout(said), redirect_stderr(said):
        from xlbayes.cli import main
        from xlbayes.hosts.installation import installed_here

        if sys.argv[1:] == ["parts"]:
            print(*installed_here())
        else:
            main()
except Exception as error:
    print(f"{type(error).__name__}: {error}", file=said)
    sys.exit(1)
finally:
    report.write_text(" ".join(said.getvalue().splitlines()), encoding="utf-16-le")
