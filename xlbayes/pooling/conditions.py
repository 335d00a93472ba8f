"""Players who had the same inputs are one condition."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.formula.evaluate import Values
from xlbayes.formula.sheet import shown

MOST_CONDITIONS = 4
OTHER = "other"


class Condition(NamedTuple):
    """Players who share their inputs or, if it is named OTHER, those who fit no such group."""

    name: str
    members: NDArray[np.bool_]
    inputs: str  # those that differ between the groups, in words

    @property
    def label(self) -> str:
        """Its name on a slide."""
        return "Class" if self.members.all() else "Others" if self.name == OTHER else self.name

    @property
    def size(self) -> int:
        return int(self.members.sum())


def alike(conditions: Iterable[Condition]) -> list[Condition]:
    """The conditions whose players share their inputs."""
    return [each for each in conditions if each.name != OTHER]


def conditions(inputs: Mapping[str, Values], players: int) -> list[Condition]:
    """The commonest sets of inputs that a tenth of the class had, and then the other players."""
    keys = [tuple(values[at] for values in inputs.values()) for at in range(players)]
    common = Counter(sorted(keys)).most_common(MOST_CONDITIONS)
    fewest = max(min(2, players), players / 10)
    shared = sorted(key for key, size in common if size >= fewest)
    differing = [at for at in range(len(inputs)) if len({key[at] for key in shared}) > 1]
    names = [name.replace("_", " ").replace("dprime", "d′") for name in inputs]
    found = [
        Condition(
            f"Group {number}" if differing else "Class",
            np.array([each == key for each in keys]),
            ", ".join(f"{names[at]} {shown(key[at])}" for at in differing).replace("-", "−")
            or "the usual inputs",
        )
        for number, key in enumerate(shared, 1)
    ]
    rest = np.array([key not in shared for key in keys])
    return [*found, Condition(OTHER, rest, "inputs of their own")] if rest.any() else found
