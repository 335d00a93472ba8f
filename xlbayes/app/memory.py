"""The outcomes of recent work, so that a page which is asked for again does not repeat it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar, cast

from xlbayes.errors import AmbiguityError

T = TypeVar("T")

_latest: dict[str, deque[tuple[object, object]]] = defaultdict(lambda: deque(maxlen=6))
_latest["files"] = deque(maxlen=2)  # These may be large.


def state(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """What differs once any of the files has changed."""
    return [(str(path), (found := path.stat()).st_mtime_ns, found.st_size) for path in paths]


def remembered(kind: str, inputs: object, work: Callable[[], T]) -> T:
    """The work's outcome or question. The last few of each kind are kept, by their `inputs`."""
    found = [outcome for known, outcome in list(_latest[kind]) if known == inputs]
    if not found:
        try:
            found.append(work())
        except AmbiguityError as question:
            found.append(AmbiguityError(*question.args))  # without the frames that hold the data
        _latest[kind].append((inputs, found[0]))
    if isinstance(found[0], AmbiguityError):
        raise AmbiguityError(*found[0].args)
    return cast(T, found[0])
