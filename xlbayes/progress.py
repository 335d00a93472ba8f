"""How a long job tells its caller where it has got to."""

from collections.abc import Callable
from typing import TypeAlias

#: Called with how many steps are done, and how many there are in all.
Progress: TypeAlias = Callable[[int, int], object]


def unwatched(done: int, total: int) -> None:
    """The progress callback of a job that nobody watches."""
