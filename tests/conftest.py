import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from xlbayes.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("XLBAYES_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(subprocess.CompletedProcess):
    def ok(self):
        assert self.returncode == 0, self.stderr
        return self.stdout

    def refused(self, *words):
        """One line that holds all the words, and a failing exit code."""
        assert self.returncode != 0, self.stdout
        assert len(self.stderr.splitlines()) == 1, self.stderr
        for word in words:
            assert word in self.stderr


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command line, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["xlbayes", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(args, stop.value.code or 0, *capsys.readouterr())

    return run
