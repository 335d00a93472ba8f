import compileall
import gc
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tests.classroom.course import CLASS, TEMPLATE
from tests.support import ROOT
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


def pytest_configure():
    """Where Python is told to keep no bytecode, each child process would compile the package."""
    if sys.dont_write_bytecode:
        compileall.compile_dir(ROOT / "xlbayes", quiet=2)


@pytest.fixture(scope="module", autouse=True)
def _spare_the_collector():
    """What is imported or cached by now stays, so the collector need not look at it again."""
    gc.collect()
    gc.freeze()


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

    def asked(self, *words):
        """A question with its answers under it, and no result."""
        question, *answers = self.stderr.splitlines() or [""]
        assert self.returncode == 1, self.stdout
        assert question.endswith("?"), self.stderr
        assert len(answers) > 1, self.stderr
        assert not self.stdout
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


@pytest.fixture(scope="session")
def in_calc(tmp_path_factory):
    """Makes a request of `calc_driver`, in a LibreOffice without the extension."""
    from tests.headless import calc  # which Wine's tests do without

    with calc.running(tmp_path_factory.mktemp("calc")) as (_, request):
        yield request


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts scripts first on the PATH, each under its keyword, and gives their folder."""
    (folder := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=":")

    def programs(**scripts):
        for name, script in scripts.items():
            (folder / name).write_text(script)
            (folder / name).chmod(0o755)
        return folder

    return programs


@pytest.fixture
def steady_seed(monkeypatch):
    """Every new set gets the same secret seed, so that its numbers cannot be unlucky."""
    secrets = SimpleNamespace(token_hex=lambda _: "steady")
    monkeypatch.setattr("xlbayes.classroom.handout.reissue.secrets", secrets)


@pytest.fixture
def few_spare_rows(monkeypatch):
    """A gradebook's 200 empty rows for decisions take most of the time of a small one."""
    monkeypatch.setattr("xlbayes.classroom.marking.gradebook._SPARE", 12)


@pytest.fixture
def batch(run):
    """Runs a batch into ps/, on the usual template and class unless given others."""

    def batch(*options, template=TEMPLATE, table=CLASS):
        Path("t.toml").write_text(template, encoding="utf-8")
        Path("class.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
        return run("batch", "t.toml", "class.csv", "-o", "ps", *options)

    return batch
