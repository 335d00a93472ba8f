import sys
from contextlib import nullcontext

from xlbayes import notice

if __name__ == "__main__":
    windowless = sys.stderr is None and sys.argv[1:2] == ["app"]  # as under pythonw.exe
    with notice.showing_failure() if windowless else nullcontext():
        from xlbayes.cli import main

        main()
