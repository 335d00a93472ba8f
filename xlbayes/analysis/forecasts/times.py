"""The order of a column of numbers, dates or quarters."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.reading.observations import Observations
from xlbayes.errors import InputError, option
from xlbayes.tables.numbers import numbers

_CLOCK = r"(?:[ T]+(?<h>\d\d?):(?<min>\d\d)(?::(?<s>\d\d(?:\.\d+)?))? ?(?<half>[AP]M)?Z?)?"
_MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"]
_MONTH, _DAY = r"(?<m>0?[1-9]|1[0-2])", r"(?<d>0?[1-9]|[12]\d|3[01])"
_YEAR, _NAME = r"(?<y>\d{4})", rf"(?<m>{'|'.join(_MONTHS)})[A-Z]*\.?"
_FORMS = [
    rf"{_YEAR}[-/.M]{_MONTH}[-/.]{_DAY}{_CLOCK}",
    rf"{_YEAR}[-/M]{_MONTH}",
    rf"{_YEAR}[-:/ ]?[QW](?<m>\d\d?)",
    rf"Q(?<m>[1-4])[-/ ]?{_YEAR}",
    rf"{_DAY}\.{_MONTH}\.{_YEAR}{_CLOCK}",
    rf"{_DAY}[-/]{_MONTH}[-/]{_YEAR}{_CLOCK}",
    rf"{_MONTH}[-/]{_DAY}[-/]{_YEAR}{_CLOCK}",
    rf"(?:{_DAY}[- ])?{_NAME}[- ]{_YEAR}",
    rf"{_NAME} {_DAY},? {_YEAR}",
]
_SIZES = {"y": 54 * 32 * 86400, "m": 32 * 86400, "d": 86400, "h": 3600, "min": 60, "s": 1}


def date_orders(cells: pl.Series) -> list[NDArray[np.intp]]:
    """Each cell's rank from 0, in each different way in which all can be read as dates."""
    cells = cells.str.strip_chars().str.to_uppercase()
    orders: list[NDArray[np.intp]] = []
    for form in (f"^{each}$" for each in _FORMS):
        if not all(some.str.contains(form).all() for some in (cells.head(1), cells)):
            continue
        parts = cells.str.extract_groups(form).struct.unnest()
        parts = parts.with_columns(pl.col("m").replace(_MONTHS, [str(m) for m in range(1, 13)]))
        found = {n: parts[n].cast(pl.Float64).fill_null(0).to_numpy() for n in _SIZES if n in parts}
        if "half" in parts:
            half = parts["half"].fill_null("").to_numpy()
            found["h"] = np.where(half == "", found["h"], found["h"] % 12 + 12 * (half == "PM"))
        ranks = np.unique(sum(_SIZES[n] * v for n, v in found.items()), return_inverse=True)[1]
        if not any(np.array_equal(ranks, each) for each in orders):
            orders.append(ranks)
    return orders


def times_of(data: Observations, name: str) -> NDArray[np.intp]:
    """Each row's time, as a rank from 0. No row may lack one."""
    texts = data.texts(name)
    cells = texts.cells.cast(pl.String)
    different = cells.unique(maintain_order=True)
    orders = date_orders(different)
    if len(orders) == 1:
        return cells.replace_strict(different, orders[0]).to_numpy().astype(np.intp)
    advice = "numbers, dates such as 2024-03-31, or quarters such as 1968Q4"
    if orders:
        raise InputError(
            f"{data.header[name]} has dates such as {cells[0]}, which may have the day or the "
            f"month first. Write them as {advice}."
        )
    try:
        values = numbers(texts._replace(cells=cells), None)
    except InputError as error:
        # The first cell that cannot be read together with those before it.
        fits, fails = 0, len(different)
        while fails - fits > 1:
            middle = (fits + fails) // 2
            fits, fails = (middle, fails) if date_orders(different[:middle]) else (fits, middle)
        what = str(error)
        if fits:
            row = int((cells == different[fits]).arg_true()[0])
            what = f"{data.place(row)}: {data.header[name]} has {different[fits]} among dates."
        raise InputError(f"{what} {option('time')} takes {advice}, all in one form.") from None
    return np.unique(values, return_inverse=True)[1]
