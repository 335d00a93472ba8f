"""A study's design: whose rows are whose, and which columns are its factors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.reading.groups import Groups, distinct, groups
from xlbayes.analysis.reading.names import EMPTY, participant_among
from xlbayes.analysis.reading.observations import Observations
from xlbayes.errors import InputError, option
from xlbayes.tables.columns import identities


@dataclass(frozen=True)
class Design:
    """Every summary and test follows from this. Columns go by their positions in `groups`."""

    groups: Groups  # each gets a result
    unit: int | None = None  # the participants' column
    #: The columns within which participants are named, so that 1 in one is not 1 in another.
    nesting: tuple[int, ...] = ()
    #: A column of people that nobody named, whose repeated rows some group pools.
    pooled: str = ""
    order: NDArray[np.intp] | None = None  # of the rows, where they are series
    weight: NDArray[np.float64] | None = None  # how many trials or cases each row stands for

    @property
    def unit_name(self) -> str | None:
        """The name of the participants' column."""
        return None if self.unit is None else self.groups.columns[self.unit]

    @property
    def factors(self) -> list[int]:
        """The columns whose values are conditions."""
        return [at for at in range(len(self.groups.columns)) if at != self.unit]

    @property
    def factor_names(self) -> list[str]:
        """Those columns' names."""
        return [self.groups.columns[at] for at in self.factors]

    @cached_property
    def people(self) -> NDArray[np.intp]:
        """For each group, the number of its participant; -1 where it has none."""
        if self.unit is None:
            return np.full(len(self.groups), -1)
        found = self.groups.over([at for at in self.factors if at not in self.nesting])
        return np.where([key[self.unit] == EMPTY for key in self.groups.keys], -1, found)

    @property
    def has_several_people(self) -> bool:
        """Whether the groups are those of more than one participant."""
        return bool(self.people.max(initial=0) > 0)

    @cached_property
    def between(self) -> list[int]:
        """The factors in which each participant has one value. The others are within."""
        known = [(p, key) for p, key in zip(self.people, self.groups.keys, strict=True) if p >= 0]
        people = len({person for person, _ in known})
        return [at for at in self.factors if len({(p, key[at]) for p, key in known}) == people]

    @cached_property
    def condition_index(self) -> NDArray[np.intp]:
        """A number for each group, shared by those that differ only in their participant."""
        return self.groups.over([] if self.unit is None else [self.unit])

    @cached_property
    def conditions(self) -> list[NDArray[np.intp]]:
        """Each condition's groups. A group with no participant is left out."""
        known = np.flatnonzero(self.people >= 0)
        shared = self.condition_index[known]
        starts = np.unique(np.sort(shared), return_index=True)[1]
        return np.split(known[shared.argsort(kind="stable")], starts)[1:]

    def person(self, group: int) -> str:
        """The participant of a group, in words."""
        key = self.groups.keys[group]
        name = "" if self.unit is None else key[self.unit]
        return f"{name} ({', '.join(key[at] for at in self.nesting)})" if self.nesting else name


def design_of(data: Observations) -> Design:
    """The design that the request names, for the rows that are left."""
    grouped = groups(data)
    unit = 0 if data.request.participant else participant_among(grouped.columns)
    between = {data.header[name] for name in data.request.between}
    nesting = tuple(at for at, name in enumerate(grouped.columns) if name in between)
    if unit in nesting:
        raise InputError(
            f"{option('between')} names the participants. Name the column of their groups there."
        )
    return Design(grouped, unit, nesting, _pooled_people(data, grouped), weight=data.weight)


def _pooled_people(data: Observations, grouped: Groups) -> str:
    name = data.files.people
    if not name or data.header[name] in grouped.columns:
        return ""
    people = identities(data.texts(name).cells, data.missing(name))
    known, width = people >= 0, int(people.max()) + 1
    if data.weight is None and width == known.sum():  # Nobody has two rows.
        return ""
    pairs, index = distinct((grouped.index * width + people)[known], len(grouped) * width)
    group = pairs // width
    rows = np.bincount(index, None if data.weight is None else data.weight[known])
    return name if ((np.bincount(group)[group] > 1) & (rows > 1)).any() else ""


def without_intervals(column: str, parameter: str = "participant") -> str:
    """The sentence for results whose intervals and tests are left out, since people are pooled."""
    return (
        f"Intervals and tests are left out, because rows of one {column} are not independent. "
        f"To get them, add {option(parameter, column)}."
    )
