"""A book's charts as SVG and PNG images."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from xlbayes import files
from xlbayes.charts.drawing import SCREEN, render
from xlbayes.charts.plot import Plot, plots
from xlbayes.codes import unused
from xlbayes.errors import InputError
from xlbayes.files import zips
from xlbayes.progress import Progress, unwatched
from xlbayes.workbook.page import Book

_LONGEST_NAME = 120  # in bytes


@dataclass(frozen=True, repr=False)
class Figure:
    """A chart as an image. A notebook shows it."""

    name: str  # of its files, without their endings
    title: str
    alt: str
    svg: str

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg


def svgs(book: Book, most: int | None = None) -> list[Figure]:
    """Every chart, or the first `most`, shaped for a screen. Threads may call this at once."""
    return [
        Figure(name, plot.full_title, plot.alt, render(plot, "svg", shape=SCREEN)[0].decode())
        for name, plot in _named(book, most).items()
    ]


def write(
    book: Book,
    folder: files.AnyPath,
    *,
    also: Mapping[Path, bytes] = {},
    force: bool = False,
    progress: Progress = unwatched,
) -> list[Path]:
    """Write every chart as SVG and PNG, and `also` other files; or nothing if any is refused."""
    folder = Path(folder)
    with files.writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"Cannot write figures in {folder}: it is a file. Name a folder.")
    images = {folder / name: image for name, image in _images(book, progress)}
    new = [path for path, image in images.items() if not files.is_written(path, image, force=force)]
    for path, content in also.items():
        files.write(path, content, force=force)
    for path in new:
        with files.writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        files.write(path, images[path], force=force)
    return list(images)


def zipped(book: Book, progress: Progress = unwatched) -> bytes:
    """The files of `write` in one archive."""
    return zips.zipped(_images(book, progress), deflate=True)


def _images(book: Book, progress: Progress) -> Iterator[tuple[str, bytes]]:
    named = _named(book)
    for done, (name, plot) in enumerate(named.items(), 1):
        yield from zip((f"{name}.svg", f"{name}.png"), render(plot, "svg", "png"), strict=True)
        progress(done, len(named))


def _named(book: Book, most: int | None = None) -> dict[str, Plot]:
    """The plots, by file names that are safe and differ in more than letter case."""
    named: dict[str, Plot] = {}
    for plot in islice(plots(book), most):
        words = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", plot.full_title).casefold()))
        stem = words.encode()[:_LONGEST_NAME].decode(errors="ignore").strip("-") or "figure"
        named[unused(stem, named)] = plot
    return named
