"""The files that were handed in, from files, folders and zips."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from xlbayes import files
from xlbayes.classroom import platforms
from xlbayes.classroom.lists import ClassList
from xlbayes.classroom.marking import entries
from xlbayes.classroom.marking.cells import MAX_UNPACKED
from xlbayes.classroom.marking.entries import MAX_BYTES, Entries
from xlbayes.classroom.marking.latest import Times, saved_time
from xlbayes.errors import InputError
from xlbayes.progress import Progress, unwatched
from xlbayes.tables import archive

_TABLES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")
MAX_DEPTH = 3  # zips inside one another
MAX_INNER_FILES = 2000  # in a zip that is inside another


@dataclass(frozen=True)
class Submission:
    """One file: its entries, or why it has none."""

    where: str  # with / between folders on every system
    entries: Entries | None
    fault: InputError | None = None
    times: Times = field(default_factory=Times)


class SentFile(NamedTuple):
    """One file's bytes, or why they cannot be had."""

    where: str
    content: bytes | InputError
    time: float | None = None


class HandedIn(NamedTuple):
    """All that was given to be marked."""

    files: list[Submission]
    lists: list[ClassList]  # that a platform made, or that have groups
    litter: list[str]  # files that are not read, though their names may tell of a sender


def collect(
    sources: Iterable[Path],
    ignore: Iterable[Path] = (),
    progress: Progress = unwatched,
    encoding: str | None = None,
    root: Path | None = None,
) -> HandedIn:
    """Every file in these files, folders and zips, read once, and named from `root`."""
    paths = paths_in(sources, ignore)
    submissions: list[Submission] = []
    lists = []
    litter: list[str] = []
    total = sum(map(files_in, paths))
    for path in paths:
        for each in map(_read, unpacked(path, litter.append)):
            if each.fault and each.where == path.as_posix() and (listed := _list(path, encoding)):
                lists.append(listed)
            else:
                submissions.append(each)
            progress(min(len(submissions), total), total)
    progress(total, total)
    above = f"{root.as_posix()}/" if root else ""
    named = [replace(each, where=each.where.removeprefix(above)) for each in submissions]
    return HandedIn(named, lists, [each.removeprefix(above) for each in litter])


def paths_in(sources: Iterable[Path], ignore: Iterable[Path] = ()) -> list[Path]:
    """These files and those in these folders, each once."""
    sources, seen = list(sources), {path.resolve() for path in ignore}
    for source in sources:
        if not source.exists():
            raise InputError(f"There is no file or folder {source}. Check its name.")
    paths = []
    for source in sources:
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if path.is_file() and path.resolve() not in seen:
                seen.add(path.resolve())
                paths.append(path)
    return paths


def unpacked(path: Path, on_litter: Callable[[str], None] = lambda _: None) -> Iterator[SentFile]:
    """The file itself, or those in it if it is a zip. Of litter, only the name is passed on."""
    load = partial(files.read, path, MAX_BYTES)
    for sent in _opened(path.as_posix(), load, 0, path.stat().st_mtime, path):
        if isinstance(sent, SentFile):
            yield sent
        else:
            on_litter(sent)


def content_of(root: Path, where: str) -> bytes:
    """One of the files that were handed in, by its name from `root`."""
    whole = f"{root.as_posix()}/{where}"
    holders = (path for path in paths_in([root]) if whole.startswith(path.as_posix()))
    for sent in (each for path in holders for each in unpacked(path)):
        if sent.where == whole and isinstance(sent.content, bytes):
            return sent.content
    raise InputError(f"{where} cannot be read.")


def _list(path: Path, encoding: str | None) -> ClassList | None:
    """The platform's list, or one of groups. Nothing that a student sent counts as one."""
    folder = path.resolve().parent.name
    is_sent = any(each.platform.has_folders for each in platforms.senders(folder))
    if path.suffix.lower() in _TABLES and not is_sent:
        with suppress(InputError):
            listed = ClassList.read(path, encoding=encoding)
            if listed.platform.name or listed.groups is not None:
                return listed
    return None


def files_in(path: Path) -> int:
    """How many files this is: one, or those in it if it is a zip."""
    if path.suffix.lower() == ".zip":
        with suppress(*archive.DAMAGE), ZipFile(path) as bundle:
            return sum(not entry.is_dir() for entry in bundle.infolist())
    return 1


def _opened(
    where: str,
    load: Callable[[], bytes],
    depth: int,
    time: float | None,
    on_disk: Path | None = None,
) -> Iterator[SentFile | str]:
    """The file, or those inside a zip. Litter is given by its name alone."""
    if _is_litter(where):
        yield where
        return
    try:
        if where.lower().endswith(".zip"):
            yield from _unzipped(where, on_disk or BytesIO(load()), load, depth + 1)
        else:
            yield SentFile(where, load(), time)
    except InputError as error:
        yield SentFile(where, error.with_traceback(None))


def _read(sent: SentFile) -> Submission:
    where, data, time = sent
    if isinstance(data, InputError):
        return Submission(where, None, data)
    try:
        return Submission(where, entries.read(data), times=Times(None, saved_time(data), time))
    except InputError as error:
        return Submission(where, None, error.with_traceback(None))


def _is_litter(path: str) -> bool:
    """What systems, office programs and platforms leave beside documents."""
    name = path.rpartition("/")[2].lower()
    is_system = name.startswith((".", "~$")) or name in ("thumbs.db", "desktop.ini")
    return is_system or platforms.is_receipt(path)


def _unzipped(
    where: str, source: Path | BytesIO, load: Callable[[], bytes], depth: int
) -> Iterator[SentFile | str]:
    try:
        bundle = ZipFile(source)
    except archive.DAMAGE:
        raise InputError("It is not a readable zip file.") from None
    with bundle:
        members = [entry for entry in bundle.infolist() if not entry.is_dir()]
        if {"[Content_Types].xml", "mimetype"} & set(bundle.namelist()):  # a renamed workbook
            yield SentFile(where, load(), None)
            return
        size = sum(entry.file_size for entry in members)
        if depth > MAX_DEPTH or (
            depth > 1 and (len(members) > MAX_INNER_FILES or size > MAX_UNPACKED)
        ):
            raise InputError("It is a zip inside a zip, and past the limit for one. Unpack it.")
        for entry in members:
            name = entry.filename.replace("\\", "/")
            yield from _opened(
                f"{where}/{name}", partial(_member, bundle, entry), depth, _time(entry)
            )


def _time(entry: ZipInfo) -> float | None:
    with suppress(ValueError, OSError):
        return datetime(*entry.date_time).timestamp()
    return None


def _member(bundle: ZipFile, entry: ZipInfo) -> bytes:
    if entry.file_size > MAX_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_BYTES // files.MB} MB.")
    try:
        return archive.part(bundle, entry)
    except archive.DAMAGE:
        raise InputError("It is damaged, or has a password.") from None
