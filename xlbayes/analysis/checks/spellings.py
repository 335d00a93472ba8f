"""Spellings of one code that may be different people or conditions."""

from collections.abc import Iterator
from dataclasses import replace

from xlbayes.analysis.options.parameters import Condition, sides
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading import names
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.files import FILE
from xlbayes.analysis.reading.observations import Observations, group_code
from xlbayes.codes import has_odd_case
from xlbayes.errors import AmbiguityError, Reading, fold, listing
from xlbayes.tables.columns import spelling


def spellings_that_may_differ(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Two spellings, such as 1.1 and 1.10 or aB and Ab, would be taken as one group."""
    for data, name, only in _grouping_columns(dataset):
        if data.is_exact(name) or data.header[name] in data.named("merge"):
            continue
        found = data.levels(name)
        wanted = (v for k, v in zip(found.codes, found.spellings, strict=True) if only in (None, k))
        doubtful = [" and ".join(v) for v in wanted if len(v) > 1 and _may_differ(data, name, v)]
        if doubtful:
            return AmbiguityError(
                f"{found.name} has {listing(doubtful, 5)}.",
                "Are such spellings the same?",
                [
                    Reading("They are different", {"exact": found.name}),
                    Reading("They are the same", {"merge": found.name}),
                ],
            )
    return None


def _grouping_columns(dataset: Dataset[Request]) -> Iterator[tuple[Observations, str, str | None]]:
    """Each with the rows that it was read in, and the code that matters if only one does."""
    data, request = dataset.rows, dataset.request
    for name, sign, value in map(Condition.of, request.where):
        if sign in ("=", "!="):
            yield replace(data, frame=data.read), name, group_code(value)
    for name, _, value in map(sides, getattr(request, "swap_keys", [])):
        yield data, name, group_code(value)
    for name in filter(None, [*data.request.by, getattr(request, "cluster", "")]):
        yield data, name, None


def _may_differ(data: Observations, name: str, spellings: list[str]) -> bool:
    if not names.differ(spellings):
        return False
    if fold(name) == fold(data.request.participant) or names.identifies(name):
        return True
    if len(set(map(fold, spellings))) == 1:
        return any(map(has_odd_case, spellings))
    # Programs write one number in different ways, but one program keeps to one way.
    cells = data.frame.select(FILE, f"code {name}").unique().partition_by(FILE)
    return any(names.differ({*map(spelling, each[:, 1])} & {*spellings}) for each in cells)
