"""A summary that waits for a decision, as a question that a front end can ask."""

from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.trials import TrialsRequest
from xlbayes.errors import AmbiguityError, Reading, listing


def withheld_summary(result: Result) -> AmbiguityError | None:
    """Someone is far below chance, and nothing was said of what to do with them."""
    request, unit = result.request, result.design.unit
    if not isinstance(request, TrialsRequest) or request.below_chance:
        return None
    if unit is None or not result.omitted:
        return None
    from xlbayes.analysis.trials.compute import BELOW

    (header, *rows), name = result.table, result.groups.columns[unit]
    flag, design = header.index("flag", len(result.groups.columns)), result.design
    groups = (at for at, row in enumerate(rows) if row[flag] == BELOW and design.people[at] >= 0)
    below = dict.fromkeys(map(design.person, groups))
    swaps = [equation(request.participant or name, each) for each in below]
    swapped = Reading("They were, so swap them", {"swap_keys": swaps})
    if design.nesting:  # Their namesakes in other groups would be swapped too.
        swapped = Reading("They were: swap their answers in the file")
    return AmbiguityError(
        f"{name} {listing(below, 10)} is far below chance.",
        "Were the keys the other way round?",
        [
            swapped,
            Reading("They were not: keep them in the summary", {"below_chance": "keep"}),
            Reading("Leave them out of the summary", {"below_chance": "omit"}),
        ],
    )
