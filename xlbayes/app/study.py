"""A study: a folder of data files, with the choices that were made about them."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from xlbayes import analyze, files
from xlbayes.analysis.options.answers import Outcome, settle
from xlbayes.analysis.steps import run
from xlbayes.analysis.trials.withheld import withheld_summary
from xlbayes.app import memory, shelf
from xlbayes.app.choices import READING, Choices
from xlbayes.app.folder import keep, new_folder
from xlbayes.errors import InputError, Reading, fold
from xlbayes.progress import Progress, unwatched

if TYPE_CHECKING:
    from xlbayes.analysis.reading.preview import Preview

T = TypeVar("T")

MOST_PREVIEWED = 12  # files


@dataclass
class SavedChoices:
    """What choices.json holds."""

    analysis: str = ""  # the one that opens
    reading: dict[str, str] = field(default_factory=dict)
    keywords: dict[str, dict[str, Any]] = field(default_factory=dict)  # by analysis
    answers: dict[str, list[str]] = field(default_factory=dict)  # by analysis
    drafts: list[str] = field(default_factory=list)  # the analyses that were never confirmed


def files_in(folder: Path) -> list[Path]:
    """A folder's files, but not hidden ones, or those that Excel keeps for an open workbook."""
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        names = sorted(each.name for each in entries if each.is_file())
        return [folder / name for name in names if not name.startswith((".", "~$"))]
    return []


class StudyFolder:
    """The folder holds data/ and choices.json.

    A file with the name of an earlier one is under waiting/ until the user says what it is.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.name, self.data = folder, folder.name, folder / "data"
        self._record, self.saved = folder / "choices.json", SavedChoices()
        with suppress(FileNotFoundError, ValueError, TypeError):
            self.saved = SavedChoices(**json.loads(self._record.read_bytes()))

    @cached_property
    def paths(self) -> list[Path]:
        """The data files."""
        return files_in(self.data)

    @cached_property
    def waiting(self) -> list[Path]:
        """The files that wait for a decision. Any with one name are in separate folders."""
        top = self.folder / "waiting"
        return [path for each in (top, *sorted(top.glob("*/"))) for path in files_in(each)]

    def namesakes(self, name: str) -> list[Path]:
        """The file of that name, and those that were numbered because they had it too."""
        return self._by_name.get(fold(name), [])

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = {fold(path.name): [path] for path in self.paths}
        for path in self.paths:
            if (stem := re.sub(r" \(\d+\)$", "", path.stem)) != path.stem:
                found.get(fold(stem + path.suffix), []).append(path)
        return found

    @property
    def is_one_to_one(self) -> bool:
        """Whether each waiting file could replace only one file, which no other could."""
        pairs = [self.namesakes(path.name) for path in self.waiting]
        return all(len(each) == 1 for each in pairs) and len({*map(tuple, pairs)}) == len(pairs)

    def add(self, uploads: Iterable[tuple[str, bytes]]) -> None:
        """Keep files. One with the name of an earlier one may be a correction, so it waits."""
        for name, content in uploads:
            if not (earlier := self.namesakes(name)):
                keep(self.data, name, content)
                continue
            others = [path for path in self.waiting if fold(path.name) == fold(name)]
            if all(path.read_bytes() != content for path in (*earlier, *others)):
                top = self.folder / "waiting"
                self.waiting.append(
                    keep(new_folder(top, "again") if others else top, name, content)
                )

    def admit(self, root: Path, path: Path, replaced: Path | None = None) -> None:
        """Take a waiting file in. One that it replaces is deleted within the app's `root`."""
        if replaced:
            shelf.delete(root, replaced)
        keep(self.data, (replaced or path).name, path.read_bytes())
        path.unlink()

    def choices(self, analysis: str) -> Choices | None:
        """An analysis as it was last set up, if it ever was."""
        saved = self.saved
        if analysis not in saved.keywords:
            return None
        given, answers = saved.keywords[analysis] | saved.reading, saved.answers.get(analysis, [])
        return Choices.of(analysis, given, answers, is_draft=analysis in saved.drafts)

    def save(self, choices: Choices) -> None:
        """Keep the choices, and make them those that open. A draft never undoes confirmed ones."""
        name, saved, given = choices.analysis, self.saved, choices.keywords
        if choices.is_draft and name in saved.keywords and name not in saved.drafts:
            return
        saved.analysis, saved.reading, saved.answers[name] = name, choices.reading, choices.answers
        saved.keywords[name] = {key: given[key] for key in given if key not in READING}
        saved.drafts = sorted(
            {*saved.drafts, name} if choices.is_draft else {*saved.drafts} - {name}
        )
        text = json.dumps(vars(saved), indent=2, ensure_ascii=False)
        files.write(self._record, text.encode(), force=True)

    def sheets(self) -> list[str]:
        """The first file's sheets, if it is a workbook that can be opened."""
        from xlbayes.tables.table import sheet_names

        with suppress(InputError, IndexError):
            return self.remembered("sheets", None, lambda: sheet_names(self.paths[0]))
        return []

    @property
    def is_previewed_whole(self) -> bool:
        """Whether the preview reads every file, and not just some at even steps."""
        return len(self.paths) <= MOST_PREVIEWED

    def preview(self, reading: Mapping[str, str], progress: Progress = unwatched) -> "Preview":
        """The files as they are read."""
        from xlbayes.analysis.reading.preview import pooled

        if not self.paths:
            raise InputError("There are no data yet. Add a file.")
        last, (sheet, encoding) = len(self.paths) - 1, map(reading.get, READING)
        places = {at * last // (MOST_PREVIEWED - 1) for at in range(MOST_PREVIEWED)}
        some = [self.paths[at] for at in sorted(places)]
        return self.remembered(
            "preview", (sheet, encoding), lambda: pooled(some, sheet, encoding, progress)
        )

    def suggested(self, analysis: str, reading: Mapping[str, str]) -> Choices:
        """The likely choices for an analysis, or for the likely one."""
        likely = self.remembered(
            "suggestion",
            (analysis, reading),
            lambda: analyze.suggest(self.preview(reading), analysis or None),
        )
        choices = Choices.of(likely.analysis, {**likely.keywords, **reading}, is_draft=True)
        if not (likely.keywords or "sheet" in reading):  # The first sheet may hold only notes.
            for sheet in self.sheets()[1:]:
                with suppress(InputError):
                    if len((other := self.suggested(analysis, {"sheet": sheet})).entries) > 1:
                        return other
        return choices

    def outcome(self, choices: Choices, progress: Progress = unwatched) -> Outcome[analyze.Result]:
        """What the library makes of these files."""
        from xlbayes.analysis.reading.filters import KEEPING

        given = choices.keywords
        unset = {each.name: None for each in choices.parameters.values() if each.required}

        def attempt(readings: Sequence[Reading]) -> analyze.Result:
            keywords = unset | reduce(analyze.with_reading, readings, given)
            return self.remembered(
                "result",
                (choices.analysis, keywords),
                lambda: run(choices.declared(self.paths, **keywords, progress=progress)),
            )

        context = copy_context()
        context.run(KEEPING.set, partial(self.remembered, "files"))
        return context.run(settle, attempt, withheld_summary, choices.answers)

    @cached_property
    def state(self) -> tuple[object, ...]:
        """A value that changes whenever any of the files does."""
        return self.data, *memory.state(self.paths)

    def remembered(self, kind: str, inputs: object, work: Callable[[], T]) -> T:
        """The work's outcome or question, kept while the files and `inputs` are the same."""
        return memory.remembered(kind, (inputs, self.state), work)
