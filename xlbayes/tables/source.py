"""What a caller may give as a table. Nothing heavy is imported here."""

from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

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
