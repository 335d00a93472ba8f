"""A workbook for each row of a table, and the key."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from xlbayes import files
from xlbayes.classroom import filenames, key, reissue
from xlbayes.classroom.key import Item, Key
from xlbayes.classroom.marking import entries
from xlbayes.classroom.paper import Paper, Setter
from xlbayes.classroom.roster import Roster
from xlbayes.classroom.workers import write_all
from xlbayes.errors import InputError, count, fold, option, place
from xlbayes.tables.archive import DAMAGE
from xlbayes.workbook.package import is_untouched

_OURS = b"xlbayes"  # the comment of a Moodle zip that may be written again


class Batch:
    """Making one checks everything, and writes nothing."""

    def __init__(
        self,
        setter: Setter,
        roster: Roster,
        table: Path,
        folder: Path,
        *,
        moodle: bool,
        force: bool,
    ) -> None:
        self._setter, self._folder, self._force = setter, folder, force
        self.notes = list(roster.notes)
        with files.writing(folder):
            beside = folder.resolve()
            if not beside.name or (folder.exists() and not folder.is_dir()):
                raise InputError(
                    f"{folder} cannot be the folder for the workbooks. Choose another."
                )
            self.key_path = beside.with_name(f"{beside.name}-KEY-private.xlsx")
            self.zip_path = beside.with_name(f"{beside.name}-moodle.zip") if moodle else None
        self._replaces_key = False
        earlier = self._earlier_key() if setter.template.questions else None
        seed = reissue.kept_seed(setter.template, earlier)
        setter.template, notes = reissue.continued(setter.template, earlier, seed, force=force)
        self.notes += notes
        with place(table):
            setter.check_shown({name for entry in roster.entries for name in entry.settings})
        issued = {paper.student.id for paper in earlier.papers} if earlier else set()
        self.papers = []
        for entry in roster.entries:
            student = entry.student
            if f"#{student.id}" in issued:  # format 1 kept the sign that Brightspace adds
                student = replace(student, id=f"#{student.id}")
            with place(f"{table}, row {entry.row} ({student.id})"):
                self.papers.append(setter.paper(student, entry.settings))
        self._key = self._extended_key(roster, earlier, seed) if setter.template.questions else None
        self.notes += self._guessable()
        with files.writing(folder):
            self._check_zip()
            self.to_write = self.papers if force else list(self._not_yet_issued())

    def write(self, jobs: int | None) -> Iterator[int]:
        """Yields how many workbooks each step has finished."""
        with files.writing(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            for leftover in self._folder.glob(files.DRAFTS):
                leftover.unlink(missing_ok=True)
        if self._replaces_key:
            self.notes.append(
                f"The earlier key is now {_moved(self.key_path, self.key_path.parent)}"
            )
        if self._key:  # first, so that no workbook exists without its key
            files.write(self.key_path, key.to_xlsx(self._key), force=True)
            self.notes.append(f"The key, which students must not see, is {self.key_path}")
        if self._force:
            self._set_work_aside()
        orders = [(self._path(paper), self._setter.fields(paper)) for paper in self.to_write]
        yield from write_all(self._setter, orders, jobs, self._force)
        if self.zip_path:
            self._write_zip(self.zip_path)
            self.notes.append(f"Upload {self.zip_path} to Moodle as feedback files.")

    def _path(self, paper: Paper) -> Path:
        return self._folder / filenames.workbook_name(paper.student)

    def _guessable(self) -> Iterator[str]:
        for at, question in enumerate(self._setter.template.questions):
            tolerance = question.tolerance
            if lucky := sum(tolerance.accepts_a_guess(p.answers[at]) for p in self.papers):
                yield (
                    f"In {question.id}, a guess of 0 is within the tolerance ({tolerance.told}) "
                    f'for {count(lucky, "student")}. Leave it out, or give one such as "2%".'
                )

    def _set_work_aside(self) -> None:
        """Only a file that is provably as it was issued may be replaced."""
        aside = self.key_path.with_name(f"{self._folder.resolve().name}-answered")
        present = filter(Path.is_file, map(self._path, self.papers))
        if moved := [_moved(path, aside) for path in present if not is_untouched(_bytes(path))]:
            self.notes.append(f"Moved {count(len(moved), 'file')} that may hold work to {aside}")

    def _not_yet_issued(self) -> Iterator[Paper]:
        """A file that asks the right questions stays as it was handed out."""
        present = []
        for paper in self.papers:
            if not (path := self._path(paper)).exists():
                yield paper
            elif not self._key:
                present.append(paper)
            elif _fingerprint(path) != paper.fingerprint:
                raise InputError(
                    f"{path} exists with other questions or numbers. Choose another folder, or add "
                    f"{option('force', True)}."
                )
        if present:
            for paper, data in zip(
                present,
                self._setter.compiled.fill_all([self._setter.fields(p) for p in present]),
                strict=True,
            ):
                files.is_written(self._path(paper), data, force=False)

    def _extended_key(self, roster: Roster, earlier: Key | None, seed: str) -> Key:
        template = self._setter.template
        papers = {fold(paper.student.id): paper for paper in self.papers}
        issued = earlier.papers if earlier else []
        dropped, lost = [], []
        for old in issued:
            new = papers.get(fold(old.student.id)) or self._set_again(old)
            if not new or new.fingerprint != old.fingerprint:
                lost.append(old.student.id)
            elif fold(old.student.id) not in papers:
                dropped.append(new)
        if lost and not self._force:
            raise InputError(
                f"{self.key_path} gives {count(len(lost), 'student')} ({lost[0]} first) other "
                f"questions or numbers. Choose another folder, or add {option('force', True)}."
            )
        self._replaces_key |= bool(lost)
        added = {
            student.lstrip("0") for student in papers.keys() - {fold(p.student.id) for p in issued}
        }
        for paper in dropped:
            if fold(paper.student.id).lstrip("0") in added and not self._force:
                raise InputError(
                    f"The id {paper.student.id} now has other leading zeros, as happens when a "
                    f"spreadsheet saves a CSV file. Restore them, or add {option('force', True)}."
                )
        if dropped:
            self.notes.append(f"The key keeps {count(len(dropped), 'student')} no longer listed.")
        items = [
            Item(q.id, q.text, q.answer.text, q.tolerance, q.points) for q in template.questions
        ]
        if earlier and earlier.items != items:
            self.notes.append("The key now has your corrections.")
        handed_out = bool(self.zip_path or (earlier and earlier.handed_out))
        everyone = [*self.papers, *dropped]
        return Key(
            template.title, roster.id_column, items, everyone, roster.platform, handed_out, seed
        )

    def _earlier_key(self) -> Key | None:
        if not self.key_path.exists():
            return None
        try:
            old = key.read(self.key_path)
        except InputError as error:
            if not self._force:
                raise InputError(f"{error} Add {option('force', True)} to replace it.") from None
            self._replaces_key = True
            return None
        if old.edited and not self._force:
            raise InputError(
                f"{self.key_path} has been edited by hand. "
                f"Add {option('force', True)} to replace those edits."
            )
        self._replaces_key = old.edited
        return old

    def _set_again(self, old: Paper) -> Paper | None:
        """A dropped student's paper, with any corrected answers; None if it no longer fits."""
        with suppress(InputError):
            known = {
                name: value for name, value in old.values.items() if name in self._setter.checks
            }
            return self._setter.paper(old.student, known)
        return None

    def _check_zip(self) -> None:
        if self.zip_path and self.zip_path.exists() and not self._force:
            with suppress(*DAMAGE), ZipFile(self.zip_path) as archive:
                if archive.comment == _OURS:
                    return
            raise InputError(
                f"{self.zip_path} exists and differs. Move it, or add {option('force', True)}."
            )

    def _write_zip(self, path: Path) -> None:
        with files.replacing(path) as draft, ZipFile(draft, "w") as archive:
            archive.comment = _OURS
            for paper in self.papers:
                archive.writestr(
                    ZipInfo(filenames.moodle_path(paper.student)), self._path(paper).read_bytes()
                )


def _bytes(path: Path) -> bytes:
    with suppress(InputError):
        return files.read(path, entries.MAX_BYTES)
    return b""


def _fingerprint(path: Path) -> str:
    with suppress(InputError):
        return entries.read(_bytes(path)).fingerprint
    return ""


def _moved(path: Path, folder: Path) -> Path:
    """Move a file to a name in `folder` that is free."""
    numbered = (f"{path.stem} ({n}){path.suffix}" for n in itertools.count(1))
    names = (folder / name for name in itertools.chain([path.name], numbered))
    with files.writing(folder):
        folder.mkdir(exist_ok=True)
        return path.rename(next(name for name in names if not name.exists()))
