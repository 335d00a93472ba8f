"""A workbook for each row of a table, and the key."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from xlbayes import files
from xlbayes.classroom import filenames, handed_in, key
from xlbayes.classroom.key import Item, Key
from xlbayes.classroom.paper import Paper, Setter
from xlbayes.classroom.roster import Roster
from xlbayes.classroom.workers import write_all
from xlbayes.errors import InputError, count, fold, place
from xlbayes.tables.archive import DAMAGE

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
        self.papers = []
        for entry in roster.entries:
            with place(f"{table}, row {entry.row} ({entry.student.id})"):
                self.papers.append(setter.paper(entry.student, entry.settings))
        with files.writing(folder):
            beside = folder.resolve()
            if not beside.name or (folder.exists() and not folder.is_dir()):
                raise InputError(
                    f"{folder} cannot be the folder for the workbooks. Choose another."
                )
            self.key_path = beside.with_name(f"{beside.name}-KEY-private.xlsx")
            self.zip_path = beside.with_name(f"{beside.name}-moodle.zip") if moodle else None
            self._key = self._extended_key(roster.id_column) if setter.template.questions else None
            self._check_zip()
            self.to_write = self.papers if force else list(self._not_yet_issued())

    def write(self, jobs: int | None) -> Iterator[int]:
        """Yields how many workbooks each step has finished."""
        with files.writing(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            for leftover in self._folder.glob(files.DRAFTS):
                leftover.unlink(missing_ok=True)
        if self._key:  # first, so that no workbook exists without its key
            files.write(self.key_path, key.to_xlsx(self._key), force=True)
            self.notes.append(f"The key, which students must not see, is {self.key_path}")
        if self._key and self._force:
            self._set_answered_aside()
        orders = [(self._path(paper), self._setter.fields(paper)) for paper in self.to_write]
        yield from write_all(self._setter, orders, jobs, self._force)
        if self.zip_path:
            self._write_zip(self.zip_path)
            self.notes.append(f"Upload {self.zip_path} to Moodle as feedback files.")

    def _path(self, paper: Paper) -> Path:
        return self._folder / filenames.workbook_name(paper.student)

    def _set_answered_aside(self) -> None:
        """--force replaces what was handed out, but never a student's work."""
        aside = self.key_path.with_name(f"{self._folder.resolve().name}-answered")
        for path in filter(Path.exists, map(self._path, self.papers)):
            script = _script(path)
            if script and any(
                e != "" for label, typed in script.typed.items() if label for e in typed
            ):
                names = (
                    aside / f"{path.stem}{f' ({n})' * bool(n)}.xlsx" for n in itertools.count()
                )
                with files.writing(aside):
                    aside.mkdir(exist_ok=True)
                    moved = path.rename(next(name for name in names if not name.exists()))
                self.notes.append(f"{path} held answers, and is now {moved}")

    def _not_yet_issued(self) -> Iterator[Paper]:
        """A file that asks the right questions stays as it was handed out."""
        present = []
        for paper in self.papers:
            if not (path := self._path(paper)).exists():
                yield paper
            elif not self._key:
                present.append(paper)
            elif not (script := _script(path)) or script.fingerprint != paper.fingerprint:
                raise InputError(
                    f"{path} exists with other questions or numbers. Choose another folder, or add "
                    "--force."
                )
        if present:
            for paper, data in zip(
                present,
                self._setter.mould.stamp_all([self._setter.fields(p) for p in present]),
                strict=True,
            ):
                files.is_written(self._path(paper), data, force=False)

    def _extended_key(self, id_column: str) -> Key:
        template = self._setter.template
        papers = {fold(paper.student.id): paper for paper in self.papers}
        earlier = self._earlier_key()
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
                "questions or numbers. Choose another folder, or add --force, after which their "
                "old files cannot be marked."
            )
        added = {
            student.lstrip("0") for student in papers.keys() - {fold(p.student.id) for p in issued}
        }
        for paper in dropped:
            if fold(paper.student.id).lstrip("0") in added and not self._force:
                raise InputError(
                    f"The id {paper.student.id} now has other leading zeros, as happens when a "
                    "spreadsheet saves a CSV file. Restore them, or add --force."
                )
        if dropped:
            self.notes.append(f"The key keeps {count(len(dropped), 'student')} no longer listed.")
        items = [
            Item(q.id, q.text, q.answer.text, q.tolerance, q.points) for q in template.questions
        ]
        if earlier and earlier.items != items:
            self.notes.append("The key now has your corrections.")
        return Key(template.title, id_column, items, [*self.papers, *dropped])

    def _earlier_key(self) -> Key | None:
        if not self.key_path.exists():
            return None
        try:
            old = key.read(self.key_path)
        except InputError as error:
            if self._force:
                return None
            raise InputError(f"{error} Add --force to replace it.") from None
        if old.edited and not self._force:
            raise InputError(
                f"{self.key_path} has been edited by hand. Add --force to replace those edits."
            )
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
            raise InputError(f"{self.zip_path} exists and differs. Move it, or add --force.")

    def _write_zip(self, path: Path) -> None:
        with files.replacing(path) as draft, ZipFile(draft, "w") as archive:
            archive.comment = _OURS
            for paper in self.papers:
                archive.writestr(
                    ZipInfo(filenames.moodle_path(paper.student)), self._path(paper).read_bytes()
                )


def _script(path: Path) -> handed_in.Script | None:
    with suppress(InputError):
        return handed_in.read_script(files.read(path, handed_in.MAX_BYTES))
    return None
