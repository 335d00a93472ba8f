"""A class's games as a result like an analysis's."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from xlbayes import analyze
from xlbayes.analysis.options import calls
from xlbayes.analysis.results.findings import Measure
from xlbayes.analysis.results.headline import finding
from xlbayes.analysis.results.report import COMPUTED, finish, fixed_page
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.wording import Wordings, fitted, short, were
from xlbayes.analysis.trials.headline import CRITERION, DPRIME
from xlbayes.errors import InputError, count, option
from xlbayes.pooling.conditions import OTHER, Condition, alike
from xlbayes.pooling.game import Columns, Game
from xlbayes.pooling.plays import LeftOut
from xlbayes.pooling.slides import Deck
from xlbayes.tables.output import OtherTable, Row
from xlbayes.workbook.page import Book

SAME_SEED = "All had the same seed, so the results are those of that one game's luck."
_GAP = Measure("bayes_gap", "the gap from Bayes' theorem", is_error=True)
_GAMBLES = Measure("risky_share", "the share of gambles")
#: The measures that a headline gives.
_MEASURES = {each.name: each for each in (DPRIME, CRITERION, _GAP, _GAMBLES)}


@dataclass(frozen=True, repr=False, eq=False)
class Pool(Result):
    """A class's `tables`, the files that were `left_out`, and a workbook to `save` and project."""

    game: Game
    conditions: list[Condition]
    left_out: list[LeftOut]
    by_player: Columns
    by_trial: Columns
    has_names: bool

    @cached_property
    def headline(self) -> str:
        groups = alike(self.conditions)
        inputs = [f"{each.name} ({each.size:,}) had {short(each.inputs, 12)}" for each in groups]
        compared = f"{len(groups)} groups with different inputs were compared between players."
        first, *others = (_MEASURES[name] for name in self.measures if name in _MEASURES)
        parts: list[Wordings] = [
            [self.sentences[0]],
            [f"{'; '.join(inputs)}.", compared] if len(groups) > 1 else [],
        ]
        if groups:
            parts += finding(self, first)
            parts += [[" ".join(each[0] for each in finding(self, m) if each), ""] for m in others]
        if omitted := len(self.omitted):
            whom = count(omitted, "player") if groups else "all of them"
            parts.append([f"The summary omits {whom}, whose inputs few others shared."])
        if SAME_SEED in self.sentences:
            parts.append([SAME_SEED])
        if files := len(self.left_out):
            parts.append([f"{count(files, 'file')} {were(files)} left out."])
        return fitted(parts)

    @property
    def measures(self) -> Sequence[str]:
        return self.game.measures

    @property
    def omitted(self) -> Set[int]:
        return set(self.design.people[self.by_player["condition"] == OTHER].tolist())

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        players, turns = next(iter(self.by_trial.values())).shape
        columns = {
            **{name: self.by_player[name].repeat(turns) for name in ("player", "condition")},
            "trial": np.tile(np.arange(1, turns + 1), players),
            **self.by_trial,
        }
        tables = {"trials": OtherTable("Trials", rows_of(columns), [], printed=False)}
        if self.has_names:
            tables["left_out"] = OtherTable("Left out", [LeftOut._fields, *self.left_out], [])
        return tables

    @property
    def all_sentences(self) -> list[str]:
        how = "Each game was worked out again from its inputs and answers, by its sheet's formulas."
        tables = super().all_sentences[len(self.sentences) :]
        return [*self.sentences, how, *self.game.sentences, *tables]

    def command(self, trials: Path = Path("trials.csv")) -> str:
        """The command that analyses the table `trials`, once it is saved under this name."""
        name, keywords, apart = self.game.analysis
        keywords = keywords | {"participant": "player"}
        groups = alike(self.conditions)
        if len(groups) > 1:
            keywords["by"] = "condition"
        elif apart and not groups:
            keywords["by"] = list(apart)
        if 0 < len(groups) < len(self.conditions):
            keywords["where"] = f"condition!={OTHER}"
        return calls.command(name, analyze.ANALYSES[name], [trials], keywords)

    def _keys(self, name: str) -> tuple[int, bool]:
        """No column is named by the user, and a pool's own tables have rows for each player."""
        return 0, name not in self._across_tables

    def _content(self, path: Path, table: str | None) -> bytes:
        if table and path.suffix.lower() == ".xlsx":
            raise InputError(f"{option('table')} writes one table. End the output's name in .csv.")
        return super()._content(path, table)

    @cached_property
    def _main_book(self) -> Book:
        """The main figure is the first chart of the slides."""
        return self._book()

    def _book(self) -> Book:
        deck = Deck(self.conditions, self.across)
        self.game.show(deck, self.by_player, self.by_trial)
        pages = [*deck.slides, fixed_page("Results", COMPUTED, self.table)[0]]
        if self.has_names and self.left_out:
            lead = "These files are not counted."
            pages.append(fixed_page("Left out", lead, [LeftOut._fields, *self.left_out])[0])
        how = f"To analyse the trials, save that table as trials.csv and run: {self.command()}"
        book = finish(self, self.game.sheet.name, pages, [*self.all_sentences, how])
        # Results has a row for each player already, so the wide table would only repeat it.
        book.pages = [*(page for page in book.pages if page.name != "Wide"), deck.board]
        return book


def rows_of(columns: Columns) -> list[Row]:
    """A table under its header."""
    return [list(columns), *zip(*(each.ravel().tolist() for each in columns.values()), strict=True)]
