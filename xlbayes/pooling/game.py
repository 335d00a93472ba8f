"""What a game must say about itself to be pooled."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from xlbayes.formula.evaluate import Values
from xlbayes.lessons.lesson import SEED, Sheet
from xlbayes.pooling.replay import Replay
from xlbayes.pooling.slides import Deck
from xlbayes.workbook.cell import Field
from xlbayes.workbook.page import Page

Columns: TypeAlias = Mapping[str, Values]  # each has a row for each player


class Analysis(NamedTuple):
    """The analysis that takes a game's trials, and its keywords."""

    name: str
    keywords: dict[str, Any]
    #: The columns to analyse separately by, where too few players share inputs to form groups.
    apart: Sequence[str] = ()


class Game(ABC):
    """A lesson's sheet that students play."""

    name: str
    sheet: Sheet
    #: The cell that counts the answers that the sheet could read.
    answered: str
    #: The results that are summarised, and compared between conditions.
    measures: Sequence[str]
    analysis: Analysis
    #: What its results mean, for the methods text.
    sentences: Sequence[str]

    @abstractmethod
    def results(self, played: Replay) -> Columns:
        """A value for each player."""

    @abstractmethod
    def trials(self, played: Replay) -> Columns:
        """A value for each player and trial."""

    @abstractmethod
    def show(self, deck: Deck, results: Columns, trials: Columns) -> None:
        """Add its slides."""

    @property
    def page(self) -> Page:
        return self.sheet.page()

    @cached_property
    def inputs(self) -> dict[str, Field]:
        """The sheet's inputs that are numbers."""
        return {name: field for name, field in self.page.inputs.items() if field.domain}

    @property
    def settings(self) -> list[str]:
        """The inputs that make a condition."""
        return [name for name in self.inputs if name != SEED.name]

    @cached_property
    def entries(self) -> list[str]:
        """The names of the player's answers."""
        fields = (cell.content for cell in self.page.cells if isinstance(cell.content, Field))
        return [field.name for field in fields if field.name not in self.page.inputs]
