"""Long work, or long text, a part at a time."""

from collections.abc import Iterator
from typing import Any, TypeVar

Items = TypeVar("Items", bound=Any)


def chunks(items: Items, size: int) -> Iterator[Items]:
    """Slices of a list, a text or an array. Only the last may be shorter than `size`."""
    return (items[first : first + size] for first in range(0, len(items), size))
