"""From a class's played workbooks to one result."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from xlbayes import files
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.design import Design
from xlbayes.analysis.reading.groups import Groups
from xlbayes.classroom.marking.submissions import files_in, paths_in, unpacked
from xlbayes.errors import AmbiguityError, InputError, Reading, count, listing, option, pick, place
from xlbayes.lessons.lesson import SEED
from xlbayes.pooling import plays
from xlbayes.pooling.conditions import OTHER, Condition, conditions
from xlbayes.pooling.forecaster import Forecaster
from xlbayes.pooling.gambler import Gambler
from xlbayes.pooling.game import Columns, Game
from xlbayes.pooling.observer import Observer
from xlbayes.pooling.plays import LeftOut, Play, Sifted
from xlbayes.pooling.replay import Replay
from xlbayes.pooling.result import SAME_SEED, Pool, rows_of
from xlbayes.progress import Progress, unwatched

GAMES = {game.name: game for game in (Observer(), Forecaster(), Gambler())}


def pool(
    sources: files.AnyPath | Iterable[files.AnyPath],
    *,
    game: str | None = None,
    names: bool = False,
    ignore: Iterable[files.AnyPath] = (),
    progress: Progress = unwatched,
) -> Pool:
    """Gather the games that a class played.

    Parameters
    ----------
    sources : workbooks, folders and zips, such as a platform's download
    game : "observer", "forecaster" or "gambler", if more than one was played
    names : say in the tables whose each file is
    ignore : files to pass over, such as an earlier output in one of the folders
    progress : called with the number of files read, and the number in all

    Returns
    -------
    A result like an analysis's. Its `save` writes the workbook to project, or a table.
    """
    with place(option("game")):
        games = [GAMES[pick(game, GAMES, "game")]] if game else [*GAMES.values()]
    given = files.paths(sources)
    paths = paths_in(given, map(Path, ignore))
    begun: list[Play] = []
    left_out: list[LeftOut] = []
    total = sum(map(files_in, paths))
    for done, sent in enumerate((sent for path in paths for sent in unpacked(path)), 1):
        found = plays.read(sent, games)
        if isinstance(found, LeftOut):
            left_out.append(found)
        else:
            begun += found
        progress(min(done, total), total)

    chosen = _chosen(begun, left_out)
    counted, repeated = plays.once_each([play for _, play in chosen.finished.values()])
    others = {play.file for play in begun} - {p.file for p in begun if p.game is chosen.game}
    left_out += [LeftOut(file, plays.NO_GAME, "It has another game.") for file in others]
    left_out = sorted([*left_out, *chosen.left_out, *repeated])
    return _pooled(Request([*given, *paths]), chosen, counted, left_out, names)


def _chosen(begun: Sequence[Play], left_out: Sequence[LeftOut]) -> Sifted:
    """The one game that was finished."""
    found = [
        plays.sifted(game, [play for play in begun if play.game is game])
        for game in dict.fromkeys(play.game for play in begun)
    ]
    played = [each for each in found if each.finished]
    if len(played) > 1:
        readings = [
            Reading(f"{game.sheet.name}, with {count(len(finished), 'file')}", {"game": game.name})
            for game, _, finished, _ in played
        ]
        raise AmbiguityError("More than one game was played.", "Which is to be pooled?", readings)
    if not played:
        faults = [*(fault for each in found for fault in each.left_out), *left_out]
        why = f"{_tally(faults)} {faults[0].file}: {faults[0].why}" if faults else "It is empty."
        raise InputError(f"There is no finished game in what was given. {why}")
    return played[0]


def _pooled(
    request: Request, chosen: Sifted, counted: list[Play], left_out: list[LeftOut], names: bool
) -> Pool:
    # A player's number tells nothing of their place in the alphabet, and is the same with names.
    counted = sorted(counted, key=lambda play: play.digest)
    game, played = chosen.game, chosen.replay.only([chosen.finished[p.file][0] for p in counted])
    settings = {name: played[name] for name in game.settings}
    groups = conditions(settings, len(counted))
    players = [f"P{at:0{len(str(len(counted)))}}" for at in range(1, len(counted) + 1)]
    condition = np.select([each.members for each in groups], [each.name for each in groups], "")
    results = {
        "player": np.array(players),
        "condition": condition,
        **(_identities(counted, played) if names else {}),
        **game.results(played),
        **{f"game_{name}": values for name, values in settings.items()},
    }
    keys: list[tuple[str, ...]] = [*zip(players, condition.tolist(), strict=True)]
    levels = [players, [each.name for each in groups]]
    design = Design(Groups(["player", "condition"], keys, np.arange(len(keys)), "", levels), 0)

    sentences = _sentences(game, counted, played, groups, left_out)
    table, trials = rows_of(results), game.trials(played)
    return Pool(request, design, table, sentences, game, groups, left_out, results, trials, names)


def _identities(counted: list[Play], played: Replay) -> Columns:
    """The columns that tell who each player is."""
    names = [p.sender.person.name if p.sender else Path(p.file).stem for p in counted]
    return {
        "name": np.array(names),
        "file": np.array([play.file for play in counted]),
        SEED.name: played[SEED.name].astype(int),  # often part of a student number
    }


def _sentences(
    game: Game,
    counted: list[Play],
    played: Replay,
    groups: list[Condition],
    left_out: list[LeftOut],
) -> list[str]:
    """Who was counted, for the methods text."""
    sentences = [f"{count(len(counted), 'player')} finished {game.sheet.name}."]
    if len(groups) > 1 or groups[0].name == OTHER:
        sentences += [
            f"{each.name}: {count(each.size, 'player')}, with {each.inputs}." for each in groups
        ]
    if len(counted) > 1 and len(set(played[SEED.name])) == 1:
        sentences.append(SAME_SEED)
    if left_out:
        sentences.append(_tally(left_out))
    if alike := sum(n for n in Counter(tuple(p.typed.values()) for p in counted).values() if n > 1):
        sentences.append(
            f"{alike:,} players have the same inputs and answers as another, in files that differ. "
            "All are counted, since honest players with one seed can agree."
        )
    return sentences


def _tally(left_out: Sequence[LeftOut]) -> str:
    kinds = [f"{kind}: {n:,}" for kind, n in Counter(each.kind for each in left_out).items()]
    return f"{count(len(left_out), 'file')} left out ({listing(kinds)})."
