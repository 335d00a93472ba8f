"""Spellings of one code that may be different people or conditions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from xlbayes.analysis.options.parameters import Condition
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading import names
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.files import FILE
from xlbayes.analysis.reading.observations import Observations, group_code
from xlbayes.codes import has_odd_case
from xlbayes.errors import AmbiguityError, Reading, fold, listing
from xlbayes.tables.columns import spelling


def spellings_that_may_differ(dataset: Dataset[Request]) -> AmbiguityError | None:
    """Ask before 1.1 and 1.10, or aB and Ab, are taken as one group."""
    for data, name, only in _grouping_columns(dataset):
        if data.is_exact(name) or data.header[name] in data.named("merge"):
            continue
        found = data.levels(name)
        doubtful = [
            " and ".join(spellings)
            for each, spellings in zip(found.codes, found.spellings, strict=True)
            if len(spellings) > 1
            and (not only or each in only)
            and _may_differ(data, name, spellings)
        ]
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


def _grouping_columns(dataset: Dataset[Request]) -> Iterator[tuple[Observations, str, set[str]]]:
    """Each with the rows that it was read in, and the codes that matter if not all do."""
    data, request = dataset.rows, dataset.request
    for name, sign, value in map(Condition.of, request.where):
        if sign in ("=", "!="):
            yield replace(data, frame=data.read), name, {group_code(value)}
    for name, _, value in (each.partition("=") for each in getattr(request, "swap_keys", [])):
        yield data, name.strip(), {group_code(value)}
    for name in filter(None, [*data.request.by, getattr(request, "cluster", "")]):
        yield data, name, set()


def _may_differ(data: Observations, name: str, spellings: list[str]) -> bool:
    if not names.differ(spellings):
        return False
    if fold(name) == fold(data.request.participant) or names.identifies(name):
        return True
    if len(set(map(fold, spellings))) == 1:
        return any(map(has_odd_case, spellings))
    # Programs write one number in different ways, but one program keeps to one way.
    in_file = defaultdict(list)
    for file, cell in data.frame.select(FILE, f"code {name}").unique().rows():
        if spelling(cell) in spellings:
            in_file[file].append(spelling(cell))
    return any(map(names.differ, in_file.values()))
