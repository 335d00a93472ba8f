"""What a caller may give as a table. Nothing heavy is imported here."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeGuard

from xlbayes.files import AnyPath

if TYPE_CHECKING:
    import polars as pl


class PandasFrame(Protocol):
    """A pandas DataFrame, for type checkers, since pandas need not be installed."""

    @property
    def iloc(self) -> Any: ...

    @property
    def columns(self) -> Any: ...


#: A file's path, or a pandas or polars data frame.
TableSource: TypeAlias = "AnyPath | PandasFrame | pl.DataFrame | pl.LazyFrame"


def is_path(source: object) -> TypeGuard[AnyPath]:
    """Whether a table is given as a file."""
    return isinstance(source, str | os.PathLike)


def name_of(source: TableSource) -> Path:
    """What messages call a table."""
    return Path(source if is_path(source) else "the data frame")
