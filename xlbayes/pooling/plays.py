"""What each handed-in file holds of the games, and which files are counted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from xlbayes.classroom import platforms
from xlbayes.classroom.marking.cells import MAX_UNPACKED, Place
from xlbayes.classroom.marking.latest import Times, last, saved_time
from xlbayes.classroom.marking.submissions import SentFile
from xlbayes.classroom.platforms.platform import Sender
from xlbayes.errors import InputError
from xlbayes.pooling.game import Game
from xlbayes.pooling.named import NamedCells
from xlbayes.pooling.replay import Replay
from xlbayes.questions.question import Entry, Unusable
from xlbayes.tables import archive
from xlbayes.workbook import sliders
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.page import Page

NO_GAME, UNFINISHED, DAMAGED = "not a played game", "unfinished", "unreadable"
COPY, REPLACED = "identical copy", "same sender"
#: The bytes by which a workbook is known, whatever its file is called.
_WORKBOOK = re.compile(rb"xl[/\\]workbook\.xml|opendocument\.spreadsheet")


class LeftOut(NamedTuple):
    """A file that is not counted."""

    file: str
    kind: str
    why: str


class Play(NamedTuple):
    """A game's sheet in which something was answered."""

    file: str
    game: Game
    typed: dict[str, Value]  # inputs and entries, by name
    digest: bytes  # of the whole file
    sender: Sender | None
    times: Times


def read(sent: SentFile, games: Sequence[Game]) -> list[Play] | LeftOut:
    """The games that were begun in a file."""
    where, data, time = sent
    if isinstance(data, InputError):
        return LeftOut(where, DAMAGED, str(data))
    if not (where.lower().endswith((".xlsx", ".ods")) or _WORKBOOK.search(data)):
        return LeftOut(where, NO_GAME, "It is not an .xlsx or .ods workbook.")
    try:
        with archive.workbook(data, MAX_UNPACKED) as parts:
            begun = list(_begun(NamedCells(data, parts), games))
    except InputError as error:
        return LeftOut(where, DAMAGED, str(error))
    # Only a platform's folder tells the sender, since any file may be named like one of Canvas's.
    sender = next((each for each in platforms.senders(where) if each.platform.has_folders), None)
    times = Times(None, saved_time(data), time) if sender else Times()
    plays = [
        Play(where, game, typed, sha256(data).digest(), sender, times) for game, typed in begun
    ]
    sought = games[0].sheet.name if len(games) == 1 else "any game"
    return plays or LeftOut(where, NO_GAME, f"It has no answers to {sought}.")


def _begun(book: NamedCells, games: Sequence[Game]) -> Iterator[tuple[Game, dict[str, Value]]]:
    for game in games:
        wanted = [*game.inputs, *game.entries]
        for sheet, names in book.sheets.items():
            if names.keys() >= set(wanted):
                found = book.read(sheet, [names[name] for name in wanted])
                typed = {name: found[names[name]] for name in wanted}
                if any(typed[name] != "" for name in game.entries):
                    typed |= _from_sliders(book, sheet, game, typed)
                    yield game, {name: _value(entry) for name, entry in typed.items()}
            elif 2 * len(names.keys() & game.entries) > len(game.entries):
                lost = next(name for name in wanted if name not in names)
                raise InputError(f"The cell {lost} was deleted from its sheet {sheet}.")


def _value(entry: Entry) -> Value:
    return "?" if isinstance(entry, Unusable) else entry


def _from_sliders(
    book: NamedCells, sheet: str, game: Game, typed: dict[str, Entry]
) -> dict[str, Entry]:
    """The inputs that follow a slider, where the file holds their formulas and no values."""
    places, names = {}, book.sheets[sheet]
    unsaved = [n for n in game.inputs if isinstance(typed[n], Unusable) and f"{n}_slider" in names]
    if not unsaved:
        return {}
    for name in unsaved:
        row, column = names[f"{name}_slider"]
        for field, header in [(name, "Built with"), (f"{name}_position", "Position")]:
            offset = sliders.COLUMNS.index(header) - sliders.COLUMNS.index("Named")
            places[field] = Place(row, column + offset)
    found = book.read(sheet, places.values())
    slid = Replay(_with_sliders(game), [{n: _value(found[at]) for n, at in places.items()}])
    return {name: float(slid[name][0]) for name in unsaved}


@cache
def _with_sliders(game: Game) -> Page:
    """The game's sheet, with a field for the position of each slider."""
    page = game.sheet.make("native")
    page.add_sliders()
    names = {field.label: name for name, field in game.inputs.items()}
    for bar in page.scroll_bars:
        bar.position.content = Field(f"{names[bar.label]}_position", 0)
    return page


class Sifted(NamedTuple):
    """One game's plays, worked out again and sorted into the finished and the rest."""

    game: Game
    replay: Replay
    #: Each file's first sheet of the game that shows its results, with its row in the replay.
    finished: dict[str, tuple[int, Play]]
    left_out: list[LeftOut]  # the files with no such sheet


def sifted(game: Game, plays: Sequence[Play]) -> Sifted:
    """Tell the finished games from the rest."""
    finished: dict[str, tuple[int, Play]] = {}
    faults: dict[str, LeftOut] = {}
    replay, needed = Replay(game.page, [play.typed for play in plays]), len(game.entries)
    usable = {n: replay.of(f.usable(replay.cells[n]))[:, 0] for n, f in game.inputs.items()}
    for at, (play, answered) in enumerate(zip(plays, replay[game.answered], strict=True)):
        if wrong := next((name for name in game.inputs if usable[name][at] != 1), None):
            why = f"Its input {wrong} must be {game.inputs[wrong].allowed}, saved in the file."
            faults[play.file] = LeftOut(play.file, DAMAGED, why)
        elif answered != needed:
            why = f"Its sheet counts {answered:.0f} of {needed} answers."
            faults[play.file] = LeftOut(play.file, UNFINISHED, why)
        else:
            finished.setdefault(play.file, (at, play))
    left_out = [each for file, each in faults.items() if file not in finished]
    return Sifted(game, replay, finished, left_out)


def once_each(plays: Sequence[Play]) -> tuple[list[Play], list[LeftOut]]:
    """One file for each sender, and one of those that are the same byte for byte.

    Equal answers make no copy, since honest players with one seed may give them.
    """
    by_sender = defaultdict[object, list[Play]](list)
    for play in plays:
        sender = play.sender
        by_sender[play.file.partition(sender.place)[:2] if sender else play.file].append(play)
    kept: dict[bytes, Play] = {}
    left_out = []
    for own in by_sender.values():
        latest = own[last([play.times for play in own])[-1]]
        why = f"Its sender's {latest.file.rpartition('/')[2]} is counted."
        left_out += [LeftOut(play.file, REPLACED, why) for play in own if play is not latest]
        if (first := kept.setdefault(latest.digest, latest)) is not latest:
            left_out.append(LeftOut(latest.file, COPY, f"It is the same file as {first.file}."))
    return [*kept.values()], left_out
