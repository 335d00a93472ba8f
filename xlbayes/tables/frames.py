"""A pandas or polars data frame, in and out. Going in, each cell gets the text of a file's."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
import polars as pl

from xlbayes.errors import InputError
from xlbayes.numerals import in_full
from xlbayes.tables import header
from xlbayes.tables.header import Body
from xlbayes.tables.output import Below, Row

if TYPE_CHECKING:
    from xlbayes.tables.source import PandasFrame


def is_pandas(source: object) -> TypeGuard["PandasFrame"]:
    """Whoever has a pandas frame has already imported pandas."""
    return isinstance(source, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def read(source: object) -> Body | None:
    """The table, if the frame has columns. Rows are counted from 0, as both libraries do."""
    if is_pandas(source):
        named = [(name, _from_pandas(cells)) for name, cells in _pandas_columns(source)]
    elif isinstance(source, pl.DataFrame | pl.LazyFrame):
        frame = source.collect() if isinstance(source, pl.LazyFrame) else source
        named = [(cells.name, _castable(cells)) for cells in frame]
    else:
        raise InputError(
            "A table must be a file's path, or a pandas or polars data frame, not a "
            f"{type(source).__name__}."
        )
    if not named:
        return None
    names = [name.strip() for name, _ in named]
    frame = pl.DataFrame({str(at): cells for at, (_, cells) in enumerate(named)})
    kinds = frame.schema.items()
    texts = [*(_as_text(pl.col(n), kind) for n, kind in kinds), pl.lit("").alias(str(len(names)))]
    rows = frame.lazy().select(texts)
    top = rows.head(header.LABELS_WITHIN).fill_null("").collect().rows()
    if any(kind.is_numeric() for _, kind in kinds):  # which are slow to write as text
        filled = (
            pl.col(name).is_not_null()
            if kind.is_numeric()
            else ~pl.col(name).cast(pl.String).str.strip_chars().is_in(["", header.END])
            for name, kind in kinds
        )
        rows = frame.lazy().select(*texts, pl.any_horizontal(filled).alias(header.FILLED))
    labels = header.label_rows(names, top)
    return Body(names, -1, labels, rows.slice(labels), header.label_notes(labels))


def to_frame(table: Sequence[Row], like: object) -> Any:
    """Rows under a header as a pandas frame if `like` is one, and otherwise as a polars frame.

    Of two columns with one name, the earlier gets an underscore after it.
    """
    columns: dict[str, list[float | str]] = {}
    for title, *cells in reversed(list(zip(*table, strict=True))):
        name = str(title)
        while name in columns:
            name += "_"
        columns[name] = [cell.limit if isinstance(cell, Below) else cell for cell in cells]
    columns = dict(reversed(columns.items()))
    if is_pandas(like):
        return sys.modules["pandas"].DataFrame(columns)
    return pl.DataFrame(columns, strict=False).fill_nan(None)


def _pandas_columns(frame: Any) -> Iterator[tuple[str, Any]]:
    for level, name in enumerate(frame.index.names):
        if name is not None and name not in frame.columns:
            yield str(name), frame.index.get_level_values(level)
    for name, cells in frame.items():
        yield " ".join(map(str, name)) if isinstance(name, tuple) else str(name), cells


def _from_pandas(cells: Any) -> pl.Series:
    """Through numpy, since polars' own conversion needs pyarrow."""
    if cells.dtype.kind in "iuf":
        numbers = _castable(pl.Series(np.asarray(cells.fillna(0))))
        return numbers.set(pl.Series(np.asarray(cells.isna())), None)
    try:
        index, distinct = cells.factorize()
    except TypeError:  # cells that hold lists
        index, distinct = cells.map(str, na_action="ignore").factorize()
    return pl.Series([*map(_text, distinct.tolist()), None], dtype=pl.String).gather(index)


def _castable(cells: pl.Series) -> pl.Series:
    """A column of a type that polars can write as text, with null for NaN."""
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(list(map(_text, cells.to_list())), dtype=pl.String)
    return cells.fill_nan(None) if cells.dtype.is_float() else cells


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return in_full(value)
    return "" if value is None else str(value)


def _as_text(cells: pl.Expr, kind: pl.DataType) -> pl.Expr:
    text = cells.cast(pl.String)
    if kind == pl.Boolean:
        return text.str.to_titlecase()
    return text.str.strip_suffix(".0") if kind.is_float() else text
