"""What reading gives, the checks look at, and an analysis computes from."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.answers import Answers
from xlbayes.analysis.reading.classes import Classes
from xlbayes.analysis.reading.design import Design
from xlbayes.analysis.reading.measures import Measure, Role
from xlbayes.analysis.reading.observations import Observations

R_co = TypeVar("R_co", bound=Request, covariant=True)


@dataclass(frozen=True, eq=False)
class Dataset(Generic[R_co]):
    """The rows that are left, their columns in their roles, and the design."""

    request: R_co
    rows: Observations
    design: Design
    truth: Classes | None = None  # the stimuli, labels, outcomes or choices
    answers: Answers | None = None
    measures: tuple[Measure, ...] = ()
    games: NDArray[np.intp] | None = None  # each row's, where a group's series has several

    @property
    def runs(self) -> NDArray[np.intp]:
        """For each row, the number of its run of learning: its game, or else its group."""
        return self.design.groups.index if self.games is None else self.games

    @property
    def classes(self) -> list[Classes]:
        """The columns that were sorted into two sides."""
        return [each for each in (self.truth, self.answers and self.answers.source) if each]

    def with_role(self, *roles: Role) -> list[Measure]:
        """The columns of numbers that have any of these roles."""
        return [each for each in self.measures if each.role in roles]

    def unfilterable(self, but: Classes | None = None) -> Observations:
        """The rows that a filter dropped for an empty value, and that could have been analysed.

        The column `but` may hold anything in them.
        """
        rows = replace(self.rows, frame=self.rows.unfilterable)
        for classes in (each for each in self.classes if each is not but and len(rows)):
            found = rows.codes(classes.coding.column)
            usable = np.array(
                [each in {*classes.one, *classes.others} for each in found.codes], bool
            )
            rows = replace(rows, frame=rows.frame.filter(usable[found.index]))
        return rows
