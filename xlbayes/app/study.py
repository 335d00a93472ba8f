"""A study: a folder of data files, with the choices that were made about them."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from xlbayes import files
from xlbayes.app.folder import keep, plain_name
from xlbayes.errors import InputError, fold, pick
from xlbayes.progress import Progress, unwatched

if TYPE_CHECKING:
    from xlbayes.analysis.options.request import Request
    from xlbayes.analysis.reading.preview import Preview
    from xlbayes.analysis.results.result import Result

T = TypeVar("T")

#: The parameters that say how the files are read, whatever the analysis.
READING = ("sheet", "encoding")

_latest: dict[str, tuple[object, object]] = {}  # of each kind of work: its inputs, and its outcome


class AnalysisCall(NamedTuple):
    """An analysis with its keywords."""

    analysis: str
    keywords: dict[str, Any]

    @classmethod
    def of(cls, analysis: str, given: Mapping[str, Any]) -> "AnalysisCall":
        """With only those of its parameters that are set, in their order."""
        keywords = {
            each.name: value
            for each in cls(analysis, {}).declared.parameters()
            if (value := given.get(each.name)) and value != each.default
        }
        return cls(analysis, keywords)

    @property
    def declared(self) -> "type[Request]":
        """The analysis's declaration."""
        from xlbayes.analyze import ANALYSES

        return ANALYSES[pick(self.analysis, ANALYSES, "analysis")]


@dataclass
class SavedChoices:
    """What choices.json holds."""

    analysis: str = ""  # the one that was run last
    reading: dict[str, str] = field(default_factory=dict)
    keywords: dict[str, dict[str, Any]] = field(default_factory=dict)  # by analysis

    def call(self, analysis: str) -> AnalysisCall:
        """An analysis as it was last set up."""
        return AnalysisCall.of(analysis, self.keywords.get(analysis, {}) | self.reading)


def _files_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.glob("*") if p.is_file() and not p.name.startswith((".", "~$")))


class StudyFolder:
    """The folder holds data/, choices.json, and what was made in results/.

    A file with the name of an earlier one is in waiting/ until the user says what it is.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.name, self.data = folder, folder.name, folder / "data"
        self.paths, self.waiting = _files_in(self.data), _files_in(folder / "waiting")
        self._record, self.choices = folder / "choices.json", SavedChoices()
        with suppress(FileNotFoundError, ValueError, TypeError):
            self.choices = SavedChoices(**json.loads(self._record.read_bytes()))

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        return {fold(path.name): path for path in reversed(self.paths)}

    def add(self, name: str, content: bytes) -> None:
        """Keep a file. If an earlier one has its name, it may be a correction, so it waits."""
        earlier = self._by_name.get(fold(plain_name(name)))
        if not earlier:
            keep(self.data, name, content)
        elif earlier.read_bytes() != content:
            (self.folder / "waiting").mkdir(exist_ok=True)
            files.write(self.folder / "waiting" / earlier.name, content, force=True)

    def remove(self, path: Path) -> None:
        """Set a file aside."""
        keep(self.folder / "removed", path.name, path.read_bytes())
        path.unlink()

    def admit(self, *, replace: bool) -> None:
        """Take the waiting files in, in place of their namesakes or beside them."""
        for path in self.waiting:
            if replace and self.data / path.name in self.paths:
                self.remove(self.data / path.name)
            keep(self.data, path.name, path.read_bytes())
            path.unlink()

    def read_as(self, given: Mapping[str, Any]) -> None:
        """Keep the sheet and the encoding."""
        self.choices.reading = {name: given[name] for name in READING if given.get(name)}
        text = json.dumps(vars(self.choices), indent=2, ensure_ascii=False)
        files.write(self._record, text.encode(), force=True)

    def choose(self, call: AnalysisCall) -> None:
        """Keep an analysis's keywords, and make it the one that opens."""
        own = {name: value for name, value in call.keywords.items() if name not in READING}
        self.choices.analysis, self.choices.keywords[call.analysis] = call.analysis, own
        self.read_as(call.keywords)

    def sheets(self) -> list[str]:
        """Those of the first file, if it is a workbook that can be opened."""
        from xlbayes.tables.table import sheet_names

        with suppress(InputError, IndexError):
            return self.remembered("sheets", None, lambda: sheet_names(self.paths[0]))
        return []

    def preview(self, progress: Progress) -> "Preview":
        """The files as they are read."""
        from xlbayes.analysis.reading.preview import pooled

        if not self.paths:
            raise InputError("There are no data yet. Add a file.")
        sheet, encoding = map(self.choices.reading.get, READING)
        return self.remembered(
            "preview", (sheet, encoding), lambda: pooled(self.paths, sheet, encoding, progress)
        )

    def result(self, call: AnalysisCall, progress: Progress = unwatched) -> "Result":
        """The library's result for these files."""
        from xlbayes.analysis.steps import run

        return self.remembered(
            "result",
            call,
            lambda: run(call.declared(self.paths, **call.keywords, progress=progress)),
        )

    def remembered(self, kind: str, inputs: object, work: Callable[[], T]) -> T:
        """The work's outcome. It is not done again while the files and `inputs` stay the same."""
        key = inputs, [(path, (s := path.stat()).st_mtime_ns, s.st_size) for path in self.paths]
        known, outcome = _latest.get(kind, (None, None))
        if known != key:
            outcome = work()
            _latest[kind] = key, outcome
        return cast(T, outcome)
