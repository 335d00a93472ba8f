"""What every analysis is told about its files and rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Request:
    """The files, and the options that choose and group their rows."""

    files: Sequence[Path]
    sheet: str | None = None
    encoding: str | None = None
    by: Sequence[str] = ()
    where: Sequence[str] = ()
    require: Sequence[str] = ()
    missing: Sequence[str] = ()
    keep_empty: Sequence[str] = ()
    drop_empty: Sequence[str] = ()
    exact: Sequence[str] = ()
    merge: Sequence[str] = ()
    participant: str | None = None
