"""A book's charts as SVG and PNG images.

Each chart is drawn once, unless its page has several `groups`. It is then drawn for each of the
first `MOST_GROUPS`, with that group's number in the page's input `group`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from xlbayes import files
from xlbayes.charts.drawing import SCREEN, render
from xlbayes.charts.plot import Plot, plot_of
from xlbayes.codes import unused
from xlbayes.errors import InputError
from xlbayes.files import zips
from xlbayes.formula.expr import Expr
from xlbayes.progress import Progress, unwatched
from xlbayes.workbook.chart import Chart
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.page import Book
from xlbayes.workbook.values import CellValues

MOST_GROUPS = 100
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


def alone(draw: Callable[[Dashboard], Chart | None]) -> Book:
    """A book of the one chart that `draw` may make on a page of its own."""
    board = Dashboard("Figure", "")
    if chart := draw(board):
        board.show([chart])
    return Book("", [board])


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


def plots(book: Book) -> Iterator[Plot]:
    """What each image shows. A chart with no value at all has no image.

    Nor has one with the title of the first, which is a report's main figure again.
    """
    first = None
    numbers = range(1, min(max((len(p.groups) for p in book.pages), default=0), MOST_GROUPS) + 1)
    values = CellValues([{"group": number} for number in numbers] or [{}])
    for page in book.pages:
        if page.charts:
            for cell in page.cells:
                if isinstance(cell.content, Expr):
                    values(cell)
        for copy, group in enumerate(page.groups[:MOST_GROUPS] or [""]):
            if len(page.groups) > MOST_GROUPS:  # so that it is plain that some are not drawn
                group = f"{group} ({copy + 1} of {len(page.groups):,})"
            for chart, _ in page.charts:
                plot = plot_of(chart, group, values, copy)
                if plot.traces and plot.full_title != first:
                    first = first or plot.full_title
                    yield plot


def _named(book: Book, most: int | None = None) -> dict[str, Plot]:
    """By file names that are safe, and distinct even where letter case is ignored."""
    named: dict[str, Plot] = {}
    for plot in islice(plots(book), most):
        words = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", plot.full_title).casefold()))
        stem = words.encode()[:_LONGEST_NAME].decode(errors="ignore").strip("-") or "figure"
        named[unused(stem, named)] = plot
    return named
